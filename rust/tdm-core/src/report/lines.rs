//! Counting lines, to say where in a text a problem is.

use memchr::memchr_iter;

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
