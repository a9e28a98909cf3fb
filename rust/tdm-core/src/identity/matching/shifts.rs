//! Entities that were moved together.
//!
//! When a row of look-alikes moves by its own spacing, all but one land where another stood and seem unchanged.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Matching, grouped, hash};
use crate::cancel;

/// The search for rows ends after this many steps for each entity, and a fixed allowance.
const STEPS_PER_ENTITY: usize = 8;
const LEAST_STEPS: usize = 200_000;
/// Selections that one save is expected to have moved.
const MOST_SHIFTS: usize = 16;

impl Matching<'_> {
    /// Pairs the members of shifted rows, and returns the offsets by which several entities seem to have moved.
    pub(super) fn follow_shifts(&mut self) -> Vec<IVec3> {
        let strays = grouped(self.new.unpaired(), |new| self.new.looks[new]);
        let missing = Vec::from_iter(self.missing().filter(|&old| strays.contains_key(&self.old.looks[old])));
        if missing.is_empty() {
            return Vec::new();
        }
        let looks = FxHashSet::from_iter(missing.iter().map(|&old| self.old.looks[old]));
        let alike = (0..self.new.prints.len()).filter(|&new| looks.contains(&self.new.looks[new]));
        let families = grouped(alike.clone(), |new| self.new.looks[new]);
        let mut rows = Rows {
            at: grouped(alike, |new| self.new.whole(new)),
            steps: LEAST_STEPS + STEPS_PER_ENTITY * self.new.prints.len(),
        };
        let mut tried = FxHashSet::default();
        for &first in &missing {
            if rows.steps == 0 || tried.len() == 4 * MOST_SHIFTS {
                break;
            }
            // A multiple of the spacing also leads from one end of a row to the other, but passes over members.
            let shifts = families[&self.old.looks[first]].iter().map(|&next| self.shift(first, next));
            let found = shifts.filter_map(|shift| Some((rows.follow(self, first, shift)?.len(), shift)));
            let longest = found.max_by_key(|&(length, _)| length);
            if let Some((_, shift)) = longest.filter(|&(length, shift)| length > 1 && tried.insert(shift)) {
                let all = Vec::from_iter(missing.iter().filter_map(|&old| rows.follow(self, old, shift)));
                self.shift_if_orderly(&all);
            }
        }
        self.common_shifts()
    }

    pub(super) fn shift(&self, old: usize, new: usize) -> IVec3 {
        self.new.prints[new].place.wrapping_sub(self.old.prints[old].place)
    }

    /// Moving a row's first member to its other end gives the same places. Only the order tells the two apart,
    /// and without it the shift is the commoner edit.
    fn shift_if_orderly(&mut self, rows: &[Vec<(usize, usize)>]) {
        let (mut shifted, mut leapt) = (self.new.partners.clone(), self.new.partners.clone());
        for row in rows {
            row.iter().for_each(|&(old, new)| shifted[new] = Some(old));
            leapt[row[row.len() - 1].1] = Some(row[0].0);
        }
        let (shifted, leapt) = (self.order_of(&shifted), self.order_of(&leapt));
        if shifted.steady.len() > leapt.steady.len() || !(shifted.is_kept || leapt.is_kept) {
            rows.iter().filter(|row| row.len() > 1).flatten().for_each(|&(old, new)| self.pair(old, new));
        }
    }

    /// Look-alikes that were all moved by one offset keep their order in space, whatever became of the file's.
    fn common_shifts(&self) -> Vec<IVec3> {
        let mut strays = grouped(self.new.unpaired(), |new| self.new.looks[new]);
        let mut votes: FxHashMap<[i32; 3], usize> = FxHashMap::default();
        for (look, mut olds) in grouped(self.missing(), |old| self.old.looks[old]) {
            let Some(news) = strays.get_mut(&look) else { continue };
            olds.sort_unstable_by_key(|&old| self.old.prints[old].place.to_array());
            news.sort_unstable_by_key(|&new| self.new.prints[new].place.to_array());
            olds.iter().zip(news).for_each(|(&old, new)| *votes.entry(self.shift(old, *new).into()).or_default() += 1);
        }
        let mut common = Vec::from_iter(votes.into_iter().filter(|&(shift, votes)| votes > 1 && shift != [0; 3]));
        common.sort_unstable_by_key(|&(shift, votes)| (std::cmp::Reverse(votes), shift));
        common.into_iter().take(MOST_SHIFTS).map(|(shift, _)| shift.into()).collect()
    }
}

struct Rows {
    /// New entities by their look and place.
    at: FxHashMap<u64, Vec<usize>>,
    steps: usize,
}

impl Rows {
    /// The pairs if `first` moved by `shift`, and so did each one that it displaces, until one lands on a free place.
    fn follow(&mut self, matching: &Matching, first: usize, shift: IVec3) -> Option<Vec<(usize, usize)>> {
        let (mut row, mut old) = (Vec::new(), first);
        self.steps = self.steps.checked_sub(1)?;
        cancel::check();
        while matching.old.partners[first].is_none() && row.len() < self.at.len() && shift != IVec3::ZERO {
            let place = matching.old.prints[old].place.wrapping_add(shift);
            let twins = self.at.get(&hash((matching.old.looks[old], place)))?;
            self.steps = self.steps.checked_sub(twins.len())?;
            let new = *twins.iter().min_by_key(|new| new.abs_diff(old))?;
            row.push((old, new));
            let Some(displaced) = matching.new.partners[new] else { return Some(row) };
            old = Some(displaced).filter(|&displaced| matching.shift(displaced, new) == IVec3::ZERO)?;
        }
        None
    }
}
