//! The games' own models, and `misc_model`.

use std::sync::Arc;

use tdm_core::formats::model::Model;
use tdm_core::host::{Folder, Host};
use tdm_core::scene::Object;
use tdm_core::untrusted::Request;
use xtask::game_files::{pak, palette, pk3, png};
use xtask::game_models::{md2, md3, mdl, tag_file};
use xtask::quake;

use crate::game_textures::pixels;
use crate::importing::Disk;
use crate::project::*;

/// A map of `game` with a `misc_model` for each list of keys, called `m0`, `m1` and so on.
fn level(game: &str, models: &[&[(&str, &str)]]) -> String {
    let model = |(index, keys): (usize, &&[(&str, &str)])| {
        quake::entity("misc_model", &[&[("targetname", &*format!("m{index}"))], *keys].concat(), &[])
    };
    let models = String::from_iter(models.iter().enumerate().map(model));
    format!("// Game: {game}\n{}{models}", quake::entity("worldspawn", &[], &[]))
}

fn build(disk: &Disk, game: &str, models: &[&[(&str, &str)]]) -> Built {
    disk.write("maps/a.map", level(game, models));
    disk.build("maps/a.map")
}

fn stored_surfaces(node: &Node) -> &[Value] {
    let mesh = node.object.get("mesh").unwrap().as_object().unwrap();
    let Some(Value::Array(surfaces)) = mesh.get("_surfaces") else { panic!("{mesh:?}") };
    surfaces
}

fn material(node: &Node, surface: usize) -> &Object {
    stored_surfaces(node)[surface].get("material").unwrap().as_object().unwrap()
}

/// Where the sheet's first corner is in the file's axes and units, given the transform of its node in the map.
fn first_corner(node: &Node, place: Affine3A) -> Vec3 {
    let Some(Value::Bytes(bytes)) = stored_surfaces(node)[0].get("vertex_data") else { panic!() };
    let [x, y, z] =
        place.transform_point3([0, 1, 2].map(|at| f32::from_le_bytes(bytes.as_chunks().0[at])).into()).into();
    vec3(z, x, y) * 32.0
}

fn shown<'a>(built: &'a Built, name: &str) -> (&'a Node, Vec3) {
    let entity = built.node(name);
    let model = entity.at("model").unwrap();
    (model, first_corner(model, entity.transform * model.transform))
}

#[test]
fn each_format_gives_the_same_sheet_in_every_frame() {
    let names = ["stand", "walk1", "walk2", "walk3"];
    let files =
        [md2(&["a"], &names), md3(&[["sheet", "a"]], &names), mdl(&[1], &names.each_ref().map(std::slice::from_ref))];
    for (format, file) in files.iter().enumerate() {
        let model = Model::parse(file).unwrap();
        let [part] = &model.parts[..] else { panic!() };
        for frame in 0..4 {
            let (pose, x) = (part.pose(frame), 8.0 + 4.0 * frame as f32);
            let corners = part.triangles.as_flattened().iter().map(|&at| pose[at as usize].0.to_array());
            let [a, b, c, d] = [[x, 0.0, 32.0], [x, 16.0, 32.0], [x, 16.0, 0.0], [x, 0.0, 0.0]];
            assert_eq!(Vec::from_iter(corners), [a, b, c, a, c, d]);
            pose.iter().for_each(|(_, normal)| assert_near(*normal, Vec3::X));
        }
        let back = if format == 2 { 4.0 } else { 0.0 };
        let pixels = part.triangles[1].map(|at| part.uvs[at as usize] * vec2(8.0, 4.0));
        assert_eq!(pixels, [vec2(0.5, 0.5), vec2(3.5, 3.5), vec2(0.5 + back, 3.5)]);
        assert_eq!(clips(&model), [("walk", 1..4, 10.0)]);
    }
}

fn clips(model: &Model) -> Vec<(&str, std::ops::Range<usize>, f32)> {
    model.clips.iter().map(|clip| (clip.name.as_str(), clip.frames.clone(), clip.rate)).collect()
}

#[test]
fn clips_come_from_frame_names_groups_or_an_anm_file() {
    let mut model = Model::parse(&md2(&[], &["pain101", "pain102", "pain201", "pain202", "a/b_1", "a/b_2"])).unwrap();
    assert_eq!(clips(&model), [("pain", 0..2, 10.0), ("pain_2", 2..4, 10.0), ("a_b", 4..6, 10.0)]);
    for newline in ["\n", "\r\n", "\r"] {
        model.read_clips(&["// name", "", "sway\t1  3 20 // slow", "dead 5 9 0"].join(newline)).unwrap();
        assert_eq!(clips(&model), [("sway", 1..4, 20.0), ("dead", 5..6, 10.0)]);
        assert_eq!(model.read_clips(&["a 0 1 1", "b 0"].join(newline)).unwrap_err().0, 2);
    }
    let model = Model::parse(&mdl(&[1], &[&["off"], &["flame1", "flame2"], &["out1"], &["out2"]])).unwrap();
    assert_eq!(clips(&model), [("flame", 1..3, 2.0), ("out", 3..5, 10.0)]);
    assert_eq!(model.numbered, [(0, None), (1, Some(0)), (3, None), (4, None)]);
}

