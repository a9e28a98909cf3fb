//! Named nodes that a reimport takes away, and with them what other scenes have overridden there.

use std::collections::BTreeSet;

use crate::map::Text;
use crate::report::{self, Kind, Place, Problem};
use crate::scene::Scene;

const LISTED: usize = 20;

/// The node names of the entities that have a targetname.
pub fn named_nodes(scene: &Scene) -> BTreeSet<Text> {
    let named = scene.root.walk().filter(|node| node.object.get("metadata/td_targetname").is_some());
    named.map(|node| node.name.clone()).collect()
}

pub fn note(path: &str, before: &BTreeSet<Text>, now: &BTreeSet<Text>) -> Option<Problem> {
    let gone: Vec<&str> = before.difference(now).map(Text::as_str).collect();
    let cause = format!("named nodes are gone since the last import: {}", report::first_few(&gone, LISTED));
    (!gone.is_empty()).then(|| Problem::new(Kind::Vanished, path, Place::File, cause))
}
