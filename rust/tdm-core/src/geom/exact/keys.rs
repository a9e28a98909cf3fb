//! Names for points and lines. One point or line always gets one name, whichever planes it was made from.
//!
//! That is all that closure needs: giving the same name to two that differ by a hair only welds them.

use glam::IVec3;

use super::plane::to_float;
use super::{Plane, Polygon};

/// Steps per map unit in the name of a position.
const POSITION_STEPS: i32 = 1 << 10;
/// Steps per unit of slope in the name of a line.
const SLOPE_STEPS: i32 = 1 << 24;

/// A line: its slopes against the axis it runs most along, and where it crosses that axis's zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line([i32; 4]);

impl Line {
    fn new(axis: usize, slopes: [i32; 2], crossing: [i32; 2]) -> Self {
        Self([slopes[0] << 2 | axis as i32, slopes[1], crossing[0], crossing[1]])
    }

    /// The axis by which points on it can be ordered.
    pub fn axis(self) -> usize {
        (self.0[0] & 3) as usize
    }
}

impl Polygon<'_> {
    /// The names of a corner and of the line of the edge that leaves it.
    pub fn names(&self, index: usize) -> (IVec3, Line) {
        let corner = &self.corners[index];
        let step = |k: usize| {
            nearest_step(corner.position[k], POSITION_STEPS, || {
                let exact = Plane::meet_exactly(self.planes_at(index));
                (exact.numerators[k], exact.denominator)
            })
        };
        let point = IVec3::new(step(0), step(1), step(2));

        let ((a, a_offset), (b, b_offset)) = (self.plane.integers(), corner.edge.integers());
        let direction = a.cross(b);
        let axis = direction.abs().max_position();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        if direction[u] == 0 && direction[v] == 0 {
            return (point, Line::new(axis, [0, 0], [point[u], point[v]]));
        }
        let per_run = 1.0 / direction[axis] as f64;
        let ratio =
            |rise: i128, steps| nearest_step(to_float(rise) * per_run, steps, || (rise, direction[axis].into()));
        let product = |left: i64, right: i64| i128::from(left) * i128::from(right);
        let slopes = [ratio(direction[u].into(), SLOPE_STEPS), ratio(direction[v].into(), SLOPE_STEPS)];
        let rise = |k: usize| product(a_offset, b[k]) - product(b_offset, a[k]);
        (point, Line::new(axis, slopes, [ratio(rise(v), POSITION_STEPS), ratio(-rise(u), POSITION_STEPS)]))
    }
}

/// A value in whole steps, halves rounding up. `fraction` gives it exactly, for when `estimate` is too close to call.
#[inline(always)]
fn nearest_step(estimate: f64, steps: i32, fraction: impl FnOnce() -> (i128, i128)) -> i32 {
    let shifted = estimate * f64::from(steps) + 0.5;
    let floor = shifted as i64 - i64::from(shifted < 0.0);
    if (shifted - floor as f64 - 0.5).abs() < 0.4999 {
        return floor as i32;
    }
    nearest_step_exactly(steps, fraction)
}

#[cold]
#[inline(never)]
fn nearest_step_exactly(steps: i32, fraction: impl FnOnce() -> (i128, i128)) -> i32 {
    let (numerator, denominator) = fraction();
    (2 * i128::from(steps) * numerator * denominator.signum() + denominator.abs()).div_euclid(2 * denominator.abs())
        as i32
}
