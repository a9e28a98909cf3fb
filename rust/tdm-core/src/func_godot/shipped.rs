//! What func_godot's own resources amount to, for a project that still refers to them after it was removed.

use crate::host::paths;
use crate::scene::{Object, Value};

pub const FOLDER: &str = "res://addons/func_godot";

/// Its brush classes: the name, the node, the `collision_shape_type`, and whether it occludes.
const SOLIDS: [(&str, &str, i32, bool); 5] = [
    ("worldspawn", "StaticBody3D", 1, false),
    ("func_geo", "StaticBody3D", 2, true),
    ("func_detail", "StaticBody3D", 2, false),
    ("func_illusionary", "Node3D", 0, true),
    ("func_detail_illusionary", "Node3D", 0, false),
];
/// Its base classes by file. Worldspawn lacks the first.
const BASES: [&str; 3] = ["phong_base", "vertex_merge_distance_base", "cull_interior_faces"];

pub fn is_in_addon(path: &str) -> bool {
    path.strip_prefix(FOLDER).is_some_and(|rest| rest.starts_with('/'))
}

/// A reference to its file of this name in `fgd/`.
pub fn definition(name: &str) -> Value {
    Value::file("Resource", &format!("{FOLDER}/fgd/{name}.tres"))
}

/// The resource that func_godot has at `path`.
pub fn resource(path: &str) -> Option<Object> {
    let of_kind = |script: &str| {
        Object::new("Resource").with("script", Value::file("Script", &format!("{FOLDER}/func_godot_{script}.gd")))
    };
    let base = |keys: &[(&str, Value)]| {
        of_kind("fgd_base_class").with("class_properties", Value::dictionary(keys.iter().cloned()))
    };
    Some(match paths::stem(path) {
        _ if !is_in_addon(path) => return None,
        "func_godot_default_map_settings" => of_kind("map_settings"),
        "func_godot_fgd" => {
            of_kind("fgd_file").with("entity_definitions", Value::Array(SOLIDS.map(|solid| definition(solid.0)).into()))
        }
        "phong_base" => base(&[("_phong", 0.into()), ("_phong_angle", 89.0.into())]),
        "vertex_merge_distance_base" => base(&[("_vertex_merge_distance", (1.0 / 32.0).into())]),
        "cull_interior_faces" => base(&[("_cull_interior_faces", false.into())]),
        name => {
            let (_, node, shape, occludes) = SOLIDS.into_iter().find(|solid| solid.0 == name)?;
            let bases = BASES[usize::from(name == "worldspawn")..].iter().map(|base| definition(base));
            of_kind("fgd_solid_class")
                .with("classname", name)
                .with("node_class", node)
                .with("base_classes", Value::Array(bases.collect()))
                .with("collision_shape_type", shape)
                .with("collision_mask", 0)
                .with("build_occlusion", occludes)
        }
    })
}
