//! The editor plugin, which Godot adds by itself when the extension loads.

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;
use tdm_core::host::paths;

use crate::dock::TdmDock;
use crate::help::TdmTooltips;
use crate::project;
use crate::watcher::TdmWatcher;
use crate::{check, editor_configs, export, file_dock, hand_over, importer, link, overlay, overrides};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TdmPlugin {
    dock: Option<Gd<TdmDock>>,
    tooltips: Option<Gd<TdmTooltips>>,
    overrides: Option<Gd<Node>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for TdmPlugin {
    fn enter_tree(&mut self) {
        if !project::is_in_place() {
            return godot_error!("TDM Importer is off: move its folder to {} and restart Godot.", paths::ADDON);
        }
        let (dock, tooltips) = (TdmDock::new(self.to_gd().upcast()), TdmTooltips::new_gd());
        (self.dock, self.tooltips) = (Some(dock.clone()), Some(tooltips.clone()));
        let mut plugin = self.base_mut();
        plugin.add_dock(&dock);
        plugin.add_inspector_plugin(&tooltips);
        importer::register(&mut plugin);

        let mut watcher = TdmWatcher::new_alloc();
        watcher.set_name("TdmWatcher");
        plugin.add_child(&watcher);
        editor_configs::register(&mut plugin, &watcher);
        hand_over::register(&mut plugin, &watcher);
        export::register(&mut plugin, &watcher);
        check::register(&mut plugin, &watcher);
        file_dock::register(&mut plugin);
        link::register(&mut plugin);
        overlay::register(&mut plugin);
        let overrides = overrides::register(&mut plugin, &watcher);
        drop(plugin);
        self.overrides = overrides;
    }

    /// The editor calls this before it saves a scene.
    fn apply_changes(&mut self) {
        if let Some(mut overrides) = self.overrides.clone() {
            let _reentrant = self.base_mut();
            overrides.call("note_ids", &[]);
        }
    }

    /// The editor calls this before it runs the game, which must not get a scene that still waits for its import.
    fn build(&mut self) -> bool {
        let plugin = self.base_mut();
        plugin.get_node_or_null("TdmWatcher").map(|mut watcher| watcher.call("reimport_stale", &[]));
        true
    }

    fn exit_tree(&mut self) {
        if let Some((dock, tooltips)) = self.dock.take().zip(self.tooltips.take()) {
            self.base_mut().remove_inspector_plugin(&tooltips);
            self.base_mut().remove_dock(&dock);
            dock.free();
        }
        importer::unregister(&mut self.base_mut());
        editor_configs::unregister(&mut self.base_mut());
        hand_over::unregister(&mut self.base_mut());
        overlay::unregister(&mut self.base_mut());
    }
}
