//! Input past a limit is refused by name, and what is refused costs nothing else.

use std::fs;

use serde_json::json;
use tdm_core::host::Folder;
use tdm_core::options::Options;
use tdm_core::pipeline::{Built, build_file};
use tdm_core::report::Kind;
use tdm_fuzz::oversize::CASES;
use tdm_fuzz::project::{Replaced, fixture};

/// These take seconds to make or to build without optimisation. The `limits` example runs them.
const SLOW: [&str; 6] = ["file size", "large file", "chunk size", "instances of", "CSG pile", "brush entities"];

fn build(name: &str, past: usize) -> Built {
    let case = CASES.iter().find(|case| case.name == name).unwrap();
    let (folder, files) = (tempfile::tempdir().unwrap(), (case.files)(past));
    fs::create_dir(folder.path().join("scripts")).unwrap();
    files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
    let (host, path) = (Folder::new(folder.path()), format!("res://{}", files[0].0));
    build_file(&path, &host, &Options::stored_for(&path, &host).unwrap())
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    for case in CASES.iter().filter(|case| !SLOW.iter().any(|slow| case.name.contains(slow))) {
        let report = build(case.name, 1).report;
        let problems = report.problems();
        assert!(problems.iter().any(|problem| problem.cause.contains(case.refusal)), "{}: {problems:?}", case.name);
    }
}

#[test]
fn nothing_is_built_of_an_instance_that_passes_the_budget() {
    assert_eq!([0, 1].map(|past| build("instance bomb", past).report.counts["triangles"]), [4, 0]);
}

#[test]
fn an_instance_out_of_reach_is_left_out() {
    let level = json!({"format": "trenchdot-map", "layers": [{"type": "layer", "children": [
        {"type": "instance", "path": "outdoors.tdm", "origin": [1e300, 0, 0]},
        {"type": "instance", "path": "prefabs/post.tdm", "origin": [1e6, 0, 0]},
    ]}]});
    let (path, content) = ("res://level.tdm", level.to_string());
    let report = Replaced { path, content: content.as_bytes() }.build(path, Options::default()).report;
    assert_eq!((report.has(Kind::OverLimit), report.counts["instances"]), (true, 1));
}

#[test]
fn a_terrain_that_ends_out_of_reach_is_left_out() {
    let path = "res://outdoors.tdm";
    for (x, is_left_out) in [(1_048_576 - 96, false), (1_048_576 - 95, true)] {
        let text = String::from_utf8(fixture(path)).unwrap().replace(r#""origin":[0,"#, &format!(r#""origin":[{x},"#));
        let report = Replaced { path, content: text.as_bytes() }.build(path, Options::default()).report;
        assert_eq!(report.has(Kind::BadTerrain), is_left_out);
    }
}
