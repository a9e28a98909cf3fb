//! The text file beside a map that holds its ids. `docs/ids.md` describes the format.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io;
use std::str::{FromStr, SplitAsciiWhitespace};

use glam::IVec3;
use rayon::prelude::*;

use super::fingerprint::{Fingerprint, MOST_KEYS};
use crate::host::Host;
use crate::map::derived_ids;
use crate::report::{Kind, Place, Problem, Report};
use crate::text::{self, file_faults};
use crate::{cancel, limits, threads};

/// What is added to a map's name.
pub const EXTENSION: &str = "ids";
const COMMENT: &str = "# TDM Importer keeps the ids of the map beside this file here. Commit the two together.";
const VERSION: u32 = 1;
const LINES_PER_TASK: usize = 2048;
/// A parsed line takes over 100 bytes, even if it has only one letter.
const LINES_AT_ONCE: usize = 32 * LINES_PER_TASK;

/// The ids that a map's last good import handed out.
#[derive(Debug, Clone, Default)]
pub struct IdFile {
    /// In the order of their ids, which scatters them, so that two people's edits seldom meet.
    pub(super) entities: Vec<Entry>,
    /// The occurrence number of each prefab, by the stored ids of the instances that lead to it.
    pub(crate) occurrences: BTreeMap<Vec<u64>, u64>,
    /// Whether the build handed out an id that the file on disk does not hold.
    pub(crate) has_new_ids: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub id: u64,
    /// It rises with the entity's place in the map file.
    pub rank: u32,
    /// For an entity that is gone, a number that rises with each save that deletes any.
    pub deleted: Option<u32>,
    pub print: Fingerprint,
}

enum Line {
    Blank,
    Version(u32),
    Entity(Entry),
    Occurrence(Vec<u64>, u64),
    ConflictMarker,
    End,
}

impl IdFile {
    /// The path of the id file of the map at `map`.
    pub fn path_of(map: &str) -> String {
        format!("{map}.{EXTENSION}")
    }

    /// Reads the id file of the map at the project path `map`. A missing file is an empty one.
    pub fn read(map: &str, host: &dyn Host, report: &mut Report) -> Self {
        let path = Self::path_of(map);
        match host.read(&path) {
            Ok(bytes) => Self::parse(&bytes, &path, report),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::default(),
            Err(error) => {
                report.add(Problem::new(Kind::BadIdFile, &path, Place::File, format!("cannot be read: {error}")));
                Self::default()
            }
        }
    }

    /// Takes every line that is intact, from both sides of a merge conflict, and reports the first that is not.
    pub fn parse(bytes: &[u8], file: &str, report: &mut Report) -> Self {
        let text = text::decode(bytes);
        let mut lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
        let batches = std::iter::from_fn(|| {
            cancel::check();
            let batch = Vec::from_iter(lines.by_ref().take(LINES_AT_ONCE));
            let parsed = batch.into_par_iter().with_min_len(LINES_PER_TASK).map(|line| (line, Line::parse(line)));
            Some(threads::run(|| parsed.collect::<Vec<_>>())).filter(|parsed| !parsed.is_empty())
        });
        let place = |line: &str| Place::in_text(&text, line.as_ptr().addr() - text.as_ptr().addr());
        let (mut this, mut bad_line, mut conflict, mut version, mut has_end) = (Self::default(), None, None, 0, false);
        for (line, parsed) in batches.flatten() {
            match parsed {
                Some(Line::Blank) => {}
                Some(Line::Version(stated)) => version = stated,
                Some(Line::Entity(entry)) => this.entities.push(entry),
                Some(Line::Occurrence(path, number)) => _ = this.occurrences.entry(path).or_insert(number),
                Some(Line::ConflictMarker) => _ = conflict.get_or_insert(line),
                Some(Line::End) => has_end = true,
                None => _ = bad_line.get_or_insert(line),
            }
        }
        let damage = match bad_line {
            _ if file_faults::is_lfs_pointer(bytes) => Some((Place::File, file_faults::LFS_POINTER)),
            _ if version > VERSION => Some((Place::File, "a newer TDM Importer wrote this file")),
            Some(line) => Some((place(line), "this line is damaged")),
            None if text.trim().is_empty() => Some((Place::File, "the file is empty")),
            None => (version == 0 || !has_end).then_some((Place::File, "the file is cut off")),
        };
        report.extend(damage.map(|(place, cause)| Problem::new(Kind::BadIdFile, file, place, cause)));
        let cause = "the file has a merge conflict, and the ids of both sides are used";
        report.extend(conflict.map(|line| Problem::new(Kind::IdConflict, file, place(line), cause)));
        this
    }

