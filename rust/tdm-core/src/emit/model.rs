//! The nodes of a model.

use glam::{Affine3A, Vec3};

use super::{body, scripted, tree};
use crate::assets::materials::MaterialLibrary;
use crate::assets::models::{GameModel, tag_node_name};
use crate::expand::entities::Entity;
use crate::expand::keys::Keys;
use crate::expand::models::{self, CARRIED, Form, Posed, Prop, Shown};
use crate::host::{Host, paths};
use crate::map::Text;
use crate::report::Report;
use crate::scene::{Node, Object, Value};

/// The children that an entity gets for its `model` key.
pub fn nodes(entity: &Entity, keys: &Keys, host: &dyn Host) -> Vec<Node> {
    let id = entity.placed.id();
    match entity.model.as_deref() {
        None => Vec::from_iter(models::path_of(entity, keys, host).map(|path| node("model", &path, id))),
        Some(Shown::File { path, is_mesh }) => vec![file_node("model", path, *is_mesh, id)],
        Some(Shown::Game(prop)) => {
            let solid = prop.solid.clone().zip(entity.pose).map(|(shape, pose)| solid_node(shape, pose, id));
            [prop_node(prop, id)].into_iter().chain(solid).collect()
        }
    }
}

/// A node that shows the model at a project path.
pub fn node(name: &str, path: &str, id: u64) -> Node {
    file_node(name, path, paths::has_extension(path, &["obj"]), id)
}

/// The root of the scene that a game's model is imported as. It has a script only if there is something to choose.
pub fn scene_root(model: &GameModel, materials: &mut MaterialLibrary, report: &mut Report) -> Node {
    let skins = Vec::from_iter((0..model.skin_count()).map(|skin| materials.skin(model, skin, report)));
    let blended = model.blended_frames();
    let mut object = Object::new("MeshInstance3D").with("mesh", model.blended_mesh(&skins[0]));
    if skins.len() > 1 || !blended.is_empty() || model.moves() {
        let skins = skins.iter().map(|skin| Value::Array(skin.iter().map(|it| it.resource.clone()).collect()));
        let shapes = model.shapes().iter().map(|shape| blended.binary_search(shape).map_or(-1, |index| index as i32));
        object.properties.extend(scripted("MeshInstance3D", "tdm_model").properties);
        object.set("skins", Value::Array(skins.collect())).set("shapes", Value::Ints(shapes.collect()));
    }
    let mut children = tag_nodes(model, 0, 0);
    children.extend(model.moves().then(|| player(model.library(), None, 0)));
    Node { children, ..Node::new(tree::node_name(paths::stem(&model.path), "model"), object, 0) }
}

fn file_node(name: &str, path: &str, is_mesh: bool, id: u64) -> Node {
    match is_mesh {
        true => Node::new(name, Object::new("MeshInstance3D").with("mesh", Value::file("Mesh", path)), id),
        false => Node { instance: Some(path.into()), ..Node::new(name, Object::new("Node3D"), id) },
    }
}

fn prop_node(prop: &Prop, id: u64) -> Node {
    let Posed { model, frame, skin, .. } = &*prop.posed;
    let clip = prop.clip.map(|clip| model.data.clips[clip].name.clone());
    let shown = match &prop.form {
        Form::Instance(scale) => {
            let mut node = file_node("model", &model.path, false, id);
            let numbers = [("skin_number", *skin), ("frame", *frame)].into_iter().filter(|(_, number)| *number > 0);
            numbers.for_each(|(name, number)| _ = node.object.set(name, number));
            clip.map(|clip| node.object.set("animation", clip));
            Node { transform: Affine3A::from_scale(Vec3::splat(*scale)), ..node }
        }
        Form::Stored(mesh) => {
            let mut children = tag_nodes(model, *frame, id);
            children.extend(clip.map(|clip| player(model.library(), Some(clip), id)));
            Node { children, ..Node::new("model", Object::new("MeshInstance3D").with("mesh", mesh.clone()), id) }
        }
    };
    let Some(carrier) = &prop.carrier else { return shown };
    let mut children = vec![Node { name: CARRIED.into(), transform: carrier.tag * shown.transform, ..shown }];
    children.extend(carrier.animation.clone().map(|(clip, library)| player(library, Some(clip), id)));
    Node { transform: carrier.model, children, ..Node::new("model", Object::new("Node3D"), id) }
}

fn tag_nodes(model: &GameModel, frame: usize, id: u64) -> Vec<Node> {
    let tags = &model.data.tags;
    let node = |index: usize| Node {
        transform: model.tag_place(&tags[index], frame),
        ..Node::new(tag_node_name(tags, index), Object::new("Marker3D"), id)
    };
    (0..tags.len()).map(node).collect()
}

/// A deterministic player clears the blend shapes that its animation has no track for.
fn player(library: Value, autoplay: Option<Text>, id: u64) -> Node {
    let mut object = Object::new("AnimationPlayer").with("deterministic", true).with("libraries/", library);
    autoplay.map(|clip| object.set("autoplay", clip));
    Node::new("AnimationPlayer", object, id)
}

/// The body undoes the entity's scale, which is in the shape.
fn solid_node(shape: Value, pose: Affine3A, id: u64) -> Node {
    Node {
        transform: Affine3A::from_scale(models::scale_of(pose).recip()),
        children: vec![body::shape_node("collision".into(), shape, id)],
        ..Node::new("solid", Object::new("StaticBody3D").with("collision_mask", 0), id)
    }
}
