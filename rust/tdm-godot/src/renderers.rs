//! Which renderer a map has to keep its lamps within the limits of.

use godot::classes::{ConfigFile, Engine, ProjectSettings, RenderingServer};
use godot::prelude::*;

pub const SETTING: &str = "rendering/renderer/rendering_method";
/// The one that draws the fewest lamps comes first.
const BY_LIMITS: [&str; 3] = ["gl_compatibility", "mobile", "forward_plus"];

/// Of the project's own renderer and those of its export presets, or in a game of the one that draws it.
pub fn weakest() -> String {
    let project = ProjectSettings::singleton();
    let mut used = vec![project.get_setting(SETTING).to_string()];
    if Engine::singleton().is_editor_hint() {
        let of_preset =
            |features| project.get_setting_with_override_and_custom_features(SETTING, &features).to_string();
        used.extend(features_of_presets().into_iter().map(of_preset));
    } else {
        used.push(RenderingServer::singleton().get_current_rendering_method().to_string());
    }
    BY_LIMITS
        .into_iter()
        .find(|name| used.iter().any(|it| it == name))
        .map_or_else(|| used.swap_remove(0), String::from)
}

/// The feature tags by which each export preset overrides project settings.
fn features_of_presets() -> Vec<PackedStringArray> {
    let mut presets = ConfigFile::new_gd();
    presets.load("res://export_presets.cfg");
    let features = |section: &GString| {
        let text = |key: &str| presets.get_value_ex(section, key).default(&"".to_variant()).done().to_string();
        let platform = text("platform").to_lowercase();
        let family = match platform.split(' ').next().filter(|name| !name.is_empty())? {
            "web" => ["web", "web"],
            name @ ("android" | "ios" | "visionos") => [name, "mobile"],
            name => [name, "pc"],
        };
        let custom = text("custom_features");
        Some(family.into_iter().chain(custom.split(',').map(str::trim)).map(GString::from).collect())
    };
    presets.get_sections().as_slice().iter().filter_map(features).collect()
}
