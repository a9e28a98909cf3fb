//! The editor plugin, which Godot adds by itself when the extension loads.

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::watcher::TdmWatcher;
use crate::{editor_configs, importer};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TdmPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for TdmPlugin {
    fn enter_tree(&mut self) {
        let mut plugin = self.base_mut();
        importer::register(&mut plugin);
        crate::export::register(&mut plugin);
        let mut watcher = TdmWatcher::new_alloc();
        watcher.set_name("TdmWatcher");
        plugin.add_child(&watcher);
        editor_configs::register(&mut plugin, &watcher);
        crate::link::register(&mut plugin);
    }

    fn exit_tree(&mut self) {
        importer::unregister(&mut self.base_mut());
        editor_configs::unregister(&mut self.base_mut());
    }
}
