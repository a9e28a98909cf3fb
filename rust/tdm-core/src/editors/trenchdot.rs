//! `trenchdot_game.json`. TrenchDot rejects the whole file over one `null` or one unknown type.

use serde_json::{Value, json};

use super::{ADVICE, Game, MARKER, offered};
use crate::assets::IMAGE_EXTENSIONS;
use crate::definitions::{Connector, Definition, Property, PropertyKind};
use crate::report::Report;

pub fn config(game: &Game, _: &mut Report) -> String {
    let config = json!({
        "comment": format!("{MARKER}, {ADVICE}"),
        "format": "trenchdot-game",
        "version": 1,
        "name": game.name,
        "units_per_meter": game.units_per_meter,
        "textures": {
            "base_dir": game.texture_folder,
            "extensions": IMAGE_EXTENSIONS,
            "material_dir": game.material_folder,
            "material_extension": "tres",
        },
        "entities": Value::from_iter(game.classes.iter().filter(|class| !offered::places_a_map(class)).map(entity)),
    });
    format!("{config:#}\n")
}

fn without_blanks(mut object: Value) -> Value {
    let is_blank = |value: &Value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
    object.as_object_mut().expect("it is written as an object").retain(|_, value| !is_blank(value));
    object
}

fn entity(class: &Definition) -> Value {
    without_blanks(json!({
        "classname": class.classname,
        "type": if class.solid { "solid" } else { "point" },
        "description": class.description,
        "group": class.group(),
        "color": class.color.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}")),
        "size": class.size,
        "node_class": class.node_class,
        "scene": class.scene,
        "script": class.script,
        "properties": Value::from_iter(class.properties.iter().map(property)),
        "inputs": Value::from_iter(class.inputs.iter().map(connector)),
        "outputs": Value::from_iter(class.outputs.iter().map(connector)),
    }))
}

fn property(key: &Property) -> Value {
    let (kind, options) = match &key.kind {
        PropertyKind::Bool => ("bool", &[][..]),
        PropertyKind::Int => ("int", &[][..]),
        PropertyKind::Float => ("float", &[][..]),
        PropertyKind::Vector { size: 2, .. } => ("vector2", &[][..]),
        PropertyKind::Vector { size: 3, .. } => ("vector3", &[][..]),
        PropertyKind::Color => ("color", &[][..]),
        PropertyKind::Choices { options, .. } => ("choices", &options[..]),
        PropertyKind::Flags(flags) => ("flags", &flags[..]),
        PropertyKind::TargetSource => ("target_source", &[][..]),
        PropertyKind::TargetDestination => ("target_destination", &[][..]),
        PropertyKind::Resource { .. } => ("resource", &[][..]),
        PropertyKind::NodePath => ("node_path", &[][..]),
        PropertyKind::Text | PropertyKind::Vector { .. } | PropertyKind::List(_) => ("string", &[][..]),
    };
    let preset = options.iter().filter(|_| kind == "flags").filter_map(|flag| key.preset_bit(flag));
    without_blanks(json!({
        "name": key.name,
        "type": kind,
        "default": key.default,
        "description": key.description,
        "options": Value::from_iter(options.iter().map(|option| json!([option.label, option.value]))),
        "default_flags": Value::from_iter(preset),
    }))
}

fn connector(connector: &Connector) -> Value {
    let (names, kinds): (Vec<&str>, Vec<&str>) =
        connector.parameters.iter().map(|(name, kind)| (name.as_str(), kind.as_str())).unzip();
    without_blanks(json!({
        "name": connector.name,
        "description": connector.description,
        "parameter": names.join(","),
        "type": kinds.join(","),
    }))
}
