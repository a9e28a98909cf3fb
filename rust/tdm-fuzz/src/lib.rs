//! Feeds changed files to every reader. `fuzz/` drives these targets with libFuzzer, and the tests with fixed seeds.

pub mod container;
mod game_targets;
mod mutation;
pub mod oversize;
pub mod project;
mod scene;
mod targets;

use std::sync::LazyLock;

pub use mutation::mutate;
pub use targets::{TARGETS, Target};

/// Runs the target that `$TDM_FUZZ` names, all on this thread, so that an input always covers the same code.
pub fn fuzz(input: &[u8]) {
    static TARGET: LazyLock<&Target> = LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("it is the first");
        let name = std::env::var("TDM_FUZZ").unwrap_or_default();
        let names = TARGETS.each_ref().map(|target| target.name);
        TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("set TDM_FUZZ to one of {names:?}"))
    });
    (TARGET.run)(input);
    // What a build has left for a worker to free.
    while rayon::yield_now() == Some(rayon::Yield::Executed) {}
}

/// Changes the first `size` bytes of `buffer` with [`mutate`] or with libFuzzer's own mutator, and returns the new size.
pub fn mutate_in_place(
    buffer: &mut [u8],
    [size, max_size]: [usize; 2],
    seed: u32,
    libfuzzer: fn(&mut [u8], usize, usize) -> usize,
) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    if rng.bool() {
        return libfuzzer(buffer, size, max_size);
    }
    let mut bytes = buffer[..size].to_vec();
    mutate(&mut rng, &mut bytes);
    bytes.truncate(max_size);
    buffer[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
}
