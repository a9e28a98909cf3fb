//! Cutting the hidden parts out of one face.

use glam::DVec3;
use smallvec::SmallVec;

use super::hulls::{self, Hull};
use super::rules::Case;
use super::sieve::{Fit, Probe};
use crate::build::geometry::Bounds;
use crate::exact::{Plane, Polygon, Split};

/// The work of testing a piece against a hull, in units of testing it against a box.
const WORK_PER_SIDE: usize = 3;

const WORK_PER_SIEVE: usize = 4;

/// So few hulls are not worth sorting.
const FEW: usize = 12;

/// Buffers that are reused from face to face.
#[derive(Default)]
pub struct Carver<'h, 'a> {
    /// Each piece, and where its list in `hulls` ends. It starts where that of the piece below it ends.
    pending: Vec<(Polygon<'a>, usize)>,
    hulls: Vec<&'h Hull<'a>>,
    parent_hulls: Vec<&'h Hull<'a>>,
    scored: Vec<u64>,
    outside: Vec<Polygon<'a>>,
    /// The convex pieces that are left of the last face that was cut.
    pub visible: Vec<Polygon<'a>>,
    pub work: usize,
}

impl<'h, 'a> Carver<'h, 'a> {
    /// Whether `near` hides any of `face`. If so, `visible` holds the rest. It gives up past `work_limit`.
    pub fn carve(&mut self, face: &Polygon<'a>, near: &[&'h Hull<'a>], case: &Case, work_limit: usize) -> bool {
        self.visible.clear();
        self.pending.clear();
        self.hulls.clear();
        self.hulls.extend(near);
        let is_cut = self.cut(face, case);
        while let Some((piece, end)) = self.pending.pop().filter(|_| self.work <= work_limit) {
            self.hulls.truncate(end);
            if !self.cut(&piece, case) {
                self.visible.push(piece);
            }
        }
        is_cut
    }

    /// Queues what is outside the first of the piece's hulls that hides some of it, and says whether one does.
    fn cut(&mut self, piece: &Polygon<'a>, case: &Case) -> bool {
        let start = self.pending.last().map_or(0, |(_, end)| *end);
        if self.hulls.len() - start > FEW && self.put_best_last(piece, case, start) {
            return true;
        }
        while self.hulls.len() > start
            && let Some(hull) = self.hulls.pop()
        {
            self.work += WORK_PER_SIDE * hull.sides.len();
            if subtract(piece, hull, case, &mut self.outside) {
                self.queue_outside(start);
                return true;
            }
        }
        false
    }

    /// The best hull takes the most away, and leaves the rest in even parts. Hulls that are clearly apart from the piece
    /// are dropped on the way. True if one hides it all.
    fn put_best_last(&mut self, piece: &Polygon<'a>, case: &Case, start: usize) -> bool {
        let (probe, hulls) = (Probe::new(piece), &self.hulls[start..]);
        // Each is a score above an index, so that the best is the least.
        self.scored.resize(hulls.len(), 0);
        let scored = &mut self.scored[..];
        for (index, (hull, score)) in hulls.iter().zip(scored.iter_mut()).enumerate().rev() {
            let Fit { mut is_apart, left_over } = hull.sieve().fit(&probe);
            if left_over == 0.0 {
                self.work += WORK_PER_SIDE * hull.sides.len();
                is_apart = !subtract(piece, hull, case, &mut self.outside);
                if !is_apart && self.outside.is_empty() {
                    self.work += WORK_PER_SIEVE * (hulls.len() - index);
                    return true;
                }
            }
            *score = u64::from(is_apart) << 63 | u64::from(left_over.to_bits()) << 32 | index as u64;
        }
        self.work += WORK_PER_SIEVE * hulls.len();
        // A pass of its own, so that no test above waits for the outcome of the one before.
        let mut count = 0;
        for index in 0..scored.len() {
            let score = scored[index];
            scored[count] = score;
            count += usize::from(score >> 63 == 0);
        }
        let (scored, best) = (&mut scored[..count], count.min(FEW));
        if count > FEW {
            scored.select_nth_unstable(FEW);
        }
        scored[..best].sort_unstable();
        self.parent_hulls.clear();
        self.parent_hulls.extend(self.hulls.drain(start..));
        self.hulls.extend(scored.iter().rev().map(|&entry| self.parent_hulls[entry as u32 as usize]));
        false
    }

    fn queue_outside(&mut self, start: usize) {
        self.parent_hulls.clear();
        self.parent_hulls.extend(self.hulls.drain(start..));
        for piece in self.outside.drain(..) {
            let bounds = inner_bounds(&piece);
            match self.parent_hulls.len() > FEW {
                true => self.hulls.extend_from_slice(&self.parent_hulls),
                false => self.hulls.extend(self.parent_hulls.iter().filter(|hull| hull.bounds.touches(bounds))),
            }

            self.pending.push((piece, self.hulls.len()));
        }
    }
}

/// A box that the hull of anything which hides some of `piece` touches.
pub fn inner_bounds(piece: &Polygon) -> Bounds {
    // Where the piece ends exactly on a whole coordinate, what only meets it there hides nothing.
    let bounds = hulls::bounds_of(std::slice::from_ref(piece));
    let inset = DVec3::select(bounds.min.cmplt(bounds.max), DVec3::splat(1e-9), DVec3::ZERO);
    Bounds { min: bounds.min + inset, max: bounds.max - inset }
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
