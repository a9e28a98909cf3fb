//! The archives that games keep their files in: Quake's `.pak`, and `.pk3` and `.pk4`, which are ZIP files.

use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::paths;
use crate::limits;
use crate::text::{self, file_faults};

const PAK_HEADER_BYTES: u32 = 12;
const PAK_ENTRY_BYTES: usize = 64;
const PAK_NAME_BYTES: usize = 56;

/// An archive's list of files. Their content is read only when it is asked for.
#[derive(Debug)]
pub struct Archive<R>(Contents<R>);

#[derive(Debug)]
enum Contents<R> {
    /// With the archive's length, and the offset and length of each file.
    Pak(R, u64, Index<[u32; 2]>),
    Zip(ZipArchive<R>, Index<(ZipArchiveEntryWayfinder, CompressionMethod)>),
}

/// Sorted by path. The games ignore letter case, so paths are in lower case.
#[derive(Debug)]
struct Index<T>(Vec<(String, T)>);

impl<R: ReaderAt> Archive<R> {
    /// Reads the list from a source of `length` bytes. An error is a phrase that says what is wrong with it.
    pub fn open(source: R, length: u64) -> io::Result<Self> {
        let mut start = [0; 32];
        source.read_exact_at(&mut start[..length.min(32) as usize], 0)?;
        match &start {
            [b'P', b'A', b'C', b'K', ..] => Self::open_pak(source, length, pair(&start[4..])),
            _ if file_faults::is_lfs_pointer(&start) => Err(io::Error::other(file_faults::LFS_POINTER)),
            _ => Self::open_zip(source, length),
        }
    }

    fn open_pak(source: R, length: u64, list: [u32; 2]) -> io::Result<Self> {
        check_count(u64::from(list[1]) / PAK_ENTRY_BYTES as u64)?;
        let end = u64::from(list[0]) + u64::from(list[1]);
        let list = stretch(&source, length, list)?;
        let entries = list.as_chunks::<PAK_ENTRY_BYTES>().0.iter().filter_map(|entry| {
            let (name, place) = entry.split_at(PAK_NAME_BYTES);
            Some((inner_path(name.split(|&byte| byte == 0).next()?)?, pair(place)))
        });
        let entries = Vec::from_iter(entries);
        // The format has no checksum. But the list comes last, and bytes that are added before it shift its fields.
        let is_file = |(_, [offset, size]): &(_, [u32; 2])| {
            *offset >= PAK_HEADER_BYTES && u64::from(*offset) + u64::from(*size) <= length
        };
        if end < length && !list.is_empty() && !entries.iter().any(is_file) {
            return Err(io::Error::other("its list of files is damaged, as by line-ending conversion"));
        }
        let index = Index::new(entries);
        Ok(Self(Contents::Pak(source, length, index)))
    }

    fn open_zip(source: R, length: u64) -> io::Result<Self> {
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let zip = (ZipLocator::new().locate_in_reader(source, &mut buffer, length))
            .map_err(|_| io::Error::other("it is cut off, or is neither a PAK nor a ZIP file"))?;
        check_count(zip.entries_hint())?;
        let (mut records, mut entries, mut count) = (zip.entries(&mut buffer), Vec::new(), 0);
        while let Some(record) = records.next_entry().map_err(io::Error::other)? {
            count += 1;
            check_count(count)?;
            let path = inner_path(record.file_path().as_ref()).filter(|_| !record.is_dir());
            entries.extend(path.map(|path| (path, (record.wayfinder(), record.compression_method()))));
        }
        // Of two files with one name, the one that was added later counts.
        entries.reverse();
        Ok(Self(Contents::Zip(zip, Index::new(entries))))
    }

    /// The names in a folder, which is empty or ends in `/`. Those of folders end in `/` too.
    pub fn list(&self, folder: &str) -> Vec<String> {
        match &self.0 {
            Contents::Pak(.., index) => index.list(folder),
            Contents::Zip(_, index) => index.list(folder),
        }
    }

    /// The content of the file at a path such as `textures/wall.tga`.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (zip, (place, method)) = match &self.0 {
            Contents::Pak(source, length, index) => return stretch(source, *length, index.get(path)?),
            Contents::Zip(zip, index) => (zip, index.get(path)?),
        };
        let size = check_size(place.uncompressed_size_hint())?;
        let (entry, mut bytes) = (zip.get_entry(place).map_err(io::Error::other)?, Vec::new());
        let unpacked: Box<dyn Read> = match method {
            CompressionMethod::STORE => Box::new(entry.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
            _ => return Err(io::Error::other(format!("it is packed with {method}, and the games know only Deflate"))),
        };
        entry.verifying_reader(unpacked.take(size + 1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl<T: Copy> Index<T> {
    /// Of entries with one path, the first is kept.
    fn new(mut entries: Vec<(String, T)>) -> Self {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Self(entries)
    }

    fn get(&self, path: &str) -> io::Result<T> {
        let path = path.to_lowercase();
        let at = self.0.binary_search_by(|(known, _)| known.cmp(&path)).map_err(|_| io::ErrorKind::NotFound)?;
        Ok(self.0[at].1)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let folder = folder.to_lowercase();
        let from = &self.0[self.0.partition_point(|(path, _)| *path < folder)..];
        let mut names: Vec<&str> =
            from.iter().map_while(|(path, _)| path.strip_prefix(&folder)?.split_inclusive('/').next()).collect();
        names.dedup();
        names.into_iter().map(String::from).collect()
    }
}

/// The path that a stored name stands for. There is none for one that would lead out of the archive.
fn inner_path(name: &[u8]) -> Option<String> {
    let name = (name.len() <= limits::PACKED_PATH_BYTES).then(|| text::decode(name).to_lowercase())?;
    let path = paths::join(paths::ROOT, &name)?.split_off(paths::ROOT.len());
    (!path.is_empty()).then_some(path)
}

fn pair(bytes: &[u8]) -> [u32; 2] {
    [0, 1].map(|at| u32::from_le_bytes(bytes.as_chunks().0[at]))
}

fn stretch(source: &impl ReaderAt, length: u64, [offset, size]: [u32; 2]) -> io::Result<Vec<u8>> {
    if u64::from(offset) + check_size(size.into())? > length {
        return Err(io::Error::other("the archive is cut off"));
    }
    let mut bytes = vec![0; size as usize];
    source.read_exact_at(&mut bytes, offset.into())?;
    Ok(bytes)
}

fn check_count(count: u64) -> io::Result<()> {
    match count <= limits::PACKED_FILES {
        true => Ok(()),
        false => Err(io::Error::other(format!("it holds more than {} files", limits::PACKED_FILES))),
    }
}

fn check_size(size: u64) -> io::Result<u64> {
    match size <= limits::PACKED_FILE_BYTES {
        true => Ok(size),
        false => Err(io::Error::other(format!("it unpacks to more than {} MiB", limits::PACKED_FILE_BYTES >> 20))),
    }
}
