//! Node names and the shape of the tree.

use crate::project::*;

fn named(id: u64, name: &str) -> Json {
    light(id, json!({"targetname": name}))
}

#[test]
fn the_lowest_id_keeps_a_contested_name_in_any_file_order() {
    let mut nodes = vec![named(9, "door"), group(20, "g", [named(4, "door")]), named(30, "door_9"), named(31, "door")];
    for _ in 0..nodes.len() {
        nodes.rotate_left(1);
        let built = build(map(nodes.clone()));
        assert_eq!(["door", "door_9_9", "door_9", "door_31"].map(|name| built.node(name).id), [4, 9, 30, 31]);
    }
}

#[test]
fn text_from_the_map_cannot_become_a_path() {
    let built = build(map([named(2, "../a:b@c\"%\nd"), named(3, "%x"), named(4, "дверь 1"), named(5, "%")]));
    assert_eq!(built.names("OmniLight3D"), ["___a_b_c___d", "x", "дверь 1", "light_5"]);
}

#[test]
fn space_around_a_name_is_no_part_of_it() {
    let output = json!({"outputs": [{"output": "triggered", "target": " lamp", "input": "kill"}]});
    let built = build(map([named(2, "lamp "), with(entity(3, "logic_relay", [0; 3], json!({})), output)]));
    assert_eq!((built.names("OmniLight3D"), built.problems(Kind::Unresolved).len()), (vec!["lamp"], 0));
}

#[test]
fn an_entity_inside_an_entity_is_reported() {
    let built = build(map([with(named(2, "outer"), json!({"children": [named(3, "inner")]}))]));
    assert!(built.report.problems().iter().any(|problem| (problem.kind, problem.id) == (Kind::BadNode, Some(3))));
}

#[test]
fn without_the_hierarchy_everything_is_under_the_root_and_fixed_names_hold() {
    let level = with(
        map([group(2, "g", [named(3, "sun"), named(4, "worldspawn")])]),
        json!({"properties": {"sun_energy": "2"}}),
    );
    let built = Project::default().options(|options| options.keep_hierarchy = false).build(level);
    let names: Vec<&str> = built.root.children.iter().map(|node| node.name.as_str()).collect();
    assert_eq!(names, ["worldspawn", "sun_3", "worldspawn_4", "environment", "sun"]);
}

#[test]
fn a_node_keeps_its_anchor_when_it_is_renamed_or_regrouped() {
    let before = build(map([named(7, "a")]));
    let after = build(map([named(2, "a"), group(3, "g", [named(7, "b")])]));
    // FNV-1a of 07 00 00 00 00 00 00 00, halved.
    assert_eq!(before.node("a").anchor, Some(1_105_111_553));
    assert_eq!(after.node("b").anchor, before.node("a").anchor);
}

#[test]
fn classes_with_no_definition_get_a_node_by_their_name_and_one_warning() {
    let solid = |id, class| {
        brush_entity(
            id,
            class,
            json!({}),
            [cuboid(id + 10, [id as i32 * 64, 0, 0], [id as i32 * 64 + 32, 32, 32], "dev/grey")],
        )
    };
    let built = build(map([
        entity(2, "item_x", [0; 3], json!({})),
        solid(3, "func_x"),
        solid(4, "trigger_x"),
        solid(5, "x_illusionary"),
    ]));
    let summary = |name| {
        let node = built.node(name);
        (
            node.object.class.as_str(),
            !triangles(node).is_empty(),
            node.walk().any(|child| child.object.class == "CollisionShape3D"),
        )
    };
    assert_eq!(summary("item_x_2"), ("Marker3D", false, false));
    assert_eq!(summary("func_x_3"), ("StaticBody3D", true, true));
    assert_eq!(summary("trigger_x_4"), ("Area3D", false, true));
    assert_eq!(summary("x_illusionary_5"), ("Node3D", true, false));
    let warnings = built.problems(Kind::UnknownClass);
    assert!(warnings.len() == 1 && warnings[0].contains("func_x, item_x, trigger_x, x_illusionary"), "{warnings:?}");
}
