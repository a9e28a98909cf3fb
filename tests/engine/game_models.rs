//! The games' models as Godot imports and plays them.

use xtask::game_files::{pak, palette, png};
use xtask::game_models::{md2, mdl, tag_file};

use crate::harness::*;
use crate::quake_maps::block;

#[test]
fn a_model_is_a_shared_scene_with_skins_frames_and_animations_that_follows_its_files() -> Result<()> {
    let project = TestProject::new()?;
    project.write("models/sheet.md2", md2(&[".red", ".blue"], &["stand", "walk1", "walk2", "run1", "run2"]))?;
    project.write("models/sheet.tag", tag_file(5))?;
    project.write("models/red.png", png([8, 4], &[255, 0, 0]))?;
    let flame = mdl(&[5], &[&["flame1", "flame2"]]);
    project.write("pak0.pak", pak(&[("progs/flame.mdl", &flame), ("gfx/palette.lmp", &palette())]))?;
    let entities = [
        "worldspawn maxlevel 1",
        "misc_model spawnflags 511 targetname plain model models/sheet.md2",
        "misc_model spawnflags 255 targetname posed model models/sheet.md2 skin 1 frame 2",
        "misc_model spawnflags 255 targetname walking model models/sheet.md2 anim walk",
        "misc_model spawnflags 255 targetname hat model models/sheet.md2 target walking tag tag_top",
        "misc_model spawnflags 255 targetname flame model progs/flame.mdl",
    ];
    project.write("level.map", entities.map(|keys| block(&format!("classname {keys}"), "")).concat())?;
    project.import()?.expect(&["WARNING*sheet.md2: *.blue", "WARNING*sheet.md2: *.blue"])?;
    // Godot itself sees no reason to import the model again.
    project.write("models/blue.png", png([8, 4], &[0, 0, 255]))?;
    project.check("game_models")
}
