//! A throwaway project that can run the test scripts in `tests/godot/`.

use std::net::{Ipv4Addr, TcpListener};
use std::ops::Deref;
use std::process::Command;

pub use anyhow::Result;
use anyhow::{Context, ensure};
pub use serde_json::{Value, json};
use tdm_core::formats::tdm::Document;
use tdm_core::report::Report;
use xtask::addon::{self, Profile};
pub use xtask::files::{corpus, skipped};
pub use xtask::godot::{Display, Log, Renderer};
pub use xtask::maps::*;
use xtask::project::Project;
use xtask::{files, godot};

/// The filter of an export preset that leaves nothing out.
pub const ALL_RESOURCES: &str = "export_filter=\"all_resources\"";

/// A [`Project`] with the test runner in it. With `TDM_KEEP_PROJECTS` set, it stays on disk.
pub struct TestProject(Project);

impl Deref for TestProject {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.0
    }
}

impl TestProject {
    pub fn new() -> Result<Self> {
        Self::around(Project::new(Profile::Dev)?)
    }

    pub fn around(mut project: Project) -> Result<Self> {
        if std::env::var_os("TDM_KEEP_PROJECTS").is_some() {
            project.keep();
            println!("Keeping {}", project.path("").display());
        }
        project.copy("tests/godot/harness", "tests/harness")?;
        project.setting("autoload/TestRunner", r#""res://tests/harness/runner.gd""#)?;
        project.setting("application/run/main_scene", r#""res://tests/harness/empty.tscn""#)?;
        Ok(Self(project))
    }

    /// Writes a map, or any other JSON.
    pub fn json(&self, path: &str, value: &Value) -> Result<()> {
        self.write(path, serde_json::to_string_pretty(value)?)
    }

    /// Writes a grey 64 x 64 image for each material.
    pub fn textures(&self, materials: &[&str]) -> Result<()> {
        materials.iter().try_for_each(|name| self.png(&format!("textures/{name}.png"), [64, 64], [128, 128, 128, 255]))
    }

    /// Imports the project and runs `tests/godot/<script>.gd` as a headless game. Godot must complain of nothing.
    pub fn check(&self, script: &str) -> Result<()> {
        self.import()?.expect(&[])?;
        self.run(script, Display::Headless)?.expect(&[])
    }

    /// Runs a test script as a game.
    pub fn run(&self, script: &str, display: Display) -> Result<Log> {
        self.run_with(godot::command(&self.path(""))?, script, display)
    }

    /// Runs a test script as a headless game whose clock does not wait for the real one.
    pub fn run_fast(&self, script: &str) -> Result<Log> {
        let mut game = godot::command(&self.path(""))?;
        game.args(["--fixed-fps", "60"]);
        self.run_with(game, script, Display::Headless)
    }

    /// Opens the editor and, once it has imported the project, runs a test script in it. That must be a `@tool`.
    pub fn run_in_editor(&self, script: &str, display: Display) -> Result<Log> {
        let mut editor = godot::command(&self.path(""))?;
        editor.arg("--editor");
        self.run_with(editor, script, display)
    }

    /// Exports the project for Linux and runs a test script in that game. `None` where there is no export template.
    pub fn run_exported(&self, script: &str, display: Display) -> Result<Option<Log>> {
        let Some(template) = godot::export_template()? else {
            return Ok(skipped("there is no godot-template-release beside the editor"));
        };
        self.add_script(script)?;
        self.preset("Linux", ALL_RESOURCES, &format!("custom_template/release={template:?}"))?;
        self.godot(Display::Headless, &["--export-release", "game", "../export/game"], &[])?.expect(&[])?;
        self.run_with(Command::new(self.path("../export/game")), script, display).map(Some)
    }

    /// Makes `game` the project's export preset, and `../export` a folder.
    pub fn preset(&self, platform: &str, filter: &str, options: &str) -> Result<()> {
        let preset = format!(
            "[preset.0]\nname=\"game\"\nplatform={platform:?}\nrunnable=true\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
             {filter}\n[preset.0.options]\nbinary_format/architecture={:?}\n{options}\n",
            addon::architecture()
        );
        self.write("export_presets.cfg", preset)?;
        Ok(std::fs::create_dir_all(self.path("../export"))?)
    }

    /// A script that the test wrote to `tests/<script>.gd` itself is left as it is.
    fn add_script(&self, script: &str) -> Result<String> {
        let path = format!("tests/{script}.gd");
        if !self.path(&path).exists() {
            self.copy(format!("tests/godot/{script}.gd"), &path)?;
        }
        Ok(path)
    }

    /// Runs a test script in the game or editor that `command` starts.
    pub fn run_with(&self, command: Command, script: &str, display: Display) -> Result<Log> {
        let test = format!("--test=res://{}", self.add_script(script)?);
        let screenshots = format!("--screenshots={}", files::output("screenshots")?.display());
        let log = self.capture(command, display, &[&test, &screenshots])?;
        ensure!(log.lines_after("all passed").count() == 1, "{log}\n{script}.gd quit before its end");
        log.lines_after("passed ").for_each(|name| println!("{script}.gd: {name} ... ok"));
        Ok(log)
    }
}

/// A free port from `first` on. Those that the system hands out are higher, so it stays free until the test uses it.
pub fn free_port(first: u16) -> Result<u16> {
    (first..first + 1000)
        .find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
        .context("no port is free")
}

/// A JSON map in the binary encoding.
pub fn binary(json: &[u8]) -> Result<Vec<u8>> {
    Ok(Document::parse(json, "map.tdm", &mut Report::default())?.to_binary())
}

/// A named light, which is the simplest entity to find in a scene.
pub fn light(id: u64, name: &str, origin: [i32; 3]) -> Value {
    entity(id, "light", origin, json!({"targetname": name}))
}
