//! One test for each rule of the node model.

use tdm_core::definitions::{Definition, Property, PropertyKind};

use crate::project::*;

fn fixed_up(id: u64, path: &str, fixup: &str) -> Json {
    with(instance(id, path, [0; 3]), json!({"fixup": fixup}))
}

fn light_ids(built: &Built) -> Vec<u64> {
    built.root.walk().filter(|node| node.object.class == "OmniLight3D").map(|node| node.id).collect()
}

#[test]
fn hidden_and_locked_nodes_are_built() {
    let state = json!({"hidden": true, "locked": true});
    let built = build(map([with(cube(2), state.clone()), with(light(3, json!({})), state)]));
    assert_close(area(&triangles(built.world())), 6.0);
    assert_eq!(built.node("light_3").object.get("visible"), None);
}

#[test]
fn a_layer_with_omit_from_export_is_not_built() {
    let omitted = with(layer(5, "Off", [cube(6), light(7, json!({}))]), json!({"omit_from_export": true}));
    let built = build(with(map([]), json!({"layers": [omitted]})));
    assert_eq!(built.root.walk().map(|node| node.name.as_str()).collect::<Vec<_>>(), ["level", "worldspawn"]);
}

#[test]
fn a_label_names_only_terrains() {
    let label = |node, text: &str| with(node, json!({"label": text}));
    let terrains =
        [label(flat_terrain(12), "north cliffs"), label(flat_terrain(3), "a/b:c"), label(flat_terrain(4), " ")];
    let built = build(map(terrains.into_iter().chain([label(light(9, json!({})), "lamp")])));
    assert_eq!(built.names("StaticBody3D"), ["worldspawn", "terrain_12_north_cliffs", "terrain_3_a_b_c", "terrain_4"]);
    assert_eq!(built.names("OmniLight3D"), ["light_9"]);
}

#[test]
fn an_entity_takes_its_node_name_from_targetname() {
    let built = build(map([light(2, json!({"targetname": "lamp"}))]));
    let lamp = built.root.at("Default/lamp").unwrap();
    assert_eq!(lamp.object.get("unique_name_in_owner"), Some(&true.into()));
    assert_eq!(lamp.object.get("metadata/td_targetname"), Some(&"lamp".into()));
}

#[test]
fn graph_is_ignored_whatever_it_holds() {
    let plain = build(map([light(2, json!({}))]));
    for graph in [json!([10, 20]), json!("left"), json!([1, 2, 3]), json!(null)] {
        assert_eq!(build(map([with(light(2, json!({})), json!({"graph": graph}))])).root, plain.root);
    }
}

#[test]
fn each_generated_node_stores_its_id() {
    let door = brush_entity(7, "func_door", json!({}), [cube(8)]);
    let built = build(map([group(4, "g", [door])]));
    let ids: Vec<u64> = built.root.walk().map(|node| node.id).collect();
    assert_eq!(ids, [0, 0, 1, 4, 7, 7, 8], "root, worldspawn, layer, group, door, its mesh, its brush's hull");
}

#[test]
fn an_id_of_zero_or_a_duplicate_gets_a_fresh_id() {
    assert_eq!(light_ids(&build(map([5, 5, 6, 0, 7].map(|id| light(id, json!({})))))), [5, 8, 6, 9, 7]);
}

#[test]
fn each_occurrence_of_a_prefab_adds_a_million_times_its_number() {
    let built = Project::default()
        .json("a.tdm", map([light(2, json!({})), instance(3, "b.tdm", [0; 3])]))
        .json("b.tdm", map([light(2, json!({}))]))
        .build(map([instance(2, "a.tdm", [0; 3]), instance(3, "b.tdm", [0; 3]), light(4, json!({}))]));
    assert_eq!(light_ids(&built), [1_000_002, 2_000_002, 3_000_002, 4]);
    assert_eq!(built.names("OmniLight3D"), ["light_2_2", "light_2_3_2", "light_3_2", "light_4"]);
}

#[test]
fn copies_never_share_ids_even_where_stored_ids_pass_a_million() {
    let built = Project::default().json("a.tdm", map([light(2, json!({})), light(1_000_002, json!({}))])).build(map([
        light(1_000_002, json!({})),
        instance(2, "a.tdm", [0; 3]),
        instance(3, "a.tdm", [0; 3]),
    ]));
    assert_eq!(light_ids(&built), [1_000_002, 2_000_002, 3_000_002, 4_000_002, 5_000_002]);
}

#[test]
fn brushes_outside_any_entity_belong_to_worldspawn() {
    let far = cuboid(9, [320, 0, 0], [352, 32, 32], "dev/grey");
    let built = build(map([group(2, "g", [cube(3)]), brush_entity(4, "func_door", json!({}), [far])]));
    assert_eq!(extent(built.world()), (Vec3::ZERO, Vec3::ONE));
    assert_close(area(&triangles(built.node("func_door_4"))), 6.0);
    assert!(built.root.at("Default/g").is_none(), "a group with nothing generated under it makes no node");
}

