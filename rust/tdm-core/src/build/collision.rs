//! The collision shapes of a body.

use glam::{DVec3, Vec3};
use smol_str::format_smolstr;

use super::csg::Carved;
use super::entities::{Entity, Physics};
use super::geometry::{Bounds, Form, Frame, Index, Solid};
use super::sources;
use crate::cancel;
use crate::map::{Blocks, Collision, Liquid, Text};
use crate::scene::{Node, Object, Value};

/// The name of the body that stops only shots.
pub const WEAPON_CLIP: &str = "weapon_clip";

/// Both physics engines build many shapes of this size in about half the time of one that holds them all.
const TRIANGLES_IN_A_SHAPE: usize = 768;
/// They also take quadratic time over the shapes of one body.
const MOST_SHAPES: usize = 256;
/// The cosine of the slope up to which Godot Physics lets a box stand on all four corners.
const LEVEL: f64 = 0.9998;

/// The shapes of an entity's own body, and child nodes for its liquids and for what stops only actors or shots.
/// With them comes the table of sources of its own body.
pub fn nodes(entity: &Entity, solids: &[(&Solid, &Carved)], frame: Frame) -> (Vec<Node>, Option<Value>) {
    let (id, mode, physics) = (entity.placed.id(), entity.collision, entity.class.physics);
    let shapes = |wanted: &dyn Fn(&Solid) -> bool, mode, concave| {
        let chosen = solids.iter().copied().filter(|(solid, _)| mode != Collision::None && wanted(solid));
        let chosen: Vec<(&Solid, &Carved)> = chosen.collect();
        if chosen.is_empty() {
            return (Vec::new(), None);
        }
        let table = || sources::of_solids(chosen.iter().map(|(solid, _)| *solid), frame);
        rayon::join(|| shape_nodes(chosen.iter().copied(), mode, concave, frame, id), table)
    };
    if physics == Physics::Area {
        return shapes(&|solid| !solid.blocks().is_empty() || solid.liquid().is_some(), mode, false);
    }
    let (mut nodes, table) = shapes(&|solid| solid.blocks().is_all(), mode, physics.holds_triangles());
    let mut add = |name: &str, object: Object, (children, table): (Vec<Node>, Option<Value>)| {
        nodes
            .extend(table.map(|table| Node { children, ..Node::new(name, object.with(sources::PROPERTY, table), id) }));
    };
    let layers = frame.options.clip_layers;
    for (name, blocks, layer) in [("actor_clip", Blocks::ACTORS, layers.x), (WEAPON_CLIP, Blocks::SHOTS, layers.y)] {
        let body = Object::new("StaticBody3D").with("collision_layer", 1u32 << (layer - 1)).with("collision_mask", 0);
        add(name, body, shapes(&|solid| solid.blocks() == blocks, mode, true));
    }
    for (liquid, name) in Liquid::NAMES {
        let area = Object::new("Area3D").with("metadata/_td_liquid", name);
        add(name, area, shapes(&|solid| solid.liquid() == Some(liquid), Collision::Convex, false));
    }
    (nodes, table)
}

/// Where `concave` is false the body cannot hold triangles, and each mesh gets a hull.
fn shape_nodes<'a>(
    solids: impl Iterator<Item = (&'a Solid<'a>, &'a Carved)>,
    mode: Collision,
    concave: bool,
    frame: Frame,
    id: u64,
) -> Vec<Node> {
    let (as_triangles, as_hulls): (Vec<_>, Vec<_>) =
        solids.partition(|(solid, _)| concave && (mode == Collision::Trimesh || solid.form != Form::Brush));
    let hulls: Vec<(Vec<DVec3>, u64)> = match mode {
        Collision::Box => {
            let bounds = as_hulls.iter().map(|(solid, _)| solid.bounds).reduce(Bounds::union);
            bounds.map(|bounds| (bounds.corners().to_vec(), id)).into_iter().collect()
        }
        _ => as_hulls
            .iter()
            .inspect(|_| cancel::check())
            .map(|(solid, _)| (solid.hull_points(), solid.placed.id()))
            .collect(),
    };
    let hull = |(index, (points, id)): (usize, (Vec<DVec3>, u64))| {
        cancel::check();
        let points: Vec<Vec3> = points.into_iter().map(|point| frame.local(point)).collect();
        shape_node(format_smolstr!("hull_{index}"), Object::new("ConvexPolygonShape3D").with("points", points), id)
    };
    let mut nodes: Vec<Node> = hulls.into_iter().enumerate().map(hull).collect();
    for (index, corners) in triangle_lists(&as_triangles, frame).into_iter().enumerate() {
        let name = if index == 0 { "collision".into() } else { format_smolstr!("collision_{index}") };
        nodes.push(shape_node(name, triangle_shape(corners), id));
    }
    nodes
}

/// The corners of each concave shape. A flat region or a mesh is never divided, so shapes meet only at creases.
fn triangle_lists(solids: &[(&Solid, &Carved)], frame: Frame) -> Vec<Vec<Vec3>> {
    let (mut corners, mut runs) = (Vec::new(), Vec::new());
    let add = |corners: &mut Vec<Vec3>, triangle @ [a, b, c]: [DVec3; 3]| {
        corners.extend(std::iter::repeat_n([a, c, b].map(|point| frame.local(point)), copies(triangle)).flatten());
    };
    for (solid, carved) in solids {
        cancel::check();
        for region in carved.colliding.iter().flatten() {
            runs.push(corners.len());
            region.corners().for_each(|triangle| add(&mut corners, triangle));
        }
        if carved.colliding.is_none() {
            runs.push(corners.len());
            solid.for_each_triangle(
                |facet| !facet.face.traits.blocks.is_empty(),
                |triangle| add(&mut corners, triangle),
            );
        }
    }
    runs.push(corners.len());
    runs.dedup();
    let runs: Vec<&[Vec3]> = runs.windows(2).map(|ends| &corners[ends[0]..ends[1]]).collect();
    let enough = (3 * TRIANGLES_IN_A_SHAPE).max(corners.len() / MOST_SHAPES);
    let mut lists: Vec<Vec<Vec3>> = Vec::new();
    for run in Index::order_of(runs.iter().map(|run| run[0])).into_iter().map(|index| runs[index as usize]) {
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

/// A concave shape of clockwise triangles.
pub fn triangle_shape(corners: Vec<Vec3>) -> Object {
    Object::new("ConcavePolygonShape3D").with("data", corners)
}

/// A debug build of Godot builds a shape again to give it the node's colour, unless that is clear too. `TdmMap` puts
/// the colour back where shapes are shown.
pub fn shape_node(name: Text, shape: Object, id: u64) -> Node {
    let node = Object::new("CollisionShape3D").with("debug_color", Value::Color([0.0; 4]));
    Node::new(name, node.with("shape", shape), id)
}
