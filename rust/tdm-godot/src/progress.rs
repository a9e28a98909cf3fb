//! Showing how a long import is getting on.

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use godot::classes::DisplayServer;
use godot::prelude::*;
use tdm_core::host::paths;
use tdm_core::report::progress;

use crate::host;

/// An import that is over sooner shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);
/// The pause after drawing is this many times what the drawing took, so that a slow renderer costs the import little.
const REST: u32 = 20;

/// Runs the import of the map at `path`.
pub fn shown<T>(path: &str, import: impl FnOnce() -> T) -> T {
    if DisplayServer::singleton().get_name() == "headless" {
        return import();
    }
    let (name, start, banner) = (paths::file_name(path).to_owned(), Instant::now(), OnceCell::new());
    let due = Cell::new(start + DELAY);
    let draw = move |stage: &'static str| {
        let now = Instant::now();
        if now >= due.get()
            && let Some(banner) = banner.get_or_init(|| host::editor_script("progress"))
        {
            banner.call("show", vslice![name.as_str(), stage, start.elapsed().as_secs_f64()]);
            due.set(now + INTERVAL.max(now.elapsed() * REST));
        }
    };
    progress::listen(draw, import)
}
