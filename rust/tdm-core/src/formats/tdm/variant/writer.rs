//! Encoding values.

use super::*;

/// Numbers from which an array is packed.
const PACKED_FROM: usize = 32;

/// The element type of a packed array.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Packed {
    I32 = PACKED_I32,
    I64 = PACKED_I64,
    F32 = PACKED_F32,
    F64 = PACKED_F64,
}

impl Packed {
    /// Whether every item comes back from this type exactly as it is.
    pub fn holds(self, items: &[Value]) -> bool {
        items.iter().all(|item| match (self, item) {
            (Self::I32, &Value::Int(number)) => i32::try_from(number).is_ok(),
            (Self::F32, &Value::Float(number)) => f64::from(number as f32).to_bits() == number.to_bits(),
            (Self::I64, Value::Int(_)) | (Self::F64, Value::Float(_)) => true,
            _ => false,
        })
    }
}

/// Appends encoded values to `bytes`.
#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
}

impl Writer {
    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.word(NULL),
            Value::Bool(flag) => self.tagged(BOOL, &u32::from(*flag).to_le_bytes()),
            Value::Int(number) => match i32::try_from(*number) {
                Ok(narrow) => self.tagged(INT, &narrow.to_le_bytes()),
                Err(_) => self.tagged(INT | WIDE, &number.to_le_bytes()),
            },
            Value::Unsigned(number) => self.value(&Value::Float(*number as f64)),
            Value::Float(number) => self.tagged(FLOAT | WIDE, &number.to_le_bytes()),
            Value::String(text) => self.string(text),
            Value::Bytes(bytes) => self.byte_array(bytes),
            Value::Array(items) => {
                let mut types = [Packed::I32, Packed::F32, Packed::F64].into_iter();
                if let Some(packed) = types.find(|packed| items.len() >= PACKED_FROM && packed.holds(items)) {
                    return self.packed(packed, items);
                }
                self.array(items.len());
                items.iter().for_each(|item| self.value(item));
            }
            Value::Object(members) => {
                self.dictionary(members.len());
                for (key, value) in members {
                    self.string(key);
                    self.value(value);
                }
            }
        }
    }

    /// Opens a dictionary, whose keys and values must follow.
    pub fn dictionary(&mut self, count: usize) {
        self.counted(DICTIONARY, count);
    }

    /// Opens an array, whose items must follow.
    pub fn array(&mut self, count: usize) {
        self.counted(ARRAY, count);
    }

    pub fn string(&mut self, text: &str) {
        self.padded(STRING, text.as_bytes());
    }

    pub fn byte_array(&mut self, bytes: &[u8]) {
        self.padded(BYTES, bytes);
    }

    /// Writes items that `packed` [holds](Packed::holds).
    pub fn packed(&mut self, packed: Packed, items: &[Value]) {
        self.counted(packed as u32, items.len());
        for item in items {
            match (packed, item) {
                (Packed::I32, &Value::Int(number)) => self.bytes.extend((number as i32).to_le_bytes()),
                (Packed::I64, Value::Int(number)) => self.bytes.extend(number.to_le_bytes()),
                (Packed::F32, &Value::Float(number)) => self.bytes.extend((number as f32).to_le_bytes()),
                (Packed::F64, Value::Float(number)) => self.bytes.extend(number.to_le_bytes()),
                _ => unreachable!("the caller checked the type of the items"),
            }
        }
    }

    fn word(&mut self, word: u32) {
        self.bytes.extend(word.to_le_bytes());
    }

    fn tagged(&mut self, tag: u32, body: &[u8]) {
        self.word(tag);
        self.bytes.extend_from_slice(body);
    }

    fn counted(&mut self, tag: u32, count: usize) {
        self.tagged(tag, &(count as u32).to_le_bytes());
    }

    fn padded(&mut self, tag: u32, data: &[u8]) {
        self.counted(tag, data.len());
        self.bytes.extend_from_slice(data);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }
}
