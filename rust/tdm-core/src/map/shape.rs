//! Brushes, meshes and their faces.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::{Properties, Relief, Text, Traits};

/// Corners and the faces between them. Readers do not check indices: the build does.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Polyhedron {
    pub vertices: Vec<DVec3>,
    pub faces: Vec<Face>,
}

impl Polyhedron {
    /// Moves it, together with its textures, by a transform that does not scale.
    pub(crate) fn turn(&mut self, turn: glam::DAffine3) {
        self.vertices.iter_mut().for_each(|vertex| *vertex = turn.transform_point3(*vertex));
        for Face { uv, .. } in &mut self.faces {
            (uv.u_axis, uv.v_axis) = (turn.matrix3 * uv.u_axis, turn.matrix3 * uv.v_axis);
            uv.offset -= DVec2::new(uv.u_axis.dot(turn.translation), uv.v_axis.dot(turn.translation)) / uv.scale;
        }
    }
}

/// A convex solid.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Brush {
    pub shape: Polyhedron,
    /// What cutters left of it. When present, these pieces are built instead of `shape`.
    pub cut: Option<Vec<Polyhedron>>,
}

/// A surface that may be concave, open or bent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mesh {
    pub shape: Polyhedron,
    /// Faces within this many degrees of each other share normals.
    pub smooth_angle: f32,
    /// Whether it is a two-sided sheet blended over what lies behind.
    pub decal: bool,
}

/// A polygon, counter-clockwise seen from the front.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Face {
    pub indices: SmallVec<[u32; 4]>,
    pub material: Text,
    pub uv: Projection,
    pub traits: Traits,
    /// What few faces have, boxed to keep the rest small.
    pub detail: Option<Box<FaceDetail>>,
}

/// The optional parts of a face.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FaceDetail {
    pub props: Properties,
    pub displacement: Option<Displacement>,
    /// In place of a displacement, where heights cannot say it. A `.tdm` has none.
    pub relief: Option<Box<Relief>>,
    /// RGBA for each corner, or empty.
    pub colors: Vec<[f32; 4]>,
    /// Texture coordinates in repeats for each corner of a mesh face, or empty.
    pub uvs: Vec<[f32; 2]>,
}

/// A grid of heights over a four-cornered brush face.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Displacement {
    /// The grid has 2^power + 1 points along each side.
    pub power: u32,
    pub heights: Vec<f32>,
    pub alphas: Vec<f32>,
}

/// Maps a position to texels: `dot(position, axis) / scale + offset` along each axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Projection {
    pub u_axis: DVec3,
    pub v_axis: DVec3,
    pub offset: DVec2,
    pub scale: DVec2,
    /// Degrees, for the editor alone: it is already part of the axes.
    pub rotation: f64,
    /// Whether it gives whole repeats instead of texels, whatever the texture's size.
    pub in_repeats: bool,
}

impl Default for Projection {
    fn default() -> Self {
        Self {
            u_axis: DVec3::X,
            v_axis: DVec3::Z,
            offset: DVec2::ZERO,
            scale: DVec2::ONE,
            rotation: 0.0,
            in_repeats: false,
        }
    }
}
