//! The stock movers, volumes and props at play, and Quake's entities in terms of them.

use crate::harness::*;
use crate::quake_maps::{block, brush};

const ENGINES: [&str; 2] = ["GodotPhysics3D", "Jolt Physics"];

fn project() -> Result<TestProject> {
    let project = TestProject::new()?;
    project.copy("tests/godot/stock_case.gd", "tests/stock_case.gd")?;
    Ok(project)
}

/// Runs each script under both physics engines. Godot must complain of just what is listed with it.
fn play(project: &TestProject, scripts: &[(&str, &[&str])]) -> Result<()> {
    for engine in ENGINES {
        project.setting("physics/3d/physics_engine", &format!("{engine:?}"))?;
        scripts.iter().try_for_each(|(script, complaints)| project.run_fast(script)?.expect(complaints))?;
    }
    Ok(())
}

#[test]
fn each_class_behaves() -> Result<()> {
    let project = project()?;
    project.import()?.expect(&[])?;
    let refusals = ["ERROR*queue_free*refused", "ERROR*set_script*refused", "ERROR*\"free\"*refused"];
    play(&project, &[("stock_movers", &[]), ("stock_volumes", &refusals), ("stock_points", &[])])
}

#[test]
fn imported_maps_play() -> Result<()> {
    let project = project()?;
    project.textures(&["wall"])?;
    let solid = |id, class, x, keys| {
        with(entity(id, class, [0; 3], keys), json!({"children": [cuboid(id + 1, [x, 0, 0], [x + 32, 64, 8], "wall")]}))
    };
    let wire = json!({"outputs": [{"output": "pressed", "target": "door", "input": "open"}]});
    let room = [
        solid(2, "func_door", 0, json!({"targetname": "door", "team": "pair"})),
        solid(4, "func_door", 32, json!({"targetname": "twin", "team": "pair"})),
        with(solid(6, "func_button", 96, json!({"targetname": "button"})), wire),
    ];
    project.json("room.tdm", &map(room))?;
    let placed = |id, x, fixup| with(instance(id, "room.tdm", [x, 0, 0]), json!({"fixup": fixup}));
    project.json("twice.tdm", &map([placed(2, 0, "a"), placed(3, 256, "b")]))?;

    let at = |keys, y, [dx, dy, dz]: [i32; 3]| block(keys, &brush([0, y, 0], [dx, y + dy, dz], "wall", ""));
    let (leaf, knob, slab, cube) = ([16, 64, 64], [32; 3], [64, 64, 16], [64; 3]);
    let quake = [
        at("classname worldspawn", -640, cube),
        at("classname func_door angle 270 speed 200", 0, leaf),
        at("classname func_door angle 90 speed 200", 64, leaf),
        at("classname func_button target count wait -1", 320, knob),
        at("classname func_button target count wait -1", 448, knob),
        block("classname trigger_counter targetname count target relay origin 0,0,0", ""),
        block("classname trigger_relay targetname relay target gate killtarget rubble delay 0.5 origin 0,0,0", ""),
        at("classname func_door targetname gate target lamp angle -1 lip 0.001 wait -1", 640, leaf),
        block("classname light targetname lamp spawnflags 1 origin 0,0,0", ""),
        at("classname func_detail targetname rubble", 800, cube),
        at("classname func_plat height 64", 960, slab),
        at("classname trigger_teleport target there", 1280, cube),
        block("classname info_teleport_destination targetname there origin 0,0,640", ""),
        at("classname trigger_push angle -1 speed 32", 1408, cube),
        at("classname trigger_hurt dmg 7", 1536, cube),
        at("classname func_train targetname train target stop", 1700, slab),
        block("classname path_corner targetname stop origin 0,1920,320", ""),
    ];
    project.write("quake.map", quake.concat())?;
    let door =
        brush([-4, 0, 0], [4, 64, 64], "wall", "0 0 0") + &brush([-4, -4, 0], [4, 4, 64], "wall", "16777216 0 0");
    let ufo = at("classname worldspawn maxlevel 1", 640, cube)
        + &block("classname func_door targetname door spawnflags 512", &door);
    project.write("ufo.map", ufo)?;
    let floor = block("classname worldspawn", &brush([-256, -256, -64], [256, 256, 0], "wall", ""));
    project.write("portcullis.map", floor + &at("classname func_door targetname door angle -1", 0, [16, 128, 128]))?;
    project.json("gate.tdm", &map([solid(2, "func_gate", 0, json!({"targetname": "gate"}))]))?;
    let quake2 = [
        at("classname worldspawn", -640, cube),
        at("classname trigger_once targetname late spawnflags 4 target wall", 0, cube),
        at("classname func_wall targetname wall spawnflags 1", 128, cube),
        at("classname func_train targetname train spawnflags 1 target a", 256, slab),
        block("classname path_corner targetname a target b origin 0,256,0", ""),
        block("classname path_corner targetname b target c spawnflags 1 origin 1,3201,1", ""),
        block("classname path_corner targetname c pathtarget fan origin 1,3233,1", ""),
        at("classname func_rotating targetname fan speed 90", 512, slab),
        at("classname trigger_multiple targetname look angle 90", 768, cube),
    ];
    project.write("quake2.map", quake2.concat())?;
    project.import_options("quake2.map", &["map/dialect=\"quake2\""])?;
    let half_life = [
        at("classname worldspawn", -640, cube),
        block("classname multi_manager targetname both all 0 all#1 0.5 origin 0,0,0", ""),
        block("classname multisource targetname all origin 0,0,0", ""),
        at("classname func_door targetname door angle -1 master all wait -1 target glass", 0, cube),
        at("classname func_breakable targetname glass spawnflags 1", 128, cube),
    ];
    project.write("half_life.map", half_life.concat())?;
    project.import_options("half_life.map", &["map/dialect=\"half_life\""])?;
    project.write("hammer.vmf", lift())?;
    project.import()?.expect(&[])?;
    play(&project, &[("stock_maps", &["WARNING*circle"])])
}

