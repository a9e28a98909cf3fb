//! Source's classes as the stock ones, and their connections.

use tdm_core::definitions::Definition;

use super::*;

/// It is 64 long along X, 8 thick and 96 high.
fn slab(material: &str) -> String {
    solid(90, [0, 0, 0], [64, 8, 96], material)
}

#[track_caller]
fn assert_has(class: &str, keys: &[(&str, &str)], script: &str, expected: &[(&str, Value)]) {
    let inside =
        if class.starts_with("func_") || class.starts_with("trigger_") { slab("dev/grey") } else { String::new() };
    let text = entity(5, class, &[keys, &[("targetname", "it")]].concat(), &inside);
    for built in [clean(&text), converted(project(&text))] {
        let object = &built.node("it").object;
        assert!(object.get("script").and_then(Value::as_path).unwrap().ends_with(&format!("/{script}.gd")));
        for (name, value) in expected {
            assert_eq!(object.get(name), Some(value), "{name} of {class}");
        }
    }
}

#[test]
fn movers_triggers_and_logic_get_the_games_values() {
    let at = |x, y, z| Value::from(vec3(y, z, x));
    let up = [("movedir", "-90 0 0"), ("lip", "6"), ("speed", "64"), ("wait", "4"), ("spawnflags", "3072")];
    let door =
        [("travel", at(0.0, 0.0, 90.0)), ("speed", 2.0.into()), ("locked", true.into()), ("interact", false.into())];
    assert_has("func_door", &up, "func_door", &door);
    let hinged = [("origin", "0 4 48"), ("distance", "120"), ("spawnflags", "66")];
    let swing = [("hinge", at(-32.0, 0.0, 0.0)), ("open_angle", (-120.0).into()), ("axis", "z".into())];
    assert_has("func_door_rotating", &hinged, "func_door_rotating", &swing);
    let lift = [("movedir", "0 90 0"), ("MoveDistance", "100"), ("StartPosition", "1")];
    assert_has("func_movelinear", &lift, "func_door", &[("travel", at(0.0, -100.0, 0.0)), ("reversed", true.into())]);
    assert_has("func_button", &[("movedir", "0 270 0")], "func_button", &[("travel", at(0.0, -4.0, 0.0))]);
    let fan = [("speed", (-30.0).into()), ("axis", "x".into()), ("start_active", false.into())];
    assert_has("func_rotating", &[("maxspeed", "30"), ("spawnflags", "10")], "func_rotating", &fan);
    assert_has("func_brush", &[("StartDisabled", "1")], "func_wall", &[("start_on", false.into())]);
    assert_has(
        "trigger_push",
        &[("pushdir", "0 180 0"), ("speed", "40")],
        "trigger_push",
        &[("push", at(-40.0, 0.0, 0.0))],
    );
    assert_has(
        "trigger_multiple",
        &[("wait", "-1"), ("StartDisabled", "1")],
        "trigger_once",
        &[("start_disabled", true.into())],
    );
    assert_has(
        "math_counter",
        &[("startvalue", "7")],
        "logic_counter",
        &[("max", i32::MAX.into()), ("start_value", 7.into())],
    );
    assert_has("logic_timer", &[("RefireTime", "2.5")], "logic_timer", &[("interval", 2.5.into())]);
    assert_has("logic_case", &[("Case02", "red")], "logic_case", &[("case_2", "red".into())]);
}

