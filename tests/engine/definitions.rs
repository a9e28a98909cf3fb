//! A project's own entities, its navigation mesh, and the scripting page's sample.

use crate::harness::*;

const CHIME: &str = r#"extends "res://entities/shared/instrument.gd"

enum Mood { CALM, LOUD = 5 }

const TDM_TARGETS := ["follows"]

@export var mood := Mood.CALM
@export_flags("A", "B", "C") var marks := 0
@export_enum("wood", "brass") var made_of := "wood"
@export var beats: Array[int] = []
@export var skin: Texture2D
@export var follows := ""
@export var partner: Node3D
"#;

const CRATE: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://entities/shared/instrument.gd" id="1"]
[node name="Crate" type="Node3D"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 9, 9, 9)
script = ExtResource("1")
pitch = 4.0
[node name="Lid" type="Marker3D" parent="."]
"#;

/// A wall 8 m wide. An area's shape stops nothing, so it is no collision of the model's own.
const SCREEN: &str = r#"[gd_scene format=3]
[sub_resource type="BoxMesh" id="1"]
size = Vector3(1, 6, 8)
[sub_resource type="SphereShape3D" id="2"]
[node name="Screen" type="MeshInstance3D"]
mesh = SubResource("1")
[node name="Sensor" type="Area3D" parent="."]
[node name="Reach" type="CollisionShape3D" parent="Sensor"]
shape = SubResource("2")
"#;

/// A steep wedge as wide.
const SCREEN_MESH: &str = "v -0.5 0 -4\nv 0.5 0 -4\nv 0 3 -4\nv -0.5 0 4\nv 0.5 0 4\nv 0 3 4\n\
    f 1 3 2\nf 4 5 6\nf 1 4 6 3\nf 2 3 6 5\n";

const MIGRATED: &str = "extends Node3D\n\n@export var func_godot_properties: Dictionary\nvar applied\n\n\n\
    func _func_godot_apply_properties(properties):\n\tapplied = [properties.count, is_inside_tree()]\n";

#[test]
fn own_entities_and_navigation() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["stone"])?;
    project.write("entities/shared/instrument.gd", "extends Node3D\n\n@export var pitch := 1.5\n")?;
    project.write("entities/Chime.gd", CHIME)?;
    project.write("entities/props/crate.tscn", CRATE)?;
    project.write("entities/migrated.gd", MIGRATED)?;
    project.write("entities/func_door.gd", "extends StaticBody3D\n")?;
    project.write("game.fgd", "@PointClass = migrated [ count(integer) : \"Count\" : 3 ]")?;
    project.setting("tdm/fgd_files", r#"PackedStringArray("res://game.fgd")"#)?;
    let keys = json!({
        "targetname": "chime", "pitch": "2", "mood": "loud", "marks": "5", "made_of": "Brass", "beats": "1, 2",
        "skin": "textures/stone.png", "follows": "crate", "partner": "crate",
    });
    let prefab = [entity(2, "chime", [0; 3], keys), entity(3, "crate", [0; 3], json!({"targetname": "crate"}))];
    project.json("prefab.tdm", &map(prefab))?;
    let door =
        with(entity(6, "func_door", [0; 3], json!({})), json!({"children": [cuboid(7, [0; 3], [8; 3], "stone")]}));
    let placed = with(instance(2, "prefab.tdm", [0; 3]), json!({"fixup": "p"}));
    project.json(
        "level.tdm",
        &map([
            placed,
            entity(4, "chime", [0; 3], json!({"pitch": "high"})),
            entity(5, "migrated", [0; 3], json!({})),
            door,
        ]),
    )?;

    let lift = with(
        entity(4, "func_platform", [0; 3], json!({})),
        json!({"children": [cuboid(5, [-16, 0, 128], [16, 128, 256], "stone")]}),
    );
    let room = [
        cuboid(2, [-256, -16, -256], [256, 0, 256], "stone"),
        cuboid(3, [-16, 0, -256], [16, 128, 128], "special/clip"),
        lift,
    ];
    project.json("room.tdm", &map(room))?;
    project.import_options("room.tdm", &["navigation/bake=true"])?;

    project.write("screen.tscn", SCREEN)?;
    project.write("screen.obj", SCREEN_MESH)?;
    let prop = |id, x, keys| entity(id, "prop_model", [x, 0, 0], keys);
    let yard = [
        cuboid(2, [-512, -16, -256], [512, 0, 256], "stone"),
        prop(3, -256, json!({"model": "screen.tscn"})),
        prop(4, 0, json!({"model": "screen.obj"})),
        prop(5, 256, json!({"model": "screen.tscn", "collision": "none"})),
    ];
    project.json("yard.tdm", &map(yard))?;
    project.import_options("yard.tdm", &["navigation/bake=true"])?;

    project.write("sample.gd", xtask::manual::sample("scripting", "gdscript")?)?;
    project.import()?.expect(&["WARNING*level.tdm, node 4*`pitch`*high"])?;
    project.run("definitions", Display::Headless)?.expect(&[])
}

#[test]
fn awkward_projects() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["stone", "ignored/moss"])?;
    project.write("textures/ignored/.gdignore", "")?;
    project.write("broken.glb", "not a model")?;
    project.write("entities/exit.gd", "extends Node3D\nconst NEXT = preload(\"res://z_next.tdm\")\n")?;
    project.write("entities/box.tscn", "[gd_scene format=3]\n[node name=\"B\" type=\"StaticBody3D\"]\n[node name=\"collision\" type=\"Marker3D\" parent=\".\"]")?;
    project.json("z_next.tdm", &map([]))?;
    project.json("a_first.tdm", &map([entity(2, "exit", [0; 3], json!({}))]))?;
    let solid = |id, class, keys| {
        with(entity(id, class, [0; 3], keys), json!({"children": [cuboid(id + 1, [0; 3], [32; 3], "stone")]}))
    };
    let wire =
        |output, delay| json!({"outputs": [{"output": output, "target": "lamp", "input": "TurnOn", "delay": delay}]});
    project.json(
        "door.tdm",
        &map([solid(2, "func_door", json!({"targetname": "door", "travel": "64 0 0", "speed": "100"}))]),
    )?;
    let turned = with(instance(2, "door.tdm", [320, 0, 0]), json!({"angles": [0, 90, 0]}));
    let level = [
        turned,
        cuboid(3, [0, -64, 0], [8, -56, 8], "ignored/moss"),
        entity(4, "prop_model", [0; 3], json!({"model": "res://broken.glb"})),
        solid(5, "box", json!({})),
        entity(7, "light", [0; 3], json!({"targetname": "lamp", "start_on": "0"})),
        with(entity(8, "prop_physics", [999, 0, 0], json!({})), wire("Broken", 0.1)),
        with(solid(9, "trigger_once", json!({"start_disabled": "1"})), wire("triggered", 0.0)),
    ];
    project.json("level.tdm", &map(level))?;
    let log = project.import()?.to_string();
    assert!(log.contains("moss.png: not a usable image: it is in a folder that Godot ignores"), "{log}");
    assert!(log.contains("broken.glb cannot be used"), "{log}");
    project.run("awkward", Display::Headless)?.expect(&[])
}