/// An archive with a crate of two skins and three frames.
fn ufo_project() -> Disk {
    let disk = Disk::new();
    let (model, tags) = (md2(&[".red", "models/other/leaf.pcx"], &["a", "b", "c"]), tag_file(3));
    let (red, leaf) = (png([8, 4], &[255, 0, 0]), png([8, 4], &[0, 255, 0, 0]));
    let files = [("crate.md2", &model[..]), ("crate.anm", b"sway 1 2 4"), ("crate.tag", &tags), ("red.png", &red)];
    let files = files.map(|(name, content)| (format!("models/box/{name}"), content));
    disk.write("0models.pk3", pk3(&files.each_ref().map(|(path, content)| (path.as_str(), *content))));
    disk.write("models/other/leaf.png", leaf);
    disk
}

const CRATE: (&str, &str) = ("model", "models/box/Crate.md2");

#[test]
fn a_ufo_model_heeds_its_angles_scale_skin_frame_and_flags() {
    let turned =
        [CRATE, ("origin", "100 0 0"), ("angles", "0 90 0"), ("modelscale_vec", "2 1 3"), ("spawnflags", "258")];
    let models: [&[_]; 5] = [
        &[CRATE],
        &turned,
        &[CRATE, ("skin", "1"), ("frame", "2"), ("angles", "90 0 0")],
        &[CRATE, ("skin", "2"), ("frame", "-1"), ("anim", "run")],
        &[CRATE, ("anim", "sway")],
    ];
    let built = build(&ufo_project(), "UFO:AI", &models);
    let [plain, turned, leaf, wrong, swaying] = ["m0", "m1", "m2", "m3", "m4"].map(|name| shown(&built, name));
    assert_near(plain.1, vec3(8.0, 0.0, 32.0));
    assert_near(turned.1, vec3(100.0, 16.0, 96.0));
    assert_near(leaf.1, vec3(32.0, 0.0, -16.0));
    assert_eq!(pixels(material(plain.0, 0), "albedo", 3).1, [255, 0, 0]);
    assert_eq!(material(plain.0, 0).get("transparency"), None);
    assert_eq!(material(leaf.0, 0).get("albedo_texture").unwrap().as_path(), Some("res://models/other/leaf.png"));
    assert_eq!(material(leaf.0, 0).get("transparency"), Some(&Value::Int(2)));
    assert_eq!(swaying.0.at("AnimationPlayer").unwrap().object.get("autoplay"), Some(&"sway".into()));

    let mesh = |node: &Node| match node.object.get("mesh") {
        Some(Value::Resource(mesh)) => Arc::as_ptr(mesh),
        other => panic!("{other:?}"),
    };
    assert_eq!([mesh(turned.0), mesh(wrong.0)], [mesh(plain.0); 2]);
    assert_eq!((built.problems(Kind::BadValue).len(), built.report.problems().len()), (3, 3));

    let entity = built.node("m1");
    assert_eq!(entity.object.get("metadata/_td_levels"), Some(&Value::Int(2)));
    let body = entity.transform * entity.at("solid").unwrap().transform;
    assert_near(body.to_scale_rotation_translation().0, Vec3::ONE);
    let corners = hulls(entity)[0].1.iter().map(|&corner| body.transform_point3(corner) * 32.0);
    let (min, max) = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    assert!(
        min.abs_diff_eq(vec3(16.0, 0.0, 84.0), 0.4) && max.abs_diff_eq(vec3(16.0, 96.0, 100.0), 0.4),
        "{min} {max}"
    );
    assert_eq!(built.names("StaticBody3D"), ["worldspawn", "solid"]);
}

#[test]
fn a_model_with_a_tag_sits_on_its_target_and_moves_with_it() {
    let trunk = [CRATE, ("origin", "100 0 0"), ("anim", "sway")];
    let built =
        build(&ufo_project(), "UFO:AI", &[&trunk, &[CRATE, ("origin", "9 9 9"), ("target", "m0"), ("tag", "tag_top")]]);
    assert_eq!(built.report.problems(), []);
    let entity = built.node("m1");
    let [carrier, carried] = ["model", "model/carried"].map(|path| entity.at(path).unwrap());
    // The clip starts at frame 1, where the tag is at (4, 0, 32) and turns forward into left.
    assert_near(
        first_corner(carried, entity.transform * carrier.transform * carried.transform),
        vec3(104.0, 8.0, 64.0),
    );
    assert_eq!(carrier.at("AnimationPlayer").unwrap().object.get("autoplay"), Some(&"sway".into()));
}

