//! Building from func_godot's resources, in a project that func_godot has been removed from.

use tdm_core::assets::classes::Catalog;
use tdm_core::definitions::script::{Member, Script, Type};
use tdm_core::definitions::{Definition, PropertyKind};
use tdm_core::glam::{Affine3A, Vec3};
use tdm_core::report::{Kind, Report};
use tdm_core::scene::{Node, Value};
use xtask::func_godot::{ITS_OWN_LIST, resource};
use xtask::quake::{block, entity};

use crate::project::{Built, Project};

/// A project with these settings, and classes that are each given as a name, a kind and properties.
fn project(settings: &str, classes: &[(&str, &str, &str)]) -> Project {
    let listed = String::from_iter(classes.iter().map(|(name, ..)| format!("<fgd/{name}.tres>, ")));
    let list = format!("base_fgd_files = [<{ITS_OWN_LIST}>]\nentity_definitions = Array[Resource]([{listed}null])");
    let project = Project::default()
        .options(|options| options.func_godot_settings = "res://settings.tres".into())
        .image("textures/stone.png", 64, 64)
        .file("settings.tres", resource("map_settings", &format!("entity_fgd = <fgd/all.tres>\n{settings}")))
        .file("fgd/all.tres", resource("fgd_file", &list));
    classes.iter().fold(project, |project, (name, kind, properties)| {
        let text = resource(&format!("fgd_{kind}_class"), &format!("classname = \"{name}\"\n{properties}"));
        project.file(&format!("fgd/{name}.tres"), text)
    })
}

fn build(project: Project, entities: &[String]) -> Built {
    project.file("level.map", entities.concat()).build_file("level.map")
}

fn of_class<'a>(built: &'a Built, classname: &str) -> &'a Node {
    built.root.walk().find(|node| node.object.get("metadata/_td_classname") == Some(&classname.into())).unwrap()
}

fn values<'a>(built: &'a Built, classname: &str) -> &'a Value {
    of_class(built, classname).object.get("metadata/_td_values").unwrap()
}

fn causes(built: &Built, kind: Kind) -> Vec<&str> {
    built.report.problems().iter().filter(|problem| problem.kind == kind).map(|problem| &*problem.cause).collect()
}

fn parts(node: &Node) -> Vec<&str> {
    let classes =
        node.children.iter().map(|child| child.object.get("shape").and_then(Value::as_object).unwrap_or(&child.object));
    classes.map(|object| object.class.as_str()).collect()
}

fn cube(texture: &str) -> Vec<String> {
    vec![block([0; 3], [128; 3], texture)]
}

fn script(node_class: &str, source: &str, exports: Vec<(&str, Type)>) -> Script {
    let member = |(name, kind): (&str, Type)| Member { name: name.into(), exported: true, kind, ..Member::default() };
    let hooks = source.contains("_func_godot_").then(|| ("_func_godot_apply_properties".into(), Vec::new()));
    Script {
        node_class: node_class.into(),
        variables: exports.into_iter().map(member).collect(),
        methods: hooks.into_iter().collect(),
        sources: vec![source.into()],
        ..Script::default()
    }
}

fn with_script(mut project: Project, path: &str, script: Script) -> Project {
    let definition = Definition { script: Some(format!("res://{path}").into()), ..script.to_definition() };
    project.definitions.insert(format!("res://{path}"), definition);
    project.file(path, "")
}

#[test]
fn its_own_classes_are_known_without_it() {
    let classes = ["worldspawn", "func_geo", "func_detail", "func_illusionary", "func_detail_illusionary"];
    let apart =
        |(at, class): (i32, &str)| entity(class, &[], &[block([at * 256, 0, 0], [at * 256 + 128, 128, 128], "stone")]);
    let built = build(project("", &[]), &Vec::from_iter((0..).zip(classes).map(apart)));
    assert_eq!(built.report.problems(), []);
    let expected: [(&str, &[&str]); 5] = [
        ("StaticBody3D", &["MeshInstance3D", "ConvexPolygonShape3D"]),
        ("StaticBody3D", &["MeshInstance3D", "OccluderInstance3D", "ConcavePolygonShape3D"]),
        ("StaticBody3D", &["MeshInstance3D", "ConcavePolygonShape3D"]),
        ("Node3D", &["MeshInstance3D", "OccluderInstance3D"]),
        ("Node3D", &["MeshInstance3D"]),
    ];
    assert_eq!(
        Vec::from_iter(built.root.children.iter().map(|node| (&*node.object.class, parts(node)))),
        expected.map(|(class, parts)| (class, parts.to_vec()))
    );
    assert_eq!(of_class(&built, "func_geo").object.get("collision_mask"), Some(&Value::Int(0)));
}

