//! The collision shapes of a body.

use glam::{DVec3, Vec3};

use super::csg::Carved;
use super::physics::Part;
use super::solid::{Form, Solid};
use super::{Frame, sources};
use crate::cancel;
use crate::definitions::Physics;
use crate::expand::entities::Entity;
use crate::expand::looks::Looks;
use crate::geom::{Aabb, Bvh};
use crate::map::{Blocks, Collision, Liquid, Text};
use crate::scene::Value;

/// Both physics engines build many shapes of this size in about half the time of one that holds them all.
const TRIANGLES_IN_A_SHAPE: usize = 768;
/// They also take quadratic time over the shapes of one body.
const MOST_SHAPES: usize = 256;
/// The cosine of the slope up to which Godot Physics lets a box stand on all four corners.
const LEVEL: f64 = 0.9998;

/// Shapes that stop or sense the same things, in metres.
#[derive(Clone)]
pub struct Collider {
    pub purpose: Purpose,
    /// The project path of its physics material.
    pub physics: Option<Text>,
    pub hulls: Vec<Hull>,
    /// The clockwise corners of each concave shape.
    pub triangles: Vec<Vec<Vec3>>,
    /// What `TdmMap.source_of` reads.
    pub sources: Value,
}

/// The points of a convex shape, and the id of the brush or mesh that it was made for.
pub type Hull = (Vec<Vec3>, u64);

/// What a [`Collider`] is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It is the entity's own body or area.
    Own,
    StopsActors,
    StopsShots,
    Liquid(Liquid),
}

/// The shapes of an entity's own body, of what stops only actors or shots, and of its liquids.
pub(super) fn colliders(entity: &Entity, solids: &[(&Solid, &Carved)], frame: Frame, looks: &Looks) -> Vec<Collider> {
    let (id, mode, physics) = (entity.placed.id(), entity.collision, entity.class.physics);
    let collider = |purpose, wanted: &dyn Fn(&Solid) -> bool, mode, concave, part: Part| {
        let chosen = solids.iter().copied().filter(|(solid, _)| mode != Collision::None && wanted(solid));
        let chosen = Some(Vec::from_iter(chosen)).filter(|chosen| !chosen.is_empty())?;
        let table = || sources::of_solids(chosen.iter().map(|(solid, _)| *solid), frame);
        let ((hulls, triangles), sources) =
            rayon::join(|| shapes(chosen.iter().copied(), mode, concave, part, frame, id), table);
        Some(Collider { purpose, physics: part.material.cloned(), hulls, triangles, sources: sources? })
    };
    let plain = Part::plain(looks);
    // func_godot makes a hull even of a brush that is all skip, which a trigger often is.
    let takes_all = mode == Collision::Convex
        && (entity.class.func_godot.is_some() || physics == Physics::Area && frame.options.func_godot.is_some());
    let is_taken =
        |solid: &Solid| takes_all && solid.blocks().is_empty() && !solid.is_origin() && solid.liquid().is_none();
    if physics == Physics::Area {
        let fills = |solid: &Solid| !solid.blocks().is_empty() || solid.liquid().is_some() || is_taken(solid);
        return Vec::from_iter(collider(Purpose::Own, &fills, mode, false, plain));
    }
    let is_own = |solid: &Solid| solid.blocks().is_all() || is_taken(solid);
    // What the game can move, switch or damage has to stay one body.
    let may_divide = entity.is_permanent() && mode != Collision::Box;
    let parts = Part::all(solids.iter().map(|(solid, _)| *solid).filter(|solid| is_own(solid)), may_divide, looks);
    let own = parts.into_iter().map(|part| {
        let wanted = |solid: &Solid| is_own(solid) && solid.facets.iter().any(|facet| part.has(facet));
        collider(Purpose::Own, &wanted, mode, physics.holds_triangles(), part)
    });
    let clips = [
        collider(Purpose::StopsActors, &|solid| solid.blocks() == Blocks::ACTORS, mode, true, plain),
        collider(Purpose::StopsShots, &|solid| solid.blocks() == Blocks::SHOTS, mode, true, plain),
    ];
    let liquids = Liquid::NAMES.map(|(liquid, _)| {
        collider(Purpose::Liquid(liquid), &|solid| solid.liquid() == Some(liquid), Collision::Convex, false, plain)
    });
    own.chain(clips).chain(liquids).flatten().collect()
}

