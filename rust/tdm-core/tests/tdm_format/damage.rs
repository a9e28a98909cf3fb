//! What is left of a damaged binary map, and what is said about the rest.

use serde_json::json;
use tdm_core::map::NodeKind;
use tdm_core::report::{Kind, Place};

use crate::support::*;

/// Reads a map with layer 1 ahead of `middle` and brush 9 behind it. The damage must be reported.
fn around(middle: Vec<u8>) -> String {
    let bytes = file(&[head(), batch(&[0], json!([layer(1)])), middle, batch(&[1], json!([brush(9)])), end(0, 0)]);
    let (map, report) = read(&bytes);
    assert!(report.has(Kind::Damaged));
    assert_eq!(read(document(&bytes).to_json()).0, map);
    tree(&map)
}

fn brush_batch() -> Vec<u8> {
    batch(&[1], json!([brush(2)]))
}

#[test]
fn a_bad_sync_tag_check_or_raw_size_costs_one_chunk() {
    let mut chunk = brush_batch();
    for at in 0..24 {
        chunk[at] ^= 0x10;
        assert_eq!(around(chunk.clone()), "1(9)");
        chunk[at] ^= 0x10;
    }
    assert_eq!(around(plain(b"NO\nE", &chunk[24..])), "1(9)");
    assert_eq!(around(frame(b"XTRA", 0, (1 << 30) + 1, &[])), "1(9)");
    assert_eq!(around([&b"\x89GT"[..], &chunk].concat()), "1(2 9)");
}

#[test]
fn chunks_inside_a_payload_that_runs_past_the_end_are_found() {
    assert_eq!(around(plain(b"NODE", &[0; 100_000])[..30].to_vec()), "1(9)");
}

#[test]
fn a_payload_that_does_not_unpack_or_decode_is_dropped() {
    let raw = brush_batch().split_off(24);
    let (packed, size) = (zstd::encode_all(&raw[..], 1).unwrap(), raw.len() as u32);
    let node_with = |value: Vec<u8>| {
        let nodes = [words(&[28, 2]), encode(&brush(2)), words(&[27, 1]), encode(&json!("key")), value].concat();
        plain(b"NODE", &batch_payload(&[1, 1], &nodes))
    };
    for chunk in [
        frame(b"NODE", 1, size, b"not zstd"),
        frame(b"NODE", 1, size + 4, &packed),
        frame(b"NODE", 1, size - 4, &packed),
        frame(b"NODE", 0, size + 4, &raw),
        plain(b"NODE", &raw[..raw.len() - 4]),
        plain(b"NODE", &encode(&json!([]))),
        plain(b"NODE", &encode(&json!({"parents": [1], "nodes": [brush(2)]}))),
        plain(b"NODE", &batch_payload(&[1], &encode(&brush(2)))),
        node_with(words(&[5, 0, 0])),
        node_with(words(&[4, 1, 0xff])),
        node_with(words(&[27, 1, 4, 1, 0xff, 0])),
        node_with(words(&[27, 1, 2, 7, 0])),
        node_with(words(&[33, 0x7fff_ffff])),
        node_with([words(&[28, 1]).repeat(100_000), words(&[0])].concat()),
    ] {
        assert_eq!(around(chunk), "1(9)");
    }
}

#[test]
fn of_nodes_and_parents_the_shorter_counts() {
    assert_eq!(around(batch(&[1], json!([brush(2), brush(3)]))), "1(2 9)");
    assert_eq!(around(batch(&[1, 1], json!([brush(2)]))), "1(2 9)");
    assert_eq!(tree(&read_clean(file(&[head(), plain(b"NODE", &encode(&json!({}))), end(0, 2)]))), "");
}

#[test]
fn children_inside_a_batch_are_dropped() {
    assert_eq!(around(batch(&[1], json!([with(group(2), "children", json!([brush(3)]))]))), "1(2 9)");
}

#[test]
fn the_parent_is_the_latest_earlier_node_with_its_id() {
    let nodes = batch(&[0, 1, 1, 2], json!([layer(1), group(2), group(2), brush(3)]));
    assert_eq!(tree(&read_clean(file(&[head(), nodes, end(4, 2)]))), "1(2 4(3))");
}