#[test]
fn a_solid_class_sets_its_body_and_meshes() {
    let glass = "node_class = \"AnimatableBody3D\"\ncollision_layer = 6\ncollision_mask = 9\ncollision_priority = 3.0\n\
        collision_shape_margin = 0.5\nshadow_casting_setting = 0\nrender_layers = 4\nglobal_illumination_mode = 2\n\
        node_groups = Array[String]([\"glass\"])\nadd_textures_metadata = true\nadd_face_normal_metadata = true\n\
        add_face_position_metadata = true";
    let zone = "node_class = \"Area3D\"\nbuild_visuals = false";
    let classes = [("glass", "solid", glass), ("zone", "solid", zone), ("part", "solid", "spawn_type = 1")];
    let entities =
        [entity("glass", &[], &cube("stone")), entity("zone", &[], &cube("skip")), entity("part", &[], &cube("stone"))];
    let built = build(project("entity_node_groups = [\"level\"]", &classes), &entities);
    assert_eq!(built.report.problems(), []);

    let glass = of_class(&built, "glass");
    let numbers =
        |node: &Node, names: [&str; 3]| names.map(|name| node.object.get(name).and_then(Value::as_number).unwrap());
    assert_eq!(numbers(glass, ["collision_layer", "collision_mask", "collision_priority"]), [6.0, 9.0, 3.0]);
    assert_eq!(numbers(&glass.children[0], ["cast_shadow", "layers", "gi_mode"]), [0.0, 4.0, 2.0]);
    assert_eq!(glass.children[1].object.get("shape").unwrap().as_object().unwrap().get("margin"), Some(&0.5.into()));
    assert_eq!(glass.groups, ["glass", "level"]);
    let data = glass.object.get("metadata/func_godot_mesh_data").unwrap();
    assert_eq!(data.get("texture_names"), Some(&Value::Array(vec!["stone".into()])));
    assert_eq!(data.get("textures"), Some(&Value::Ints(vec![0; 12])));
    let (Some(Value::Vector3s(normals)), Some(Value::Vector3s(places))) = (data.get("normals"), data.get("positions"))
    else {
        panic!()
    };
    assert!(
        normals.len() == 12
            && normals.iter().zip(places).all(|(normal, place)| (normal.dot(*place) - 2.0).abs() < 1e-5)
    );

    assert_eq!(parts(of_class(&built, "zone")), ["ConvexPolygonShape3D"]);
    assert_eq!(built.root.children.len(), 3);
    assert_eq!(parts(built.node("worldspawn")), ["MeshInstance3D", "ConvexPolygonShape3D"]);
}

#[test]
fn each_origin_type_has_its_place() {
    // The corners of the two boxes average to (40 24 24), and their bounds run from (0 0 0) to (96 64 64).
    let brushes = [block([0; 3], [32, 64, 64], "stone"), block([32, 0, 0], [96, 32, 32], "origin")];
    let places = [[40, 24, 24], [8, 16, 24], [56, 48, 56], [64, 16, 16], [48, 32, 32], [0, 0, 0], [96, 64, 64]];
    for (number, [x, y, z]) in places.into_iter().enumerate() {
        let project = project("inverse_scale_factor = 8.0", &[("lid", "solid", &format!("origin_type = {number}"))]);
        let built = build(project, &[entity("lid", &[("origin", "8 16 24")], &brushes)]);
        let expected = Vec3::new(y as f32, z as f32, x as f32) / 8.0;
        assert_eq!(Vec3::from(of_class(&built, "lid").transform.translation), expected, "type {number}");
    }
}

