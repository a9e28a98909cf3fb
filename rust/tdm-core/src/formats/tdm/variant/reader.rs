//! Decoding values straight into any type that serde can fill.

use std::fmt;

use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use super::*;
use crate::limits;

/// Why a value could not be read. Boxed twice, so that results fit in registers.
#[derive(Debug)]
pub struct Error(Box<Box<str>>);

impl de::Error for Error {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Box::new(message.to_string().into()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        (*error.0).into()
    }
}

#[cold]
fn fail<T>(message: impl fmt::Display) -> Result<T, Error> {
    Err(de::Error::custom(message))
}

const OVERRUN: &str = "a value runs past the end of the data";
const BAD_TEXT: &str = "a string is not UTF-8";

/// A position in encoded bytes.
#[derive(Clone, Copy)]
pub struct Reader<'de> {
    rest: &'de [u8],
    depth: u32,
    /// The values in all the containers opened so far.
    pub values: u64,
    value_limit: u64,
}

impl<'de> Reader<'de> {
    /// A reader that fails on opening a container that takes it past `value_limit` values.
    pub fn new(bytes: &'de [u8], value_limit: u64) -> Self {
        Self { rest: bytes, depth: 0, values: 0, value_limit }
    }

    /// Enters a dictionary and returns its size.
    pub fn open_dictionary(&mut self) -> Result<usize, Error> {
        self.open_as(DICTIONARY, "the payload is not a dictionary")
    }

    /// Enters an array and returns its size.
    pub fn open_array(&mut self) -> Result<usize, Error> {
        self.open_as(ARRAY, "`nodes` is not an array")
    }

    /// Leaves the container that was entered last.
    pub fn close(&mut self) {
        self.depth -= 1;
    }

