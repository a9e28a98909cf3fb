//! The import reports the connections and the scripts that fail in the game, and no others.

use xtask::files::keep_current;

use crate::harness::*;

const GADGET: &str = r#"extends Node3D

signal out_1
signal out2
signal OnHTTP2Go
signal lowerCamel
signal _private
signal counted(count: int)
signal used(activator: Node)

const TDM_SEALED := ["sealed", "locked"]
const TDM_INPUTS := ["rotate_y", "queue_free", "absent"]
const TDM_KEYS := {"top_level": false}

@export var power := 1
@export var sealed := 1
@export_file var file := ""
@export_dir var folder := ""
@export_file var files: Array[String] = []
var plain := 1
var _secret := 1


func in_1(): pass
func in2(): pass
func SetRGBValue(): pass
func goTo3d(): pass
func été_2(): pass
func locked(): pass
func _hidden(): pass
"#;

const RECEIVERS: [&str; 10] = [
    "gadget",
    "speaker",
    "bare",
    "light",
    "light_spot",
    "logic_script",
    "env_sound",
    "info_player_start",
    "declared",
    "undefined",
];
const INPUTS: &str = "in_1 In1 in1 IN_1 in-1 in__1 _in_1 in2 In2 in_2 SetRGBValue set_rgb_value goTo3d GoTo3D go_to_3d \
    Été2 locked _hidden rotate_y RotateY queue_free absent free top_level power Power sealed file folder files plain \
    _secret KILL Toggle play Stop restart visible Visible position text omni_range spot_range light_energy volume_db \
    source trigger TurnOn Promised";
const OUTPUTS: &str = "out_1 Out1 out1 OUT_1 out2 Out2 OnHTTP2Go on_http_2_go lowerCamel lower_camel _private counted \
    Used ready VisibilityChanged script_changed finished OnPromised";
const TARGETS: &str = "gadget Gadget gad* l* !self !activator !caller !player !Player @player @_x /root/Game /Game";

/// The sender's class, and the output, target, input and parameter of its one connection.
fn cases() -> Vec<[&'static str; 5]> {
    let mut cases = Vec::new();
    for (class, input) in RECEIVERS.iter().flat_map(|class| INPUTS.split(' ').map(move |input| (*class, input))) {
        cases.extend(["", "1"].map(|parameter| ["gadget", "out_1", class, input, parameter]));
    }
    for output in OUTPUTS.split(' ') {
        cases.extend(["gadget", "speaker", "declared"].map(|class| [class, output, "gadget", "in_1", ""]));
    }
    for output in ["out_1", "counted", "used", "renamed", "child_entered_tree"] {
        cases.push(["gadget", output, "gadget", "power", ""]);
        cases.extend(TARGETS.split(' ').map(|target| ["gadget", output, target, "show", ""]));
    }
    cases.push(["gadget", "out_1", "l*", "turn_on", ""]);
    cases
}

#[test]
fn the_import_and_the_game_agree_on_every_connection() -> Result<()> {
    let project = TestProject::new()?;
    project.write("entities/gadget.gd", GADGET)?;
    project.write("entities/speaker.gd", "extends AudioStreamPlayer3D\n")?;
    project.write("entities/bare.tscn", "[gd_scene format=3]\n[node name=\"B\" type=\"Label3D\"]\n")?;
    project
        .write("game.fgd", "@PointClass = declared [ power(integer) input Promised(void) output OnPromised(void) ]")?;
    project.setting("tdm/fgd_files", r#"PackedStringArray("res://game.fgd")"#)?;
    // A report lists only so many problems of a kind.
    for (number, cases) in cases().chunks(300).enumerate() {
        let receivers = (2..).zip(RECEIVERS).map(|(id, class)| entity(id, class, [0; 3], json!({"targetname": class})));
        let senders = (100..).zip(cases).map(|(id, [class, output, target, input, parameter])| {
            let wire = json!({"output": output, "target": target, "input": input, "parameter": parameter});
            with(entity(id, class, [0; 3], json!({})), json!({"outputs": [wire]}))
        });
        project.json(&format!("maps/{number}.tdm"), &map(receivers.chain(senders)))?;
    }
    project
        .import()?
        .without("WARNING*maps/*.tdm")
        .without("WARNING*more problems are in the map's report")
        .expect(&[])?;
    project.run("wiring", Display::Headless)?.expect(&[])?;

    project.run("engine_classes", Display::Headless)?.expect(&[])?;
    let classes = std::fs::read_to_string(project.path("engine.json"))?;
    keep_current("rust/tdm-core/src/definitions/engine.json".as_ref(), &classes)
}

#[test]
fn a_script_that_the_game_cannot_attach_is_an_error() -> Result<()> {
    let project = TestProject::new()?;
    let scene = |class| format!("[gd_scene format=3]\n[node name=\"Root\" type=\"{class}\"]\n");
    project.write("entities/solid.gd", "extends CollisionObject3D\n")?;
    project.write("entities/needy.gd", "extends Node3D\nfunc _init(_size): pass\n")?;
    project.write("entities/misfit.gd", "extends RigidBody3D\n")?;
    project.write("entities/misfit.tscn", scene("Node3D"))?;
    project.write("entities/modest.gd", "extends Node3D\nfunc _init(_size = 1): pass\n")?;
    project.write("entities/paired.gd", "extends CollisionObject3D\n")?;
    project.write("entities/paired.tscn", scene("StaticBody3D"))?;
    project.write("entities/caller.gd", "extends Node3D\nfunc go(): TdmIo.fire(self, \"went\")\n")?;
    let classes = ["solid", "needy", "misfit", "modest", "paired"];
    let entities = (2..).zip(classes).map(|(id, class)| entity(id, class, [0; 3], json!({})));
    let wire = json!({"outputs": [{"output": "went", "target": "!self", "input": "hide"}]});
    project.json("level.tdm", &map(entities.chain([with(entity(9, "caller", [0; 3], json!({})), wire)])))?;
    project.import()?.expect(&[
        "ERROR*solid.gd*CollisionObject3D, which is abstract",
        "ERROR*needy.gd*`_init` that needs arguments",
        "ERROR*misfit.gd*extends RigidBody3D*is a Node3D",
    ])
}

#[test]
fn a_quake_target_at_an_entity_that_cannot_be_set_off_is_reported() -> Result<()> {
    let project = TestProject::new()?;
    let entities = [
        r#""worldspawn""#,
        r#""trigger_relay" "targetname" "relay" "target" "spot" "target2" "lamp""#,
        r#""info_player_start" "targetname" "spot""#,
        r#""light" "targetname" "lamp""#,
    ];
    project.write("level.map", entities.map(|keys| format!("{{\n\"classname\" {keys}\n}}\n")).concat())?;
    project.import()?.expect(&["WARNING*level.map*\"spot\"*info_player_start has no input `trigger`"])
}