#[test]
fn connections_take_either_separator_any_case_and_the_stock_names() {
    let list = [
        ("OnStartTouch", "DOOR,Open,,1.5,1"),
        ("OnStartTouch", "clock\u{1b}Enable\u{1b}a, b\u{1b}0\u{1b}-1"),
        ("onendtouch", "Clo*,FireTimer,,0,0"),
        ("OnTrigger", "flag,SetValue,1,0,-1"),
        ("OnTrigger", "portal,Open,,0,-1"),
    ];
    let text = [
        entity(2, "trigger_multiple", &[("targetname", "pad")], &(wires(&list) + &slab("TOOLS/TOOLSTRIGGER"))),
        entity(
            3,
            "func_door",
            &[("targetname", "Door")],
            &(wires(&[("OnFullyOpen", "!self,Close,,0,-1")]) + &slab("dev/grey")),
        ),
        entity(4, "logic_timer", &[("targetname", "clock")], ""),
        entity(5, "logic_branch", &[("targetname", "flag")], ""),
        entity(6, "func_areaportal", &[("targetname", "portal")], &slab("TOOLS/TOOLSAREAPORTAL")),
    ];
    let text = text.concat();
    for built in [clean(&text), converted(project(&text))] {
        assert_eq!(built.report.problems(), []);
        let expected = ["entered Door Open", "entered clock start", "exited clo* fire", "triggered flag set_true"];
        assert_eq!(connections(built.node("pad")), expected);
        assert_eq!(connections(built.node("Door")), ["opened !self Close"]);
    }
    let map = read_map("level.vmf", text.as_bytes());
    let tdm_core::map::NodeKind::Entity(pad) = &map.layers[0].children[0].kind else { panic!() };
    let fields = Vec::from_iter(pad.outputs[..3].iter().map(|output| (&*output.parameter, output.delay, output.times)));
    assert_eq!(fields, [("", 1.5, 1), ("a, b", 0.0, -1), ("", 0.0, -1)]);
}

#[test]
fn a_class_of_the_projects_own_keeps_the_maps_names() {
    let timer = entity(2, "logic_timer", &[("targetname", "clock")], &wires(&[("OnTimer", "relay,Trigger,,0,-1")]));
    let relay = entity(3, "logic_relay", &[("targetname", "relay")], &wires(&[("OnTrigger", "CLOCK,Enable,,0,-1")]));
    let own = Definition {
        node_class: "Node3D".into(),
        script: Some("res://entities/logic_timer.gd".into()),
        ..Definition::default()
    };
    let built = project(&(timer + &relay)).define("logic_timer", own).build_file("level.vmf");
    assert_eq!(connections(built.node("clock")), ["OnTimer relay Trigger"]);
    assert_eq!(connections(built.node("relay")), ["triggered clock Enable"]);
}

#[test]
fn a_games_own_zone_is_no_wall() {
    let built = clean(&entity(2, "func_buyzone", &[], &slab("TOOLS/TOOLSTRIGGER")));
    assert_eq!((built.names("Area3D"), hulls(&built.root).len()), (vec!["func_buyzone_2"], 1));
}

#[test]
fn a_prop_shows_the_scene_of_its_models_name_and_turns_as_in_hammer() {
    let keys = [("model", "models/props/crate.mdl"), ("solid", "6"), ("origin", "8 16 32"), ("angles", "30 90 0")];
    let project =
        || project(&entity(2, "prop_static", &keys, "")).file("models/props/crate.tscn", "[gd_scene format=3]");
    for built in [project().build_file("level.vmf"), converted(project())] {
        let prop = built.node("prop_static_2");
        assert_eq!((built.report.problems(), &*prop.object.class), (&[][..], "StaticBody3D"));
        assert_eq!(prop.children[0].instance.as_deref(), Some("res://models/props/crate.tscn"));
        assert_near(in_hammer(prop.transform.translation.into()), vec3(8.0, 16.0, 32.0));
        assert_near(in_hammer(forward(prop)) / 32.0, vec3(0.0, 0.75f32.sqrt(), -0.5));
    }
}

#[test]
fn a_stock_class_with_trigger_brushes_stays_what_it_is() {
    for class in ["func_section_stream", "trigger_call", "trigger_spawn_area", "trigger_area"] {
        let text = entity(2, class, &[("targetname", "it")], &slab("TOOLS/TOOLSTRIGGER"));
        for built in [built(&text), converted(project(&text))] {
            let script = built.node("it").object.get("script").and_then(Value::as_path).unwrap();
            assert!(script.ends_with(&format!("/{class}.gd")), "{class} became {script}");
            assert_eq!((hulls(&built.root).len(), triangles(&built.root).len()), (1, 0));
        }
    }
    assert_has("trigger_call", &[("StartDisabled", "1")], "trigger_call", &[("start_disabled", true.into())]);
}

