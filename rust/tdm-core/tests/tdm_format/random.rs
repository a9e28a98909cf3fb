//! Seeded round trips, cuts and changed bytes.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use tdm_core::formats::tdm::Document;
use tdm_core::report::{Kind, Report};

use crate::support::*;

fn text(rng: &mut Rng) -> String {
    (0..rng.usize(0..20)).map(|_| rng.choice("ab \"\\[]{},:\n\0é😀".chars().collect::<Vec<_>>()).unwrap()).collect()
}

fn value(rng: &mut Rng, depth: u32) -> Json {
    let length = rng.usize(28..36);
    match rng.u32(0..if depth == 0 { 8 } else { 12 }) {
        0 => json!(rng.bool().then(|| rng.bool())),
        1 => json!(rng.i64(..) >> rng.u32(0..64)),
        2 => json!(f64::from_bits(rng.u64(..))),
        3 => (0..length).map(|_| json!(rng.i32(..))).collect(),
        4 => (0..length).map(|_| json!(f64::from(rng.f32()))).collect(),
        5 => (0..length).map(|_| json!(rng.f64())).collect(),
        6 | 7 => json!(text(rng)),
        8 | 9 => (0..rng.usize(0..5)).map(|_| value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(0..5)).map(|_| (text(rng), value(rng, depth - 1))).collect(),
    }
}

fn node(rng: &mut Rng, next_id: &mut u64, depth: u32) -> Json {
    *next_id += 1;
    let node = with(group(*next_id), &text(rng), value(rng, 4));
    match rng.u32(0..=depth) {
        0 => node,
        count => with(node, "children", (0..count).map(|_| self::node(rng, next_id, depth - 1)).collect()),
    }
}

#[test]
fn any_tree_survives_both_encodings() {
    for seed in 0..300 {
        let source = map_of(json!([node(&mut Rng::with_seed(seed), &mut 1, 3)]));
        let printed = document(document(source.to_string()).to_binary()).to_json();
        assert_eq!(serde_json::from_str::<Json>(&printed).unwrap().to_string(), source.to_string(), "seed {seed}");
        assert_eq!(read_clean(printed), read_both(&source).0, "seed {seed}");
    }
}

/// Whether the bytes read as a map with no word of damage.
fn seems_intact(bytes: &[u8]) -> bool {
    if let Ok(document) = Document::parse(bytes, "a.tdm", &mut Report::default()) {
        assert!(serde_json::from_str::<Json>(&document.to_json()).is_ok());
    }
    let mut report = Report::default();
    tdm_core::formats::read(bytes, "a.tdm", &mut report).is_ok() && !report.has(Kind::Damaged)
}

#[test]
fn a_file_cut_at_any_byte_never_seems_intact() {
    let text = full_map().to_string();
    for bytes in [document(&text).to_binary(), text.into_bytes()] {
        assert_eq!((0..=bytes.len()).find(|&length| seems_intact(&bytes[..length])), Some(bytes.len()));
    }
}

fn changed(bytes: &[u8], seed: u64, choices: &[u8]) -> Vec<u8> {
    let (mut rng, mut bytes) = (Rng::with_seed(seed), bytes.to_vec());
    let at = rng.usize(..bytes.len());
    bytes[at] = if rng.bool() { rng.u8(..) } else { *rng.choice(choices).unwrap() };
    bytes
}

#[test]
fn a_changed_byte_of_a_binary_map_is_noticed_or_harmless() {
    let bytes = document(full_map().to_string()).to_binary();
    let original = read_clean(&bytes);
    for seed in 0..1500 {
        let bytes = changed(&bytes, seed, &[0, 255]);
        assert!(!seems_intact(&bytes) || read_clean(&bytes) == original, "seed {seed}");
    }
}

#[test]
fn a_changed_byte_behind_no_checksum_never_panics() {
    let chunks = unpack(&document(full_map().to_string()).to_binary());
    let bytes =
        file(&chunks.iter().map(|(tag, raw)| plain(tag.as_bytes().try_into().unwrap(), raw)).collect::<Vec<_>>());
    let intact =
        (0..2000).filter(|&seed| seems_intact(&changed(&bytes, seed, &[0, 2, 3, 4, 27, 28, 29, 30, 33]))).count();
    assert!((1..2000).contains(&intact));
}

#[test]
fn changed_json_is_a_syntax_error_exactly_when_a_plain_parser_says_so() {
    let text = full_map().to_string();
    for seed in 0..3000 {
        let bytes = changed(text.as_bytes(), seed, b"\"\\[]{},: ");
        let decoded = tdm_core::text::decode(&bytes);
        match serde_json::from_str::<serde::de::IgnoredAny>(&decoded) {
            Ok(_) if decoded.starts_with(&text[..40]) && decoded.contains("}},\"layers\":[") => {
                assert!(seems_intact(&bytes), "seed {seed}");
            }
            Ok(_) => {}
            Err(_) => assert!(!seems_intact(&bytes), "seed {seed}"),
        }
    }
}
