//! Quake 3's shader scripts and UFO:AI's material files.

use tdm_core::assets::scripts::read_map;
use tdm_core::host::Folder;
use tdm_core::map::{Blocks, Liquid, Map, Role, Traits};
use xtask::game_files::{pk3, png};

use crate::importing::Disk;
use crate::motion::{cubes, has, level, material, parameter, reds};
use crate::project::*;

/// A project with one cube for each name, and the 16 x 16 images `red`, `blue` and `blue1`.
fn quake3(script: &str, names: &[&str]) -> Disk {
    let disk = Disk::new();
    for (name, color) in [("red", [200, 100, 0]), ("blue", [1, 0, 200]), ("blue1", [2, 0, 100])] {
        disk.write(&format!("textures/x/{name}.png"), png([16, 16], &color));
    }
    disk.write("scripts/x.shader", script);
    disk.write("a.map", level("Quake 3", &[], &cubes(names, &[])));
    disk
}

fn read(disk: &Disk) -> Map {
    let (folder, bytes) = (Folder::new(disk.folder.path()), std::fs::read(disk.folder.path().join("a.map")).unwrap());
    read_map(&bytes, "res://a.map", &folder, &Options::default(), &mut Report::default()).unwrap()
}

fn traits(disk: &Disk) -> Vec<Traits> {
    read(disk).layers[0].children.iter().map(|brush| brush.polyhedra()[0].faces[0].traits).collect()
}

#[test]
fn a_script_decides_what_a_face_is_whatever_its_name() {
    let (all, none) = (Blocks::all(), Blocks::empty());
    let cases = [
        ("liquids/ice", "", (Role::Drawn, all, None)),
        ("skies/painting", "nomarks", (Role::Drawn, all, None)),
        ("x/goo", "slime trans", (Role::Drawn, none, Some(Liquid::Slime))),
        ("x/magma", "fog water lava", (Role::Drawn, none, Some(Liquid::Lava))),
        ("x/deep", "nodraw water", (Role::Hidden, none, Some(Liquid::Water))),
        ("x/above", "SKY", (Role::Sky, all, None)),
        ("x/haze", "fog nonsolid", (Role::Hidden, none, None)),
        ("x/flame", "nonsolid", (Role::Drawn, none, None)),
        ("x/fence", "nodraw nonsolid playerclip", (Role::Hidden, all, None)),
        ("x/bots", "nodraw botclip", (Role::Hidden, none, None)),
        ("x/filler", "nodraw", (Role::Caulk, all, None)),
        ("x/pivot", "nodraw nonsolid origin", (Role::Origin, none, None)),
    ];
    let script = cases.map(|(name, parms, _)| {
        let lines: String = parms.split_whitespace().map(|parm| format!("surfaceParm {parm}\n")).collect();
        format!("textures/{name}\n{{\n{lines}}}\n")
    });
    let disk = quake3(&script.concat(), &cases.map(|case| case.0));
    let found = Vec::from_iter(traits(&disk).iter().map(|traits| (traits.role, traits.blocks, traits.liquid)));
    assert_eq!(found, cases.map(|case| case.2));
    assert_eq!(disk.build("a.map").problems(Kind::Guessed), [""; 0]);
}

#[test]
fn one_image_in_the_levels_light_is_a_standard_material_with_the_size_of_the_editors_image() {
    let script = "textures/x/net { qer_editorimage textures/x/big.tga \n cull none \n
        { map textures/x/red.tga \n alphaFunc GE128 \n depthWrite } { map $lightmap \n blendFunc filter \n depthFunc equal } }";
    let disk = quake3(script, &["x/net"]);
    disk.write("textures/x/big.png", png([64, 64], &[0; 3]));
    let built = disk.build("a.map");
    let net = material(&built, "x/net");
    assert_eq!(net.get("albedo_texture").unwrap().as_path(), Some("res://textures/x/red.png"));
    assert_eq!([net.get("transparency"), net.get("cull_mode")], [Some(&2.into()); 2]);
    assert_eq!(surfaces(built.world())[0].vertices.iter().map(|it| it.uv.x.abs()).fold(0.0, f32::max), 0.5);
}

