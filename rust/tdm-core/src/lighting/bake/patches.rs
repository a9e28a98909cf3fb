//! Dividing faces among the squares of a grid, each of which then shines from one point.

use std::collections::BTreeMap;

use glam::Vec3;

use super::job::Triangle;
use crate::cancel;

/// The part of one plane that lies in one square.
#[derive(Default)]
pub struct Patch {
    pub area: f32,
    /// Positions and normals, weighted by area.
    moment: Vec3,
    facing: Vec3,
}

impl Patch {
    pub fn middle(&self) -> Vec3 {
        self.moment / self.area
    }

    pub fn normal(&self) -> Vec3 {
        self.facing.normalize_or(Vec3::Y)
    }
}

/// Divides triangles among squares of this `side`, by points that are spread evenly over each.
pub fn patches<'a>(triangles: impl Iterator<Item = &'a Triangle>, side: f32) -> impl Iterator<Item = Patch> {
    const MOST_STEPS: f32 = 128.0;
    let mut patches: BTreeMap<_, Patch> = BTreeMap::new();
    for triangle in triangles {
        cancel::check();
        let ([a, b, c], (normal, doubled_area)) = (triangle.corners, triangle.facing().normalize_and_length());
        let steps =
            (a.distance(b).max(b.distance(c)).max(c.distance(a)) * 4.0 / side).ceil().clamp(1.0, MOST_STEPS) as u32;
        let area = doubled_area / 2.0 / (steps * steps) as f32;
        for index in (0..steps * steps).filter(|_| area > 0.0) {
            // The middles of the small triangles: those of a parallelogram's far half are folded back.
            let (u, v) = ((index % steps) as f32 + 1.0 / 3.0, (index / steps) as f32 + 1.0 / 3.0);
            let (u, v) = if u + v > steps as f32 { (steps as f32 - u, steps as f32 - v) } else { (u, v) };
            let point = a + ((b - a) * u + (c - a) * v) / steps as f32;
            let plane = (
                (normal * 2.0).round().as_ivec3().to_array(),
                (normal.dot(point) / side * 16.0).round() as i32 * i32::from(normal.abs().max_element() > 0.999),
            );
            let patch = patches.entry((plane, ((point + normal) / side).floor().as_ivec3().to_array())).or_default();
            (patch.area, patch.moment, patch.facing) =
                (patch.area + area, patch.moment + point * area, patch.facing + normal * area);
        }
    }
    patches.into_values()
}
