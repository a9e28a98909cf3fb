//! Finding the faces that look into a space where nobody is.
//!
//! The walls' surface is closed, so it falls into shells, and each shell borders exactly one connected empty space.

use glam::DVec3;
use rayon::prelude::*;

use super::pieces::{Pieces, Uses};
use super::{Member, leak, skin};
use crate::build::geometry::{Bounds, Index};
use crate::cancel::{self, Cancellable};
use crate::sets::Sets;

/// A direction along which no mapper lines things up, so that rays do not graze edges.
const UP: DVec3 = DVec3::new(0.011_371, 0.999_848, 0.013_229);

/// A way from a viewpoint out into the void.
pub struct Leak {
    /// Its index.
    pub viewpoint: usize,
    /// Where the walls are open, or none if there are no walls around the viewpoint.
    pub gap: Option<DVec3>,
}

/// The triangles of the walls.
pub struct Walls<'a> {
    positions: &'a [DVec3],
    triangles: Vec<[u32; 3]>,
    index: Index,
    /// The pairs of triangles that border the same space along an edge.
    pub joins: Vec<[u32; 2]>,
}

/// Where a ray from a point ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Hit {
    Triangle(u32),
    /// The point is inside a wall.
    Back,
    Nothing,
}

/// The indices of the drawn pieces that cannot be seen from any viewpoint.
pub fn cull(pieces: &Pieces, members: &[Member], viewpoints: &[DVec3], smallest: f64) -> Result<Vec<usize>, Leak> {
    let walls = Walls::new(pieces, smallest);
    let (spaces, outside) = (walls.spaces(smallest), walls.triangles.len());
    let space_at = |point: DVec3, direction: DVec3| match walls.cast(point, direction) {
        Hit::Triangle(triangle) => Some(spaces[triangle as usize] as usize),
        Hit::Nothing => Some(spaces[outside] as usize),
        Hit::Back => None,
    };
    let mut occupied = vec![false; spaces.len()];
    for (viewpoint, &point) in viewpoints.iter().enumerate().filter(|_| outside > 0) {
        cancel::check();
        // One that lies on a wall is in the space on that wall's front, and so only if both ways agree.
        let [above, below] = [UP, -UP].map(|direction| space_at(point + direction * smallest, direction));
        match above.filter(|_| above == below) {
            Some(space) if space == spaces[outside] as usize => {
                return Err(Leak { viewpoint, gap: leak::find_gap(&walls, point) });
            }
            _ => [above, below]
                .into_iter()
                .flatten()
                .filter(|&space| space != spaces[outside] as usize)
                .for_each(|space| occupied[space] = true),
        }
    }
    let candidates = pieces.all.par_iter().enumerate().cancellable().filter(|_| occupied.contains(&true));
    let unseen = candidates.filter(|(_, piece)| {
        piece.uses.contains(Uses::DRAWN) && !members[piece.member].keeps_void && {
            let corners = pieces.edges_of(piece).iter().map(|edge| pieces.positions[edge.from.vertex() as usize]);
            let (middle, normal) =
                (corners.clone().sum::<DVec3>() / corners.len() as f64, piece.plane.direction().normalize());
            let is_seen_from = |point: DVec3| {
                // A sliver's middle may be inside a wall, so look from further out before giving up.
                let from = |steps: f64| space_at(point + normal * smallest * steps, normal + UP / 3.0);
                from(0.5).or_else(|| from(8.0)).is_some_and(|space| occupied[space])
            };
            // A wedge whose edge rests on the piece parts its corners, and may stand right at its middle.
            !is_seen_from(middle) && !corners.map(|corner| middle.lerp(corner, 0.75)).any(is_seen_from)
        }
    });
    Ok(unseen.map(|(index, _)| index).collect())
}

impl<'a> Walls<'a> {
    fn new(pieces: &'a Pieces, smallest: f64) -> Self {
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
            .map(|triangle| Bounds::around(triangle.map(|vertex| positions[vertex as usize])).grown(1e-7));
        let (index, joins) = rayon::join(|| Index::new(boxes), || joins(&triangles, positions));
        Self { positions, triangles, index, joins }
    }

    pub fn count(&self) -> usize {
        self.triangles.len()
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.triangles[triangle as usize].map(|vertex| self.positions[vertex as usize])
    }

    pub fn cast(&self, from: DVec3, direction: DVec3) -> Hit {
        let crossing = |triangle: usize| {
            let [a, b, c] = self.corners(triangle as u32).map(|corner| corner - from);
            let turns = DVec3::from([a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal.dot(direction)));
            let distance = a.dot(b.cross(c)) / turns.element_sum();
            ((turns.min_element() >= 0.0 || turns.max_element() <= 0.0) && distance > 0.0)
                .then_some((distance, turns.element_sum() < 0.0))
        };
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

    /// The number of the space in front of each triangle, and last that of the outside.
    fn spaces(&self, smallest: f64) -> Vec<u32> {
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
