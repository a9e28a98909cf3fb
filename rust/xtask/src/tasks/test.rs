//! `cargo xtask test`

use anyhow::Result;
use xtask::system;

pub fn run() -> Result<()> {
    super::lint::run()?;
    super::heading("Tests");
    system::run(system::cargo().args(["test", "--workspace", "--no-fail-fast"]))
}
