//! Cutting the hidden parts out of one face.

use glam::DVec3;
use smallvec::SmallVec;

use super::hulls::{Hull, bounds_of};
use super::rules::Case;
use crate::exact::{Plane, Polygon, Split};

/// The work of testing a piece against a hull, in units of testing it against a box.
const WORK_PER_SIDE: usize = 3;

/// So few hulls are not worth sorting.
const FEW: usize = 12;

/// Buffers that are reused from face to face.
#[derive(Default)]
pub struct Carver<'h, 'a> {
    /// Each piece, and where its list in `hulls` ends. It starts where that of the piece below it ends.
    pending: Vec<(Polygon<'a>, usize)>,
    hulls: Vec<&'h Hull<'a>>,
    parent_hulls: Vec<&'h Hull<'a>>,
    scored: Vec<(f64, &'h Hull<'a>)>,
    outside: Vec<Polygon<'a>>,
    /// The convex pieces that are left of the last face.
    pub visible: Vec<Polygon<'a>>,
    pub work: usize,
}

impl<'h, 'a> Carver<'h, 'a> {
    /// Fills `visible` with what `near` leaves of `face`, and says whether anything was taken. It gives up past `work_limit`.
    pub fn carve(&mut self, face: &Polygon<'a>, near: &[&'h Hull<'a>], case: &Case, work_limit: usize) -> bool {
        let mut changed = false;
        self.visible.clear();
        self.pending.clear();
        self.hulls.clear();
        self.hulls.extend(near);
        self.pending.push((face.clone(), near.len()));
        'pieces: while let Some((piece, end)) = self.pending.pop().filter(|_| self.work <= work_limit) {
            let start = self.pending.last().map_or(0, |(_, end)| *end);
            self.hulls.truncate(end);
            if end - start > FEW {
                self.put_best_last(&piece, start);
            }
            while self.hulls.len() > start
                && let Some(hull) = self.hulls.pop()
            {
                self.work += WORK_PER_SIDE * hull.sides.len();
                if subtract(&piece, hull, case, &mut self.outside) {
                    changed = true;
                    self.queue_outside(start);
                    continue 'pieces;
                }
            }
            self.visible.push(piece);
        }
        changed
    }

    /// Cutting with the hull that holds the piece's middle deepest, or comes nearest to it, takes the most away and
    /// halves the rest. Hulls that are clearly apart from the piece are dropped on the way.
    fn put_best_last(&mut self, piece: &Polygon, start: usize) {
        let middle = piece.positions().sum::<DVec3>() / piece.corners.len() as f64;
        let radius = piece.positions().map(|corner| corner.distance_squared(middle)).fold(0.0, f64::max).sqrt() + 1e-6;
        let (mut tried, mut best) = (0, f64::INFINITY);
        while self.hulls.len() > start
            && (tried < FEW || best >= 0.0)
            && let Some(hull) = self.hulls.pop()
        {
            let gap = hull.sides.iter().try_fold(f64::NEG_INFINITY, |gap, side| {
                let distance = side.plane.height(middle) * side.per_length;
                (distance <= radius).then_some(if distance > gap { distance } else { gap })
            });
            if let Some(gap) = gap {
                self.scored.push((gap, hull));
                best = best.min(gap);
            }
            tried += 1;
            self.work += hull.sides.len();
        }
        self.scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        self.hulls.extend(self.scored.drain(..).map(|(_, hull)| hull));
    }

    fn queue_outside(&mut self, start: usize) {
        self.parent_hulls.clear();
        self.parent_hulls.extend(self.hulls.drain(start..));
        for piece in self.outside.drain(..) {
            let bounds = bounds_of(piece.positions());
            self.hulls.extend(self.parent_hulls.iter().filter(|hull| hull.bounds.touches(bounds)));
            self.work += self.parent_hulls.len();
            self.pending.push((piece, self.hulls.len()));
        }
    }
}

/// Whether `hull` hides some of `piece`. If so, `outside` holds the rest.
fn subtract<'a>(piece: &Polygon<'a>, hull: &Hull<'a>, case: &Case, outside: &mut Vec<Polygon<'a>>) -> bool {
    let mut hides = None;
    let mut crossing: SmallVec<[&Plane; 8]> = SmallVec::new();
    for side in &hull.sides {
        match piece.classify(side.plane) {
            Split::Front => return false,
            Split::Back => {}
            Split::Across => crossing.push(side.plane),
            Split::On if side.plane.direction().dot(piece.plane.direction()) > 0.0 => hides = Some(side.facet),
            Split::On => {}
        }
    }
    let hides = match hides {
        Some(facet) => facet.is_some_and(|facet| case.yields_to(hull, facet as usize)),
        None => case.is_buried_by(hull),
    };
    outside.clear();
    let Some((first, others)) = crossing.split_first().filter(|_| hides) else { return hides };
    let mut inside = piece.clone();
    outside.push(inside.cut(first));
    for plane in others {
        match inside.classify(plane) {
            Split::Front => return false,
            Split::Across => outside.push(inside.cut(plane)),
            _ => {}
        }
    }
    true
}
