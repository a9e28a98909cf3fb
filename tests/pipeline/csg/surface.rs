//! The triangles of a built scene in map space, and measures of them.

use std::collections::HashMap;

use tdm_core::glam::DVec3;

use crate::project::*;

#[derive(Clone)]
pub struct Triangle {
    /// Counter-clockwise, in map units.
    pub corners: [DVec3; 3],
    pub material: String,
    /// The id of its entity.
    pub owner: u64,
    pub views: u8,
    /// Whether it can be seen through.
    pub clear: bool,
    /// Of raw faces, the index of the brush.
    pub source: usize,
}

impl Triangle {
    /// Twice as long as its area.
    pub fn normal(&self) -> DVec3 {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0])
    }

    /// How far along the ray its front is hit.
    pub fn hit(&self, from: DVec3, direction: DVec3) -> Option<f64> {
        let (normal, [a, b, c]) = (self.normal(), self.corners);
        let distance = normal.dot(a - from) / normal.dot(direction);
        let point = from + direction * distance;
        let inside = [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0);
        (normal.dot(direction) < 0.0 && distance > 0.0 && inside).then_some(distance)
    }

    pub fn edge_distance(&self, point: DVec3) -> f64 {
        let [a, b, c] = self.corners;
        let to_edge = |(p, q): (DVec3, DVec3)| {
            point.distance(p.lerp(q, ((point - p).dot(q - p) / p.distance_squared(q)).clamp(0.0, 1.0)))
        };
        [(a, b), (b, c), (c, a)].map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
    }
}

pub fn drawn(root: &Node) -> Vec<Triangle> {
    fn collect(node: &Node, offset: Vec3, views: u8, all: &mut Vec<Triangle>) {
        let offset = offset + Vec3::from(node.transform.translation);
        let views = views & node.object.get("metadata/_td_levels").and_then(Value::as_number).unwrap_or(255.0) as u8;
        for surface in node.mesh().iter().flat_map(|mesh| &mesh.surfaces) {
            all.extend(surface.corners().map(|[a, b, c]| {
                Triangle {
                    corners: [a, c, b].map(|corner| (corner.as_dvec3() + offset.as_dvec3()) * 32.0),
                    material: surface.name.to_lowercase(),
                    owner: node.id,
                    views,
                    clear: surface
                        .material
                        .as_object()
                        .is_some_and(|material| material.get("transparency").or(material.get("cull_mode")).is_some()),
                    source: 0,
                }
            }));
        }
        node.children.iter().for_each(|child| collect(child, offset, views, all));
    }
    let mut all = Vec::new();
    collect(root, Vec3::ZERO, 255, &mut all);
    all
}

/// How many edges have no opposite edge with the very same bits.
pub fn open_edges(triangles: &[[Vec3; 3]]) -> usize {
    let mut balance: HashMap<[[u32; 3]; 2], i32> = HashMap::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| corner.to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
        }
    }
    balance.values().map(|count| count.unsigned_abs() as usize).sum()
}

/// How many triangles have no area, or face against their vertices' normals.
pub fn bad_triangles(node: &Node) -> usize {
    let of_surface = |surface: &Surface| {
        let is_bad = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|index| surface.vertices[index as usize].position.as_dvec3());
            (c - a).cross(b - a).dot(surface.vertices[triangle[0] as usize].normal.as_normal().as_dvec3()) <= 0.0
        };
        surface.triangles.iter().filter(is_bad).count()
    };
    surfaces(node).into_iter().map(of_surface).sum()
}

/// The volume inside clockwise triangles.
pub fn volume(triangles: &[[Vec3; 3]]) -> f64 {
    let origin = triangles[0][0].as_dvec3();
    triangles
        .iter()
        .map(|triangle| triangle.map(|corner| corner.as_dvec3() - origin))
        .map(|[a, b, c]| a.dot(c.cross(b)) / 6.0)
        .sum()
}
