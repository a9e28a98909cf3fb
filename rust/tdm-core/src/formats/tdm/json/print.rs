//! JSON in the layout that the editor prints, so that a converted map differs from a saved one in no line.

use serde::Serialize;

use crate::formats::tdm::Value;

/// An array or an object of up to this many bytes takes one line.
const SHORT: usize = 100;
/// So does a list of up to this many vertices.
const SHORT_VERTICES: usize = 64;
const DEEPEST_INDENT: usize = 32;

pub fn print(root: &Value) -> String {
    let mut out = Vec::new();
    value(&mut out, "", root, 0);
    out.push(b'\n');
    String::from_utf8(out).expect("JSON is UTF-8")
}

fn value(out: &mut Vec<u8>, key: &str, content: &Value, depth: usize) {
    match content {
        Value::Array(faces) if key == "faces" && !faces.is_empty() => lines(out, *b"[]", faces, depth, compact),
        Value::Array(vertices) if key == "vertices" && vertices.len() <= SHORT_VERTICES => compact(out, content),
        Value::Array(items) if !is_short(content) => {
            lines(out, *b"[]", items, depth, |out, item| value(out, "", item, depth + 1));
        }
        Value::Object(members) if !content.children().is_empty() || !is_short(content) => {
            lines(out, *b"{}", members, depth, |out, (key, member)| {
                compact(out, key);
                out.extend(b": ");
                value(out, key, member, depth + 1);
            });
        }
        _ => compact(out, content),
    }
}

fn is_short(content: &Value) -> bool {
    serde_json::to_writer(&mut [0; SHORT][..], content).is_ok()
}

fn compact(out: &mut Vec<u8>, content: &impl Serialize) {
    serde_json::to_writer(out, content).expect("every value has a JSON form");
}

fn lines<T>(out: &mut Vec<u8>, ends: [u8; 2], items: &[T], depth: usize, item: impl Fn(&mut Vec<u8>, &T)) {
    let new_line = |out: &mut Vec<u8>, depth: usize| {
        out.push(b'\n');
        out.resize(out.len() + 2 * depth.min(DEEPEST_INDENT), b' ');
    };
    for (index, content) in items.iter().enumerate() {
        out.push(if index == 0 { ends[0] } else { b',' });
        new_line(out, depth + 1);
        item(out, content);
    }
    new_line(out, depth);
    out.push(ends[1]);
}
