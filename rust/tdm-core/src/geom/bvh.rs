//! Finding numbered boxes by where they are.
//!
//! A packed tree that is built on all cores and tests four boxes at once: a union asks it once for every brush.

use std::cell::Cell;

use glam::{DVec3, Vec3, Vec4};

use super::Aabb;
use crate::cancel;

/// Fewer boxes than this are not worth a second thread.
const BOXES_PER_TASK: usize = 1024;

pub struct Bvh {
    /// From the leaves up. The box in a lane of the quad at `i` holds the quad at `4 * i + lane` of the level below.
    levels: Vec<Vec<Quad>>,
    /// The number of each leaf.
    order: Vec<u32>,
}

/// A box, rounded outwards.
#[derive(Clone, Copy)]
struct Rough {
    min: Vec3,
    max: Vec3,
}

/// Four boxes, by axis. An unused one is inside out.
struct Quad {
    min: [Vec4; 3],
    max: [Vec4; 3],
}

/// A ray in single precision.
struct Ray {
    from: Vec3,
    /// One over its direction.
    inverse: Vec3,
    /// More than rounding can have moved its start by.
    slack: f32,
}

impl Ray {
    fn new(from: DVec3, direction: DVec3) -> Self {
        let (from, direction) = (from.as_vec3(), direction.as_vec3());
        let inverse = direction.abs().max(Vec3::splat(1e-20)).copysign(direction).recip();
        Self { from, inverse, slack: from.abs().max_element() * 1e-6 + 1e-6 }
    }
}

impl Bvh {
    /// The boxes are numbered from 0.
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let boxes: Vec<Rough> = boxes.map(Rough::new).collect();
        let order = Self::order_of(boxes.iter().map(|rough| rough.min + rough.max));
        let mut below: Vec<Rough> = order.iter().map(|&number| boxes[number as usize]).collect();
        let mut levels: Vec<Vec<Quad>> = Vec::new();
        while below.len() > usize::from(!levels.is_empty()) {
            let quads: Vec<Quad> = below.chunks(4).map(Quad::new).collect();
            below = quads.iter().map(Quad::around).collect();
            levels.push(quads);
        }
        Self { levels, order }
    }

    /// The numbers of `points`, so that those near each other come close together.
    pub fn order_of(points: impl Iterator<Item = Vec3>) -> Vec<u32> {
        let mut numbered: Vec<(Vec3, u32)> = points.zip(0..).collect();
        arrange(&mut numbered);
        numbered.into_iter().map(|(_, number)| number).collect()
    }

    /// Calls `visit` for each box that overlaps or touches `bounds`, and for those that miss it by a rounding error.
    pub fn near(&self, bounds: Aabb, mut visit: impl FnMut(usize)) {
        let rough = Rough::new(bounds);
        self.walk(self.levels.len(), 0, &|quad| quad.touching(rough), &mut visit);
    }

    /// How many boxes [`Bvh::near`] would visit, counting no further than `most`.
    pub fn count(&self, bounds: Aabb, most: usize) -> usize {
        let (rough, count) = (Rough::new(bounds), Cell::new(0));
        let wanted = |quad: &Quad| if count.get() < most { quad.touching(rough) } else { 0 };
        self.walk(self.levels.len(), 0, &wanted, &mut |_| count.set(count.get() + 1));
        count.get().min(most)
    }

    /// The numbers of all the boxes, so that those near each other come close together.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.order.iter().map(|&number| number as usize)
    }

    /// The nearest hit along a ray, where `distance` says how far the thing in a box is, if the ray hits it.
    pub fn cast(&self, from: DVec3, direction: DVec3, distance: impl Fn(usize) -> Option<f64>) -> Option<(usize, f64)> {
        let (ray, mut nearest) = (Ray::new(from, direction), (f64::INFINITY, usize::MAX));
        self.follow(self.levels.len(), 0, &ray, &distance, &mut nearest);
        self.order.get(nearest.1).map(|&number| (number as usize, nearest.0))
    }

    /// Lowers `nearest`, a distance and a leaf, to the hits under a quad that is `height` levels above the leaves.
    fn follow(
        &self,
        height: usize,
        at: usize,
        ray: &Ray,
        distance: &impl Fn(usize) -> Option<f64>,
        nearest: &mut (f64, usize),
    ) {
        let Some(level) = height.checked_sub(1) else { return };
        let mut entries = self.levels[level][at].entries(ray);
        // Nearer boxes come first, since a hit in one spares those beyond it.
        while entries.min_element().is_finite() && f64::from(entries.min_element()) <= nearest.0 {
            let lane = entries.min_position();
            entries[lane] = f32::INFINITY;
            let child = at * 4 + lane;
            if level > 0 {
                self.follow(level, child, ray, distance, nearest);
            } else if let Some(found) =
                distance(self.order[child] as usize).filter(|&found| found.is_finite() && (found, child) < *nearest)
            {
                *nearest = (found, child);
            }
        }
    }

    /// Visits the leaves under a quad that is `height` levels above them, through the lanes that `wanted` gives.
    fn walk(&self, height: usize, at: usize, wanted: &impl Fn(&Quad) -> u32, visit: &mut impl FnMut(usize)) {
        let mut lanes = height.checked_sub(1).map_or(0, |level| wanted(&self.levels[level][at]));
        while lanes != 0 {
            let child = at * 4 + lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            match height {
                1 => visit(self.order[child] as usize),
                _ => self.walk(height - 1, child, wanted, visit),
            }
        }
    }
}

