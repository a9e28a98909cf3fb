//! The expressions by which TrenchBroom shows the model of an entity.

use super::FOLDER;
use crate::definitions::Definition;
use crate::editors::Game;
use crate::host::paths;

/// The models that TrenchBroom reads as Godot does. For any other it is given a copy.
const READABLE: [&str; 3] = ["glb", "gltf", "obj"];

/// The project's folder for those copies.
pub fn folder() -> String {
    paths::child(FOLDER, "models")
}

/// Where the copy of the scene or model at a project path belongs, if it needs one.
pub fn copy_of(path: &str) -> Option<String> {
    let inside = path.strip_prefix(paths::ROOT).filter(|_| !paths::has_extension(path, &READABLE))?;
    Some(format!("{}/{inside}.glb", folder()))
}

/// The scale of the hints that state none. The models of Godot are in metres, and those of Quake in map units.
pub fn usual_scale(game: &Game) -> f64 {
    let names = |hint: &str, extension| hint.to_lowercase().contains(&format!(".{extension}"));
    let mut hints = game.classes.iter().flat_map(|class| &class.model_hints);
    if hints.any(|hint| READABLE.iter().any(|extension| names(hint, extension))) { game.units_per_meter } else { 1.0 }
}

/// The base classes to write before `class`, and the attributes for its heading.
pub fn attributes(class: &Definition, game: &Game) -> (String, String) {
    let (decals, mut models): (Vec<String>, Vec<String>) =
        class.model_hints.iter().map(ToString::to_string).partition(|hint| hint.starts_with("decal"));
    // Hammer reads these from the `model` key, and TrenchBroom takes them for a fault.
    models.retain(|hint| !hint.replace(char::is_whitespace, "").ends_with("()") || hint.starts_with("sprite"));
    if models.is_empty() {
        models
            .extend(path(class, game).map(|path| format!("model({{ \"path\": {path}, \"scale\": {} }})", scale(game))));
    }
    if class.solid {
        return Default::default();
    }
    // A class has one model, and falls back on that of its base.
    let (mut bases, mut attributes) = (String::new(), String::new());
    for (index, model) in models.iter().enumerate().rev() {
        attributes += &format!(" {model}");
        if index > 0 {
            let name = format!("{}_model_{index}", class.classname);
            bases += &format!("@BaseClass{attributes} = {name} []\n");
            attributes = format!(" base({name})");
        }
    }
    attributes.extend(decals.first().map(|decal| format!(" {decal}")));
    (bases, attributes)
}

fn path(class: &Definition, game: &Game) -> Option<String> {
    let quoted = |path: &str| serde_json::Value::from(path.trim_start_matches(paths::ROOT)).to_string();
    let of_scene = class.scene.as_deref().and_then(copy_of).filter(|copy| game.copies.contains(copy));
    let of_scene = of_scene.map(|copy| quoted(&copy));
    if !class.shows_model {
        return of_scene;
    }
    let model = key_or("model", "none.glb");
    let has_root = format!(r#"{model}[0..5] == "res://" -> {model}[6..]"#);
    let needs_copy = READABLE.map(|it| format!(r#"{model}[-{}..-1] != ".{it}""#, it.len() + 1)).join(" && ");
    let copy = format!(r#"{} + {{{{ {has_root}, {model} }}}} + ".glb""#, quoted(&format!("{}/", folder())));
    let without = of_scene.unwrap_or(quoted(""));
    Some(format!(r#"{{{{ model == "" -> {without}, {needs_copy} -> {copy}, {has_root}, model }}}}"#))
}

/// The value of a key. TrenchBroom tries each operator while it reads the FGD, when no key has a value yet, and refuses
/// the whole file if one fails.
fn key_or(key: &str, stand_in: &str) -> String {
    format!(r#"[{{{{ {key}, "{stand_in}" }}}}][0]"#)
}

/// An entity faces along its -Z in Godot, where TrenchBroom puts a model's +Z ahead. Negating two axes turns it round.
///
/// Three factors must be given as text, and the language cannot make text of a number, so the digits are picked one by
/// one. It cannot split text either, so a `scale` with several numbers is not shown.
fn scale(game: &Game) -> String {
    let (units, scale) = (game.units_per_meter, key_or("scale", "1"));
    let has_several = Vec::from_iter((1..8).map(|at| format!(r#"{scale}[{at}] == " ""#))).join(" || ");
    let digit = |place: f64| format!(r#""0123456789"[({scale} * {units} + 0.005) / {place} % 10]"#);
    let (whole, fraction) = ([1000.0, 100.0, 10.0, 1.0].map(digit).join(" + "), [0.1, 0.01].map(digit).join(" + "));
    let scaled = format!(r#"["- " + {whole} + "." + {fraction}][0][0, 2..8, 1, 0, 2..8, 1, 2..8]"#);
    format!(r#"{{{{ {has_several} || {scale} <= 0 -> "-{units} -{units} {units}", {scaled} }}}}"#)
}
