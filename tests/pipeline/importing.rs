//! What an import leaves on disk.

use std::fs;

use tdm_core::import::import;

use crate::project::*;

#[test]
fn a_broken_file_never_replaces_a_good_scene() {
    let folder = tempfile::tempdir().unwrap();
    let run = |content: &str| {
        let project = Project::default().file("a.tdm", content);
        let report = import("res://a.tdm", &folder.path().join("a.tdm-1"), &project, Ok(Options::default()));
        (report.has(Kind::SceneKept), fs::read(folder.path().join("a.tdm-1.scn")).unwrap())
    };
    let good = map([cube(2)]).to_string();
    let (kept, empty) = run("");
    assert!(!kept && !run("{").0, "an empty stand-in is not a good scene");
    let (_, scene) = run(&good);
    assert!(scene.len() > empty.len());
    for broken in ["", &good[..good.len() / 2], ""] {
        assert!(run(broken) == (true, scene.clone()));
    }
    assert!(run(&map([]).to_string()).1 != scene);
}

#[test]
fn stored_options_are_read_from_the_project_and_the_import_file() {
    let project = Project::default()
        .file("project.godot", "; comment\nconfig_version=5\n\n[input]\nup={\"events\": [Object(InputEventKey,\"device\":-1)]\n}\n[tdm]\ntexture_folder=\"res://art\"\n")
        .file("a.tdm.import", "[remap]\nimporter=\"tdm.scene\"\n[params]\nunits_per_meter=16.0\ncollision/world=\"convex\"\n");
    let expected = Options {
        units_per_meter: 16.0,
        world_collision: WorldCollision::Convex,
        texture_folder: "res://art".into(),
        ..Options::default()
    };
    assert_eq!(Options::stored_for("res://a.tdm", &project), Ok(expected));
}
