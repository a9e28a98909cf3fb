//! Builds the extension and puts the addon into a Godot project.

use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use crate::{files, system};

/// Where the addon is, in the checkout and in every project.
pub const FOLDER: &str = "addons/tdm_importer";

/// The Cargo profile that the library is built with.
#[derive(Debug, Clone, Copy)]
pub enum Profile {
    Dev,
    Release,
}

/// Copies the addon and an up-to-date library into a project.
pub fn install(profile: Profile, project: &Path) -> Result<()> {
    files::copy(&files::repository().join(FOLDER), &project.join(FOLDER))?;
    install_library(profile, project).map(drop)
}

/// Puts an up-to-date library into a project's addon, and returns its path there.
pub fn install_library(profile: Profile, project: &Path) -> Result<PathBuf> {
    static BUILT: [OnceLock<Result<PathBuf>>; 2] = [const { OnceLock::new() }; 2];
    let built = BUILT[profile as usize].get_or_init(|| build(profile));
    let built = built.as_ref().map_err(|error| anyhow!("{error:#}"))?;

    let library = project.join(FOLDER).join(own_library()?);
    let staged = library.with_extension("new");
    files::copy(built, &staged)?;
    // Writing into a library that an editor has loaded would crash that editor.
    fs::rename(&staged, &library).with_context(|| format!("cannot replace {}", library.display()))?;
    Ok(library)
}

/// Each platform's feature tags and the path of its library inside the addon, as the `.gdextension` file lists them.
pub fn libraries() -> Result<Vec<(String, String)>> {
    let text = fs::read_to_string(files::repository().join(FOLDER).join("tdm_importer.gdextension"))?;
    let entries = text.lines().skip_while(|line| *line != "[libraries]").filter_map(|line| line.split_once(" = "));
    Ok(entries.map(|(tags, path)| (tags.to_owned(), path.trim_matches('"').to_owned())).collect())
}

/// This machine's processor, as Godot names it.
pub fn architecture() -> String {
    ARCH.replace("aarch64", "arm64")
}

fn own_library() -> Result<String> {
    let own = libraries()?.into_iter().find(|(tags, _)| tags.split('.').all(|tag| tag == OS || tag == architecture()));
    Ok(own.with_context(|| format!("tdm_importer.gdextension lists no library for {OS} on {ARCH}"))?.1)
}

fn build(profile: Profile) -> Result<PathBuf> {
    let arguments = match profile {
        // With the features of the whole workspace, the tests can use the same build of the core.
        Profile::Dev => ["--workspace", "--lib"],
        Profile::Release => ["--package=tdm-godot", "--release"],
    };
    system::read(system::cargo().args(["build", "--message-format=json-render-diagnostics"]).args(arguments))?
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "tdm_godot")
        .filter_map(|message| serde_json::from_value::<Vec<PathBuf>>(message["filenames"].clone()).ok())
        .flatten()
        .find(|file| file.extension().is_some_and(|extension| extension == DLL_EXTENSION))
        .context("cargo built no library")
}
