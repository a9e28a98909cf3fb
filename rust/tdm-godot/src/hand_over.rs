//! The menu item that starts `editor/func_godot/hand_over.gd`.

use godot::classes::EditorPlugin;
use godot::prelude::*;

use crate::project;

const MENU_ITEM: &str = "Move from func_godot";

pub fn register(plugin: &mut Gd<EditorPlugin>) {
    let run = Callable::from_fn("hand_over", |_| {
        project::editor_script("func_godot/hand_over").inspect(|script| _ = script.call("run", &[]));
    });
    plugin.add_tool_menu_item(MENU_ITEM, &run);
}

pub fn unregister(plugin: &mut Gd<EditorPlugin>) {
    plugin.remove_tool_menu_item(MENU_ITEM);
}