#[test]
fn orphans_move_to_a_last_layer_with_their_subtrees() {
    let nodes = batch(&[7, 2, 0], json!([group(2), brush(3), layer(1)]));
    let (map, report) = read(file(&[head(), nodes, end(3, 2)]));
    assert_eq!((tree(&map).as_str(), kinds(&report)), ("1 4(2(3))", vec![Kind::Damaged]));
    let NodeKind::Layer(added) = &map.layers[1].kind else { panic!() };
    assert_eq!((added.name.as_str(), added.color.as_str(), added.omit_from_export), ("Recovered", "#e0a030ff", false));
}

#[test]
fn a_parent_at_depth_60_takes_no_children() {
    let chain = |length: u64| {
        let nodes = (1..=length).map(|id| if id == 1 { layer(1) } else { group(id) }).collect();
        read(file(&[head(), batch(&(0..length as i64).collect::<Vec<_>>(), nodes), end(length, 2)]))
    };
    assert_eq!(chain(61).1.problems(), []);
    assert!(tree(&chain(63).0).ends_with(") 64(62(63))"));
    assert_eq!(chain(20_000).0.layers[1].children.len(), (20_000_usize - 61).div_ceil(60));
}

#[test]
fn without_a_head_the_end_gives_the_version() {
    let nodes = batch(&[0], json!([layer(1)]));
    let (map, report) = read(file(&[nodes.clone(), end(1, 1)]));
    assert_eq!((tree(&map).as_str(), kinds(&report)), ("1", vec![Kind::Damaged]));
    assert_eq!(refusal(file(&[nodes.clone(), plain(b"END ", &encode(&json!({"version": 3})))])).kind, Kind::TooNew);
    assert_eq!(refusal(file(&[nodes])).kind, Kind::Corrupt);
}

#[test]
fn a_missing_end_or_higher_counts_warn() {
    for last in [vec![], end(2, 2), end(1, 3)] {
        let (map, report) = read(file(&[head(), batch(&[0], json!([layer(1)])), last]));
        assert_eq!((tree(&map).as_str(), kinds(&report)), ("1", vec![Kind::Damaged]));
    }
}

#[test]
fn damage_is_placed_at_its_byte() {
    let (_, report) = read(file(&[head(), b"rubbish".to_vec(), end(0, 1)]));
    assert_eq!(report.problems().iter().map(|problem| &problem.place).collect::<Vec<_>>(), [&Place::Byte(12 + 96)]);
}

#[test]
fn a_chunk_that_would_unpack_past_the_limit_is_skipped_unopened() {
    let bomb = frame(b"NODE", 1, 1 << 30, b"never looked at");
    assert_eq!(around(bomb.clone()), "1(9)");
    assert!(read(file(&[head(), bomb, end(0, 2)])).1.has(Kind::OverLimit));
}

#[test]
fn too_many_values_refuse_the_file() {
    let nulls = [words(&[27, 1]), encode(&json!("a")), words(&[28, 1 << 22]), vec![0; 4 << 22]].concat();
    let chunk = frame(b"NODE", 1, nulls.len() as u32, &zstd::encode_all(&nulls[..], 1).unwrap());
    assert_eq!(tree(&read_clean(file(&[head(), chunk.repeat(3), end(0, 4)]))), "");
    assert_eq!(refusal(file(&[head(), chunk.repeat(4), end(0, 5)])).kind, Kind::OverLimit);
}

#[test]
fn a_frame_gets_no_more_room_than_its_chunk_states() {
    let raw = encode(&json!({"a": "x".repeat(1000)}));
    let packed = zstd::encode_all(&raw[..], 1).unwrap();
    let pair = [frame(b"NODE", 1, raw.len() as u32, &packed), frame(b"NODE", 1, 8, &packed)].concat();
    let (_, report) = read(file(&[head(), pair.repeat(50), end(0, 0)]));
    assert_eq!(report.problems().iter().filter(|problem| problem.cause.contains("does not unpack")).count(), 50);
}
