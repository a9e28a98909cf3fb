//! Maps that a streamer joins: a player walks from a `.tdm` through a `.map` into a scene, and back.

use xtask::godot;

use crate::harness::*;
use crate::quake_maps::{block, brush};

const TOWER: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://maps/tower.tdm" id="1"]
[node name="tower" type="Node3D"]
[node name="map" parent="." instance=ExtResource("1")]
position = Vector3(7, 0, 0)
"#;
const PLAYER: &str = r#"[gd_scene format=3]
[sub_resource type="CapsuleShape3D" id="1"]
[node name="player" type="CharacterBody3D" groups=["player"]]
collision_layer = 4
[node name="shape" type="CollisionShape3D" parent="."]
position = Vector3(0, 1, 0)
shape = SubResource("1")
[node name="eyes" type="Camera3D" parent="."]
position = Vector3(0, 1.6, 0)
rotation = Vector3(-1.5, 0, 0)
current = true
"#;

/// A room of 8 m along Z around a landmark. The first section is that of its half towards +Z.
pub fn connector(id: u64, landmark: &str, z: i32, sections: [&str; 2]) -> [Value; 3] {
    let half = |id, section, from| {
        let volume = entity(id, "func_section_stream", [0; 3], json!({"section": section, "landmark": landmark}));
        with(volume, json!({"children": [cuboid(id + 1, [-64, 0, from], [64, 128, from + 128], "stone")]}))
    };
    let point = entity(id, "info_landmark", [0, 32, z], json!({"targetname": landmark}));
    [point, half(id + 1, sections[0], z), half(id + 3, sections[1], z - 128)]
}

/// Its floor ends with its connector, 14 m towards -Z.
fn hall(sections: [&str; 2], landmark: &str, more: impl IntoIterator<Item = Value>) -> Value {
    let door = entity(4, "func_door", [0; 3], json!({"targetname": "door"}));
    let wire = json!({"outputs": [{"output": "triggered", "target": "door", "input": "open", "delay": 2.0}]});
    let nodes = [
        cuboid(2, [-64, -32, -448], [64, 0, 64], "stone"),
        entity(3, "info_player_start", [16, 0, 0], json!({})),
        with(door, json!({"children": [cuboid(5, [96, 0, 0], [128, 64, 8], "stone")]})),
        with(entity(6, "logic_relay", [0; 3], json!({"targetname": "relay"})), wire),
    ];
    map(nodes.into_iter().chain(connector(10, landmark, -320, sections)).chain(more))
}

/// From its first landmark to its second it is 20 m towards -Z, which is Quake's -X. Its baked lamp is green.
fn cellar() -> String {
    let solid =
        |keys: &str, from, to, z: [i32; 2]| block(keys, &brush([from, 3136, z[0]], [to, 3264, z[1]], "stone", ""));
    let half = |keys, from| solid(&format!("classname func_section_stream {keys}"), from, from + 128, [640, 768]);
    [
        solid("classname worldspawn sun_energy 0.02 sky_energy 0.02 fog_density 0.002", 832, 1728, [608, 640]),
        block("classname info_landmark targetname stairs origin 1600,3200,672", ""),
        half(r"landmark stairs section res://Maps\HALL.tdm", 1600),
        half("landmark stairs section cellar", 1472),
        block("classname info_landmark targetname lift angle 90 origin 960,3200,672", ""),
        half("landmark lift section Cellar.map", 960),
        half("landmark lift section tower", 832),
        block(
            "classname func_door targetname door angle -1",
            &brush([1300, 3300, 640], [1308, 3332, 704], "stone", ""),
        ),
        block("classname light origin 1400,3200,740 light_color 0,255,0 light_energy 4 bake_mode baked", ""),
    ]
    .concat()
}

#[test]
fn a_player_walks_through_three_sections_and_back() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["stone"])?;
    project.write("entities/hero.tscn", PLAYER)?;
    let floor = || cuboid(2, [-64, -32, -448], [64, 0, 128], "stone");
    let start = |name: &str, next: &str, landmark, more: Vec<Value>| {
        let level = with(
            hall([name, next], landmark, more),
            json!({"properties": {"sun_energy": "0.01", "sky_energy": "0.01"}}),
        );
        project.json(&format!("maps/{name}.tdm"), &level)
    };
    let lamp = json!({"light_color": "255 0 0", "light_energy": "4", "bake_mode": "baked"});
    start("hall", "res://maps/cellar.map", "stairs", vec![entity(7, "light", [0, 100, -128], lamp)])?;
    project.write("maps/cellar.map", cellar())?;
    let hero = || entity(8, "hero", [16, 0, -32], json!({}));
    let tower = [floor(), hero()].into_iter().chain(connector(10, "lift", 0, ["cellar", "res://maps/tower.tdm"]));
    project.json("maps/tower.tdm", &map(tower))?;
    project.write("scenes/tower.tscn", TOWER)?;

    start("with_hero", "cellar", "stairs", vec![hero()])?;
    start("dead_end", "res://maps/absent.tdm", "stairs", vec![])?;
    start("unmarked", "cellar", "ladder", vec![])?;
    start("before_turned", "turned", "stairs", vec![])?;
    let turned = connector(10, "stairs", 0, ["turned", "before_turned"]);
    project.json("maps/turned.tdm", &map([floor()].into_iter().chain(turned)))?;
    start("twin", "world", "stairs", vec![])?;
    project.write("maps/twin.tscn", TOWER.replace("tower", "twin").replace("(7,", "(0,"))?;
    let world = map([floor()].into_iter().chain(connector(10, "stairs", 0, ["twin", "world"])));
    let in_cells = json!({"properties": {"chunk_streaming": "1", "chunk_storage": "cells"}});
    project.json("maps/world.tdm", &with(world, in_cells))?;
    project.import()?.expect(&["WARNING*dead_end.tdm*`section`*absent.tdm does not exist"])?;

    let complaints = [
        "ERROR*func_section_stream*dead_end.tdm*absent.tdm",
        "ERROR*func_section_stream*cellar.map has no landmark \"ladder\"",
        "WARNING*func_section_stream*must be alike",
        "ERROR*first_section \"nowhere\"",
        "WARNING*func_section_stream*no TdmSectionStreamer",
    ];
    project.run_fast("sections")?.expect(&complaints)?;
    project.setting("physics/3d/physics_engine", r#""Jolt Physics""#)?;
    project.setting("display/window/size/viewport_width", "32")?;
    project.setting("display/window/size/viewport_height", "32")?;
    let mut game = godot::command(&project.path(""))?;
    game.args(["--fixed-fps", "15"]);
    project.run_with(game, "sections", Display::Window(Renderer::Compatibility))?.expect(&complaints)
}
