//! Where the engine needs coaxing, each with its reason.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use godot::classes::notify::NodeNotification;
use godot::classes::resource_loader::CacheMode;
use godot::classes::{DisplayServer, EditorFileSystem, Os, RenderingServer, ResourceLoader, SceneTree, Time};
use godot::prelude::*;
use parking_lot::Mutex;
use tdm_core::host::{Folder, paths};
use tdm_core::map::Text;

/// An unfocused editor sleeps 100 ms between frames. While any of these lives, frames are short.
pub struct QuickFrames {
    /// In microseconds.
    sleep: i32,
}

thread_local! {
    /// The sleeps of those that live, which end in any order, and the one that the editor wants.
    static QUICK: RefCell<(Vec<i32>, i32)> = const { RefCell::new((Vec::new(), 0)) };
    /// The main window's viewport, while a reimport keeps it from being drawn.
    static UNDRAWN: Cell<Option<Rid>> = const { Cell::new(None) };
}

impl QuickFrames {
    pub fn start() -> Self {
        Self::with_sleep(2000)
    }

    /// For waiting on other threads, from which the shortest frames would take most of a core.
    pub fn sparing() -> Self {
        Self::with_sleep(12_000)
    }

    fn with_sleep(sleep: i32) -> Self {
        Self::change(|sleeps| sleeps.push(sleep));
        Self { sleep }
    }

    fn change(edit: impl FnOnce(&mut Vec<i32>)) {
        let mut os = Os::singleton();
        QUICK.with_borrow_mut(|(sleeps, wanted)| {
            let shortest = |sleeps: &[i32], wanted: i32| sleeps.iter().copied().fold(wanted, i32::min);
            let current = os.get_low_processor_usage_mode_sleep_usec();
            // If the editor gained or lost focus meanwhile, it has set the sleep it wants.
            if sleeps.is_empty() || current != shortest(sleeps, *wanted) {
                *wanted = current;
            }
            edit(sleeps);
            os.set_low_processor_usage_mode_sleep_usec(shortest(sleeps, *wanted));
        });
    }
}

impl Drop for QuickFrames {
    fn drop(&mut self) {
        let own = |sleeps: &[i32]| sleeps.iter().position(|&sleep| sleep == self.sleep);
        Self::change(|sleeps| _ = own(sleeps).map(|at| sleeps.swap_remove(at)));
    }
}

/// How long an unfocused editor with nothing to draw is about to sleep, and otherwise zero. Nothing can wake it from that
/// sleep, but it sleeps only for what is left of the frame, so the time can be spent waiting for something instead.
pub fn idle_sleep(tree: &Gd<SceneTree>) -> Duration {
    /// Shorter sleeps belong to an editor in use, whose input must not wait.
    const LONG: Duration = Duration::from_millis(40);
    let os = Os::singleton();
    let sleep = Duration::from_micros(os.get_low_processor_usage_mode_sleep_usec().try_into().unwrap_or(0));
    // For a screen reader, the engine ends its sleep at any input.
    let sleeps = sleep >= LONG && os.is_in_low_processor_usage_mode() && !tree.is_accessibility_enabled();
    let draws = || RenderingServer::singleton().has_changed() && DisplayServer::singleton().window_can_draw();
    if sleeps && !draws() { sleep } else { Duration::ZERO }
}

/// A reimport runs 13 frames to show its progress, however short it is. This keeps them brief and undrawn.
pub fn reimport_undrawn(files: &mut Gd<EditorFileSystem>, paths: &PackedStringArray) {
    let (_quick, mut rendering) = (QuickFrames::start(), RenderingServer::singleton());
    let draws = rendering.is_render_loop_enabled();
    rendering.set_render_loop_enabled(false);
    // Without the render loop the engine still draws while any rendering device has resources left to free.
    let window = files.get_tree().get_root().map(|window| window.get_viewport_rid());
    UNDRAWN.set(window);
    set_window_drawn(false);
    // For a file that it knows, Godot would load the whole outdated scene only to list its groups.
    let unknown = Vec::from_iter(paths.as_slice().iter().filter(|path| files.get_file_type(*path).is_empty()));
    unknown.into_iter().for_each(|path| files.update_file(path));
    files.reimport_files(paths);
    set_window_drawn(true);
    UNDRAWN.set(None);
    rendering.set_render_loop_enabled(draws);
}

/// Whether the editor may quit as soon as it has scanned the project, or has nobody to wait for it. Godot keeps its
/// own options from scripts.
pub fn is_unattended() -> bool {
    let quits = |argument: &str| ["--import", "--quit", "--export-"].iter().any(|start| argument.starts_with(start));
    DisplayServer::singleton().get_name() == "headless"
        || std::env::args_os().any(|argument| quits(&argument.to_string_lossy()))
}

/// Runs `draw`, which shows something even in the middle of [`reimport_undrawn`].
pub fn drawing(draw: impl FnOnce()) {
    set_window_drawn(true);
    draw();
    set_window_drawn(false);
}

fn set_window_drawn(drawn: bool) {
    if let Some(window) = UNDRAWN.get() {
        // Making a thumbnail switches it on, and to do that twice is an error.
        RenderingServer::singleton().viewport_set_active(window, false);
        RenderingServer::singleton().viewport_set_active(window, drawn);
    }
}

/// Whether a scan is under way. `is_scanning` turns false when the scan's thread ends, but its results replace the known
/// files only when the file system is next processed. Until then `scan` does nothing and `update_file` is lost, and
/// nothing tells that state. So this has the results applied at once, which can import files and run frames.
pub fn is_scanning(files: &mut Gd<EditorFileSystem>) -> bool {
    if files.is_scanning() {
        return true;
    }
    let known = |files: &Gd<EditorFileSystem>| files.get_filesystem().map(|root| root.instance_id());
    let before = known(files);
    files.notify(NodeNotification::PROCESS);
    // Whoever hears of the results may have started the next scan.
    known(files) != before
}

/// The editor keeps its copy of a script or scene that another program has changed until it regains focus. This reloads
/// those of `files`, bases first, that were written since we last looked or since the start, and says whether any were.
pub fn reload_changed(files: &[Text], project: &Folder) -> bool {
    static SEEN: Mutex<BTreeMap<Text, SystemTime>> = Mutex::new(BTreeMap::new());
    // A script must not change under the main thread's feet, so a preview's thread waits for the watcher to do this.
    if Os::singleton().get_thread_caller_id() != Os::singleton().get_main_thread_id() {
        return false;
    }
    let started = SystemTime::now() - Duration::from_millis(Time::singleton().get_ticks_msec());
    let mut any = false;
    for file in files {
        let Ok(written) = project.locate(file).metadata().and_then(|metadata| metadata.modified()) else { continue };
        any |= SEEN.lock().insert(file.clone(), written).map_or(written > started, |seen| seen != written);
        // The editor reloads an assembly by itself.
        if any && !paths::has_extension(file, &["dll"]) {
            reload(file);
        }
    }
    any
}

/// Makes the editor read a script or scene from its file again.
pub fn reload(file: &str) {
    // A script has one instance whatever the mode, and only this one makes Godot read its file again.
    let mode = if paths::has_extension(file, &["gd"]) { CacheMode::IGNORE } else { CacheMode::REPLACE };
    ResourceLoader::singleton().load_ex(file).cache_mode(mode).done();
}
