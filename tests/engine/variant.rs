//! The values of the binary encoding, against Godot's own `bytes_to_var` and `var_to_bytes`.

use std::fs;

use tdm_core::formats::tdm::{Value, variant};

use crate::harness::{Result, TestProject};

/// The same values as `_samples` in `variant.gd`.
fn samples() -> Value {
    let list = |item: fn(i64) -> Value| Value::Array((0..32).map(item).collect());
    let ints = [0, -1, (1 << 31) - 1, 1 << 31, -(1 << 31), -(1 << 31) - 1, i64::MAX, i64::MIN];
    Value::object([
        ("null", Value::Null),
        ("bools", Value::Array(vec![Value::Bool(true), Value::Bool(false)])),
        ("ints", Value::Array(ints.map(Value::Int).into())),
        ("floats", Value::Array([1.0, 0.5, 0.1, -1e10 - 0.25].map(Value::Float).into())),
        ("strings", Value::Array(["", "a", "ab", "abc", "abcd", "größe 地図 🗺"].map(Value::from).into())),
        ("bytes", Value::Bytes(vec![0, 1, 255, 3, 4])),
        ("i32", list(|n| Value::Int(n - 16))),
        ("f32", list(|n| Value::Float(n as f64 / 4.0))),
        ("f64", list(|n| Value::Float(n as f64 / 10.0))),
        ("i64", list(|n| Value::Int(n << 40))),
        ("nested", Value::object([("z", Value::Array(vec![])), ("a", Value::object([]))])),
    ])
}

#[test]
fn godot_reads_our_values_and_we_read_its() -> Result<()> {
    let project = TestProject::new()?;
    project.write("ours.bin", variant::encode(&samples()))?;
    project.check("variant")?;
    assert_eq!(variant::decode(&fs::read(project.path("godots.bin"))?), Ok(samples()));
    Ok(())
}
