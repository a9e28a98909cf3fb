//! Definitions, typed values and the check of a map's wiring.

use tdm_core::definitions::{Choice, Connector, Definition, Delivery, Property, PropertyKind};

use crate::project::*;

fn class(properties: Vec<(&str, PropertyKind)>) -> Definition {
    let property = |(name, kind): (&str, _)| Property {
        name: name.into(),
        kind,
        delivery: Delivery::Variable,
        ..Property::default()
    };
    let connector = |name: &str| vec![Connector { name: name.into(), ..Connector::default() }];
    Definition {
        node_class: "Node3D".into(),
        script: Some("res://entities/bell.gd".into()),
        properties: properties.into_iter().map(property).collect(),
        inputs: connector("ring_twice"),
        outputs: connector("rang"),
        engine_signals: vec!["ready".into()],
        ..Definition::default()
    }
}

#[test]
fn a_value_that_does_not_fit_its_type_warns_with_the_id_and_is_left_at_its_default() {
    let mood =
        PropertyKind::Choices { options: vec![Choice { label: "Very Loud".into(), value: "7".into() }], numeric: true };
    let sound = PropertyKind::Resource { class: Some("AudioStream".into()), extensions: vec!["wav".into()] };
    let cases = [
        (PropertyKind::Int, " 3.0", Value::Int(3), "3.5"),
        (PropertyKind::Float, "1e2", Value::Float(100.0), "nan"),
        (PropertyKind::Bool, "Yes", Value::Bool(true), "maybe"),
        (PropertyKind::Color, "255 0 51", Value::Color([1.0, 0.0, 0.2, 1.0]), "red"),
        (PropertyKind::Vector { size: 3, whole: false }, "1 2 3 4", vec3(1.0, 2.0, 3.0).into(), "1 2"),
        (PropertyKind::Vector { size: 2, whole: true }, "1 -2", Value::Vector2i([1, -2].into()), "1 2.5"),
        (mood, "very_loud", Value::Int(7), "quiet"),
        (PropertyKind::List(Box::new(PropertyKind::Int)), "1, 2", Value::Array(vec![1.into(), 2.into()]), "1, x"),
        (sound.clone(), "Sounds\\A.wav", Value::file("AudioStream", "res://sounds/a.wav"), "res://evil.gd"),
        (sound.clone(), "/game/sounds/a.wav", Value::file("AudioStream", "res://sounds/a.wav"), "res://../a.wav"),
        (sound, "res://sounds/a.wav", Value::file("AudioStream", "res://sounds/a.wav"), "user://a.wav"),
    ];
    for (kind, good, expected, bad) in cases {
        let project =
            Project::default().file("sounds/a.wav", "").file("evil.gd", "").define("bell", class(vec![("key", kind)]));
        let built = project
            .build(map([(2, good), (3, bad)].map(|(id, text)| entity(id, "Bell", [0; 3], json!({"key": text})))));
        assert_eq!(["Bell_2", "Bell_3"].map(|name| built.node(name).object.get("key")), [Some(&expected), None]);
        assert_eq!(built.report.problems().iter().map(|problem| problem.id).collect::<Vec<_>>(), [Some(3)], "{bad}");
    }
}

#[test]
fn the_projects_definition_beats_the_stock_one_and_its_translation() {
    let quake =
        "{\n\"classname\" \"worldspawn\"\n}\n{\n\"classname\" \"light\"\n\"targetname\" \"a\"\n\"origin\" \"0 0 0\"\n}";
    let project = Project::default().file("level.map", quake);
    assert!(project.build_file("level.map").node("a").object.get("omni_range").is_some());
    let built = project.define("light", class(vec![("omni_range", PropertyKind::Float)])).build_file("level.map");
    assert_eq!((built.node("a").object.class.as_str(), built.node("a").object.get("omni_range")), ("Node3D", None));
}

#[test]
fn an_fgd_gives_types_defaults_and_fixups() {
    let fgd = "@PointClass = Thing [ health(integer) : \"H\" : 50  speed(float) : \"S\" : \"1.5\" friend(target_destination) ]";
    let thing = entity(2, "thing", [32, 64, 96], json!({"speed": "fast", "friend": "bob", "other": "1"}));
    let project = Project::default().file("game.fgd", fgd).json("p.tdm", map([thing]));
    let level = map([with(instance(3, "p.tdm", [0; 3]), json!({"fixup": "p"}))]);
    let built = project.options(|options| options.fgd_files = vec!["res://game.fgd".into()]).build(level);
    let values = built.node("thing_3_2").object.get("metadata/_td_values").unwrap();
    let expected: [Value; 5] = [50.into(), 1.5.into(), "p-bob".into(), "1".into(), "96 32 64".into()];
    assert_eq!(["health", "speed", "friend", "other", "origin"].map(|key| values.get(key).unwrap().clone()), expected);
    assert_eq!(built.report.problems().iter().map(|problem| problem.kind).collect::<Vec<_>>(), [Kind::BadValue]);
}

#[test]
fn targets_inputs_and_outputs_that_resolve_to_nothing_are_reported() {
    let wires = [
        ("rang", "bell", "RingTwice"),
        ("ready", "be*", "kill"),
        ("rang", "!self", "friend"),
        ("rang", "@group", "anything"),
        ("tolled", "bell", "ring_twice"),
        ("rang", "Bell", "ring_twice"),
        ("rang", "bell", "set_script"),
    ];
    let outputs: Vec<Json> = wires
        .iter()
        .map(|(output, target, input)| json!({"output": output, "target": target, "input": input, "parameter": "bell"}))
        .collect();
    let bell =
        with(entity(2, "bell", [0; 3], json!({"targetname": "bell", "friend": "nobody"})), json!({"outputs": outputs}));
    let built =
        Project::default().define("bell", class(vec![("friend", PropertyKind::TargetDestination)])).build(map([bell]));
    let problems = built.problems(Kind::Unresolved);
    assert_eq!(problems.len(), 4, "{problems:?}");
    for (problem, named) in problems.iter().zip(["\"nobody\"", "`tolled`", "\"Bell\"", "`set_script`"]) {
        assert!(problem.contains(named) && problem.contains("node 2"), "{problem}");
    }
    assert_eq!(built.root.object.get("wired"), Some(&Value::Array(vec![Value::NodePath("Default/bell".into())])));
}