/// Where `concave` is false the body cannot hold triangles, and each mesh gets a hull.
fn shapes<'a>(
    solids: impl Iterator<Item = (&'a Solid<'a>, &'a Carved)>,
    mode: Collision,
    concave: bool,
    part: Part,
    frame: Frame,
    id: u64,
) -> (Vec<Hull>, Vec<Vec<Vec3>>) {
    let (as_triangles, as_hulls): (Vec<_>, Vec<_>) =
        solids.partition(|(solid, _)| concave && (mode == Collision::Trimesh || solid.form != Form::Brush));
    let hulls: Vec<(Vec<DVec3>, u64)> = match mode {
        Collision::Box => {
            let bounds = as_hulls.iter().map(|(solid, _)| solid.bounds).reduce(Aabb::union);
            bounds.map(|bounds| (bounds.corners().to_vec(), id)).into_iter().collect()
        }
        _ => as_hulls
            .iter()
            .inspect(|_| cancel::check())
            .filter(|(solid, _)| part.has_hull(solid))
            .map(|(solid, _)| (solid.hull_points(), solid.placed.id()))
            .collect(),
    };
    let local = |(points, id): (Vec<DVec3>, u64)| {
        cancel::check();
        (points.into_iter().map(|point| frame.local(point)).collect(), id)
    };
    (hulls.into_iter().map(local).collect(), triangle_lists(&as_triangles, part, frame))
}

/// The corners of each concave shape. A flat region or a mesh is never divided, so shapes meet only at creases.
fn triangle_lists(solids: &[(&Solid, &Carved)], part: Part, frame: Frame) -> Vec<Vec<Vec3>> {
    let (mut corners, mut runs) = (Vec::new(), Vec::new());
    let add = |corners: &mut Vec<Vec3>, triangle @ [a, b, c]: [DVec3; 3]| {
        corners.extend(std::iter::repeat_n([a, c, b].map(|point| frame.local(point)), copies(triangle)).flatten());
    };
    for (solid, carved) in solids {
        cancel::check();
        for region in carved.colliding.iter().flatten().filter(|region| part.has(&solid.facets[region.facet])) {
            runs.push(corners.len());
            region.corners().for_each(|triangle| add(&mut corners, triangle));
        }
        if carved.colliding.is_none() {
            runs.push(corners.len());
            solid.for_each_triangle(
                |facet| !facet.face.traits.blocks.is_empty() && part.has(facet),
                |triangle| add(&mut corners, triangle),
            );
        }
    }
    runs.push(corners.len());
    runs.dedup();
    let runs: Vec<&[Vec3]> = runs.windows(2).map(|ends| &corners[ends[0]..ends[1]]).collect();
    let enough = (3 * TRIANGLES_IN_A_SHAPE).max(corners.len() / MOST_SHAPES);
    let mut lists: Vec<Vec<Vec3>> = Vec::new();
    for run in Bvh::order_of(runs.iter().map(|run| run[0])).into_iter().map(|index| runs[index as usize]) {
        cancel::check();
        match lists.last_mut().filter(|list| list.len() < enough) {
            Some(list) => list.extend_from_slice(run),
            None => lists.push(run.to_vec()),
        }
    }
    lists
}

/// How often a shape holds a triangle. Where a box's corner has barely reached a triangle, Godot Physics takes the
/// edge for a wall. `move_and_slide` keeps the six deepest contacts, and a level floor that is there twice gives
/// eight that are deeper than the false one. Jolt drops the copy.
fn copies([a, b, c]: [DVec3; 3]) -> usize {
    if (b - a).cross(c - a).normalize_or_zero().y > LEVEL { 2 } else { 1 }
}