#[test]
fn keys_get_the_types_and_defaults_of_their_class() {
    let base = "class_properties = {\"speed\": 1.0, \"lives\": 3, \"tint\": Color(1, 0, 0, 0.5), \"on\": false}";
    let thing = r#"base_classes = [<fgd/base.tres>, <fgd/thing.tres>]
        class_properties = Dictionary[String, Variant]({"speed": 2.5, "way": Vector3(0, 0, 1), "cell": Vector2i(1, 2),
        "kind": {"Red": 4, "Blue": 5}, "word": {"Yes": "y", "No": "n"}, "flags": [["A", 1, 1], ["B", 2, 0], ["C", 4, 1]],
        "next": NodePath(""), "sound": <ding.ogg>, "collision_layer": 0})
        class_property_descriptions = {"kind": ["Its kind", 5]}"#;
    let project = || project("", &[("base", "base", base), ("thing", "point", thing)]);
    let expect = |built: &Built, expected: &[(&str, Value)]| {
        expected.iter().for_each(|(name, value)| assert_eq!(values(built, "thing").get(name), Some(value), "{name}"));
    };
    let built = build(project(), &[entity("thing", &[], &[])]);
    expect(
        &built,
        &[
            ("speed", 2.5.into()),
            ("lives", 3.into()),
            ("tint", Value::Color([1.0, 0.0, 0.0, 0.5])),
            ("on", false.into()),
            ("kind", 5.into()),
            ("word", "y".into()),
            ("flags", 5.into()),
            ("next", "".into()),
            ("sound", "res://ding.ogg".into()),
        ],
    );
    let keys = [
        ("speed", "4"),
        ("lives", "7.9"),
        ("tint", "0 255 51"),
        ("on", "1"),
        ("way", "1 2"),
        ("cell", "3 4"),
        ("kind", "4"),
        ("flags", ""),
        ("next", "%door"),
        ("extra", "12"),
        ("collision_layer", "64"),
        ("origin", "1 2 3"),
    ];
    let built = build(project(), &[entity("thing", &keys, &[])]);
    expect(
        &built,
        &[
            ("speed", 4.0.into()),
            ("lives", 7.into()),
            ("tint", Value::Color([0.0, 1.0, 0.2, 1.0])),
            ("on", true.into()),
            ("way", Vec3::Z.into()),
            ("cell", Value::Vector2i([3, 4].into())),
            ("kind", 4.into()),
            ("flags", 0.into()),
            ("next", Value::NodePath("%door".into())),
            ("extra", "12".into()),
            ("collision_layer", 64.into()),
            ("origin", "1 2 3".into()),
        ],
    );
    assert_eq!(built.report.problems().len(), 1);
    assert_eq!(
        causes(&built, Kind::BadValue),
        ["`way` is \"1 2\", which is not three numbers, so the default is used"]
    );
}

#[test]
fn points_are_turned_scaled_and_named_as_their_class_says() {
    let classes = [
        (
            "turned",
            "point",
            "class_properties = {\"angle\": 90.0, \"scale\": Vector3(1, 1, 1)}\nname_property = \"label\"",
        ),
        ("fixed", "point", "apply_rotation_on_map_build = false\napply_scale_on_map_build = false"),
        ("plain", "point", ""),
    ];
    let built = build(
        project("entity_name_property = \"id\"", &classes),
        &[
            entity("turned", &[("scale", "1 2 3"), ("label", "%hero"), ("id", "unused")], &[]),
            entity("fixed", &[("angle", "45"), ("scale", "2"), ("id", "lamp")], &[]),
            entity("plain", &[("scale", "1 2 3"), ("angle", "180")], &[]),
        ],
    );
    let turned = Affine3A::from_rotation_y(270_f32.to_radians()) * Affine3A::from_scale(Vec3::new(1.0, 2.0, 3.0));
    assert!(built.root.at("hero").unwrap().transform.abs_diff_eq(turned, 1e-5));
    assert_eq!(built.node("hero").object.get("unique_name_in_owner"), Some(&true.into()));
    assert_eq!(built.root.at("entity_lamp").unwrap().transform, Affine3A::IDENTITY);
    assert_eq!(of_class(&built, "plain").transform, Affine3A::from_scale(Vec3::new(2.0, 3.0, 1.0)));
}

