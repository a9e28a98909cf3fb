//! What befalls a file whatever its format: Git leaves something else in its place, or it is saved in a code page.

use memchr::{memchr_iter, memmem};

use crate::report::{Kind, Place, Problem};

pub(crate) const LFS_POINTER: &str = "this is a Git LFS pointer, not the file itself: run `git lfs pull`";
pub(crate) const CONVERTED: &str = "line-ending conversion has destroyed it: mark it `binary` in .gitattributes";
const CONFLICT: &str = "the file has an unresolved merge conflict";

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

/// Whether a binary file that should end at `end` is longer because each LF in it has been given a CR.
pub(crate) fn has_grown_line_ends(bytes: &[u8], end: usize) -> bool {
    let all_have_one = || memchr_iter(b'\n', bytes).all(|at| bytes[..at].ends_with(b"\r"));
    bytes.len() > end && all_have_one() && bytes.len() - end <= memchr_iter(b'\n', bytes).count()
}

/// What Git has left in the place of a text, or in it.
pub(crate) fn left_by_git(text: &str) -> Option<(Place, &'static str)> {
    if is_lfs_pointer(text.trim_start().as_bytes()) {
        return Some((Place::File, LFS_POINTER));
    }
    let mut markers = memmem::find_iter(text.as_bytes(), "<<<<<<<");
    let marker = markers.find(|&at| at == 0 || text[..at].ends_with(['\n', '\r']))?;
    Some((Place::in_text(text, marker), CONFLICT))
}

/// Why a file does not parse, if that has nothing to do with its format.
pub(crate) fn find(text: &str, file: &str) -> Option<Problem> {
    if text.trim_start().is_empty() {
        return Some(Problem::new(Kind::Corrupt, file, Place::File, "the file is empty"));
    }
    let (place, cause) = left_by_git(text)?;
    Some(Problem::new(if place == Place::File { Kind::Unreadable } else { Kind::Syntax }, file, place, cause))
}

/// The first letter that could not be decoded, other than in a line of comment.
pub(crate) fn lost_letter(text: &str, file: &str) -> Option<Problem> {
    let mut lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with("//"));
    let rest = lines.find_map(|line| Some(&line[line.find(char::REPLACEMENT_CHARACTER)?..]))?;
    let place = Place::in_text(text, rest.as_ptr().addr() - text.as_ptr().addr());
    let cause = "the text is not UTF-8 but in a code page such as Windows-1252, so its letters past ASCII are unknown";
    Some(Problem::new(Kind::NotUnicode, file, place, cause))
}
