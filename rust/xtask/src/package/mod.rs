//! The addon as a zip, which unpacks into the root of a project.

mod notices;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::addon::{self, Profile};
use crate::files;

/// The libraries that go into the addon.
#[derive(Debug, Clone, Copy)]
pub enum Libraries<'a> {
    /// That of this machine, built now.
    Build(Profile),
    /// Those of every platform, from a folder.
    From(&'a Path),
}

/// Puts the addon into a project, with the licences that must go wherever its libraries do.
pub fn install(libraries: Libraries, project: &Path) -> Result<()> {
    let folder = project.join(addon::FOLDER);
    let platform = match libraries {
        Libraries::Build(profile) => {
            addon::install(profile, project)?;
            Some("host-tuple")
        }
        Libraries::From(source) => {
            files::copy(&files::repository().join(addon::FOLDER), &folder)?;
            for (tags, library) in addon::libraries()? {
                let built = source.join(library.trim_start_matches("bin/"));
                files::copy(&built, &folder.join(library))
                    .with_context(|| format!("there is no library for {tags}"))?;
            }
            None
        }
    };
    files::copy(&files::repository().join("LICENSE"), &folder.join("LICENSE"))?;
    files::write(&folder.join("THIRD_PARTY_NOTICES"), notices::text(platform)?)
}

/// Writes the zip into a folder, and returns its path.
pub fn write(libraries: Libraries, folder: &Path) -> Result<PathBuf> {
    let stage = tempfile::tempdir()?;
    install(libraries, stage.path())?;
    // Godot's Asset Library strips the top folder from a zip that has only one.
    fs::create_dir(stage.path().join("textures"))?;
    let archive = folder.join(format!("tdm_importer-{}.zip", env!("CARGO_PKG_VERSION")));
    let mut zip = ZipWriter::new(File::create(&archive)?);
    // With a fixed time, the same files give the same zip.
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    for entry in WalkDir::new(stage.path()).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let name = entry.path().strip_prefix(stage.path())?;
        if entry.file_type().is_dir() {
            zip.add_directory_from_path(name, options)?;
        } else {
            zip.start_file_from_path(name, options)?;
            zip.write_all(&fs::read(entry.path())?)?;
        }
    }
    zip.finish()?;
    Ok(archive)
}
