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

    let page = std::fs::read_to_string(xtask::files::repository().join("docs/scripting.md"))?;
    project
        .write("sample.gd", page.split("```gdscript\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap())?;
    project.import()?.expect(&["WARNING*level.tdm, node 4*`pitch`*high"])?;
    project.run("definitions", Display::Headless)?.expect(&[])
}
