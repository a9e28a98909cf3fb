//! The keys for shadows, render layers, GI mode and groups, and physics materials.

use crate::project::*;

const ICE: &str = "[gd_resource type=\"PhysicsMaterial\" format=3]\n[resource]\nfriction = 0.1\n";

fn number(node: &Node, property: &str) -> Option<f64> {
    node.object.get(property).and_then(Value::as_number)
}

/// A cube of a metre on a floor of 3 by 3.
fn on_floor(keys: Json) -> Built {
    let floor = cuboid(2, [-32, -32, -32], [64, 0, 64], "dev/grey");
    build(map([floor, brush_entity(3, "func_geo", keys, [cube(4)])]))
}

#[test]
fn the_keys_reach_the_meshes_and_the_groups_the_node() {
    let keys = json!({"cast_shadow": "Double_Sided", "render_layers": "1, 3", "gi_mode": "2", "node_groups": "b, a,b"});
    let built = on_floor(keys);
    let (entity, mesh) = (built.node("func_geo_3"), built.node("func_geo_3").at("mesh_0").unwrap());
    assert_eq!(["cast_shadow", "layers", "gi_mode"].map(|name| number(mesh, name)), [2.0, 5.0, 2.0].map(Some));
    assert_eq!((number(entity, "layers"), &entity.groups[..]), (None, &["a".into(), "b".into()][..]));
    assert_eq!(built.report.problems(), []);

    let built = on_floor(json!({"cast_shadow": "4", "render_layers": "21", "gi_mode": "x", "node_groups": "_cameras"}));
    assert_eq!(built.problems(Kind::BadValue).len(), 4);
    assert!(built.node("func_geo_3").groups.is_empty());
}

#[test]
fn the_floor_stays_under_what_may_not_cover_it() {
    for (keys, is_covered) in [
        (json!({"gi_mode": "disabled", "render_layers": "1 2"}), true),
        (json!({"render_layers": "2"}), false),
        (json!({"cast_shadow": "off"}), false),
        (json!({"cast_shadow": "shadows_only"}), false),
        (json!({"node_groups": "crates"}), false),
    ] {
        assert_close(area(&triangles(on_floor(keys).world())), if is_covered { 29.0 } else { 30.0 });
    }
}

fn icy() -> Project {
    Project::default().image("textures/ice.png", 64, 64).file("textures/Ice_physics.tres", ICE)
}

fn physics(node: &Node) -> Option<&str> {
    node.object.get("physics_material_override")?.as_path()
}

#[test]
fn the_faces_of_scenery_get_a_body_for_their_physics_material() {
    let mut rink = cuboid(3, [32, 0, 0], [96, 32, 32], "dev/grey");
    let heights = Vec::from_iter(rink["vertices"].as_array().unwrap().iter().map(|vertex| vertex[1].as_f64()));
    for face in rink["faces"].as_array_mut().unwrap() {
        if face["indices"].as_array().unwrap().iter().all(|at| heights[at.as_u64().unwrap() as usize] == Some(32.0)) {
            face["material"] = json!("ice");
        }
    }
    let level = with(map([cube(2), rink]), json!({"properties": {"collision_layer": "3"}}));
    let built = icy().build(level.clone());
    let ice = built.world().at("Ice_physics").unwrap();
    assert_eq!([physics(built.world()), physics(ice)], [None, Some("res://textures/Ice_physics.tres")]);
    assert_eq!(number(ice, "collision_layer"), Some(4.0));
    assert_close(area(&collision_triangles(ice)), 2.0);
    assert_close(area(&collision_triangles(built.world())), 14.0);

    let built = icy().options(|options| options.world_collision = WorldCollision::Convex).build(level);
    assert_eq!([hulls(built.world()).len(), hulls(built.node("Ice_physics")).len()], [2, 1]);
}

#[test]
fn a_mover_stays_one_body_and_a_file_of_another_class_is_reported() {
    let door = brush_entity(2, "func_door", json!({}), [cube(3), cuboid(4, [32, 0, 0], [40, 32, 32], "ice")]);
    let built = icy().build(map([door.clone()]));
    assert_eq!(physics(built.node("func_door_2")), Some("res://textures/Ice_physics.tres"));
    assert_eq!(built.names("StaticBody3D"), ["worldspawn"]);

    let built = icy().file("textures/Ice_physics.tres", ICE.replace("PhysicsMaterial", "Curve")).build(map([door]));
    assert_eq!((physics(built.node("func_door_2")), built.problems(Kind::BadMaterial).len()), (None, 1));
}
