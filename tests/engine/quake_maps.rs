//! Hand-made `.map` files: bad input, UFO:AI's flags, and sharing a project with another importer.

use std::fs;

use crate::harness::*;

/// A box on eight lines. `flags` are those of Quake 2 and UFO:AI, or none.
pub fn brush([x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3], texture: &str, flags: &str) -> String {
    let planes = [
        format!("( {x0} 0 0 ) ( {x0} 1 0 ) ( {x0} 0 1 )"),
        format!("( {x1} 0 0 ) ( {x1} 0 1 ) ( {x1} 1 0 )"),
        format!("( 0 {y0} 0 ) ( 0 {y0} 1 ) ( 1 {y0} 0 )"),
        format!("( 0 {y1} 0 ) ( 1 {y1} 0 ) ( 0 {y1} 1 )"),
        format!("( 0 0 {z0} ) ( 1 0 {z0} ) ( 0 1 {z0} )"),
        format!("( 0 0 {z1} ) ( 0 1 {z1} ) ( 1 0 {z1} )"),
    ];
    format!("{{\n{}}}\n", planes.map(|plane| format!("{plane} {texture} 0 0 0 1 1 {flags}\n")).concat())
}

/// `keys` are words, two by two, with `,` for a space in a value. Each pair takes a line.
pub fn block(keys: &str, brushes: &str) -> String {
    let words: Vec<_> = keys.split_whitespace().map(|word| word.replace(',', " ")).collect();
    let pairs: String = words.chunks(2).map(|pair| format!("\"{}\" \"{}\"\n", pair[0], pair[1])).collect();
    format!("{{\n{pairs}{brushes}}}\n")
}

fn cube() -> String {
    brush([0; 3], [32; 3], "wall", "")
}

fn world(brushes: &str) -> String {
    block("classname worldspawn", brushes)
}

#[test]
fn each_fault_is_reported_with_its_line_and_odd_files_are_calm() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["wall"])?;
    project.write("syntax.map", world(&cube().replacen("( 32 0 0 )", "( 32 oops 0 )", 1)))?;
    project.write("flat.map", world(&(cube() + &brush([64, 0, 0], [96, 32, 0], "wall", ""))))?;
    project.write("nameless.map", world(&cube()) + &block("origin 0,0,0", ""))?;
    project.write("web/app.js.map", r#"{"version":3,"sources":["app.ts"],"names":[],"mappings":"AAAA"}"#)?;
    project
        .write("linker.map", "Archive member included to satisfy reference by file (symbol)\n\n.text 0x1000 0x2f\n")?;
    project.write("no_brushes.map", world("") + &block("classname light targetname lamp origin 0,0,0", ""))?;
    let layer = block("classname func_group _tb_type _tb_layer _tb_name Attic _tb_id 1", "");
    project.write("empty_layer.map", world(&cube()) + &layer)?;
    project.write("One Cube.MAP", format!("\u{feff}{}", world(&cube()).replace('\n', "\r\n")))?;
    project.write("autosave/cube.1.map", world(&cube()))?;
    project.write("autosave/cube.2.map", "{ ( cut off")?;
    project.write("autosave/kept_by_hand.map", world(&cube()))?;

    let log = project.import()?;
    log.expect(&["ERROR*syntax.map:5:6: *oops", "WARNING*flat.map:11: ", "WARNING*nameless.map:12: *classname"])?;
    for (path, lines) in [("res://web/app.js.map", 1), ("res://linker.map", 1), ("res://autosave", 0)] {
        assert_eq!(log.lines_after(path).count(), lines, "{log}\n{path}");
    }
    project.run("quake_bad_input", Display::Headless)?.expect(&[])
}

#[test]
fn ufo_flags_decide_what_is_shown_and_what_stops_a_ray() -> Result<()> {
    let project = TestProject::new()?;
    let row = [
        ("tex_a/always", 0),
        ("tex_a/ground", 0xFF00),
        ("tex_a/upstairs", 0xFE00),
        ("tex_a/second_only", 0x0200),
        ("tex_common/actorclip", 0x1_0000),
        ("tex_common/weaponclip", 0x200_0000),
        ("tex_a/pond", 0x20),
        ("tex_common/nodraw", 0),
        ("tex_common/lightclip", 0x8_0000),
    ];
    project.textures(&row.map(|(texture, _)| texture))?;
    project.textures(&["tex_a/crate"])?;
    let cubes = (0..).step_by(64).zip(row);
    let cubes = cubes.map(|(y, (texture, flags))| brush([0, y, 0], [32, y + 32, 32], texture, &format!("{flags} 0 0")));
    let entities = [
        block("classname worldspawn maxlevel 3", &cubes.collect::<String>()),
        block("classname func_breakable spawnflags 4", &brush([64, 0, 0], [96, 32, 32], "tex_a/crate", "0 0 0")),
        block("classname misc_model targetname tree model models/tree.md2 origin 0,0,64 spawnflags 254", ""),
        block("classname info_player_start targetname spawn team 7 angle 90 origin 16,48,24", ""),
    ];
    project.write("models/tree.tscn", "[gd_scene format=3]\n[node name=\"Tree\" type=\"CSGBox3D\"]\n")?;
    project.write("ufo.map", entities.concat())?;
    project.import()?.expect(&[])?;
    project.run("quake_ufo", Display::Headless)?.expect(&[])
}

#[test]
fn another_map_importer_keeps_its_files_and_gets_new_ones() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&["wall"])?;
    project.write("ours.map", world(&cube()))?;
    project.import()?.expect(&[])?;

    project.copy("tests/godot/other_importer.gd", "addons/other/plugin.gd")?;
    let plugin = "[plugin]\nname=\"Other\"\ndescription=\"\"\nauthor=\"\"\nversion=\"1\"\nscript=\"plugin.gd\"\n";
    project.write("addons/other/plugin.cfg", plugin)?;
    project.setting("editor_plugins/enabled", r#"PackedStringArray("res://addons/other/plugin.cfg")"#)?;
    project.write("theirs.map", world(&cube()))?;
    project.write("theirs.map.import", "[remap]\nimporter=\"other.map\"\n")?;
    project.write("new.map", world(&cube()))?;
    // As in a fresh checkout, where every file is imported again.
    fs::remove_dir_all(project.path(".godot"))?;
    project.import()?.expect(&[])?;
    for (map, importer) in [("ours", "tdm.scene"), ("theirs", "other.map"), ("new", "other.map")] {
        let record = fs::read_to_string(project.path(&format!("{map}.map.import")))?;
        assert!(record.contains(&format!("importer=\"{importer}\"")) && record.contains("dest_files"), "{record}");
    }
    Ok(())
}
