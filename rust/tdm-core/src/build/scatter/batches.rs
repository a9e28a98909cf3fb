//! A `MultiMeshInstance3D` for each mesh of a model and each cell that has copies of it.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::{Crowd, Instance, bounds_around};
use crate::build::{Options, tree};
use crate::cancel::Cancellable;
use crate::host::ModelPart;
use crate::scene::{Node, Object, Value};

const TRANSFORM_3D: i32 = 1;
const FADE_SELF: i32 = 1;

/// `material` replaces the model's own.
pub fn nodes(crowd: &Crowd, material: Option<&Value>, options: &Options) -> Vec<Node> {
    let cells: Vec<&[Instance]> = crowd.cells().collect();
    let of_cell = |cell| crowd.model.parts.iter().map(move |part| node(crowd, part, cell, material, options));
    cells.into_par_iter().cancellable().flat_map_iter(of_cell).collect()
}

fn node(crowd: &Crowd, part: &ModelPart, cell: &[Instance], material: Option<&Value>, options: &Options) -> Node {
    // Godot turns faces inside out for a mirrored node, but not for a mirrored instance.
    let mirror = Affine3A::from_scale(Vec3::new(part.transform.matrix3.determinant().signum(), 1.0, 1.0));
    let transforms = cell.iter().map(|instance| mirror * instance.transform * part.transform);
    let mut buffer = Vec::with_capacity(cell.len() * 12);
    for Affine3A { matrix3, translation } in transforms.clone() {
        buffer.extend((0..3).flat_map(|row| matrix3.row(row).extend(translation[row]).to_array()));
    }
    let [min, max] = bounds_around(transforms.map(|transform| (part.bounds, transform)));
    let multimesh = Object::new("MultiMesh")
        .with("transform_format", TRANSFORM_3D)
        .with("custom_aabb", Value::aabb(min, max))
        .with("instance_count", cell.len())
        .with("mesh", part.mesh.clone())
        .with("buffer", Value::Floats(buffer));

    let mut object = Object::new("MultiMeshInstance3D").with("multimesh", multimesh);
    if let Some(material) = material.or(part.material.as_ref()) {
        object.set("material_override", material.clone());
    }
    if !(crowd.set.cast_shadows && part.casts_shadows) {
        object.set("cast_shadow", 0);
    }
    let range = (crowd.set.visibility_range / options.units_per_meter) as f32;
    if range > 0.0 && range.is_finite() {
        object.set("visibility_range_end", range).set("visibility_range_end_margin", range / 10.0);
        object.set("visibility_range_fade_mode", FADE_SELF);
    }
    let [x, y, z] = cell[0].cell;
    let place = if crowd.set.chunk_size > 0.0 { format!("_{x}_{y}_{z}") } else { String::new() };
    let name = tree::node_name(&format!("{}_{}{place}", crowd.stem, part.name), "");
    Node { transform: mirror, ..Node::new(name, object, crowd.id) }
}
