//! The occluder of a body, which lets the engine skip what is behind its large opaque faces.

use glam::Vec3;

use super::entities::Entity;
use super::geometry::{Frame, Solid, Soup};
use super::materials::{Looks, Sight};
use crate::cancel;
use crate::map::{Role, Views};
use crate::scene::{Node, Object, Value};

/// In square metres. A smaller face hides too little to be worth testing against.
const LEAST_AREA: f32 = 4.0;

/// The large opaque parts of `soup` if the entity's class occludes, and its `occluder` faces in any case.
pub fn node<'a>(
    entity: &Entity,
    soup: &Soup,
    solids: impl Iterator<Item = &'a Solid<'a>>,
    frame: Frame,
    looks: &Looks,
) -> Option<Node> {
    let (mut vertices, mut indices): (Vec<Vec3>, Vec<i32>) = (Vec::new(), Vec::new());
    let opaque =
        soup.parts.iter().filter(|part| part.views == Views::ALL && looks.get(part.look).sight == Sight::Opaque);
    for part in opaque.filter(|_| entity.class.occludes) {
        cancel::check();
        let corners = |triangle: &[u32; 3]| triangle.map(|index| soup.vertices_of(part)[index as usize].position);
        let area: f32 =
            soup.triangles_of(part).iter().map(corners).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        if area >= LEAST_AREA {
            indices.extend(
                soup.triangles_of(part).as_flattened().iter().map(|index| *index as i32 + vertices.len() as i32),
            );
            vertices.extend(soup.vertices_of(part).iter().map(|vertex| vertex.position));
        }
    }
    for solid in solids.filter(|solid| solid.has(Role::Occluder)) {
        solid.for_each_triangle(
            |facet| facet.face.traits.role == Role::Occluder,
            |corners| {
                indices.extend([0, 1, 2].map(|corner| corner + vertices.len() as i32));
                vertices.extend(corners.map(|corner| frame.local(corner)));
            },
        );
    }
    let shape = (!indices.is_empty())
        .then(|| Object::new("ArrayOccluder3D").with("vertices", vertices).with("indices", Value::Ints(indices)))?;
    Some(Node::new("occluder", Object::new("OccluderInstance3D").with("occluder", shape), entity.placed.id()))
}
