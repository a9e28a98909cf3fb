//! The editor plugin, which Godot adds by itself when the extension loads.

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::{editor_configs, importer};
use crate::importer;
use crate::watcher::TdmWatcher;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TdmPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for TdmPlugin {
    fn enter_tree(&mut self) {
        importer::register(&mut self.base_mut());
        editor_configs::register(&mut self.base_mut());
        let mut watcher = TdmWatcher::new_alloc();
        watcher.set_name("TdmWatcher");
        self.base_mut().add_child(&watcher);
    }

    fn exit_tree(&mut self) {
        importer::unregister(&mut self.base_mut());
        editor_configs::unregister(&mut self.base_mut());
    }
}
