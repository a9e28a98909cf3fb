//! Reimports maps when they or what they depend on are saved. Godot looks at files only when it regains focus.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use godot::classes::{Control, EditorInterface, ProjectSettings, ResourceLoader};
use godot::prelude::*;
use tdm_core::assets::{self, Reader};
use tdm_core::formats;
use tdm_core::host::{Folder, paths};
use tdm_core::import::{Backlog, Burst, Change, Changes, Share};

use crate::baking::{FinalLight, OVEN};
use crate::host::{self, ProjectHost};
use crate::project;
use crate::project::files;
use crate::staleness::{self, Imported};
use crate::workarounds::{self, QuickFrames};

/// The wait before an import that could not be written is tried again. It doubles at each failure.
const FIRST_RETRY: Duration = Duration::from_secs(1);

/// A child of the plugin.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
pub struct TdmWatcher {
    changes: Option<Changes>,
    /// The files that changed since the last check, and the folders that arrived.
    written: BTreeSet<String>,
    folders: BTreeSet<String>,
    has_lost_changes: bool,
    /// The assets that changed, which are imported along with the next map.
    assets: BTreeSet<String>,
    waiting: Option<(Burst, QuickFrames)>,
    backlog: Backlog,
    /// It is there while the backlog is being worked through.
    working: Option<QuickFrames>,
    /// It is there while light is being baked.
    baking: Option<QuickFrames>,
    /// When to repeat the imports that could not be written, and the wait that leads up to that.
    retry: Option<(Instant, Duration)>,
    has_started: bool,
    /// Whether every map that Godot knows has been looked at since the last scan that was needed.
    knows_all_maps: bool,
    is_editor_importing: bool,
    /// While it shows, frames run from within some other work of the editor's.
    progress_dialog: Option<Gd<Control>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for TdmWatcher {
    fn ready(&mut self) {
        self.watch();
        // The other nodes have had their frame by the time that this one waits for a save.
        self.base_mut().set_process_priority(i32::MAX);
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
        self.take_events(Duration::ZERO);
        self.retry_unwritten();
        self.tend_oven();
        self.take_events(workarounds::idle_sleep(&self.base().get_tree()));
        let is_due = self.waiting.as_ref().map(|(burst, _)| burst.is_over(Instant::now()));
        // While files are being written, the backlog waits too.
        if !is_due.unwrap_or(self.working.is_some()) || self.is_editor_busy() {
            return;
        }
        if is_due.is_some() {
            if self.scan_if_needed() {
                return;
            }
            self.begin_check();
        }
        self.work(Share::Frame);
    }

    fn exit_tree(&mut self) {
        (self.changes, self.waiting, self.working, self.progress_dialog) = (None, None, None, None);
        self.baking = None;
    }
}

#[godot_api]
impl TdmWatcher {
    /// Files or settings have changed and then stayed quiet, and the maps have caught up with them.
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
        self.wait_from(Instant::now(), false);
    }

    /// The first scan finds what changed while Godot was closed, and later ones what the file watcher cannot see.
    #[func]
    fn on_scanned(&mut self, _any_changed: bool) {
        self.request_check();
        // `--import` quits in this frame.
        if !std::mem::replace(&mut self.has_started, true) && workarounds::is_unattended() {
            self.reimport_stale();
        }
    }

    #[func]
    fn on_import(&mut self, paths: PackedStringArray, started: bool) {
        self.is_editor_importing = started;
        for path in paths.as_slice().iter().map(GString::to_string) {
            self.assets.remove(&path);
            if self.backlog.stale.remove(&path) {
                self.backlog.unchecked.insert(path);
            }
        }
    }

    /// Imports all that is out of date at once, with its final light, and gives the maps among it. Nothing happens
    /// during a scan or an import.
    #[func]
    pub fn reimport_stale(&mut self) -> PackedStringArray {
        let _final = FinalLight::insist();
        self.catch_up(Share::All).iter().filter(|path| Imported::at(path).is_some()).map(GString::from).collect()
    }
}