#[test]
fn a_groups_transform_and_link_id_are_ignored() {
    let plain = group(2, "g", [cube(3), light(4, json!({}))]);
    let moved = json!({"link_id": 7, "transform": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 64, 64, 64, 1]});
    assert_eq!(build(map([with(plain.clone(), moved)])).root, build(map([plain])).root);
}

#[test]
fn property_values_stay_strings() {
    let built = build(map([light(2, json!({"travel": "0 168 0", "count": "007"}))]));
    assert_eq!(
        ["travel", "count", "classname"].map(|name| key(built.node("light_2"), name)),
        ["0 168 0", "007", "light"]
    );
}

#[test]
fn angles_angle_and_mangle_win_and_are_read_the_quake_way() {
    let cases = [
        ("info_null", json!({}), vec3(-0.6124, 0.5, -0.6124)),
        ("info_null", json!({"angle": "0"}), Vec3::Z),
        ("info_null", json!({"angles": "bad", "angle": "90"}), Vec3::Z),
        ("info_null", json!({"angle": "90"}), Vec3::X),
        ("info_null", json!({"angle": "-1"}), Vec3::Y),
        ("info_null", json!({"angle": "-2.0"}), Vec3::NEG_Y),
        ("info_null", json!({"angles": "10 20 30"}), vec3(0.3368, -0.1736, 0.9254)),
        ("info_intermission", json!({"mangle": "10 20 30"}), vec3(0.3368, -0.1736, 0.9254)),
        ("light_torch", json!({"mangle": "10 20 30", "angle": "5"}), vec3(0.1632, 0.3420, 0.9254)),
    ];
    for (class, keys, expected) in cases {
        let built = build(map([with(entity(2, class, [0; 3], keys), json!({"angles": [30, 45, 0]}))]));
        assert_near(forward(built.node(&format!("{class}_2"))), expected);
    }
    let rolled = build(map([light(2, json!({"angles": "0 180 90"}))]));
    assert_near(rolled.node("light_2").transform.transform_vector3(Vec3::X), Vec3::NEG_Y);
}

#[test]
fn a_brush_entity_ignores_origin_and_angles() {
    let door = brush_entity(2, "func_door", json!({"angle": "90", "origin": "9 9 9"}), [cube(3)]);
    let built = build(map([with(door, json!({"origin": [500, 0, 0], "angles": [0, 45, 0]}))]));
    assert_eq!(built.node("func_door_2").transform, Affine3A::from_translation(Vec3::splat(0.5)));
    assert_eq!(extent(built.node("func_door_2")), (Vec3::splat(-0.5), Vec3::splat(0.5)));
}

#[test]
fn an_instance_moves_the_exported_layers_of_its_map_and_not_its_worldspawn() {
    let shown = layer(1, "Inner", [entity(2, "light", [32, 64, 0], json!({"angle": "0"})), flat_terrain(5)]);
    let omitted = with(layer(3, "Off", [light(4, json!({}))]), json!({"omit_from_export": true}));
    let prefab = with(map([]), json!({"layers": [shown, omitted], "properties": {"sun_energy": "2"}}));
    let turned = with(instance(9, "p.tdm", [200, 0, -64]), json!({"angles": [0, 90, 0]}));
    let built = Project::default().json("p.tdm", prefab).build(map([turned]));
    let lamp = built.root.at("Default/light_9_2").unwrap();
    assert_near(lamp.transform.translation.into(), vec3(200.0, 64.0, -96.0) / 32.0);
    assert_near(forward(lamp), Vec3::X);
    // The terrain's centre (32, 0, 16) goes to (216, 0, -96), and the grid does not turn.
    assert_eq!(built.node("terrain_1000005").transform, Affine3A::from_translation(vec3(184.0, 0.0, -112.0) / 32.0));
    assert_eq!((light_ids(&built).len(), built.names("DirectionalLight3D").len()), (1, 0));
}

#[test]
fn texture_projections_move_with_the_geometry() {
    let uvs = |built: Built| {
        let vertices = surfaces(built.world()).into_iter().flat_map(|surface| &surface.vertices);
        let mut uvs: Vec<_> = vertices.map(|vertex| (vertex.uv * 1e4).round().as_ivec2().to_array()).collect();
        uvs.sort();
        uvs
    };
    let prefab = map([cuboid(2, [8, 0, -24], [40, 16, 72], "dev/grey")]);
    let turned = with(instance(9, "p.tdm", [200, 7, -64]), json!({"angles": [10, 33, 70]}));
    assert_eq!(uvs(Project::default().json("p.tdm", prefab.clone()).build(map([turned]))), uvs(build(prefab)));
}

#[test]
fn instances_nest_up_to_eight_levels() {
    let cycle = map([light(2, json!({})), instance(3, "level.tdm", [0; 3])]);
    let built = build(cycle);
    assert_eq!(light_ids(&built).len(), 1 + 8);
    let errors = built.problems(Kind::PrefabDepth);
    assert_eq!(errors.len(), 1);
    assert!(errors[0].contains("res://level.tdm > res://level.tdm"), "{errors:?}");
}

