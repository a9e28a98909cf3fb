//! Seeded cuts and changes of the fixtures, through every reader and the pipeline.

use std::panic::catch_unwind;

use fastrand::Rng;
use rayon::prelude::*;
use tdm_fuzz::{TARGETS, mutate};

const CUTS: usize = 64;
const CHANGES: usize = 1500;

#[test]
fn no_cut_or_changed_file_breaks_a_reader() {
    let mut failures = Vec::new();
    for target in &TARGETS {
        let (name, seeds) = (target.name, (target.seeds)());
        for (index, seed) in seeds.iter().enumerate() {
            failures.extend((!(target.run)(seed)).then(|| format!("{name} has a problem with its seed {index}")));
        }
        let case = |number: usize| {
            let (mut rng, mut input) = (Rng::with_seed(number as u64), seeds[number % seeds.len()].clone());
            match number < CUTS * seeds.len() {
                true => input.truncate(rng.usize(..input.len())),
                false => (0..rng.u32(1..4)).for_each(|_| mutate(&mut rng, &mut input)),
            }
            catch_unwind(|| (target.run)(&input)).map_err(|_| format!("{name} panics at {}", input.escape_ascii()))
        };
        let outcomes: Vec<_> = (0..CUTS * seeds.len() + CHANGES).into_par_iter().map(case).collect();
        assert!(outcomes.contains(&Ok(false)), "{name} notices no change");
        failures.extend(outcomes.into_iter().filter_map(Result::err).take(3));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_csg_leaves_of_a_patch_with_huge_texture_coordinates_has_finite_ones() {
    let target = TARGETS.iter().find(|target| target.name == "build_map").unwrap();
    // The target checks each vertex.
    (target.run)(include_bytes!("huge_uv.map"));
}
