//! Texture coordinates and tangents.

use glam::{DVec2, DVec3, Vec2};

use super::solid::{Facet, Solid};
use crate::expand::looks::Looks;
use crate::geom::exact::Plane;
use crate::scene::Direction;

/// A scale smaller than this counts as 1.
const LEAST_SCALE: f64 = 1e-9;

/// An affine map from positions in the root map to texture repeats.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mapping {
    pub u: DVec3,
    pub v: DVec3,
    pub offset: DVec2,
}

impl Mapping {
    /// The mapping of a face's projection, which moves with the prefab that the face is in.
    pub fn of(solid: &Solid, facet: &Facet, looks: &Looks) -> Self {
        let (projection, transform, look) = (&facet.face.uv, &solid.placed.placement.transform, looks.get(facet.look));
        let (u, v, offset) = if look.world_projection {
            let (u, v) = world_axes(facet.normal);
            (u, v, DVec2::ZERO)
        } else {
            let scale = projection.scale.map(|scale| if scale.abs() < LEAST_SCALE { 1.0 } else { scale });
            let basis = solid.placed.placement.texture_basis.unwrap_or(transform.matrix3);
            let (u, v) = (basis * projection.u_axis / scale.x, basis * projection.v_axis / scale.y);
            (u, v, projection.offset - DVec2::new(u.dot(transform.translation), v.dot(transform.translation)))
        };
        let size = if projection.in_repeats && !look.world_projection { DVec2::ONE } else { look.size };
        Self { u: u / size.x, v: v / size.y, offset: offset / size }
    }

    /// The mapping that gives a triangle these coordinates, if it has an area.
    pub fn through([a, b, c]: [DVec3; 3], [ta, tb, tc]: [DVec2; 3]) -> Option<Self> {
        let normal = (b - a).cross(c - a);
        let towards_b = (c - a).cross(normal) / normal.length_squared();
        let towards_c = normal.cross(b - a) / normal.length_squared();
        let u = towards_b * (tb.x - ta.x) + towards_c * (tc.x - ta.x);
        let v = towards_b * (tb.y - ta.y) + towards_c * (tc.y - ta.y);
        (u + v).is_finite().then(|| Self { u, v, offset: ta - DVec2::new(u.dot(a), v.dot(a)) })
    }

    /// Equal for mappings that give a plane the same texture, but for rounding.
    pub fn fingerprint(&self, plane: &Plane) -> [i64; 6] {
        let normal = plane.direction();
        let axis = normal.abs().max_position();
        let rounded = |value: f64| (value + 0.5f64.copysign(value)) as i64;
        let [u, v] = [(self.u, self.offset.x), (self.v, self.offset.y)].map(|(slope, offset)| {
            // On the plane, the coordinate along `axis` follows from the other two.
            let share = slope[axis] / normal[axis];
            let (slope, offset) = ((slope - normal * share) * 1e9, (offset - share * plane.height(DVec3::ZERO)) * 1e5);
            [slope[(axis + 1) % 3], slope[(axis + 2) % 3], offset].map(rounded)
        });
        [u[0], u[1], u[2], v[0], v[1], v[2]]
    }

    pub fn at(&self, position: DVec3) -> Vec2 {
        let uv = (DVec2::new(self.u.dot(position), self.v.dot(position)) + self.offset).as_vec2();
        if uv.is_finite() { uv } else { Vec2::ZERO }
    }

    /// The direction of growing U at right angles to the unit vector `normal`.
    pub fn tangent(&self, normal: DVec3) -> Direction {
        let along = self.u.reject_from_normalized(normal).try_normalize();
        let sign = if normal.cross(self.u).dot(self.v) > 0.0 { -1.0 } else { 1.0 };
        Direction::tangent(along.unwrap_or_else(|| normal.any_orthonormal_vector()).as_vec3(), sign)
    }
}

fn world_axes(normal: DVec3) -> (DVec3, DVec3) {
    // The margin keeps a tie a tie after a prefab's rotation has rounded the normal.
    let size = normal.abs() + DVec3::new(2e-9, 1e-9, 0.0);
    match size.max_position() {
        0 => (DVec3::NEG_Z * normal.x.signum(), DVec3::NEG_Y),
        1 => (DVec3::X, DVec3::Z),
        _ => (DVec3::X * normal.z.signum(), DVec3::NEG_Y),
    }
}
