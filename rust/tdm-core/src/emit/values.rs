//! Handing an entity's keys to its node as typed values.

use super::tree;
use crate::definitions::{Choice, Delivery, Property, PropertyKind, VALUES_VARIABLE};
use crate::expand::entities::Entity;
use crate::expand::keys::Keys;
use crate::host::{Host, paths};
use crate::map::{Properties, Text};
use crate::report::Kind;
use crate::scene::{Object, Value};
use crate::text::parse;

/// Sets the script's variables and the engine properties that are keys, and for the classes that want it `_td_values`.
pub fn deliver(object: &mut Object, entity: &Entity, keys: &Keys, host: &dyn Host) {
    let definition = &entity.class.definition;
    let has_variable = definition.variables.iter().any(|name| name == VALUES_VARIABLE);
    let wants_all = entity.class.has_fgd || has_variable || definition.has_func_godot_hooks;
    let mut all = wants_all.then(|| as_text(entity));
    for property in definition.properties.iter().filter(|property| wants_all || property.delivery != Delivery::Metadata)
    {
        let Property { name, kind, delivery, .. } = property;
        let given = entity.build_keys().get(name).filter(|text| !text.trim().is_empty() || *kind == PropertyKind::Text);
        let complain =
            |(fault, cause): (Kind, String)| keys.complain(fault, format!("`{name}` {cause}, so the default is used"));
        let given = given.and_then(|text| convert(kind, text, host).map_err(complain).ok());
        let value = || given.clone().or_else(|| convert(kind, &property.default, host).ok());
        let delivered = match delivery {
            Delivery::Metadata | Delivery::Hook => None,
            Delivery::Variable => given.clone(),
            Delivery::Engine => value(),
            Delivery::Node => given
                .as_ref()
                .and_then(Value::as_text)
                .map(|name| Value::Node(format!("%{}", tree::unique_name(name, "_")).into())),
        };
        delivered.map(|value| object.set(property.variable(), value));
        if let Some(all) = &mut all {
            all.retain(|(known, _)| known != name);
            all.extend(value().map(|value| (name.clone(), value)));
        }
    }
    if let Some(all) = all.map(Value::dictionary) {
        if has_variable {
            object.set(VALUES_VARIABLE, all.clone());
        }
        object.set("metadata/_td_values", all);
    }
}

/// Every key, and the `origin` that scripts written for Quake's axes expect.
pub fn as_text(entity: &Entity) -> Vec<(Text, Value)> {
    let mut keys: Properties = entity.properties.clone();
    if let Some(position) = entity.position() {
        keys.insert("origin".into(), format!("{} {} {}", position.z, position.x, position.y).into());
    }
    keys.into_iter().map(|(key, text)| (key, text.into())).collect()
}

/// The value of a key, or how it does not fit.
fn convert(kind: &PropertyKind, text: &str, host: &dyn Host) -> Result<Value, (Kind, String)> {
    let option = |options: &'_ [Choice]| {
        let same = |word: &str| parse::is_word(&text.trim().replace('_', " "), &word.replace('_', " "));
        (options.iter().find(|option| option.value == text))
            .or(options.iter().find(|option| same(&option.value)))
            .or(options.iter().find(|option| same(&option.label)))
            .map(|option| option.value.clone())
    };
    let (value, expected) = match kind {
        PropertyKind::Text | PropertyKind::TargetSource | PropertyKind::TargetDestination => return Ok(text.into()),
        PropertyKind::NodePath => return Ok(Value::NodePath(text.trim().trim_start_matches('$').into())),
        PropertyKind::Choices { options, numeric: false } => {
            return Ok(option(options).unwrap_or_else(|| text.into()).into());
        }
        PropertyKind::Choices { options, .. } => {
            (parse::integer(option(options).as_deref().unwrap_or(text)).map(Value::Int), "one of its choices")
        }
        PropertyKind::Bool => (parse::boolean(text).map(Value::Bool), "0 or 1"),
        PropertyKind::Int | PropertyKind::Flags(_) => (parse::integer(text).map(Value::Int), "a whole number"),
        PropertyKind::Float => (parse::number(text).map(Value::Float), "a number"),
        PropertyKind::Color => (parse::color(text).map(Value::rgb), "a colour"),
        PropertyKind::Vector { size, whole } => match PropertyKind::vector(text, *size, *whole) {
            Ok(vector) => return Ok(vector),
            Err(expected) => (None, expected),
        },
        PropertyKind::List(item) => {
            let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
            return items.map(|text| convert(item, text, host)).collect::<Result<_, _>>().map(Value::Array);
        }
        PropertyKind::Resource { class, extensions } => {
            let mut extensions: Vec<&str> = extensions.iter().map(Text::as_str).collect();
            extensions.extend(text.trim().rsplit('.').next().filter(|_| extensions.is_empty() && class.is_none()));
            let path = paths::find_asset(host, text, &extensions)
                .map_err(|(kind, cause)| (kind, format!("is refused: {cause}")))?;
            return Ok(class.as_ref().map_or(path.as_str().into(), |class| Value::file(class, &path)));
        }
    };
    value.ok_or_else(|| (Kind::BadValue, format!("is \"{text}\", which is not {expected}")))
}
