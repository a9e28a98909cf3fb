//! A project moves from a stand-in for func_godot, which is then removed.

use xtask::func_godot::{ITS_OWN_LIST, resource, script};
use xtask::quake::{block, entity as block_of, room};

use crate::harness::*;

const CLASSES: [(&str, &str, &str); 6] = [
    (
        "mover",
        "solid",
        "node_class = \"AnimatableBody3D\"\nscript_class = <things/mover.gd>\ncollision_layer = 6\nnode_groups = [\"movers\"]\n\
         class_properties = {\"ends\": Vector3(0, 0, 0)}",
    ),
    (
        "lamp",
        "point",
        "node_class = \"OmniLight3D\"\nscript_class = <things/lamp.gd>\n\
         class_properties = {\"tint\": Color(1, 0, 0, 1), \"reach\": 4.0, \"shift\": 0.0}",
    ),
    ("late", "point", "script_class = <things/late.gd>\nclass_properties = {\"count\": 7}"),
    ("faulty", "point", "script_class = <things/faulty.gd>"),
    ("crate", "point", "scene_file = <things/crate.tscn>"),
    (
        "speaker",
        "point",
        "node_class = \"Speaker\"\nauto_apply_to_matching_node_properties = true\nclass_properties = {\"volume_db\": -6.0}",
    ),
];

const FILES: [(&str, &str); 6] = [
    (
        "things/late.gd",
        "extends Node3D\nvar got\nfunc _func_godot_apply_properties(keys):\n\tgot = [keys.count, is_inside_tree(), is_node_ready()]\n",
    ),
    (
        "things/faulty.gd",
        "@tool\nextends Node3D\nfunc _func_godot_apply_properties(keys):\n\tname = keys.absent\n\thide.call_deferred()\n",
    ),
    ("things/speaker.gd", "class_name Speaker\nextends AudioStreamPlayer3D\n@export var song: String\n"),
    (
        "things/crate.tscn",
        "[gd_scene format=3]\n[node name=\"Crate\" type=\"Node3D\"]\ntransform = Transform3D(0, 0, 2, 0, 2, 0, -2, 0, 0, 0, 0, 0)\n",
    ),
    ("entities/ItemBell.toy", ""),
    (
        "addons/func_godot/plugin.cfg",
        "[plugin]\nname=\"\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"plugin.gd\"\n",
    ),
];

fn maps(project: &TestProject) -> Result<()> {
    let point = |class, keys: &[(&str, &str)]| block_of(class, &[&[("id", class)], keys].concat(), &[]);
    let world = block_of("worldspawn", &[], &room([0; 3], [128, 256, 128], "stone"));
    let lift = block_of("mover", &[("id", "lift"), ("ends", "0 0 64")], &[block([0; 3], [64; 3], "stone")]);
    let plain = [world.clone(), point("late", &[]), point("speaker", &[("song", "march"), ("bus", "Other")])].concat();
    project
        .write("level.map", [plain.clone(), lift, point("lamp", &[]), point("crate", &[("scale", "3")])].concat())?;
    project.write("loaded.map", plain)?;
    project.write("lit.map", world + &point("lamp", &[("origin", "64 32 64"), ("shift", "5")]))?;
    project.write(
        "lit.map.import",
        "[remap]\nimporter=\"tdm.scene\"\n[params]\nlighting/bake=\"on\"\nlighting/quality=\"low\"\n",
    )?;
    project.json("toy.tdm", &map([entity(2, "item_bell", [0; 3], json!({"max_pitch": "2"}))]))
}

#[test]
fn a_project_moves_from_func_godot() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["stone"])?;
    FILES.iter().try_for_each(|(path, text)| project.write(path, text))?;
    for (from, to) in [("mover.gd", "things/"), ("lamp.gd", "things/"), ("language.gd", ""), ("level.tscn", "")] {
        project.copy(format!("tests/godot/func_godot/{from}"), &format!("{to}{from}"))?;
    }
    for (name, kind, properties) in CLASSES {
        let text = resource(&format!("fgd_{kind}_class"), &format!("classname = \"{name}\"\n{properties}"));
        project.write(&format!("fgd/{name}.tres"), text)?;
    }
    let listed = String::from_iter(CLASSES.map(|(name, ..)| format!("<fgd/{name}.tres>, ")));
    project.write(
        "fgd/all.tres",
        resource("fgd_file", &format!("entity_definitions = [{listed}]\nbase_fgd_files = [<{ITS_OWN_LIST}>]")),
    )?;
    project.write(
        "settings.tres",
        resource("map_settings", "entity_fgd = <fgd/all.tres>\nentity_name_property = \"id\""),
    )?;
    maps(&project)?;

    for kind in ["fgd_file", "fgd_point_class", "fgd_solid_class", "map_settings"] {
        project.write(&script(kind), "extends Resource\n")?;
    }
    project.write(ITS_OWN_LIST, resource("fgd_file", ""))?;
    project.copy("tests/godot/func_godot/map_node.gd", &script("map"))?;
    let importer = std::fs::read_to_string(xtask::files::repository().join("tests/godot/other_importer.gd"))?;
    project.write("addons/func_godot/plugin.gd", importer.replace("other.map", "func_godot.map"))?;
    project.setting("editor_plugins/enabled", r#"PackedStringArray("res://addons/func_godot/plugin.cfg")"#)?;
    project.import()?.expect(&["WARNING*lit.map*no definition: lamp"])?;
    let log = project.run_in_editor("func_godot_editor", Display::Headless)?;
    log.expect(&["WARNING*Move from func_godot: Lost is left as it is*elsewhere.map"])?;

    std::fs::remove_dir_all(project.path("addons/func_godot"))?;
    std::fs::remove_file(project.path("level.tscn"))?;
    project.setting("editor_plugins/enabled", "PackedStringArray()")?;
    project.write("faulty.map", block_of("faulty", &[("id", "faulty")], &[]))?;
    project.import()?.expect(&[
        "SCRIPT ERROR*absent",
        "WARNING*faulty.map*a hook of faulty defers",
        "WARNING*faulty.map*the script of entity_faulty stopped at res://things/faulty.gd:4",
    ])?;
    project.run("func_godot_game", Display::Window(Renderer::Compatibility))?.expect(&[])
}
