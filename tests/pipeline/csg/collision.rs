//! Compares the collision shapes of a built scene with the raw brushes of its map.

use std::collections::BTreeMap;

use fastrand::Rng;
use tdm_core::glam::DVec3;
use tdm_core::map::{Blocks, Map, NodeKind};

use super::oracle::{SNAP, TOLERANCE, Tally, Target, gap, pick, record};
use super::owners;
use super::surface::Triangle;
use crate::project::*;

/// The id of an entity, and what one of its bodies stops. A liquid stops nothing.
type Key = (u64, Blocks);

#[derive(Default)]
struct Parts {
    raw: Vec<Triangle>,
    built: Vec<Triangle>,
    /// A point and the unit normal of each face of each brush that is closed all round.
    brushes: Vec<Vec<(DVec3, DVec3)>>,
    mesh_vertices: Vec<DVec3>,
}

/// What collides as triangles in one body.
struct Body {
    key: Key,
    raw: Target,
    built: Target,
    brushes: Vec<Vec<(DVec3, DVec3)>>,
    mesh_vertices: Vec<DVec3>,
}

pub struct Collision {
    bodies: Vec<Body>,
    /// The id of each hull, the corners of its brush, and its own.
    hulls: Vec<(u64, Vec<DVec3>, Vec<DVec3>)>,
}

fn triangle(corners: [DVec3; 3]) -> Triangle {
    Triangle { corners, material: String::new(), owner: 0, views: 255, clear: false, source: 0 }
}

/// Calls `visit` with each shape's body, its node, and the offset of its points.
fn visit_shapes(node: &Node, mut key: Key, offset: DVec3, visit: &mut impl FnMut(Key, &Node, DVec3)) {
    let offset = offset + node.transform.translation.as_dvec3();
    match (node.object.get("metadata/_td_classname"), node.name.as_str()) {
        (Some(_), _) => key = (node.id, Blocks::all()),
        (_, "actor_clip") => key.1 = Blocks::ACTORS,
        (_, "weapon_clip") => key.1 = Blocks::SHOTS,
        (_, "water" | "slime" | "lava") => key.1 = Blocks::empty(),
        _ if node.object.class == "CollisionShape3D" => visit(key, node, offset),
        _ => {}
    }
    node.children.iter().for_each(|child| visit_shapes(child, key, offset, visit));
}

impl Collision {
    pub fn new(map: &Map, built: &Built) -> Self {
        let (mut parts, mut built_hulls) = (BTreeMap::<Key, Parts>::new(), BTreeMap::new());
        visit_shapes(&built.root, (0, Blocks::all()), DVec3::ZERO, &mut |key, node, offset| {
            let in_map = |point: Vec3| (point.as_dvec3() + offset) * 32.0;
            for (id, points) in hulls(node) {
                built_hulls.insert((key, id), Vec::from_iter(points.iter().copied().map(in_map)));
            }
            let triangles = collision_triangles(node).into_iter().map(|[a, b, c]| triangle([a, c, b].map(in_map)));
            parts.entry(key).or_default().built.extend(triangles);
        });
        let (mut hulls, shapes) = (Vec::new(), owners::shapes_of(map));
        for (node, owner) in &shapes {
            for shape in
                node.polyhedra().iter().filter(|shape| owner.collides || shape.faces[0].traits.liquid.is_some())
            {
                let blocking = || shape.faces.iter().filter(|face| !face.traits.blocks.is_empty());
                let blocks: Blocks = blocking().map(|face| face.traits.blocks).collect();
                let key = (owner.id, if owner.is_trigger { Blocks::all() } else { blocks });
                // Either kind of shape may stand for a brush, but only a hull for a liquid.
                let hull = built_hulls.remove(&(key, node.id));
                if hull.is_some() || blocks.is_empty() && shape.faces[0].traits.liquid.is_some() {
                    hulls.push((node.id, shape.vertices.to_vec(), hull.unwrap_or_default()));
                    continue;
                }
                let (parts, mut planes) = (parts.entry(key).or_default(), Vec::new());
                for face in blocking() {
                    let corner = |index: usize| shape.vertices[face.indices[index] as usize];
                    let fan = (2..face.indices.len()).map(|last| triangle([0, last - 1, last].map(corner)));
                    planes.push((corner(0), fan.clone().map(|part| part.normal()).sum::<DVec3>().normalize()));
                    parts.raw.extend(fan);
                }
                let is_closed = matches!(node.kind, NodeKind::Brush(_)) && planes.len() == shape.faces.len();
                parts.brushes.extend(is_closed.then_some(planes));
                parts.mesh_vertices.extend(shape.vertices.iter().filter(|_| matches!(node.kind, NodeKind::Mesh(_))));
            }
        }
        // A point entity may have a shape of its own.
        built_hulls.retain(|(key, _), _| shapes.iter().any(|(_, owner)| owner.id == key.0));
        hulls.extend(built_hulls.into_iter().map(|((_, id), points)| (id, Vec::new(), points)));
        let body = |(key, Parts { raw, built, brushes, mesh_vertices })| Body {
            key,
            raw: Target::new(raw),
            built: Target::new(built),
            brushes,
            mesh_vertices,
        };
        let bodies = parts.into_iter().map(body).filter(|body| !body.raw.is_empty() || !body.built.is_empty());
        Self { bodies: bodies.collect(), hulls }
    }

