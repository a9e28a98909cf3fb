//! The vertices of what CSG left of a face whose corners have normals, colours or texture coordinates of their own.

use glam::{DVec3, Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use crate::compile::Frame;
use crate::geom::exact::tolerance::COPLANAR;
use crate::scene::{Direction, Vertex};

/// A face as it would be drawn whole.
pub struct Whole {
    pub corners: SmallVec<[DVec3; 4]>,
    pub vertices: SmallVec<[Vertex; 4]>,
    pub triangles: SmallVec<[[u32; 3]; 2]>,
}

impl Whole {
    /// What the face shows at a point of it. With `snap`, a point at a corner is that very vertex.
    pub fn vertex_at(&self, position: DVec3, snap: bool, frame: Frame) -> Vertex {
        if let Some(corner) = self.corners.iter().position(|corner| snap && corner.distance(position) <= 2.0 * COPLANAR)
        {
            return self.vertices[corner];
        }
        let weighed = self.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| self.corners[corner as usize] - position);
            let normal = (b - a).cross(c - a);
            let weights = DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(normal)))
                / normal.length_squared();
            (triangle.map(|corner| self.vertices[corner as usize]), weights.as_vec3())
        });
        let best = weighed
            .filter(|(_, weights)| weights.is_finite())
            .max_by(|a, b| a.1.min_element().total_cmp(&b.1.min_element()));
        let (vertices, weights) = best.unwrap_or(([self.vertices[0]; 3], Vec3::X));
        let shares = || vertices.iter().zip(weights.to_array());
        let color: Vec4 = shares().map(|(vertex, weight)| Vec4::from(vertex.color.map(f32::from)) * weight).sum();
        let tangent: Vec3 = shares().map(|(vertex, weight)| vertex.tangent.as_tangent().0 * weight).sum();
        // Outside a sliver the weights are large, and can take a coordinate past what a float holds.
        let finite = |uv: Vec2| if uv.is_finite() { uv } else { Vec2::ZERO };
        Vertex {
            position: frame.local(position),
            normal: Direction::normal(shares().map(|(vertex, weight)| vertex.normal.as_normal() * weight).sum()),
            tangent: Direction::tangent(tangent, vertices[0].tangent.as_tangent().1),
            uv: finite(shares().map(|(vertex, weight)| vertex.uv * weight).sum()),
            uv2: finite(shares().map(|(vertex, weight)| vertex.uv2 * weight).sum()),
            color: color.to_array().map(|part| (part + 0.5) as u8),
        }
    }
}