#[test]
fn a_button_that_toggles_has_its_own_terms() {
    assert_has("func_button", &[("spawnflags", "32"), ("wait", "-1")], "func_button", &[("toggles", true.into())]);
    assert_has("func_button", &[("wait", "-1")], "func_button", &[("wait", (-1.0).into())]);
    for (flags, expected) in [("32", "latched it press_in"), ("0", "pressed it press")] {
        let inside = slab("dev/grey") + &wires(&[("OnIn", "it,PressIn")]);
        let text = entity(5, "func_button", &[("targetname", "it"), ("spawnflags", flags)], &inside);
        assert_eq!(connections(clean(&text).node("it")), [expected]);
    }
}

#[test]
fn a_prop_and_a_comparison_start_as_their_keys_say() {
    assert_has("logic_compare", &[("InitialValue", "2.5")], "math_compare", &[("start_value", 2.5.into())]);
    assert_has("prop_dynamic", &[("StartDisabled", "1")], "prop_model", &[("start_hidden", true.into())]);
    let passable = [("start_hidden", true.into()), ("collision_layer", 0.into())];
    assert_has("prop_dynamic", &[("StartDisabled", "1"), ("solid", "0")], "prop_model", &passable);
}

#[test]
fn a_func_brush_is_turned_about_its_origin_with_its_textures() {
    let corners = |built: &Built| {
        let node = built.node("it");
        let vertices = node.walk().filter_map(Node::mesh).flat_map(|mesh| &mesh.surfaces).flat_map(|it| &it.vertices);
        let place = |position| in_hammer(node.transform.transform_point3(position)) - vec3(16.0, 0.0, 8.0);
        Vec::from_iter(vertices.map(|vertex| (place(vertex.position), vertex.uv)))
    };
    let text = |class, angles| {
        entity(5, class, &[("targetname", "it"), ("origin", "16 0 8"), ("angles", angles)], &slab("dev/grey"))
    };
    let drawn = corners(&clean(&text("func_brush", "0 0 0")));
    assert_eq!(corners(&clean(&text("func_wall", "0 90 0"))), drawn);
    // Pitch takes X down, yaw takes X to Y, and roll takes Y up. Roll comes first and yaw last.
    type Turn = fn(Vec3) -> Vec3;
    let cases: [(_, Turn); 4] = [
        ("90 0 0", |at| vec3(at.z, at.y, -at.x)),
        ("0 90 0", |at| vec3(-at.y, at.x, at.z)),
        ("0 0 90", |at| vec3(at.x, -at.z, at.y)),
        ("0 90 90", |at| vec3(at.z, at.x, at.y)),
    ];
    for (angles, turn) in cases {
        let text = text("func_brush", angles);
        for turned in [corners(&clean(&text)), corners(&converted(project(&text)))] {
            assert_eq!((drawn.len(), turned.len()), (24, 24));
            for (at, uv) in &drawn {
                let is_same = |(to, own): &(Vec3, _)| to.distance(turn(*at)) < 1e-3 && uv.distance(*own) < 1e-4;
                assert!(turned.iter().any(is_same), "{angles}: {at} {uv}");
            }
        }
    }
}

