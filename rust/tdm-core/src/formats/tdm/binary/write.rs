//! Writing the binary container.

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use zstd::bulk::Compressor;

use super::chunks::{COMPRESSED, CONTAINER_VERSION, Chunk};
use super::{END, HEAD, LMAP, NODE, SIGNATURE, unknown};
use crate::formats::tdm::variant::{self, Packed, Writer};
use crate::formats::tdm::{Value, columns};
use crate::map::{Layer, Map, Node, NodeKind, Text};
use crate::threads;

/// A batch ends with the node that brings it to this many bytes.
const BATCH_BYTES: usize = 65_536;
/// Higher levels take several times as long for a few percent.
const ZSTD_LEVEL: i32 = 9;

/// A node, and the index of its parent in the same list.
type Listed<'a> = (Cow<'a, Value>, Option<usize>);

pub fn write(root: &Value) -> Vec<u8> {
    let lightmap = root.get("lightmap").filter(|lightmap| matches!(lightmap, Value::Object(_)));
    let unknown_chunks = root.get(unknown::KEY).and_then(unknown::framed);
    let in_head = |key: &str| match key {
        "layers" => false,
        "lightmap" => lightmap.is_none(),
        unknown::KEY => unknown_chunks.is_none(),
        _ => true,
    };
    let head = Value::Object(root.members().iter().filter(|(key, _)| in_head(key)).cloned().collect());
    let mut nodes = Vec::new();
    list(root.get("layers").map_or(&[], Value::items), None, &mut nodes);
    if !parents_can_be_named(&nodes) {
        repair_ids(&mut nodes);
    }

    let mut payloads = vec![(HEAD, variant::encode(&head))];
    payloads.extend(batches(&nodes).into_iter().map(|batch| (NODE, batch)));
    let (content, mut chunks) = threads::run(|| {
        let compressed = payloads.par_iter().map_init(compressor, |zstd, (tag, raw)| compress(zstd, *tag, raw));
        rayon::join(|| content_id(&payloads), || compressed.collect::<Vec<_>>())
    });
    chunks.extend(unknown_chunks.into_iter().flatten());
    chunks.extend(lightmap.map(|lightmap| compress(&mut compressor(), LMAP, &lightmap_payload(lightmap))));
    let end = Value::object([
        ("version", root.get("version").cloned().unwrap_or(Value::Int(0))),
        ("nodes", (nodes.len() as u64).into()),
        ("chunks", (chunks.len() as u64).into()),
        ("content", content.into()),
    ]);
    chunks.push(compress(&mut compressor(), END, &variant::encode(&end)));
    chunks.insert(0, [&SIGNATURE[..], &CONTAINER_VERSION.to_le_bytes()].concat());
    chunks.concat()
}

fn list<'a>(nodes: &'a [Value], parent: Option<usize>, listed: &mut Vec<Listed<'a>>) {
    for node in nodes {
        listed.push((Cow::Borrowed(node), parent));
        list(node.children(), Some(listed.len() - 1), listed);
    }
}

fn id_of(node: &Value) -> u64 {
    node.get("id").and_then(Value::as_u64).unwrap_or(0)
}

/// Whether a reader, which takes the latest earlier node with a parent's id, finds every parent.
fn parents_can_be_named(nodes: &[Listed]) -> bool {
    let mut latest = FxHashMap::default();
    nodes.iter().enumerate().all(|(index, (node, parent))| {
        let is_found = |parent: usize| latest.get(&id_of(&nodes[parent].0)) == Some(&parent);
        let found = parent.is_none_or(is_found);
        latest.extend((1..=i64::MAX as u64).contains(&id_of(node)).then(|| (id_of(node), index)));
        found
    })
}

/// Stores the ids that a reader would give the nodes anyway.
fn repair_ids(nodes: &mut [Listed]) {
    let stand_in = |(node, _): &Listed| Node::new(id_of(node), NodeKind::Layer(Layer::default()));
    let mut map = Map { layers: nodes.iter().map(stand_in).collect(), ..Map::default() };
    map.repair_ids();
    for ((node, _), repaired) in nodes.iter_mut().zip(map.layers) {
        if id_of(node) != repaired.id {
            node.to_mut().set("id", repaired.id.into());
        }
    }
}

fn batches(nodes: &[Listed]) -> Vec<Vec<u8>> {
    let (mut payloads, mut parents, mut encoded) = (Vec::new(), Vec::new(), Writer::default());
    for (index, (node, parent)) in nodes.iter().enumerate() {
        parents.push(parent.map_or(0, |parent| id_of(&nodes[parent].0)).into());
        write_node(&mut encoded, node);
        if encoded.bytes.len() >= BATCH_BYTES || index + 1 == nodes.len() {
            let mut payload = Writer::default();
            payload.dictionary(2);
            payload.string("parents");
            payload.packed(Packed::I64, &parents);
            payload.string("nodes");
            payload.array(parents.len());
            payload.bytes.append(&mut encoded.bytes);
            payloads.push(payload.bytes);
            parents.clear();
        }
    }
    payloads
}

fn write_node(writer: &mut Writer, node: &Value) {
    let Value::Object(members) = node else { return writer.value(node) };
    let own = members.iter().filter(|(key, _): &&(Text, Value)| key != "children");
    writer.dictionary(own.clone().count());
    for (key, value) in own {
        writer.string(key);
        match key.as_str() {
            "heights" | "splat" | "holes" if node.is_node("terrain") => write_bytes(writer, value),
            "instances" if node.is_node("scatter") => match columns::from_rows(value.items()) {
                Some(cells) if !cells.is_empty() => writer.packed(Packed::I32, &cells),
                _ => writer.value(value),
            },
            _ => writer.value(value),
        }
    }
}

fn write_bytes(writer: &mut Writer, value: &Value) {
    match value.as_bytes() {
        Some(bytes) => writer.byte_array(&bytes),
        None => writer.value(value),
    }
}

fn lightmap_payload(lightmap: &Value) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.dictionary(lightmap.members().len());
    for (key, value) in lightmap.members() {
        writer.string(key);
        let packed = match key.as_str() {
            "chart_keys" | "nodes" | "stale" => Some(Packed::I64),
            "chart_rows" | "fallback" | "probe_points" | "probe_sh" | "probe_bsp_planes" => Some(Packed::F32),
            "probe_tetrahedra" | "probe_bsp_children" => Some(Packed::I32),
            _ => None,
        };
        match (packed, value) {
            (Some(packed), Value::Array(items)) if packed.holds(items) => writer.packed(packed, items),
            _ if matches!(key.as_str(), "light" | "shadow" | "ao") => write_bytes(&mut writer, value),
            _ => writer.value(value),
        }
    }
    writer.bytes
}

/// The low 52 bits of the payloads' FNV-1a hash.
fn content_id(payloads: &[([u8; 4], Vec<u8>)]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    payloads.iter().flat_map(|(_, raw)| raw).fold(0xcbf2_9ce4_8422_2325, step) & ((1 << 52) - 1)
}

fn compressor() -> Compressor<'static> {
    let mut zstd = Compressor::new(ZSTD_LEVEL).expect("the level is one that zstd has");
    zstd.include_checksum(true).expect("a new compressor takes any setting");
    zstd
}

fn compress(zstd: &mut Compressor, tag: [u8; 4], raw: &[u8]) -> Vec<u8> {
    let payload = zstd.compress(raw).expect("zstd makes room for the worst case");
    Chunk { tag, flags: COMPRESSED, raw_size: raw.len() as u32, payload: &payload }.framed()
}
