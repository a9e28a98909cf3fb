//! The licences of the crates that are linked into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use walkdir::WalkDir;

use crate::system::{cargo, read};

const INTRODUCTION: &str = "\
The libraries in bin/ contain the Rust standard library (MIT OR Apache-2.0) and the crates below, all unmodified.
The source of each is at the address given. The Mozilla Public License 2.0 is at https://mozilla.org/MPL/2.0/.
";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    /// None for our own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

/// The notices for one of Cargo's target platforms, or for all.
pub fn text(platform: Option<&str>) -> Result<String> {
    let tree = ["tree", "--package=tdm-godot", "--edges=normal,no-proc-macro", "--prefix=none", "--no-dedupe"];
    let linked = read(cargo().args(tree).args(["--target", platform.unwrap_or("all")]))?;
    let filter = platform.map(|platform| format!("--filter-platform={platform}"));
    let metadata: Metadata =
        serde_json::from_str(&read(cargo().args(["metadata", "--format-version=1"]).args(filter))?)?;

    let mut text = format!("{INTRODUCTION}\n");
    let mut users: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for package in metadata.packages.iter().filter(|package| package.source.is_some()) {
        let Package { name, version, .. } = package;
        if !linked.lines().any(|line| line == format!("{name} v{version}")) {
            continue;
        }
        let licence = package.license.as_deref().with_context(|| format!("{name} names no licence"))?;
        writeln!(text, "{name} {version}: {licence}, {}", package.repository.as_deref().unwrap_or_default())?;
        // The C sources that a crate bundles have licences of their own, further down.
        for entry in WalkDir::new(package.manifest_path.with_file_name("")) {
            let entry = entry?;
            let file = entry.file_name().to_string_lossy().to_uppercase();
            let is_notice = ["LICENSE", "LICENCE", "COPYRIGHT", "NOTICE"].iter().any(|start| file.starts_with(start));
            if is_notice && entry.file_type().is_file() {
                let notice = String::from_utf8_lossy(&fs::read(entry.path())?).trim().replace('\r', "");
                users.entry(notice).or_default().insert(name);
            }
        }
    }
    for (notice, names) in users {
        writeln!(text, "\n{:=<80}\n{}\n\n{notice}", "", Vec::from_iter(names).join(", "))?;
    }
    Ok(text)
}