#[test]
fn a_quake_3_model_has_a_material_for_each_surface_and_can_clip() {
    let disk = Disk::new();
    disk.write("models/lamp.md3", md3(&[["Post", "models/iron.tga"], ["bulb", "elsewhere/glass"]], &["a"]));
    disk.write("models/lamp_1.skin", "post,models/glass.tga\r\ntag_top,\r\n");
    ["iron", "glass"].iter().for_each(|name| disk.write(&format!("models/{name}.png"), png([2, 2], &[9; 4])));
    let lamp = ("model", "models/lamp.md3");
    let built = build(&disk, "Quake 3", &[&[lamp, ("modelscale", "2"), ("spawnflags", "2")], &[lamp, ("_skin", "1")]]);
    assert_eq!(built.report.problems(), []);
    let image = |name, surface| material(shown(&built, name).0, surface).get("albedo_texture").unwrap().as_path();
    let [iron, glass] = [Some("res://models/iron.png"), Some("res://models/glass.png")];
    assert_eq!([image("m0", 0), image("m0", 1), image("m1", 0), image("m1", 1)], [iron, glass, glass, glass]);
    assert_eq!(material(shown(&built, "m0").0, 0).get("transparency"), None);
    assert_close(area(&collision_triangles(built.node("m0"))), 2.0 * (32.0 * 64.0) / (32.0 * 32.0));
    assert!(built.node("m1").at("solid").is_none());
}

#[test]
fn a_shader_script_gives_a_quake_3_skin_its_holes_and_its_motion() {
    let disk = Disk::new();
    disk.write("palm.md3", md3(&[["leaves", "models/Leaf.tga"], ["sap", "models/sap"]], &["a"]));
    disk.write("models/green.png", png([2, 2], &[9; 4]));
    let leaf = "models/leaf\n{\ncull none\n{\nmap models/green.tga\nalphaFunc GE128\nrgbGen vertex\n}\n}\n";
    disk.write("scripts/a.shader", format!("{leaf}models/sap\n{{\n{{\nmap models/green.tga\ntcMod scroll 0 1\n}}\n}}"));
    let built = build(&disk, "Quake 3", &[&[("model", "palm.md3")]]);
    assert_eq!(built.report.problems(), []);
    let [leaves, sap] = [0, 1].map(|surface| material(shown(&built, "m0").0, surface));
    assert_eq!(["transparency", "cull_mode"].map(|name| leaves.get(name)), [Some(&Value::Int(2)); 2]);
    assert_eq!(sap.class, "ShaderMaterial");
}

#[test]
fn a_quake_model_takes_the_palette_pitches_up_and_plays_its_group() {
    let disk = Disk::new();
    let model = mdl(&[5, 230], &[&["off"], &["flame1", "flame2"]]);
    disk.write("id1/pak0.pak", pak(&[("progs/flame.mdl", &model), ("gfx/palette.lmp", &palette())]));
    let lit = [("mdl", "progs/flame.mdl"), ("frame", "1"), ("skin", "1")];
    let built = build(&disk, "Quake", &[&[("model", "progs/flame.mdl"), ("angles", "90 0 0")], &lit]);
    assert_eq!(built.report.problems(), []);
    let [off, lit] = ["m0", "m1"].map(|name| shown(&built, name));
    assert_near(off.1, vec3(-32.0, 0.0, 8.0));
    assert_eq!(pixels(material(off.0, 0), "albedo", 3), (8.0, vec![5, 250, 7]));
    assert_eq!(pixels(material(lit.0, 0), "emission", 3).1, [230, 25, 7]);
    assert_eq!([off, lit].map(|(node, _)| node.at("AnimationPlayer").is_some()), [false, true]);
}

