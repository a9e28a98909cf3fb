//! The surface of the walls, and the spaces that it parts.
//!
//! The surface is closed, so it falls into shells, and each shell borders exactly one connected empty space.

use glam::DVec3;
use rayon::prelude::*;

use super::pieces::{Pieces, Uses};
use super::skin;
use crate::cancel;
use crate::geom::{Aabb, Bvh, Sets};

/// A direction along which no mapper lines things up, so that rays do not graze edges.
pub const UP: DVec3 = DVec3::new(0.011_371, 0.999_848, 0.013_229);

/// The triangles of the walls.
pub struct Walls<'a> {
    positions: &'a [DVec3],
    triangles: Vec<[u32; 3]>,
    index: Bvh,
    /// The pairs of triangles that border the same space along an edge.
    joins: Vec<[u32; 2]>,
}

/// Where a ray from a point ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Hit {
    Triangle(u32),
    /// The point is inside a wall.
    Back,
    Nothing,
}

impl<'a> Walls<'a> {
    pub fn new(pieces: &'a Pieces, smallest: f64) -> Self {
        let patches = skin::patches(pieces, pieces.with(Uses::SEALING), |piece| piece.plane.bits(), smallest);
        let numbered = |patch: &skin::Patch| {
            cancel::check();
            let filled = &patch.triangles;
            filled
                .triangles
                .iter()
                .map(|triangle| triangle.map(|corner| filled.vertices[corner as usize]))
                .collect::<Vec<_>>()
        };
        let (triangles, positions): (Vec<[u32; 3]>, _) =
            (patches.iter().flat_map(numbered).collect(), &pieces.positions[..]);
        let boxes = triangles
            .iter()
            .map(|triangle| Aabb::around(triangle.map(|vertex| positions[vertex as usize])).grown(1e-7));
        let (index, joins) = rayon::join(|| Bvh::new(boxes), || joins(&triangles, positions));
        Self { positions, triangles, index, joins }
    }

    pub fn count(&self) -> usize {
        self.triangles.len()
    }

    fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.triangles[triangle as usize].map(|vertex| self.positions[vertex as usize])
    }

    pub fn cast(&self, from: DVec3, direction: DVec3) -> Hit {
        let crossing = |triangle: usize| self.crossing(triangle, from, direction);
        // Of a wall with no thickness, the side that faces the ray is hit.
        let distance =
            |triangle| crossing(triangle).map(|(distance, faces_us)| distance + if faces_us { 0.0 } else { 1e-6 });
        match self.index.cast(from, direction, distance) {
            Some((triangle, _)) if crossing(triangle).is_some_and(|(_, faces_us)| faces_us) => {
                Hit::Triangle(triangle as u32)
            }
            Some(_) => Hit::Back,
            None => Hit::Nothing,
        }
    }

    /// How far the nearest wall is, in lengths of `direction`. Infinite if there is none.
    pub fn distance(&self, from: DVec3, direction: DVec3) -> f64 {
        let distance = |triangle| self.crossing(triangle, from, direction).map(|(distance, _)| distance);
        self.index.cast(from, direction, distance).map_or(f64::INFINITY, |(_, distance)| distance)
    }

    /// The triangle that a point lies on and that faces along `step`, which is tiny. Far quicker than a ray.
    pub fn under(&self, point: DVec3, step: DVec3) -> Option<u32> {
        let mut found = None;
        self.index.near(Aabb::around([point - step, point + step]), |triangle| {
            if self.crossing(triangle, point + step, -step).is_some_and(|(steps, faces_us)| faces_us && steps < 2.0) {
                found = Some(triangle as u32);
            }
        });
        found
    }

    /// How far along a ray it meets a triangle, and whether from the front.
    fn crossing(&self, triangle: usize, from: DVec3, direction: DVec3) -> Option<(f64, bool)> {
        let [a, b, c] = self.corners(triangle as u32).map(|corner| corner - from);
        let turns = DVec3::from([a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal.dot(direction)));
        let distance = a.dot(b.cross(c)) / turns.element_sum();
        ((turns.min_element() >= 0.0 || turns.max_element() <= 0.0) && distance > 0.0)
            .then_some((distance, turns.element_sum() < 0.0))
    }

    /// The number of the space in front of each triangle, and last that of the outside.
    pub fn spaces(&self, smallest: f64) -> Vec<u32> {
        let outside = self.triangles.len() as u32;
        let mut sets = Sets::new(self.triangles.len() + 1);
        self.joins.iter().for_each(|&[a, b]| sets.join(a, b));
        let mut shells = vec![(0.0, DVec3::NEG_INFINITY); self.triangles.len()];
        for triangle in 0..outside {
            cancel::check();
            let shell = sets.find(triangle);
            let ((volume, top), [a, b, c]) = (&mut shells[shell as usize], self.corners(triangle));
            let origin = self.corners(shell)[0];
            *volume += (a - origin).dot((b - origin).cross(c - origin)) / 6.0;
            *top =
                [a, b, c].into_iter().fold(*top, |top, corner| if corner.dot(UP) > top.dot(UP) { corner } else { top });
        }
        // A shell around a solid, not around a room, borders the same space as whatever is above it.
        for (shell, (_, top)) in (0..).zip(shells).filter(|(_, (volume, top))| top.is_finite() && *volume > -smallest) {
            cancel::check();
            match self.cast(top + UP * smallest / 16.0, UP) {
                Hit::Triangle(above) => sets.join(shell, above),
                Hit::Nothing => sets.join(shell, outside),
                Hit::Back => {}
            }
        }
        (0..=outside).map(|triangle| sets.find(triangle)).collect()
    }
}

/// Where more than two triangles share an edge, each is joined to the next one round in the direction it faces.
fn joins(triangles: &[[u32; 3]], positions: &[DVec3]) -> Vec<[u32; 2]> {
    let mut edges: Vec<([u32; 2], u32, bool, u32)> = Vec::with_capacity(triangles.len() * 3);
    for (triangle, &[a, b, c]) in (0..).zip(triangles) {
        cancel::check();
        edges.extend(
            [[a, b, c], [b, c, a], [c, a, b]]
                .map(|[from, to, apex]| ([from.min(to), from.max(to)], triangle, from < to, apex)),
        );
    }
    edges.par_sort_unstable();
    let mut joins = Vec::with_capacity(edges.len() / 2);
    for around in edges.chunk_by_mut(|a, b| a.0 == b.0) {
        cancel::check();
        if around.len() > 2 {
            let [low, high] = around[0].0.map(|vertex| positions[vertex as usize]);
            let x = (high - low).cross(UP.lerp(DVec3::X, 0.37)).normalize();
            let y = (high - low).normalize().cross(x);
            around.sort_by_cached_key(|&(_, _, forward, apex)| {
                let out = positions[apex as usize] - low;
                // Two in one plane close the space between them.
                ((out.dot(y).atan2(out.dot(x)) * 1e6).round() as i64, !forward)
            });
        }
        let next = around.iter().cycle().skip(1);
        joins.extend(around.iter().zip(next).filter(|(own, next)| own.2 && !next.2).map(|(own, next)| [own.1, next.1]));
    }
    joins
}
