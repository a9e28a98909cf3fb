//! The texture archives of Quake (WAD2) and Half-Life (WAD3).

use std::collections::VecDeque;

use memchr::{memchr_iter, memmem};
use rustc_hash::FxHashMap;

use crate::limits;
use crate::scene::{Image, PixelFormat};
use crate::text::{self, file_faults};

/// The red, green and blue of each index.
pub type Colors = [[u8; 3]; 256];

const HEADER_BYTES: usize = 12;
const ENTRY_BYTES: usize = 32;
const PALETTE: u8 = 0x40;
const HALF_LIFE_TEXTURE: u8 = 0x43;
const QUAKE_TEXTURE: u8 = 0x44;
/// Quake draws this index and those above it at full brightness, whatever the light.
const FIRST_UNLIT: u8 = 224;
/// The index of the holes in a texture whose name starts with `{`.
const CLEAR: u8 = 255;

/// An archive's directory. Nothing else is read until it is asked for.
pub struct Wad<'a> {
    bytes: &'a [u8],
    /// By lower-case name.
    textures: FxHashMap<String, Entry>,
    /// The palette that some WAD2 files carry.
    pub colors: Option<Colors>,
}

struct Entry {
    offset: usize,
    compressed: bool,
    has_colors: bool,
}

/// The full-size pixels of one texture, top row first.
pub struct Texture<'a> {
    pub width: usize,
    pub height: usize,
    indices: &'a [u8],
    cutout: bool,
    /// None for Quake's textures, which share a palette.
    pub colors: Option<Colors>,
}

/// The content of a `palette.lmp`, or what is wrong with it.
pub fn palette_file(bytes: &[u8]) -> Result<Colors, String> {
    match colors(bytes) {
        _ if file_faults::is_lfs_pointer(bytes) => Err(file_faults::LFS_POINTER.into()),
        _ if file_faults::has_grown_line_ends(bytes, size_of::<Colors>()) => Err(file_faults::CONVERTED.into()),
        colors => colors.ok_or_else(|| format!("it has {} bytes, not 768", bytes.len())),
    }
}

/// The palette with which `bytes` start.
pub fn colors(bytes: &[u8]) -> Option<Colors> {
    bytes.as_chunks().0.first_chunk().copied()
}

/// A stand-in for Quake's palette, whose rows of 16 run from dark to light and then from light to dark.
pub fn greys() -> Colors {
    std::array::from_fn(|index| [if index < 128 { index % 16 } else { 15 - index % 16 } as u8 * 12 + 24; 3])
}

impl<'a> Wad<'a> {
    /// An error is a phrase that says what is wrong with the file.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, &'static str> {
        let half_life = match bytes.first_chunk() {
            Some(b"WAD2") => false,
            Some(b"WAD3") => true,
            _ if file_faults::is_lfs_pointer(bytes) => return Err(file_faults::LFS_POINTER),
            _ => return Err("it does not start with WAD2 or WAD3"),
        };
        let mut wad = Self { bytes, textures: FxHashMap::default(), colors: None };
        for entry in directory(bytes)? {
            let (offset, kind, compressed) = (number(entry, 0).unwrap_or_default(), entry[12], entry[13] != 0);
            let name = entry[16..].split(|&byte| byte == 0).next().unwrap_or_default();
            let has_colors = half_life && kind == HALF_LIFE_TEXTURE;
            if has_colors || kind == QUAKE_TEXTURE {
                let name = text::decode(name).to_lowercase();
                wad.textures.entry(name).or_insert(Entry { offset, compressed, has_colors });
            } else if kind == PALETTE && !compressed && name.eq_ignore_ascii_case(b"palette") {
                wad.colors = bytes.get(offset..).and_then(colors);
            }
        }
        Ok(wad)
    }

    /// The texture with this lower-case name, if the archive lists it, or what is wrong with it.
    pub fn texture(&self, name: &str) -> Option<Result<Texture<'a>, String>> {
        self.textures.get(name).map(|entry| self.read(entry, name.starts_with('{')))
    }

    fn read(&self, entry: &Entry, cutout: bool) -> Result<Texture<'a>, String> {
        const CUT_OFF: &str = "is cut off";
        if entry.compressed {
            return Err("is compressed".into());
        }
        let lump = self.bytes.get(entry.offset..).ok_or(CUT_OFF)?;
        let field = |at| number(lump, at).ok_or(CUT_OFF);
        let (width, height, largest_mip, smallest_mip) = (field(16)?, field(20)?, field(24)?, field(36)?);
        if width.min(height) == 0 || width.max(height) > limits::WAD_TEXTURE_SIDE {
            return Err(format!("is {width} x {height}, but sides run from 1 to {}", limits::WAD_TEXTURE_SIDE));
        }
        if largest_mip == 0 {
            return Err("has no pixels".into());
        }
        let indices = lump.get(largest_mip..).and_then(|rest| rest.get(..width * height)).ok_or(CUT_OFF)?;
        let own_colors = || {
            let (count, stored) = lump.get(smallest_mip..)?.get((width / 8) * (height / 8)..)?.split_first_chunk()?;
            let stored = stored.as_chunks().0.get(..usize::from(u16::from_le_bytes(*count)).min(256))?;
            Some(std::array::from_fn(|index| stored.get(index).copied().unwrap_or_default()))
        };
        let colors = entry.has_colors.then(|| own_colors().ok_or(CUT_OFF)).transpose()?;
        Ok(Texture { width, height, indices, cutout, colors })
    }
}

