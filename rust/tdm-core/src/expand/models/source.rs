//! Finding the file that another game's model path stands for.

use std::io::ErrorKind;

use crate::assets::finder::Finder;
use crate::assets::game_files::GameFiles;
use crate::assets::models::IMPORTER;
use crate::definitions::MODEL_EXTENSIONS;
use crate::formats::model;
use crate::host::{Host, paths, text_resource};
use crate::scene::Value;
use crate::text;

pub enum Source {
    /// See [`super::Shown::File`].
    File { path: String, is_mesh: bool },
    /// A game's model, with the units per metre that we have imported it at, if we have.
    Game { path: String, imported_at: Option<f64> },
}

/// A scene of the project's own wins, whatever the extension in `reference`.
pub fn find(reference: &str, files: &GameFiles, host: &dyn Host) -> Option<Source> {
    let relative = reference.strip_prefix(paths::ROOT).unwrap_or(reference);
    let name = format!("{}{}", paths::folder_of(relative), paths::stem(relative));
    let in_models = |extensions: &[&str]| Finder::new(host).file("res://models", &name, extensions);
    let loose = |extensions: &[&str]| files.loose_file(&name, extensions).or_else(|| in_models(extensions));

    let own = Vec::from_iter(MODEL_EXTENSIONS.into_iter().filter(|extension| !model::EXTENSIONS.contains(extension)));
    if let Some(path) = loose(&own).filter(|path| host.check_loadable(path).is_ok()) {
        return Some(Source::File { is_mesh: paths::has_extension(&path, &["obj"]), path });
    }
    let mut extensions = model::EXTENSIONS;
    extensions.sort_by_key(|extension| !paths::has_extension(reference, &[extension]));
    loose(&extensions).or_else(|| files.file(&name, &extensions)).map(|path| of_game_file(path, host))
}

fn of_game_file(path: String, host: &dyn Host) -> Source {
    if paths::split_archive(&path).is_some() {
        return Source::Game { path, imported_at: None };
    }
    let import = host.check_loadable(&path).ok().and_then(|()| host.read(&format!("{path}.import")).ok());
    let sections = import.and_then(|bytes| text_resource::sections(&text::decode(&bytes)).ok()).unwrap_or_default();
    let stated = |key: &str| sections.iter().find_map(|section| section.body.get(key));
    let class = stated("type").and_then(Value::as_text).unwrap_or_default();
    match stated("importer").and_then(Value::as_text) {
        Some(IMPORTER) => {
            let units = stated("units_per_meter").and_then(Value::as_number).filter(|units| *units > 0.0);
            Source::Game { path, imported_at: units }
        }
        Some(_) if class == "PackedScene" || class.ends_with("Mesh") => {
            Source::File { path, is_mesh: class != "PackedScene" }
        }
        // A running game lists its own models, but has only the scenes that they were imported as.
        None if host.read(&path).is_err_and(|error| error.kind() == ErrorKind::NotFound) => {
            Source::File { path, is_mesh: false }
        }
        _ => Source::Game { path, imported_at: None },
    }
}
