//! The node of a model.

use crate::host::paths;
use crate::scene::{Node, Object, Value};

/// A node that shows the model at a project path.
pub fn node(name: &str, path: &str, id: u64) -> Node {
    match paths::has_extension(path, &["obj"]) {
        true => Node::new(name, Object::new("MeshInstance3D").with("mesh", Value::file("Mesh", path)), id),
        false => Node { instance: Some(path.into()), ..Node::new(name, Object::new("Node3D"), id) },
    }
}
