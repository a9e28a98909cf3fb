#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|input: &[u8]| tdm_fuzz::fuzz(input));

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    tdm_fuzz::mutate_in_place(buffer, [size, max_size], seed, fuzzer_mutate)
});
