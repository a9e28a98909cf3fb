//! The collision shapes of a body.

use glam::{DVec3, Vec3};
use smol_str::format_smolstr;

use super::geometry::{Bounds, Form, Frame, Solid};
use crate::map::{Collision, Text};
use crate::scene::{Node, Object};

/// The shapes for `solids`. Where `concave` is false the body cannot hold triangles, and each mesh gets a hull.
pub fn shape_nodes(solids: &[Solid], mode: Collision, concave: bool, frame: Frame, id: u64) -> Vec<Node> {
    let colliding = solids.iter().filter(|solid| mode != Collision::None && solid.collides());
    let (as_triangles, as_hulls): (Vec<&Solid>, Vec<&Solid>) =
        colliding.partition(|solid| concave && (mode == Collision::Trimesh || solid.form != Form::Brush));
    let hulls: Vec<(Vec<DVec3>, u64)> = match mode {
        Collision::Box => {
            let bounds = as_hulls.iter().map(|solid| solid.bounds).reduce(Bounds::union);
            bounds.map(|bounds| (bounds.corners().to_vec(), id)).into_iter().collect()
        }
        _ => as_hulls.iter().map(|solid| (solid.hull_points(), solid.placed.id())).collect(),
    };
    let hull = |(index, (points, id)): (usize, (Vec<DVec3>, u64))| {
        let points: Vec<Vec3> = points.into_iter().map(|point| frame.local(point)).collect();
        shape_node(format_smolstr!("hull_{index}"), Object::new("ConvexPolygonShape3D").with("points", points), id)
    };
    let mut nodes: Vec<Node> = hulls.into_iter().enumerate().map(hull).collect();
    let mut corners = Vec::new();
    for solid in as_triangles {
        solid.for_each_triangle(
            |facet| !facet.face.traits.blocks.is_empty(),
            |[a, b, c]| corners.extend([a, c, b].map(|point| frame.local(point))),
        );
    }
    if !corners.is_empty() {
        nodes.push(shape_node("collision".into(), triangle_shape(corners), id));
    }
    nodes
}

/// A concave shape of clockwise triangles.
pub fn triangle_shape(corners: Vec<Vec3>) -> Object {
    Object::new("ConcavePolygonShape3D").with("data", corners)
}

pub fn shape_node(name: Text, shape: Object, id: u64) -> Node {
    Node::new(name, Object::new("CollisionShape3D").with("shape", shape), id)
}
