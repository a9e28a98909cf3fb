//! Turning the brushes and meshes of each entity into what is drawn and what collides.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::backdrops::{self, Backdrops};
use super::collision::{self, Collider};
use super::csg::Carved;
use super::glow::{self, Glow};
use super::grid::{Grid, IsCrowded};
use super::meshes::{self, Cell};
use super::occluder::{self, Occluder};
use super::solid::{self, Solid};
use super::unions::Seal;
use super::{Context, Frame, unions};
use crate::cancel::Cancellable;
use crate::expand::entities::Entity;
use crate::expand::looks::Sight;
use crate::geom::Aabb;
use crate::map::{Role, Traits};
use crate::report::Report;

/// The geometry of one entity, in metres.
#[derive(Default)]
pub struct Body {
    /// Where its node stands, in map units. Its colliders are relative to this.
    pub pivot: DVec3,
    /// Whether its drawn parts and its occluder are relative to the map's origin instead of the pivot. Faces that were
    /// united with other bodies' stay there, where the vertices that they share are equal.
    pub is_in_map_space: bool,
    /// Around all its geometry, in map units; none if it has no usable brush or mesh.
    pub bounds: Option<Aabb>,
    pub cells: Vec<Cell>,
    pub glows: Vec<Glow>,
    pub occluder: Option<Occluder>,
    pub backdrops: Backdrops,
    pub colliders: Vec<Collider>,
    /// Empty unless the light will be baked.
    pub blockers: Vec<Blocker>,
}

/// A triangle that stops light although it is not drawn.
pub struct Blocker {
    /// Counter-clockwise, in map units.
    pub corners: [Vec3; 3],
    pub is_sky: bool,
    /// The light value of its face.
    pub glow: u16,
}

impl Body {
    /// The place in the map, in map units, that its drawn parts are relative to.
    pub fn drawn_origin(&self) -> DVec3 {
        if self.is_in_map_space { DVec3::ZERO } else { self.pivot }
    }
}

/// The solids of each entity, in order.
pub fn solids<'a>(entities: &'a [Entity<'a>], context: Context, report: &mut Report) -> Vec<Vec<Solid<'a>>> {
    let place = |entity| solid::place_all(Entity::shapes(entity), context);
    let (solids, problems): (Vec<Vec<Solid>>, Vec<Vec<_>>) = entities.par_iter().cancellable().map(place).unzip();
    report.extend(problems.into_iter().flatten());
    let brushes = solids.iter().flatten().filter(|solid| solid.is_brush()).count();
    report.count("brushes", brushes);
    report.count("meshes", solids.iter().map(Vec::len).sum::<usize>() - brushes);
    solids
}

/// One body for each entity, in order, and whether the level is sealed. Cells are divided further where `is_crowded` says so.
pub fn bodies(
    entities: &[Entity],
    solids: Vec<Vec<Solid>>,
    is_crowded: Option<IsCrowded>,
    context: Context,
    report: &mut Report,
) -> (Vec<Body>, Seal) {
    let grid = |solids: &Vec<Solid>| {
        bounds_of(solids.iter().filter(|solid| solid.has(Role::Drawn)))
            .map(|bounds| Grid::new(bounds, context.options.chunk_size, is_crowded))
    };
    let grids: Vec<Grid> = solids.iter().map(|solids| grid(solids).unwrap_or_default()).collect();
    let (carved, problems, seal) = report.stage("csg", |_| unions::carve(entities, &solids, &grids, context));
    report.extend(problems);
    let facing_void = carved.iter().flatten().flat_map(|carved| &carved.drawn).filter(|region| region.faces_void);
    if let Some(triangles) = facing_void.map(|region| region.triangles.len()).reduce(|sum, count| sum + count) {
        report.count("void_triangles", triangles);
    }
    let bodies = report.stage("meshes", |_| {
        let parts = (entities, solids, carved, &grids).into_par_iter().with_max_len(1).cancellable();
        parts.map(|(entity, solids, carved, grid)| body(entity, solids, carved, grid, context)).collect()
    });
    (bodies, seal)
}

fn bounds_of<'a>(solids: impl Iterator<Item = &'a Solid<'a>>) -> Option<Aabb> {
    solids.map(|solid| solid.bounds).reduce(Aabb::union)
}

fn body(entity: &Entity, solids: Vec<Solid>, mut carved: Vec<Carved>, grid: &Grid, context: Context) -> Body {
    let Some(bounds) = bounds_of(solids.iter()) else { return Body::default() };
    let origin = bounds_of(solids.iter().filter(|solid| solid.is_origin()));
    let pivot = if entity.is_world() { DVec3::ZERO } else { origin.unwrap_or(bounds).center() };
    let pivot = entity.func_godot_pivot().unwrap_or(pivot);
    let is_in_map_space = entity.is_permanent() && !carved.is_empty();
    let body = Body { pivot, is_in_map_space, bounds: Some(bounds), ..Body::default() };
    carved.resize_with(solids.len(), Carved::default);
    let shapes: Vec<(&Solid, &Carved)> = solids.iter().zip(&carved).collect();
    let frame = |origin| Frame { origin, options: context.options };
    let draw = || {
        // An entity takes the map editor's baked light as a whole or not at all.
        let charts = context.charts.filter(|_| solids.iter().any(Solid::is_baked));
        let (context, frame) = (Context { charts, ..context }, frame(body.drawn_origin()));
        let soup = meshes::soup(entity, &shapes, grid, frame, context);
        rayon::join(
            || (meshes::cells(&soup, grid, context), glow::lamps(&soup, context)),
            || occluder::of_body(entity, &soup, solids.iter(), frame, context.looks),
        )
    };
    let (((cells, glows), occluder), colliders) =
        rayon::join(draw, || collision::colliders(entity, &shapes, frame(pivot), context.looks));
    let blockers = if context.is_baking && entity.class.drawn { blockers(&solids, context) } else { Vec::new() };
    let backdrops = match entity.class.drawn {
        true => {
            backdrops::gather(&solids, entity.is_world().then_some(bounds), frame(body.drawn_origin()), context.looks)
        }
        false => Backdrops::default(),
    };
    (solids, carved).into_par_iter().with_min_len(512).for_each(drop);
    Body { cells, glows, occluder, backdrops, colliders, blockers, ..body }
}

fn blockers(solids: &[Solid], context: Context) -> Vec<Blocker> {
    let mut all = Vec::new();
    for solid in
        solids.iter().filter(|solid| [Role::Sky, Role::Caulk, Role::Hidden].into_iter().any(|role| solid.has(role)))
    {
        // Light passes the hidden sides of a pane or a fence as it does the others.
        let mut drawn = solid.facets.iter().filter(|facet| facet.face.traits.role == Role::Drawn);
        let is_opaque = drawn.all(|facet| context.looks.get(facet.look).sight == Sight::Opaque);
        for facet in &solid.facets {
            let Traits { role, glow, casts_shadow, .. } = facet.face.traits;
            let is_sky = role == Role::Sky;
            if is_sky || role != Role::Drawn && casts_shadow.unwrap_or(role == Role::Caulk && is_opaque) {
                solid.for_each_triangle_of(facet, |corners| {
                    all.push(Blocker { corners: corners.map(DVec3::as_vec3), is_sky, glow })
                });
            }
        }
    }
    all
}
