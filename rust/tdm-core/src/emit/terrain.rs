//! The nodes of a terrain.

use glam::{Affine3A, UVec2};
use rayon::prelude::*;
use smol_str::format_smolstr;

use super::{SOURCES, body, scripted, tree};
use crate::cancel::Cancellable;
use crate::compile::terrain::{TerrainBody, TerrainChunk};
use crate::options::Options;
use crate::scene::{Node, Surface, Value};

/// The terrain's body with its chunks.
pub fn node(compiled: TerrainBody, options: &Options) -> Node {
    let TerrainBody { placed, terrain, origin, chunks, stores_shapes, sources, .. } = compiled;
    let meters = |height: &f32| (f64::from(*height) / options.units_per_meter) as f32;
    let mut object = scripted("StaticBody3D", "tdm_terrain")
        .with("collision_mask", 0)
        .with("resolution", Value::Vector2i(UVec2::from(terrain.resolution).as_ivec2()))
        .with("cell_size", terrain.cell_size / options.units_per_meter)
        .with(SOURCES, sources)
        .with("heights", Value::Floats(terrain.heights.iter().map(meters).collect()));
    if !stores_shapes {
        object.set("makes_shapes", true).set("holes", Value::Bytes(terrain.holes.clone()));
    }
    let name = match placed.node.label.as_deref() {
        Some(label) => format!("terrain_{}_{}", placed.id(), label.trim().replace(' ', "_")),
        None => format!("terrain_{}", placed.id()),
    };
    let children = chunks.into_par_iter().cancellable().flat_map_iter(|chunk| {
        let shape = stores_shapes.then(|| shape_node(&chunk, placed.id()));
        let name = format_smolstr!("chunk_{}_{}", chunk.at.x, chunk.at.y);
        [body::mesh_node(name, chunk.cell.mesh, placed.id())].into_iter().chain(shape)
    });
    let transform = Affine3A::from_translation(origin);
    Node { transform, children: children.collect(), ..Node::new(tree::node_name(&name, ""), object, placed.id()) }
}

/// A terrain collides with the triangles that its chunks draw.
pub fn shape_node(chunk: &TerrainChunk, id: u64) -> Node {
    let shape = body::triangle_shape(chunk.cell.mesh.surfaces.iter().flat_map(Surface::corners).flatten().collect());
    body::shape_node(format_smolstr!("collision_{}_{}", chunk.at.x, chunk.at.y), shape, id)
}
