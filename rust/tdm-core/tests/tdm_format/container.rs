//! The bytes of the binary encoding.

use serde_json::json;
use tdm_core::formats::tdm::{Value, variant};

use crate::support::*;

#[test]
fn the_documented_head_chunk_is_read_and_written() {
    let hex = "89475443 48454144 00000000 48000000 48000000 0b081503 1b000000 02000000 04000000 06000000 666f726d \
        61740000 04000000 0d000000 7472656e 6368646f 742d6d61 70000000 04000000 07000000 76657273 696f6e00 02000000 \
        01000000";
    let chunk: Vec<u8> = hex.split(' ').flat_map(|word| u32::from_str_radix(word, 16).unwrap().to_be_bytes()).collect();
    let parsed = document(file(&[chunk.clone(), end(0, 1)]));
    assert_eq!(parsed.to_json(), "{\"format\":\"trenchdot-map\",\"version\":1,\"layers\":[]}\n");
    assert_eq!(unpack(&parsed.to_binary())[0].1, chunk[24..]);
}

#[test]
fn numbers_take_the_documented_widths() {
    assert_eq!(encode(&json!(-1)), words(&[2, u32::MAX]));
    assert_eq!(encode(&json!(1_u64 << 31)), words(&[0x10002, 1 << 31, 0]));
    assert_eq!(encode(&json!(1.0)), words(&[0x10003, 0, 0x3ff00000]));
    assert_eq!(variant::decode(&words(&[3, 0x3fc00000])), Ok(Value::Float(1.5)));
    assert_eq!(decode(&words(&[28, 0x8000_0002, 0, 1, 1])), json!([null, true]));
}

#[test]
fn long_arrays_of_one_number_type_are_packed() {
    let mixed = [vec![json!(1); 31], vec![json!(1.0)]].concat();
    for (array, expected_type) in [
        (json!(vec![1; 31]), 28),
        (json!(vec![1; 32]), 30),
        (json!(vec![1_u64 << 40; 32]), 28),
        (json!(vec![0.5; 32]), 32),
        (json!(vec![0.1; 32]), 33),
        (json!(mixed), 28),
    ] {
        let bytes = encode(&array);
        assert_eq!((bytes[0], decode(&bytes)), (expected_type, array));
    }
}

#[test]
fn terrain_scatter_and_lightmap_take_their_compact_forms() {
    let chunks = unpack(&document(full_map().to_string()).to_binary());
    assert_eq!(chunks.iter().map(|chunk| chunk.0.as_str()).collect::<Vec<_>>(), ["HEAD", "NODE", "LMAP", "END "]);
    let has = |chunk: usize, key: &str, value: &[u32]| {
        contains(&chunks[chunk].1, &[encode(&json!(key)), words(value)].concat())
    };
    let columns = [30, 16, 0, 2, 1234, -1, -500, 0, 102450, 300, 0, 450, 3599, 0, -1, 0, 1250, 800];
    assert!(has(1, "instances", &columns.map(|cell: i32| cell as u32)));
    assert!(has(1, "heights", &[29, 16, 0, 0x3f800000, 0x40000000, 0x40400000]));
    assert!(has(1, "holes", &[29, 1, 1]));
    assert!(has(2, "shadow", &[29, 1, 255]));
    assert!(has(2, "chart_keys", &[31, 2, 3, 0, 0, 0]));
    assert!(has(2, "fallback", &[32, 1, 0x3e800000]));
    assert!(has(2, "probe_bsp_children", &[30, 1, 1 << 31]));
}

#[test]
fn values_that_a_compact_form_would_change_stay_plain() {
    for odd in [json!(0.001), json!(-0.0), json!(1), json!(1e12)] {
        let scatter =
            json!({"id": 2, "type": "scatter", "items": [], "instances": [[0.0, odd, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]]});
        let source = document(map_of(json!([scatter, {"id": 3, "type": "terrain", "heights": "AR=="}])).to_string());
        assert_eq!(document(source.to_binary()).to_json(), source.to_json());
    }
}

#[test]
fn plain_forms_read_like_compact_ones() {
    let full = full_map();
    let [terrain, scatter] = [3, 4].map(|index| full["layers"][0]["children"][index].clone());
    let plain_forms = file(&[head(), batch(&[0, 1, 1], json!([layer(1), terrain, scatter])), end(3, 2)]);
    assert_eq!(read_clean(plain_forms), read_both(&map_of(json!([terrain, scatter]))).0);
}

#[test]
fn a_batch_ends_with_the_node_that_fills_it() {
    let source = map_of((2..600).map(brush).collect());
    let chunks = unpack(&document(source.to_string()).to_binary());
    let first = (65_536 - encode(&layer(1)).len()).div_ceil(encode(&brush(2)).len()) + 1;
    assert_eq!(decode(&chunks[1].1)["nodes"].as_array().unwrap().len(), first);
    assert_eq!(decode(&chunks.last().unwrap().1)["chunks"], chunks.len() - 1);
    assert!(read_both(&source).0.layers[0].children.iter().map(|node| node.id).eq(2..600));
}

#[test]
fn a_lightmap_left_in_the_head_is_read() {
    let head = json!({"format": "trenchdot-map", "lightmap": full_map()["lightmap"]});
    let map = read_clean(file(&[plain(b"HEAD", &encode(&head)), end(0, 1)]));
    assert_eq!(map.lightmap.unwrap().light, [0, 1, 2, 3, 4, 5]);
}
