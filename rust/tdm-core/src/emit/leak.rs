//! The line that shows a leak in the editor.

use std::sync::Arc;

use glam::{Affine3A, DVec3};

use crate::compile::Leak;
use crate::options::Options;
use crate::scene::{Direction, Mesh, Node, Object, Resource, Surface, Value, Vertex};

/// The editor's viewports draw this layer for their own tools. A game's cameras draw only the first 20.
const EDITOR_LAYER: u32 = 1 << 24;
/// Half the width of the line, and of the mark at the gap, in map units.
const LINE_RADIUS: f64 = 1.5;
const MARK_RADIUS: f64 = 12.0;

/// A red line that is drawn over the walls. Its origin is at the gap, so the editor's Focus Selection goes there.
pub fn node(leak: &Leak, options: &Options) -> Option<Node> {
    let origin = leak.gap.or(leak.path.first().copied())?;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    let mut add_tube = |from: DVec3, to: DVec3, radii: [f64; 2]| {
        let (right, up) = (to - from).normalize_or(DVec3::Y).any_orthonormal_pair();
        let first = vertices.len() as u32;
        for (side, out) in (0..).zip([right, up, -right, -up]) {
            vertices.extend([from + out * radii[0], to + out * radii[1]].map(|point| Vertex {
                position: options.meters(point - origin),
                normal: Direction::normal(out.as_vec3()),
                ..Vertex::default()
            }));
            let [own, next] = [side, (side + 1) % 4].map(|side| first + 2 * side);
            triangles.extend([[own, own + 1, next], [next, own + 1, next + 1]]);
        }
    };
    leak.path.windows(2).for_each(|ends| add_tube(ends[0], ends[1], [LINE_RADIUS; 2]));
    for tip in [DVec3::Y, DVec3::NEG_Y] {
        add_tube(origin, origin + tip * MARK_RADIUS, [MARK_RADIUS, LINE_RADIUS]);
    }
    let material = Object::new("StandardMaterial3D")
        .with("transparency", 1)
        .with("no_depth_test", true)
        .with("shading_mode", 0)
        .with("disable_fog", true)
        .with("albedo_color", Value::Color([1.0, 0.1, 0.1, 0.75]));
    let surface = Surface {
        name: Leak::NODE.into(),
        material: material.into(),
        vertices,
        triangles,
        lods: Vec::new(),
        has_colors: false,
        has_uv2: false,
    };
    let mesh = Resource::Mesh(Mesh { surfaces: vec![surface], lightmap_size: None });
    let object = Object::new("MeshInstance3D")
        .with("layers", EDITOR_LAYER)
        .with("cast_shadow", 0)
        .with("gi_mode", 0)
        .with("ignore_occlusion_culling", true)
        .with("mesh", Value::Resource(Arc::new(mesh)));
    Some(Node { transform: Affine3A::from_translation(options.meters(origin)), ..Node::new(Leak::NODE, object, 0) })
}
