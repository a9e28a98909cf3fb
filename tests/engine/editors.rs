//! The map editors' configurations, and the files that are generated from the stock definitions.

use std::fs;

use anyhow::Context;
use tdm_core::assets::classes::fgd;
use tdm_core::definitions::{Definition, PropertyKind, reference};
use xtask::files::keep_current;

use crate::harness::*;

#[test]
fn the_manuals_entity_reaches_both_editors() -> Result<()> {
    let script = xtask::manual::sample("entities", "gdscript")?;
    let project = TestProject::new()?;
    project.write("entities/item_bell.gd", &script)?;
    project.import()?.expect(&[])?;
    project.run_in_editor("editors", Display::Headless)?.expect(&[])?;

    let bell = || -> Result<Value> {
        let config: Value = serde_json::from_slice(&fs::read(project.path("trenchdot_game.json"))?)?;
        let mut classes = config["entities"].as_array().context("no entities")?.iter();
        classes.find(|class| class["classname"] == "item_bell").cloned().context("no bell")
    };
    let pitch = json!({"name": "pitch", "type": "float", "default": "1.5", "description": "How high it sounds."});
    assert_eq!(bell()?["properties"][1], pitch);
    assert_eq!(
        bell()?["outputs"],
        json!([{"name": "rang", "description": "It was rung.", "parameter": "activator", "type": "node"}])
    );
    assert_eq!(bell()?["inputs"][0]["name"], "ring");

    let classes = fgd::parse(&fs::read_to_string(project.path("trenchbroom_game/entities.fgd"))?, "entities.fgd")?;
    let in_fgd = classes.iter().find(|class| class.classname == "item_bell").context("no bell")?;
    let pitch = in_fgd.property("pitch").context("no pitch")?;
    assert_eq!((&pitch.kind, &*pitch.default), (&PropertyKind::Float, "1.5"));
    assert!(in_fgd.description.ends_with("Outputs: rang."), "{}", in_fgd.description);

    // A change while the editor is closed is picked up when it starts.
    project.write("entities/item_bell.gd", script.replace("1.5", "2.5"))?;
    project.import()?.expect(&[])?;
    assert_eq!(bell()?["properties"][1]["default"], "2.5");
    Ok(())
}

#[test]
fn generated_files_are_current() -> Result<()> {
    let project = TestProject::new()?;
    project.import()?.expect(&[])?;
    project.run_in_editor("stock_definitions", Display::Headless)?.expect(&[])?;
    let classes: Vec<Definition> = serde_json::from_slice(&fs::read(project.path("classes.json"))?)?;
    let scripted = classes.iter().filter(|class| class.script.is_some()).map(serde_json::to_string);
    let snapshot = format!("[\n{}\n]\n", scripted.collect::<Result<Vec<_>, _>>()?.join(",\n"));
    keep_current("docs/entity-reference.md".as_ref(), &reference::markdown(&classes))?;
    keep_current("rust/tdm-core/src/definitions/stock.json".as_ref(), &snapshot)
}
