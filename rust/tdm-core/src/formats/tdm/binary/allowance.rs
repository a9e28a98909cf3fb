//! Keeping what a small file unpacks to from filling memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::chunks::{Chunk, Unpacker};
use crate::cancel::Cancellable;
use crate::formats::tdm::variant::Reader;
use crate::limits;
use crate::report::{Kind, Place, Problem, Report};

const LEAST_VALUE_BYTES: u64 = 4;
/// Larger chunks are counted one at a time.
const SMALL_CHUNK_BYTES: u32 = 16 << 20;

/// Drops the chunks that a file of this size may not unpack, and refuses it if the rest hold too many values.
pub fn enforce(chunks: &mut Vec<(u64, Chunk)>, size: usize, file: &str, report: &mut Report) -> Result<(), Problem> {
    let allowance =
        (size as u64 * limits::UNPACK_RATIO).clamp(limits::UNPACKED_BYTES_AT_ANY_RATIO, limits::UNPACKED_BYTES);
    let mut unpacked = 0;
    chunks.retain(|(offset, chunk)| {
        let cause = if unpacked + u64::from(chunk.raw_size) > allowance {
            format!("the file would unpack to more than {} MiB", allowance >> 20)
        } else if chunk.raw_size > limits::CHUNK_BYTES {
            format!("a chunk would unpack to more than {} MiB", limits::CHUNK_BYTES >> 20)
        } else {
            unpacked += u64::from(chunk.raw_size);
            return true;
        };
        report.add(Problem::new(Kind::OverLimit, file, Place::Byte(*offset), cause));
        let cause = format!("a {} chunk is skipped", chunk.name());
        report.add(Problem::new(Kind::Damaged, file, Place::Byte(*offset), cause));
        false
    });
    let limit = allowance / limits::UNPACKED_BYTES_PER_VALUE;
    match unpacked / LEAST_VALUE_BYTES > limit && hold_more_values(chunks, limit) {
        true => Err(Problem::new(Kind::OverLimit, file, Place::File, format!("it holds over {limit} values"))),
        false => Ok(()),
    }
}

/// Counts before anything is decoded, as a value takes eight times the memory that it takes in the file.
fn hold_more_values(chunks: &[(u64, Chunk)], limit: u64) -> bool {
    let values = AtomicU64::new(0);
    let count = |unpacker: &mut Unpacker, chunk: &Chunk| {
        let Some(left) = limit.checked_sub(values.load(Relaxed)) else { return };
        let mut reader = Reader::new(unpacker.unpack(chunk).unwrap_or_default(), left);
        // Decoding reports the damage.
        _ = IgnoredAny::deserialize(&mut reader);
        values.fetch_add(reader.values, Relaxed);
    };
    let (small, large): (Vec<_>, Vec<_>) =
        chunks.iter().map(|(_, chunk)| chunk).partition(|chunk| chunk.raw_size <= SMALL_CHUNK_BYTES);
    small.into_par_iter().cancellable().for_each_init(Unpacker::default, count);
    let mut unpacker = Unpacker::default();
    large.into_iter().for_each(|chunk| count(&mut unpacker, chunk));
    values.into_inner() > limit
}
