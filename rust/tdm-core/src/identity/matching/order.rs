//! What the order of a file says about its entities.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Matching;
use crate::cancel;

/// Below this share of pairs in order, the file was reordered and its order says nothing.
const ORDERLY_SHARE: f64 = 0.6;

/// The places of a longest strictly rising run among `values`, which need not be adjacent.
pub fn longest_rising(values: impl Iterator<Item = Option<usize>>) -> Vec<usize> {
    cancel::check();
    let (mut ends, mut before): (Vec<(usize, usize)>, _) = (Vec::new(), Vec::new());
    for (place, value) in values.enumerate() {
        let Some(value) = value else {
            before.push(None);
            continue;
        };
        let is_longest = ends.last().is_none_or(|&(end, _)| end < value);
        let length = if is_longest { ends.len() } else { ends.partition_point(|&(end, _)| end < value) };
        before.push(length.checked_sub(1).map(|shorter| ends[shorter].1));
        match ends.get_mut(length) {
            Some(end) => *end = (value, place),
            None => ends.push((value, place)),
        }
    }
    let mut run = Vec::from_iter(std::iter::successors(ends.last().map(|end| end.1), |&place| before[place]));
    run.reverse();
    run
}

/// The pairs that have kept their order.
pub struct Order {
    /// Each as its old and its new index, rising in both.
    pub steady: Vec<(usize, usize)>,
    /// Whether most pairs are among them.
    pub is_kept: bool,
}

/// The entities of both saves that lie between two steady pairs.
pub struct Gap {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Matching<'_> {
    /// The order if each new entity had the partner that `partners` gives it.
    pub(super) fn order_of(&self, partners: &[Option<usize>]) -> Order {
        let olds = partners.iter().map(|old| old.filter(|&old| old < self.live));
        let run = longest_rising(olds.clone());
        let is_kept = run.len() as f64 >= ORDERLY_SHARE * olds.flatten().count() as f64;
        Order { steady: run.into_iter().filter_map(|new| Some((partners[new]?, new))).collect(), is_kept }
    }

    pub(super) fn gaps(&self, steady: impl Iterator<Item = (usize, usize)>) -> Vec<Gap> {
        let mut start = (0, 0);
        let gaps = steady.chain([(self.live, self.new.prints.len())]).map(|(old, new)| {
            let gap = Gap { old: start.0..old, new: start.1..new };
            start = (old + 1, new + 1);
            gap
        });
        gaps.filter(|gap| !gap.old.is_empty() && !gap.new.is_empty()).collect()
    }

    /// Tells whether a new entity stands where an editor adds one: after all of its group that is in `steady`.
    pub(super) fn appended(&self, steady: &[(usize, usize)]) -> impl Fn(usize) -> bool {
        let last: FxHashMap<u64, usize> = steady.iter().map(|&(_, new)| (self.new.prints[new].group, new)).collect();
        move |new| last.get(&self.new.prints[new].group).is_none_or(|&last| last <= new)
    }
}
