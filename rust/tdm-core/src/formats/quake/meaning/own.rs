//! The entities of a map that was made with our own FGD.

use crate::map::Translation;

/// The stock classes whose names another game uses too.
const SHARED_CLASSES: [&str; 15] = [
    "light",
    "light_spot",
    "func_door",
    "func_door_rotating",
    "func_button",
    "func_train",
    "func_rotating",
    "func_wall",
    "func_breakable",
    "path_corner",
    "trigger_once",
    "trigger_multiple",
    "trigger_teleport",
    "trigger_push",
    "trigger_hurt",
];

/// Takes Quake's units and defaults out of the translation of a class that our FGD has. Its `target` stays wired, as
/// TrenchBroom has no other way to connect entities.
pub fn follow_fgd(classname: &str, translation: &mut Translation) {
    if let Some(class) = SHARED_CLASSES.into_iter().find(|class| class.eq_ignore_ascii_case(classname)) {
        translation.classname = class.into();
        translation.properties.clear();
        translation.light = None;
        translation.outputs.retain(|output| output.target != "!self");
    }
}
