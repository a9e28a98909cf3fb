//! `cargo xtask demo`

use std::fs;

use anyhow::{Result, ensure};
use xtask::addon::{self, Profile};
use xtask::godot::{self, Display, Log};
use xtask::{files, system};

pub fn run(screenshot: bool) -> Result<()> {
    let project = files::repository().join("demo_project");
    // Scenes from an earlier build of the importer would count as up to date, and deleted scripts would linger.
    for stale in [project.join(".godot/imported"), project.join(addon::FOLDER)] {
        if stale.exists() {
            fs::remove_dir_all(stale)?;
        }
    }
    addon::install(Profile::Dev, &project)?;
    println!("Importing {}", project.display());
    show_complaints(&Log::capture(godot::import_command(&project)?, Display::Headless, &[])?);
    if godot::has_screen() && !screenshot {
        return system::run(&mut godot::command(&project)?);
    }

    let picture = files::output("screenshots")?.join("demo.png");
    if picture.exists() {
        fs::remove_file(&picture)?;
    }
    let argument = format!("--screenshot={}", picture.display());
    // Without a graphics card a frame of the full window takes minutes.
    let mut game = godot::command(&project)?;
    game.args(["--resolution", "1280x720"]);
    let log = Log::capture(game, Display::ProjectWindow, &[&argument])?;
    ensure!(picture.exists(), "{log}\nthe demo saved no screenshot");
    show_complaints(&log);
    println!("Saved a screenshot as {}", picture.display());
    Ok(())
}

fn show_complaints(log: &Log) {
    log.complaints().for_each(|line| eprintln!("{line}"));
}
