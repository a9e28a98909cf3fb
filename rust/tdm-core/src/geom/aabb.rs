//! Axis-aligned boxes.

use glam::{BVec3, DVec3};

/// The box between two corners.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    /// The box around `points`. With none, it is inside out and overlaps nothing.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        // No coordinate is NaN, so these compile to single instructions where `min` and `max` would not.
        let min = DVec3::select(other.min.cmplt(self.min), other.min, self.min);
        Self { min, max: DVec3::select(other.max.cmpgt(self.max), other.max, self.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// Whether they overlap or meet.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub fn center(self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn corners(self) -> [DVec3; 8] {
        std::array::from_fn(|bits| {
            DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.max, self.min)
        })
    }
}
