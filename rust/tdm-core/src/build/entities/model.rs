//! The scene or model that an entity's `model` key names.

use crate::build::keys::Keys;
use crate::build::materials::Palette;
use crate::host::paths;
use crate::report::Kind;
use crate::scene::{Node, Object, Value};

/// What a map may name as a model, best first. Godot imports the last as a mesh and the others as scenes.
pub const MODEL_EXTENSIONS: [&str; 8] = ["tscn", "scn", "glb", "gltf", "fbx", "blend", "bbmodel", "obj"];

/// A node that shows the model at a project path.
pub fn node(name: &str, path: &str, id: u64) -> Node {
    match paths::has_extension(path, &["obj"]) {
        true => Node::new(name, Object::new("MeshInstance3D").with("mesh", Value::file("Mesh", path)), id),
        false => Node { instance: Some(path.into()), ..Node::new(name, Object::new("Node3D"), id) },
    }
}

/// The project's file for another game's model path, whose extension it need not share.
pub fn find_by_name(keys: &Keys, palette: &mut Palette) -> Option<String> {
    let reference = keys.text("model")?;
    let relative = reference.strip_prefix(paths::ROOT).unwrap_or(reference);
    let name = format!("{}{}", paths::folder_of(relative), paths::stem(relative));
    let found = ["res://", "res://models"].iter().find_map(|root| palette.index.file(root, &name, &MODEL_EXTENSIONS));
    let found = found.filter(|path| palette.host.check_loadable(path).is_ok());
    if found.is_none() {
        keys.complain_once(
            Kind::MissingModel,
            "the project has no scene or model for some `model` keys, so those are markers",
        );
    }
    found.filter(|path| palette.host.permit(path).map_err(|cause| keys.complain(Kind::NotAllowed, cause)).is_ok())
}
