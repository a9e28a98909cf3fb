//! One of a definition's `class_properties`, whose default gives it its type.

use glam::Vec3;

use crate::definitions::script::as_key;
use crate::definitions::{Choice, Property, PropertyKind};
use crate::scene::Value;
use crate::text::parse;

#[derive(Debug, Clone)]
pub struct Key {
    /// As map editors and the rest of the build know it.
    pub property: Property,
    /// What a script gets when the key is absent.
    pub default: Value,
}

impl Key {
    /// For a list of choices, `description` may be an array of its text and the default choice.
    pub fn new(name: &str, stated: &Value, description: Option<&Value>) -> Self {
        let (description, chosen) = match description {
            Some(Value::Array(parts)) => (parts.first(), parts.get(1)),
            other => (other, None),
        };
        let (kind, default) = match stated {
            Value::Dictionary(options) => {
                let choice = |(label, value): &(Value, Value)| Choice { label: as_key(label), value: as_key(value) };
                let numeric = matches!(chosen, Some(Value::Int(_)));
                let default = chosen.or(options.first().map(|(_, value)| value)).cloned().unwrap_or(Value::Int(0));
                (PropertyKind::Choices { options: options.iter().map(choice).collect(), numeric }, default)
            }
            Value::Array(flags) => {
                let flags = Vec::from_iter(flags.iter().filter_map(flag));
                let preset = flags.iter().fold(0_i64, |sum, (_, preset)| sum.wrapping_add(*preset));
                (PropertyKind::Flags(flags.into_iter().map(|(flag, _)| flag).collect()), preset.into())
            }
            Value::NodePath(_) => (PropertyKind::TargetDestination, "".into()),
            Value::Nil => (PropertyKind::TargetSource, "".into()),
            Value::Resource(_) => (PropertyKind::Text, stated.as_path().unwrap_or_default().into()),
            _ => (PropertyKind::of(stated), stated.clone()),
        };
        let description = description.and_then(Value::as_text).unwrap_or_default().into();
        let property =
            Property { name: name.into(), kind, default: as_key(&default), description, ..Property::default() };
        Self { property, default }
    }

    /// What a script gets for the text of this key, or what the text should have been.
    pub fn value(&self, text: &str) -> Result<Value, &'static str> {
        let number = || parse::number(if text.trim().is_empty() { "0" } else { text });
        match &self.property.kind {
            PropertyKind::Int | PropertyKind::Flags(_) | PropertyKind::Choices { numeric: true, .. } => {
                parse::integer(text).or(number().map(|number| number as i64)).map(Value::Int).ok_or("a whole number")
            }
            PropertyKind::Float => number().map(Value::Float).ok_or("a number"),
            PropertyKind::Bool => {
                number().map(|number| number.trunc() != 0.0).or(parse::boolean(text)).map(Value::Bool).ok_or("0 or 1")
            }
            PropertyKind::Color => {
                let parts = parse::vector(text).ok_or("three numbers from 0 to 255")?;
                Ok(Value::rgb((parts.trunc().as_vec3() / 255.0).max(Vec3::ZERO)))
            }
            &PropertyKind::Vector { size, whole } => PropertyKind::vector(text, size, whole),
            PropertyKind::TargetDestination if text.starts_with(['$', '%']) => Ok(Value::NodePath(text.into())),
            _ => Ok(text.into()),
        }
    }
}

/// A flag that is stored as its label, its bit and whether it starts set. With it comes what it adds to the default.
fn flag(stored: &Value) -> Option<(Choice, i64)> {
    let Value::Array(parts) = stored else { return None };
    let [label, Value::Int(bit), rest @ ..] = &parts[..] else { return None };
    let is_set = rest.first().and_then(Value::as_number).is_some_and(|preset| preset != 0.0);
    Some((Choice { label: as_key(label), value: bit.to_string().into() }, if is_set { *bit } else { 0 }))
}
