//! Cutting collision into shapes that the physics engine can build within a frame.

use glam::Vec3;
use smol_str::format_smolstr;

use crate::cancel;
use crate::scene::{Node, Value};

const TRIANGLES_PER_SHAPE: usize = 4096;

/// `node` itself, or if it has a large concave shape, a node for each part of that.
pub fn collision(node: Node) -> Vec<Node> {
    let shape = node.object.get("shape").and_then(Value::as_object);
    let Some(shape) = shape.filter(|shape| shape.class == "ConcavePolygonShape3D") else { return vec![node] };
    let mut triangles = match shape.get("data") {
        Some(Value::Vector3s(corners)) if corners.len() > 3 * TRIANGLES_PER_SHAPE => corners.as_chunks().0.to_vec(),
        _ => return vec![node],
    };
    let mut empty = shape.clone();
    empty.set("data", Value::Nil);
    let part = |(index, triangles): (usize, &[[Vec3; 3]])| Node {
        name: format_smolstr!("{}_part_{index}", node.name),
        object: node.object.clone().with("shape", empty.clone().with("data", triangles.as_flattened().to_vec())),
        ..node.clone()
    };
    neighbourhoods(&mut triangles).into_iter().enumerate().map(part).collect()
}

/// Halves along the longest side, so that a query meets few of the parts.
fn neighbourhoods(triangles: &mut [[Vec3; 3]]) -> Vec<&[[Vec3; 3]]> {
    cancel::check();
    if triangles.len() <= TRIANGLES_PER_SHAPE {
        return vec![triangles];
    }
    let place = |[a, b, c]: &[Vec3; 3]| *a + *b + *c;
    let (min, max) =
        triangles.iter().map(place).fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    let (axis, middle) = ((max - min).max_position(), triangles.len() / 2);
    triangles.select_nth_unstable_by(middle, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    let (near, far) = triangles.split_at_mut(middle);
    [neighbourhoods(near), neighbourhoods(far)].concat()
}

#[test]
fn a_large_shape_is_halved_by_place_and_loses_no_triangle() {
    let row = |from, to| Vec::from_iter((from..to).flat_map(|x: u16| [Vec3::X * f32::from(x); 3]));
    let shape =
        crate::scene::Object::new("ConcavePolygonShape3D").with("data", [row(2000, 5000), row(0, 2000)].concat());
    let parts =
        collision(Node::new("collision", crate::scene::Object::new("CollisionShape3D").with("shape", shape), 0));
    assert_eq!(Vec::from_iter(parts.iter().map(|part| &*part.name)), ["collision_part_0", "collision_part_1"]);
    for (part, expected) in parts.iter().zip([row(0, 2500), row(2500, 5000)]) {
        let data = part.object.get("shape").and_then(Value::as_object).and_then(|shape| shape.get("data"));
        let Some(Value::Vector3s(mut corners)) = data.cloned() else { panic!("it has no triangles") };
        corners.sort_by(|a, b| a.x.total_cmp(&b.x));
        assert!(corners == expected);
    }
}