impl TdmWatcher {
    /// Imports those of `maps` that are out of date at once. The others follow in later frames.
    pub fn reimport_now(&mut self, maps: Vec<String>) {
        self.backlog.urgent.extend(maps);
        self.catch_up(Share::Urgent);
    }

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

    fn catch_up(&mut self, share: Share) -> Vec<String> {
        if self.are_files_busy() {
            return Vec::new();
        }
        self.take_events(Duration::ZERO);
        self.begin_check();
        self.work(share)
    }

    /// Godot learns of a new folder or a moved file only from a scan, whose end requests another check.
    fn scan_if_needed(&mut self) -> bool {
        let project = ProjectHost::new().folder;
        let arrived = std::mem::take(&mut self.folders)
            .into_iter()
            .flat_map(|folder| Vec::from_iter(project.files_below(&folder)));
        let arrived = Vec::from_iter(arrived.filter(|path| is_importable(path) && !project.is_ignored(path)));
        let moves = Vec::from_iter(self.written.iter().chain(&arrived).filter_map(|path| moved_to(path, &project)));
        if arrived.is_empty()
            && moves.is_empty()
            && !self.has_lost_changes
            && !self.written.iter().any(|path| needs_scan(path))
        {
            return false;
        }
        if std::mem::take(&mut self.has_lost_changes) {
            // The folders that arrived meanwhile are not watched.
            self.watch();
        }
        // The scan imports these, unless they are in a folder that Godot passes over.
        self.written.retain(|path| !needs_scan(path) && !moves.iter().any(|(_, to)| to == path));
        (self.knows_all_maps, self.is_editor_importing) = (false, true);
        let reentrant = self.base_mut();
        for (from, to) in BTreeSet::from_iter(moves) {
            project::editor_script("moved_map").inspect(|script| _ = script.call("follow", vslice![from, to]));
        }
        files().scan();
        drop(reentrant);
        self.is_editor_importing = false;
        true
    }

    /// Puts every map into the backlog.
    fn begin_check(&mut self) {
        // What needs a scan waits for a frame that can start one.
        let (unscanned, written): (BTreeSet<_>, _) =
            std::mem::take(&mut self.written).into_iter().partition(|path| needs_scan(path));
        self.written = unscanned;
        if self.written.is_empty() && self.folders.is_empty() && !self.has_lost_changes {
            self.waiting = None;
        }
        self.assets.extend(written.iter().filter(|path| assets::reader_of(path) == Some(Reader::Engine)).cloned());
        let backlog = &mut self.backlog;
        backlog.unchecked.extend(staleness::known_maps());
        if !std::mem::replace(&mut self.knows_all_maps, true) {
            backlog.unchecked.extend(files().get_filesystem().iter().flat_map(staleness::imports_in));
        }
        let project = ProjectHost::new().folder;
        for path in written.into_iter().filter(|path| formats::is_map(path) && project.has_file(path)) {
            if exists(&format!("{path}.import")) { &mut backlog.unchecked } else { &mut backlog.stale }
                .insert(path.clone());
            backlog.urgent.insert(path);
        }
        backlog.unchecked.retain(|path| !backlog.stale.contains(path));
        self.working.get_or_insert_with(QuickFrames::start);
        self.is_editor_importing = true;
        let reentrant = self.base_mut();
        host::retry_failed_scripts();
        drop(reentrant);
        self.is_editor_importing = false;
    }

