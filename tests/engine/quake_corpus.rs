//! Real levels of the Quake family.

use std::fs;

use crate::harness::*;

/// The warnings that real levels earn in a project without their game's files.
const EXPECTED: [&str; 6] = [
    "WARNING*.map*no material or image",
    "WARNING*.map*so these textures are missing",
    "WARNING*.map*have no definition",
    "WARNING*.map*has no input `trigger`",
    "WARNING*.map*no scene or model",
    "WARNING*more problems are in the map's report",
];

fn import(project: &TestProject) -> Result<()> {
    EXPECTED.iter().fold(project.import()?, |log, pattern| log.without(pattern)).expect(&[])
}

#[test]
fn every_map_imports_whole_and_finite() -> Result<()> {
    let Some(samples) = corpus("map") else { return Ok(()) };
    let project = TestProject::new()?;
    project.copy(&samples, "maps")?;
    let counts = |row: &str| {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        let [entities, brushes, patches] = [4, 5, 7].map(|column| cells.get(column)?.parse::<u64>().ok());
        Some(json!({"entities": entities?, "brushes": brushes?, "patches": patches?, "file": cells[1]}))
    };
    project
        .json("counts.json", &fs::read_to_string(samples.join("SOURCES.md"))?.lines().filter_map(counts).collect())?;
    import(&project)?;
    project.run("quake_corpus", Display::Headless)?.expect(&[])
}

#[test]
fn levels_are_lit_by_their_own_lights() -> Result<()> {
    let Some(samples) = corpus("map") else { return Ok(()) };
    let project = TestProject::new()?;
    let librequake = ["librequake/lqdm12.map", "librequake/lq_dev_legacy.wad", "librequake/palette.lmp"];
    for file in librequake.into_iter().chain(["openarena/dm17ish.map", "ufoai/af_house7.map", "quake/e1m1.map"]) {
        project.copy(samples.join(file), &format!("maps/{file}"))?;
    }
    project.setting("display/window/size/viewport_width", "640")?;
    project.setting("display/window/size/viewport_height", "400")?;
    import(&project)?;
    project.run("quake_drawing", Display::Window(Renderer::ForwardPlus))?.expect(&[])
}
