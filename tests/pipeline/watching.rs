//! What the operating system tells the watcher, for each way in which programs save.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tdm_core::import::{Change, Changes};

use crate::importing::Disk;

/// Only there to end a hang.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watched {
    changes: Changes,
    disk: Disk,
}

impl Watched {
    fn new(files: &[&str]) -> Self {
        let disk = Disk::new();
        files.iter().for_each(|file| disk.write(file, "old"));
        // This is how Godot writes the project's folder.
        let root = disk.folder.path().display().to_string().replace('\\', "/") + "/";
        let project = Self { changes: Changes::watch(root.as_ref()).unwrap(), disk };
        if std::env::var_os("WINEPREFIX").is_some() {
            project.bring_in_again(files);
        }
        project
    }

    /// Wine, unlike Windows, watches only the folders that arrive after the watch has begun.
    fn bring_in_again(&self, files: &[&str]) {
        let outside = Disk::new();
        for folder in BTreeSet::from_iter(files.iter().filter_map(|file| Some(file.split_once('/')?.0))) {
            fs::rename(self.file(folder), outside.folder.path().join(folder)).unwrap();
            fs::rename(outside.folder.path().join(folder), self.file(folder)).unwrap();
        }
        self.write("ready");
        self.expect(&[file("ready")]);
    }

    fn file(&self, path: &str) -> PathBuf {
        self.disk.folder.path().join(path)
    }

    fn write(&self, path: &str) {
        fs::write(self.file(path), "new").unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.file(from), self.file(to)).unwrap();
    }

    /// Waits until all of `wanted` have come, and gives the others that came meanwhile.
    #[track_caller]
    fn expect(&self, wanted: &[Change]) -> Vec<Change> {
        let (start, mut seen) = (Instant::now(), Vec::new());
        while !wanted.iter().all(|change| seen.contains(change)) {
            assert!(start.elapsed() < PATIENCE, "{seen:?} lacks some of {wanted:?}");
            seen.extend(self.changes.take(PATIENCE).map(|(_, change)| change));
        }
        seen.retain(|change| !wanted.contains(change));
        seen
    }
}

fn file(path: &str) -> Change {
    Change::File(format!("res://{path}"))
}

#[test]
fn godots_temporary_files_count_only_for_what_others_import() {
    let project = Watched::new(&["a.map"]);
    // The first form is that of Linux and macOS, and the second that of Windows.
    for name in ["a.map.import-UAuU74", "a.map.import8315.tmp", "gun.md2.import-x0x0x0", "wall.png.import-UAuU74"] {
        project.write(name);
    }
    let others = project.expect(&[file("wall.png.import-UAuU74")]);
    assert!(!format!("{others:?}").contains(".import"), "{others:?}");
}

#[test]
fn every_way_of_saving_is_heard() {
    let project = Watched::new(&["maps/Höhle 1.map", "maps/b.map", "maps/c.map", "maps/d.map", "maps/e.map"]);
    project.write("maps/Höhle 1.map");
    project.expect(&[file("maps/Höhle 1.map")]);

    project.write("maps/b.map.tmp");
    project.rename("maps/b.map.tmp", "maps/b.map");
    project.expect(&[file("maps/b.map")]);

    project.rename("maps/c.map", "maps/c.bak");
    project.write("maps/c.map");
    project.expect(&[file("maps/c.map")]);

    fs::remove_file(project.file("maps/d.map")).unwrap();
    project.expect(&[file("maps/d.map")]);

    project.rename("maps/e.map", "maps/f.map");
    project.expect(&[file("maps/e.map"), file("maps/f.map")]);
}

#[test]
fn a_map_counts_as_saved_only_once_it_is_whole() {
    let project = Watched::new(&["a.map", "b.map", "c.tmp"]);
    let mut open = fs::File::create(project.file("a.map")).unwrap();
    open.write_all(b"half").unwrap();
    project.rename("b.map", "b.bak");
    project.write("last.png");
    assert!(!project.expect(&[file("last.png")]).contains(&Change::Saved));

    project.rename("c.tmp", "c.map");
    project.expect(&[file("c.map"), Change::Saved]);
    if cfg!(target_os = "linux") {
        project.write("between.png");
        project.expect(&[file("between.png")]);
        drop(open);
        project.expect(&[file("a.map"), Change::Saved]);
    }
}

#[test]
fn a_new_letter_case_is_heard() {
    let project = Watched::new(&["a.map"]);
    let Some(()) = crate::file_systems::respell(&project.file("a.map"), &project.file("A.map")) else { return };
    project.expect(&[file("a.map"), file("A.map")]);
}

#[test]
fn a_folder_that_is_moved_in_is_heard_and_then_watched() {
    let (project, outside) = (Watched::new(&[]), Disk::new());
    outside.write("pack/a.map", "old");
    fs::rename(outside.folder.path().join("pack"), project.file("pack")).unwrap();
    project.expect(&[Change::Folder("res://pack".into())]);
    // A second event shows that the watcher is done with the first.
    project.write("b.map");
    project.expect(&[file("b.map")]);
    project.write("pack/a.map");
    project.expect(&[file("pack/a.map")]);
}

/// Otherwise each import would ask for another check.
#[test]
fn what_godot_writes_or_ignores_is_not_heard() {
    let quiet = [".godot/a.scn", "drafts/a.map", "maps/a.map.import", "maps/a.gd.uid", "maps/.tmp1"];
    let project = Watched::new(&[&quiet[..], &["drafts/.gdignore", "maps/a.map"]].concat());
    // macOS also reports what happened just before the watch began.
    project.write("first.map");
    project.expect(&[file("first.map")]);

    quiet.iter().for_each(|path| project.write(path));
    fs::read(project.file("maps/a.map")).unwrap();
    // Windows reports a folder as changed when its entries are.
    project.disk.write("maps/b.map.import", "new");
    project.write("last.map");
    let mut others = project.expect(&[file("last.map")]);
    others.retain(|change| ![file("first.map"), Change::Saved].contains(change));
    assert_eq!(others, []);
}
