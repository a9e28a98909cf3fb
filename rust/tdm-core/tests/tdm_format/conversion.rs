//! Converting between the encodings, and printing.

use serde_json::json;
use tdm_core::formats::tdm::{Document, Value, instance_cost};

use crate::support::*;

#[test]
fn the_model_keeps_every_key_of_the_full_map() {
    let (map, report) = read_both(&full_map());
    assert_eq!(report.problems(), []);
    assert_eq!(Document::from_map(&map).to_json(), document(full_map().to_string()).to_json());
}

#[test]
fn unknown_keys_nodes_and_number_types_survive() {
    let future = json!({"id": 2, "type": "future", "a": [1, 1.0, null, {"b": "c"}], "children": [brush(3)]});
    let source = document(json!({"format": "trenchdot-map", "x": 2.0, "layers": [future]}).to_string());
    assert_eq!(document(source.to_binary()), source);
}

#[test]
fn unknown_chunks_survive_json() {
    let (packed, stored) = (frame(b"XTRA", 1, 999, b"not zstd"), plain(b"AB  ", b"\x01\x02\x03"));
    let original = file(&[head(), batch(&[0], json!([layer(1)])), packed.clone(), stored.clone(), end(1, 4)]);
    let text = document(&original).to_json();
    assert!(text.contains(r#"{"tag":"AB  ","flags":0,"raw_size":3,"payload":"AQID"}"#), "{text}");
    let back = document(&text).to_binary();
    assert!(contains(&back, &[packed, stored].concat()));
    assert_eq!(document(&back).to_json(), text);
    assert_eq!(read_clean(back), read_clean(original));
}

#[test]
fn a_listed_chunk_cannot_pose_as_a_known_one() {
    let forged = json!([{"tag": "NODE", "flags": 0, "raw_size": 0, "payload": ""}]);
    let chunks = unpack(&document(with(map_of(json!([])), "unknown_chunks", forged.clone()).to_string()).to_binary());
    assert_eq!((chunks.len(), &decode(&chunks[0].1)["unknown_chunks"]), (3, &forged));
}

#[test]
fn clashing_ids_do_not_change_the_tree() {
    let children =
        json!([with(group(5), "children", json!([brush(5), brush(6)])), with(group(0), "children", json!([brush(7)]))]);
    assert_eq!(tree(&read_both(&map_of(children)).0), "1(5(8 6) 9(7))");
}

#[test]
fn values_that_an_encoding_cannot_hold_are_counted() {
    let mut source = document(with(map_of(json!([])), "big", json!(u64::MAX)).to_string());
    assert_eq!((source.lost_in_json(), source.lost_in_binary()), (0, 1));
    source.root.set("big", Value::Float(f64::NAN));
    assert_eq!((source.lost_in_json(), source.lost_in_binary()), (1, 0));
}

#[test]
fn compact_forms_cost_what_their_json_does() {
    let terrain = json!({"type": "terrain", "heights": "A".repeat(40), "children": []});
    let scatter = json!({"type": "scatter", "name": "ééééééééé", "instances": [vec![1.0; 8]]});
    let omitted = with(layer(9), "omit_from_export", json!(true));
    let text = json!({"format": "trenchdot-map", "layers": [{"id": 1, "type": "layer", "children": [terrain, scatter]}, omitted]});
    let expected = 4 + (1 + 1 + 6) + (1 + 1 + 2 + 10);
    assert_eq!(instance_cost(text.to_string().as_bytes(), "a"), Ok(expected));
    assert_eq!(instance_cost(&document(text.to_string()).to_binary(), "a"), Ok(expected));
    let full = full_map().to_string();
    assert_eq!(instance_cost(&document(&full).to_binary(), "a"), instance_cost(full.as_bytes(), "a"));
}

#[test]
fn lines_break_where_the_editor_breaks_them() {
    let printed = |key: &str, value| document(with(map_of(json!([])), key, value).to_string()).to_json();
    assert!(printed("a", json!(["x".repeat(96)])).contains("\"a\": [\"x"));
    assert!(printed("a", json!(["x".repeat(97)])).contains("\"a\": [\n    \"x"));
    assert!(printed("vertices", json!(vec![[0, 0, 0]; 64])).contains("\"vertices\": [[0"));
    assert!(printed("vertices", json!(vec![[0, 0, 0]; 65])).contains("\"vertices\": [\n    [0,0,0],\n"));
    assert!(printed("faces", json!([{}])).contains("\"faces\": [\n    {}\n  ]"));
    assert!(printed("a", json!({"children": [1]})).contains("\"a\": {\n    \"children\": [1]\n  }"));
    let deep = (2..40).fold(group(99), |child, id| with(group(id), "children", json!([child])));
    let text = document(map_of(json!([deep])).to_string()).to_json();
    assert_eq!(text.lines().map(|line| line.len() - line.trim_start().len()).max(), Some(64));
}

#[test]
fn both_encodings_narrow_a_number_alike() {
    // The first lies half way between two 32-bit floats once it is read with 64.
    let bake = json!({"probe_sh": [1.0000000596046448, 1e300]});
    let (map, _) = read_both(&with(map_of(json!([])), "lightmap", bake));
    assert_eq!(map.lightmap.unwrap().probe_sh, [1.0, f32::INFINITY]);
}

#[test]
fn of_a_repeated_id_the_first_counts_in_both_encodings() {
    let text = map_of(json!([brush(2)])).to_string().replace(r#""id":1,"#, r#""id":1,"id":7,"#);
    assert_eq!([tree(&read_clean(&text)), tree(&read_clean(document(&text).to_binary()))], ["1(2)"; 2]);
}
