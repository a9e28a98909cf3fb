//! What holds for every scene, whatever it was built from.

use std::collections::HashSet;

use tdm_core::scene::{Node, Scene, Value};

/// Panics at anything that Godot could not draw, collide with or address.
pub fn check(scene: &Scene) {
    for node in scene.root.walk() {
        let names: HashSet<_> = node.children.iter().map(|child| &child.name).collect();
        assert!(names.len() == node.children.len() && !node.name.is_empty(), "the names in {}", node.name);
        assert!(node.transform.is_finite(), "the transform of {}", node.name);
        check_mesh(node);
        for name in ["shape", "occluder", "multimesh"] {
            for (key, value) in node.object.get(name).and_then(Value::as_object).iter().flat_map(|o| &o.properties) {
                assert!(is_finite(value), "`{key}` of the {name} of {}", node.name);
            }
        }
    }
    assert!(scene.to_scn().starts_with(b"RS"));
}

fn check_mesh(node: &Node) {
    for surface in node.mesh().iter().flat_map(|mesh| &mesh.surfaces) {
        for triangles in surface.lods.iter().map(|lod| &lod.triangles).chain([&surface.triangles]) {
            let highest = triangles.as_flattened().iter().max();
            assert!(
                highest.is_some_and(|&index| (index as usize) < surface.vertices.len()),
                "the indices of {}",
                node.name
            );
        }
        for vertex in &surface.vertices {
            assert!(vertex.position.is_finite(), "a position in {}", node.name);
            assert!(vertex.uv.is_finite(), "a UV in {}", node.name);
            assert!(vertex.uv2.is_finite(), "a UV2 in {}", node.name);
        }
    }
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::Vector3(point) => point.is_finite(),
        Value::Vector3s(points) => points.iter().all(|point| point.is_finite()),
        Value::Floats(numbers) | Value::Reals(_, numbers) => numbers.iter().all(|number| number.is_finite()),
        _ => true,
    }
}
