//! What moves, skies and fog as each renderer draws them, in baked light that shows a texture at its own brightness.

use xtask::game_files::{png, wad};
use xtask::godot;
use xtask::quake::{self, block};

use crate::harness::*;

const SCRIPTS: &str = "
textures/x/lamp { { map textures/x/red.tga } { map $lightmap blendFunc filter } { map textures/x/blue.tga blendFunc add } }
textures/x/flame { { map textures/x/blue.tga blendFunc add } }
textures/x/shade { { map $whiteimage rgbGen const ( 0.5 0.5 0.5 ) blendFunc filter } }
textures/x/veil { { map textures/x/red.tga alphaGen const 0.5 blendFunc blend } }
textures/x/net { { map textures/x/clear.tga alphaFunc GE128 tcMod scroll 1 0 } }
textures/x/screen { { animMap 5 textures/x/red.tga textures/x/blue.tga } }
textures/x/mist { surfaceparm fog fogparms ( 0 1 0 ) 4 }
textures/x/all {
    cull none polygonOffset
    { map textures/x/red.tga tcGen environment tcMod turb 0 1 0 1 tcMod rotate 9 tcMod scale 2 2 rgbGen wave square 1 0 0 1 }
    { clampMap textures/x/blue.tga blendFunc add tcMod stretch noise 1 0.1 0 1 tcMod transform 1 0 0 1 0 0 alphaFunc GT0 }
}
textures/x/sky { skyParms env/day 512 - { map textures/x/blue.tga blendFunc add tcMod scroll 1 0 } }
";

/// A panel 32 units square for each name, in a row along Y, which is seen from -X.
fn panels(names: &[&str]) -> Vec<String> {
    names.iter().zip(0..).map(|(name, at)| block([0, at * 40, 0], [8, at * 40 + 32, 32], name)).collect()
}

/// The panels stand between two walls.
fn level(game: &str, keys: &[(&str, &str)], mut brushes: Vec<String>, wall: &str) -> String {
    brushes.extend([32, -400].map(|x| block([x, -256, -128], [x + 16, 640, 160], wall)));
    let lamp = quake::entity("light", &[("origin", "-900 0 0"), ("light", "0.01")], &[]);
    format!("// Game: {game}\n{}{lamp}", quake::entity("worldspawn", keys, &brushes))
}

#[test]
fn compatibility_draws_motion_and_skies() -> Result<()> {
    draw_with(&[Renderer::Compatibility])
}

#[test]
#[ignore = "without a GPU, compiling these shaders for Vulkan takes minutes"]
fn the_other_renderers_draw_them_too() -> Result<()> {
    draw_with(&[Renderer::Mobile, Renderer::ForwardPlus])
}

fn draw_with(renderers: &[Renderer]) -> Result<()> {
    let project = TestProject::new()?;
    // Godot's Mobile renderer hangs if a new shader finds every worker compiling a pipeline.
    project.setting("threading/worker_pool/max_threads", "64")?;
    project.setting("rendering/reflections/sky_reflections/roughness_layers", "2")?;
    project.write("palette.lmp", Vec::from_iter((0..=255).flat_map(|index| [index; 3])))?;
    let frames = [("+0a", [50; 2]), ("+1a", [100; 2]), ("+2a", [230; 2]), ("+aa", [200; 2])];
    let others = [("*water", [20, 220]), ("sky1", [0, 150]), ("wall", [77; 2])];
    project.write("a.wad", wad("WAD2", &[&frames[..], &others].concat()))?;
    let keys = [("wad", "a.wad"), ("_minlight", "256")];
    let button = quake::entity(
        "func_button",
        &[("targetname", "button"), ("speed", "4000")],
        &[block([0, 120, 0], [8, 152, 32], "+0a")],
    );
    project.write("quake.map", level("Quake", &keys, panels(&["+0a", "*water", "sky1"]), "wall") + &button)?;
    project.write("fog.map", level("Quake", &[keys[0], keys[1], ("fog", "9 1 0 0")], panels(&["sky1"]), "wall"))?;

    let images = [
        ("red", [128, 0, 0, 255]),
        ("blue", [0, 0, 100, 255]),
        ("clear", [255, 255, 255, 0]),
        ("wall", [77, 77, 77, 255]),
    ];
    images.iter().try_for_each(|(name, color)| project.write(&format!("textures/x/{name}.png"), png([8, 8], color)))?;
    for (side, red) in ["rt", "lf", "bk", "ft", "up", "dn"].iter().zip(1..) {
        project.write(&format!("env/day_{side}.png"), png([4, 4], &[red * 40, 0, 0]))?;
    }
    project.write("scripts/x.shader", SCRIPTS)?;
    let mut brushes = panels(&["x/lamp", "x/flame", "x/shade", "x/veil", "x/net", "x/screen", "x/mist", "x/all"]);
    brushes.extend(quake::room([-1000; 3], [1000; 3], "x/sky"));
    project.write("quake3.map", level("Quake 3", &[("_minlight", "63.75")], brushes, "x/wall"))?;

    project.import()?.expect(&[])?;
    for &renderer in renderers {
        let mut game = godot::command(&project.path(""))?;
        game.args(["--fixed-fps", "5", "--resolution", "400x120"]);
        project.run_with(game, "motion", Display::Window(renderer))?.expect(&[])?;
    }
    Ok(())
}
