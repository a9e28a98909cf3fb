//! Stopping a build. Checkpoints are counted, so nothing here depends on time.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Barrier};

use rayon::prelude::*;
use tdm_core::cancel::{self, Cancel, Cancellable};
use tdm_core::formats::tdm::Document;
use tdm_core::pipeline::build_file;
use tdm_core::{import, progress, threads};

use crate::project::*;

const QUAKE: &str = r#"{ "classname" "worldspawn" {
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1
( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) a 0 0 0 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) a 0 0 0 1 1
( 64 64 64 ) ( 64 65 64 ) ( 65 64 64 ) a 0 0 0 1 1
( 64 64 64 ) ( 65 64 64 ) ( 64 64 65 ) a 0 0 0 1 1
( 64 64 64 ) ( 64 64 65 ) ( 64 65 64 ) a 0 0 0 1 1
} } { "classname" "light" "origin" "0 0 128" }"#;

fn project() -> Project {
    let level = map([
        cube(2),
        instance(3, "prefab.tdm", [16, 0, 0]),
        entity(4, "light", [0, 256, 0], json!({})),
        flat_terrain(5),
        scatter(6, "trees", &["res://tree.tscn"], [[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]; 3]),
    ]);
    let binary = Document::from_map(&read_map("level.tdm", level.to_string().as_bytes())).to_binary();
    (Project::default().json("level.tdm", level).file("binary.tdm", binary).file("level.map", QUAKE))
        .json("prefab.tdm", map([cube(2)]))
        .options(|options| (options.lightmap_uv2, options.cull_void) = (true, true))
}

fn scene(project: &Project, file: &str) -> Option<Vec<Node>> {
    let path = format!("res://{file}");
    import::guarded(&path, || build_file(&path, project, &project.options)).scene.map(|scene| scene.root.children)
}

#[test]
fn a_build_stops_inside_every_stage_and_starts_no_later_one() {
    let (plain, lit) = (project(), project().options(|options| options.lightmap_uv2 = false));
    let common = ["read", "expand", "entities", "materials", "solids", "csg", "meshes", "nodes"];
    let more = ["prefabs", "terrain", "scatter"];
    let cases = [
        (&plain, "level.tdm", &more[..]),
        (&plain, "binary.tdm", &more),
        (&plain, "level.map", &["ids"]),
        (&lit, "level.map", &["charts", "samples", "light", "lightmap"]),
    ];
    for (project, file, more) in cases {
        let whole = Cancel::at_checkpoint(usize::MAX);
        assert!(whole.run(|| scene(project, file)).flatten().unwrap() == scene(project, file).unwrap());
        let mut stops: BTreeMap<&str, usize> = BTreeMap::new();
        for number in 0..whole.checkpoints() {
            let (token, stage) = (Cancel::at_checkpoint(number), Rc::new(Cell::new("")));
            let told = stage.clone();
            let outcome = progress::listen(move |name| told.set(name), || token.run(|| scene(project, file)));
            assert!(outcome.is_none(), "{file} went past checkpoint {number}");
            *stops.entry(stage.get()).or_default() += 1;
        }
        for stage in common.iter().chain(more) {
            // One stop is that at the start of the next stage.
            assert!(stops.get(stage) > Some(&1), "{file} does not stop inside {stage}: {stops:?}");
        }
    }
}

#[test]
fn the_rest_of_a_parallel_loop_is_not_started_and_its_memory_is_freed() {
    let (token, held) = (Cancel::at_checkpoint(1000), Arc::new(()));
    let hold = || (0..1_000_000).into_par_iter().with_max_len(1).cancellable().map(|_| held.clone()).collect();
    assert!(token.run::<Vec<_>>(|| threads::run(hold)).is_none());
    // Each worker may come to one more checkpoint before it learns of the first that unwound.
    assert!(token.checkpoints() <= 1000 + 2 * threads::run(rayon::current_num_threads), "{}", token.checkpoints());
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn cancelling_one_build_leaves_the_others_alone() {
    let (token, meeting) = (Cancel::default(), Barrier::new(2));
    let expected = scene(&project(), "level.tdm").unwrap();
    std::thread::scope(|scope| {
        let stopped = scope.spawn(|| {
            token.run(|| {
                threads::run(|| {
                    token.cancel();
                    meeting.wait();
                    meeting.wait();
                    cancel::check();
                    unreachable!("it is cancelled");
                })
            })
        });
        meeting.wait();
        let others =
            [scene(&project(), "level.tdm"), Cancel::default().run(|| scene(&project(), "level.tdm")).flatten()];
        meeting.wait();
        assert!(stopped.join().unwrap().is_none());
        assert!(others.iter().all(|other| other.as_ref() == Some(&expected)));
    });
}

#[test]
#[should_panic = "a real fault"]
fn a_panic_does_not_pass_for_a_cancellation() {
    Cancel::default().run(|| threads::run(|| panic!("a real fault")));
}
