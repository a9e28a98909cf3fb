//! Projects under version control, and the check that keeps a broken level from shipping.

use std::fs;
use std::process::Command;

use xtask::addon::{self, Profile};
use xtask::project::Project;
use xtask::{manual, system};

use crate::harness::*;

/// It preloads a map, so it compiles only once that is imported.
const EXIT: &str = "extends Node3D\nconst NEXT = preload(\"res://tower.tdm\")\n@export var floors: int = 1\n";

fn project() -> Result<Project> {
    let project = Project::new(Profile::Dev)?;
    project.png("textures/stone.png", [8, 8], [255; 4])?;
    project.write("entities/exit.gd", EXIT)?;
    project.write("game.gd", "extends Node\nvar map: TdmMap\nfunc _init():\n\tprint(\"game started\")\n")?;
    project.setting("autoload/Game", r#""*res://game.gd""#)?;
    project.write("tower.tdm", map([cuboid(2, [0; 3], [32; 3], "stone")]).to_string())?;
    let level = map([instance(2, "tower.tdm", [0; 3]), entity(3, "exit", [0; 3], json!({"floors": "2"}))]);
    project.write("level.tdm", level.to_string())?;
    Ok(project)
}

/// Runs the manual's `godot` command that ends with `last`.
fn documented(project: &Project, last: &str, code: i32) -> Result<Log> {
    let calls = manual::calls_of(&["godot"])?;
    project.command_line(calls.iter().find(|words| words[words.len() - 1].ends_with(last)).expect(last), code)
}

fn verdict(log: &Log) -> String {
    String::from_iter(log.lines_after("Maps checked: "))
}

fn git(project: &Project, arguments: &[&str]) -> Result<String> {
    let options =
        ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false", "init.defaultBranch=main"];
    let mut git = Command::new("git");
    system::read(
        git.current_dir(project.path("")).args(options.iter().flat_map(|option| ["-c", option])).args(arguments),
    )
}

#[test]
fn imports_leave_a_clone_clean_with_or_without_the_library() -> Result<()> {
    let origin = project()?;
    origin.write(".gitignore", manual::sample("teams", "gitignore")? + "/addons/tdm_importer/bin/\n")?;
    origin.write(".gitattributes", manual::sample("teams", "gitattributes")?)?;
    origin.import()?.without("ERROR").expect(&[])?;
    for arguments in [&["init", "--quiet"][..], &["add", "."], &["commit", "--quiet", "--message=Start"]] {
        git(&origin, arguments)?;
    }
    assert!(git(&origin, &["check-attr", "text", "level.tdm"])?.contains("text: unset"));
    assert!(git(&origin, &["show", "HEAD:level.tdm.import"])?.contains("uid=\"uid://"));

    let clone = Project::empty()?;
    fs::remove_file(clone.path("project.godot"))?;
    git(&clone, &["clone", "--quiet", &origin.path("").to_string_lossy(), "."])?;
    let stays_clean = |last, code| -> Result<Log> {
        let log = documented(&clone, last, code)?;
        assert_eq!(git(&clone, &["status", "--porcelain"])?, "", "{log}");
        Ok(log)
    };
    assert_eq!(stays_clean("check.gd", 1)?.lines_after("No map was checked").count(), 1);

    fs::remove_dir_all(clone.path(".godot"))?;
    let library = addon::install_library(Profile::Dev, &clone.path(""))?;
    let log = stays_clean("--strict", 0)?;
    assert_eq!((&*verdict(&log), log.lines_after("game started").count()), ("2, failed: 0", 0), "{log}");
    stays_clean("check.gd", 0)?.expect(&[])?;

    fs::remove_file(library)?;
    stays_clean("check.gd", 1).map(drop)
}

#[test]
fn a_broken_map_fails_the_check_and_the_export() -> Result<()> {
    let project = TestProject::around(project()?)?;
    let lamps = map((2..40).map(|id| light(id, "lamp", [0; 3]))).to_string();
    for name in ["kept.tdm", "skipped.tdm"] {
        project.write(name, &lamps)?;
    }
    project.json("warned.tdm", &map([entity(2, "exit", [0; 3], json!({"floors": "many"}))]))?;
    let log = documented(&project, "--strict", 1)?;
    assert_eq!(verdict(&log), "5, failed: 1", "{log}");
    assert_eq!(log.lines_after("warning: res://warned.tdm, node 2").count(), 1, "{log}");

    project.write("kept.tdm", "")?;
    project.write("cut.tdm", binary(lamps.as_bytes())?.split_last().expect("it has bytes").1)?;
    project.write("unreadable_import.tdm", &lamps)?;
    project.write("unreadable_import.tdm.import", "[remap]\nimporter=\n")?;
    project.write("skipped.tdm", "")?;
    project.write("skipped.tdm.import", "[remap]\nimporter=\"skip\"\n")?;
    // Godot itself sees no reason to import the level again.
    fs::remove_file(project.path("tower.tdm"))?;
    project.write("entities/exit.gd", "extends Node3D\n@export var floors: int = 1\n")?;
    let log = documented(&project, "check.gd", 1)?;
    assert_eq!(verdict(&log), "5, failed: 4", "{log}");
    let errors = Vec::from_iter(log.lines_after("error: "));
    let causes = [
        ("cut.tdm", "only what is intact"),
        ("kept.tdm", "empty"),
        ("kept.tdm", "last good scene is kept"),
        ("level.tdm", "tower.tdm"),
        ("level.tdm", "last good scene is kept, since it holds res://tower.tdm"),
        ("unreadable_import.tdm", "it has no scene"),
    ];
    assert_eq!(errors.len(), causes.len(), "{log}");
    for (error, (map, cause)) in errors.iter().zip(causes) {
        assert!(error.starts_with(&format!("res://{map}")) && error.contains(cause), "{error}");
    }

    // Nothing is imported now, so the errors are those that were saved.
    project.preset("Linux", ALL_RESOURCES, "")?;
    let log = documented(&project, ".pck", 1)?;
    let mut reported = Vec::from_iter(log.lines_after("ERROR: TDM Importer: "));
    reported.retain(|line| errors.contains(line));
    assert_eq!(reported.len(), causes.len(), "{log}");

    project.preset("Linux", "export_filter=\"scenes\"\nexport_files=PackedStringArray(\"res://warned.tdm\")", "")?;
    let log = documented(&project, ".pck", 0)?;
    assert_eq!(log.lines_after("WARNING: TDM Importer: res://warned.tdm").count(), 1, "{log}");
    Ok(())
}
