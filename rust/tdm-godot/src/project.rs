//! Where things are in the open project.

use std::path::PathBuf;

use godot::classes::{EditorFileSystem, EditorInterface, FileAccess, ProjectSettings, ResourceLoader, ResourceUid};
use godot::prelude::*;
use tdm_core::host::paths;

/// The importer's name, which each map's `.import` file holds.
pub const IMPORTER: &str = "tdm.scene";
pub const EXTENSION: &str = "res://addons/tdm_importer/tdm_importer.gdextension";

/// The library loads from any folder, but imported scenes name the addon's scripts by their paths.
pub fn is_in_place() -> bool {
    FileAccess::file_exists(EXTENSION)
}

/// A file in the folder where Godot keeps what it derives from the project.
pub fn data_file(name: &str) -> String {
    let hidden = ProjectSettings::singleton().get_setting("application/config/use_hidden_project_data_directory");
    format!("res://{}/{name}", if hidden.booleanize() { ".godot" } else { "godot" })
}

/// Where a `res://` or `user://` path is on disk.
pub fn on_disk(path: &GString) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}

/// The resource at `path`, whatever its class. A typed load gives the loaders a hint that scripts do not answer to.
pub fn load(path: &str) -> Option<Gd<Resource>> {
    ResourceLoader::singleton().load(path)
}

/// The path that a `uid://` stands for.
pub fn path_of_uid(reference: &str) -> Option<String> {
    let uids = ResourceUid::singleton();
    let id = uids.text_to_id(reference);
    uids.has_id(id).then(|| uids.get_id_path(id).to_string())
}

/// An instance of one of the addon's editor scripts. They are compiled only when first needed.
pub fn editor_script(name: &str) -> Option<Variant> {
    Some(load(&format!("{}/editor/{name}.gd", paths::ADDON))?.call("new", &[]))
}

pub fn files() -> Gd<EditorFileSystem> {
    EditorInterface::singleton().get_resource_filesystem().expect("the editor has a file system")
}
