//! The navigation region, which the engine bakes from the static collision.

use glam::{Affine3A, Vec3};

use super::collision;
use crate::cancel;
use crate::host::{Host, paths};
use crate::report::{Kind, Place, Problem};
use crate::scene::{Node, Object, Scene, Surface, Value};

/// The `navigation` node for a map with these children, or none where there is no engine to bake it.
pub(super) fn node(children: &[&Node], path: &str, host: &dyn Host) -> Result<Option<Node>, Problem> {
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
    cancel::check();
    let stays = ["Node3D", "Marker3D", "StaticBody3D", "CollisionShape3D"].contains(&node.object.class.as_str());
    let stops_actors = node.name != collision::WEAPON_CLIP || node.object.get("metadata/_td_classname").is_some();
    (stays && stops_actors).then(|| {
        let has_script = |stem: &str| {
            let script = node.object.get("script").and_then(Value::as_path);
            script.is_some_and(|script| script.starts_with(paths::ADDON) && paths::stem(script) == stem)
        };
        if has_script("prop_model") {
            let script = Value::file("Script", &format!("{}/entities/bases/prop_obstacle.gd", paths::ADDON));
            return Node { object: node.object.clone().with("script", script), ..node.clone() };
        }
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

/// The obstacles without their concave shapes, and the corners of each of those. A bake can take these as they are,
/// which spares the physics engine building them.
pub fn split_off_triangles(obstacles: &Scene) -> (Node, Vec<Vec<Vec3>>) {
    let (mut rest, mut shapes) = (obstacles.root.clone(), Vec::new());
    take_triangles(&mut rest, Affine3A::IDENTITY, &mut shapes);
    (rest, shapes)
}

fn take_triangles(node: &mut Node, parent: Affine3A, shapes: &mut Vec<Vec<Vec3>>) {
    cancel::check();
    if node.instance.is_some() {
        return;
    }
    let placement = parent * node.transform;
    if node.object.class == "StaticBody3D" && node.object.get("collision_layer").and_then(Value::as_number) != Some(0.0)
    {
        node.children.retain(|child| {
            let shape = child.object.get("shape").and_then(Value::as_object);
            let data = shape.filter(|shape| shape.class == "ConcavePolygonShape3D").and_then(|shape| shape.get("data"));
            let Some(Value::Vector3s(corners)) = data.filter(|_| child.children.is_empty()) else { return true };
            let placement = placement * child.transform;
            shapes.push(corners.iter().map(|&corner| placement.transform_point3(corner)).collect());
            false
        });
    }
    node.children.iter_mut().for_each(|child| take_triangles(child, placement, shapes));
}

/// The properties of a `NavigationMesh` with cells of this size and height. Godot wants the agent in whole cells.
pub fn measures(size: f32, height: f32) -> [(&'static str, f32); 6] {
    [
        ("cell_size", size),
        ("cell_height", height),
        ("agent_radius", (0.3 / size).round().max(1.0) * size),
        ("agent_height", (1.8 / height).round().max(1.0) * height),
        ("agent_max_climb", (0.299 / height).ceil() * height),
        ("region_min_size", (0.8 / size).round()),
    ]
}
