//! The navigation region, which the engine bakes from the static collision.

use super::collision;
use crate::host::{Host, paths};
use crate::report::{Kind, Place, Problem};
use crate::scene::{Node, Object, Scene, Surface, Value};

/// The `navigation` node for a map with these children, or none where there is no engine to bake it.
pub fn node(children: &[&Node], path: &str, host: &dyn Host) -> Result<Option<Node>, Problem> {
    let root = Node {
        children: children.iter().copied().filter_map(obstacles).collect(),
        ..Node::new("obstacles", Object::new("Node3D"), 0)
    };
    let Some(mesh) = host.bake_navigation(&Scene { root }) else { return Ok(None) };
    if mesh.get("polygons").is_none() {
        return Err(Problem::new(
            Kind::NoNavigation,
            path,
            Place::File,
            "the navigation bake found nothing to walk on",
        ));
    }
    Ok(Some(Node::new("navigation", Object::new("NavigationRegion3D").with("navigation_mesh", mesh), 0)))
}

/// A copy of `node` with only what may stand in an agent's way for good, and no scripts but those that place shapes.
fn obstacles(node: &Node) -> Option<Node> {
    let stays = ["Node3D", "Marker3D", "StaticBody3D", "CollisionShape3D"].contains(&node.object.class.as_str());
    let stops_actors = node.name != collision::WEAPON_CLIP || node.object.get("metadata/_td_classname").is_some();
    (stays && stops_actors).then(|| {
        let has_script = |stem: &str| {
            let script = node.object.get("script").and_then(Value::as_path);
            script.is_some_and(|script| script.starts_with(paths::ADDON) && paths::stem(script) == stem)
        };
        let places_shapes = has_script("tdm_scatter_body");
        let kept = (node.object.properties.iter())
            .filter(|(name, _)| places_shapes || ["shape", "collision_layer"].contains(&name.as_str()));
        let stores_no_shapes = has_script("tdm_terrain") && node.object.get("makes_shapes").is_some();
        Node {
            instance: node.instance.clone(),
            transform: node.transform,
            children: node.children.iter().filter_map(if stores_no_shapes { as_drawn } else { obstacles }).collect(),
            ..Node::new(
                node.name.clone(),
                Object { class: node.object.class.clone(), properties: kept.cloned().collect() },
                node.id,
            )
        }
    })
}

/// A terrain collides with the triangles that its chunks draw.
fn as_drawn(chunk: &Node) -> Option<Node> {
    let corners = chunk.mesh()?.surfaces.iter().flat_map(Surface::corners).flatten().collect();
    Some(collision::shape_node(chunk.name.clone(), collision::triangle_shape(corners), chunk.id))
}
