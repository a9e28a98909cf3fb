//! Whole projects: starting the editor, importing many maps, and finding a texture among many.

use std::fs;

use anyhow::Result;
use serde::Deserialize;
use xtask::addon::{self, Profile};
use xtask::godot::Display;
use xtask::project::Project;
use xtask::{func_godot, quake};

use super::measure::{Bench, time_runs};
use super::{Case, generated, table};

/// What a filter must be part of.
pub const NAME: &str = "projects/";
pub const FRAMES: &str = "projects/frames";
pub const DEFINITIONS: &str = "projects/func_godot";

const MAPS: i32 = 200;
const LEVELS: u32 = 100;
const CLASSES: usize = 300;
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

/// One room in a project with no func_godot definitions, and in one with many, of which it uses ten.
pub fn many_definitions(profile: Profile, runs: u32) -> Result<()> {
    const SCRIPT: &str = "@tool\nextends Node3D\n@export var health := 0\n\
        func _func_godot_apply_properties(keys: Dictionary) -> void:\n\thealth = keys.health\n";
    const KEYS: &str =
        "class_properties = {\n\"health\": 100,\n\"tint\": Color(1, 1, 1, 1),\n\"flags\": [[\"Asleep\", 1, 0]]\n}";
    for count in [0, CLASSES] {
        let (project, map) = (Project::new(profile)?, format!("{DEFINITIONS}_{count}_definitions.map"));
        let things = (0..10).map(|index| quake::entity(&format!("thing_{index}"), &[("origin", "64 64 32")], &[]));
        let room = quake::entity("worldspawn", &[], &quake::room([0; 3], [256, 256, 128], "wall"));
        project.write(&map, format!("// Game: Bench\n{room}{}", String::from_iter(things)))?;
        project.png("textures/wall.png", [64, 64], [128, 128, 128, 255])?;
        for index in 0..count {
            project.write(&format!("things/{index}.gd"), SCRIPT)?;
            let body = format!(
                "classname = \"thing_{index}\"\nscript_class = <things/{index}.gd>\nbase_classes = [<fgd/base.tres>]\n{KEYS}"
            );
            project.write(&format!("fgd/{index}.tres"), func_godot::resource("fgd_point_class", &body))?;
        }
        if count > 0 {
            let listed = String::from_iter((0..count).map(|index| format!("<fgd/{index}.tres>, ")));
            let list = format!("base_fgd_files = [<{}>]\nentity_definitions = [{listed}]", func_godot::ITS_OWN_LIST);
            project.write("fgd/base.tres", func_godot::resource("fgd_base_class", KEYS))?;
            project.write("fgd/all.tres", func_godot::resource("fgd_file", &list))?;
            project.write("settings.tres", func_godot::resource("map_settings", "entity_fgd = <fgd/all.tres>"))?;
            project.setting("tdm/func_godot_settings", r#""res://settings.tres""#)?;
        }
        measure_alone(&project, map, runs)?;
    }
    Ok(())
}

fn measure_alone(project: &Project, map: String, runs: u32) -> Result<()> {
    project.import().map(drop)?;
    let case = Case { map, prepare: Box::new(|_, _| Ok(())), import_options: &[], rivals: None };
    table::print_case(&Bench::new(project, runs, &[], None)?.measure(&case)?);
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
    measure_alone(&project, map, runs)
}
