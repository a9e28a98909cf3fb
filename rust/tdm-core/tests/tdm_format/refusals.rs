//! Files of which nothing can be read.

use serde_json::json;
use tdm_core::report::{Kind, Place};

use crate::support::*;

#[test]
fn each_refusal_names_its_cause() {
    let cases: [(&[u8], Kind, &str); 18] = [
        (b"", Kind::Corrupt, "empty"),
        (b"\xef\xbb\xbf \r\n", Kind::Corrupt, "empty"),
        (b"\x89PNG\r\n", Kind::ForeignFormat, "not a map"),
        (b"[1]", Kind::ForeignFormat, "not a map"),
        (br#"{"a": 1}"#, Kind::ForeignFormat, "`format`"),
        (br#"{"format": "tiled", "layers": []}"#, Kind::ForeignFormat, "`tiled`"),
        (br#"{"format": "trenchdot-clipboard", "nodes": []}"#, Kind::ForeignFormat, "clipboard"),
        (br#"{"layers": 1, "format": "trenchdot-map", "version": 3}"#, Kind::TooNew, "version 3"),
        (br#"{"format": "trenchdot-map"}"#, Kind::Syntax, "`layers`"),
        (br#"{"format": "trenchdot-map", "layers": ["#, Kind::Syntax, "cut off"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 1\n", Kind::Unreadable, "git lfs pull"),
        (b"{\n<<<<<<< HEAD\n\"a\": 1\n=======\n>>>>>>> b\n}", Kind::Syntax, "merge conflict"),
        (b"\x89GTM\n\x1a\n\x01\0\0\0", Kind::Corrupt, "line-ending"),
        (b"\x89GTM\r\r\n\x1a\r\n\x01\0\0\0", Kind::Corrupt, "line-ending"),
        (b"\x89GTM\r\n\x1a\r\n\x01\0\0\0", Kind::Corrupt, "line-ending"),
        (br#"{"format": "trenchdot-map", "layers": [], "layers": []}"#, Kind::Syntax, "second `layers`"),
        (br#"{"format": "trenchdot-map", "lightmap": {}, "lightmap": {}}"#, Kind::Syntax, "second `lightmap`"),
        (b"\x89GTM\r\n\x1a\n\x02\0\0\0", Kind::TooNew, "version 2"),
    ];
    for (bytes, kind, cause) in cases {
        let problem = refusal(bytes);
        assert!(problem.kind == kind && problem.cause.contains(cause), "{problem:?}");
    }
}

#[test]
fn a_syntax_error_is_placed_by_line_and_character() {
    let text = "{\"format\": \"trenchdot-map\",\r\n\"layers\": [{\"type\": \"layer\",\r\n\"é\": [1, oops]}]}";
    let problem = refusal(text);
    assert_eq!(problem.place, Place::Text { line: 3, column: 10, excerpt: "\"é\": [1, oops]}]}".into() });
    assert_eq!((problem.kind, problem.cause.as_str()), (Kind::Syntax, "expected value"));
}

#[test]
fn nodes_nest_60_deep_and_no_more() {
    let nested = |depth: usize| {
        let groups = r#"{"type":"group","children":["#.repeat(depth - 1);
        let leaf = &full_map()["layers"][0]["children"][0]["children"][0];
        format!(
            r#"{{"format":"trenchdot-map","layers":[{{"type":"layer","children":[{groups}{leaf}{}]}}"#,
            "]}".repeat(depth)
        )
    };
    assert_eq!(read_clean(document(nested(60)).to_binary()), read_clean(nested(60)));
    assert_eq!(refusal(nested(61)).kind, Kind::OverLimit);
    assert_eq!(refusal(nested(100_000)).kind, Kind::OverLimit);
}

#[test]
fn deeply_nested_values_do_not_overflow_the_stack() {
    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    let in_node = map_of(json!([with(brush(2), "label", json!("DEEP")), brush(3)]));
    assert_eq!(tree(&read(in_node.to_string().replace("\"DEEP\"", &deep)).0), "1(3)");
    let in_head = with(map_of(json!([])), "editor", json!("DEEP"));
    assert_eq!(refusal(in_head.to_string().replace("\"DEEP\"", &deep)).kind, Kind::Syntax);
}
