//! The binary container: chunks that are unpacked and decoded side by side, and that fail one by one.

mod allowance;
mod chunks;
mod payload;
pub mod unknown;
mod write;

use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::stored::{Form, Stored, assemble};
use super::variant::Reader;
use super::{FORMAT, Value, check_head};
use crate::cancel::{self, Cancellable};
use crate::formats::too_many_nodes;
use crate::limits;
use crate::report::{Kind, Place, Problem, Report};
use chunks::{Chunk, Unpacker};
use payload::{Batch, Payload};
pub use write::write;

pub const SIGNATURE: &[u8; 8] = b"\x89GTM\r\n\x1a\n";
const HEAD: [u8; 4] = *b"HEAD";
const NODE: [u8; 4] = *b"NODE";
const LMAP: [u8; 4] = *b"LMAP";
const END: [u8; 4] = *b"END ";
const KNOWN_TAGS: [[u8; 4]; 4] = [HEAD, NODE, LMAP, END];

pub fn load<N: Form>(bytes: &[u8], file: &str, report: &mut Report) -> Result<Stored<N>, Problem> {
    let (mut known, unknown): (Vec<_>, Vec<_>) =
        chunks::scan(bytes, file, report)?.into_iter().partition(|(_, chunk)| KNOWN_TAGS.contains(&chunk.tag));
    allowance::enforce(&mut known, bytes.len(), file, report)?;
    let payloads = decode_all::<N>(&known, file)?;

    let damaged = |place, cause: String| Problem::new(Kind::Damaged, file, place, cause);
    let (mut head, mut end, mut lightmap, mut batches) = (None, None, None, Vec::new());
    let mut chunks_read = unknown.len();
    for ((offset, chunk), payload) in known.iter().zip(payloads) {
        chunks_read += usize::from(payload.is_ok() && chunk.tag != END);
        match payload {
            Ok(Payload::Head(value, kept_lightmap)) if head.is_none() => {
                head = Some(value);
                lightmap = lightmap.or(kept_lightmap);
            }
            Ok(Payload::Nodes(batch)) => batches.push(batch),
            Ok(Payload::Lightmap(light)) => lightmap = Some(light),
            Ok(Payload::End(value)) if end.is_none() => end = Some(value),
            Ok(_) => report.add(damaged(Place::Byte(*offset), format!("a second {} chunk is ignored", chunk.name()))),
            Err(why) => report.add(damaged(Place::Byte(*offset), format!("a {} chunk is lost: {why}", chunk.name()))),
        }
    }

    let head = match (head, &end) {
        (Some(head), _) => head,
        (None, Some(end)) => {
            report.add(damaged(Place::File, "the map's properties and texture settings are lost".into()));
            Value::object([("format", FORMAT.into()), ("version", end.get("version").cloned().unwrap_or(0.into()))])
        }
        (None, None) => {
            return Err(Problem::new(Kind::Corrupt, file, Place::File, "both the first and the last chunk are lost"));
        }
    };
    check_head(&head, file)?;
    match end {
        Some(end) => {
            let nodes_read = batches.iter().map(|batch| batch.entries.len()).sum();
            for (what, read) in [("nodes", nodes_read), ("chunks", chunks_read)] {
                if let Some(stated) = end.get(what).and_then(Value::as_u64).filter(|&stated| stated > read as u64) {
                    report.add(damaged(Place::File, format!("only {read} of {stated} {what} could be read")));
                }
            }
        }
        None => report.add(damaged(Place::Byte(bytes.len() as u64), "the file is cut off: it has no END chunk".into())),
    }
    let unknown_chunks = unknown.iter().map(|(_, chunk)| unknown::to_value(chunk)).collect();
    Ok(Stored { head, layers: link(batches, file, report), lightmap, unknown_chunks })
}

/// Too many nodes refuse the whole file, because which chunk passes the limit depends on the threads.
fn decode_all<N: Form>(chunks: &[(u64, Chunk)], file: &str) -> Result<Vec<Result<Payload<N>, String>>, Problem> {
    let nodes = AtomicUsize::new(0);
    let decode = |unpacker: &mut Unpacker, (offset, chunk): &(u64, Chunk)| {
        Payload::read(chunk.tag, &mut Reader::new(unpacker.unpack(chunk)?, u64::MAX), &nodes, file, *offset)
    };
    let payloads = chunks.par_iter().cancellable().map_init(Unpacker::default, decode).collect();
    if nodes.into_inner() > limits::MAP_NODES { Err(too_many_nodes(file)) } else { Ok(payloads) }
}

/// Puts each node under the latest earlier one with its parent's id, or else in an added layer.
fn link<N: Form>(mut batches: Vec<Batch<N>>, file: &str, report: &mut Report) -> Vec<N> {
    // The added layer takes index 0, so that it comes before its children like every parent.
    const RECOVERED: usize = 0;
    let count = batches.iter().map(|batch| batch.entries.len()).sum();
    let mut latest = FxHashMap::with_capacity_and_hasher(count, Default::default());
    let mut parents = vec![None];
    for batch in &mut batches {
        cancel::check();
        report.extend(batch.problems.drain(..));
        for (entry, &parent_id) in batch.entries.iter().zip(&batch.parents) {
            let (parent, depth) = match latest.get(&(parent_id as u64)) {
                _ if parent_id == 0 => (None, 0),
                Some(&(index, depth)) if depth < limits::NODE_DEPTH => (Some(index), depth + 1),
                found => {
                    let fault = if found.is_some() { "is nested too deeply" } else { "is lost" };
                    let cause = format!("the node {fault}, so its children are moved to the layer `Recovered`");
                    report.add(Problem::new(Kind::Damaged, file, Place::Node(parent_id as u64), cause));
                    (Some(RECOVERED), 1)
                }
            };
            latest.insert(entry.id, (parents.len(), depth));
            parents.push(parent);
        }
    }
    let recovered = parents.contains(&Some(RECOVERED)).then(|| payload::recovered_layer(file)).flatten();
    let added = usize::from(recovered.is_some());
    let nodes = batches.into_iter().flat_map(|batch| batch.entries).map(|entry| entry.node);
    let mut layers = assemble([recovered].into_iter().chain(nodes), &parents);
    layers.rotate_left(added);
    layers
}
