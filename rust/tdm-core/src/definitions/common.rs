//! The names that no class declares, because the build reads them for all.

pub const CAST_SHADOW: &str = "cast_shadow";
pub const RENDER_LAYERS: &str = "render_layers";
pub const GI_MODE: &str = "gi_mode";
pub const NODE_GROUPS: &str = "node_groups";
/// Names the entity that this one moves with.
pub const PARENT: &str = "parentname";

/// The values of [`CAST_SHADOW`], in Godot's order.
pub const CAST_SHADOWS: [&str; 4] = ["off", "on", "double_sided", "shadows_only"];
/// The values of [`GI_MODE`], in Godot's order.
pub const GI_MODES: [&str; 3] = ["disabled", "static", "dynamic"];

/// Another name for `light_spot`. TrenchBroom cannot turn a new entity whose class starts with `light`.
pub const SPOT_LIGHT: &str = "spot_light";

/// The other keys, apart from those that make connections.
pub const OTHERS: [&str; 13] = [
    "classname",
    "targetname",
    "parent",
    PARENT,
    "origin",
    "angles",
    "angle",
    "mangle",
    "scale",
    "modelscale",
    "collision",
    "collision_layer",
    "collision_mask",
];
