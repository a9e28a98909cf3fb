//! Turning the brushes and meshes of each entity into what is drawn and what collides.

mod blend;
mod bounds;
mod displacement;
mod index;
mod leak_path;
mod mapping;
mod mesh;
mod pen;
mod phong;
mod solid;
mod soup;
mod triangulate;
mod union;

use glam::{Affine3A, DVec3, Vec3};
use rayon::prelude::*;

use super::chunks::Grid;
use super::csg::Carved;
use super::entities::{Entities, Entity};
use super::light_limits::Crowds;
use super::{Context, Options, collision, occluder, visuals};
use crate::cancel::Cancellable;
use crate::map::Role;
use crate::report::Report;
use crate::scene::{Node, Value};
use pen::Pen;

pub use bounds::Bounds;
pub use displacement::grid_triangles;
pub use index::Index;
pub use mapping::Mapping;
pub use solid::{Facet, Form, Solid};
pub use soup::{Part, Soup};

/// The geometry of one entity.
pub struct Body {
    /// In map units.
    pub pivot: DVec3,
    /// Around all its geometry, in map units; none if it has no usable brush or mesh.
    pub bounds: Option<Bounds>,
    /// Its meshes, shapes and occluder, relative to the pivot.
    pub nodes: Vec<Node>,
    /// What `TdmMap.source_of` reads; none if nothing collides.
    pub sources: Option<Value>,
}

/// A space in metres with the axes of the map.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    origin: DVec3,
    pub options: &'a Options,
}

impl Frame<'_> {
    pub fn local(&self, position: DVec3) -> Vec3 {
        self.options.meters(position - self.origin)
    }

    pub fn in_map(&self, position: Vec3) -> DVec3 {
        position.as_dvec3() * self.options.units_per_meter + self.origin
    }
}

/// One body for each entity, in order, and the node that shows a leak.
pub fn build(entities: &Entities, context: Context, report: &mut Report) -> (Vec<Body>, Option<Node>) {
    let entities = entities.all();
    let solids: Vec<Vec<Solid>> = report.stage("solids", |report| {
        let place = |entity| solid::place_all(Entity::shapes(entity), context);
        let (solids, problems): (_, Vec<Vec<_>>) = entities.par_iter().cancellable().map(place).unzip();
        report.extend(problems.into_iter().flatten());
        solids
    });
    let brushes = solids.iter().flatten().filter(|solid| solid.is_brush()).count();
    report.count("brushes", brushes);
    report.count("meshes", solids.iter().map(Vec::len).sum::<usize>() - brushes);

    let crowds = Crowds::find(entities, &solids, context);
    let grid = |solids: &Vec<Solid>| {
        bounds_of(solids.iter().filter(|solid| solid.has(Role::Drawn)))
            .map(|bounds| Grid::new(bounds, context.options.chunk_size, crowds.as_ref()))
    };
    let grids: Vec<Grid> = solids.iter().map(|solids| grid(solids).unwrap_or_default()).collect();
    let (carved, problems, leak) = report.stage("csg", |_| union::carve(entities, &solids, &grids, context));
    report.extend(problems);
    let facing_void = carved.iter().flatten().flat_map(|carved| &carved.drawn).filter(|region| region.faces_void);
    if let Some(triangles) = facing_void.map(|region| region.triangles.len()).reduce(|sum, count| sum + count) {
        report.count("void_triangles", triangles);
    }
    let bodies = report.stage("meshes", |_| {
        let parts = (entities, solids, carved, &grids).into_par_iter().with_max_len(1).cancellable();
        parts.map(|(entity, solids, carved, grid)| body(entity, solids, carved, grid, context)).collect()
    });
    (bodies, leak.and_then(|leak| leak_path::node(&leak, context.options)))
}

fn bounds_of<'a>(solids: impl Iterator<Item = &'a Solid<'a>>) -> Option<Bounds> {
    solids.map(|solid| solid.bounds).reduce(Bounds::union)
}

fn body(entity: &Entity, solids: Vec<Solid>, mut carved: Vec<Carved>, grid: &Grid, context: Context) -> Body {
    let Some(bounds) = bounds_of(solids.iter()) else {
        return Body { pivot: DVec3::ZERO, bounds: None, nodes: Vec::new(), sources: None };
    };
    let origin = bounds_of(solids.iter().filter(|solid| solid.is_origin()));
    let pivot = if entity.is_world() { DVec3::ZERO } else { origin.unwrap_or(bounds).center() };
    // Faces that were united with other bodies' stay in the map's space, where the vertices they share are equal.
    let is_united = entity.is_permanent() && !carved.is_empty();
    carved.resize_with(solids.len(), Carved::default);
    let shapes: Vec<(&Solid, &Carved)> = solids.iter().zip(&carved).collect();
    let frame = |origin| Frame { origin, options: context.options };
    let draw = || {
        let mut nodes = drawn_nodes(entity, &shapes, grid, frame(if is_united { DVec3::ZERO } else { pivot }), context);
        let back_to_map = Affine3A::from_translation(context.options.meters(-pivot));
        nodes.iter_mut().filter(|_| is_united).for_each(|node| node.transform = back_to_map * node.transform);
        nodes
    };
    let (mut nodes, (colliders, sources)) = rayon::join(draw, || collision::nodes(entity, &shapes, frame(pivot)));
    nodes.extend(colliders);
    (solids, carved).into_par_iter().with_min_len(512).for_each(drop);
    Body { pivot, bounds: Some(bounds), sources, nodes }
}

fn drawn_nodes(
    entity: &Entity,
    shapes: &[(&Solid, &Carved)],
    grid: &Grid,
    frame: Frame,
    context: Context,
) -> Vec<Node> {
    // An entity is baked as a whole or not at all.
    let charts = context.charts.filter(|_| shapes.iter().any(|(solid, _)| solid.is_baked()));
    let context = Context { charts, ..context };
    let batch = |shapes: &[(&Solid, &Carved)]| {
        let mut pen =
            Pen { soup: Soup::default(), frame, grid, smooth_angle: entity.smooth_angle, looks: context.looks, charts };
        shapes.iter().filter(|_| entity.class.drawn).for_each(|(solid, carved)| pen.draw(solid, carved));
        pen.soup
    };
    let mut soup = Soup::concat(shapes.par_chunks(256).with_max_len(1).cancellable().map(batch).collect());
    phong::smooth(&mut soup);
    let solids = shapes.iter().map(|(solid, _)| *solid);
    let (mut nodes, occluder) = rayon::join(
        || visuals::nodes(&soup, entity.placed.id(), context),
        || occluder::node(entity, &soup, solids, frame, context.looks),
    );
    nodes.extend(occluder);
    nodes
}
