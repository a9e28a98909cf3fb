//! Sequences, liquids, flowing faces, skies and fog, and where a WAD's pixels are stored.

use std::fs;

use tdm_core::scene::Object;
use xtask::game_files::{palette, png, wad};
use xtask::quake::{self, block, flagged, room};

use crate::importing::Disk;
use crate::project::*;

const OWN: &str = "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n";

pub fn level(game: &str, keys: &[(&str, &str)], brushes: &[String]) -> String {
    format!("// Game: {game}\n{}", quake::entity("worldspawn", keys, brushes))
}

/// A cube for each name, with these flags if there are any.
pub fn cubes(names: &[&str], flags: &[[u32; 3]]) -> Vec<String> {
    let cube = |(index, name): (usize, &&str)| {
        let (min, max) = ([index as i32 * 64, 0, 0], [index as i32 * 64 + 32, 32, 32]);
        flags.get(index).map_or_else(|| block(min, max, name), |&flags| flagged(min, max, name, flags))
    };
    names.iter().enumerate().map(cube).collect()
}

pub fn material<'a>(built: &'a Built, name: &str) -> &'a Object {
    let surface = surfaces(&built.root).into_iter().find(|surface| surface.name == name);
    surface.unwrap_or_else(|| panic!("no {name}")).material.as_object().unwrap()
}

pub fn parameter<'a>(material: &'a Object, name: &str) -> &'a Value {
    material.get(&format!("shader_parameter/{name}")).unwrap_or(&Value::Nil)
}

/// Whether the material's shader turns on this part of ours.
pub fn has(material: &Object, part: &str) -> bool {
    let code = material.get("shader").and_then(|shader| shader.as_object()?.get("code")?.as_text());
    code.is_some_and(|code| code.contains(&format!("#define {part}\n")))
}

/// The red of the first pixel of each layer of a texture array.
pub fn reds(array: &Value) -> Vec<u8> {
    let Some(Value::Array(images)) = array.as_object().unwrap().get("_images") else { panic!("no layers") };
    let data = images.iter().map(|image| image.as_object().unwrap().get("data").unwrap().get("data").unwrap());
    data.map(|data| if let Value::Bytes(bytes) = data { bytes[0] } else { panic!("no pixels") }).collect()
}

fn quake_project(textures: &[(&str, [u8; 2])]) -> Project {
    Project::default().file("palette.lmp", palette()).file("a.wad", wad("WAD2", textures))
}

fn in_quake(project: Project, keys: &[(&str, &str)], brushes: &[String]) -> Built {
    project.file("a.map", level("Quake", &[&[("wad", "a.wad")], keys].concat(), brushes)).build_file("a.map")
}

#[test]
fn a_frame_brings_its_sequence_up_to_the_first_gap_and_the_alternate_one() {
    let frames =
        [("+0a", [1; 2]), ("+1a", [2; 2]), ("+2A", [230; 2]), ("+4a", [4; 2]), ("+aa", [5; 2]), ("+0b", [6; 2])];
    let built = in_quake(quake_project(&frames), &[], &cubes(&["+1a", "+Aa", "+0b", "+4a"], &[]));
    let (usual, alternate) = (material(&built, "+1a"), material(&built, "+Aa"));
    assert_eq!(reds(parameter(usual, "albedo_frames")), [1, 2, 230, 5]);
    assert_eq!(reds(parameter(usual, "emission_frames")), [0, 0, 230, 0]);
    assert_eq!(parameter(usual, "sequences"), &Value::Vector4i([0, 3, 3, 1].into()));
    assert_eq!(parameter(usual, "frame_rate").as_number(), Some(5.0));
    assert_eq!(reds(parameter(alternate, "albedo_frames")), [5, 1, 2, 230]);
    assert!(["+0b", "+4a"].iter().all(|name| material(&built, name).class == "StandardMaterial3D"));
    assert_eq!(built.report.problems(), []);
}

