//! Pixels of levels whose light we bake.

use xtask::quake::{self, block, room};

use crate::harness::*;

/// A grey roof of three by three metres, three metres up.
const SLAB: &str = r#"[gd_scene format=3]
[sub_resource type="StandardMaterial3D" id="grey"]
albedo_color = Color(0.451, 0.451, 0.451, 1)
[sub_resource type="BoxMesh" id="box"]
material = SubResource("grey")
size = Vector3(3, 0.2, 3)
[node name="Slab" type="Node3D"]
[node name="Mesh" type="MeshInstance3D" parent="."]
position = Vector3(0, 3, 0)
mesh = SubResource("box")
"#;

/// A map that we bake, and one that its user has baked in Godot.
const GAME: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://level.map" id="1"]
[ext_resource type="PackedScene" path="res://unwrapped.tdm" id="2"]
[ext_resource type="LightmapGIData" path="res://own.tres" id="3"]
[node name="Game" type="Node3D"]
[node name="level" parent="." instance=ExtResource("1")]
[node name="unwrapped" parent="." instance=ExtResource("2")]
[node name="Own" type="LightmapGI" parent="."]
light_data = ExtResource("3")
"#;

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
    project.write("slab.tscn", SLAB)?;
    let sun = json!({"environment": "sun_only", "sun_angles": "-90 0", "sun_color": "255 255 255", "sun_energy": "1", "sun_bake_mode": "baked"});
    let prop =
        |id, x, name| entity(id, "prop_model", [x, 0, 0], json!({"model": "res://slab.tscn", "targetname": name}));
    let props = [cuboid(2, [-512, -16, -512], [512, 0, 512], "grey"), prop(3, 0, ""), prop(4, 256, "movable")];
    project.json("props.tdm", &with(map(props), json!({"properties": sun})))?;
    let block = cuboid(2, [-512, -16, -512], [512, 0, 512], "grey");
    project.json("sunny.tdm", &with(map([block]), json!({"properties": {"sun_angles": "-45 0"}})))?;
    project.import()?.expect(&[])?;
    let mut sunlit = Vec::new();
    for renderer in [Renderer::Compatibility, Renderer::Mobile, Renderer::ForwardPlus] {
        let log = project.run("bake", Display::Window(renderer))?;
        log.expect(&[])?;
        sunlit.extend(log.lines_after("the sunlit floor is ").map(|value| value.parse::<f32>().unwrap()));
    }
    let [compatibility, _, forward] = sunlit[..] else { panic!("{sunlit:?}") };
    assert!((compatibility / forward - 1.0).abs() < 0.1, "an unbaked floor in the sun shows {sunlit:?}");
    Ok(())
}

#[test]
fn a_save_shows_at_once_and_its_light_follows() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["grey"])?;
    // A small room bakes so quickly that a save shows no draft.
    let level = |x: i32| {
        let mut brushes = room([-2048, -2048, 0], [2048, 2048, 256], "grey");
        brushes.push(block([x, 0, 0], [x + 64, 64, 64], "grey"));
        quake::entity("worldspawn", &[("_bounce", "1"), ("_dirt", "1")], &brushes)
            + &quake::entity("light", &[("origin", "0 0 128")], &[])
    };
    let unwrapped = |x| map([cuboid(2, [x, 0, 0], [64; 3], "grey")]).to_string();
    project.write("level.map", level(0))?;
    project.write("unwrapped.tdm", unwrapped(0))?;
    project.import_options("unwrapped.tdm", &["geometry/lightmap_uv2=true"])?;
    for x in [1, 2, 3] {
        project.write(&format!(".later/level{x}"), level(64 * x))?;
    }
    project.write(".later/unwrapped", unwrapped(8))?;
    project.write("own.tres", "[gd_resource type=\"LightmapGIData\" format=3]\n[resource]\n")?;
    project.write("game.tscn", GAME)?;
    project.import()?.expect(&[])?;
    let log = project.run_in_editor("bake_saves", Display::Window(Renderer::Compatibility))?;
    log.expect(&["WARNING*unwrapped.tdm*baked in res://game.tscn no longer fits"])
}
