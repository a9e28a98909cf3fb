//! The `TdmMap` node.

use super::{scripted, tree};
use crate::host::paths;
use crate::options::Options;
use crate::report::Report;
use crate::scene::{Node, Value};

/// The root's lists of entities, each with the property that puts an entity on it. They spare the game a search.
const LISTS: [(&str, &str); 4] = [
    ("wired", "metadata/_td_outputs"),
    ("named", "metadata/td_targetname"),
    ("func_godot_entities", FUNC_GODOT_MARK),
    ("restyled", RENDERING_MARK),
];

/// Holds the properties for the meshes inside an entity's scene or model.
pub const RENDERING_MARK: &str = "metadata/_td_rendering";

/// Set on entities whose script has func_godot's hooks.
pub const FUNC_GODOT_MARK: &str = "metadata/_td_func_godot";

/// The root of the map at `path`.
pub fn node(path: &str, options: &Options, children: Vec<Node>) -> Node {
    let mut object = scripted("Node3D", "tdm_map").with("units_per_meter", options.units_per_meter);
    let mut lists = LISTS.map(|_| Vec::new());
    children.iter().for_each(|child| list(child, &mut String::new(), &mut lists));
    for ((name, _), paths) in LISTS.into_iter().zip(lists).filter(|(_, paths)| !paths.is_empty()) {
        object.set(name, Value::Array(paths));
    }
    Node { children, ..Node::new(tree::node_name(paths::stem(path), "map"), object, 0) }
}

/// A report as scripts see it.
pub fn report_value(report: &Report) -> Value {
    (&serde_json::json!({ "problems": report.problems(), "counts": report.counts, "reading": report.reading })).into()
}

fn list(node: &Node, path: &mut String, lists: &mut [Vec<Value>]) {
    let parent_length = path.len();
    path.push_str(&node.name);
    if node.object.get("metadata/_td_classname").is_some() {
        let wanted = lists.iter_mut().zip(LISTS).filter(|(_, (_, mark))| node.object.get(mark).is_some());
        wanted.for_each(|(list, _)| list.push(Value::NodePath(path.as_str().into())));
    } else {
        path.push('/');
        node.children.iter().for_each(|child| list(child, path, lists));
    }
    path.truncate(parent_length);
}