/// A door that slides 4 m along Godot's X with a deck, a toggling button and a marker on it, and what the button works.
fn lift() -> String {
    use xtask::hammer::{block, entity, solid};
    let named = |id, class, name, keys: &[(&str, &str)], inside: &str| {
        entity(id, class, &[keys, &[("targetname", name), ("origin", "0 0 0")]].concat(), inside)
    };
    let slide = [("movedir", "0 90 0"), ("MoveDistance", "128"), ("speed", "128")];
    let knob = [("parentname", "LIFT"), ("spawnflags", "1056"), ("movedir", "90 0 0"), ("lip", "16"), ("wait", "0.1")];
    let wires = block("connections", &[("OnIn", "ghost,TurnOn"), ("OnOut", "ghost,TurnOff")], "");
    [
        named(2, "func_movelinear", "lift", &slide, &solid(20, [0, 0, 0], [32, 32, 32], "wall")),
        named(3, "func_brush", "deck", &[("parentname", "lift")], &solid(21, [64, 0, 0], [128, 64, 32], "wall")),
        named(4, "func_button", "knob", &knob, &(solid(22, [0, 0, 64], [32, 32, 96], "wall") + &wires)),
        named(5, "info_target", "tip", &[("parentname", "knob")], ""),
        named(6, "prop_dynamic", "ghost", &[("StartDisabled", "1")], ""),
        named(7, "logic_compare", "judge", &[("InitialValue", "3"), ("CompareValue", "2")], ""),
    ]
    .concat()
}

#[test]
fn corpus_maps_play() -> Result<()> {
    let (Some(basic), Some(e1m1)) = (corpus("tdm/basic_json.tdm"), corpus("map/quake/e1m1.map")) else { return Ok(()) };
    let project = project()?;
    project.copy(basic.with_file_name("prefab.tdm"), "prefab.tdm")?;
    project.copy(basic, "basic_json.tdm")?;
    project.copy(e1m1, "e1m1.map")?;
    project.import()?.without("WARNING").expect(&[])?;
    play(&project, &[("stock_corpus", &[])])
}

#[test]
fn bodies_stay_in_the_level() -> Result<()> {
    let project = project()?;
    project.import()?.expect(&[])?;
    play(&project, &[("stock_crushing", &[])])
}