    /// Checks every hull and every body. Half of the samples go to the world.
    pub fn check(&self, samples: usize, random: &mut Rng, tally: &mut Tally) {
        for (id, raw, built) in &self.hulls {
            let covers = |some: &[DVec3], others: &[DVec3]| {
                others.iter().all(|other| some.iter().any(|point| point.distance(*other) <= TOLERANCE))
            };
            if !covers(raw, built) || !covers(built, raw) {
                tally.disagreements.push(format!("collision: the hull of {id} has {built:?}, not {raw:?}"));
            }
        }
        let world = self.bodies.iter().filter(|body| body.key == (0, Blocks::all()));
        let each = self.bodies.iter().cycle().take(self.bodies.len().max(samples / 2));
        for body in world.cycle().take(samples / 2).chain(each) {
            for target in [&body.raw, &body.built].into_iter().filter(|target| !target.is_empty()) {
                body.check_ray(target, random, tally);
            }
            if !body.built.is_empty() {
                let (triangle, point) = pick(&body.built, random);
                // A mesh collides as it is stored, also where it is buried.
                let is_of_mesh =
                    |corner: &DVec3| body.mesh_vertices.iter().any(|vertex| vertex.distance(*corner) < 0.01);
                if body.holds(point, TOLERANCE) && !triangle.corners.iter().all(is_of_mesh) {
                    let describe = || format!("collision: a point at {point} is buried in {:?}", body.key);
                    record(tally, triangle.edge_distance(point) <= TOLERANCE, describe);
                }
            }
        }
    }
}

impl Body {
    fn holds(&self, point: DVec3, depth: f64) -> bool {
        self.brushes.iter().any(|planes| planes.iter().all(|(on, normal)| normal.dot(point - *on) < -depth))
    }

    fn check_ray(&self, aim: &Target, random: &mut Rng, tally: &mut Tally) {
        let direction = DVec3::from([(); 3].map(|_| random.f64() - 0.5)).normalize();
        let starts = std::iter::repeat_with(|| pick(aim, random).1 - direction * (1.0 + random.f64().powi(2) * 400.0));
        let Some(from) = starts.take(50).find(|&from| !self.holds(from, -TOLERANCE)) else { return };
        let [expected, found] =
            [&self.raw, &self.built].map(|target| target.hits(from, direction, 255).first().copied());
        tally.collisions += 1;
        let agrees = match (&expected, &found) {
            (Some(expected), Some(found)) => gap(expected, found, direction) <= TOLERANCE,
            _ => expected.is_none() && found.is_none(),
        };
        if !agrees {
            // A ray that grazes a face passes close to its edge, however far from that it hits.
            let grazes = [expected, found].into_iter().flatten().any(|(distance, face)| {
                face.edge_distance(from + direction * distance) * face.normal().normalize().dot(direction).abs() <= SNAP
            });
            let [expected, found] = [expected, found].map(|hit| Some(from + direction * hit?.0));
            let near_edge = [expected, found].into_iter().flatten().any(|point| self.raw.has_edge_near(point));
            record(tally, near_edge || grazes, || {
                format!("collision: a ray along {direction} hits {:?} at {found:?}, not {expected:?}", self.key)
            });
        }
    }
}
