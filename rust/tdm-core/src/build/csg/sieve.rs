//! A quick, rough test of a piece against a hull, for where many hulls overlap.

use glam::{DVec3, Vec3, Vec4};

use super::hulls::Side;
use crate::exact::Polygon;

/// Up to eight of a hull's planes, laid out to be tested at once: X, Y and Z of their normals, then their distances.
pub struct Sieve([[Vec4; 4]; 2]);

/// A piece in the form that a [`Sieve`] tests.
pub struct Probe {
    middle: Vec3,
    corners: smallvec::SmallVec<[Vec3; 8]>,
    /// More than the error of any distance to it.
    margin: f32,
}

impl Probe {
    pub fn new(piece: &Polygon) -> Self {
        let corners: smallvec::SmallVec<[Vec3; 8]> = piece.positions().map(DVec3::as_vec3).collect();
        let reach = corners.iter().map(|corner| corner.abs().element_sum()).fold(1.0, f32::max);
        Self {
            middle: corners.iter().sum::<Vec3>() / corners.len() as f32,
            corners,
            margin: reach * 16.0 * f32::EPSILON,
        }
    }
}

impl Sieve {
    pub fn new(sides: &[Side]) -> Self {
        let plane = |index: usize| {
            let Side { plane, per_length, .. } = sides[index % sides.len()];
            (plane.direction().extend(plane.height(DVec3::ZERO)) * per_length).as_vec4()
        };
        Self(
            [0, 4].map(|first| [0, 1, 2, 3].map(|part| Vec4::from([0, 1, 2, 3].map(|lane| plane(first + lane)[part])))),
        )
    }

    /// How far outside the hull the piece's middle is, negative if inside. None if the piece is certainly apart.
    #[inline]
    pub fn gap(&self, probe: &Probe) -> Option<f32> {
        let distances = |point: &Vec3| self.0.map(|[x, y, z, w]| x * point.x + y * point.y + z * point.z + w);
        let nearest =
            probe.corners.iter().map(distances).fold([Vec4::INFINITY; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
        let is_apart = nearest[0].max(nearest[1]).cmpgt(Vec4::splat(probe.margin)).any();
        (!is_apart).then(|| {
            let [first, second] = distances(&probe.middle);
            first.max(second).max_element()
        })
    }
}
