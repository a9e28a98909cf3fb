//! Installs an official release of Godot into the cache.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};

use crate::{files, system};

const RELEASE: &str = "4.6.3-stable";
const DOWNLOADS: &str = "https://github.com/godotengine/godot/releases/download";

/// Returns the editor, installing it first if the cache has none.
pub fn install() -> Result<PathBuf> {
    let (archive, program) = names(OS, ARCH)?;
    let (cache, _lock) = files::locked_cache("godot-official")?;
    let folder = cache.join(RELEASE);
    if !folder.exists() {
        eprintln!("Installing Godot {RELEASE} into {}", folder.display());
        let scratch = tempfile::tempdir_in(&cache)?;
        let download = |name: &str| -> Result<Vec<u8>> {
            let file = scratch.path().join(name);
            let mut curl = Command::new("curl");
            curl.args(["--fail", "--location", "--retry", "3", "--output"]).arg(&file);
            system::run(curl.arg(format!("{DOWNLOADS}/{RELEASE}/{name}")))?;
            Ok(fs::read(file)?)
        };
        let sums = String::from_utf8(download("SHA512-SUMS.txt")?)?;
        let unpacked = scratch.path().join("unpacked");
        unpack_verified(&archive, &download(&archive)?, &sums, &unpacked)?;
        fs::rename(unpacked, &folder)?;
    }
    Ok(folder.join(program))
}

/// The archive for a platform, and the program in it that prints to a terminal.
fn names(os: &str, arch: &str) -> Result<(String, String)> {
    let stem = format!("Godot_v{RELEASE}");
    let linux = |arch| (format!("{stem}_linux.{arch}.zip"), format!("{stem}_linux.{arch}"));
    let windows = |kind| (format!("{stem}_{kind}.exe.zip"), format!("{stem}_{kind}_console.exe"));
    Ok(match (os, arch) {
        ("linux", "x86_64") => linux("x86_64"),
        ("linux", "aarch64") => linux("arm64"),
        ("windows", "x86_64") => windows("win64"),
        ("windows", "aarch64") => windows("windows_arm64"),
        ("macos", _) => (format!("{stem}_macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".to_owned()),
        _ => bail!("no official Godot is known for {os} on {arch}: set GODOT to a Godot editor"),
    })
}

fn unpack_verified(name: &str, archive: &[u8], sums: &str, folder: &Path) -> Result<()> {
    let mut listed = sums.lines().filter_map(|line| line.split_once(' '));
    let (expected, _) = listed.find(|(_, file)| file.trim() == name).context(format!("{name} has no checksum"))?;
    let actual: String = Sha512::digest(archive).iter().map(|byte| format!("{byte:02x}")).collect();
    ensure!(actual.eq_ignore_ascii_case(expected), "{name} has the SHA-512 {actual}, not the published {expected}");
    Ok(zip::ZipArchive::new(Cursor::new(archive))?.extract(folder)?)
}

#[test]
fn only_an_archive_with_the_published_checksum_is_unpacked() {
    let archive = include_bytes!("../../fixtures/release.zip");
    let sums = include_str!("../../fixtures/SHA512-SUMS.txt");
    let folder = tempfile::tempdir().unwrap();
    let unpack = |name, bytes| unpack_verified(name, bytes, sums, folder.path()).map_err(|error| error.to_string());

    let altered = [archive, &b"\0"[..]].concat();
    assert!(unpack("release.zip", &altered).unwrap_err().contains("not the published"));
    assert!(unpack("lease.zip", archive).unwrap_err().contains("no checksum"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    unpack("release.zip", archive).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("godot")).unwrap(), "editor");
}
