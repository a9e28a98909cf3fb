//! A quick, rough test of a piece against a hull, for where many hulls overlap.

use glam::{DVec3, DVec4, Mat4, Vec3, Vec4};
use smallvec::SmallVec;

use super::hulls::Side;
use crate::geom::Aabb;
use crate::geom::exact::Polygon;

/// Up to eight of a hull's planes, laid out to be tested at once: X, Y and Z of their normals, then their distances.
pub struct Sieve([[Vec4; 4]; 2]);

/// A piece in the form that a [`Sieve`] tests.
pub struct Probe {
    corners: SmallVec<[[Vec4; 3]; 8]>,
    /// More than the error of any distance to it.
    margin: Vec4,
}

impl Probe {
    pub fn new(piece: &Polygon) -> Self {
        let corners = piece.positions().map(DVec3::as_vec3);
        let reach = corners.clone().map(|corner| corner.abs().element_sum()).fold(1.0, f32::max);
        Self {
            corners: corners.map(|corner: Vec3| corner.to_array().map(Vec4::splat)).collect(),
            margin: Vec4::splat(reach * 16.0 * f32::EPSILON),
        }
    }
}

impl Sieve {
    pub fn new(sides: &[Side]) -> Self {
        let plane =
            |Side { plane, per_length, .. }: &Side| plane.direction().extend(plane.height(DVec3::ZERO)) * per_length;
        Self::of_planes(sides.iter().map(plane))
    }

    /// For a hull that eight of its planes would describe badly.
    pub fn of_box(Aabb { min, max }: Aabb) -> Self {
        let ends = |(axis, normal): (usize, DVec3)| [normal.extend(-max[axis]), (-normal).extend(min[axis])];
        Self::of_planes(DVec3::AXES.into_iter().enumerate().flat_map(ends))
    }

    fn of_planes(planes: impl Iterator<Item = DVec4>) -> Self {
        const BEHIND_EVERYTHING: Vec4 = Vec4::new(0.0, 0.0, 0.0, -1.0);
        let mut planes = planes.map(DVec4::as_vec4);
        let planes = [(); 8].map(|()| planes.next().unwrap_or(BEHIND_EVERYTHING));
        let by_part = |first: usize| {
            let parts =
                Mat4::from_cols(planes[first], planes[first + 1], planes[first + 2], planes[first + 3]).transpose();
            [parts.x_axis, parts.y_axis, parts.z_axis, parts.w_axis]
        };
        Self([by_part(0), by_part(4)])
    }

    /// Whether the piece is certainly outside the hull.
    #[inline]
    pub fn is_apart(&self, probe: &Probe) -> bool {
        let [first, second] = self.extremes(probe, Vec4::INFINITY, Vec4::min);
        first.max(second).cmpgt(probe.margin).any()
    }

    /// Whether it is probably all inside.
    #[inline]
    pub fn is_inside(&self, probe: &Probe) -> bool {
        let [first, second] = self.extremes(probe, Vec4::NEG_INFINITY, Vec4::max);
        first.max(second).cmple(probe.margin).all()
    }

    /// The squares of the shares of the piece that lie outside each plane, summed. At 0 it is probably all inside.
    pub fn left_over(&self, probe: &Probe) -> f32 {
        let low = self.extremes(probe, Vec4::INFINITY, Vec4::min);
        let high = self.extremes(probe, Vec4::NEG_INFINITY, Vec4::max);
        let share = |half: usize| (high[half] - probe.margin).max(Vec4::ZERO) / (high[half] - low[half] + probe.margin);
        (share(0) * share(0) + share(1) * share(1)).element_sum()
    }

    /// For each plane, the one of the corners' distances that `pick` prefers.
    #[inline(always)]
    fn extremes(&self, probe: &Probe, worst: Vec4, pick: impl Fn(Vec4, Vec4) -> Vec4) -> [Vec4; 2] {
        let ([first, second], mut best) = (&self.0, [worst; 2]);
        for corner in &probe.corners {
            let height = |[x, y, z, _]: &[Vec4; 4]| x * corner[0] + y * corner[1] + z * corner[2];
            best = [pick(best[0], height(first)), pick(best[1], height(second))];
        }
        [best[0] + first[3], best[1] + second[3]]
    }
}