#[test]
fn the_projects_scene_wins_and_an_imported_file_stays_with_its_importer() {
    let disk = Disk::new();
    let imports =
        [("ours", "tdm.model", "PackedScene"), ("scene", "other", "PackedScene"), ("mesh", "other", "ArrayMesh")];
    for (name, importer, class) in imports.into_iter().chain([("replaced", "tdm.model", "PackedScene")]) {
        disk.write(
            &format!("models/{name}.md2"),
            if importer == "other" { vec![] } else { md2(&[".a"; 2], &["a", "b"]) },
        );
        let import = format!("[remap]\nimporter=\"{importer}\"\ntype=\"{class}\"\n[params]\nunits_per_meter=64.0\n");
        disk.write(&format!("models/{name}.md2.import"), import);
    }
    disk.write("models/a.png", png([2, 2], &[9; 3]));
    disk.write("models/replaced.tscn", "");
    let models = ["ours", "scene", "mesh", "replaced"].map(|name| format!("models/{name}.md2"));
    let keys = models.each_ref().map(|model| [("model", model.as_str()), ("skin", "1"), ("frame", "1")]);
    let built = build(&disk, "UFO:AI", &keys.each_ref().map(|keys| &keys[..]));
    assert_eq!(built.report.problems(), []);
    let [ours, scene, mesh, replaced] = ["m0", "m1", "m2", "m3"].map(|name| built.node(name).at("model").unwrap());
    let instances = [ours, scene, replaced].map(|node| node.instance.as_deref().unwrap());
    assert_eq!(instances, ["res://models/ours.md2", "res://models/scene.md2", "res://models/replaced.tscn"]);
    assert_eq!(mesh.object.get("mesh").unwrap().as_path(), Some("res://models/mesh.md2"));
    assert_eq!(ours.object.properties, [("skin_number".into(), 1.into()), ("frame".into(), 1.into())]);
    assert_eq!(ours.transform, Affine3A::from_scale(Vec3::splat(2.0)));
}

#[test]
fn a_damaged_model_costs_only_itself_and_its_counts_are_checked_first() {
    let (disk, good) = (ufo_project(), md2(&[".gone"], &["a"]));
    let with = |at: usize, number: u32| [&good[..at], &number.to_le_bytes(), &good[at + 4..]].concat();
    let cases = [
        (good[..good.len() - 1].into(), "it is cut off"),
        (b"version https://git-lfs.github.com".into(), "Git LFS pointer"),
        (b"IDST0000".into(), "Half-Life"),
        (with(20, 257), "257 skins, and the limit is 256"),
        (with(24, 1), "a vertex that the model lacks"),
        (with(24, 8_000_001), "8000001 vertices in all its frames"),
        (with(32, 200_001), "200001 triangles"),
        (with(40, 4097), "4097 frames"),
        (with(good.len() - 56, f32::NAN.to_bits()), "a number that is not within"),
    ];
    for (file, cause) in cases {
        disk.write("bad.md2", file);
        let built = build(&disk, "UFO:AI", &[&[("model", "bad.md2")], &[("model", "bad.md2")], &[CRATE]]);
        let [problem] = built.report.problems() else { panic!("{:?}", built.report.problems()) };
        assert_eq!((problem.kind, &*problem.file, problem.count), (Kind::BadModel, "res://bad.md2", 1));
        assert!(problem.cause.contains(cause), "{problem}");
        assert_eq!(["m0", "m2"].map(|name| built.node(name).children.len()), [0, 1]);
    }
    disk.write("bad.md2", good);
    disk.write("bad.anm", "\nsway 1\n");
    disk.write("bad.tag", &tag_file(1)[..100]);
    let built = build(&disk, "UFO:AI", &[&[("model", "bad.md2")]]);
    let places = Vec::from_iter(built.report.problems().iter().map(|it| (it.kind, &*it.file, it.place.clone())));
    let (anm, tag) =
        ((Kind::BadModel, "res://bad.anm", Place::Line(2)), (Kind::BadModel, "res://bad.tag", Place::File));
    assert_eq!(places, [anm, tag, (Kind::MissingSkin, "res://bad.md2", Place::File)]);
    assert_near(shown(&built, "m0").1, vec3(8.0, 0.0, 32.0));
}

#[test]
fn a_loaded_map_gets_the_models_of_its_own_folder_and_none_of_the_games() {
    let (game, own) = (ufo_project(), Disk::new());
    game.write("secret.md2", md2(&[], &["a"]));
    own.write("pak0.pk3", pk3(&[("own.md2", &md2(&[".own"], &["a"])), ("own.png", &png([2, 2], &[9; 3]))]));
    #[cfg(unix)]
    std::os::unix::fs::symlink(game.folder.path().join("0models.pk3"), own.folder.path().join("link.pk3")).unwrap();
    own.write("a.map", level("UFO:AI", &[&[("model", "own.md2")], &[CRATE], &[("model", "secret.md2")]]));
    let (file, options) = (own.folder.path().join("a.map"), Ok(Options::default()));
    let host: &dyn Host = &Folder::new(game.folder.path());
    let (pieces, report) = Request { file, root: None, allowed: Vec::new(), options }.run(host, &|_, _| None);
    let nodes = pieces.unwrap().nodes;
    let shown = nodes.iter().filter(|(_, node)| node.name == "model").map(|(parent, _)| &nodes[*parent].1.name);
    assert_eq!(Vec::from_iter(shown), ["m0"]);
    assert!(report.has(Kind::MissingModel) && report.has(Kind::NotAllowed) && !report.has(Kind::MissingSkin));
}
