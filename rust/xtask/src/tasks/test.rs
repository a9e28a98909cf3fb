//! `cargo xtask test`

use anyhow::Result;
use xtask::system;

pub fn run() -> Result<()> {
    super::lint::run()?;
    super::heading("Tests");
    // The extension only runs inside Godot, where the engine tests cover it.
    system::run(system::cargo().args(["test", "--workspace", "--exclude=tdm-godot", "--no-fail-fast"]))
}
