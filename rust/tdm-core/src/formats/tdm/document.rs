//! A map as plain values, for converting it without loss.

use std::marker::PhantomData;

use super::stored::{Entry, Form, Source, Stored};
use super::{Value, binary, columns, from_map, json};
use crate::map::Map;
use crate::report::{Problem, Report};

/// Everything in a map file, whether or not we know what it means.
///
/// ```
/// use tdm_core::formats::tdm::Document;
/// use tdm_core::report::Report;
///
/// let json = br#"{"format": "trenchdot-map", "our_own_key": 1.0, "layers": []}"#;
/// let mut report = Report::default();
/// let binary = Document::parse(json, "level.tdm", &mut report)?.to_binary();
/// let printed = Document::parse(&binary, "level.tdm", &mut report)?.to_json();
/// assert!(printed.contains(r#""our_own_key":1.0"#));
/// # Ok::<(), tdm_core::report::Problem>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    /// The top level as JSON has it: with `layers`, `lightmap` and `unknown_chunks`, and no compact forms.
    pub root: Value,
}

impl Document {
    /// Reads either encoding. Nodes are neither checked nor repaired, so `report` only hears of damage.
    pub fn parse(bytes: &[u8], file: &str, report: &mut Report) -> Result<Self, Problem> {
        let Stored { head: mut root, layers, lightmap, unknown_chunks } = super::load::<Value>(bytes, file, report)?;
        root.set("layers", Value::Array(layers));
        if let Some(lightmap) = lightmap {
            root.set("lightmap", lightmap);
        }
        if !unknown_chunks.is_empty() {
            root.set(binary::unknown::KEY, Value::Array(unknown_chunks));
        }
        Ok(Self { root })
    }

    /// The document that the editor would save for this map. One from a `.map` needs
    /// [`make_native`](crate::formats::quake::make_native) first.
    pub fn from_map(map: &Map) -> Self {
        Self { root: from_map::root(map) }
    }

    /// JSON in the editor's layout. See [`Document::lost_in_json`].
    pub fn to_json(&self) -> String {
        json::print(&self.root)
    }

    /// The binary container. Ids are repaired if the tree could not be stored with them as they are.
    /// See [`Document::lost_in_binary`].
    pub fn to_binary(&self) -> Vec<u8> {
        binary::write(&self.root)
    }

    /// The number of infinite and NaN floats, which JSON cannot hold and gets as null.
    pub fn lost_in_json(&self) -> usize {
        count(&self.root, |value| matches!(value, Value::Float(number) if !number.is_finite()))
    }

    /// The number of integers above `i64::MAX`, which the binary container gets as floats.
    pub fn lost_in_binary(&self) -> usize {
        count(&self.root, |value| matches!(value, Value::Unsigned(_)))
    }
}

fn count(value: &Value, counts: fn(&Value) -> bool) -> usize {
    let inside = value.items().iter().chain(value.members().iter().map(|(_, member)| member));
    usize::from(counts(value)) + inside.map(|inner| count(inner, counts)).sum::<usize>()
}

impl Form for Value {
    type Lightmap = Value;

    fn node<'de, S: Source<'de>>(source: &mut S, _: &str, _: &mut Vec<Problem>) -> Result<Entry<Self>, String> {
        let mut node: Value = source.read(PhantomData)?;
        let stray_children = node.get("children").is_some_and(Value::holds_something);
        if S::BINARY {
            node.remove("children");
            if let Some(rows) = node.get("instances").filter(|_| node.is_node("scatter")).and_then(instance_rows) {
                node.set("instances", rows);
            }
        }
        Ok(Entry { id: node.get("id").and_then(Value::as_u64).unwrap_or(0), node: Some(node), stray_children })
    }

    fn lightmap<'de>(source: &mut impl Source<'de>) -> Result<Value, String> {
        source.read(PhantomData)
    }

    fn adopt(&mut self, children: Vec<Self>) {
        self.set("children", Value::Array(children));
    }
}

/// The rows that a scatter's `instances` stand for, if they are compact columns.
fn instance_rows(instances: &Value) -> Option<Value> {
    let cell = |item: &Value| if let Value::Int(cell) = *item { i32::try_from(cell).ok() } else { None };
    let cells = instances.items().iter().map(cell).collect::<Option<Vec<_>>>().filter(|cells| !cells.is_empty())?;
    Some(columns::to_rows(&cells)?.into_iter().map(from_map::floats).collect())
}
