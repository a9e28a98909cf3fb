//! Numbers for distinct items, in the order in which they came.

use std::hash::{BuildHasher, Hash};

use crate::cancel;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Every shard reads all the hashes, so each must have this many keys of its own to be worth it.
const KEYS_PER_SHARD: usize = 2048;
const MOST_SHARDS: usize = 8;

/// Distinct items, numbered from 0.
pub struct Numbered<T> {
    pub items: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Numbered<T> {
    pub fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u32 - 1
        })
    }

    /// From now on, an item that comes again gets a new number.
    pub fn forget(&mut self) {
        self.numbers.clear();
    }
}

/// For each key, the index of the first that equals it. Each core looks after a share of the hashes.
pub fn firsts<K: Hash + Eq + Sync>(keys: &[K]) -> Vec<u32> {
    let hashes: Vec<u64> =
        keys.par_iter().with_min_len(KEYS_PER_SHARD).map(|key| FxBuildHasher.hash_one(key)).collect();
    let shards = rayon::current_num_threads().min(keys.len() / KEYS_PER_SHARD).clamp(1, MOST_SHARDS);
    let repeats_in = |shard: usize| {
        cancel::check();
        let (mut seen, mut repeats) = (HashTable::with_capacity(keys.len() / shards), Vec::new());
        // The table itself goes by a hash's lowest and highest bits.
        let is_own = |(_, hash): &(u32, &u64)| (usize::from((**hash >> 40) as u8) * shards) >> 8 == shard;
        for (index, &hash) in (0..).zip(&hashes).filter(is_own) {
            if (index as usize).is_multiple_of(KEYS_PER_SHARD) {
                cancel::check();
            }
            let is_same = |&first: &u32| keys[first as usize] == keys[index as usize];
            match seen.entry(hash, is_same, |&first| hashes[first as usize]) {
                Entry::Occupied(first) => repeats.push((index, *first.get())),
                Entry::Vacant(free) => _ = free.insert(index),
            }
        }
        repeats
    };
    let mut firsts: Vec<u32> = (0..keys.len() as u32).collect();
    for (index, first) in (0..shards).into_par_iter().map(repeats_in).collect::<Vec<_>>().into_iter().flatten() {
        firsts[index as usize] = first;
    }
    firsts
}
