//! Cutting the hidden parts out of one face.

use std::ops::Range;

use glam::DVec3;
use smallvec::SmallVec;

use super::budget::Cost;
use super::hulls::{self, Hull, Side};
use super::rules::Case;
use super::sieve::Probe;
use crate::cancel;
use crate::geom::Aabb;
use crate::geom::exact::{Polygon, Split};

/// The work of testing a piece against a hull, in units of testing it against a box.
const WORK_PER_SIDE: usize = 3;
const WORK_PER_SIEVE: usize = 4;
/// The work of cutting a piece off.
const WORK_PER_CUT: usize = 60;

/// So few hulls are not worth sorting.
const FEW: usize = 12;
/// How many of a long list are looked at to choose one.
const SAMPLE: usize = 32;
/// How many cuts by a round hull are chosen with care. A choice looks at every plane that is left.
const CHOSEN_CUTS: usize = 24;

/// Buffers that are reused from face to face.
#[derive(Default)]
pub struct Carver<'h, 'a> {
    /// Each piece, and where its list in `hulls` ends. It starts where that of the piece below it ends.
    pending: Vec<(Polygon<'a>, usize)>,
    hulls: Vec<&'h Hull<'a>>,
    parent_hulls: Vec<&'h Hull<'a>>,
    outside: Vec<Polygon<'a>>,
    /// The convex pieces that are left of the last face that was cut.
    pub visible: Vec<Polygon<'a>>,
    pub spent: Cost,
}

impl<'h, 'a> Carver<'h, 'a> {
    /// Whether `near` hides any of `face`. If so, `visible` holds the rest. It gives up past `limit`.
    pub fn carve(&mut self, face: &Polygon<'a>, near: &[&'h Hull<'a>], case: &Case, limit: Cost) -> bool {
        self.visible.clear();
        self.pending.clear();
        self.hulls.clear();
        self.hulls.extend(near);
        let is_cut = self.spent.fits(limit) && self.cut(face, case);
        while let Some((piece, end)) = self.pending.pop().filter(|_| self.spent.fits(limit)) {
            cancel::check();
            self.hulls.truncate(end);
            if !self.cut(&piece, case) {
                self.visible.push(piece);
                self.spent.pieces += 1;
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
            self.spent.work += WORK_PER_SIDE * hull.sides.len();
            if subtract(piece, hull, case, &mut self.outside) {
                self.queue_outside(start);
                return true;
            }
        }
        false
    }

    /// The best hull of a sample takes the most away, and leaves the rest in even parts. True if one hides it all.
    fn put_best_last(&mut self, piece: &Polygon<'a>, case: &Case, start: usize) -> bool {
        let probe = Probe::new(piece);
        // Deep in a pile nearly any hull hides the piece, and a long list then need not be gone through.
        let is_long = self.hulls.len() - start > 3 * SAMPLE;
        let last = self.hulls.len().saturating_sub(SAMPLE)..self.hulls.len();
        if is_long && last.rev().any(|at| self.hulls[at].sieve().is_inside(&probe) && self.hides_all(at, piece, case)) {
            return true;
        }
        self.drop_those_apart(&probe, start);
        let mut best = (f32::INFINITY, None);
        for index in sample(start..self.hulls.len()) {
            let hull = self.hulls[index];
            let left_over = hull.sieve().left_over(&probe);
            self.spent.work += WORK_PER_SIEVE;
            if left_over == 0.0 {
                if self.hides_all(index, piece, case) {
                    return true;
                }
            } else if left_over < best.0 && !hull.sieve().is_apart(&probe) {
                best = (left_over, Some(index));
            }
        }
        if let (Some(index), Some(last)) = (best.1, self.hulls.len().checked_sub(1)) {
            self.hulls.swap(index, last);
        }
        false
    }

    fn hides_all(&mut self, index: usize, piece: &Polygon<'a>, case: &Case) -> bool {
        self.spent.work += WORK_PER_SIDE * self.hulls[index].sides.len();
        subtract(piece, self.hulls[index], case, &mut self.outside) && self.outside.is_empty()
    }

    /// Testing a long list pays only once the piece is small enough to miss most of it.
    fn drop_those_apart(&mut self, probe: &Probe, start: usize) {
        let (is_apart, all) = (|hull: &Hull| hull.sieve().is_apart(probe), start..self.hulls.len());
        let apart_in_sample = || sample(all.clone()).filter(|&index| is_apart(self.hulls[index])).count();
        if all.len() > SAMPLE && apart_in_sample() * 2 <= sample(all.clone()).len() {
            return;
        }
        self.spent.work += WORK_PER_SIEVE * all.len();
        self.parent_hulls.clear();
        self.parent_hulls.extend(&self.hulls[start..]);
        // A branch here would be guessed wrong half the time.
        let (kept, mut count) = (&mut self.hulls[start..], 0);
        for hull in &self.parent_hulls {
            kept[count] = hull;
            count += usize::from(!is_apart(hull));
        }
        self.hulls.truncate(start + count);
    }

    fn queue_outside(&mut self, start: usize) {
        self.parent_hulls.clear();
        self.parent_hulls.extend(&self.hulls[start..]);
        self.hulls.truncate(start);
        self.spent.work += WORK_PER_CUT * self.outside.len();
        for piece in self.outside.drain(..) {
            match self.parent_hulls.len() {
                0 => {}
                1..=FEW => {
                    let bounds = inner_bounds(&piece);
                    self.hulls.extend(self.parent_hulls.iter().filter(|hull| hull.bounds.touches(bounds)));
                }
                _ => self.hulls.extend_from_slice(&self.parent_hulls),
            }
            self.pending.push((piece, self.hulls.len()));
        }
        self.spent.work += self.parent_hulls.len();
    }
}

/// At most [`SAMPLE`] indices at even steps, the last first.
fn sample(all: Range<usize>) -> impl ExactSizeIterator<Item = usize> {
    let step = all.len().div_ceil(SAMPLE).max(1);
    all.rev().step_by(step)
}

/// A box that the hull of anything which hides some of `piece` touches.
pub fn inner_bounds(piece: &Polygon) -> Aabb {
    // Where the piece ends exactly on a whole coordinate, what only meets it there hides nothing.
    let bounds = hulls::bounds_of(std::slice::from_ref(piece));
    let inset = DVec3::select(bounds.min.cmplt(bounds.max), DVec3::splat(1e-9), DVec3::ZERO);
    Aabb { min: bounds.min + inset, max: bounds.max - inset }
}

type Crossing<'h, 'a> = SmallVec<[&'h Side<'a>; 8]>;

/// Removes the side that the middle of `piece` is furthest in front of. Cutting there makes most others needless.
fn take_deepest<'h, 'a>(crossing: &mut Crossing<'h, 'a>, piece: &Polygon) -> Option<&'h Side<'a>> {
    let middle = piece.positions().sum::<DVec3>() / piece.corners.len() as f64;
    let heights = crossing.iter().map(|side| side.plane.height(middle) * side.per_length);
    let (index, _) = heights.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(crossing.swap_remove(index))
}

/// Whether `hull` hides some of `piece`. If so, `outside` holds the rest.
fn subtract<'a>(piece: &Polygon<'a>, hull: &Hull<'a>, case: &Case, outside: &mut Vec<Polygon<'a>>) -> bool {
    let mut hides = None;
    let mut crossing: Crossing = SmallVec::new();
    for side in &hull.sides {
        match piece.classify(side.plane) {
            Split::Front => return false,
            Split::Back => {}
            Split::Across => crossing.push(side),
            Split::On if side.plane.direction().dot(piece.plane.direction()) > 0.0 => hides = Some(side.facet),
            Split::On => {}
        }
    }
    let hides = match hides {
        Some(facet) => facet.is_some_and(|facet| case.yields_to(hull, facet as usize)),
        None => case.is_buried_by(hull),
    };
    outside.clear();
    if !hides || crossing.is_empty() {
        return hides;
    }
    let mut inside = piece.clone();
    // Until the first cut, and after each chosen one, all that are listed are known to cross what is inside.
    for _ in 0..if hull.is_round { CHOSEN_CUTS } else { 0 } {
        let Some(deepest) = take_deepest(&mut crossing, &inside) else { break };
        outside.push(inside.cut(deepest.plane));
        let mut is_apart = false;
        crossing.retain(|side| {
            let split = inside.classify(side.plane);
            is_apart |= split == Split::Front;
            split == Split::Across
        });
        if is_apart {
            return false;
        }
    }
    let Some((first, others)) = crossing.split_first() else { return true };
    outside.push(inside.cut(first.plane));
    for Side { plane, .. } in others {
        match inside.classify(plane) {
            Split::Front => return false,
            Split::Across => outside.push(inside.cut(plane)),
            _ => {}
        }
    }
    true
}
