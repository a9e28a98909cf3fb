//! Whether the project's maps are fit to ship, for `editor/check.gd` and for an export.

use std::collections::BTreeMap;
use std::fs;

use godot::classes::object::ConnectFlags;
use godot::classes::{ConfigFile, EditorPlugin, Os};
use godot::global::Error;
use godot::prelude::*;
use tdm_core::import;
use tdm_core::report::Report;

use crate::overrides;
use crate::project;
use crate::staleness::{self, Imported};
use crate::watcher::TdmWatcher;

/// `editor/check.gd` starts the editor with this, followed by the file that it expects the verdict in.
const ARGUMENT: &str = "--tdm-check=";

/// Checks the project once the editor has imported it, if that is what the editor was started for.
pub fn register(plugin: &mut Gd<EditorPlugin>, watcher: &Gd<TdmWatcher>) {
    let arguments = Vec::from_iter(Os::singleton().get_cmdline_user_args().as_slice().iter().map(GString::to_string));
    if let Some(file) = arguments.iter().find_map(|argument| argument.strip_prefix(ARGUMENT)) {
        let strict = arguments.iter().any(|argument| argument == "--strict");
        let check = Gd::from_object(TdmCheck { file: file.into(), strict, watcher: Some(watcher.clone()) });
        plugin.add_child(&check);
        project::files().connect_flags("sources_changed", &check.callable("run"), ConnectFlags::ONE_SHOT);
    }
}

/// A child of the plugin.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
struct TdmCheck {
    file: String,
    strict: bool,
    watcher: Option<Gd<TdmWatcher>>,
}

#[godot_api]
impl TdmCheck {
    #[func]
    fn run(&self, _any_changed: bool) {
        let Some(watcher) = &self.watcher else { return };
        let verdict = verdict(&all_maps(watcher), &overrides::unfitted_scenes(watcher), self.strict);
        if let Err(error) = fs::write(&self.file, verdict.to_string()) {
            godot_error!("{} cannot be written: {error}", self.file);
        }
    }
}

/// Imports what is out of date, and gives the report of each map.
pub fn all_maps(watcher: &Gd<TdmWatcher>) -> BTreeMap<String, Report> {
    // A run from the command line gets here before the watcher's first check.
    watcher.clone().call("reimport_stale", &[]);
    let mut maps = Vec::from_iter(project::files().get_filesystem().iter().flat_map(staleness::maps_in));
    maps.retain(|path| !has_another_importer(path));
    let stale = staleness::stale_among(&maps);
    let audit = |path: String| {
        let save_path = Imported::at(&path).map(|imported| project::on_disk(&imported.save_path));
        let report = import::audit(&path, save_path.as_deref(), stale.contains(&path));
        (path, report)
    };
    maps.into_iter().map(audit).collect()
}

/// "Keep File" and "Skip File" count as importers.
fn has_another_importer(path: &str) -> bool {
    let mut file = ConfigFile::new_gd();
    file.load(&format!("{path}.import")) == Error::OK
        && file.has_section_key("remap", "importer")
        && file.get_value("remap", "importer").stringify() != project::IMPORTER
}

fn verdict(maps: &BTreeMap<String, Report>, scenes: &BTreeMap<String, Report>, strict: bool) -> serde_json::Value {
    let faulty = maps.iter().chain(scenes).filter(|(_, report)| !report.passes(true));
    let listings = faulty.map(|(path, report)| report.listing(path));
    let failed = maps.values().filter(|report| !report.passes(strict)).count();
    let mut text = format!("{}Maps checked: {}, failed: {failed}", String::from_iter(listings), maps.len());
    if !scenes.is_empty() {
        text += &format!("\nScenes that no longer fit their maps: {}", scenes.len());
    }
    serde_json::json!({"text": text, "passed": failed == 0 && scenes.is_empty()})
}
