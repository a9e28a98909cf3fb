//! Handing a scene to `editor/post_import.gd`, which runs the user's script on it.

use std::fs;

use godot::classes::ProjectSettings;
use godot::prelude::*;
use tdm_core::host::{Folder, Host, paths};
use tdm_core::import;
use tdm_core::map::Text;

use crate::project;
use crate::workarounds;

/// `script` and the files that it brings in, each loaded as it is on disk now.
pub fn script_files(script: &str, host: &dyn Host, folder: &Folder) -> Vec<String> {
    let classes = ProjectSettings::singleton().get_global_class_list();
    let classes =
        classes.iter_shared().map(|class| ["class", "path"].map(|key| class.get_or_nil(key).to_string()).into());
    let files = import::script_files(script, &classes.collect(), host);
    let loaded = files.iter().filter(|file| paths::has_extension(file, &["gd", "tres", "res", "tscn", "scn", "json"]));
    workarounds::reload_changed(&Vec::from_iter(loaded.map(Text::from)), folder);
    files
}

/// The scene goes through a file because nodes made any other way lack the ids that inheriting scenes find them by.
pub fn run(script: &str, map: &str, scn: &[u8]) -> Result<Vec<u8>, String> {
    let runner = project::editor_script("post_import").ok_or("the addon's editor folder is missing")?;
    let path = project::data_file(&format!("tdm-post-import-{}.scn", std::process::id()));
    let file = project::on_disk(&GString::from(&path));
    let in_words = |error: std::io::Error| format!("{}: {error}", file.display());
    fs::write(&file, scn).map_err(in_words)?;
    let failure = runner.call("run", vslice![script, map, path.as_str()]).to_string();
    let result = if failure.is_empty() { fs::read(&file).map_err(in_words) } else { Err(failure) };
    fs::remove_file(&file).map_err(in_words)?;
    result
}
