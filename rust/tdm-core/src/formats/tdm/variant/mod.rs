//! The part of Godot's `var_to_bytes` encoding that binary maps use.

mod reader;
mod writer;

use serde::Deserialize;

pub(super) use reader::Reader;
pub(super) use writer::{Packed, Writer};

use super::Value;

const NULL: u32 = 0;
const BOOL: u32 = 1;
const INT: u32 = 2;
const FLOAT: u32 = 3;
const STRING: u32 = 4;
const DICTIONARY: u32 = 27;
const ARRAY: u32 = 28;
const BYTES: u32 = 29;
const PACKED_I32: u32 = 30;
const PACKED_I64: u32 = 31;
const PACKED_F32: u32 = 32;
const PACKED_F64: u32 = 33;
/// The flag on a number of 64 bits.
const WIDE: u32 = 0x10000;

/// The bytes of a value, as `bytes_to_var` reads them. Arrays of 32 or more numbers of one type are packed.
///
/// ```
/// use tdm_core::formats::tdm::{Value, variant};
///
/// let bytes = variant::encode(&Value::Int(7));
/// assert_eq!(bytes, [2, 0, 0, 0, 7, 0, 0, 0]);
/// assert_eq!(variant::decode(&bytes), Ok(Value::Int(7)));
/// ```
pub fn encode(value: &Value) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.value(value);
    writer.bytes
}

/// The value that `var_to_bytes` made these bytes from. Packed arrays of numbers become plain ones.
pub fn decode(bytes: &[u8]) -> Result<Value, String> {
    Ok(Value::deserialize(&mut Reader::new(bytes, u64::MAX))?)
}
