//! The map panel, tooltips, progress and post-import scripts.

use crate::harness::*;

const SCRIPT: &str = r#"@tool
class_name Finisher
extends "base.gd"
func _post_import(scene):
	scene.set_meta("source", get_source_file())
	scene.set_meta("base", base())
	scene.set_meta("number", preload("helper.gd").NUMBER)
	var added = Marker3D.new()
	added.name = "Added"
	scene.add_child(added)
	added.owner = scene
	return scene
"#;

const LAYERED: &str = r#"[gd_resource type="StandardMaterial3D" format=3]
[sub_resource type="Shader" id="1"]
code = "shader_type spatial; uniform sampler2DArray layers;"
[sub_resource type="Image" id="2"]
data = {"data": PackedByteArray(1, 2, 3), "format": "RGB8", "height": 1, "mipmaps": false, "width": 1}
[sub_resource type="Texture2DArray" id="3"]
_images = [SubResource("2"), SubResource("2")]
[sub_resource type="ShaderMaterial" id="4"]
shader = SubResource("1")
shader_parameter/layers = SubResource("3")
[resource]
next_pass = SubResource("4")
"#;

const ROCK: &str = r#"[gd_scene format=3]
[sub_resource type="BoxMesh" id="1"]
[node name="Rock" type="MeshInstance3D"]
mesh = SubResource("1")
"#;

#[test]
fn post_import_scripts() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["stone"])?;
    project.write("layered.tres", LAYERED)?;
    project.setting("tdm/default_material", r#""res://layered.tres""#)?;
    project.write("finish.gd", SCRIPT)?;
    project.write("base.gd", "@tool\nextends EditorScenePostImport\nfunc base():\n\treturn 1\n")?;
    project.write("helper.gd", "@tool\nconst NUMBER = preload(\"number.gd\").VALUE\n")?;
    project.write("number.gd", "const VALUE = 1\n")?;
    project.write("rock.tscn", ROCK)?;
    let rocks = scatter(4, "rocks", &["res://rock.tscn"], [[0.0, 64.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]]);
    for name in ["level.tdm", "kept.tdm", "plain.tdm"] {
        project.json(name, &map([cuboid(2, [0; 3], [32; 3], "stone"), rocks.clone(), light(3, "lamp", [0; 3])]))?;
    }
    project.write("keep.gd", "@tool\nextends EditorScenePostImport\nfunc _post_import(scene):\n\treturn scene\n")?;
    // A hand-written `.import` file has no place in the import order, and the script needs the texture.
    project.import()?.expect(&[])?;
    project.import_options("level.tdm", &[r#"scene/post_import_script="finish.gd""#])?;
    project.import_options("kept.tdm", &[r#"scene/post_import_script="res://keep.gd""#])?;
    project.import()?.expect(&[])?;
    let kept = "ERROR*level.tdm*last good scene is kept";
    project.run_in_editor("post_import", Display::Headless)?.expect(&[
        "ERROR*level.tdm*finish.gd*returned no node",
        kept,
        "ERROR*level.tdm*finish.gd:7*",
        kept,
        "SCRIPT ERROR*",
    ])?;
    project.run("post_import_layers", Display::Window(Renderer::Compatibility))?.expect(&[])
}

#[test]
fn the_panel() -> Result<()> {
    let project = TestProject::new()?;
    let rest = [cuboid(2, [0; 3], [32; 3], "[b]moss"), entity(5, "light", [0; 3], json!({"light_energy": "bright"}))];
    project.json("level.tdm", &map(rest.iter().cloned().chain([light(3, "lamp", [0; 3])])))?;
    project.json(".later/level", &map(rest.iter().cloned().chain([instance(6, "tower.tdm", [0; 3])])))?;
    project.write("broken.tdm", "{\n\"format\": oops}")?;
    project.write("old.map", "// Game: Quake\n{\n\"classname\" \"worldspawn\"\n}\n")?;
    project.json("slow.tdm", &map([]))?;
    project.json(".later/slow", &map([light(2, "lamp", [0; 3])]))?;
    project.import_options("slow.tdm", &[r#"scene/post_import_script="slow.gd""#])?;
    let slow =
        "@tool\nextends EditorScenePostImport\nfunc _post_import(scene):\n\tOS.delay_msec(600)\n\treturn scene\n";
    project.write("slow.gd", slow)?;
    let game = "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://level.tdm\" id=\"1\"]\n\
                [node name=\"Game\" instance=ExtResource(\"1\")]\n";
    project.write("game.tscn", game)?;
    let (moss, energy) = ("WARNING*level.tdm*moss", "WARNING*level.tdm*bright");
    project.import()?.expect(&[moss, energy, "ERROR*broken.tdm:2"])?;
    project.write(".godot/editor/project_metadata.cfg", format!("[tdm]\nlive_link_port={}\n", free_port(23000)?))?;
    project.copy("rust/xtask/scripts/link_client.gd", "link_client.gd")?;
    project.json(".later/moved", &map([cuboid(2, [0, 0, 32], [1, 32, 64], "[b]moss")]))?;
    let log = project.run_in_editor("panel", Display::Window(Renderer::Compatibility))?;
    log.expect(&[moss, energy, "ERROR*tower.tdm"])
}
