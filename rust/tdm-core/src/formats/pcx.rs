//! PCX images, in which Quake 2 keeps its skins and its palette.

use super::fields::{CUT_OFF, Fields, pixel_count};
use super::wad::{self, Colors};
use crate::scene::Image;

/// It is an LF, so a conversion of line ends shows here.
const SIGNATURE: &[u8] = &[0x0A];
const HEADER_BYTES: usize = 128;
const PALETTE_BYTES: usize = 768;
/// A byte from this one up says how often the next is repeated.
const RUN: u8 = 0xC0;

/// The palette with which an image of 256 colours ends.
pub fn colors(bytes: &[u8]) -> Option<Colors> {
    wad::colors(bytes.get(HEADER_BYTES..).filter(|_| bytes.starts_with(SIGNATURE))?.last_chunk::<PALETTE_BYTES>()?)
}

/// The pixels of an image with 256 colours, or with 24 bits. An error says what is wrong with the file.
pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let mut header = Fields::after(SIGNATURE, "a PCX file", bytes)?;
    let &[_version, is_packed, bits] = &header.records(1)?[0];
    let [left, top, right, bottom] = header.shorts()?.map(usize::from);
    let [width, height] = [(right + 1).saturating_sub(left), (bottom + 1).saturating_sub(top)];
    let mut layout = Fields(bytes).at(65)?;
    let (planes, stride) = (usize::from(layout.take(1)?[0]), usize::from(layout.shorts::<1>()?[0]));
    if bits != 8 || ![1, 3].contains(&planes) {
        return Err("it has neither 256 colours nor 24 bits".into());
    }
    pixel_count(width, height)?;
    if !(width..width + 8).contains(&stride) {
        return Err(format!("its rows have {stride} bytes for {width} pixels"));
    }
    let palette = (planes == 1).then(|| colors(bytes).ok_or(CUT_OFF)).transpose()?;
    let mut stored = Fields(&bytes[..bytes.len() - palette.map_or(0, |_| PALETTE_BYTES)]).at(HEADER_BYTES)?;
    let mut rows = Vec::new();
    while rows.len() < stride * planes * height {
        match stored.take(1)?[0] {
            count @ RUN.. if is_packed != 0 => rows.resize(rows.len() + usize::from(count - RUN), stored.take(1)?[0]),
            value => rows.push(value),
        }
    }
    Ok(Image::from_fn(width, height, |x, y| match &palette {
        Some(palette) => palette[usize::from(rows[y * stride + x])],
        None => [0, 1, 2].map(|plane| rows[(y * 3 + plane) * stride + x]),
    }))
}
