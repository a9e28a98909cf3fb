//! Copying the configuration to where TrenchBroom looks for it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Map, Value};

use super::{FOLDER, models, name};
use crate::editors::{Game, Scope, write_if_changed};
use crate::host::{Folder, paths};
use crate::report::{Kind, Place, Problem, Report};
use crate::text;

/// The file in an installed folder that holds the path of its project.
const OWNER: &str = "tdm_project.txt";

impl Game {
    /// Brings the copy in TrenchBroom's `user_folder` up to date, and tells TrenchBroom where the project is.
    ///
    /// Only [`Scope::All`] makes a copy where this project has none. Returns the copy's folder.
    pub fn install(&self, project: &Folder, user_folder: &Path, scope: Scope, report: &mut Report) -> Option<PathBuf> {
        let mut complain = |kind, path: &Path, cause: String| {
            report.add(Problem::new(kind, &path.to_string_lossy(), Place::File, cause));
        };
        let (source, games) = (project.locate(FOLDER), user_folder.join("games"));
        let root = project.locate(paths::ROOT).components().collect::<PathBuf>().to_string_lossy().into_owned();
        let is_link =
            |folder: &Path| folder.canonicalize().is_ok_and(|real| source.canonicalize().is_ok_and(|it| it == real));
        let is_ours =
            |folder: &PathBuf| is_link(folder) || fs::read(folder.join(OWNER)).is_ok_and(|it| it == root.as_bytes());
        let installed = fs::read_dir(&games).into_iter().flatten().flatten().map(|entry| entry.path()).find(is_ours);
        let folder = installed.or_else(|| (scope == Scope::All).then(|| games.join(folder_name(self))))?;
        if !is_link(&folder) {
            if folder.exists() && !folder.join(OWNER).exists() {
                complain(
                    Kind::NotOurs,
                    &folder,
                    "TDM Importer did not make this folder, so it is left as it is".into(),
                );
                return None;
            }
            let owned = write_if_changed(&folder.join(OWNER), root.as_bytes());
            if let Err(error) = owned.and_then(|()| mirror(&source, &project.locate(&models::folder()), &folder)) {
                complain(Kind::Unwritable, &folder, format!("it cannot be written: {error}"));
                return None;
            }
        }
        let preferences = user_folder.join("Preferences.json");
        if let Err(error) = set_game_path(&preferences, &name(self), &root, scope) {
            complain(Kind::GamePathNotSet, &preferences, format!("the game path is not set: {error}"));
        }
        Some(folder)
    }
}

/// func_godot's configuration may have the game's plain name.
fn folder_name(game: &Game) -> String {
    format!(
        "{} (TDM Importer)",
        name(game).replace(|letter: char| !letter.is_alphanumeric() && letter != ' ', "_").trim()
    )
}

/// TrenchBroom finds the models through the game path, so those are `skipped`.
fn mirror(source: &Path, skipped: &Path, copy: &Path) -> io::Result<()> {
    let is_wanted = |entry: &walkdir::DirEntry| entry.path() != skipped && entry.file_name() != ".gdignore";
    for entry in walkdir::WalkDir::new(source).into_iter().filter_entry(is_wanted) {
        let entry = entry?;
        if let Some(inside) = entry.path().strip_prefix(source).ok().filter(|_| entry.file_type().is_file()) {
            write_if_changed(&copy.join(inside), &fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

/// Only [`Scope::All`] replaces a path that is set. TrenchBroom reads the file again when it changes.
fn set_game_path(file: &Path, game: &str, root: &str, scope: Scope) -> io::Result<()> {
    let mut preferences: Map<String, Value> = match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Map::new(),
        bytes => serde_json::from_str(&text::decode(&bytes?))?,
    };
    let key = format!("Games/{game}/Path");
    if preferences.get(&key).is_some_and(|set| scope == Scope::Ours || set == root) {
        return Ok(());
    }
    preferences.insert(key, root.into());
    // The file may be a link into the user's dotfiles.
    write_if_changed(&file.canonicalize().unwrap_or(file.into()), &serde_json::to_vec_pretty(&preferences)?)
}
