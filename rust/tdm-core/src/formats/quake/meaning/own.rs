//! The entities of a map that was made with our own FGD.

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

/// Whether our FGD has this class, which then takes neither Quake's units nor its defaults.
pub fn is_in_our_fgd(classname: &str) -> bool {
    SHARED_CLASSES.iter().any(|class| class.eq_ignore_ascii_case(classname))
}
