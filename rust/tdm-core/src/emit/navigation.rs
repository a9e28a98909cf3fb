//! The navigation region, which the engine bakes from the static collision.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::{Emitter, body, navigation_tiles, scatter, terrain};
use crate::cancel;
use crate::compile::CompiledLevel;
use crate::compile::body::Body;
use crate::compile::collision::Purpose;
use crate::compile::terrain::TerrainBody;
use crate::expand::entities::{Entity, Obstacle};
use crate::host::{Host, paths};
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{Node, Object, Scene, Value};

pub(super) const NODE: &str = "navigation";

/// The `navigation` node around these obstacles, or none where there is no engine to bake it.
pub(super) fn region(root: Node, is_in_cells: bool, path: &str, host: &dyn Host) -> Result<Option<Node>, Problem> {
    let (obstacles, region) = (Scene { root }, Node::new(NODE, Object::new("NavigationRegion3D"), 0));
    if let Some(tiles) = is_in_cells.then(|| navigation_tiles::regions(&obstacles, host)).flatten() {
        let children = tiles.map_err(|cause| Problem::new(Kind::OverLimit, path, Place::File, cause))?;
        return Ok((!children.is_empty()).then_some(Node { children, ..region }));
    }
    let Some(mesh) = host.bake_navigation(&obstacles) else { return Ok(None) };
    if mesh.get("polygons").is_none() {
        return Err(Problem::new(
            Kind::NoNavigation,
            path,
            Place::File,
            "the navigation bake found nothing to walk on",
        ));
    }
    Ok(Some(Node { object: region.object.with("navigation_mesh", mesh), ..region }))
}

impl Emitter<'_, '_> {
    /// A tree of all that may stand in an agent's way for good, with no scripts but those that place shapes.
    pub(super) fn obstacles(&mut self, level: &CompiledLevel, report: &mut Report) -> Node {
        let mut entities = level.entities.iter().zip(&level.bodies).map(|(entity, body)| self.obstacle(entity, body));
        let world = entities.next().flatten();
        let mut children = Vec::from_iter(entities.flatten());
        children.extend(level.terrains.iter().map(ground));
        let linked = level.terrain3d.and_then(|ground| ground.walked(&level.bodies, self.host, self.options, report));
        children.extend(linked.map(|corners| solid("terrain3d", corners)));
        children.extend(level.scatter.iter().map(|set| scatter::obstacles(set, self.options)).chain(world));
        Node { children, ..Node::new("obstacles", Object::new("Node3D"), 0) }
    }

    fn obstacle(&mut self, entity: &Entity, body: &Body) -> Option<Node> {
        let is_ignored = entity.groups.iter().any(|group| group == "navigation_ignore");
        if entity.class.obstacle == Obstacle::None || is_ignored || entity.parent().is_some() {
            return None;
        }
        let in_the_way =
            body.colliders.iter().filter(|collider| matches!(collider.purpose, Purpose::Own | Purpose::StopsActors));
        let solid = Body { pivot: body.pivot, colliders: in_the_way.cloned().collect(), ..Body::default() };
        // The node in the scene reports the same problems.
        let mut node = self.entity(entity, solid, None, &mut Report::default());
        if entity.class.obstacle == Obstacle::Prop {
            node.object
                .set("script", Value::file("Script", &format!("{}/entities/bases/prop_obstacle.gd", paths::ADDON)));
        } else {
            node.object.properties.retain(|(name, _)| name == "collision_layer");
            node.children.retain(|child| child.object.get("mesh").is_none());
        }
        Some(node)
    }
}

/// A static body of these triangles.
pub(super) fn solid(name: &str, corners: Vec<Vec3>) -> Node {
    let children = vec![body::shape_node("collision".into(), body::triangle_shape(corners), 0)];
    Node { children, ..Node::new(name, Object::new("StaticBody3D"), 0) }
}

fn ground(ground: &TerrainBody) -> Node {
    let id = ground.placed.id();
    let children = ground.chunks.iter().map(|chunk| terrain::shape_node(chunk, id)).collect();
    let transform = Affine3A::from_translation(ground.origin);
    Node { transform, children, ..Node::new("terrain", Object::new("StaticBody3D"), id) }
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

/// Who is to walk on a mesh, in metres and degrees.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Agent {
    pub radius: f64,
    pub height: f64,
    pub max_climb: f64,
    pub max_slope: f64,
}

impl Default for Agent {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8, max_climb: 0.3, max_slope: 45.0 }
    }
}

impl Agent {
    /// The properties of a `NavigationMesh` with cells of this size and height. Godot wants the agent in whole cells.
    pub fn measures(self, size: f32, height: f32) -> [(&'static str, f32); 7] {
        [
            ("cell_size", size),
            ("cell_height", height),
            ("agent_radius", (self.radius as f32 / size).round().max(1.0) * size),
            ("agent_height", (self.height as f32 / height).round().max(1.0) * height),
            ("agent_max_climb", ((self.max_climb as f32 - 0.001) / height).ceil().max(0.0) * height),
            ("agent_max_slope", self.max_slope as f32),
            ("region_min_size", (0.8 / size).round()),
        ]
    }
}