const FIRE: &str = "// A comment { with a brace\ntextures/x/fire\n{\n\t{\n\t\tanimMap 8 textures/x/blue.tga textures/x/blue1.tga\n\
    \t\tblendFunc GL_ONE GL_ONE // glows\n\t\ttcMod scroll 0.5 -1\n\t\trgbGen const ( 1 0.5 0 )\n\t}\n}\n";

#[test]
fn stages_are_the_same_however_the_file_is_saved_or_packed() {
    let expected = material(&quake3(FIRE, &["x/fire"]).build("a.map"), "x/fire").clone();
    assert!(has(&expected, "SEE_THROUGH"));
    assert_eq!(reds(parameter(&expected, "stage_1_texture")), [1, 2]);
    assert_eq!(parameter(&expected, "stage_1_scroll_1"), &vec2(0.5, -1.0).into());
    assert_eq!(parameter(&expected, "stage_1_tint_3"), &Value::Vector4([1.0, 0.5, 0.0, 1.0]));
    let saved = [
        format!("\u{feff}{}", FIRE.replace('\n', "\r\n\r\n")),
        FIRE.replace('\n', "\r"),
        FIRE.to_uppercase().replace("X/", "x\\"),
        FIRE.replace("fire\n{", "fire{ /* one\ntwo } */").replace("( 1 0.5 0 )\n\t", "(1 0.5 0)"),
    ];
    for script in saved {
        assert_eq!(material(&quake3(&script, &["x/fire"]).build("a.map"), "x/fire"), &expected, "{script}");
    }
    let disk = quake3("", &["x/fire"]);
    disk.write("game/pak0.pk3", pk3(&[("scripts/fire.shader", FIRE.as_bytes())]));
    assert_eq!(material(&disk.build("a.map"), "x/fire"), &expected);
    disk.write("textures/x/fire.tres", "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n");
    assert_eq!(surfaces(disk.build("a.map").world())[0].material.as_path(), Some("res://textures/x/fire.tres"));
}

#[test]
fn what_cannot_be_drawn_falls_back_to_the_editors_image_and_is_counted() {
    let nine = "{ map $whiteimage }".repeat(9);
    let stages = ["{ videoMap a.roq }", "{ map textures/x/gone.tga }", "{ map $whiteimage \n tcGen vector }", &nine];
    let names = ["x/a", "x/b", "x/c", "x/d"];
    let script = names
        .iter()
        .zip(stages)
        .map(|(name, stages)| format!("textures/{name}\n{{ qer_editorimage textures/x/red.jpg\n{stages} }}\n"));
    let built = quake3(&String::from_iter(script), &names).build("a.map");
    for name in names {
        assert_eq!(material(&built, name).get("albedo_texture").unwrap().as_path(), Some("res://textures/x/red.png"));
    }
    assert_eq!((built.report.counts["script_fallbacks"], built.report.counts["scripted_materials"]), (4, 4));
    let causes = ["`videomap a.roq`", "gone.tga\" is missing", "`tcgen vector`", "more than 8 stages"];
    let said = built.problems(Kind::NotShown);
    assert!(said.iter().zip(causes).all(|(said, cause)| said.contains(cause)), "{said:?}");
    assert!(said[1].starts_with("res://scripts/x.shader:4:"), "{said:?}");
}

#[test]
fn a_damaged_script_costs_only_itself() {
    for (damaged, cause) in [("{ map $lightmap }\n", "a `}` is missing"), ("{ { } } }\n", "a stage inside a stage")] {
        let script =
            format!("}}\ntextures/x/unused\n{{\n{damaged}textures/x/red\n{{\n{damaged}{FIRE}textures/x/blue\n{{");
        let built = quake3(&script, &["x/red", "x/fire", "x/blue"]).build("a.map");
        let said = built.problems(Kind::BadScript);
        assert!(
            said.len() == 2 && said[0].starts_with("res://scripts/x.shader:5:") && said[0].contains(cause),
            "{said:?}"
        );
        assert!(said[1].contains("\"textures/x/blue\" is left out: the file ends"), "{said:?}");
        assert!(has(material(&built, "x/fire"), "STAGES") && built.problems(Kind::MissingMaterial).is_empty());
    }
}

