//! `cargo xtask`: builds, tests, demonstrates and benchmarks the project.

mod tasks;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use xtask::addon::{self, Profile};
use xtask::files;
use xtask::package::{self, Libraries};

/// Builds, tests, demonstrates and benchmarks TDM Importer.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs every lint and test, those inside Godot included
    Test,
    /// Runs the lints and type checks alone
    Lint,
    /// Builds the extension, imports demo_project and runs it
    Demo {
        /// Save a picture instead of playing, as happens anyway where there is no display
        #[arg(long)]
        screenshot: bool,
    },
    /// Builds the release library into addons/tdm_importer/, or installs the whole addon into a project
    Addon {
        /// The folder that holds project.godot
        project: Option<PathBuf>,
    },
    /// Writes the addon as a zip into target/package/
    Package {
        /// A folder with the library of every platform [default: build that of this machine]
        #[arg(long, value_name = "DIR")]
        libraries: Option<PathBuf>,
    },
    /// Times imports in the real editor, stage by stage
    Bench(tasks::bench::Options),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test => tasks::test::run(),
        Task::Lint => tasks::lint::run(),
        Task::Demo { screenshot } => tasks::demo::run(screenshot),
        Task::Addon { project } => install(project),
        Task::Package { libraries } => {
            let libraries = libraries.as_deref().map_or(Libraries::Build(Profile::Release), Libraries::From);
            println!("Wrote {}", package::write(libraries, &files::output("package")?)?.display());
            Ok(())
        }
        Task::Bench(options) => tasks::bench::run(&options),
    }
}

fn install(project: Option<PathBuf>) -> Result<()> {
    let installed = match project {
        None => addon::install_library(Profile::Release, &files::repository())?,
        Some(project) => {
            ensure!(project.join("project.godot").is_file(), "{} holds no project.godot", project.display());
            package::install(Libraries::Build(Profile::Release), &project)?;
            project.join(addon::FOLDER)
        }
    };
    println!("Installed {}", installed.display());
    Ok(())
}

#[test]
fn the_manuals_commands_are_understood() -> Result<()> {
    let calls = xtask::manual::calls_of(&["cargo", "xtask"])?;
    assert!(!calls.is_empty());
    for arguments in calls {
        Task::try_parse_from(["xtask".to_owned()].into_iter().chain(arguments))?;
    }
    Ok(())
}
