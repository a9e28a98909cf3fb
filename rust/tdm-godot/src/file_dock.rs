//! Keeps the FileSystem dock from listing the whole project again when only known maps were reimported.
//!
//! Every reimport ends with `filesystem_changed`. In a project of 20,000 files the dock's answer takes over half a second.

use godot::classes::{EditorInterface, EditorPlugin};
use godot::prelude::*;

use crate::project::files;
use crate::staleness::Imported;

const SIGNAL: &str = "filesystem_changed";

pub fn register(plugin: &mut Gd<EditorPlugin>) {
    plugin.add_child(&TdmFileDock::new_alloc());
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
struct TdmFileDock {
    /// The dock's handlers, while they are disconnected.
    muted: Vec<Callable>,
    /// How often the signal has come since then.
    changes: u32,
    base: Base<Node>,
}

#[godot_api]
impl INode for TdmFileDock {
    fn ready(&mut self) {
        let (this, mut files) = (self.to_gd(), files());
        files.connect("resources_reimporting", &this.callable("mute"));
        files.connect(SIGNAL, &this.callable("count"));
        files.connect("resources_reimported", &this.callable("unmute"));
    }
}

#[godot_api]
impl TdmFileDock {
    #[func]
    fn mute(&mut self, paths: PackedStringArray) {
        let mut files = files();
        let is_known_map =
            |path: &GString| files.get_file_type(path) == "PackedScene" && Imported::at(&path.to_string()).is_some();
        if !self.muted.is_empty() || files.is_scanning() || !paths.as_slice().iter().all(is_known_map) {
            return;
        }
        let dock = EditorInterface::singleton().get_file_system_dock().map(|dock| dock.instance_id());
        let connections = files.get_signal_connection_list(SIGNAL);
        let handlers = connections.iter_shared().map(|connection| connection.at("callable").to::<Callable>());
        (self.muted, self.changes) = (handlers.filter(|handler| handler.object_id() == dock).collect(), 0);
        self.muted.iter().for_each(|handler| files.disconnect(SIGNAL, handler));
    }

    #[func]
    fn count(&mut self) {
        self.changes += 1;
    }

    #[func]
    fn unmute(&mut self, _paths: PackedStringArray) {
        // One change is the reimport's own. Any other came from a frame that ran meanwhile.
        let has_news = self.changes > 1;
        for handler in std::mem::take(&mut self.muted) {
            files().connect(SIGNAL, &handler);
            if has_news {
                handler.call_deferred(&[]);
            }
        }
    }
}
