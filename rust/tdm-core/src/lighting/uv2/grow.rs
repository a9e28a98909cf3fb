//! Splitting a curved part into patches that lie flat without folding.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::charts::{Projection, facing};
use crate::cancel;

/// A triangle keeps at least this share of its area in the view along its patch's normal.
const LEAST_COSINE: f32 = 0.75;
/// Bounds the search for an overlap, which keeps the time linear.
const MOST_TRIANGLES: usize = 1024;
/// This many triangles share a box in that search.
const BLOCK: usize = 16;

/// Calls `found` with the triangles of each patch and a normal along which none of them hides another.
pub fn patches(triangles: &[[Vec3; 3]], mut found: impl FnMut(&[usize], Vec3)) {
    // By position, since a crease or a texture seam splits vertices but need not split light.
    let edges = |index: usize| {
        let [a, b, c] = triangles[index].map(|corner| corner.to_array().map(f32::to_bits));
        [(a, b), (b, c), (c, a)]
    };
    let owners: FxHashMap<_, usize> = (0..triangles.len())
        .inspect(|_| cancel::check())
        .flat_map(|index| edges(index).map(|edge| (edge, index)))
        .collect();
    let normals: Vec<Vec3> = triangles.iter().map(|&triangle| facing(triangle).normalize_or_zero()).collect();
    let mut is_taken = vec![false; triangles.len()];
    let (mut members, mut cover) = (Vec::new(), Cover::default());
    for seed in 0..triangles.len() {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let projection = Projection::new(triangles[seed][0], normals[seed], 1.0);
        let flatten = |index: usize| triangles[index].map(|corner| projection.at(corner));
        cover.claim(flatten(seed));
        members.push(seed);
        let mut visited = 0;
        while visited < members.len() && members.len() < MOST_TRIANGLES {
            for (from, to) in edges(members[visited]) {
                let Some(&next) = owners.get(&(to, from)) else { continue };
                if !is_taken[next] && normals[next].dot(normals[seed]) >= LEAST_COSINE && cover.claim(flatten(next)) {
                    is_taken[next] = true;
                    members.push(next);
                }
            }
            visited += 1;
        }
        found(&members, normals[seed]);
        members.clear();
        cover.triangles.clear();
        cover.blocks.clear();
    }
}

/// The ground that a patch has taken. Slope alone is not enough: a spiral ramp is gentle and passes over itself.
#[derive(Default)]
struct Cover {
    triangles: Vec<([Vec2; 2], [Vec2; 3])>,
    blocks: Vec<[Vec2; 2]>,
}

impl Cover {
    /// Adds a counter-clockwise triangle unless it overlaps an earlier one.
    fn claim(&mut self, triangle @ [a, b, c]: [Vec2; 3]) -> bool {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let is_near = |[low, high]: [Vec2; 2]| (low.cmplt(max) & high.cmpgt(min)).all();
        let blocks = self.blocks.iter().zip(self.triangles.chunks(BLOCK)).filter(|&(&bounds, _)| is_near(bounds));
        let mut near = blocks.flat_map(|(_, block)| block).filter(|&&(bounds, _)| is_near(bounds));
        if near.any(|&(_, other)| !has_parting_edge(triangle, other) && !has_parting_edge(other, triangle)) {
            return false;
        }
        match self.blocks.get_mut(self.triangles.len() / BLOCK) {
            Some([low, high]) => (*low, *high) = (low.min(min), high.max(max)),
            None => self.blocks.push([min, max]),
        }
        self.triangles.push(([min, max], triangle));
        true
    }
}

fn has_parting_edge([a, b, c]: [Vec2; 3], other: [Vec2; 3]) -> bool {
    [(a, b), (b, c), (c, a)].into_iter().any(|(from, to)| {
        let rounding_error = 1e-5 * from.distance_squared(to);
        other.iter().all(|&point| (to - from).perp_dot(point - from) <= rounding_error)
    })
}
