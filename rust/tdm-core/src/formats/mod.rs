//! The file formats, and the one way in from bytes to a [`Map`].

pub mod tdm;
pub mod text;
pub mod wad;

use crate::map::Map;
use crate::report::{Problem, Report};

/// Reads a map in any supported format. `file` names it in problems.
///
/// What costs only a part of the map goes to `report`. An error means that nothing could be read.
pub fn read(bytes: &[u8], file: &str, report: &mut Report) -> Result<Map, Problem> {
    let mut map = tdm::read(bytes, file, report)?;
    map.repair_ids();
    Ok(map)
}
