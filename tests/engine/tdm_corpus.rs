//! Maps saved by TrenchDot itself, with the values that its own tests expect of them.

use std::fs;

use crate::harness::*;

#[test]
fn sample_maps_import_alike_in_both_encodings() -> Result<()> {
    let Some(samples) = corpus("tdm") else { return Ok(()) };
    let project = TestProject::new()?;
    project.textures(&["base/floor", "base/wall", "base/metal"])?;
    project.png("demo/textures/base/wall.png", [64, 64], [255; 4])?;
    for name in ["basic_json.tdm", "geometry_json.tdm", "terrain.tdm", "prefab.tdm", "prefab.gtm"] {
        let json = fs::read(samples.join(name))?;
        for (folder, bytes) in [("binary", binary(&json)?), ("json", json)] {
            let path = format!("{folder}/{name}");
            project.write(&path, bytes)?;
            let options =
                [r#"collision/world="convex""#, "geometry/remove_hidden_faces=false", "geometry/chunk_size=0"];
            project.import_options(&path, &options)?;
        }
    }
    // The model that one map places is not among the samples.
    project.import()?.without("WARNING*geometry_json.tdm*model").expect(&[])?;
    project.run("tdm_corpus", Display::Headless)?.expect(&[])
}
