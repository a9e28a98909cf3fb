//! Making node ids positive and unique.

use rustc_hash::FxHashSet;

use super::Map;
use crate::limits;

impl Map {
    /// Gives a fresh id, above all others, to each node whose id is 0, too high or taken by an earlier node.
    pub fn repair_ids(&mut self) {
        let usable = |id: u64| (1..=limits::NODE_ID).contains(&id);
        let (mut highest, mut count) = (0, 0);
        for layer in &self.layers {
            layer.walk(&mut |node| {
                count += 1;
                highest = highest.max(if usable(node.id) { node.id } else { 0 });
            });
        }
        let mut seen = FxHashSet::with_capacity_and_hasher(count, Default::default());
        for layer in &mut self.layers {
            layer.walk_mut(&mut |node| {
                if !usable(node.id) || !seen.insert(node.id) {
                    highest += 1;
                    node.id = highest;
                }
            });
        }
    }
}