#[test]
fn groups_are_kept_under_its_names() {
    let container = |kind, id, name, parent: &[(&str, &str)]| {
        entity("func_group", &[&[("_tb_type", kind), ("_tb_id", id), ("_tb_name", name)], parent].concat(), &[])
    };
    let built = build(
        project("use_groups_hierarchy = true\nentity_name_property = \"id\"", &[("dot", "point", "")]),
        &[
            container("_tb_layer", "1", "Upper floor", &[]),
            container("_tb_group", "2", "Unnamed", &[("_tb_layer", "1")]),
            entity("dot", &[("id", "inner"), ("_tb_group", "2")], &[]),
            entity("dot", &[("id", "outer")], &[]),
        ],
    );
    assert!(
        built.root.at("layer_1_Upper_floor/group_2/entity_inner").is_some() && built.root.at("entity_outer").is_some()
    );
}

#[test]
fn only_its_tool_textures_are_tools_and_its_folders_hold_the_rest() {
    let settings = "clip_texture = \"dev/Wall\"\nskip_texture = \"dev/none\"\nbase_texture_dir = \"res://art\"\n\
        base_material_dir = \"res://looks\"\nnormal_map_pattern = \"%s_n.%s\"";
    let project = project(settings, &[]).image("art/sky.png", 8, 8).image("art/sky_n.png", 8, 8);
    let project = project.file("looks/clip.tres", "[gd_resource type=\"StandardMaterial3D\"]\n[resource]\n");
    let entities =
        ["dev/wall", "dev/none", "sky", "clip"].map(|name| entity("func_detail", &[("targetname", name)], &cube(name)));
    let built = build(project, &entities);
    assert_eq!(built.report.problems(), []);
    assert_eq!(parts(built.node("dev_wall")), ["ConcavePolygonShape3D"]);
    assert!(built.node("dev_none").children.is_empty());
    let material = |name| &built.node(name).children[0].mesh().unwrap().surfaces[0].material;
    assert_eq!(material("clip").as_path(), Some("res://looks/clip.tres"));
    assert_eq!(
        material("sky").as_object().unwrap().get("normal_texture").unwrap().as_path(),
        Some("res://art/sky_n.png")
    );
}

#[test]
fn a_shader_gets_the_uniforms_that_the_settings_name() {
    let settings = "default_material = <shaded.tres>\ndefault_material_albedo_uniform = \"paint\"\n\
        shader_material_uniform_map_patterns = {\"bumps\": \"%s_b\"}";
    let project = project(settings, &[]).image("textures/stone_b.png", 8, 8);
    let project = project.file("shaded.tres", "[gd_resource type=\"ShaderMaterial\"]\n[resource]\n");
    let built = build(project, &[entity("worldspawn", &[], &cube("stone"))]);
    let material = built.node("mesh_0").mesh().unwrap().surfaces[0].material.as_object().unwrap();
    let files =
        ["paint", "bumps"].map(|name| material.get(&format!("shader_parameter/{name}")).and_then(Value::as_path));
    assert_eq!(files, [Some("res://textures/stone.png"), Some("res://textures/stone_b.png")]);
}

#[test]
fn keys_reach_exports_only_where_the_class_applies_them() {
    let keys = "script_class = <lift.gd>\nclass_properties = {\"speed\": 2.0, \"stops\": 1.5}";
    let applied = format!("{keys}\nauto_apply_to_matching_node_properties = true");
    let exports = vec![("speed", Type::Plain(PropertyKind::Float)), ("stops", Type::Plain(PropertyKind::Int))];
    let project = project("", &[("kept", "point", keys), ("applied", "point", &applied)]);
    let project = with_script(project, "lift.gd", script("Node3D", "", exports));
    let built = build(project, &["kept", "applied"].map(|class| entity(class, &[("speed", "5")], &[])));
    let set = |class| ["speed", "stops"].map(|name| of_class(&built, class).object.get(name).cloned());
    assert_eq!((set("kept"), set("applied")), ([None, None], [Some(5.0.into()), None]));
    let [unreached, mismatch] = causes(&built, Kind::NotHonoured)[..] else { panic!("{:?}", built.report.problems()) };
    assert!(
        unreached.contains("kept: no key reaches the exports speed, stops")
            && mismatch.starts_with("`stops` is not applied")
    );
}

