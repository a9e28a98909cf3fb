//! Hearing from the operating system what changes in the project's folder.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::formats;
use crate::host::{Folder, paths};

/// Its paths are project paths that Godot does not ignore.
#[derive(Debug, PartialEq, Eq)]
pub enum Change {
    /// Written, renamed or removed.
    File(String),
    /// The map of the last [`Change::File`] is whole: it was renamed into place, or closed, which only Linux tells.
    Saved,
    /// Made or moved here. What it already holds has no events of its own.
    Folder(String),
    /// Events were lost, so anything may have changed.
    Unknown,
}

/// The changes since it was made.
pub struct Changes {
    _watcher: RecommendedWatcher,
    receiver: Receiver<(Instant, Change)>,
}

impl Changes {
    /// Starts to watch the project in the folder `root`.
    pub fn watch(root: &Path) -> notify::Result<Self> {
        let (project, (sender, receiver)) = (Folder::new(root), mpsc::channel());
        let pass_on = move |event| {
            changes_in(event, &project).into_iter().for_each(|change| _ = sender.send((Instant::now(), change)));
        };
        // On Linux each file that an import reads would otherwise wake the watcher's thread twice.
        let writes = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let mut watcher = RecommendedWatcher::new(pass_on, writes)?;
        watcher.watch(root, RecursiveMode::Recursive)?;
        Ok(Self { _watcher: watcher, receiver })
    }

    /// The oldest that has not been taken, and when it came. If there is none, this waits for up to `patience`.
    pub fn take(&self, patience: Duration) -> Option<(Instant, Change)> {
        self.receiver.recv_timeout(patience).ok()
    }
}

fn changes_in(event: notify::Result<Event>, project: &Folder) -> Vec<Change> {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else { return vec![Change::Unknown] };
    let is_closed = event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
    let ends_save = is_closed || matches!(event.kind, EventKind::Modify(ModifyKind::Name(_)));
    let is_saved = |path: &str| ends_save && formats::is_map(path) && project.locate(path).is_file();
    let arrives = matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
    let paths = event.paths.iter().filter_map(|file| project.project_path(file));
    paths
        .filter(|path| !paths::has_extension(path, &["import", "uid"]) && !project.is_ignored(path))
        .filter(|path| !is_left_by_our_import(path))
        .flat_map(|path| match project.locate(&path).is_dir() {
            // Windows also reports a folder whenever its entries change, and those have events of their own.
            true => Vec::from_iter(arrives.then_some(Change::Folder(path))),
            false if is_saved(&path) => vec![Change::File(path), Change::Saved],
            false if is_closed => Vec::new(),
            false => vec![Change::File(path)],
        })
        .collect()
}

/// Whether Godot writes this on the way to the `.import` file of a map or a game's model. As a change, it would have
/// an import that failed tried again at once, without end.
fn is_left_by_our_import(path: &str) -> bool {
    let is_temporary = |end: &str| end.starts_with('-') && end.len() == "-XXXXXX".len() || end.ends_with(".tmp");
    let is_ours = |source| formats::is_map(source) || formats::model::is_model(source);
    path.rsplit_once(".import").is_some_and(|(source, end)| is_ours(source) && is_temporary(end))
}
