//! The small types that a file may write in more than one way.

use std::fmt;
use std::marker::PhantomData;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use crate::formats::tdm::Value;
use crate::map::{Properties, Text};

/// Implements `Deserialize` for a type whose visitor is [`Reading`] it.
macro_rules! read_by {
    ($hint:ident, $type:ty $(, $parameter:ident: $bound:path)?) => {
        impl<'de $(, $parameter: $bound)?> Deserialize<'de> for $type {
            #[inline(always)]
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.$hint(Reading::<Self>(PhantomData))
            }
        }
    };
}

struct Reading<T>(PhantomData<T>);

/// A whole number, written `1` or `1.0`.
#[derive(Clone, Copy, Default)]
pub struct Int<T>(pub T);

read_by!(deserialize_i64, Int<T>, T: TryFrom<i128>);

impl<T: TryFrom<i128>> Visitor<'_> for Reading<Int<T>> {
    type Value = Int<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a whole number that fits {}", std::any::type_name::<T>())
    }

    #[inline]
    fn visit_i64<E: Error>(self, number: i64) -> Result<Int<T>, E> {
        T::try_from(number.into()).map(Int).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    #[inline]
    fn visit_u64<E: Error>(self, number: u64) -> Result<Int<T>, E> {
        T::try_from(number.into()).map(Int).map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Int<T>, E> {
        let whole = T::try_from(number as i128).ok().filter(|_| number.fract() == 0.0);
        whole.map(Int).ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
    }
}

/// The numbers inside a list of [`Int`].
pub fn ints<T>(list: Vec<Int<T>>) -> Vec<T> {
    list.into_iter().map(|Int(number)| number).collect()
}

/// Every number is read with 64 bits first. Asked for 32, the JSON parser would round and overflow in its own way.
pub fn floats(list: Vec<f64>) -> Vec<f32> {
    list.into_iter().map(|number| number as f32).collect()
}

/// [`floats`] for a list of rows.
pub fn float_rows<const N: usize>(list: Vec<[f64; N]>) -> Vec<[f32; N]> {
    list.into_iter().map(|row| row.map(|number| number as f32)).collect()
}

/// Bytes, stored as they are or as base64.
#[derive(Default)]
pub struct Blob(pub Vec<u8>);

read_by!(deserialize_any, Blob);

impl Visitor<'_> for Reading<Blob> {
    type Value = Blob;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("base64 text")
    }

    fn visit_unit<E>(self) -> Result<Blob, E> {
        Ok(Blob::default())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Blob, E> {
        Ok(Blob(bytes.to_vec()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Blob, E> {
        BASE64_STANDARD.decode(text).map(Blob).map_err(|_| E::custom("it is not valid base64"))
    }
}

/// Text that may be written as a number or a bool. Null is empty.
#[derive(Default)]
pub struct AnyText(pub Text);

impl<'de> Deserialize<'de> for AnyText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Null => Ok(Self::default()),
            value => value.as_text().map(Self).ok_or_else(|| Error::custom("a list or an object is not text")),
        }
    }
}

/// Properties. A number or a bool is read as its text, and null as no property.
#[derive(Default)]
pub struct Texts(pub Properties);

read_by!(deserialize_any, Texts);

impl<'de> Visitor<'de> for Reading<Texts> {
    type Value = Texts;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of strings")
    }

    fn visit_unit<E>(self) -> Result<Texts, E> {
        Ok(Texts::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Texts, A::Error> {
        let mut properties = Properties::new();
        while let Some((key, value)) = map.next_entry::<Text, Value>()? {
            if let Some(text) = value.as_text() {
                properties.insert(key, text);
            } else if value != Value::Null {
                return Err(Error::custom(format_args!("the value of `{key}` is not text")));
            }
        }
        Ok(Texts(properties))
    }
}

/// An item of a scatter's `instances`: a whole instance, or one number of the compact columns.
enum InstancePart {
    Row([f64; 8]),
    Cell(i32),
}

read_by!(deserialize_any, InstancePart);

impl<'de> Visitor<'de> for Reading<InstancePart> {
    type Value = InstancePart;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of 8 numbers")
    }

    fn visit_i32<E>(self, number: i32) -> Result<InstancePart, E> {
        Ok(InstancePart::Cell(number))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<InstancePart, A::Error> {
        Deserialize::deserialize(serde::de::value::SeqAccessDeserializer::new(seq)).map(InstancePart::Row)
    }
}

/// A scatter's instances, stored as rows or as compact columns.
#[derive(Default)]
pub struct Instances(pub Vec<[f64; 8]>);

read_by!(deserialize_seq, Instances);

impl<'de> Visitor<'de> for Reading<Instances> {
    type Value = Instances;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of instances")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Instances, A::Error> {
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        while let Some(part) = seq.next_element()? {
            match part {
                InstancePart::Row(row) => rows.push(row),
                InstancePart::Cell(cell) => cells.push(cell),
            }
        }
        match crate::formats::tdm::columns::to_rows(&cells) {
            _ if cells.is_empty() => Ok(Instances(rows)),
            Some(unpacked) if rows.is_empty() => Ok(Instances(unpacked)),
            _ => Err(Error::custom("an instance does not have 8 numbers")),
        }
    }
}
