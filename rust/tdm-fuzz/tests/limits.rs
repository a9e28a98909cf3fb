//! Input past a limit is refused by name, and what is refused costs nothing else.

use serde_json::json;
use tdm_core::host::Folder;
use tdm_core::options::Options;
use tdm_core::pipeline::{Built, build_file};
use tdm_core::report::Kind;
use tdm_fuzz::oversize::cases;
use tdm_fuzz::project::{Replaced, fixture};

fn build(name: &str, past: usize) -> Built {
    let (case, folder) = (cases().find(|case| case.name == name).unwrap(), tempfile::tempdir().unwrap());
    let (path, host) = (format!("res://{}", case.write(past, folder.path()).unwrap()), Folder::new(folder.path()));
    build_file(&path, &host, &Options::stored_for(&path, &host).unwrap())
}

/// The others take seconds to make or to build without optimisation. The `limits` example runs them.
#[test]
fn each_limit_is_named_when_it_is_passed() {
    for case in cases() {
        for past in case.tested.iter().copied() {
            let report = build(case.name, past).report.listing("level");
            assert!(case.expects(past, &report), "{}, {past} past it: {report}", case.name);
        }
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
