//! Turning the bytes of a text file into text.

use std::borrow::Cow;

use encoding_rs::UTF_8;
use memchr::memchr_iter;

use super::mishap;
use crate::report::Problem;

/// Decodes UTF-8, or UTF-16 with a byte order mark. What is neither becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// How many lines end in `bytes`, with LF, CRLF or CR.
pub(crate) fn line_breaks(bytes: &[u8]) -> usize {
    line_feeds(bytes) + memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')).count()
}

fn line_feeds(bytes: &[u8]) -> usize {
    memchr_iter(b'\n', bytes).count()
}

/// The quickest way to count the [`line_breaks`] in many parts of `text`.
pub(crate) fn break_counter(text: &str) -> fn(&[u8]) -> usize {
    let returns = memchr_iter(b'\r', text.as_bytes()).count();
    if returns == 0 || returns == line_feeds(text.as_bytes()) { line_feeds } else { line_breaks }
}

/// The same as [`decode`], with a warning if that loses a letter of `file`.
pub(crate) fn decode_checked<'a>(bytes: &'a [u8], file: &str) -> (Cow<'a, str>, Option<Problem>) {
    let (text, _, has_losses) = UTF_8.decode(bytes);
    let warning = has_losses.then(|| mishap::lost_letter(&text, file)).flatten();
    (text, warning)
}
