//! Pairs the entities that were edited, each by its cheapest explanation.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::order::Gap;
use super::{Matching, Side, cost, grouped, hash};
use crate::cancel;

/// About as many pairs as this are weighed in each way of looking for them, or a few for each entity if that is more.
const PAIRS: usize = 100_000;
const LEAST_PER_ENTITY: usize = 4;
/// Entities in one cube of 256 units count as near each other. Places are in sixteenths.
const NEAR_BITS: i32 = 12;

#[derive(Clone, Copy)]
struct Candidate {
    old: usize,
    new: usize,
    cost: f32,
    /// Whether the file's order speaks for it.
    is_in_slot: bool,
}

impl Matching<'_> {
    pub(super) fn pair_edited(&mut self, shifts: &[IVec3]) {
        let (mut candidates, mut guessed) = (self.similar(shifts), self.new.partners.clone());
        // The order can be judged only with a first guess, since every entity may have been edited.
        self.cheapest(candidates.clone()).into_iter().for_each(|pair| guessed[pair.new] = Some(pair.old));
        let order = self.order_of(&guessed);
        if order.is_kept {
            let sure =
                Vec::from_iter(order.steady.iter().copied().filter(|&(_, new)| self.new.partners[new].is_some()));
            let is_appended = self.appended(&order.steady);
            let groups = FxHashSet::from_iter(self.old.prints[..self.live].iter().map(|print| print.group));
            for Candidate { new, cost, .. } in &mut candidates {
                *cost += match is_appended(*new) {
                    false => cost::DISPLACED,
                    true if groups.contains(&self.new.prints[*new].group) => cost::APPENDED,
                    true => cost::NEWLY_GROUPED,
                };
            }
            let in_slot = |old: usize, new: usize| {
                let is_last = is_appended(new) || self.old.prints[old].group != self.new.prints[new].group;
                self.edits(old, new, shifts) + if is_last { cost::IN_LAST_SLOT } else { cost::IN_SLOT }
            };
            self.gaps(sure.into_iter()).iter().for_each(|gap| candidates.extend(self.align(gap, in_slot)));
        } else {
            candidates.iter_mut().for_each(|candidate| candidate.cost += cost::UNORDERED);
        }
        candidates.extend(self.undone());
        self.cheapest(candidates).into_iter().for_each(|pair| self.pair(pair.old, pair.new));
    }

    pub(super) fn edits(&self, old: usize, new: usize, shifts: &[IVec3]) -> f32 {
        cancel::check();
        cost::of_edits(self.old.prints[old], self.new.prints[new], shifts)
    }

    /// The unpaired entities that have something in common, wherever they are in the file.
    fn similar(&self, shifts: &[IVec3]) -> Vec<Candidate> {
        let traits: [fn(&Side, usize) -> u64; 5] = [
            |side, index| hash(side.prints[index].place),
            |side, index| hash((&side.prints[index].class, side.prints[index].name)),
            |side, index| side.looks[index],
            |side, index| hash((&side.prints[index].class, side.prints[index].place >> NEAR_BITS)),
            |side, index| hash(&side.prints[index].class),
        ];
        let (missing, strays) = (Vec::from_iter(self.missing()), Vec::from_iter(self.new.unpaired()));
        if missing.is_empty() {
            return Vec::new();
        }
        let (most, mut pairs) = (LEAST_PER_ENTITY.max(PAIRS / strays.len().max(1)), Vec::new());
        let mut offer = |olds: Option<&Vec<usize>>, new: usize| {
            cancel::check();
            pairs.extend(olds.filter(|olds| olds.len() <= most).into_iter().flatten().map(|&old| (old, new)));
        };
        for key in traits {
            let olds = grouped(missing.iter().copied(), |old| key(&self.old, old));
            strays.iter().for_each(|&new| offer(olds.get(&key(&self.new, new)), new));
        }
        let olds = grouped(missing.iter().copied(), |old| self.old.whole(old));
        for (&new, &shift) in strays.iter().flat_map(|new| shifts.iter().map(move |shift| (new, shift))) {
            offer(olds.get(&hash((self.new.looks[new], self.new.prints[new].place.wrapping_sub(shift)))), new);
        }
        pairs.sort_unstable();
        pairs.dedup();

        let mut alike: FxHashMap<u64, usize> = FxHashMap::default();
        self.old.looks[..self.live].iter().for_each(|look| *alike.entry(*look).or_default() += 1);
        let weigh = |(old, new): (usize, usize)| {
            let look = self.old.looks[old];
            let is_one_of_a_kind =
                look == self.new.looks[new] && !self.old.prints[old].keys.is_empty() && alike[&look] == 1;
            let cost = self.edits(old, new, shifts) + if is_one_of_a_kind { cost::ONE_OF_A_KIND } else { 0.0 };
            Candidate { old, new, cost, is_in_slot: false }
        };
        pairs.into_iter().map(weigh).collect()
    }

    /// The deleted entities that are back as they were, or with the same name and keys.
    fn undone(&self) -> Vec<Candidate> {
        let key = |side: &Side, index: usize| match side.prints[index].name {
            0 => side.whole(index),
            _ => side.looks[index],
        };
        let mut deleted = grouped(self.live..self.old.prints.len(), |old| key(&self.old, old));
        let back = self.new.unpaired().filter_map(|new| {
            cancel::check();
            let olds = deleted.get_mut(&key(&self.new, new))?;
            let mut latest = (0..olds.len()).rev().take(PAIRS.isqrt());
            let at = latest.find(|&at| self.shift(olds[at], new) == IVec3::ZERO).or(olds.len().checked_sub(1))?;
            Some(Candidate { old: olds.remove(at), new, cost: cost::UNDONE, is_in_slot: true })
        });
        back.collect()
    }

    /// The pairs within a gap that keep their order and together explain the most.
    fn align(&self, gap: &Gap, cost: impl Fn(usize, usize) -> f32) -> Vec<Candidate> {
        let olds = Vec::from_iter(gap.old.clone().filter(|&old| self.old.partners[old].is_none()));
        let news = Vec::from_iter(gap.new.clone().filter(|&new| self.new.partners[new].is_none()));
        // Only a band along the diagonal is searched, as wide as this gap's share of the work allows.
        let allowed = (10 * PAIRS / self.live).max(4 * LEAST_PER_ENTITY);
        let (fewer, more) = (olds.len().saturating_sub(news.len()), news.len().saturating_sub(olds.len()));
        let (below, above) = (fewer.min(allowed) + allowed / 8, more.min(allowed) + allowed / 8);
        // For each count of new entities, the best gain so far and the last link of the pairs that give it.
        let mut best: Vec<(f32, Option<usize>)> = vec![(0.0, None); news.len() + 1];
        let (mut links, mut reached): (Vec<(Candidate, Option<usize>)>, _) = (Vec::new(), 0);
        for (row, &old) in olds.iter().enumerate() {
            let band = row.saturating_sub(below).min(news.len())..(row + above + 1).min(news.len());
            let carried = best[reached];
            best[reached..=band.end].fill(carried);
            reached = band.end;
            let mut diagonal = best[band.start];
            for column in band {
                let candidate = Candidate { old, new: news[column], cost: cost(old, news[column]), is_in_slot: true };
                let (gain, before) = (diagonal.0 + cost::UNRELATED - candidate.cost, diagonal.1);
                diagonal = best[column + 1];
                if best[column].0 > diagonal.0 {
                    best[column + 1] = best[column];
                }
                if gain > best[column + 1].0 {
                    best[column + 1] = (gain, Some(links.len()));
                    links.push((candidate, before));
                }
            }
        }
        std::iter::successors(best[reached].1, |&link| links[link].1).map(|link| links[link].0).collect()
    }

    /// Takes candidates from the cheapest up. To give an entity another's id is worse than to give it a new one, so
    /// where two are nearly as cheap and the order does not decide, neither is taken.
    fn cheapest(&self, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        candidates.retain(|candidate| candidate.cost < cost::UNRELATED);
        candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let by_old = grouped(0..candidates.len(), |index| candidates[index].old as u64);
        let by_new = grouped(0..candidates.len(), |index| candidates[index].new as u64);
        let (mut old_done, mut new_done) = (vec![false; self.old.prints.len()], vec![false; self.new.prints.len()]);
        let mut taken = Vec::new();
        for &pair in &candidates {
            if old_done[pair.old] || new_done[pair.new] {
                continue;
            }
            cancel::check();
            let is_rival = |other: &Candidate| {
                (other.old, other.new) != (pair.old, pair.new) && !old_done[other.old] && !new_done[other.new]
            };
            let is_contested = |indices: &Vec<usize>| {
                let others = indices.iter().map(|&index| candidates[index]);
                !pair.is_in_slot
                    && others.take_while(|other| other.cost < pair.cost + cost::DOUBT).any(|o| is_rival(&o))
            };
            let doubts = (is_contested(&by_old[&(pair.old as u64)]), is_contested(&by_new[&(pair.new as u64)]));
            if doubts == (false, false) {
                taken.push(pair);
            }
            // An entity in doubt stays unpaired, since its costlier candidates are no better.
            (old_done[pair.old], new_done[pair.new]) = (true, true);
        }
        taken
    }
}
