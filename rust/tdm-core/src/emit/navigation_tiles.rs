//! Navigation for a world that is too large for one bake, as tiles that load with its cells.

use std::collections::BTreeMap;

use glam::{Affine3A, DVec3, IVec2, Vec3, Vec3Swizzles};
use smol_str::format_smolstr;

use super::navigation::{solid, split_off_triangles};
use crate::geom::Aabb;
use crate::host::Host;
use crate::scene::{Node, Object, Scene, Value};
use crate::{cancel, limits};

/// On the root of the obstacles, the properties that confine a bake to one tile.
pub const TILE: &str = "metadata/_td_tile";

/// In square metres. Godot refuses to bake about twice this.
const LARGEST_WHOLE: f64 = 1_000_000.0;
/// In metres: the side of a tile, the rim that is baked with it and cut off, and how far a model may reach.
const SIDE: f64 = 64.0;
const RIM: f64 = 2.0;
const MODEL_REACH: f64 = 32.0;

/// A region for each tile that can be walked on, or why there are none. None if one bake will do.
pub fn regions(obstacles: &Scene, host: &dyn Host) -> Option<Result<Vec<Node>, String>> {
    let (rest, shapes) = split_off_triangles(obstacles);
    let mut others = Vec::new();
    each_box(&rest, Affine3A::IDENTITY, &mut others);
    let triangles = || shapes.iter().flat_map(|corners| corners.as_chunks::<3>().0);
    let all = triangles().map(|triangle| around(triangle)).chain(others.iter().copied());
    if all.reduce(Aabb::union)?.size().xz().element_product() <= LARGEST_WHOLE {
        return None;
    }
    let mut tiles: BTreeMap<[i32; 2], (Aabb, Vec<Vec3>)> = BTreeMap::new();
    let pieces = triangles().map(|triangle| (around(triangle), &triangle[..]));
    for (bounds, corners) in pieces.chain(others.iter().map(|&bounds| (bounds, &[][..]))) {
        cancel::check();
        let [from, to] = [bounds.min - RIM, bounds.max + RIM].map(|corner| (corner.xz() / SIDE).floor().as_ivec2());
        for at in (from.x..=to.x).flat_map(|x| (from.y..=to.y).map(move |z| [x, z])) {
            let tile = tiles.entry(at).or_insert((bounds, Vec::new()));
            tile.0 = tile.0.union(bounds);
            tile.1.extend(corners);
            if tiles.len() > limits::NAVIGATION_TILES {
                return Some(Err(format!("navigation would take more than {} tiles", limits::NAVIGATION_TILES)));
            }
        }
    }
    let region = |(at, (content, corners))| region(IVec2::from(at), content, corners, &rest, host);
    Some(Ok(tiles.into_iter().filter_map(region).collect()))
}

fn region(at: IVec2, content: Aabb, corners: Vec<Vec3>, rest: &Node, host: &dyn Host) -> Option<Node> {
    let corner = at.as_dvec2() * SIDE;
    let min = DVec3::new(corner.x, content.min.y.floor(), corner.y);
    let tile = Aabb { min, max: DVec3::new(min.x + SIDE, content.max.y.ceil(), min.z + SIDE) }.grown(RIM);
    let ground = (!corners.is_empty()).then(|| solid("ground", corners));
    // With a larger error, the edges of neighbours would not meet.
    let settings = Value::dictionary([
        ("filter_baking_aabb", Value::aabb(tile.min.as_vec3(), tile.max.as_vec3())),
        ("border_size", RIM.into()),
        ("edge_max_error", 1.0.into()),
    ]);
    let children = ground.into_iter().chain(within(rest, Affine3A::IDENTITY, tile)).collect();
    let root = Node { children, ..Node::new("tile", Object::new("Node3D").with(TILE, settings), 0) };
    let mesh = host.bake_navigation(&Scene { root }).filter(|mesh| mesh.get("polygons").is_some())?;
    let region = Object::new("NavigationRegion3D").with("navigation_mesh", mesh);
    Some(Node::new(format_smolstr!("tile_{}_{}", at.x, at.y), region, 0))
}

fn around(points: &[Vec3]) -> Aabb {
    Aabb::around(points.iter().map(|point| point.as_dvec3()))
}

fn model_box(origin: Vec3) -> Aabb {
    around(&[origin]).grown(MODEL_REACH)
}

/// The box of a hull, or of a node whose shapes only the engine knows.
fn box_of(node: &Node, placement: Affine3A) -> Option<Aabb> {
    let shape = node.object.get("shape").and_then(Value::as_object);
    if let Some(Value::Vector3s(points)) = shape.and_then(|shape| shape.get("points").or(shape.get("data"))) {
        return Some(Aabb::around(points.iter().map(|&point| placement.transform_point3(point).as_dvec3())));
    }
    let is_opaque = node.instance.is_some() || shape.is_some() || node.object.get("script").is_some();
    is_opaque.then(|| model_box(placement.translation.into()))
}

/// Three axes and an origin for each copy, if the node is the body of a scattered model.
fn copies_of(node: &Node) -> Option<&[[Vec3; 4]]> {
    if let Value::Vector3s(placements) = node.object.get("placements")? { Some(placements.as_chunks().0) } else { None }
}

fn each_box(node: &Node, parent: Affine3A, boxes: &mut Vec<Aabb>) {
    let placement = parent * node.transform;
    match (copies_of(node), box_of(node, placement)) {
        (Some(copies), _) => boxes.extend(copies.iter().map(|copy| model_box(placement.transform_point3(copy[3])))),
        (None, Some(bounds)) => boxes.push(bounds),
        (None, None) => node.children.iter().for_each(|child| each_box(child, placement, boxes)),
    }
}

/// As much of a node as may reach into a tile.
fn within(node: &Node, parent: Affine3A, tile: Aabb) -> Option<Node> {
    let placement = parent * node.transform;
    let like = |object| Node { transform: node.transform, ..Node::new(node.name.clone(), object, node.id) };
    if let Some(copies) = copies_of(node) {
        let near = copies.iter().filter(|copy| model_box(placement.transform_point3(copy[3])).touches(tile));
        let near = Some(Vec::from_iter(near.flatten().copied())).filter(|near| !near.is_empty())?;
        let others = node.object.properties.iter().filter(|(name, _)| name != "placements");
        let object = Object { class: node.object.class.clone(), properties: others.cloned().collect() };
        return Some(like(object.with("placements", near)));
    }
    if let Some(bounds) = box_of(node, placement) {
        return bounds.touches(tile).then(|| node.clone());
    }
    let children = Vec::from_iter(node.children.iter().filter_map(|child| within(child, placement, tile)));
    (!children.is_empty()).then(|| Node { children, ..like(node.object.clone()) })
}
