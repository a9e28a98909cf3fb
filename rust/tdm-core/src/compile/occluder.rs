//! The occluder of a body, which lets the engine skip what is behind its large opaque faces.

use glam::Vec3;

use super::Frame;
use super::meshes::soup::Soup;
use super::solid::Solid;
use crate::cancel;
use crate::expand::entities::Entity;
use crate::expand::looks::{Looks, Sight};
use crate::map::{Role, Views};

/// In square metres. A smaller face hides too little to be worth testing against.
const LEAST_AREA: f32 = 4.0;

/// Triangles that hide what is behind them, in metres.
pub struct Occluder {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<i32>,
}

/// The large opaque parts of `soup` if the entity's class occludes, and its `occluder` faces in any case.
pub(super) fn of_body<'a>(
    entity: &Entity,
    soup: &Soup,
    solids: impl Iterator<Item = &'a Solid<'a>>,
    frame: Frame,
    looks: &Looks,
) -> Option<Occluder> {
    let (mut vertices, mut indices): (Vec<Vec3>, Vec<i32>) = (Vec::new(), Vec::new());
    let opaque =
        soup.parts.iter().filter(|part| part.views == Views::ALL && looks.get(part.look).sight == Sight::Opaque);
    for part in opaque.filter(|_| entity.class.occludes && entity.rendering.is_always_seen()) {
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
    (!indices.is_empty()).then_some(Occluder { vertices, indices })
}
