//! Pixels of levels whose light we bake.

use xtask::quake::{self, block, room};

use crate::harness::*;

/// Two rooms along Y with a thin wall between them. One has an even lamp with a name, the other one that flickers.
fn rooms() -> String {
    let mut brushes = room([-128, -256, 0], [128, 256, 128], "grey");
    brushes.push(block([-128, -2, 0], [128, 2, 128], "grey"));
    let lamp = |origin, key| {
        quake::entity("light", &[("origin", origin), ("delay", "3"), ("light", "256"), ("_anglescale", "0"), key], &[])
    };
    quake::entity("worldspawn", &[], &brushes)
        + &quake::entity("func_detail", &[("targetname", "rubble")], &[block([96, -128, 0], [112, -96, 16], "grey")])
        + &lamp("0 -128 64", ("targetname", "lamp"))
        + &lamp("0 128 64", ("style", "9"))
}

#[test]
fn baked_levels_are_drawn_switched_and_lend_their_light_on_each_renderer() -> Result<()> {
    let project = TestProject::new()?;
    project.setting("display/window/size/viewport_width", "64")?;
    project.setting("display/window/size/viewport_height", "64")?;
    project.png("textures/grey.png", [8, 8], [115, 115, 115, 255])?;
    project.write("rooms.map", rooms())?;
    let lamps = [
        entity(3, "light", [0, 96, 0], json!({"light_energy": "3", "light_color": "255 200 150"})),
        with(entity(4, "light_spot", [256, 128, 0], json!({"light_energy": "4"})), json!({"angles": [-90, 0, 0]})),
    ];
    let yard = map([cuboid(2, [-512, -16, -512], [512, 0, 512], "grey")].into_iter().chain(lamps));
    project.json("real_time.tdm", &yard)?;
    project.json("physical.tdm", &yard)?;
    // The spot's pool is 11 default texels across, of which the bicubic filter would blur away 6%.
    project.import_options("physical.tdm", &[r#"lighting/bake="on""#, "lighting/texel_size=8.0"])?;
    project.import()?.expect(&[])?;
    for renderer in [Renderer::Compatibility, Renderer::Mobile, Renderer::ForwardPlus] {
        project.run("bake", Display::Window(renderer))?.expect(&[])?;
    }
    Ok(())
}
