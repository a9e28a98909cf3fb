//! Small files in the games' own formats.

use std::io::{Cursor, Write};

use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

/// A path inside an archive, and the file's content.
pub type Packed<'a> = (&'a str, &'a [u8]);

pub fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}

pub fn shorts(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u16).to_le_bytes()).collect()
}

/// Text in a field of `length` bytes.
pub fn field(text: &str, length: usize) -> Vec<u8> {
    text.bytes().chain(std::iter::repeat(0)).take(length).collect()
}

pub fn pak(files: &[Packed]) -> Vec<u8> {
    let (mut contents, mut list) = (Vec::new(), Vec::new());
    for (path, content) in files {
        list.extend([field(path, 56), words(&[12 + contents.len(), content.len()])].concat());
        contents.extend_from_slice(content);
    }
    [b"PACK".into(), words(&[12 + contents.len(), list.len()]), contents, list].concat()
}

pub fn pk3(files: &[Packed]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        let method = if content.is_empty() { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        zip.start_file(*path, SimpleFileOptions::default().compression_method(method)).expect("no path repeats");
        zip.write_all(content).expect("it is in memory");
    }
    zip.finish().expect("it is in memory").into_inner()
}

/// A palette whose colour at each index is that index, 255 less the index, and 7.
pub fn palette() -> Vec<u8> {
    (0..=255).flat_map(|index| [index, 255 - index, 7]).collect()
}

/// A WAD of 16 x 8 textures, each with one index in its left half and another in its right.
/// In a WAD3, index `i` is `[1, 2, i]`.
pub fn wad(magic: &str, textures: &[(&str, [u8; 2])]) -> Vec<u8> {
    let (mut lumps, mut directory) = (Vec::new(), Vec::new());
    for (name, halves) in textures {
        let mut lump = [vec![0; 16], words(&[16, 8, 40, 168, 200, 208])].concat();
        lump.extend((0..128).map(|at| halves[at % 16 / 8]).chain([0; 42]));
        if magic == "WAD3" {
            lump.extend([0, 1].into_iter().chain((0..=255).flat_map(|index| [1, 2, index])));
        }
        directory.extend(words(&[12 + lumps.len(), lump.len(), lump.len(), if magic == "WAD3" { 0x43 } else { 0x44 }]));
        directory.extend(format!("{name}\0left over bytes").bytes().take(16));
        lumps.extend(lump);
    }
    [magic.into(), words(&[textures.len(), 12 + lumps.len()]), lumps, directory].concat()
}

/// A `.wal` of one colour, with its content flags, surface flags and value.
pub fn wal([width, height]: [usize; 2], index: u8, [contents, surface, value]: [usize; 3]) -> Vec<u8> {
    let (layout, flags) = (words(&[width, height, 100, 0, 0, 0]), words(&[surface, contents, value]));
    [field("wall", 32), layout, field("", 32), flags, vec![index; width * height]].concat()
}

/// A `.pcx` in the colours of [`palette`]. `packed` are its rows as the file holds them, each of an even length.
pub fn pcx([width, height]: [usize; 2], packed: &[u8]) -> Vec<u8> {
    let (size, layout) = (shorts(&[0, 0, width - 1, height - 1]), shorts(&[256, width.next_multiple_of(2)]));
    [vec![10, 5, 1, 8], size, vec![0; 52], layout, vec![0; 60], packed.into(), vec![12], palette()].concat()
}

/// A PNG of one colour, which has alpha if `color` has four parts.
pub fn png([width, height]: [u32; 2], color: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(if color.len() == 4 { png::ColorType::Rgba } else { png::ColorType::Rgb });
    let pixels = color.repeat((width * height) as usize);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).expect("it is in memory");
    bytes
}