impl<'a> Texture<'a> {
    /// One that shares a palette. It has `width * height` indices, of which 255 is a hole in a `cutout`.
    pub(super) fn new(width: usize, height: usize, indices: &'a [u8], cutout: bool) -> Self {
        Self { width, height, indices, cutout, colors: None }
    }

    /// Its colours. Those of a cut-out have alpha.
    pub fn albedo(&self, colors: &Colors) -> Image {
        if !self.cutout {
            return self.opaque(colors);
        }
        let pixels = self.with_holes_filled().into_iter().zip(self.indices).map(|(shown, &stored)| {
            let [red, green, blue] = colors[usize::from(shown)];
            [red, green, blue, if stored == CLEAR { 0 } else { 255 }]
        });
        self.image(PixelFormat::Rgba8, pixels.collect::<Vec<_>>().into_flattened())
    }

    /// Its unlit pixels on black, if it has any. Half-Life has no such colours.
    pub fn emission(&self, colors: &Colors) -> Option<Image> {
        let glows = |index: u8| index >= FIRST_UNLIT && !(self.cutout && index == CLEAR);
        (self.colors.is_none() && self.indices.iter().any(|&index| glows(index)))
            .then(|| self.opaque(&std::array::from_fn(|index| if glows(index as u8) { colors[index] } else { [0; 3] })))
    }

    fn opaque(&self, colors: &Colors) -> Image {
        let pixels: Vec<_> = self.indices.iter().map(|&index| colors[usize::from(index)]).collect();
        self.image(PixelFormat::Rgb8, pixels.into_flattened())
    }

    fn image(&self, format: PixelFormat, data: Vec<u8>) -> Image {
        Image { width: self.width, height: self.height, format, data }
    }

    /// Filtering and mipmaps mix a hole's colour into its rim, so each hole takes that of the nearest solid pixel.
    fn with_holes_filled(&self) -> Vec<u8> {
        let (mut indices, width, count) = (self.indices.to_vec(), self.width, self.indices.len());
        let mut filled: VecDeque<u32> = (0..count as u32).filter(|&at| indices[at as usize] != CLEAR).collect();
        while let Some(at) = filled.pop_front() {
            let at = at as usize;
            let along_row = |step| at - at % width + (at + step) % width;
            for next in [along_row(1), along_row(width - 1), (at + width) % count, (at + count - width) % count] {
                if indices[next] == CLEAR {
                    indices[next] = indices[at];
                    filled.push_back(next as u32);
                }
            }
        }
        indices
    }
}

/// The list of entries, with which nearly every archive ends.
fn directory(bytes: &[u8]) -> Result<&[[u8; ENTRY_BYTES]], &'static str> {
    let list = || bytes.get(number(bytes, 8)?..)?.as_chunks().0.get(..number(bytes, 4)?);
    let end = number(bytes, 8).zip(list()).map(|(start, list)| start + size_of_val(list));
    if end != Some(bytes.len()) {
        // The format has no check against this, but it moves the end by a byte for each line end.
        let (lf, crlf) = (memchr_iter(b'\n', bytes).count(), memmem::find_iter(bytes, b"\r\n").count());
        let in_header = bytes.iter().take(HEADER_BYTES).any(|&byte| byte == b'\r');
        if lf > 0 && lf == crlf && (in_header || end.is_some_and(|end| bytes.len() - end <= crlf)) {
            return Err("line-ending conversion has destroyed it: add `*.wad binary` to .gitattributes");
        } else if end.is_none() && lf > 0 && crlf == 0 {
            return Err("it is cut off, or line-ending conversion has shortened it");
        }
    }
    list().ok_or("it ends before its list of textures does")
}

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
