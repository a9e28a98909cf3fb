//! The scene or model that an entity's `model` key names.

use crate::assets::finder::Finder;
use crate::definitions::MODEL_EXTENSIONS;
use crate::expand::keys::Keys;
use crate::host::{Host, paths};
use crate::report::Kind;
use crate::scene::{Node, Object, Value};

/// A node that shows the model at a project path.
pub fn node(name: &str, path: &str, id: u64) -> Node {
    match paths::has_extension(path, &["obj"]) {
        true => Node::new(name, Object::new("MeshInstance3D").with("mesh", Value::file("Mesh", path)), id),
        false => Node { instance: Some(path.into()), ..Node::new(name, Object::new("Node3D"), id) },
    }
}

/// The project's file for another game's model path, whose extension it need not share.
pub fn find_by_name(keys: &Keys, host: &dyn Host) -> Option<String> {
    let reference = keys.text("model")?;
    let relative = reference.strip_prefix(paths::ROOT).unwrap_or(reference);
    let name = format!("{}{}", paths::folder_of(relative), paths::stem(relative));
    let found =
        ["res://", "res://models"].iter().find_map(|root| Finder::new(host).file(root, &name, &MODEL_EXTENSIONS));
    let found = found.filter(|path| host.check_loadable(path).is_ok());
    if found.is_none() {
        keys.complain_once(
            Kind::MissingModel,
            "the project has no scene or model for some `model` keys, so those are markers",
        );
    }
    found.filter(|path| host.permit(path).map_err(|cause| keys.complain(Kind::NotAllowed, cause)).is_ok())
}