#[test]
fn frames_may_be_images_of_different_sizes_and_half_life_shows_them_faster() {
    let disk = Disk::new();
    disk.write("textures/+0a.png", png([8, 8], &[10, 0, 0]));
    disk.write("textures/+1a.png", png([2, 4], &[20, 0, 0, 255]));
    disk.write("a.map", level("Half-Life", &[], &cubes(&["+0a"], &[])));
    let built = disk.build("a.map");
    assert_eq!(reds(parameter(material(&built, "+0a"), "albedo_frames")), [10, 20]);
    assert_eq!(parameter(material(&built, "+0a"), "frame_rate").as_number(), Some(10.0));
}

#[test]
fn a_liquid_warps_from_both_sides_and_keeps_its_alpha() {
    let built = in_quake(quake_project(&[("*water", [1, 2])]), &[("_wateralpha", "0.5")], &cubes(&["*water"], &[]));
    let water = material(&built, "*water");
    assert!(has(water, "WARP") && has(water, "TRANSLUCENT") && !has(water, "FLOW"));
    assert_eq!(parameter(water, "base_albedo_color"), &Value::Color([1.0, 1.0, 1.0, 0.5]));
}

#[test]
fn the_projects_own_materials_stand_still() {
    let project = || quake_project(&[("+0a", [1; 2]), ("+1a", [2; 2]), ("*water", [3; 2])]);
    let faces = cubes(&["+0a", "*water"], &[]);
    let built = in_quake(project().file("textures/+0a.tres", OWN).file("textures/water.tres", OWN), &[], &faces);
    assert_eq!(surfaces(built.world())[0].material.as_path(), Some("res://textures/+0a.tres"));
    assert_eq!(material(&built, "*water").class, "StandardMaterial3D");

    let toon = project().file("toon.tres", format!("{OWN}diffuse_mode = 3\n"));
    let built = in_quake(toon.options(|options| options.default_material = "res://toon.tres".into()), &[], &faces);
    assert_eq!(material(&built, "+0a").get("diffuse_mode"), Some(&3.into()));
    assert!(built.problems(Kind::NotShown)[0].contains("stand still"));
}

#[test]
fn a_surface_that_flowing_splits_off_comes_after_all_the_others() {
    let project = Project::default().image("textures/a.png", 8, 8).image("textures/b.png", 8, 8);
    let faces = cubes(&["a", "a", "b"], &[[1, 0, 0], [1, 0x40, 0], [1, 0x48, 0]]);
    let built = project.file("a.map", level("Quake 2", &[], &faces)).build_file("a.map");
    let flow = |surface: &Surface| parameter(surface.material.as_object().unwrap(), "flow").clone();
    let found = Vec::from_iter(surfaces(built.world()).into_iter().map(|it| (it.name.as_str(), flow(it))));
    assert_eq!(found, [("a", Value::Nil), ("b", vec2(-0.5, 0.0).into()), ("a", vec2(-1.6, 0.0).into())]);
}

fn under_a_sky(sky: &str) -> Vec<String> {
    let mut walls = room([0; 3], [128; 3], "dev/grey");
    walls[5] = block([-16, -16, 128], [144, 144, 144], sky);
    walls
}

#[test]
fn a_sky_is_a_last_node_that_holds_the_faces_which_can_be_seen_from_inside() {
    let project = || quake_project(&[("sky4", [0, 9])]);
    let (built, open) =
        (in_quake(project(), &[], &under_a_sky("sky4")), in_quake(project(), &[], &under_a_sky("sky5")));
    let (sky, others) = built.world().children.split_last().unwrap();
    let names = |nodes: &[Node]| Vec::from_iter(nodes.iter().map(|node| node.name.clone()));
    assert_eq!((sky.name.as_str(), names(others)), ("sky", names(&open.world().children)));
    assert!(has(material(&built, "sky4"), "LAYERS") && sky.object.get("cast_shadow") == Some(&0.into()));
    assert_close(area(&triangles(sky)), 25.0);
    assert!(triangles(sky).iter().all(|&[a, b, c]| a.y == 4.0 && (c - a).cross(b - a).y < 0.0));
    assert_eq!(open.report.problems(), []);
    for keys in [("environment", "0"), ("sky_top_color", "0 0 0")] {
        assert!(in_quake(project(), &[keys], &under_a_sky("sky4")).root.at("worldspawn/sky").is_none());
    }
}

