//! Unpacks the Godot of Debian's next release, with all its libraries, into the cache. The system is not changed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::files;
use crate::system::{read, run};

pub const TEMPLATE: &str = "godot-template-release";
const EDITOR: &str = "godot";
const SUITE: &str = "forky";

/// Returns the editor, installing it first if the cache has none.
pub fn install() -> Result<PathBuf> {
    let (cache, _lock) = files::locked_cache("godot-debian")?;
    if !cache.join(EDITOR).exists() {
        eprintln!("Installing Godot into {}", cache.display());
        let scratch = tempfile::tempdir_in(&cache)?;
        let root = cache.join("root");
        for package in download(scratch.path())? {
            run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(&root))?;
        }
        relink(&root, scratch.path())?;
        // The editor comes last, since its presence marks a finished installation.
        for program in [TEMPLATE, EDITOR] {
            fs::rename(scratch.path().join(program), cache.join(program))?;
        }
    }
    Ok(cache.join(EDITOR))
}

/// Runs apt with a state of its own, in which nothing is installed, so that it fetches every dependency.
fn download(state: &Path) -> Result<Vec<PathBuf>> {
    let mirrors = read(Command::new("apt-get").args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]))?;
    let mirror = mirrors.lines().find(|uri| uri.ends_with("/debian/"));
    let mirror = mirror.context("apt knows no Debian mirror: set GODOT to a Godot editor")?;
    let keyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
    files::write(&state.join("sources.list"), format!("deb [signed-by={keyring}] {mirror} {SUITE} main\n"))?;
    files::write(&state.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial"] {
        fs::create_dir_all(state.join(folder))?;
    }
    let user = read(Command::new("id").arg("-un"))?;
    let folder = state.display();
    let options = [
        format!("Dir::Etc::SourceList={folder}/sources.list"),
        "Dir::Etc::SourceParts=-".to_owned(),
        format!("Dir::State::Lists={folder}/lists"),
        format!("Dir::State::Status={folder}/status"),
        format!("Dir::Cache={folder}"),
        format!("APT::Sandbox::User={}", user.trim()),
        "Acquire::Retries=3".to_owned(),
    ];
    let apt = |arguments: &[&str]| {
        run(Command::new("apt-get").arg("-qq").args(options.iter().flat_map(|option| ["-o", option])).args(arguments))
    };
    apt(&["update"])?;
    apt(&["install", "--yes", "--download-only", "--no-install-recommends", EDITOR, TEMPLATE, "patchelf"])?;
    named(&state.join("archives"), |name| name.ends_with(".deb"))
}

/// Writes copies of both programs that load the unpacked libraries, so they need no environment variable.
fn relink(root: &Path, output: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{}-linux-gnu", env::consts::ARCH));
    let loader = named(&libraries, |name| name.starts_with("ld-linux"))?.pop().context("no loader was unpacked")?;
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };
    // These have search paths of their own, which would hide the program's.
    for library in named(&libraries, |name| name.starts_with("libpulse") || name.starts_with("libLLVM.so"))? {
        run(patchelf().arg("--remove-rpath").arg(library.canonicalize()?))?;
    }
    let search_path = env::join_paths([libraries.clone(), libraries.join("pulseaudio")])?;
    for program in [TEMPLATE, EDITOR] {
        let copy = output.join(program);
        fs::copy(root.join("usr/bin").join(program), &copy)?;
        let mut command = patchelf();
        command.arg("--set-interpreter").arg(&loader).args(["--force-rpath", "--set-rpath"]).arg(&search_path);
        run(command.arg(copy))?;
    }
    Ok(())
}

fn named(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    Ok(entries.iter().filter(|entry| wanted(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect())
}
