//! Turning the brushes and meshes of each entity into what is drawn and what collides.

mod bounds;
mod displacement;
mod mapping;
mod mesh;
mod phong;
mod solid;
mod soup;
mod triangulate;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::entities::{Entities, Entity};
use super::{Context, Options, collision, visuals};
use crate::build::materials::Sight;
use crate::map::{Role, Views};
use crate::report::Report;
use crate::scene::Node;

pub use bounds::Bounds;
pub use displacement::grid_triangles;
pub use solid::{Form, Solid};
pub use soup::{Part, Soup};

/// The geometry of one entity.
pub struct Body {
    /// In map units.
    pub pivot: DVec3,
    /// Around all its geometry, in map units; none if it has no usable brush or mesh.
    pub bounds: Option<Bounds>,
    /// Its meshes, shapes and occluder, relative to the pivot.
    pub nodes: Vec<Node>,
}

/// The space of one body's node.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pivot: DVec3,
    pub options: &'a Options,
}

impl Frame<'_> {
    /// A map position in metres from the pivot.
    pub fn local(&self, position: DVec3) -> Vec3 {
        self.options.meters(position - self.pivot)
    }
}

/// One body for each entity, in order.
pub fn build(entities: &Entities, context: Context, report: &mut Report) -> Vec<Body> {
    let solids: Vec<Vec<Solid>> = report.stage("solids", |report| {
        let place = |entity| solid::place_all(Entity::shapes(entity), context.looks);
        let (solids, problems): (_, Vec<Vec<_>>) = entities.all().par_iter().map(place).unzip();
        report.extend(problems.into_iter().flatten());
        solids
    });
    let brushes = solids.iter().flatten().filter(|solid| solid.is_brush()).count();
    report.count("brushes", brushes);
    report.count("meshes", solids.iter().map(Vec::len).sum::<usize>() - brushes);
    report.stage("meshes", |_| {
        entities.all().par_iter().zip(solids).map(|(entity, solids)| body(entity, &solids, context)).collect()
    })
}

fn body(entity: &Entity, solids: &[Solid], context: Context) -> Body {
    let bounds = solids.iter().map(|solid| solid.bounds).reduce(Bounds::union);
    let origin = solids.iter().filter(|solid| solid.is_origin()).map(|solid| solid.bounds).reduce(Bounds::union);
    let pivot = origin.or(bounds).filter(|_| !entity.is_world()).map_or(DVec3::ZERO, Bounds::center);
    let (frame, id, class) = (Frame { pivot, options: context.options }, entity.placed.id(), &entity.class);
    let draw = || {
        let soup = Soup::of_solids(if class.drawn { solids } else { &[] }, frame, entity.smooth_angle, context.looks);
        let mut nodes = visuals::nodes(&soup, id, context);
        let mut corners = Vec::new();
        for solid in solids {
            let occludes = |facet: &solid::Facet| match facet.face.traits.role {
                Role::Drawn => {
                    class.occludes
                        && context.looks.get(facet.look).sight == Sight::Opaque
                        && facet.face.traits.views == Views::ALL
                }
                role => role == Role::Occluder,
            };
            solid.for_each_triangle(occludes, |triangle| corners.extend(triangle.map(|point| frame.local(point))));
        }
        nodes.extend(visuals::occluder_node(corners, id));
        nodes
    };
    let collide = || collision::nodes(entity, solids, frame);
    let (mut nodes, shapes) = rayon::join(draw, collide);
    nodes.extend(shapes);
    Body { pivot, bounds, nodes }
}
