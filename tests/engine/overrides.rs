//! What scenes have tied to a map's entities follows them through edits.
//!
//! The editor saved `tests/fixtures/released` with release 0.1.0. It must stay as it is.

use std::fs;

use crate::harness::*;

const SCENES: [&str; 5] = ["heir.tscn", "game.tscn", "binary.scn", "outer.tscn", "sequel.tscn"];

fn released() -> Result<TestProject> {
    let project = TestProject::new()?;
    project.copy("tests/fixtures/released", "")?;
    project.copy("tests/fixtures/released/maps", ".original")?;
    project.copy("tests/fixtures/edited", ".edited")?;
    project.copy("tests/godot/overrides_case.gd", "tests/overrides_case.gd")?;
    project.import()?.expect(&[])?;
    Ok(project)
}

/// What an import says of the edit, which deletes one torch.
fn losses(expect: impl FnOnce(&[&str]) -> Result<()>, times: usize, others: &[&str]) -> Result<()> {
    let lost = SCENES.map(|scene| format!("WARNING*hall_{scene} has lost*\"torch\"*overrides"));
    expect(&[&lost.each_ref().map(String::as_str).repeat(times), others].concat())
}

fn scene_files(project: &TestProject) -> Result<Vec<Vec<u8>>> {
    let files = ["hall", "yard"].iter().flat_map(|map| SCENES.map(|scene| format!("scenes/{map}_{scene}")));
    Ok(files.map(|file| fs::read(project.path(&file))).collect::<Result<_, _>>()?)
}

fn verify(project: &TestProject) -> Result<()> {
    project.run("overrides_game", Display::Headless)?.expect(&[])
}

#[test]
fn closed_scenes_of_the_first_release_open_whole_and_follow_an_edit_and_its_undo() -> Result<()> {
    let project = released()?;
    verify(&project)?;
    let saved = xtask::files::repository().join("tests/fixtures/released/scenes/hall_game.tscn");
    assert_eq!(fs::read(project.path("scenes/hall_game.tscn"))?, fs::read(saved)?);

    let locked = project.path("scenes/yard_binary.scn");
    let writable = locked.metadata()?.permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&locked, read_only)?;
    project.copy("tests/fixtures/edited", "maps")?;
    let log = project.import()?;
    losses(|lines| log.expect(lines), 1, &["ERROR*yard_binary.scn*read-only"])?;
    let log = project.command_line(&["--script", "addons/tdm_importer/editor/check.gd"], 1)?;
    assert_eq!(log.lines_after("error: res://scenes/yard_binary.scn: it no longer fits").count(), 1, "{log}");
    project.preset("Linux", ALL_RESOURCES, "")?;
    let log = project.command_line(&["--export-pack", "game", "../export/game.pck"], 1)?;
    assert!(log.to_string().contains("TDM Importer: res://scenes/yard_binary.scn: it no longer fits"), "{log}");
    fs::set_permissions(&locked, writable)?;
    project.import()?.expect(&[])?;
    verify(&project)?;

    // A teammate has the old import when a pull brings the maps and the scenes that fit them.
    let teammate = released()?;
    for pulled in ["scenes", "maps", "prefabs"] {
        teammate.copy(project.path(pulled), pulled)?;
    }
    teammate.import()?.expect(&[])?;
    assert!(scene_files(&teammate)? == scene_files(&project)?);

    // The undo reaches a fresh clone, which has no earlier import to go by.
    fs::remove_dir_all(project.path(".godot"))?;
    project.copy("tests/fixtures/released/maps", "maps")?;
    project.import()?.expect(&[])?;
    verify(&project)
}

#[test]
fn open_scenes_follow_with_their_unsaved_edits_and_get_an_entity_back_after_a_restart() -> Result<()> {
    let project = released()?;
    verify(&project)?;
    let log = project.run_in_editor("overrides_open", Display::Headless)?;
    losses(|lines| log.expect(lines), 3, &[])?;
    project.copy("tests/fixtures/released/maps", "maps")?;
    project.import()?.expect(&[])?;
    verify(&project)
}

#[test]
fn a_running_game_follows() -> Result<()> {
    released()?.run("overrides_running", Display::Headless)?.expect(&[])
}

#[test]
fn references_that_godot_stores_no_id_for_follow_in_a_fresh_clone() -> Result<()> {
    let project = released()?;
    verify(&project)?;
    // The editor looks for the viewport of every texture that it loads in the scene that it shows.
    const VIEWPORT: &str = "Path to node is invalid: 'game/level/Hall/";
    let log = project.run_in_editor("overrides_rare", Display::Headless)?.without(VIEWPORT);
    losses(|lines| log.expect(lines), 1, &["WARNING*by_hand.tscn has lost*\"torch\" (references)"])?;
    fs::remove_dir_all(project.path(".godot"))?;
    project.copy("tests/fixtures/released/maps", "maps")?;
    project.import()?.expect(&[])?;
    verify(&project)
}

#[test]
fn a_map_that_is_renamed_in_the_dock_takes_its_ids_and_scenes_along() -> Result<()> {
    let project = released()?;
    verify(&project)?;
    project.run_in_editor("overrides_moved", Display::Headless)?.expect(&[])
}

#[test]
fn scenes_that_the_editor_opens_at_its_start_follow_an_edit_made_while_it_was_closed() -> Result<()> {
    let project = released()?;
    verify(&project)?;
    let open = SCENES.map(|scene| format!("res://scenes/hall_{scene}"));
    let layout = format!("[EditorNode]\nopen_scenes={open:?}\ncurrent_scene={:?}\n", open[0]);
    project.write(".godot/editor/editor_layout.cfg", layout)?;
    project.copy("tests/fixtures/edited", "maps")?;
    let log = project.run_in_editor("overrides_restart", Display::Headless)?;
    losses(|lines| log.expect(lines), 1, &[])
}
