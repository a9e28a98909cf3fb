//! `cargo xtask lint`

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xtask::addon::{self, Profile};
use xtask::godot::Display;
use xtask::project::Project;
use xtask::system::{self, cargo};
use xtask::{files, godot};

use super::heading;

const GDTOOLKIT: &str = "gdtoolkit==4.5.0";

pub fn run() -> Result<()> {
    heading("rustfmt");
    system::run(cargo().args(["fmt", "--all", "--check"]))?;
    system::run(cargo().args(["fmt", "--check", "--manifest-path=fuzz/Cargo.toml"]))?;
    heading("gdlint");
    let mut scripts = files::sources(&files::repository())?;
    scripts.retain(|file| file.extension().is_some_and(|extension| extension == "gd"));
    system::run(Command::new(gdlint()?).current_dir(files::repository()).args(scripts))?;
    heading("clippy");
    system::run(cargo().args(["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"]))?;
    heading(&format!("The demo's import and GDScript types, with {}", godot::editor()?.display()));
    let project = Project::new(Profile::Dev)?;
    project.copy("demo_project", "")?;
    project.copy("rust/xtask/scripts", "xtask")?;
    project.import()?.expect(&[])?;
    check_imported_files(&project)?;
    check_types(&project)
}

fn gdlint() -> Result<PathBuf> {
    if let Ok(gdlint) = which::which("gdlint") {
        return Ok(gdlint);
    }
    let (venv, _lock) = files::locked_cache("tdm-importer-gdtoolkit")?;
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let program = |name| venv.join(programs).join(name).with_extension(EXE_EXTENSION);
    if !program("gdlint").exists() {
        system::install_packages(&["python3-venv"])?;
        system::run(Command::new(python).args(["-m", "venv"]).arg(&venv))?;
        system::run(Command::new(program("pip")).args(["install", "--quiet", GDTOOLKIT]))?;
    }
    Ok(program("gdlint"))
}

/// What an import writes beside the scripts, shaders, maps and models must be committed, or every user gets other UIDs.
fn check_imported_files(project: &Project) -> Result<()> {
    for file in files::sources(&project.path(""))? {
        let (path, text) = (file.strip_prefix(project.path(""))?, fs::read_to_string(&file).unwrap_or_default());
        let is_uid = path.extension().is_some_and(|extension| extension == "uid");
        let is_id_file = path.extension().is_some_and(|extension| extension == "ids");
        if is_uid && path.starts_with(addon::FOLDER) {
            files::keep_current(path, &text)?;
        } else if is_uid && !path.starts_with("xtask") || is_id_file || text.contains("importer=\"tdm.") {
            files::keep_current(&Path::new("demo_project").join(path), &text)?;
        }
    }
    Ok(())
}

/// Has Godot compile every script of the addon, the demo and the tasks, with untyped declarations as errors.
fn check_types(project: &Project) -> Result<()> {
    project.setting("debug/gdscript/warnings/untyped_declaration", "2")?;
    // By default nothing under addons/ is warned about.
    project.setting("debug/gdscript/warnings/directory_rules", r#"{"res://addons": 1}"#)?;
    // Godot must refuse this one, which proves that both settings work.
    project.write("addons/tdm_importer/canary.gd", "var canary = 1\n")?;
    let log = project.godot(Display::Headless, &["--script", "xtask/load_scripts.gd"], &[])?;
    log.expect(&[r#""canary" has no static type"#, "Failed to load script*canary.gd"])?;
    println!("{} scripts are typed", log.lines_after("compiled ").count());
    Ok(())
}
