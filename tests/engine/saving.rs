//! Saving a map in another program, with the editor running and never given focus.

use crate::harness::*;

fn lamp(id: u64, x: i32) -> Value {
    entity(id, "light", [x * 32, 0, 0], json!({}))
}

#[test]
fn saves_reach_the_open_scene() -> Result<()> {
    let project = TestProject::new()?;
    let level = |first: &[Value], x| {
        let rest = [
            cuboid(2, [0; 3], [32; 3], "late"),
            lamp(3, x),
            instance(4, "outer.tdm", [0; 3]),
            entity(5, "bell", [0; 3], json!({"pitch": "3"})),
        ];
        map(first.iter().cloned().chain(rest))
    };
    project.json("level.tdm", &level(&[], 0))?;
    project.json("outer.tdm", &map([instance(2, "inner.tdm", [0; 3])]))?;
    project.json("inner.tdm", &map([lamp(7, 0)]))?;
    project.json("unrelated.tdm", &map([lamp(2, 0)]))?;
    project.write("entities/bell.gd", "extends Node3D\n")?;
    project.textures(&["other"])?;
    // What the test saves later waits in a folder that Godot ignores.
    for x in 1..4 {
        project.json(&format!(".later/level{x}"), &level(&[], x))?;
    }
    project.json(".later/inserted", &level(&[lamp(20, 0), instance(21, "outer.tdm", [0; 3])], 9))?;
    project.json(".later/inner", &map([lamp(7, 5)]))?;
    project.write(
        "game.tscn",
        r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://level.tdm" id="1"]
[node name="Game" type="Node3D"]
[node name="level" parent="." instance=ExtResource("1")]
[node name="light_4_2_7" parent="level/Default"]
light_energy = 7.0
[node name="Added" type="Marker3D" parent="level/Default/light_4_2_7"]
[editable path="level"]
"#,
    )?;
    project.write(
        "heir.tscn",
        r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://level.tdm" id="1"]
[node name="Heir" instance=ExtResource("1")]
[node name="light_4_2_7" parent="Default"]
light_energy = 5.0
[node name="Added" type="Marker3D" parent="Default/light_4_2_7"]
"#,
    )?;
    let missing = "WARNING*level.tdm*\"late\"";
    project.import()?.expect(&[missing])?;
    let log = project.run_in_editor("saving", Display::Headless)?;
    let (kept, empty, cut) = ("ERROR*level.tdm*last good scene is kept", "ERROR*level.tdm*empty", "ERROR*level.tdm:*");
    log.expect(&[empty, kept, cut, kept])?;

    project.json("inner.tdm", &map([lamp(7, 8)]))?;
    project.import()?.expect(&[])?;
    project.run("saving_closed", Display::Headless)?.expect(&[])?;

    project.json("inner.tdm", &map([lamp(7, 0)]))?;
    project.import()?.expect(&[])?;
    project.json("inner.tdm", &map([lamp(7, 8)]))?;
    project.run_exported("saving_closed", Display::Headless)?.map_or(Ok(()), |log| log.expect(&[]))
}
