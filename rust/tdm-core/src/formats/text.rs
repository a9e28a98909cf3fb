//! Turning the bytes of a text file into text.

use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1252};

/// Decodes by the byte order mark, else as UTF-8, else as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => WINDOWS_1252.decode(bytes).0,
    }
}
