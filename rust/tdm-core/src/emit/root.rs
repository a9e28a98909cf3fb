//! The `TdmMap` node.

use rayon::prelude::*;
use smol_str::format_smolstr;

use super::{scripted, tree};
use crate::host::paths;
use crate::options::Options;
use crate::report::Report;
use crate::scene::{Node, Value};
use crate::threads;

/// The root's lists of entities, each with the property that puts an entity on it. They spare the game a search.
const LISTS: [(&str, &str); 5] = [
    ("wired", "metadata/_td_outputs"),
    ("named", "metadata/td_targetname"),
    ("func_godot_entities", FUNC_GODOT_MARK),
    ("restyled", RENDERING_MARK),
    ("attached", PARENT_MARK),
];

/// The paths on each of those lists.
type Lists = [Vec<Value>; LISTS.len()];

/// Holds the properties for the meshes inside an entity's scene or model.
pub const RENDERING_MARK: &str = "metadata/_td_rendering";

/// Holds the name of the entity that this one moves with.
pub const PARENT_MARK: &str = "metadata/_td_parent";

/// Set on entities whose script has func_godot's hooks.
pub const FUNC_GODOT_MARK: &str = "metadata/_td_func_godot";

/// The root of the map at `path`.
pub fn node(path: &str, options: &Options, children: Vec<Node>) -> Node {
    let mut object = scripted("Node3D", "tdm_map").with("units_per_meter", options.units_per_meter);
    let lists = threads::run(|| lists(&children, ""));
    for ((name, _), paths) in LISTS.into_iter().zip(lists).filter(|(_, paths)| !paths.is_empty()) {
        object.set(name, Value::Array(paths));
    }
    Node { children, ..Node::new(tree::node_name(paths::stem(path), "map"), object, 0) }
}

/// A report as scripts see it.
pub fn report_value(report: &Report) -> Value {
    (&serde_json::json!({ "problems": report.problems(), "counts": report.counts, "reading": report.reading })).into()
}

fn lists(nodes: &[Node], parent: &str) -> Lists {
    let joined = |mut first: Lists, second: Lists| {
        first.iter_mut().zip(second).for_each(|(list, more)| list.extend(more));
        first
    };
    let add = |mut found: Lists, node: &Node| {
        if node.object.get("metadata/_td_classname").is_none() {
            return joined(found, lists(&node.children, &format!("{parent}{}/", node.name)));
        }
        let wanted = found.iter_mut().zip(LISTS).filter(|(_, (_, mark))| node.object.get(mark).is_some());
        wanted.for_each(|(list, _)| list.push(Value::NodePath(format_smolstr!("{parent}{}", node.name))));
        found
    };
    nodes.par_iter().with_min_len(512).fold(Lists::default, add).reduce(Lists::default, joined)
}
