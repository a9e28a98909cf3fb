//! What befalls a file whatever its format: Git leaves something else in its place, or it is saved in a code page.

use crate::report::{Kind, Place, Problem};

pub(crate) const LFS_POINTER: &str = "this is a Git LFS pointer, not the file itself: run `git lfs pull`";

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

/// Why a file does not parse, if that has nothing to do with its format.
pub(crate) fn find(text: &str, file: &str) -> Option<Problem> {
    let whole_file = |kind, cause| Some(Problem::new(kind, file, Place::File, cause));
    let content = text.trim_start();
    if content.is_empty() {
        return whole_file(Kind::Corrupt, "the file is empty");
    }
    if is_lfs_pointer(content.as_bytes()) {
        return whole_file(Kind::Unreadable, LFS_POINTER);
    }
    let (marker, _) = text.match_indices("<<<<<<<").find(|&(at, _)| at == 0 || text[..at].ends_with(['\n', '\r']))?;
    Some(Problem::new(Kind::Syntax, file, Place::in_text(text, marker), "the file has an unresolved merge conflict"))
}

/// The first letter that could not be decoded, other than in a line of comment.
pub(crate) fn lost_letter(text: &str, file: &str) -> Option<Problem> {
    let mut lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with("//"));
    let rest = lines.find_map(|line| Some(&line[line.find(char::REPLACEMENT_CHARACTER)?..]))?;
    let place = Place::in_text(text, rest.as_ptr().addr() - text.as_ptr().addr());
    let cause = "the text is not UTF-8 but in a code page such as Windows-1252, so its letters past ASCII are unknown";
    Some(Problem::new(Kind::NotUnicode, file, place, cause))
}
