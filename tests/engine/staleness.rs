//! Scenes that must not stay behind their maps: moved files, lost events, and files that cannot be written.

use std::fs;
use std::path::PathBuf;

use crate::harness::*;

fn level(x: i32) -> Value {
    map([entity(3, "light", [x * 32, 0, 0], json!({}))])
}

#[test]
fn the_editor_catches_up_without_focus() -> Result<()> {
    let project = TestProject::new()?;
    for x in 0..6 {
        project.json(&format!(".later/level{x}"), &level(x))?;
    }
    for path in ["level.tdm", "held.tdm", "flooded.tdm"] {
        project.json(path, &level(0))?;
    }
    for index in 0..12 {
        let contents = [cuboid(2, [0; 3], [32; 3], "stone"), instance(4, "../part.tdm", [0; 3])];
        project.json(&format!("many/{index}.tdm"), &map(contents))?;
    }
    let plugin = "[plugin]\nname=\"Veto\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"veto.gd\"\n";
    project.write("addons/veto/plugin.cfg", plugin)?;
    project.write("addons/veto/veto.gd", "@tool\nextends EditorPlugin\nfunc _build():\n\treturn false\n")?;
    project.json("part.tdm", &level(0))?;
    project.write("textures/stone.tres", "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n")?;
    project.import()?.expect(&[])?;
    let import_file = fs::read_to_string(project.path("level.tdm.import"))?;
    let uid = import_file.lines().find(|line| line.starts_with("uid=")).expect("it was imported");
    let head =
        format!("[gd_scene format=3]\n[ext_resource type=\"PackedScene\" {uid} path=\"res://level.tdm\" id=\"1\"]\n");
    project.write("heir.tscn", format!("{head}[node name=\"Heir\" instance=ExtResource(\"1\")]\n"))?;
    let instance =
        "[node name=\"Game\" type=\"Node3D\"]\n[node name=\"level\" parent=\".\" instance=ExtResource(\"1\")]\n";
    project.write("game.tscn", head + instance)?;
    let log = project.run_in_editor("staleness", Display::Headless)?;
    assert!(log.lines_after("ERROR: res://held.tdm: its scene cannot be written").count() > 0, "{log}");
    // Godot complains too, as it takes the file's checksum.
    log.without("held.tdm").without("f.is_null()").expect(&["build callback failed"])
}

#[test]
fn the_check_and_the_export_judge_the_scene_file_itself() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["moss"])?;
    project.write("entities/statue.tscn", "[gd_scene format=3]\n[node name=\"statue\" type=\"Node3D\"]\n")?;
    project.json("level.tdm", &map([cuboid(2, [0; 3], [32; 3], "moss"), entity(3, "statue", [0; 3], json!({}))]))?;
    let head = "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://level.tdm\" id=\"1\"]\n";
    project.write("heir.tscn", format!("{head}[node name=\"Heir\" instance=ExtResource(\"1\")]\n"))?;
    project.import()?.expect(&[])?;
    // The import that is replaced names these, and is read for its ids all the same.
    for gone in ["textures/moss.png", "textures/moss.png.import", "entities/statue.tscn"] {
        fs::remove_file(project.path(gone))?;
    }
    project.import()?.expect(&["WARNING*level.tdm*statue", "WARNING*level.tdm*moss"])?;
    project.json("level.tdm", &level(0))?;
    project.import()?.expect(&[])?;
    fs::remove_file(project.path("heir.tscn"))?;
    let files = Vec::from_iter(fs::read_dir(project.path(".godot/imported"))?.flatten().map(|entry| entry.path()));
    let scene: &PathBuf = files.iter().find(|file| file.extension().is_some_and(|it| it == "scn")).expect("a scene");
    let good = fs::read(scene)?;
    let check = |code| project.command_line(&["--script", "addons/tdm_importer/editor/check.gd"], code);
    fs::write(scene, "")?;
    check(0).map(drop)?;
    assert!(fs::read(scene)? == good, "the empty scene is made again");

    // No file can replace a folder, whoever runs the test.
    fs::remove_file(scene)?;
    fs::create_dir(scene)?;
    project.json("level.tdm", &level(1))?;
    let log = check(1)?;
    assert_eq!(log.lines_after("error: res://level.tdm: its scene cannot be written").count(), 1, "{log}");
    project.preset("Linux", ALL_RESOURCES, "")?;
    project.command_line(&["--export-pack", "game", "../export/game.pck"], 1).map(drop)?;

    fs::remove_dir(scene)?;
    fs::write(scene, &good)?;
    check(0).map(drop)?;
    assert!(fs::read(scene)? != good, "the scene has caught up");
    Ok(())
}
