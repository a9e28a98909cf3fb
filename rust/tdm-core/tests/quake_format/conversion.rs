use tdm_core::formats::tdm::Document;
use tdm_core::formats::{self, quake};
use tdm_core::host::Folder;
use tdm_core::map::Map;
use tdm_core::options::{Bake, Options};
use tdm_core::pipeline::build;
use tdm_core::report::Report;
use tdm_core::scene::Node;

use crate::support::*;

/// Checks that a map saved as a `.tdm` builds the same nodes, triangles and texture coordinates.
pub fn check_converts(map: &Map) {
    let mut native = map.clone();
    assert_eq!(quake::make_native(&mut native), [""; 0]);
    let mut report = Report::default();
    let converted = formats::read(&Document::from_map(&native).to_binary(), "level.tdm", &mut report).unwrap();
    assert_eq!(report.problems(), []);
    let project = tempfile::tempdir().unwrap();
    // A .tdm holds Godot's lights, which are not baked by default.
    let options = Options { bake: Bake::Off, ..Options::default() };
    let [before, after] = [map, &converted]
        .map(|map| build(map, "res://level", &Folder::new(project.path()), &options, &mut Report::default()).unwrap());
    let placed = |root: &Node| {
        root.walk().map(|node| (node.name.clone(), node.object.class.clone(), node.transform)).collect::<Vec<_>>()
    };
    assert!(placed(&before.root) == placed(&after.root));
    let surfaces =
        |root: &Node| root.walk().filter_map(Node::mesh).flat_map(|mesh| mesh.surfaces.clone()).collect::<Vec<_>>();
    let (before, after) = (surfaces(&before.root), surfaces(&after.root));
    assert!(!before.is_empty() && before.len() == after.len());
    for (before, after) in before.iter().zip(&after) {
        assert_eq!((&before.name, &before.triangles), (&after.name, &after.triangles));
        assert!(before.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()));
        assert!(before.vertices == after.vertices, "{}", before.name);
    }
}

fn brush_def(material: &str) -> String {
    let side = format!("( ( 0.01 0.002 0.5 ) ( 0 0.03 0.25 ) ) {material} 0 0 0");
    format!("{{\nbrushDef\n{}}}\n", cube_at(512.0, &side, &side))
}

#[test]
fn every_kind_of_content_converts() {
    let line = |x| [[x, 0.0, 200.0], [x, 32.0, 264.0], [x, 64.0, 200.0]];
    let water = cube_at(128.0, "liquids/a 3 4 30 2 1", "common/nodraw 0 0 0 1 1");
    let shapes = stone(0.0) + &water + &brush_def("base/b") + &patch(&[&line(0.0), &line(8.0), &line(16.0)]);
    let others =
        entity("light_globe", "origin=1 2 3|mangle=10 -20 0", "") + &entity("info_player_coop", "angle=90", "");
    let mut map = read(&(entity("worldspawn", "_sunlight=200", &shapes) + &others));
    check_converts(&map);
    quake::make_native(&mut map);
    let [lamp, spawn] = entities(&map)[..] else { panic!() };
    assert_eq!([&lamp.classname, &lamp.properties["tdm_original_classname"]], ["light_spot", "light_globe"]);
    assert_eq!((lamp.angles.to_array(), &*spawn.classname), ([-20.0, 190.0, 0.0], "info_player_coop"));
}

#[test]
fn the_brush_of_a_counter_stays_unseen() {
    check_converts(&read(&(world(&stone(0.0)) + &entity("trigger_counter", "targetname=a", &stone(128.0)))));
}

fn built(map: &Map) -> (Node, Report) {
    let (project, mut report) = (tempfile::tempdir().unwrap(), Report::default());
    (build(map, "res://level", &Folder::new(project.path()), &Options::default(), &mut report).unwrap().root, report)
}

#[test]
fn a_file_that_was_converted_with_no_name_stem_keeps_its_names() {
    let map = read(&entity("func_platform", "tdm_original_classname=func_plat", &stone(0.0)));
    assert!(built(&map).0.walk().any(|node| node.name.starts_with("func_platform_")));
}

#[test]
fn untextured_faces_and_omitted_brushes_build_with_no_warning() {
    let text = world(&cube("__TB_empty 0 0 0 1 1")) + &entity("func_detail", "_omitbrushes=1", &stone(0.0));
    assert_eq!(built(&read(&text)).1.problems(), []);
}

#[test]
fn a_texture_in_both_repeats_and_texels_is_named() {
    let losses = quake::make_native(&mut read(&world(&(stone(0.0) + &brush_def("Stone")))));
    assert!(matches!(&losses[..], [loss] if loss.contains("\"Stone\"")));
}
