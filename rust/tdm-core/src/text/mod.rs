//! Text as files hold it: its encoding, the values that keys spell, and what can befall a file.

pub(crate) mod file_faults;
pub mod parse;
pub mod spelling;

use std::borrow::Cow;

use encoding_rs::UTF_8;

use crate::report::Problem;

/// Decodes UTF-8, or UTF-16 with a byte order mark. What is neither becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// The lines of a text with their numbers, whether they end with LF, CRLF or CR.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// The same as [`decode`], with a warning if that loses a letter of `file`.
pub(crate) fn decode_checked<'a>(bytes: &'a [u8], file: &str) -> (Cow<'a, str>, Option<Problem>) {
    let (text, _, has_losses) = UTF_8.decode(bytes);
    let warning = has_losses.then(|| file_faults::lost_letter(&text, file)).flatten();
    (text, warning)
}
