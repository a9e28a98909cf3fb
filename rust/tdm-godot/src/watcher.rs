//! Reimports maps when they or what they depend on are saved. Godot looks at files only when it regains focus.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use godot::classes::{Control, EditorFileSystem, EditorInterface, ProjectSettings};
use godot::prelude::*;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tdm_core::host::{Folder, paths};
use tdm_core::import::Burst;

use crate::staleness::{self, Imported};
use crate::workarounds::{self, QuickFrames};
use crate::{host, importer};

/// What Godot must import before a scene can refer to it.
const ASSET_EXTENSIONS: [&str; 17] = [
    "png", "jpg", "jpeg", "webp", "tga", "bmp", "svg", "hdr", "exr", "glb", "gltf", "fbx", "blend", "obj", "wav",
    "ogg", "mp3",
];

/// A child of the plugin.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
pub struct TdmWatcher {
    events: Option<(RecommendedWatcher, Receiver<(Instant, String)>)>,
    /// The files that changed since the last check.
    written: BTreeSet<String>,
    /// The assets that changed, which are imported along with the next map.
    assets: BTreeSet<String>,
    waiting: Option<(Burst, QuickFrames)>,
    has_checked_all: bool,
    is_editor_importing: bool,
    /// While it shows, frames run from within some other work of the editor's.
    progress_dialog: Option<Gd<Control>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for TdmWatcher {
    fn ready(&mut self) {
        self.events =
            watch().map_err(|error| godot_warn!("Maps will not be reimported on save, only on focus: {error}.")).ok();
        let window = self.base().get_tree().get_root();
        let dialogs = window.map(|window| window.find_children_ex("*").type_("ProgressDialog").owned(false).done());
        self.progress_dialog = dialogs.and_then(|dialogs| dialogs.front()?.try_cast().ok());
        let (this, mut files) = (self.to_gd(), files());
        ProjectSettings::singleton().connect("settings_changed", &this.callable("request_check"));
        files.connect("sources_changed", &this.callable("on_scanned"));
        files.connect("resources_reimporting", &this.callable("on_import").bind(vslice![true]));
        files.connect("resources_reimported", &this.callable("on_import").bind(vslice![false]));
    }

    fn process(&mut self, _delta: f64) {
        self.take_events();
        if self.waiting.as_ref().is_some_and(|(burst, _)| burst.is_over(Instant::now())) && !self.is_editor_busy() {
            self.reimport_stale();
        }
    }

    fn exit_tree(&mut self) {
        (self.events, self.waiting, self.progress_dialog) = (None, None, None);
    }
}

#[godot_api]
impl TdmWatcher {
    /// Files or settings have changed and then stayed quiet.
    #[signal]
    fn project_changed();

    /// The bytes that the library has allocated and not freed.
    #[cfg(debug_assertions)]
    #[func]
    fn heap_bytes(&self) -> i64 {
        crate::heap::bytes_in_use() as i64
    }

    #[func]
    fn request_check(&mut self) {
        self.wait_from(Instant::now());
    }

    /// The first scan finds what changed while Godot was closed, and later ones what the file watcher cannot see.
    #[func]
    fn on_scanned(&mut self, _any_changed: bool) {
        self.request_check();
        // `--import` quits in this frame.
        if !self.has_checked_all {
            self.reimport_stale();
        }
    }

    #[func]
    fn on_import(&mut self, paths: PackedStringArray, started: bool) {
        self.is_editor_importing = started;
        paths.as_slice().iter().for_each(|path| _ = self.assets.remove(&path.to_string()));
    }

    /// Imports what is out of date at once, and gives the maps among it. Nothing happens during a scan or an import.
    #[func]
    pub fn reimport_stale(&mut self) -> PackedStringArray {
        let mut files = files();
        if self.are_files_busy() {
            return PackedStringArray::new();
        }
        self.take_events();
        self.waiting = None;
        let written = std::mem::take(&mut self.written);
        let exists = |path: &&String| host::on_disk(&GString::from(*path)).is_file();
        self.assets.extend(written.iter().filter(|path| paths::has_extension(path, &ASSET_EXTENSIONS)).cloned());
        let (mut maps, mut new_maps) = (staleness::known_maps(), Vec::new());
        if !std::mem::replace(&mut self.has_checked_all, true) {
            maps.extend(files.get_filesystem().iter().flat_map(staleness::maps_in));
        }
        for path in written.iter().filter(|path| paths::has_extension(path, &importer::EXTENSIONS)).filter(exists) {
            if exists(&&format!("{path}.import")) { &mut maps } else { &mut new_maps }.push(path.clone());
        }
        maps.sort();
        maps.dedup();

        // The engine runs frames from here on, and each calls this node again.
        self.is_editor_importing = true;
        let assets: Vec<String> = self.assets.iter().filter(exists).cloned().collect();
        let mut reentrant = self.base_mut();
        host::retry_failed_scripts();
        let stale = [staleness::stale_among(&maps), new_maps].concat();
        if !stale.is_empty() {
            workarounds::reimport_undrawn(&mut files, &assets.iter().chain(&stale).map(GString::from).collect());
        }
        reentrant.emit_signal("project_changed", &[]);
        drop(reentrant);
        self.is_editor_importing = false;
        stale.iter().filter(|path| Imported::at(path).is_some()).map(GString::from).collect()
    }
}

impl TdmWatcher {
    /// Whether the editor is scanning, importing, or in the middle of anything else that shows its progress.
    pub fn is_editor_busy(&mut self) -> bool {
        self.progress_dialog.as_ref().is_some_and(|dialog| dialog.is_visible()) || self.are_files_busy()
    }

    fn are_files_busy(&mut self) -> bool {
        self.is_editor_importing || {
            let _reentrant = self.base_mut();
            workarounds::is_scanning(&mut files())
        }
    }

    fn take_events(&mut self) {
        while let Some((time, path)) = self.events.as_ref().and_then(|(_, events)| events.try_recv().ok()) {
            self.written.insert(path);
            self.wait_from(time);
        }
    }

    fn wait_from(&mut self, time: Instant) {
        self.waiting.get_or_insert_with(|| (Burst { first: time, latest: time }, QuickFrames::start())).0.latest = time;
    }
}

pub fn files() -> Gd<EditorFileSystem> {
    EditorInterface::singleton().get_resource_filesystem().expect("the editor has a file system")
}

/// Sends the project path of each file that is written, renamed or removed, unless Godot ignores it.
fn watch() -> notify::Result<(RecommendedWatcher, Receiver<(Instant, String)>)> {
    let root = host::on_disk(&paths::ROOT.into());
    let (project, (sender, receiver)) = (Folder::new(&root), mpsc::channel());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_))) else { return };
        let paths = event.paths.iter().filter_map(|file| project.project_path(file));
        paths
            .filter(|path| !paths::has_extension(path, &["import", "uid"]) && !project.is_ignored(path))
            .for_each(|path| _ = sender.send((Instant::now(), path)));
    })?;
    watcher.watch(&root, RecursiveMode::Recursive)?;
    Ok((watcher, receiver))
}
