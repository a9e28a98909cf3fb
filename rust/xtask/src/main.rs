//! `cargo xtask`: builds, tests, demonstrates and benchmarks the project.

mod tasks;

use anyhow::Result;
use clap::Parser;
use xtask::addon::{self, Profile};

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
    /// Builds the release library into addons/tdm_importer/
    Addon,
    /// Times imports in the real editor, stage by stage
    Bench(tasks::bench::Options),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test => tasks::test::run(),
        Task::Lint => tasks::lint::run(),
        Task::Demo { screenshot } => tasks::demo::run(screenshot),
        Task::Addon => {
            let library = addon::install_library(Profile::Release, &xtask::files::repository())?;
            println!("Installed {}", library.display());
            Ok(())
        }
        Task::Bench(options) => tasks::bench::run(&options),
    }
}
