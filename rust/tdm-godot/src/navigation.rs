//! Having the engine bake a navigation mesh. Its navigation classes are experimental, so they are called by name.

use godot::classes::{ClassDb, Engine, ProjectSettings, SubViewport};
use godot::prelude::*;
use tdm_core::scene::{self, Scene};

use crate::instantiate::Maker;
use crate::variant;

/// The mesh for the static bodies of `obstacles`.
pub fn bake(obstacles: &Scene) -> Option<scene::Object> {
    let mut tree_root = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?.get_root()?;
    let mut server = Engine::singleton().get_singleton("NavigationServer3D")?;
    let root = Maker::default().scene(&obstacles.root);
    drop_what_moves(&root);
    // The engine reads only nodes that are in the tree. A world of their own keeps them out of everything else.
    let mut holder = SubViewport::new_alloc();
    holder.set_use_own_world_3d(true);
    holder.add_child(&root);
    tree_root.add_child(&holder);
    let (mesh, source) = (settings(), ClassDb::singleton().instantiate("NavigationMeshSourceGeometryData3D"));
    server.call("parse_source_geometry_data", vslice![mesh, source, root]);
    holder.free();
    server.call("bake_from_source_geometry_data", vslice![mesh, source]);
    Some(variant::describe(&mesh))
}

/// What an entity's own scene holds is known only now.
fn drop_what_moves(node: &Gd<Node>) {
    for child in node.get_children().iter_shared() {
        let moves =
            ["AnimatableBody3D", "RigidBody3D", "CharacterBody3D", "Area3D"].iter().any(|class| child.is_class(*class));
        if moves || child.is_in_group("navigation_ignore") { child.free() } else { drop_what_moves(&child) }
    }
}

/// The cells must be those of the game's navigation map, and the agent's measures whole cells, or Godot complains.
fn settings() -> Gd<Resource> {
    let setting = |name: &str| {
        ProjectSettings::singleton().get_setting(&format!("navigation/3d/default_cell_{name}")).to::<f32>()
    };
    let (size, height) = (setting("size"), setting("height"));
    const STATIC_COLLIDERS: i32 = 1;
    let mut mesh: Gd<Resource> = ClassDb::singleton().instantiate("NavigationMesh").to();
    mesh.set("geometry_parsed_geometry_type", &STATIC_COLLIDERS.to_variant());
    let measures = [
        ("cell_size", size),
        ("cell_height", height),
        ("agent_radius", (0.3 / size).round().max(1.0) * size),
        ("agent_height", (1.8 / height).round().max(1.0) * height),
        ("agent_max_climb", (0.299 / height).ceil() * height),
        ("region_min_size", (0.8 / size).round()),
    ];
    measures.iter().for_each(|(name, value)| mesh.set(*name, &value.to_variant()));
    mesh
}
