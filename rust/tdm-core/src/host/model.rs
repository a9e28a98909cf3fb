//! What scatter and the shadows of a bake need to know about a model.

use glam::{Affine3A, Vec2, Vec3};

use crate::map::Text;
use crate::scene::{Object, Value};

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
    pub surfaces: Vec<ModelSurface>,
}

/// The triangles of a mesh that share a material.
#[derive(Debug, Clone)]
pub struct ModelSurface {
    /// Three for each triangle, clockwise: a place in the mesh's space, and its UV.
    pub corners: Vec<(Vec3, Vec2)>,
    pub material: Option<Object>,
}
