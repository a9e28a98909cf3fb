//! Small maps, and a container writer and reader of the tests' own, made from the format's description.

use serde_json::{Value as Json, json};
use tdm_core::formats::tdm::{Document, Value, variant};
use tdm_core::map::{Map, Node};
use tdm_core::report::{Kind, Problem, Report};

pub const FILE_HEADER: &[u8] = b"\x89GTM\r\n\x1a\n\x01\0\0\0";

pub fn read(bytes: impl AsRef<[u8]>) -> (Map, Report) {
    let mut report = Report::default();
    (tdm_core::formats::read(bytes.as_ref(), "a.tdm", &mut report).unwrap(), report)
}

pub fn read_clean(bytes: impl AsRef<[u8]>) -> Map {
    let (map, report) = read(bytes);
    assert_eq!(report.problems(), []);
    map
}

pub fn refusal(bytes: impl AsRef<[u8]>) -> Problem {
    let problem = tdm_core::formats::read(bytes.as_ref(), "a.tdm", &mut Report::default()).unwrap_err();
    assert_eq!(problem.file, "a.tdm");
    problem
}

pub fn document(bytes: impl AsRef<[u8]>) -> Document {
    Document::parse(bytes.as_ref(), "a.tdm", &mut Report::default()).unwrap()
}

/// Reads JSON and its binary twin, which must agree on the map and on the kind and place of each problem.
pub fn read_both(map: &Json) -> (Map, Report) {
    let text = map.to_string();
    let (from_json, from_binary) = (read(&text), read(document(&text).to_binary()));
    let outline = |report: &Report| report.problems().iter().map(|p| (p.kind, p.place.clone())).collect::<Vec<_>>();
    assert_eq!(from_json.0, from_binary.0);
    assert_eq!(outline(&from_json.1), outline(&from_binary.1));
    from_json
}

pub fn kinds(report: &Report) -> Vec<Kind> {
    report.problems().iter().map(|problem| problem.kind).collect()
}

/// The ids of a map as nested text, such as `1(2 3(4))`.
pub fn tree(map: &Map) -> String {
    fn list(nodes: &[Node]) -> String {
        let one = |node: &Node| match node.children.is_empty() {
            true => node.id.to_string(),
            false => format!("{}({})", node.id, list(&node.children)),
        };
        nodes.iter().map(one).collect::<Vec<_>>().join(" ")
    }
    list(&map.layers)
}

pub fn layer(id: u64) -> Json {
    json!({"id": id, "type": "layer", "name": "L", "color": "#102030ff", "omit_from_export": false})
}

pub fn group(id: u64) -> Json {
    json!({"id": id, "type": "group", "name": "G"})
}

pub fn brush(id: u64) -> Json {
    json!({"id": id, "type": "brush", "vertices": [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
        "faces": [{"indices": [0, 1, 2], "material": "wall"}]})
}

pub fn with(mut object: Json, key: &str, value: Json) -> Json {
    object[key] = value;
    object
}

/// A map whose one layer, with id 1, holds these nodes.
pub fn map_of(children: Json) -> Json {
    json!({"format": "trenchdot-map", "version": 1, "layers": [with(layer(1), "children", children)]})
}

pub fn encode(value: &Json) -> Vec<u8> {
    variant::encode(&serde_json::from_value::<Value>(value.clone()).unwrap())
}

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn frame(tag: &[u8; 4], flags: u32, raw_size: u32, payload: &[u8]) -> Vec<u8> {
    let stored = payload.len() as u32;
    let check = u32::from_le_bytes(*tag) ^ flags ^ raw_size ^ stored ^ 0x47544d43;
    [b"\x89GTC", &tag[..], &words(&[flags, raw_size, stored, check]), payload].concat()
}

pub fn plain(tag: &[u8; 4], payload: &[u8]) -> Vec<u8> {
    frame(tag, 0, payload.len() as u32, payload)
}

pub fn head() -> Vec<u8> {
    plain(b"HEAD", &encode(&json!({"format": "trenchdot-map", "version": 1})))
}

pub fn end(nodes: u64, chunks: u64) -> Vec<u8> {
    plain(b"END ", &encode(&json!({"version": 1, "nodes": nodes, "chunks": chunks, "content": 0})))
}

pub fn batch_payload(parents: &[i64], encoded_nodes: &[u8]) -> Vec<u8> {
    let parents = [words(&[31, parents.len() as u32]), parents.iter().flat_map(|id| id.to_le_bytes()).collect()];
    [&words(&[27, 2]), &encode(&json!("parents")), &parents.concat(), &encode(&json!("nodes")), encoded_nodes].concat()
}

pub fn batch(parents: &[i64], nodes: Json) -> Vec<u8> {
    plain(b"NODE", &batch_payload(parents, &encode(&nodes)))
}

pub fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    [FILE_HEADER, &chunks.concat()].concat()
}

