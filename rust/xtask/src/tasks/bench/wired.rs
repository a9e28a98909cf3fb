//! A map of wired entities, for the cost of connecting outputs and of firing one.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use xtask::maps::{cuboid, entity, map, with};
use xtask::project::Project;

use super::Case;
use super::measure::OWN_SCRIPT;

pub fn case() -> Case {
    Case { map: "io/5000_wired/map.tdm".to_owned(), prepare: Box::new(prepare), import_options: &[], rivals: None }
}

fn prepare(project: &Project, path: &str) -> Result<()> {
    let beside = |name| Path::new(path).with_file_name(name).display().to_string();
    project.png("textures/floor.png", [64, 64], [128, 128, 128, 255])?;
    project.write(path, relays(5000).to_string())?;
    project.write(&beside("small.tdm"), relays(50).to_string())?;
    project.copy("rust/xtask/scripts/time_outputs.gd", &beside(OWN_SCRIPT))
}

/// A floor, and a ring of relays in which each disables the next.
fn relays(count: u64) -> Value {
    let relay = |index: u64| {
        let next = format!("relay_{}", (index + 1) % count);
        let relay = entity(index + 3, "logic_relay", [0; 3], json!({"targetname": format!("relay_{index}")}));
        with(relay, json!({"outputs": [{"output": "triggered", "target": next, "input": "disable"}]}))
    };
    map((0..count).map(relay).chain([cuboid(2, [0; 3], [64; 3], "floor")]))
}
