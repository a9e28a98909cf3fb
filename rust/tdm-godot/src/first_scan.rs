//! Getting the importer in before the first scan of a project that Godot has never opened.

use godot::classes::object::ConnectFlags;
use godot::classes::{EditorInterface, EditorPlugin, Engine, GDExtensionManager, GDScript};
use godot::prelude::*;

use crate::{importer, project};

/// In a project with no `.godot/`, the extension is loaded during the editor's first scan, and a headless editor adds
/// our plugin only after that scan has chosen what to import. A main loop exists this early in that case alone.
pub fn prepare() {
    let engine = Engine::singleton();
    if engine.is_editor_hint() && engine.get_main_loop().is_some() {
        wait_for_help();
        if project::is_in_place() {
            let mut stand_in = EditorPlugin::new_alloc();
            importer::register(&mut stand_in);
            stand_in.free();
        }
    }
}

/// An editor that discovers an extension rebuilds its help on a thread, and crashes if it quits before that has ended
/// (godotengine/godot#111048). Looking up a script's page waits for the thread.
fn wait_for_help() {
    let Some(editor) = EditorInterface::singleton().get_script_editor() else { return };
    let mut script = GDScript::new_gd();
    script.set_source_code("extends RefCounted");
    script.reload();
    let look_up = editor.callable("clear_docs_from_script").bind(vslice![script]);
    GDExtensionManager::singleton().connect_flags("extensions_reloaded", &look_up, ConnectFlags::ONE_SHOT);
}