    /// Checks and imports a share of the backlog, and gives the maps that were imported.
    fn work(&mut self, share: Share) -> Vec<String> {
        // The engine runs frames from here on, and each calls this node again.
        self.is_editor_importing = true;
        let (unchecked, time) = self.backlog.to_check(share);
        let reentrant = self.base_mut();
        let checked = staleness::check(&unchecked, time);
        drop(reentrant);
        let had_stale = !self.backlog.stale.is_empty();
        for (path, is_stale) in checked {
            self.backlog.unchecked.remove(path);
            self.backlog.stale.extend(is_stale.then(|| path.clone()));
        }
        if !had_stale && self.backlog.stale.len() > 1 {
            self.backlog.urgent.extend(open_maps());
        }
        let mut stale = self.backlog.take_stale(share, staleness::import_time);
        let project = ProjectHost::new().folder;
        stale.retain(|path| project.has_file(path));
        if !stale.is_empty() {
            let assets = self.assets.iter().filter(|path| project.has_file(path));
            let paths = assets.chain(&stale).map(GString::from).collect();
            let _reentrant = self.base_mut();
            workarounds::reimport_undrawn(&mut files(), &paths);
        }
        if self.backlog.is_empty() {
            (self.backlog, self.working) = (Backlog::default(), None);
            self.base_mut().emit_signal("project_changed", &[]);
        }
        self.is_editor_importing = false;
        stale
    }

    /// Once no map waits for its import, starts the next bake or has the map imported whose bake is done.
    fn tend_oven(&mut self) {
        if self.is_editor_importing || !self.backlog.stale.is_empty() {
            return;
        }
        self.baking = OVEN.is_busy().then(QuickFrames::sparing);
        if let Some(map) = OVEN.poll() {
            self.backlog.unchecked.insert(map);
            self.working.get_or_insert_with(QuickFrames::start);
        }
    }

    fn retry_unwritten(&mut self) {
        let now = Instant::now();
        match self.retry {
            _ if self.is_editor_importing => {}
            _ if !staleness::any_unwritten() => self.retry = None,
            None => self.retry = Some((now + FIRST_RETRY, FIRST_RETRY)),
            Some((due, wait)) if due <= now => {
                self.retry = Some((now + wait * 2, wait * 2));
                self.request_check();
            }
            Some(_) => {}
        }
    }

    fn watch(&mut self) {
        let warn = |error| godot_warn!("Maps will not be reimported on save, only on focus: {error}.");
        self.changes = Changes::watch(&project::on_disk(&paths::ROOT.into())).map_err(warn).ok();
    }

    /// If there are none, this waits for up to `patience`.
    fn take_events(&mut self, mut patience: Duration) {
        while let Some((time, change)) = self.changes.as_ref().and_then(|changes| changes.take(patience)) {
            patience = Duration::ZERO;
            self.wait_from(time, change == Change::Saved);
            match change {
                Change::File(path) => _ = self.written.insert(path),
                Change::Folder(path) => _ = self.folders.insert(path),
                Change::Unknown => self.has_lost_changes = true,
                Change::Saved => {}
            }
        }
    }

    fn wait_from(&mut self, time: Instant, ends_in_save: bool) {
        let new = Burst { first: time, latest: time, ends_in_save };
        let (burst, _) = self.waiting.get_or_insert_with(|| (new, QuickFrames::start()));
        *burst = Burst { first: burst.first, ..new };
    }
}

fn exists(path: &str) -> bool {
    project::on_disk(&path.into()).is_file()
}

fn is_importable(path: &str) -> bool {
    formats::is_map(path) || assets::reader_of(path) == Some(Reader::Engine)
}

/// Whether this is a map or an asset in a folder that Godot has not seen.
fn needs_scan(path: &str) -> bool {
    is_importable(path) && files().get_filesystem_path(paths::folder_of(path)).is_none() && exists(path)
}

/// Where the map at `path` came from, and `path`, if it was moved here with its `.import` file.
fn moved_to(path: &str, project: &Folder) -> Option<(String, String)> {
    let is_map = formats::is_map(path) && project.has_file(path);
    let from = is_map.then(|| Imported::at(path)).flatten()?.source;
    (!project.has_file(&from)).then(|| (from, path.into()))
}

/// The files that the open scenes refer to, their maps among them.
fn open_maps() -> Vec<String> {
    let scenes = EditorInterface::singleton().get_open_scenes().to_vec();
    let saved = scenes.into_iter().filter(|scene| exists(&scene.to_string()));
    let entries = saved.flat_map(|scene| ResourceLoader::singleton().get_dependencies(&scene).to_vec());
    entries.filter_map(|entry| Some(entry.to_string().rsplit("::").next()?.into())).collect()
}
