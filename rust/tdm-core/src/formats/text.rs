//! Turning the bytes of a text file into text.

use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::report::{Kind, Place, Problem};

pub(super) const LFS_POINTER: &str = "this is a Git LFS pointer, not the file itself: run `git lfs pull`";

/// Decodes by the byte order mark, else as UTF-8, else as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => WINDOWS_1252.decode(bytes).0,
    }
}

pub(super) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

/// What befell a file that does not parse, if that has nothing to do with its format.
pub(crate) fn mishap(text: &str, file: &str) -> Option<Problem> {
    let whole_file = |kind, cause| Some(Problem::new(kind, file, Place::File, cause));
    let content = text.trim_start();
    if content.is_empty() {
        return whole_file(Kind::Corrupt, "the file is empty");
    }
    if is_lfs_pointer(content.as_bytes()) {
        return whole_file(Kind::Unreadable, LFS_POINTER);
    }
    let (marker, _) = text.match_indices("<<<<<<<").find(|&(at, _)| at == 0 || text[..at].ends_with('\n'))?;
    Some(Problem::new(Kind::Syntax, file, Place::in_text(text, marker), "the file has an unresolved merge conflict"))
}
