//! A quick, rough test of a piece against a hull, for where many hulls overlap.

use glam::{DVec3, Mat4, Vec3, Vec4};
use smallvec::SmallVec;

use super::hulls::Side;
use crate::exact::Polygon;

/// Up to eight of a hull's planes, laid out to be tested at once: X, Y and Z of their normals, then their distances.
pub struct Sieve([[Vec4; 4]; 2]);

/// A piece in the form that a [`Sieve`] tests.
pub struct Probe {
    corners: SmallVec<[[Vec4; 3]; 8]>,
    /// More than the error of any distance to it.
    margin: Vec4,
}

/// How a piece lies to a hull.
pub struct Fit {
    /// Whether it is certainly outside.
    pub is_apart: bool,
    /// The squares of the shares of it that lie outside each plane, summed. At 0 it is probably all inside.
    pub left_over: f32,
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
        const BEHIND_EVERYTHING: Vec4 = Vec4::new(0.0, 0.0, 0.0, -1.0);
        let plane = |index: usize| {
            let Some(Side { plane, per_length, .. }) = sides.get(index) else { return BEHIND_EVERYTHING };
            (plane.direction().extend(plane.height(DVec3::ZERO)) * per_length).as_vec4()
        };
        let by_part = |first: usize| {
            let parts = Mat4::from_cols(plane(first), plane(first + 1), plane(first + 2), plane(first + 3)).transpose();
            [parts.x_axis, parts.y_axis, parts.z_axis, parts.w_axis]
        };
        Self([by_part(0), by_part(4)])
    }

    /// It has no branch that depends on the hull, which would be guessed wrong half the time.
    #[inline]
    pub fn fit(&self, probe: &Probe) -> Fit {
        let (mut low, mut high) = ([Vec4::INFINITY; 2], [Vec4::NEG_INFINITY; 2]);
        for corner in &probe.corners {
            for (half, [x, y, z, _]) in self.0.iter().enumerate() {
                let height = x * corner[0] + y * corner[1] + z * corner[2];
                (low[half], high[half]) = (low[half].min(height), high[half].max(height));
            }
        }
        let past = |heights: [Vec4; 2], half: usize| heights[half] + self.0[half][3] - probe.margin;
        let share = |half: usize| past(high, half).max(Vec4::ZERO) / (high[half] - low[half] + probe.margin);
        Fit {
            is_apart: past(low, 0).max(past(low, 1)).cmpgt(Vec4::ZERO).any(),
            left_over: (share(0) * share(0) + share(1) * share(1)).element_sum(),
        }
    }
}
