//! TrenchBroom's game configuration.

pub mod assets;
mod fgd;
mod install;
mod keys;
pub mod models;

use serde_json::{Value, json};

use super::{ADVICE, Game, MARKER, TRENCHBROOM_FGD};
use crate::assets::IMAGE_EXTENSIONS;
use crate::assets::finder::MAPS;
use crate::formats::quake::is_known_game;
use crate::host::paths;
use crate::report::Report;

pub use fgd::fgd;

/// The project's folder for all of it.
pub const FOLDER: &str = "res://trenchbroom_game";

/// A map with no header opens only in a format that is listed.
const FORMATS: [&str; 6] = ["Valve", "Standard", "Quake2 (Valve)", "Quake2", "Quake3 (Valve)", "Quake3 (legacy)"];
/// What TrenchBroom calls the textures in a WAD2 and a WAD3.
const WAD_EXTENSIONS: [&str; 2] = ["D", "C"];

/// Maps store this name, and one that is another game's would give them its meaning.
fn name(game: &Game) -> String {
    if is_known_game(&game.name) { format!("{} (Godot)", game.name) } else { game.name.clone() }
}

pub fn config(game: &Game, _: &mut Report) -> String {
    let see_through = |name: &str, subject: &str, pattern: &str| json!({"name": name, "attribs": ["transparent"], "match": subject, "pattern": pattern});
    let mut trigger = see_through("Trigger", "classname", "trigger*");
    trigger["material"] = "special/trigger".into();
    let tools = ["Clip", "Skip", "Origin", "Hint", "Occluder"];
    let asset = |name| paths::child(assets::FOLDER, name);
    let format = |name: &str| json!({"format": name, "initialmap": asset(assets::NEW_MAPS[usize::from(!name.contains("Valve"))])});
    let extensions = IMAGE_EXTENSIONS.iter().chain(&WAD_EXTENSIONS).map(|extension| format!(".{extension}"));
    let config = json!({
        "version": 9,
        "name": name(game),
        "icon": asset(assets::ICON),
        "fileformats": Value::from_iter(FORMATS.map(format)),
        "filesystem": {"searchpath": ".", "packageformat": {"extension": ".zip", "format": "zip"}},
        "materials": {
            "root": game.texture_folder.trim_start_matches(paths::ROOT),
            "extensions": Value::from_iter(extensions),
            "palette": assets::PALETTE,
            "attribute": "wad",
            "excludes": Value::from_iter(MAPS[1..].iter().map(|suffix| format!("*_{suffix}"))),
        },
        "entities": {
            "definitions": [paths::file_name(TRENCHBROOM_FGD)],
            "defaultcolor": "0.6 0.6 0.6 1.0",
            "scale": models::usual_scale(game),
        },
        "tags": {
            "brush": [trigger],
            "brushface": Value::from_iter(tools.map(|tool| see_through(tool, "material", &tool.to_lowercase()))),
        },
    });
    format!("// {MARKER}, {ADVICE}\n{config:#}\n")
}
