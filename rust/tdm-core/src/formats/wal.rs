//! Quake 2's textures.

use super::fields::{Fields, pixel_count};
use super::wad::Texture;
use crate::text::file_faults;

const HEADER_BYTES: usize = 100;

/// One `.wal` file.
pub struct Wal<'a> {
    pub texture: Texture<'a>,
    /// The content flags, surface flags and value of the faces that state none of their own.
    pub flags: [u32; 3],
}

impl<'a> Wal<'a> {
    /// An error is a phrase that says what is wrong with the file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let mut header = Fields::after(&[], "a WAL file", bytes)?.at(32)?;
        let [width, height, largest_mip] = header.sizes()?;
        let [surface, contents, value] = header.at(44)?.sizes()?.map(|word| word as u32);
        let pixels = pixel_count(width, height)?;
        // Three smaller copies follow the image.
        if file_faults::has_grown_line_ends(bytes, HEADER_BYTES + pixels * 85 / 64) {
            return Err(file_faults::CONVERTED.into());
        }
        let indices = Fields(bytes).at(largest_mip)?.take(pixels)?;
        let texture = Texture::new(width, height, indices, indices.contains(&u8::MAX));
        Ok(Self { texture, flags: [contents, surface, value] })
    }
}
