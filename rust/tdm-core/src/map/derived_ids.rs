//! The hashes that ids are made from where a file has none. Users' scenes store the results, so none may ever change.

use std::ops::Range;

use rustc_hash::FxHashSet;

/// Where derived ids lie. Layers and groups keep TrenchBroom's own ids if they are below it.
pub const RANGE: Range<u64> = 1 << 20..1 << 40;

/// One round of SplitMix64 over a state and a word.
pub fn mix(state: u64, word: u64) -> u64 {
    let mut bits = (state ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// The 32-bit FNV-1a hash.
pub fn fnv(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The id that a hash stands for.
pub fn derived(hash: u64) -> u64 {
    RANGE.start + hash % (RANGE.end - RANGE.start)
}

/// An id that follows from `id` and is not among those `taken`, to which it is added.
pub fn another(id: u64, taken: &mut FxHashSet<u64>) -> u64 {
    (0..).map(|attempt| derived(mix(mix(0, id), attempt))).find(|&other| taken.insert(other)).expect("they never end")
}
