//! The meshes of a game's model.

use std::rc::Rc;

use glam::{Affine3A, Mat3, Vec3};
use smol_str::format_smolstr;

use super::GameModel;
use crate::assets::materials::{Material, is_green_down};
use crate::cancel;
use crate::formats::model::{Part, Tag};
use crate::map::Text;
use crate::scene::{Direction, Mesh, Object, Surface, Vertex};

/// From the games' axes to those of a node that faces -Z.
const TO_GODOT: Mat3 = Mat3::from_cols(Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y);

impl GameModel {
    /// The mesh of one frame, with a material for each part.
    pub fn mesh(&self, frame: usize, materials: &[Rc<Material>]) -> Mesh {
        cancel::check();
        let surface = |(part, material): (&Part, &Rc<Material>)| Surface {
            name: part.name.clone(),
            material: material.resource.clone(),
            vertices: self.vertices(part, frame, is_green_down(&material.properties)),
            triangles: part.triangles.clone(),
            lods: Vec::new(),
            has_colors: false,
            has_uv2: false,
        };
        Mesh { surfaces: self.data.parts.iter().zip(materials).map(surface).collect(), lightmap_size: None }
    }

    /// The mesh of the first frame, with a blend shape for each other shape that the model takes.
    pub fn blended_mesh(&self, materials: &[Rc<Material>]) -> Object {
        let shapes = self.blended_frames().into_iter().map(|frame| (shape_name(frame), self.mesh(frame, materials)));
        self.mesh(0, materials).with_blend_shapes(shapes)
    }

    /// Where a tag is in a frame.
    pub fn tag_place(&self, tag: &Tag, frame: usize) -> Affine3A {
        let place = tag.places[frame];
        let basis = TO_GODOT * Mat3::from(place.matrix3) * TO_GODOT.transpose();
        // A scale is no part of a tag, and a damaged one may be no rotation at all.
        let x = basis.x_axis.normalize_or(Vec3::X);
        let y = basis.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        Affine3A::from_mat3_translation(Mat3::from_cols(x, y, x.cross(y)), self.meters(place.translation.into()))
    }

    fn meters(&self, point: Vec3) -> Vec3 {
        TO_GODOT * point / self.units_per_meter
    }

    fn vertices(&self, part: &Part, frame: usize, is_green_down: bool) -> Vec<Vertex> {
        let pose = part.pose(frame);
        // The directions in which U and V grow.
        let mut axes = vec![[Vec3::ZERO; 2]; pose.len()];
        for triangle in &part.triangles {
            let corners = triangle.map(|corner| corner as usize);
            let ([a, b, c], [ta, tb, tc]) = (corners.map(|at| pose[at].0), corners.map(|at| part.uvs[at]));
            let (b, c, tb, tc) = (b - a, c - a, tb - ta, tc - ta);
            let [u, v] = [b * tc.y - c * tb.y, c * tb.x - b * tc.x].map(|axis| axis * tb.perp_dot(tc).signum());
            corners.iter().for_each(|&at| axes[at] = [axes[at][0] + u, axes[at][1] + v]);
        }
        let vertex = |(((point, normal), [u, v]), uv): (((Vec3, Vec3), [Vec3; 2]), _)| {
            let tangent = u.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            let sign = if (normal.cross(tangent).dot(v) > 0.0) == is_green_down { 1.0 } else { -1.0 };
            let (normal, tangent) =
                (Direction::normal(TO_GODOT * normal), Direction::tangent(TO_GODOT * tangent, sign));
            Vertex { position: self.meters(point), normal, tangent, uv, ..Vertex::default() }
        };
        pose.into_iter().zip(axes).zip(part.uvs.iter().copied()).map(vertex).collect()
    }
}

pub(super) fn shape_name(frame: usize) -> Text {
    format_smolstr!("frame_{frame}")
}