/// Orders points so that each aligned run of a power of two is one cell of a k-d tree.
fn arrange(points: &mut [(Vec3, u32)]) {
    if points.len() <= 4 {
        return;
    }
    if points.len() >= BOXES_PER_TASK {
        cancel::check();
    }
    let (min, max) = points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), (at, _)| (min.min(*at), max.max(*at)));
    let (axis, half) = ((max - min).max_position(), points.len().next_power_of_two() / 2);
    points.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = points.split_at_mut(half);
    match high.len() >= BOXES_PER_TASK {
        true => _ = rayon::join(|| arrange(low), || arrange(high)),
        false => [low, high].into_iter().for_each(arrange),
    }
}

impl Rough {
    const NONE: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    fn new(bounds: Aabb) -> Self {
        Self { min: bounds.min.as_vec3().map(f32::next_down), max: bounds.max.as_vec3().map(f32::next_up) }
    }
}

impl Quad {
    fn new(boxes: &[Rough]) -> Self {
        let boxes = [0, 1, 2, 3].map(|lane| boxes.get(lane).unwrap_or(&Rough::NONE));
        Self {
            min: [0, 1, 2].map(|axis| boxes.map(|rough| rough.min[axis]).into()),
            max: [0, 1, 2].map(|axis| boxes.map(|rough| rough.max[axis]).into()),
        }
    }

    /// A bit for each lane.
    #[inline]
    fn touching(&self, Rough { min, max }: Rough) -> u32 {
        let along =
            |axis: usize| self.min[axis].cmple(Vec4::splat(max[axis])) & self.max[axis].cmpge(Vec4::splat(min[axis]));
        (along(0) & along(1) & along(2)).bitmask()
    }

    /// For each lane, no more than how far along a ray it enters that box. Infinite if it misses.
    #[inline]
    fn entries(&self, ray: &Ray) -> Vec4 {
        const ROUNDED_DOWN: f32 = 1.0 - 1e-5;
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::INFINITY);
        for axis in 0..3 {
            let (low, high) =
                (self.min[axis] - ray.from[axis] - ray.slack, self.max[axis] - ray.from[axis] + ray.slack);
            let (near, far) = if ray.inverse[axis] > 0.0 { (low, high) } else { (high, low) };
            (entry, exit) = (entry.max(near * ray.inverse[axis]), exit.min(far * ray.inverse[axis]));
        }
        Vec4::select((entry * ROUNDED_DOWN).cmple(exit), entry * ROUNDED_DOWN, Vec4::INFINITY)
    }

    fn around(&self) -> Rough {
        Rough { min: self.min.map(Vec4::min_element).into(), max: self.max.map(Vec4::max_element).into() }
    }
}