    /// Whether there is nothing to keep.
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty() && self.occurrences.is_empty()
    }

    /// The content of the file. Blank lines keep the entries apart, since Git cannot merge changes to adjacent lines.
    pub fn to_text(&self) -> String {
        let mut text = format!("{COMMENT}\nversion {VERSION}\n\n");
        let part = |entries: &[Entry]| {
            let mut text = String::with_capacity(entries.len() * 96);
            entries.iter().for_each(|entry| entry.write(&mut text));
            text
        };
        text.extend(threads::run(|| self.entities.par_chunks(LINES_PER_TASK).map(part).collect::<Vec<_>>()));
        for (path, number) in &self.occurrences {
            let path = Vec::from_iter(path.iter().map(u64::to_string)).join("/");
            let _ = write!(text, "instance {path} {number}\n\n");
        }
        text + "end\n"
    }
}

impl Line {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_ascii_whitespace();
        let parsed = match words.next() {
            None => Self::Blank,
            Some(word) if word.starts_with('#') => return Some(Self::Blank),
            Some("<<<<<<<" | "|||||||" | "=======" | ">>>>>>>") => return Some(Self::ConflictMarker),
            Some("version") => Self::Version(number(&mut words)?),
            Some("end") => Self::End,
            Some("instance") => {
                let path = words.next()?.split('/').map(|id| id.parse().ok()).collect::<Option<_>>()?;
                Self::Occurrence(path, number(&mut words).filter(|number| (1..=limits::OCCURRENCE).contains(number))?)
            }
            Some(id) => Self::Entity(Entry::parse(id, &mut words)?),
        };
        words.next().is_none().then_some(parsed)
    }
}

impl Entry {
    fn parse(id: &str, words: &mut SplitAsciiWhitespace) -> Option<Self> {
        let id = id.parse().ok().filter(|id| derived_ids::RANGE.contains(id))?;
        let class = words.next()?.into();
        let mut vector = || Some(IVec3::new(number(words)?, number(words)?, number(words)?));
        let (place, size, group, rank) = (vector()?, vector()?, number(words)?, number(words)?);
        let mut hashes = words.next()?.split(',').map(|hash| u32::from_str_radix(hash, 16).ok());
        let name = hashes.next()??;
        let keys = hashes.collect::<Option<smallvec::SmallVec<_>>>().filter(|keys| keys.len() <= MOST_KEYS)?;
        let deleted = match words.next()? {
            "present" => None,
            "deleted" => Some(number(words)?),
            _ => return None,
        };
        Some(Self { id, rank, deleted, print: Fingerprint { class, place, size, group, name, keys } })
    }

    fn write(&self, text: &mut String) {
        let Fingerprint { class, place, size, group, name, keys } = &self.print;
        let mut digits = itoa::Buffer::new();
        text.extend([digits.format(self.id), " ", class, " "]);
        [place, size].iter().flat_map(|at| at.to_array()).for_each(|number| text.extend([digits.format(number), " "]));
        [*group, self.rank.into()].into_iter().for_each(|number| text.extend([digits.format(number), " "]));
        let _ = write!(text, "{name:x}");
        keys.iter().for_each(|key| _ = write!(text, ",{key:x}"));
        match self.deleted {
            None => text.push_str(" present\n\n"),
            Some(deletion) => text.extend([" deleted ", digits.format(deletion), "\n\n"]),
        }
    }
}

fn number<T: FromStr>(words: &mut SplitAsciiWhitespace) -> Option<T> {
    words.next()?.parse().ok()
}
