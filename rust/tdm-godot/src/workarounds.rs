//! Where the engine needs coaxing, each with its reason.

use godot::classes::{EditorPlugin, Engine};
use godot::prelude::*;

use crate::importer;

/// In a project with no `.godot/`, the extension is loaded during the editor's first scan, and a headless editor adds
/// our plugin only after that scan has imported everything. A main loop exists this early in that case alone.
pub fn register_importer_in_first_scan() {
    let engine = Engine::singleton();
    if engine.is_editor_hint() && engine.get_main_loop().is_some() {
        let mut stand_in = EditorPlugin::new_alloc();
        importer::register(&mut stand_in);
        stand_in.free();
    }
}
