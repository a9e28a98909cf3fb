//! What Godot's own node classes offer a map.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::map::Text;

/// One class, without what it inherits.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NodeClass {
    base: Text,
    /// Whether Godot can make no node of it.
    pub is_abstract: bool,
    /// Each with the types of its values, `node` or `value`.
    pub signals: BTreeMap<Text, Vec<Text>>,
    /// Those that the runtime's `engine_inputs.json` lists, as are the properties.
    pub methods: Vec<Text>,
    pub properties: Vec<Text>,
}

/// A test keeps this current.
static CLASSES: LazyLock<BTreeMap<Text, NodeClass>> =
    LazyLock::new(|| serde_json::from_str(include_str!("engine.json")).expect("the tests read this file"));

/// The class of this name, unless it comes from an extension or a later Godot.
pub fn class(name: &str) -> Option<&'static NodeClass> {
    CLASSES.get(name)
}

/// Whether a script that extends `base` fits a node of this class, as far as that is known.
pub fn may_extend(node_class: &str, base: &str) -> bool {
    class(node_class).is_none() || lineage(node_class).any(|(name, _)| name == base)
}

/// Whether a node of this class draws a mesh of its own.
pub fn is_geometry(name: &str) -> bool {
    lineage(name).any(|(base, _)| base == "GeometryInstance3D")
}

/// The class of this name and its bases, with their names.
pub fn lineage(name: &str) -> impl Iterator<Item = (&'static Text, &'static NodeClass)> + use<> {
    std::iter::successors(CLASSES.get_key_value(name), |(_, class)| CLASSES.get_key_value(&class.base))
}
