//! The `LightmapGI` of a baked level.

use crate::cancel;
use crate::expand::lights::BakeMode;
use crate::lighting::Lightmap;
use crate::scene::{Node, Object, Reals, Value};

/// The node, which gets its [`data`] once the names of the meshes are final.
pub fn node(sun_mode: BakeMode) -> Node {
    const NO_SHADOWMASK: i32 = 0;
    const SHADOWMASK_REPLACE: i32 = 1;
    let mask = if sun_mode == BakeMode::Dynamic { SHADOWMASK_REPLACE } else { NO_SHADOWMASK };
    Node::new("baked_lighting", Object::new("LightmapGI").with("shadowmask_mode", mask), 0)
}

/// The `LightmapGIData` that lights the baked meshes among the root's `children`.
pub fn data(lightmap: Lightmap, children: &[Node]) -> Object {
    let mut users = Vec::new();
    children.iter().for_each(|child| find_users(child, &mut "..".into(), &mut users));
    let mut data = Object::new("LightmapGIData").with("lightmap_textures", lightmap.textures);
    lightmap.shadow_mask.map(|mask| data.set("shadowmask_textures", mask));
    data.set("user_data", Value::Array(users));
    lightmap.probes.map(|probes| data.set("probe_data", probes));
    data
}

fn find_users(node: &Node, path: &mut String, users: &mut Vec<Value>) {
    const WHOLE_NODE: i32 = -1;
    cancel::check();
    let parent_length = path.len();
    path.extend(["/", &node.name]);
    if node.mesh().is_some_and(|mesh| mesh.is_baked()) {
        let whole_atlas = Value::Reals(Reals::Rect2, vec![0.0, 0.0, 1.0, 1.0]);
        users.extend([Value::NodePath(path.as_str().into()), whole_atlas, 0.into(), WHOLE_NODE.into()]);
    }
    node.children.iter().for_each(|child| find_users(child, path, users));
    path.truncate(parent_length);
}