#[test]
fn a_script_in_the_entity_folder_keeps_the_exports_that_its_hook_fills() {
    let source = "func _func_godot_apply_properties(keys):\n\tends[1] = keys.ends\n\tpace += keys.pace # speed = 1\n\n\
        func _ready():\n\tspeed = 0\n";
    let float = || Type::Plain(PropertyKind::Float);
    let ends = Type::Array(Box::new(Type::Plain(PropertyKind::Vector { size: 3, whole: false })));
    let script = script("Node3D", source, vec![("ends", ends), ("pace", float()), ("speed", float())]);
    let project = with_script(Project::default(), "entities/lift.gd", script);
    let built = build(project, &[entity("lift", &[("ends", "1 2 3"), ("pace", "2"), ("speed", "3")], &[])]);
    let set = ["ends", "pace", "speed"].map(|name| of_class(&built, "lift").object.get(name).cloned());
    assert_eq!(set, [None, None, Some(3.0.into())]);
    assert_eq!(
        ["ends", "pace"].map(|name| values(&built, "lift").get(name).cloned()),
        [Some("1 2 3".into()), Some(2.0.into())]
    );
}

#[test]
fn a_class_in_csharp_has_the_names_of_a_map() {
    let script =
        Script { respells: true, ..script("Node3D", "", vec![("MaxPitch", Type::Plain(PropertyKind::Float))]) };
    let project = with_script(Project::default(), "entities/ItemBell.cs", script);
    let built = build(project, &[entity("item_bell", &[("max_pitch", "2")], &[])]);
    assert_eq!(built.report.problems(), []);
    assert_eq!(of_class(&built, "item_bell").object.get("MaxPitch"), Some(&2.0.into()));
}

#[test]
fn what_cannot_be_honoured_is_named_once_it_is_used() {
    let odd = "node_class = \"Area3D\"\ncollision_shape_type = 2\nadd_collision_shape_to_face_indices_metadata = true\n\
        entity_extension_script = <more.gd>\nscript_class = <lamp.gd>";
    let settings = "material_file_extension = \"res\"\ntexture_file_extensions = [\"png\", \"dds\"]";
    let classes = [("odd", "solid", odd), ("unused", "solid", odd), ("flat", "point", "node_class = \"Sprite2D\"")];
    let project = with_script(project(settings, &classes), "lamp.gd", script("OmniLight3D", "", Vec::new()));
    let built = build(project, &[entity("odd", &[], &cube("stone")), entity("flat", &[], &[])]);
    let causes = causes(&built, Kind::NotHonoured);
    let named = [
        "material_file_extension",
        "dds",
        "entity_extension_script",
        "face_indices",
        "script_class",
        "concave",
        "Sprite2D",
    ];
    assert!(
        causes.len() == named.len() && causes.iter().zip(named).all(|(cause, name)| cause.contains(name)),
        "{causes:#?}"
    );
}

