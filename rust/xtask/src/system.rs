//! Running other programs, and installing those that are missing.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::files;

/// What Godot needs to draw with either renderer on a machine with no display and no graphics card.
pub const VIRTUAL_DISPLAY_PACKAGES: &[&str] =
    &["xvfb", "libgl1", "libegl1", "libglx-mesa0", "libgl1-mesa-dri", "mesa-vulkan-drivers", "libvulkan1"];

/// Cargo, in the root of the checkout.
pub fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(files::repository());
    command
}

/// Runs a program, which must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

/// Runs a program, which must succeed, and returns what it printed.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Whether this is Debian itself. Its derivatives have neither its mirrors nor its keys.
pub fn is_debian() -> bool {
    std::fs::read_to_string("/etc/os-release").is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// Installs those of the packages that are missing, on systems that use apt. Elsewhere that is left to the user.
pub fn install_packages(packages: &[&str]) -> Result<()> {
    if !Path::new("/etc/debian_version").exists() {
        return Ok(());
    }
    let _lock = files::locked_cache("tdm-importer-apt")?;
    let is_installed = |package: &&str| {
        let state = Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}", package]).output();
        state.is_ok_and(|state| state.stdout.starts_with(b"installed"))
    };
    let missing: Vec<&str> = packages.iter().copied().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Installing {}", missing.join(" "));
    let launcher = if read(Command::new("id").arg("-u"))?.trim() == "0" { "env" } else { "sudo" };
    let apt = |arguments: &[&str]| {
        run(Command::new(launcher).args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]).args(arguments))
    };
    apt(&["update"])
        .and_then(|()| apt(&[&["install", "--yes", "--no-install-recommends"], &missing[..]].concat()))
        .with_context(|| format!("install these packages and try again: {}", missing.join(" ")))
}
