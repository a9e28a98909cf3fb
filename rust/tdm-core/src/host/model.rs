//! What scattering a model needs to know about it.

use glam::{Affine3A, Vec3};

use crate::map::Text;
use crate::scene::Value;

/// A scene or a mesh of the project, in metres.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// Its visible meshes.
    pub parts: Vec<ModelPart>,
    /// Whether any of its nodes has a script.
    pub scripted: bool,
    /// The points of each hull for convex or decomposed collision, or one list of clockwise corners for a trimesh.
    pub solids: Vec<Vec<Vec3>>,
}

/// One mesh of a [`Model`].
#[derive(Debug, Clone)]
pub struct ModelPart {
    pub name: Text,
    pub mesh: Value,
    /// The lowest and highest corner of the mesh.
    pub bounds: [Vec3; 2],
    /// From the mesh's space to the model's.
    pub transform: Affine3A,
    /// What the model draws all of the mesh with, if not its own materials.
    pub material: Option<Value>,
    pub casts_shadows: bool,
}
