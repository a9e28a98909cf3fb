//! TrenchBroom's game configuration and its FGD.

use serde_json::{Value, json};

use super::{ADVICE, Game, MARKER, TRENCHBROOM_FGD};
use crate::assets::IMAGE_EXTENSIONS;
use crate::definitions::{Choice, Connector, Definition, Property, PropertyKind};
use crate::formats::quake::is_known_game;
use crate::host::paths;
use crate::report::{Kind, Place, Problem, Report};

pub fn config(game: &Game, _: &mut Report) -> String {
    let see_through = |name: &str, subject: &str, pattern: &str| json!({"name": name, "attribs": ["transparent"], "match": subject, "pattern": pattern});
    let tools = ["Clip", "Skip", "Origin", "Hint", "Occluder"];
    // Maps store this name, and one that is another game's would give them its meaning.
    let name = if is_known_game(&game.name) { format!("{} (Godot)", game.name) } else { game.name.clone() };
    let config = json!({
        "version": 9,
        "name": name,
        "fileformats": [{"format": "Valve"}, {"format": "Standard"}],
        "filesystem": {"searchpath": ".", "packageformat": {"extension": ".zip", "format": "zip"}},
        "materials": {
            "root": game.texture_folder.trim_start_matches(paths::ROOT),
            "extensions": IMAGE_EXTENSIONS.map(|extension| format!(".{extension}")),
            "excludes": ["*_normal", "*_roughness", "*_metallic", "*_emission", "*_ao"],
        },
        "entities": {"definitions": [paths::file_name(TRENCHBROOM_FGD)], "defaultcolor": "0.6 0.6 0.6 1.0"},
        "tags": {
            "brush": [see_through("Trigger", "classname", "trigger*")],
            "brushface": Value::from_iter(tools.map(|tool| see_through(tool, "material", &tool.to_lowercase()))),
        },
    });
    format!("// {MARKER}, {ADVICE}\n{config:#}\n")
}

pub fn fgd(game: &Game, report: &mut Report) -> String {
    // Names cannot be quoted.
    let mut fits = |name: &str| {
        let fits = name.chars().all(|character| character.is_alphanumeric() || "_-.#".contains(character));
        if !fits {
            let cause = format!("\"{name}\" is left out, because an FGD cannot hold that name");
            report.add(Problem::new(Kind::UnfitName, TRENCHBROOM_FGD, Place::File, cause));
        }
        fits
    };
    let mut text = format!("// {MARKER}, {ADVICE}\n");
    for class in &game.classes {
        if fits(&class.classname) {
            let keys: String = class.properties.iter().filter(|key| fits(&key.name)).map(property).collect();
            text += &format!("\n{}\n[\n{keys}]\n", heading(class));
        }
    }
    text
}

/// FGDs have no escapes that every editor reads alike.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "'").replace('\\', "/").replace(char::is_control, " "))
}

fn heading(class: &Definition) -> String {
    let mut heading = String::from(if class.solid { "@SolidClass" } else { "@PointClass" });
    if let Some(corners) = class.size.filter(|_| !class.solid) {
        let [low, high] = corners.map(|[x, y, z]| format!("{z} {x} {y}"));
        heading += &format!(" size({low}, {high})");
    }
    if let Some([red, green, blue]) = class.color {
        heading += &format!(" color({red} {green} {blue})");
    }
    // TrenchBroom has no connections to edit, so these are only mentioned.
    let mention = |title: &str, all: &[Connector]| {
        let names: Vec<&str> = all.iter().map(|connector| connector.name.as_str()).collect();
        if names.is_empty() { String::new() } else { format!(" {title}: {}.", names.join(", ")) }
    };
    let description = [&*class.description, &mention("Inputs", &class.inputs), &mention("Outputs", &class.outputs)];
    format!("{heading} = {} : {}", class.classname, quoted(description.concat().trim()))
}

fn property(key: &Property) -> String {
    let value = |text: &str| text.parse::<i32>().ok().map(|number| number.to_string()).filter(|bare| bare == text);
    let list = |options: &[Choice], tail: &dyn Fn(&Choice) -> &'static str| {
        let line = |option: &Choice| {
            let value = value(&option.value).unwrap_or_else(|| quoted(&option.value));
            format!("\t\t{value} : {}{}\n", quoted(&option.label), tail(option))
        };
        format!(" =\n\t[\n{}\t]", options.iter().map(line).collect::<String>())
    };
    let yes_or_no =
        [("No", "0"), ("Yes", "1")].map(|(label, value)| Choice { label: label.into(), value: value.into() });
    let (kind, options) = match &key.kind {
        PropertyKind::Flags(flags) => {
            let preset = |flag: &Choice| if key.preset_bit(flag).is_some() { " : 1" } else { " : 0" };
            // TrenchBroom's flags are those of a signed 32-bit number.
            let flags: Vec<Choice> = flags.iter().filter(|flag| value(&flag.value).is_some()).cloned().collect();
            return format!("\t{}(flags){}\n", key.name, list(&flags, &preset));
        }
        PropertyKind::Bool => ("choices", Some(&yes_or_no[..])),
        PropertyKind::Choices { options, .. } => ("choices", Some(&options[..])),
        PropertyKind::Int => ("integer", None),
        PropertyKind::Float => ("float", None),
        PropertyKind::Color => ("color255", None),
        PropertyKind::Vector { size: 2, .. } => ("vector2", None),
        PropertyKind::Vector { size: 3, .. } => ("vector", None),
        PropertyKind::Vector { .. } => ("vector4", None),
        PropertyKind::TargetSource => ("target_source", None),
        PropertyKind::TargetDestination => ("target_destination", None),
        PropertyKind::Text | PropertyKind::Resource { .. } | PropertyKind::NodePath | PropertyKind::List(_) => {
            ("string", None)
        }
    };
    let default = match kind {
        _ if key.default.is_empty() => None,
        "integer" => value(&key.default),
        "choices" => value(&key.default).or_else(|| Some(quoted(&key.default))),
        _ => Some(quoted(&key.default)),
    };
    let default = default.map(|default| format!(" : {default}")).unwrap_or_default();
    let options = options.map(|options| list(options, &|_| "")).unwrap_or_default();
    format!("\t{}({kind}) : {}{default}{options}\n", key.name, quoted(&key.description))
}
