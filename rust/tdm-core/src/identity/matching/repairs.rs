//! Corrects pairs that look right by themselves but go against the order of a file that has kept its order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Matching, cost, grouped, hash};

/// Sets of look-alikes that are tried in another order. Each takes a pass over the whole map.
const MOST_TANGLES: usize = 32;

impl Matching<'_> {
    /// Where a copy was left in the place of an original that was then edited, gives the id back to the original.
    pub(super) fn prefer_originals(&mut self) {
        let order = self.order_of(&self.new.partners);
        if !order.is_kept {
            return;
        }
        let mut originals = Vec::new();
        for gap in self.gaps(order.steady.iter().copied()) {
            let [old, new] = [gap.old.start, gap.new.start];
            let is_copy = |copy: usize| copy > new && self.new.prints[copy] == self.old.prints[old];
            if self.old.partners[old].is_some_and(is_copy)
                && self.new.partners[new].is_none()
                && self.old.prints[old].group == self.new.prints[new].group
                && self.edits(old, new, &[]) < cost::UNRELATED
            {
                originals.push((old, new));
            }
        }
        originals.into_iter().for_each(|(old, new)| self.pair(old, new));
    }

    /// A look-alike that seems to have moved both in the world and in the file has more likely pushed its
    /// neighbours along, each onto the place of the next.
    pub(super) fn untangle_look_alikes(&mut self) {
        let order = self.order_of(&self.new.partners);
        let is_alike = |&(old, new): &(usize, usize)| {
            old < self.live
                && self.old.looks[old] == self.new.looks[new]
                && self.old.prints[old].group == self.new.prints[new].group
        };
        let pairs = self.new.partners.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new)));
        if !order.is_kept || pairs.clone().count() == order.steady.len() {
            return;
        }
        let pairs = Vec::from_iter(pairs.filter(is_alike));
        let family = |at: usize| hash((self.new.looks[pairs[at].1], self.new.prints[pairs[at].1].group));
        let mut families = Vec::from_iter(grouped(0..pairs.len(), family).into_values());
        families.sort_unstable();
        let mut tangles = Vec::new();
        for family in families {
            let mut olds = Vec::from_iter(family.iter().map(|&at| pairs[at].0));
            olds.sort_unstable();
            let in_order: FxHashMap<usize, usize> =
                olds.into_iter().zip(family.iter().map(|&at| pairs[at].1)).collect();
            let mut seen = FxHashSet::default();
            for (old, new) in family.into_iter().map(|at| pairs[at]) {
                if in_order[&old] != new && self.old.prints[old].place != self.new.prints[new].place {
                    let cycle = std::iter::successors(Some(old), |old| self.new.partners[in_order[old]]);
                    let cycle = cycle.take_while(|&old| seen.insert(old));
                    tangles.push(Vec::from_iter(cycle.map(|old| (old, in_order[&old]))));
                }
            }
        }
        let mut steady = order.steady.len();
        for tangle in tangles.into_iter().filter(|tangle| !tangle.is_empty()).take(MOST_TANGLES) {
            let mut untangled = self.new.partners.clone();
            tangle.iter().for_each(|&(old, new)| untangled[new] = Some(old));
            let count = self.order_of(&untangled).steady.len();
            if count > steady {
                steady = count;
                tangle.into_iter().for_each(|(old, new)| self.pair(old, new));
            }
        }
    }
}
