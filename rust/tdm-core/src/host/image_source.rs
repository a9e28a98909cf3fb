//! Where the pixels of an image are. Finding that out is quick, and decoding them is left to whoever needs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use super::digest;
use crate::map::Text;

/// Two that hash alike hold the same picture.
#[derive(Debug, Clone, Hash)]
pub enum ImageSource {
    /// A file on disk with its [`stamp`].
    File(PathBuf, u64),
    /// A file's project path and content.
    Encoded(Text, Arc<[u8]>),
    /// A width, a height, and the rows of pixels from the top, each pixel with three or four bytes.
    Pixels(u32, u32, Arc<[u8]>),
}

/// A number that changes when a file is written, or a folder's entries change.
pub(crate) fn stamp(file: &Path) -> u64 {
    let metadata = std::fs::metadata(file).ok();
    digest(
        metadata.map(|file| (file.len(), file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()))),
    )
}
