//! Planes with integer coefficients, and the points where three meet.

use glam::{DVec3, I64Vec3};

/// The largest coefficient of a normal. With coordinates below 2^22, a point's numerators then fit in 115 bits.
const LARGEST: f64 = (1u64 << 30) as f64;

/// The points where `normal · p = offset`. The normal points to the front, which is outside a solid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Plane {
    /// Whole numbers, as is `offset`.
    normal: DVec3,
    offset: f64,
    /// The largest coefficient of `normal`.
    size: f64,
}

/// A point as three numerators over a positive denominator.
pub(super) struct Fraction {
    pub numerators: [i128; 3],
    pub denominator: i128,
}

impl Plane {
    /// The plane through `point` that faces along `normal`, which need not be of unit length.
    ///
    /// A plane through points of the grid is kept exactly. Any other is turned by under 10^-9 radians about `point`.
    /// None if the normal is zero or the plane passes nowhere near the allowed coordinates.
    pub fn new(normal: DVec3, point: DVec3) -> Option<Self> {
        let ratios = normal / normal.abs().max_element();
        if !ratios.is_finite() {
            return None;
        }
        let mut size = small_denominator(ratios).unwrap_or(LARGEST);
        let mut normal = round(ratios * size);
        let distance = normal.dot(point);
        if (distance - distance.round_ties_even()).abs() > 1e-9 * size {
            let finer = f64::from(1u32 << ((LARGEST / size) as u32).ilog2());
            (normal, size) = (normal * finer, size * finer);
        }
        let offset = normal.dot(point).round_ties_even() + 0.0;
        (offset.abs() <= size * f64::from(1 << 22)).then_some(Self { normal, offset, size })
    }

    /// The plane at a whole-numbered `coordinate` of one axis.
    pub const fn across(axis: DVec3, coordinate: f64) -> Self {
        Self { normal: axis, offset: coordinate, size: 1.0 }
    }

    /// The same plane facing the other way.
    pub fn flipped(&self) -> Self {
        Self { normal: DVec3::ZERO - self.normal, offset: 0.0 - self.offset, size: self.size }
    }

    /// Its normal, of no particular length.
    pub fn direction(&self) -> DVec3 {
        self.normal
    }

    /// How far `point` is in front of it, in multiples of the length of [`Plane::direction`].
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// Its coefficients, by which planes can be hashed.
    pub fn bits(&self) -> [u64; 3] {
        let (normal, offset) = self.integers();
        [(normal.x << 32 ^ normal.y) as u64, normal.z as u64, offset as u64]
    }

    /// The axis it is at right angles to, if any.
    pub fn axis(&self) -> Option<usize> {
        let size = self.normal.abs();
        (size.element_sum() == self.size).then(|| size.max_position())
    }

    /// The most that [`Plane::height`] can be wrong by for a rounded corner.
    pub(super) fn error(&self) -> f64 {
        self.size / f64::from(1 << 25)
    }

    /// Where three planes meet, to within three roundings, and the denominator of that point.
    #[inline]
    pub(super) fn meet([a, b, c]: [&Self; 3]) -> (DVec3, f64) {
        if a.size * b.size * c.size <= f64::from(1 << 28) {
            // No product here passes 2^53, so floats are exact.
            let (bc, ca, ab) = (b.normal.cross(c.normal), c.normal.cross(a.normal), a.normal.cross(b.normal));
            let denominator = a.normal.dot(bc);
            return ((bc * a.offset + ca * b.offset + ab * c.offset) / denominator, denominator.abs());
        }
        let Fraction { numerators: [x, y, z], denominator } = Self::meet_exactly([a, b, c]);
        let denominator = to_float(denominator);
        (DVec3::new(to_float(x), to_float(y), to_float(z)) / denominator, denominator)
    }

    pub(super) fn meet_exactly([a, b, c]: [&Self; 3]) -> Fraction {
        let ((a, da), (b, db), (c, dc)) = (a.integers(), b.integers(), c.integers());
        let (bc, ca, ab) = (b.cross(c), c.cross(a), a.cross(b));
        let product = |left: i64, right: i64| i128::from(left) * i128::from(right);
        let denominator = product(a.x, bc.x) + product(a.y, bc.y) + product(a.z, bc.z);
        let sign = if denominator < 0 { -1 } else { 1 };
        let numerator = |k: usize| product(bc[k], da * sign) + product(ca[k], db * sign) + product(ab[k], dc * sign);
        Fraction { numerators: [numerator(0), numerator(1), numerator(2)], denominator: denominator.abs() }
    }

    /// The sign of the height of a point that is known to be within [`Plane::error`] of it.
    pub(super) fn side_of_near(&self, point: &Fraction) -> i8 {
        // The terms overflow, but their sum is small, so wrapping arithmetic still gives it exactly.
        let (normal, offset) = self.integers();
        let start = point.denominator.wrapping_mul(-i128::from(offset));
        (0..3).fold(start, |sum, k| sum.wrapping_add(point.numerators[k].wrapping_mul(normal[k].into()))).signum() as i8
    }

    pub(super) fn integers(&self) -> (I64Vec3, i64) {
        (self.normal.as_i64vec3(), self.offset as i64)
    }
}

fn round(vector: DVec3) -> DVec3 {
    // Adding 1.5 * 2^52 rounds to a whole number, far faster than the call that `round` compiles to.
    const SHIFT: f64 = (3u64 << 51) as f64;
    (vector + SHIFT) - SHIFT
}

/// Nearly `value as f64`, which is a slow library call.
pub(super) fn to_float(value: i128) -> f64 {
    let magnitude = value.unsigned_abs();
    let float = (magnitude >> 63) as i64 as f64 * (1u64 << 63) as f64 + (magnitude as i64 & i64::MAX) as f64;
    if value < 0 { -float } else { float }
}

/// The least number up to 2^16 that makes all of `ratios` whole, found by continued fractions.
fn small_denominator(ratios: DVec3) -> Option<f64> {
    const NOISE: f64 = 1e-11;
    ratios.abs().to_array().into_iter().try_fold(1.0, |common: f64, ratio| {
        let value = ratio * common;
        let (mut before, mut denominator, mut rest) = (0.0, 1.0, value);
        while (value * denominator - (value * denominator + 0.5) as i64 as f64).abs() > NOISE * common * denominator {
            rest = 1.0 / (rest - rest as i64 as f64);
            (before, denominator) = (denominator, rest as i64 as f64 * denominator + before);
            if common * denominator > 65536.0 {
                return None;
            }
        }
        Some(common * denominator)
    })
}
