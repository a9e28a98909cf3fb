//! The menu item that starts `editor/func_godot/hand_over.gd`.

use godot::classes::EditorPlugin;
use godot::prelude::*;

use crate::project;
use crate::watcher::TdmWatcher;

const MENU_ITEM: &str = "Move from func_godot";

pub fn register(plugin: &mut Gd<EditorPlugin>, watcher: &Gd<TdmWatcher>) {
    let watcher = watcher.to_variant();
    let run = Callable::from_fn("hand_over", move |_| {
        project::editor_script("func_godot/hand_over")
            .inspect(|script| _ = script.call("run", std::slice::from_ref(&watcher)));
    });
    plugin.add_tool_menu_item(MENU_ITEM, &run);
}

pub fn unregister(plugin: &mut Gd<EditorPlugin>) {
    plugin.remove_tool_menu_item(MENU_ITEM);
}
