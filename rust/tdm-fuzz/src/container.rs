//! A binary map without its compression, sizes and check words, which would stop nearly every change at the door.
//!
//! Each chunk of this open form is a marker, a tag and the raw payload.

const FILE_HEADER: &[u8] = b"\x89GTM\r\n\x1a\n\x01\0\0\0";
const MARKER: &[u8] = b"\x89GTC";

/// The open form of an intact binary map.
pub fn open(file: &[u8]) -> Vec<u8> {
    let (mut rest, mut open) = (&file[FILE_HEADER.len()..], Vec::new());
    while let Some((header, after)) = rest.split_first_chunk::<24>() {
        let payload;
        (payload, rest) = after.split_at(u32::from_le_bytes(header.as_chunks().0[4]) as usize);
        open.extend(&header[..8]);
        open.extend(zstd::decode_all(payload).expect("the map is intact"));
    }
    open
}

/// Whether these bytes are in the open form.
pub fn is_open(bytes: &[u8]) -> bool {
    bytes.starts_with(MARKER)
}

/// The binary map that an open form stands for.
pub fn seal(open: &[u8]) -> Vec<u8> {
    let starts = Vec::from_iter(memchr::memmem::find_iter(open, MARKER).chain([open.len()]));
    let chunks = starts.windows(2).filter_map(|ends| open[ends[0] + MARKER.len()..ends[1]].split_first_chunk());
    file(chunks.map(|(tag, payload)| frame(*tag, 0, payload.len(), payload)))
}

/// A binary map of these framed chunks.
pub fn file(chunks: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    Vec::from_iter([FILE_HEADER.to_vec()].into_iter().chain(chunks)).concat()
}

/// A chunk with its header.
pub fn frame(tag: [u8; 4], flags: u32, raw_size: usize, payload: &[u8]) -> Vec<u8> {
    let words = [u32::from_le_bytes(tag), flags, raw_size as u32, payload.len() as u32];
    let check = words.iter().fold(0x4754_4d43, |check, word| check ^ word);
    [MARKER, words.map(u32::to_le_bytes).as_flattened(), &check.to_le_bytes(), payload].concat()
}
