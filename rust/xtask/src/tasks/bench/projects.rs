//! Whole projects: starting the editor, importing many maps, and finding a texture among many.

use std::fs;

use anyhow::Result;
use serde::Deserialize;
use xtask::addon::{self, Profile};
use xtask::godot::Display;
use xtask::project::Project;

use super::measure::{Bench, time_runs};
use super::{Case, generated, table};

/// What a filter must be part of.
pub const NAME: &str = "projects/";
pub const FRAMES: &str = "projects/frames";

const MAPS: i32 = 200;
const LEVELS: u32 = 100;
const TEXTURE_FILES: u32 = 20_000;

pub fn run(profile: Profile, runs: u32) -> Result<()> {
    let start = |project: &Project, runs| time_runs(runs, || project.import().map(drop));
    let project = Project::new(profile)?;
    start(&project, 1)?;
    println!("\n{NAME} (a headless editor, from start to exit)");
    table::row("with the addon and no map", start(&project, runs)?);
    for index in 0..MAPS {
        let map = generated::rooms(10 + index % 90, 10);
        generated::prepare(&project, &format!("maps/{index}.tdm"), (map, None), true)?;
    }
    table::row("importing 200 new maps of 100 to 990 brushes", start(&project, 1)?);
    table::row("with those maps up to date", start(&project, runs)?);

    let project = Project::new(profile)?;
    fs::remove_dir_all(project.path(addon::FOLDER))?;
    let open = || project.godot(Display::Headless, &["--import"], &[]).map(drop);
    open()?;
    table::row("without the addon", time_runs(runs, open)?);
    many_textures(profile, runs)
}

/// The editor's longest frame after a change to what many maps share.
pub fn shared_changes(profile: Profile) -> Result<()> {
    #[derive(Deserialize)]
    struct Timed {
        change: String,
        frame: f64,
        all: f64,
        imported: u32,
    }
    let (project, material) = (Project::new(profile)?, format!("textures/{}.tres", generated::MATERIALS[0]));
    let level = generated::rooms(100, 10).to_string();
    (0..LEVELS).try_for_each(|index| project.write(&format!("maps/{index}.tdm"), &level))?;
    for name in generated::MATERIALS {
        project.png(&format!("textures/{name}.png"), [64, 64], [128, 128, 128, 255])?;
    }
    project.write(&material, "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n")?;
    project.write("entities/first.gd", "extends Node3D\n")?;
    project.import().map(drop)?;
    project.copy("rust/xtask/scripts/time_frames.gd", "time_frames.gd")?;
    project.setting("autoload/Frames", r#""res://time_frames.gd""#)?;
    println!("\n{FRAMES} ({LEVELS} levels of 1,000 brushes, in a headless editor)");
    for line in project.godot(Display::Headless, &["--editor"], &[&format!("res://{material}")])?.lines_after("timed ")
    {
        let Timed { change, frame, all, imported } = serde_json::from_str(line)?;
        table::row(&format!("{change}: longest frame"), frame);
        table::row(&format!("  until done, with {imported} imports"), all);
    }
    Ok(())
}

fn many_textures(profile: Profile, runs: u32) -> Result<()> {
    let (project, map) = (Project::new(profile)?, format!("{NAME}1_brush_{TEXTURE_FILES}_textures.tdm"));
    generated::prepare(&project, &map, (generated::block(), None), true)?;
    for index in 0..TEXTURE_FILES {
        project.png(&format!("textures/spare_{index}.png"), [1, 1], [255; 4])?;
        // Godot would take minutes to import them, and a map only sees their names.
        project.write(&format!("textures/spare_{index}.png.import"), "[remap]\nimporter=\"keep\"\n")?;
    }
    project.import().map(drop)?;
    let case = Case { map, prepare: Box::new(|_, _| Ok(())), import_options: &[], rivals: None };
    table::print_case(&Bench::new(&project, runs, &[], None)?.measure(&case)?);
    Ok(())
}
