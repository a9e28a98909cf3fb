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
        let (inverse, reach, mut nearest) = (direction.recip(), Cell::new(f64::INFINITY), None);
        let is_crossed = |Rough { min, max }: Rough| {
            let [a, b] = [min, max].map(|corner| (corner.as_dvec3() - from) * inverse);
            min.x <= max.x && a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(reach.get())
        };
        let crossed = |quad: &Quad| (0..4).map(|lane| u32::from(is_crossed(quad.lane(lane))) << lane).sum();
        self.walk(self.levels.len(), 0, &crossed, &mut |number| {
            if let Some(found) = distance(number).filter(|&found| found < reach.get()) {
                reach.set(found);
                nearest = Some((number, found));
            }
        });
        nearest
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

    fn lane(&self, lane: usize) -> Rough {
        Rough { min: self.min.map(|axis| axis[lane]).into(), max: self.max.map(|axis| axis[lane]).into() }
    }

    fn around(&self) -> Rough {
        Rough { min: self.min.map(Vec4::min_element).into(), max: self.max.map(Vec4::max_element).into() }
    }
}
