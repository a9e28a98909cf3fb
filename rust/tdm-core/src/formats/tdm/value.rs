//! An untyped value that either encoding can hold.

use std::borrow::Cow;
use std::fmt;

use base64::display::Base64Display;
use base64::prelude::*;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::map::Text;

/// A value of a map file. Objects keep their order, and integers stay apart from floats.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// An integer above `i64::MAX`, which only JSON can hold.
    Unsigned(u64),
    Float(f64),
    String(Text),
    /// Base64 text in JSON.
    Bytes(Vec<u8>),
    Array(Vec<Value>),
    Object(Vec<(Text, Value)>),
}

impl Value {
    /// An object with these members.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Object(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// The members of an object. Anything else has none.
    pub fn members(&self) -> &[(Text, Value)] {
        match self {
            Self::Object(members) => members,
            _ => &[],
        }
    }

    /// The items of an array. Anything else has none.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::Array(items) => items,
            _ => &[],
        }
    }

    /// The first member of an object with this key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.members().iter().find(|member| member.0 == key).map(|member| &member.1)
    }

    /// Like [`Value::get`], for changing the member.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let Self::Object(members) = self else { return None };
        members.iter_mut().find(|member| member.0 == key).map(|member| &mut member.1)
    }

    /// Replaces a member of an object where it stands, or adds it at the end.
    pub fn set(&mut self, key: &str, value: Value) {
        if let Some(member) = self.get_mut(key) {
            *member = value;
        } else if let Self::Object(members) = self {
            members.push((key.into(), value));
        }
    }

    /// Takes a member out of an object.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let Self::Object(members) = self else { return None };
        let index = members.iter().position(|member| member.0 == key)?;
        Some(members.remove(index).1)
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// A bool, which may be written 0 or 1.
    pub(super) fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => self.as_u64().filter(|&number| number <= 1).map(|number| number == 1),
        }
    }

    /// Whether this is anything but null or an empty array.
    pub(super) fn holds_something(&self) -> bool {
        !matches!(self, Self::Null) && !matches!(self, Self::Array(items) if items.is_empty())
    }

    /// Any number, as a float.
    pub(super) fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Unsigned(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// A whole number that is not negative, written `1` or `1.0`.
    pub(super) fn as_u64(&self) -> Option<u64> {
        match *self {
            Self::Int(number) => number.try_into().ok(),
            Self::Unsigned(number) => Some(number),
            Self::Float(number) if number.fract() == 0.0 => (number as i128).try_into().ok(),
            _ => None,
        }
    }

    /// An array of exactly `N` finite numbers.
    pub(super) fn as_numbers<const N: usize>(&self) -> Option<[f64; N]> {
        let numbers = self.items().iter().map(|item| item.as_f64().filter(|number| number.is_finite()));
        numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
    }

    /// A string, or the text of a number or a bool.
    pub(super) fn as_text(&self) -> Option<Text> {
        Some(match self {
            Self::String(text) => text.clone(),
            Self::Bool(flag) => flag.to_string().into(),
            Self::Int(number) => number.to_string().into(),
            Self::Unsigned(number) => number.to_string().into(),
            Self::Float(number) => number.to_string().into(),
            _ => return None,
        })
    }

    /// Bytes, or text that is exactly their base64.
    pub(super) fn as_bytes(&self) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Some(bytes.into()),
            _ => BASE64_STANDARD.decode(self.as_str()?).ok().map(Cow::Owned),
        }
    }

    /// The children of a node.
    pub(super) fn children(&self) -> &[Value] {
        self.get("children").map_or(&[], Value::items)
    }

    /// Whether this is a node whose `type` is `name`.
    pub(super) fn is_node(&self, name: &str) -> bool {
        self.get("type").and_then(Value::as_str) == Some(name)
    }
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        number.try_into().map_or(Self::Unsigned(number), Self::Int)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::Array(items.into_iter().collect())
    }
}

/// The JSON form.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::Unsigned(number) => serializer.serialize_u64(*number),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::String(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) => serializer.collect_str(&Base64Display::new(bytes, &BASE64_STANDARD)),
            Self::Array(items) => serializer.collect_seq(items),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Float(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Value, E> {
        Ok(Value::Bytes(bytes.to_vec()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::with_capacity(seq.size_hint().unwrap_or(0));
        while let Some(item) = seq.next_element()? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = Vec::with_capacity(map.size_hint().unwrap_or(0));
        while let Some(member) = map.next_entry()? {
            members.push(member);
        }
        Ok(Value::Object(members))
    }
}
