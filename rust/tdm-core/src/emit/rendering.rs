//! Shadows, render layers and GI mode on the nodes of an entity.

use super::root::RENDERING_MARK;
use crate::definitions::engine;
use crate::expand::entities::rendering::Rendering;
use crate::scene::{Node, Value};

/// Sets them on `entity` and what was built below it. The meshes inside a scene or a model are left to `TdmMap`.
pub fn apply(entity: &mut Node, rendering: Rendering) {
    if rendering == Rendering::default() {
        return;
    }
    let properties = [
        ("cast_shadow", rendering.cast_shadow.map(|mode| mode as u32)),
        ("layers", rendering.layers),
        ("gi_mode", rendering.gi_mode.map(|mode| mode as u32)),
    ];
    let properties =
        Vec::from_iter(properties.into_iter().filter_map(|(name, value)| Some((name, Value::from(value?)))));
    set_on_meshes(entity, &properties);
    if entity.walk().any(|node| node.instance.is_some()) {
        entity.object.set(RENDERING_MARK, Value::dictionary(properties));
    }
}

fn set_on_meshes(node: &mut Node, properties: &[(&str, Value)]) {
    if engine::is_geometry(&node.object.class) {
        properties.iter().for_each(|(name, value)| _ = node.object.set(name, value.clone()));
    }
    node.children.iter_mut().for_each(|child| set_on_meshes(child, properties));
}
