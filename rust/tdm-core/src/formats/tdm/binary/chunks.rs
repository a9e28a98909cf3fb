//! The framing of the binary container.

use std::borrow::Cow;

use memchr::memmem;
use zstd::bulk::Decompressor;

use super::SIGNATURE;
use crate::report::{Kind, Place, Problem, Report};
use crate::{cancel, limits};

pub const CONTAINER_VERSION: u32 = 1;
/// The flag of a payload that is one zstd frame.
pub const COMPRESSED: u32 = 1;
const SYNC: &[u8; 4] = b"\x89GTC";
const FILE_HEADER: usize = 12;
const CHUNK_HEADER: usize = 24;

/// One chunk, still packed.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub tag: [u8; 4],
    pub flags: u32,
    pub raw_size: u32,
    pub payload: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// Whether a chunk may have this tag and raw size.
    pub fn is_valid(tag: [u8; 4], raw_size: u32) -> bool {
        tag.iter().all(|byte| (0x20..=0x7e).contains(byte)) && u64::from(raw_size) <= limits::UNPACKED_BYTES
    }

    pub fn name(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.tag.trim_ascii_end())
    }

    /// The chunk as it stands in a file.
    pub fn framed(&self) -> Vec<u8> {
        let stored_size = self.payload.len() as u32;
        let check = check_word(self.tag, self.flags, self.raw_size, stored_size);
        let words = [self.flags, self.raw_size, stored_size, check].map(u32::to_le_bytes);
        [SYNC, &self.tag, words.as_flattened(), self.payload].concat()
    }
}

/// What one thread keeps from chunk to chunk.
#[derive(Default)]
pub struct Unpacker {
    zstd: Decompressor<'static>,
    buffer: Vec<u8>,
}

impl Unpacker {
    /// The raw payload.
    pub fn unpack<'a>(&'a mut self, chunk: &Chunk<'a>) -> Result<&'a [u8], String> {
        let (mut raw, raw_size) = (chunk.payload, chunk.raw_size as usize);
        if chunk.flags & COMPRESSED != 0 {
            if self.buffer.len() < raw_size {
                // Freed first, so that the two are never held at once.
                self.buffer = Vec::new();
                self.buffer = vec![0; raw_size];
            }
            // Given the room that an earlier chunk needed, a frame could unpack to far more than it states.
            let size = self.zstd.decompress_to_buffer(chunk.payload, &mut self.buffer[..raw_size]);
            raw = &self.buffer[..size.map_err(|error| format!("it does not unpack ({error})"))?];
        }
        if raw.len() == raw_size { Ok(raw) } else { Err("it is not of the size it states".into()) }
    }
}

fn check_word(tag: [u8; 4], flags: u32, raw_size: u32, stored_size: u32) -> u32 {
    u32::from_le_bytes(tag) ^ flags ^ raw_size ^ stored_size ^ 0x4754_4d43
}

/// Every chunk whose frame is intact, with its offset. What lies between them is reported.
pub fn scan<'a>(bytes: &'a [u8], file: &str, report: &mut Report) -> Result<Vec<(u64, Chunk<'a>)>, Problem> {
    check_file_header(bytes, file)?;
    let mut chunks = Vec::new();
    let mut at = FILE_HEADER;
    let mut searching = false;
    let sync = memmem::Finder::new(SYNC);
    while at < bytes.len() {
        cancel::check();
        match chunk_at(&bytes[at..]) {
            Ok(chunk) => {
                chunks.push((at as u64, chunk));
                at += CHUNK_HEADER + chunk.payload.len();
                searching = false;
            }
            Err((cause, skip)) => {
                if !std::mem::replace(&mut searching, true) {
                    report.add(Problem::new(Kind::Damaged, file, Place::Byte(at as u64), cause));
                }
                at = sync.find(&bytes[at + skip..]).map_or(bytes.len(), |found| at + skip + found);
            }
        }
    }
    Ok(chunks)
}

/// The chunk that `bytes` starts with, or else the fault and the offset from which to search on.
fn chunk_at(bytes: &[u8]) -> Result<Chunk<'_>, (&'static str, usize)> {
    let (header, rest) = bytes.split_at_checked(CHUNK_HEADER).ok_or(("the file ends inside a chunk header", 1))?;
    let words = header.as_chunks::<4>().0;
    let [flags, raw_size, stored_size, check] = [2, 3, 4, 5].map(|index| u32::from_le_bytes(words[index]));
    let tag = words[1];
    if &words[0] != SYNC || !Chunk::is_valid(tag, raw_size) || check != check_word(tag, flags, raw_size, stored_size) {
        return Err(("a chunk header is damaged, and all up to the next chunk is lost", 1));
    }
    let payload = rest.get(..stored_size as usize).ok_or(("a chunk runs past the end of the file", CHUNK_HEADER))?;
    Ok(Chunk { tag, flags, raw_size, payload })
}

fn check_file_header(bytes: &[u8], file: &str) -> Result<(), Problem> {
    let refuse = |kind, offset, cause: &str| Err(Problem::new(kind, file, Place::Byte(offset), cause));
    if matches!(bytes[4..], [b'\n', ..] | [b'\r', b'\r' | 0x1a, ..] | [b'\r', b'\n', 0x1a, b'\r', ..]) {
        let cause = "line-ending conversion has destroyed this binary map: add `*.tdm -text` to .gitattributes";
        return refuse(Kind::Corrupt, 4, cause);
    }
    let Some(version) = bytes.get(SIGNATURE.len()..).and_then(<[u8]>::first_chunk) else {
        return refuse(Kind::Corrupt, bytes.len() as u64, "the file ends inside its header");
    };
    match u32::from_le_bytes(*version) {
        _ if !bytes.starts_with(SIGNATURE) => refuse(Kind::Corrupt, 4, "the file's header is damaged"),
        0..=CONTAINER_VERSION => Ok(()),
        newer => {
            let cause = format!("the container has version {newer}, and the newest known is {CONTAINER_VERSION}");
            refuse(Kind::TooNew, 8, &cause)
        }
    }
}
