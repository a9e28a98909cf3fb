//! Starts `editor/overrides/keeper.gd`, which keeps what scenes have tied to a map's entities, and writes files for it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use godot::classes::EditorPlugin;
use godot::prelude::*;
use tdm_core::host::write_atomically;
use tdm_core::report::{Kind, Place, Problem, Report};

use crate::project;
use crate::watcher::TdmWatcher;

const NAME: &str = "TdmOverrides";

/// Adds the keeper below the plugin.
pub fn register(plugin: &mut Gd<EditorPlugin>, watcher: &Gd<TdmWatcher>) -> Option<Gd<Node>> {
    let mut keeper = project::editor_script("overrides/keeper")?.try_to::<Gd<Node>>().ok()?;
    let write = Callable::from_fn("write_scene", |arguments| {
        let bytes: PackedByteArray = arguments[1].to();
        let written = write_scene(&project::on_disk(&arguments[0].to()), bytes.as_slice(), arguments[2].to());
        GString::from(&written.err().map(|error| error.to_string()).unwrap_or_default())
    });
    keeper.set_name(NAME);
    plugin.add_child(&keeper);
    keeper.call("start", vslice![plugin.clone(), watcher.clone(), write, project::data_file("").as_str()]);
    Some(keeper)
}

/// Updates the scenes that no longer fit their maps, and gives a report for each that could not be written.
pub fn unfitted_scenes(watcher: &Gd<TdmWatcher>) -> BTreeMap<String, Report> {
    let Some(mut keeper) = watcher.get_parent().and_then(|plugin| plugin.get_node_or_null(NAME)) else {
        return BTreeMap::new();
    };
    let report = |(file, cause): (Variant, Variant)| {
        let mut report = Report::default();
        report.add(Problem::new(Kind::Unfitted, &file.to_string(), Place::File, cause.to_string()));
        (file.to_string(), report)
    };
    keeper.call("unfitted_scenes", &[]).to::<VarDictionary>().iter_shared().map(report).collect()
}

/// The editor offers to discard an open scene whose file has become newer, so such a file is dated a second back. It
/// cannot keep its date, by which an export would take it for unchanged.
fn write_scene(file: &Path, bytes: &[u8], is_open: bool) -> io::Result<()> {
    let file = fs::canonicalize(file)?;
    let before = file.metadata()?;
    if before.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    write_atomically(&file, bytes)?;
    if is_open {
        File::options().write(true).open(&file)?.set_modified(before.modified()? - Duration::from_secs(1))?;
    }
    fs::set_permissions(&file, before.permissions())
}