#[test]
fn a_broken_file_is_an_error_that_names_it() {
    let faults = |project: Project| {
        let built = build(project, &[entity("dot", &[], &[])]);
        let errors = built.report.problems().iter().filter(|problem| problem.kind != Kind::UnknownClass);
        Vec::from_iter(errors.map(|problem| (problem.kind, problem.file.to_string())))
    };
    let dot = |properties| project("", &[("dot", "point", properties)]);
    let error = |file: &str| [(Kind::BadFuncGodot, format!("res://{file}"))];
    assert_eq!(faults(dot("class_properties = {\"a\": ")), error("fgd/dot.tres"));
    assert_eq!(faults(dot("base_classes = [<gone.tres>]")), error("gone.tres"));
    assert_eq!(faults(dot("").file("settings.tres", "")), error("settings.tres"));
    assert_eq!(faults(dot("").file("settings.tres", resource("fgd_file", ""))), error("project.godot"));
    assert_eq!(faults(dot("scene_file = <gone.tscn>")), [(Kind::BadDefinition, "res://gone.tscn".into())]);
    let circle = resource("fgd_file", "base_fgd_files = [<fgd/all.tres>]\nentity_definitions = [<fgd/dot.tres>]");
    assert_eq!(faults(dot("").file("fgd/all.tres", circle)), []);
}

#[test]
fn files_from_windows_give_the_same_scene() {
    let project =
        || project("entity_name_property = \"id\"", &[("dot", "point", "class_properties = {\n\"id\": \"one\"\n}")]);
    let mut saved = project();
    for (_, bytes) in saved.files.iter_mut().filter(|(path, _)| path.ends_with(".tres")) {
        *bytes =
            format!("\u{feff}{}", String::from_utf8_lossy(bytes).replace('\n', "\r\n").replace("fgd/dot", "FGD/Dot"))
                .into();
    }
    let [clean, saved] = [project(), saved].map(|project| build(project, &[entity("dot", &[], &[])]).root);
    assert!(clean.at("entity_one").is_some() && clean == saved);
}

#[test]
fn target_is_left_to_the_script() {
    let script = Script { signals: vec![("fired".into(), Vec::new())], ..script("Node3D", "", Vec::new()) };
    let project = with_script(project("", &[("relay", "point", "script_class = <relay.gd>")]), "relay.gd", script);
    let keys = [("target", "door"), ("OnFired", "door,open")];
    let built =
        build(project, &[entity("relay", &keys, &[]), entity("func_door", &[("targetname", "door")], &cube("stone"))]);
    assert_eq!(built.report.problems(), []);
    let Some(Value::Array(outputs)) = of_class(&built, "relay").object.get("metadata/_td_outputs") else { panic!() };
    assert_eq!(Vec::from_iter(outputs.iter().map(|output| output.get("input"))), [Some(&"open".into())]);
}

#[test]
fn map_editors_are_offered_its_classes() {
    let meta = r#"meta_properties = {"size": AABB(-1, -2, -3, 4, 5, 6), "model": {"path": "dot.glb", "scale": 32}}"#;
    let shown = |name: &str, condition: &str| {
        format!(
            "[sub_resource type=\"Resource\" id=\"{name}\"]\ndisplay_asset_path = \"{name}\"\nconditional = \"{condition}\"\n"
        )
    };
    let text = resource(
        "fgd_point_class",
        "classname = \"two\"\ndisplay_descriptors = [SubResource(\"a\"), SubResource(\"b\")]",
    );
    let text = text.replace("[resource]", &format!("{}{}[resource]", shown("a", ""), shown("b", "big == 1")));
    let project = project("", &[("dot", "point", meta), ("two", "point", "")]).file("fgd/two.tres", text);
    let mut report = Report::default();
    let all = Catalog::new(&project, &project.options, &mut report).all(&mut report);
    let [dot, two] = ["dot", "two"].map(|name| all.iter().find(|class| class.classname == name).unwrap());
    assert_eq!(dot.size, Some([[-2.0, -3.0, -1.0], [5.0, 6.0, 4.0]]));
    assert_eq!(dot.model_hints, [r#"model({ "path": "dot.glb", "scale": 32 })"#]);
    assert_eq!(two.model_hints, [r#"model({{ big == 1 -> { "path": b }, { "path": a } }})"#]);
}

#[test]
fn without_the_engine_a_script_may_have_any_input() {
    let project = project("", &[("gong", "point", "script_class = <gong.gd>")]).file("gong.gd", "");
    let built = build(project, &[entity("gong", &[("targetname", "gong"), ("OnStruck", "gong,mute")], &[])]);
    assert_eq!(built.report.problems(), []);
}
