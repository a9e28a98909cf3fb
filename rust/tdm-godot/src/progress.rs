//! Showing how a long import is getting on.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use godot::classes::DisplayServer;
use godot::prelude::*;
use tdm_core::host::paths;
use tdm_core::progress;

use crate::project;
use crate::workarounds;

/// An import that is over sooner shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
/// The pause after drawing is this many times what the drawing took, so that a slow renderer costs the import little.
const REST: u32 = 20;

/// The percentage of a typical long import that is over when a stage begins. Other stages leave it as it is.
const STAGES: [(&str, u8); 14] = [
    ("read", 5),
    ("prefabs", 20),
    ("entities", 25),
    ("solids", 30),
    ("csg", 35),
    ("meshes", 60),
    ("terrain", 65),
    ("charts", 66),
    ("samples", 68),
    ("light", 70),
    ("lightmap", 78),
    ("navigation", 80),
    ("script", 85),
    ("save", 90),
];

/// Runs the import of the map at `path`.
pub fn shown<T>(path: &str, import: impl FnOnce() -> T) -> T {
    if DisplayServer::singleton().get_name() == "headless" {
        return import();
    }
    let (name, start, banner) = (paths::file_name(path).to_owned(), Instant::now(), OnceCell::new());
    let (due, percent) = (Cell::new(start + DELAY), Cell::new(0));
    let draw = move |stage: &'static str| {
        percent.set(STAGES.iter().find(|(name, _)| *name == stage).map_or(percent.get(), |&(_, done)| done));
        let now = Instant::now();
        if now >= due.get()
            && let Some(banner) = banner.get_or_init(|| project::editor_script("progress"))
        {
            let seconds = start.elapsed().as_secs_f64();
            workarounds::drawing(|| _ = banner.call("show", vslice![name.as_str(), stage, percent.get(), seconds]));
            due.set(now + INTERVAL.max(now.elapsed() * REST));
        }
    };
    progress::listen(draw, import)
}