/// The tag and the raw payload of each chunk of an intact file.
pub fn unpack(file: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut rest = file.strip_prefix(FILE_HEADER).unwrap();
    let mut chunks = Vec::new();
    while !rest.is_empty() {
        let word = |at: usize| u32::from_le_bytes(rest[at..at + 4].try_into().unwrap());
        let (tag, payload) = (rest[4..8].try_into().unwrap(), &rest[24..24 + word(16) as usize]);
        let raw = if word(8) & 1 == 1 { zstd::decode_all(payload).unwrap() } else { payload.to_vec() };
        rest = rest.strip_prefix(&frame(tag, word(8), raw.len() as u32, payload)[..]).unwrap();
        chunks.push((String::from_utf8_lossy(tag).into_owned(), raw));
    }
    chunks
}

pub fn decode(payload: &[u8]) -> Json {
    serde_json::to_value(variant::decode(payload).unwrap()).unwrap()
}

pub fn contains(bytes: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(bytes, part).is_some()
}

/// A map with every type of node and every key that the model keeps, as the editor would save it.
pub fn full_map() -> Json {
    let uv = json!({"u_axis": [0.0, 0.0, -1.0], "v_axis": [0.0, -1.0, -0.0], "offset": [3.5, 4.0], "scale": [0.5, 2.0],
        "rotation": 15.0});
    let vertices = json!([[0.0, 0.0, 0.0], [1.0, 0.0, 0.1], [0.0, 1e-7, 0.0]]);
    let face = json!({"indices": [0, 1, 2], "material": "special/clip", "uv": uv});
    let children = json!([
        {"id": 2, "type": "group", "name": "né \"q\" \\ ]}", "link_id": 9000000000_u64,
            "transform": [-1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 5.0, 6.0, 7.0, 1.0],
            "hidden": true, "children": [
            {"id": 3, "type": "brush", "vertices": vertices, "faces": [face, {"indices": [0, 1, 2, 0], "material": "a",
                "uv": uv, "props": {"blend_material": "b"},
                "disp": {"power": 3, "heights": vec![0.25; 81], "alphas": vec![1.0; 81]},
                "colors": [[1.0, 0.5, 0.0, 1.0]]}],
                "label": "pillar", "graph": [4.0, -8.0], "locked": true, "cut": [{"vertices": vertices, "faces": [face]}]}]},
        {"id": 4, "type": "entity", "classname": "door", "origin": [1.0, 2.0, 3.0], "angles": [0.0, 90.0, 0.0],
            "properties": {"targetname": "d"},
            "outputs": [{"output": "o", "target": "t", "input": "i", "parameter": "[1]", "delay": 0.1, "times": 2}],
            "children": [{"id": 5, "type": "mesh", "vertices": vertices,
                "faces": [with(face, "uvs", json!([[0.0, 1.0]]))], "smooth_angle": 40.0, "decal": true}]},
        {"id": 6, "type": "instance", "path": "p.tdm", "origin": [1.0, 2.0, 3.0], "angles": [4.0, 5.0, 6.0], "fixup": "f"},
        {"id": 7, "type": "terrain", "origin": [1.0, 2.0, 3.0], "resolution": [2, 2], "cell_size": 40.0,
            "heights": "AAAAAAAAgD8AAABAAABAQA==",
            "layers": [{"material": "grass", "tile": 128.0, "detile": 0.25, "detile_sharpen": 0.75}],
            "splat": "/wAAAP8AAAD/AAAA/wAAAA==", "holes": "AQ==", "chunk_cells": 16},
        {"id": 8, "type": "scatter", "name": "S", "kind": "foliage", "targets": [7],
            "items": [{"source": "res://a.glb", "weight": 1.0, "scale": [0.8, 1.2], "spacing": 48.0, "align": 0.0,
                "random_yaw": true, "tilt": 0.0, "sink": 0.0, "material": "leaf"}],
            "collision": "box", "cast_shadows": true, "visibility_range": 100.0, "chunk_size": 512.0,
            "static_props_multimesh": true, "material": "bark",
            "instances": [[0.0, 12.34, -5.0, 1024.5, 0.0, 359.9, -0.1, 1.25], [2.0, -0.01, 0.0, 3.0, 45.0, 0.0, 0.0, 0.8]]},
        {"id": 9, "type": "terrain3d", "data_directory": "res://t"},
    ]);
    json!({"format": "trenchdot-map", "version": 2, "properties": {"message": "hi"},
        "textures": {"a": {"size": [64.0, 32.0], "projection": "world"}},
        "layers": [with(layer(1), "children", children)],
        "lightmap": {"version": 1, "width": 1, "height": 1, "light": "AAECAwQF", "shadow": "/w==", "chart_keys": [3, 0],
            "chart_rows": [0.5], "stale": [4], "fallback": [0.25], "probe_points": [1.0], "probe_sh": [2.0],
            "probe_tetrahedra": [0], "probe_bsp_planes": [3.0], "probe_bsp_children": [-2147483648]}})
}
