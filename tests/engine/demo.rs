//! The project that `cargo xtask demo` opens.

use crate::harness::*;

#[test]
fn its_scenes_play() -> Result<()> {
    let project = TestProject::new()?;
    let scenes = ["main.tscn", "crypt.tscn", "tactical.tscn", "walk.tscn"];
    for part in scenes.into_iter().chain(["default_material.tres", "maps", "models", "scripts", "textures"]) {
        project.copy(format!("demo_project/{part}"), part)?;
    }
    project.setting("tdm/default_material", r#""res://default_material.tres""#)?;
    project.check("demo")
}