#[test]
fn a_sky_box_is_found_where_each_game_keeps_it() {
    for (game, key, start) in
        [("Quake", "sky", "gfx/env/dusk_"), ("Quake 2", "sky", "env/dusk"), ("Half-Life", "skyname", "gfx/env/DUSK")]
    {
        let build = |sides: &[&str]| {
            let project =
                sides.iter().fold(Project::default(), |all, side| all.image(&format!("{start}{side}.tga"), 4, 4));
            project.file("a.map", level(game, &[(key, "dusk")], &under_a_sky("sky1"))).build_file("a.map")
        };
        let built = build(&["rt", "lf", "bk", "ft", "up", "dn"]);
        assert_eq!(parameter(material(&built, "sky1"), "box_up").as_path(), Some(&*format!("res://{start}up.tga")));
        let built = build(&["rt", "lf"]);
        assert!(
            built.problems(Kind::NotShown)[0].contains("bk\" is missing") && built.root.at("worldspawn/sky").is_none()
        );
    }
}

#[test]
fn quakes_fog_adds_an_environment_and_no_sun() {
    let fogged = |value| in_quake(quake_project(&[]), &[("_fog", value)], &cubes(&["dev/grey"], &[]));
    let built = fogged("0.05 0.2 0.2 0.2");
    let environment = built.node("environment").object.get("environment").unwrap().as_object().unwrap();
    let [end, curve] =
        ["fog_depth_end", "fog_depth_curve"].map(|key| environment.get(key).unwrap().as_number().unwrap());
    for units in [200.0, 600.0, 1200.0, 2000.0] {
        let step = f64::min(units / 32.0 / end, 1.0);
        let (ours, quakes) =
            ((step * step * (3.0 - 2.0 * step)).powf(curve), 1.0 - (-(units * 0.05 / 64.0f64).powi(2)).exp());
        assert!((ours - quakes).abs() < 0.04, "{ours} and {quakes} at {units}");
    }
    assert!(built.root.at("sun").is_none());
    assert!(["1", "thick", "0 1 1 1"].iter().all(|value| fogged(value).root.at("environment").is_none()));
}

#[test]
fn a_wads_pixels_are_stored_once_beside_the_scenes() {
    let disk = Disk::new();
    let import = |names: &[&str]| {
        let cubes =
            names.iter().zip(2..).map(|(name, id)| cuboid(id as u64, [id * 64, 0, 0], [id * 64 + 8, 8, 8], name));
        disk.write("a.tdm", with(map(cubes), json!({"properties": {"wad": "a.wad"}})).to_string());
        assert_eq!(disk.report().problems(), []);
        let files = fs::read_dir(disk.folder.path().join(".godot")).unwrap().map(|file| file.unwrap().path());
        let has_pixels = |file: &_| fs::read(file).unwrap().windows(24).any(|row| row == [1, 2, 77].repeat(8));
        Vec::from_iter(files.filter(has_pixels))
    };
    disk.write("a.wad", wad("WAD3", &[("moss", [77, 3]), ("same", [77, 3]), ("other", [4, 5])]));
    let [image] = &import(&["moss"])[..] else { panic!("the pixels are in one file") };
    assert_eq!((image.extension().unwrap().to_str(), disk.is_stale()), (Some("res"), false));
    assert_eq!(import(&["other", "same"]), std::slice::from_ref(image));
    fs::write(image, "").unwrap();
    assert!(disk.is_stale());
    assert_eq!((import(&["other", "same"]), disk.is_stale()), (vec![image.clone()], false));
}
