//! Handing a scene to `editor/post_import.gd`, which runs func_godot's hooks and the user's script on it.

use std::fs;

use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;
use tdm_core::host::{Folder, Host, paths};
use tdm_core::import;
use tdm_core::map::Text;
use tdm_core::scene::{Object, Scene};

use crate::instantiate::Maker;
use crate::{project, variant, workarounds};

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
pub fn run(script: Option<&str>, map: &str, scn: &[u8]) -> Result<(Vec<u8>, Vec<String>), String> {
    let runner = project::editor_script("post_import").ok_or("the addon's editor folder is missing")?;
    let path = project::data_file(&format!("tdm-post-import-{}.scn", std::process::id()));
    let file = project::on_disk(&GString::from(&path));
    let in_words = |error: std::io::Error| format!("{}: {error}", file.display());
    fs::write(&file, scn).map_err(in_words)?;
    let failure = runner.call("run", vslice![script.unwrap_or_default(), map, path.as_str()]).to_string();
    let result = if failure.is_empty() { fs::read(&file).map_err(in_words) } else { Err(failure) };
    fs::remove_file(&file).map_err(in_words)?;
    let faults = runner.call("get", vslice!["hook_faults"]).to::<PackedStringArray>();
    Ok((result?, faults.as_slice().iter().map(GString::to_string).collect()))
}

/// Runs the hooks of the lights with these ids, and gives what they have made of each. Nodes need the main thread.
pub fn lamps_after_hooks(entities: &Scene, ids: &[u64]) -> Vec<Option<Object>> {
    let is_main = Os::singleton().get_thread_caller_id() == Os::singleton().get_main_thread_id();
    let Some(hooks) = is_main.then(|| project::editor_script("func_godot/hooks")).flatten() else { return Vec::new() };
    let root = Maker::default().scene(&entities.root);
    let lamps =
        hooks.call("lamps", vslice![root.clone(), PackedInt64Array::from_iter(ids.iter().map(|&id| id as i64))]);
    root.free();
    let copy = |lamp: Variant| {
        let lamp = lamp.try_to::<VarDictionary>().ok()?;
        let properties = lamp.iter_shared().map(|(name, value)| (variant::text(&name), variant::to_value(&value)));
        Some(Object { class: "Light3D".into(), properties: properties.collect() })
    };
    lamps.try_to::<VarArray>().unwrap_or_default().iter_shared().map(copy).collect()
}
