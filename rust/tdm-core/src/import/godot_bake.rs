//! What a lightmap that is baked in Godot depends on.

use std::hash::{Hash, Hasher};

use glam::Affine3A;
use rustc_hash::FxHasher;

use crate::options::Options;
use crate::scene::{Node, Scene};

/// A digest of the meshes and lights of a scene that is unwrapped for Godot's baker. None for any other.
pub fn digest_of(scene: &Scene, options: &Options) -> Option<u64> {
    options.lightmap_uv2.then(|| {
        let mut hasher = FxHasher::default();
        add(&scene.root, Affine3A::IDENTITY, &mut hasher);
        hasher.finish()
    })
}

fn add(node: &Node, parent: Affine3A, hasher: &mut FxHasher) {
    let place = parent * node.transform;
    let is_light = node.object.class.ends_with("Light3D");
    if is_light || node.mesh().is_some() {
        (&node.name, place.to_cols_array().map(f32::to_bits)).hash(hasher);
    }
    let shining = node.object.properties.iter().filter(|(name, _)| is_light && !name.starts_with("metadata/"));
    shining.for_each(|property| format!("{property:?}").hash(hasher));
    for surface in node.mesh().iter().flat_map(|mesh| &mesh.surfaces) {
        surface.name.hash(hasher);
        let numbers = surface.vertices.iter().map(|vertex| (vertex.position.to_array(), vertex.uv2.to_array()));
        numbers.for_each(|([x, y, z], [u, v])| hasher.write(bytemuck::bytes_of(&[x, y, z, u, v])));
    }
    node.children.iter().for_each(|child| add(child, place, hasher));
}
