//! Finding where the walls are open.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use super::void::{Hit, Walls};
use crate::cancel;

/// Rays that sample the directions around a point.
const RAYS: usize = 48;

/// Walks over the walls from those in sight of `inside` to the nearest that has the open void before it.
/// The way there leads round the rim of a gap, which is where the void first fills a good part of the view.
pub fn find_gap(walls: &Walls, inside: DVec3) -> Option<DVec3> {
    let middle = |triangle: u32| walls.corners(triangle).iter().sum::<DVec3>() / 3.0;
    let mut pending = BinaryHeap::new();
    for direction in directions() {
        cancel::check();
        if let Hit::Triangle(triangle) = walls.cast(inside, direction) {
            pending.push(Reverse((middle(triangle).distance(inside) as u64, triangle, triangle)));
        }
    }
    if pending.len() < RAYS / 2 {
        return None;
    }
    let mut neighbours = vec![Vec::new(); walls.count()];
    for &[a, b] in &walls.joins {
        neighbours[a as usize].push(b);
        neighbours[b as usize].push(a);
    }
    let mut seen = vec![false; walls.count()];
    while let Some(Reverse((distance, triangle, before))) = pending.pop() {
        cancel::check();
        if std::mem::replace(&mut seen[triangle as usize], true) {
            continue;
        }
        let [a, b, c] = walls.corners(triangle);
        let normal = (b - a).cross(c - a).normalize();
        let ahead = directions().filter(|direction| direction.dot(normal) > 0.0);
        if ahead.filter(|&direction| walls.cast(middle(triangle) + normal / 16.0, direction) == Hit::Nothing).count()
            >= RAYS / 6
        {
            let shared: Vec<DVec3> =
                walls.corners(before).into_iter().filter(|corner| [a, b, c].contains(corner)).collect();
            return Some(shared.iter().sum::<DVec3>() / shared.len() as f64);
        }
        let step = |&next: &u32| Reverse((distance + middle(next).distance(middle(triangle)) as u64, next, triangle));
        pending.extend(neighbours[triangle as usize].iter().map(step));
    }
    None
}

/// Spread evenly over the sphere, on a Fibonacci spiral.
fn directions() -> impl Iterator<Item = DVec3> {
    (0..RAYS).map(|index| {
        let height = (2 * index + 1) as f64 / RAYS as f64 - 1.0;
        let (sin, cos) = (index as f64 * 2.399_963 + 0.1).sin_cos();
        DVec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt() + DVec3::Y * height
    })
}
