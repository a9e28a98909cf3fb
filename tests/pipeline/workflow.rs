//! What surrounds a build: its progress, and the documentation of its settings.

use std::cell::RefCell;
use std::rc::Rc;

use tdm_core::options::SETTINGS;
use tdm_core::progress;

use crate::project::*;

#[test]
fn the_manual_lists_every_setting() {
    let page = std::fs::read_to_string(xtask::files::repository().join("docs/scene.md")).unwrap();
    for setting in SETTINGS {
        let heading = if setting.is_project_wide() { "Project settings" } else { "Import options" };
        let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
        let mut names = section.lines().filter_map(|row| row.strip_prefix('|')?.split('|').next());
        assert!(names.any(|cell| cell.contains(&format!("`{}`", setting.name))), "{} is missing", setting.name);
    }
}

#[test]
fn the_starting_thread_hears_of_every_stage_in_order() {
    let heard = Rc::new(RefCell::new(Vec::new()));
    let log = heard.clone();
    progress::listen(move |stage| log.borrow_mut().push(stage), || build(map([cube(2)])));
    let mut stages = heard.take();
    stages.dedup();
    stages.retain(|stage| ["read", "csg", "meshes", "names"].contains(stage));
    assert_eq!(stages, ["read", "csg", "meshes", "names"]);
    build(map([cube(2)]));
    assert!(heard.borrow().is_empty());
}