#[test]
fn suns_and_glowing_faces_take_the_place_of_the_stand_ins() {
    let script = "textures/x/lamp { q3map_surfacelight 170 \n q3map_lightimage textures/x/red.tga }
        textures/x/day { q3map_sun 3 0 4 127.5 90 30 \n q3map_surfacelight 85 \n q3map_lightRGB 0 0 0.5 }
        textures/common/caulk { surfaceparm nodraw }";
    let map = read(&quake3(script, &["x/lamp", "x/day"]));
    let rules = map.light_rules.unwrap();
    // The game shows a texture at its own brightness at 255 / 4, and a face gives 0.75 of its value.
    assert_near(rules.glowing.materials.iter().find(|(name, _)| name == "x/lamp").unwrap().1, vec3(2.0, 1.0, 0.0));
    assert_near(rules.sky, Vec3::Z);
    assert_near(rules.suns[0].color, vec3(1.2, 0.0, 1.6));
    // It stands in the north, which is Godot's +X.
    assert_near(rules.suns[0].direction, vec3(-0.866, -0.5, 0.0));
    assert_eq!((rules.least, map.translated_properties["sun_angles"].as_str()), (Vec3::ZERO, "-30 90"));

    let of = |names| read(&quake3(script, names)).light_rules.map(|rules| (rules.sky.x > 0.0, rules.least.x > 0.0));
    assert_eq!(of(&["common/caulk", "x/red"]), Some((true, true)));
    assert_eq!(of(&["x/lamp", "skies/unknown"]), Some((true, false)));
}

#[test]
fn a_brush_of_fog_is_a_box() {
    let built =
        quake3("textures/x/mist { surfaceparm fog \n fogparms ( 1 0 0 ) 64 }", &["x/red", "x/mist"]).build("a.map");
    let fog = built.node("fog_0");
    assert_near(fog.transform.transform_point3(Vec3::splat(0.5)), vec3(1.0, 1.0, 3.0));
    let material = fog.object.get("mesh").and_then(|mesh| mesh.as_object()?.get("material")?.as_object()).unwrap();
    assert_eq!(parameter(material, "depth").as_number(), Some(2.0));
}

#[test]
fn a_tile_takes_the_material_file_of_its_folder() {
    let disk = quake3("", &[]);
    disk.write("textures/x/red_nm.png", png([16, 16], &[128, 128, 255]));
    disk.write("textures/x/blue0.png", png([16, 16], &[3, 0, 0]));
    let file = "{ material x/red \n bump 2.5 \n { flare 1 } }\n{ material x/blue1 \n{ \n material x/blue \n { texture x/blue0 \n anim 2 4 } }";
    disk.write("materials/Farm.mat", file);
    for path in ["maps/farm/barn.map", "maps/city/barn.map"] {
        disk.write(path, level("UFO:AI", &[], &cubes(&["x/red", "x/blue", "x/blue1"], &[])));
    }
    let built = disk.build("maps/farm/barn.map");
    assert_eq!(material(&built, "x/red").get("normal_scale").and_then(Value::as_number), Some(2.5));
    assert_eq!(reds(parameter(material(&built, "x/blue"), "stage_2_texture")), [3, 2]);
    assert!(built.problems(Kind::NotShown)[0].contains("without its `flare`"));
    assert!(built.problems(Kind::BadScript)[0].contains("\"x/blue1\" is left out"));
    assert_eq!(material(&disk.build("maps/city/barn.map"), "x/blue").class, "StandardMaterial3D");
}