#[test]
fn a_parent_is_found_in_any_letter_case_and_inside_an_instance() {
    let text = entity(2, "func_door", &[("targetname", "Lift")], &slab("dev/grey"))
        + &entity(3, "func_detail", &[("parentname", "lift,handle")], &solid(91, [0, 8, 0], [64, 16, 96], "dev/grey"));
    let parents = |built: &Built| {
        let Some(Value::Array(paths)) = built.root.object.get("attached") else { panic!("nothing is attached") };
        let parents = built.root.walk().filter_map(|node| node.object.get("metadata/_td_parent")?.as_text());
        (paths.len(), Vec::from_iter(parents).join(" "))
    };
    for built in [clean(&text), converted(project(&text))] {
        assert_eq!(parents(&built), (1, "Lift".into()));
    }
    let outer = entity(2, "func_instance", &[("file", "part.vmf"), ("targetname", "a"), ("fixup_style", "1")], "");
    assert_eq!(parents(&project(&outer).file("part.vmf", text).build_file("level.vmf")), (1, "Lift-a".into()));
    let orphan = built(&entity(2, "info_target", &[("parentname", "lost")], ""));
    assert!(orphan.problems(Kind::Unresolved)[0].contains("`parentname` names \"lost\""));
}

#[test]
fn wildcards_are_replaced_by_a_hundred_thousand_names_and_no_more() {
    let named = |number: usize| {
        let class = ["logic_timer", "logic_relay"][number % 2];
        entity(0, class, &[("targetname", &format!("a{number}"))], "")
    };
    let caller = |name, count| {
        entity(0, "logic_relay", &[("targetname", name)], &wires(&vec![("OnTrigger", "a*,Enable"); count]))
    };
    let built = built(&(caller("within", 200) + &caller("past", 1) + &String::from_iter((0..500).map(named))));
    let within = connections(built.node("within"));
    assert_eq!(within.len(), 200 * 500);
    assert_eq!(within[within.len() - 500..][..2], ["triggered a0 start", "triggered a1 Enable"]);
    assert_eq!(connections(built.node("past")), ["triggered a* start", "triggered a* Enable"]);
}

#[test]
fn each_receiver_gets_the_input_of_its_own_class() {
    let named = |class: &str, name: &str| {
        let is_solid = class.starts_with("func_") || class.starts_with("trigger_");
        entity(0, class, &[("targetname", name)], &if is_solid { slab("dev/grey") } else { String::new() })
    };
    let mut text = [
        ("func_areaportal", "gate"),
        ("func_door", "gate"),
        ("logic_timer", "arena_clock"),
        ("trigger_once", "arena_pad"),
        ("logic_timer", "both"),
        ("logic_relay", "both"),
        ("func_door", "flip"),
        ("light", "flip"),
        ("logic_timer", "Z_last"),
    ]
    .map(|(class, name)| named(class, name))
    .concat();
    text.extend((0..20).map(|number| named("logic_timer", &format!("z_{number}"))));
    let cases: [(&str, &[&str]); 6] = [
        ("gate,Open", &["gate Open"]),
        ("gate*,Open", &["gate Open"]),
        ("arena_*,Enable", &["arena_clock start", "arena_pad Enable"]),
        ("both,Enable", &["both start", "both Enable"]),
        ("flip,Toggle", &["flip toggle"]),
        ("z_*,Enable", &["Z_* start", "z_* start"]),
    ];
    for (call, expected) in cases {
        let text = entity(2, "logic_relay", &[("targetname", "it")], &wires(&[("OnTrigger", call)])) + &text;
        let expected = Vec::from_iter(expected.iter().map(|call| format!("triggered {call}")));
        for built in [built(&text), converted(project(&text))] {
            assert_eq!(connections(built.node("it")), expected);
        }
    }
}

#[test]
fn an_entity_keeps_hammers_id_when_its_class_and_place_change() {
    let mut file = tdm_core::identity::IdFile::default().to_text();
    for (class, origin) in [("info_target", "0 0 0"), ("logic_relay", "900 40 8")] {
        let text = entity(41, class, &[("targetname", "it"), ("origin", origin)], "");
        let (project, mut map) = (project(&text).file("level.vmf.ids", file), read_map("level.vmf", text.as_bytes()));
        file = tdm_core::identity::IdFile::restore(&mut map, "res://level.vmf", &project, &mut Report::default())
            .to_text();
        assert_eq!([map.layers[0].children[0].id, project.build_file("level.vmf").node("it").id], [41; 2]);
    }
}