    /// Reads the key of a dictionary's member.
    #[inline]
    pub fn key(&mut self) -> Result<&'de str, Error> {
        text(self.key_bytes()?)
    }

    /// Reads a packed array of 64-bit integers.
    pub fn packed_i64(&mut self) -> Result<Vec<i64>, Error> {
        match self.word()? & 0xff {
            PACKED_I64 => Ok(self.elements()?.iter().copied().map(i64::from_le_bytes).collect()),
            _ => fail("`parents` is not a packed array of 64-bit integers"),
        }
    }

    fn open_as(&mut self, expected: u32, otherwise: &str) -> Result<usize, Error> {
        if self.word()? & 0xff == expected { self.open() } else { fail(otherwise) }
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let Some((bytes, rest)) = self.rest.split_first_chunk() else { return fail(OVERRUN) };
        self.rest = rest;
        Ok(*bytes)
    }

    #[inline(always)]
    fn word(&mut self) -> Result<u32, Error> {
        self.take().map(u32::from_le_bytes)
    }

    /// Reads the size of a container, refusing one that cannot be true before anything is allocated for it.
    #[inline(always)]
    fn count(&mut self, least_item_bytes: usize) -> Result<usize, Error> {
        let count = (self.word()? & 0x7fff_ffff) as usize;
        if count > self.rest.len() / least_item_bytes {
            return fail(OVERRUN);
        }
        self.values += count as u64;
        if self.values > self.value_limit { fail("it holds too many values") } else { Ok(count) }
    }

    #[inline(always)]
    fn open(&mut self) -> Result<usize, Error> {
        self.depth += 1;
        if self.depth > limits::VALUE_DEPTH { fail("values are nested too deeply") } else { self.count(4) }
    }

    fn elements<const N: usize>(&mut self) -> Result<&'de [[u8; N]], Error> {
        let count = self.count(N)?;
        let (elements, rest) = self.rest.split_at(count * N);
        self.rest = rest;
        Ok(elements.as_chunks().0)
    }

    #[inline(always)]
    fn padded(&mut self) -> Result<&'de [u8], Error> {
        let length = (self.word()? & 0x7fff_ffff) as usize;
        let Some((data, rest)) = self.rest.split_at_checked((length + 3) & !3) else { return fail(OVERRUN) };
        self.rest = rest;
        Ok(&data[..length])
    }

    #[inline(always)]
    fn key_bytes(&mut self) -> Result<&'de [u8], Error> {
        if self.word()? & 0xff == STRING { self.padded() } else { fail("a key is not a string") }
    }

    /// Steps over the next type word if it is `header`.
    #[inline(always)]
    fn next_is(&mut self, header: u32) -> bool {
        self.rest.strip_prefix(&header.to_le_bytes()).map(|rest| self.rest = rest).is_some()
    }

    #[inline(always)]
    fn container<T>(&mut self, visit: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Error>) -> Result<T, Error> {
        let mut items = Items { left: self.open()?, reader: self };
        let value = visit(&mut items)?;
        if items.left > 0 {
            return fail("too many items");
        }
        self.close();
        Ok(value)
    }

    fn packed<const N: usize, T: IntoDeserializer<'de, Error>, V: Visitor<'de>>(
        &mut self,
        element: impl Fn([u8; N]) -> T,
        visitor: V,
    ) -> Result<V::Value, Error> {
        SeqDeserializer::new(self.elements()?.iter().copied().map(element)).deserialize_any(visitor)
    }

    #[inline(never)]
    fn any<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Error> {
        let header = self.word()?;
        match (header & 0xff, header & WIDE != 0) {
            (NULL, _) => visitor.visit_unit(),
            (BOOL, _) => visitor.visit_bool(self.word()? != 0),
            (INT, false) => visitor.visit_i32(i32::from_le_bytes(self.take()?)),
            (INT, true) => visitor.visit_i64(i64::from_le_bytes(self.take()?)),
            (FLOAT, false) => visitor.visit_f32(f32::from_le_bytes(self.take()?)),
            (FLOAT, true) => visitor.visit_f64(f64::from_le_bytes(self.take()?)),
            (STRING, _) => visitor.visit_borrowed_str(text(self.padded()?)?),
            (BYTES, _) => visitor.visit_borrowed_bytes(self.padded()?),
            (DICTIONARY, _) => self.container(|items| visitor.visit_map(items)),
            (ARRAY, _) => self.container(|items| visitor.visit_seq(items)),
            (PACKED_I32, _) => self.packed(i32::from_le_bytes, visitor),
            (PACKED_I64, _) => self.packed(i64::from_le_bytes, visitor),
            (PACKED_F32, _) => self.packed(f32::from_le_bytes, visitor),
            (PACKED_F64, _) => self.packed(f64::from_le_bytes, visitor),
            (other, _) => fail(format_args!("a value has the unknown type {other}")),
        }
    }
}

#[inline]
fn text(bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).or_else(|_| fail(BAD_TEXT))
}

/// The hints that have a short cut are those of the values that fill a map: floats, integers and small arrays.
impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.any(visitor)
    }

    #[inline(always)]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.next_is(FLOAT | WIDE) { visitor.visit_f64(f64::from_le_bytes(self.take()?)) } else { self.any(visitor) }
    }

    #[inline(always)]
    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.next_is(INT) { visitor.visit_i32(i32::from_le_bytes(self.take()?)) } else { self.any(visitor) }
    }

    #[inline(always)]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        if self.next_is(ARRAY) { self.container(|items| visitor.visit_seq(items)) } else { self.any(visitor) }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.next_is(NULL) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 u8 u16 u32 u64 f32 char str string bytes byte_buf unit unit_struct newtype_struct seq
        tuple_struct map struct enum identifier ignored_any
    }
}

/// The content of an array or a dictionary.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: usize,
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(Key(self.reader.key_bytes()?)).map(Some)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

/// The bytes of a key. Field names are matched as bytes, which spares most keys the full UTF-8 check.
struct Key<'de>(&'de [u8]);

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(text(self.0)?)
    }

    #[inline(always)]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_ascii() { visitor.visit_borrowed_bytes(self.0) } else { self.deserialize_any(visitor) }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum ignored_any
    }
}
