//! TrenchDot maps: one tree, stored as JSON or in a binary container.

mod binary;
mod columns;
mod document;
mod from_map;
mod json;
mod stored;
mod typed;
mod value;
pub mod variant;

pub use document::Document;
pub use value::Value;

use crate::map::{Map, Text};
use crate::options::Options;
use crate::report::{Kind, Place, Problem, Report};
use crate::threads;
use stored::{Form, Stored};

const FORMAT: &str = "trenchdot-map";
const NEWEST_VERSION: i64 = 2;

pub(super) fn read(bytes: &[u8], file: &str, _: &Options, report: &mut Report) -> Result<Map, Problem> {
    let mut map = typed::into_map(load(bytes, file, report)?, file, report);
    map.repair_ids();
    Ok(map)
}

/// What each placed copy of this map takes from [`crate::limits::INSTANCE_VALUES`]. It is the same in both encodings.
pub fn instance_cost(bytes: &[u8], file: &str) -> Result<u64, Problem> {
    let layers = load::<Value>(bytes, file, &mut Report::default())?.layers;
    let is_omitted = |layer: &Value| layer.get("omit_from_export").and_then(Value::as_bool) == Some(true);
    Ok(layers.iter().filter(|layer| layer.is_node("layer") && !is_omitted(layer)).map(cost).sum())
}

fn cost(value: &Value) -> u64 {
    // The binary encoding cannot tell an empty list of children from none.
    let counts = |(key, value): &&(Text, Value)| key != "children" || value.holds_something();
    1 + match value {
        Value::String(text) => text.chars().count() as u64 / 8,
        Value::Bytes(bytes) => bytes.len().div_ceil(3) as u64 * 4 / 8,
        Value::Array(items) => items.iter().map(cost).sum(),
        Value::Object(members) => members.iter().filter(counts).map(|(_, value)| cost(value)).sum(),
        _ => 0,
    }
}

fn load<N: Form>(bytes: &[u8], file: &str, report: &mut Report) -> Result<Stored<N>, Problem> {
    super::check_size(bytes, file)?;
    threads::run(|| match bytes.starts_with(&binary::SIGNATURE[..4]) {
        true => binary::load(bytes, file, report),
        false => {
            let (text, warning) = crate::text::decode_checked(bytes, file);
            json::load(&text, file, report).inspect(|_| report.extend(warning))
        }
    })
}

/// Refuses a top level that is not that of a map we can read.
fn check_head(head: &Value, file: &str) -> Result<(), Problem> {
    let refuse = |kind, cause: &str| Err(Problem::new(kind, file, Place::File, cause));
    match head.get("format").and_then(Value::as_str) {
        Some(FORMAT | "godottrench-map") => {}
        Some("trenchdot-clipboard" | "godottrench-clipboard") => {
            return refuse(Kind::ForeignFormat, "this is copied from the editor's clipboard: paste it into a map");
        }
        Some(other) => return refuse(Kind::ForeignFormat, &format!("`format` is `{other:.60}`, not `{FORMAT}`")),
        None => return refuse(Kind::ForeignFormat, "this is not a map: it names no `format`"),
    }
    match head.get("version").map_or(Some(0.0), Value::as_f64) {
        Some(version) if version > NEWEST_VERSION as f64 => {
            refuse(Kind::TooNew, &format!("the map has version {version}, and the newest known is {NEWEST_VERSION}"))
        }
        Some(_) => Ok(()),
        None => refuse(Kind::Syntax, "`version` is not a number"),
    }
}