#[test]
fn each_referenced_map_is_read_once() {
    let spellings = ["parts/p.tdm", "res://parts/p.tdm", "./parts/../parts/p.tdm", "parts\\p.tdm", "/game/parts/p.tdm"];
    let level = map((2..).zip(spellings).map(|(id, path)| instance(id, path, [0; 3])));
    let project = Project::default().json("parts/p.tdm", map([light(2, json!({}))])).json("level.tdm", level);
    assert_eq!(light_ids(&project.build_file("level.tdm")).len(), spellings.len());
    assert_eq!(*project.reads.borrow(), ["res://level.tdm", "res://level.tdm.ids", "res://parts/p.tdm"]);
}

#[test]
fn instances_may_add_2_097_152_values() {
    // The layer is 1 + id, type, name, children 4. The entity is 1 + id, type, classname 3, and properties 1 + its text.
    let prefab = |cost: usize| {
        let lamp =
            json!({"id": 2, "type": "entity", "classname": "light", "properties": {"a": "x".repeat((cost - 11) * 8)}});
        with(map([]), json!({"layers": [{"id": 1, "type": "layer", "name": "L", "children": [lamp]}]}))
    };
    let level = map((2..8).map(|id| instance(id, "p.tdm", [0; 3])));
    for (cost, copies) in [(2_097_152 / 4, 4), (2_097_152 / 4 + 1, 3)] {
        let built = Project::default().json("p.tdm", prefab(cost)).build(level.clone());
        assert_eq!((light_ids(&built).len(), built.problems(Kind::PrefabBudget).len()), (copies, 1));
    }
}

#[test]
fn a_fixup_prefixes_names_declared_keys_and_output_targets() {
    let keys = json!({"targetname": "door", "target": "door*", "destination": "d", "call_target": "c", "owner": "o", "note": "n"});
    let outputs = json!({"outputs": [{"output": "a", "target": "door", "input": "b", "parameter": "door"}]});
    let project = Project::default().json("p.tdm", map([with(entity(2, "thing", [0; 3], keys), outputs)]));
    let properties =
        vec![Property { name: "owner".into(), kind: PropertyKind::TargetDestination, ..Property::default() }];
    let project =
        project.define("thing", Definition { node_class: "Node3D".into(), properties, ..Definition::default() });
    let built = project.build(map([fixed_up(2, "p.tdm", "p1")]));
    let thing = built.node("p1-door");
    let values = ["target", "destination", "call_target", "owner", "note"].map(|name| key(thing, name));
    assert_eq!(values, ["p1-door*", "p1-d", "p1-c", "p1-o", "n"]);
    let Some(Value::Array(outputs)) = thing.object.get("metadata/_td_outputs") else { panic!("no outputs") };
    assert_eq!(
        ["target", "parameter"].map(|name| outputs[0].get(name).unwrap().as_text()),
        [Some("p1-door"), Some("door")]
    );
}

#[test]
fn values_starting_with_a_bang_an_at_or_a_slash_take_no_fixup() {
    for value in ["!self", "@doors", "/root/Game", ""] {
        let project = Project::default().json("p.tdm", map([light(3, json!({"target": value}))]));
        assert_eq!(key(project.build(map([fixed_up(2, "p.tdm", "a")])).node("light_2_3"), "target"), value);
    }
}

#[test]
fn nested_fixups_add_up_from_the_outside_in() {
    let built = Project::default()
        .json("outer.tdm", map([fixed_up(2, "inner.tdm", "b"), fixed_up(3, "inner.tdm", "")]))
        .json("inner.tdm", map([light(2, json!({"targetname": "door"}))]))
        .build(map([fixed_up(2, "outer.tdm", "a")]));
    assert_eq!(built.names("OmniLight3D"), ["a-b-door", "a-door"]);
}

#[test]
fn a_prefab_that_cannot_be_used_costs_only_its_instance() {
    let paths = ["gone.tdm", "../outside.tdm", "/etc/p.tdm", "script.gd", "broken.tdm", "Parts/GOOD.TDM"];
    let built = Project::default()
        .file("broken.tdm", "{")
        .json("parts/good.tdm", map([light(2, json!({}))]))
        .build(map((2..).zip(paths).map(|(id, path)| instance(id, path, [0; 3]))));
    assert_eq!(light_ids(&built), [1_000_002]);
    let at_nodes = built.report.problems().iter().filter_map(|problem| match problem.place {
        Place::Node(id) => Some((id, problem.kind)),
        _ => None,
    });
    let (missing, refused) = (Kind::MissingPrefab, Kind::RefusedPath);
    assert_eq!(Vec::from_iter(at_nodes), [(2, missing), (3, refused), (4, refused), (5, missing), (6, missing)]);
}
