//! The JSON form of chunks whose tags mean nothing to us, which lets them survive a conversion.

use super::KNOWN_TAGS;
use super::chunks::Chunk;
use crate::formats::tdm::Value;

/// The top-level key that lists them.
pub const KEY: &str = "unknown_chunks";

pub(super) fn to_value(chunk: &Chunk) -> Value {
    Value::object([
        ("tag", String::from_utf8_lossy(&chunk.tag).as_ref().into()),
        ("flags", u64::from(chunk.flags).into()),
        ("raw_size", u64::from(chunk.raw_size).into()),
        ("payload", Value::Bytes(chunk.payload.to_vec())),
    ])
}

/// The framed bytes of each listed chunk. Anything else under [`KEY`] gives `None`, and stays a plain key.
pub(super) fn framed(list: &Value) -> Option<Vec<Vec<u8>>> {
    let frame = |value: &Value| {
        let word = |key| u32::try_from(value.get(key)?.as_u64()?).ok();
        let tag = value.get("tag")?.as_str()?.as_bytes().try_into().ok()?;
        let payload = value.get("payload")?.as_bytes()?;
        let chunk = Chunk { tag, flags: word("flags")?, raw_size: word("raw_size")?, payload: &payload };
        let is_ours = value.members().len() == 4 && Chunk::is_valid(tag, chunk.raw_size) && !KNOWN_TAGS.contains(&tag);
        is_ours.then(|| chunk.framed())
    };
    list.items().iter().map(frame).collect::<Option<Vec<_>>>().filter(|chunks| !chunks.is_empty())
}
