//! The file formats, and the one way in from bytes to a [`Map`].

pub(crate) mod mishap;
pub mod quake;
pub mod tdm;
pub mod text;
pub mod wad;

use crate::build::Options;
use crate::host::paths;
use crate::limits;
use crate::map::Map;
use crate::report::{Kind, Place, Problem, Report};

/// Reads a map in any supported format, with the default options. See [`read_with`].
pub fn read(bytes: &[u8], file: &str, report: &mut Report) -> Result<Map, Problem> {
    read_with(bytes, file, &Options::default(), report)
}

/// Reads a map in any supported format. `file` names it in problems, and its extension picks the reader.
///
/// What costs only a part of the map goes to `report`. An error means that nothing could be read.
pub fn read_with(bytes: &[u8], file: &str, options: &Options, report: &mut Report) -> Result<Map, Problem> {
    if is_quake(file) {
        check_size(bytes, file)?;
        return quake::read(bytes, file, options, report);
    }
    let mut map = tdm::read(bytes, file, report)?;
    map.repair_ids();
    Ok(map)
}

/// Whether a file of this name is read as a Quake-family map.
pub fn is_quake(file: &str) -> bool {
    paths::has_extension(file, &["map"])
}

fn too_many_nodes(file: &str) -> Problem {
    Problem::new(Kind::OverLimit, file, Place::File, format!("the map has more than {} nodes", limits::MAP_NODES))
}

fn check_size(bytes: &[u8], file: &str) -> Result<(), Problem> {
    if bytes.len() as u64 > limits::FILE_BYTES {
        let cause = format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20);
        return Err(Problem::new(Kind::OverLimit, file, Place::File, cause));
    }
    Ok(())
}
