//! The games' own images, and the archives that hold them.

use std::fs;

use tdm_core::assets::game_files::GameFiles;
use tdm_core::host::{Archive, Folder, Host};
use tdm_core::scene::Object;
use xtask::game_files::{field, pak, palette, pcx, pk3, png, wal, words};
use xtask::quake;

use crate::importing::Disk;
use crate::project::*;

/// A project whose map `a.tdm` has a cube of each material.
fn showing(materials: &[&str]) -> Disk {
    let disk = Disk::new();
    let cubes = (2..).zip(materials).map(|(id, name)| cuboid(id as u64, [id * 64, 0, 0], [id * 64 + 32, 32, 32], name));
    disk.write("a.tdm", map(cubes).to_string());
    disk
}

fn surface<'a>(built: &'a Built, name: &str) -> &'a Surface {
    surfaces(built.world()).into_iter().find(|surface| surface.name == name).unwrap()
}

fn material<'a>(built: &'a Built, name: &str) -> &'a Object {
    surface(built, name).material.as_object().unwrap()
}

/// The width, and the first bytes, of a texture that the scene holds.
pub fn pixels(material: &Object, slot: &str, count: usize) -> (f64, Vec<u8>) {
    let texture = material.get(&format!("{slot}_texture")).unwrap().as_object().unwrap();
    let image = texture.get("image").unwrap().as_object().unwrap().get("data").unwrap();
    let Some(Value::Bytes(data)) = image.get("data") else { panic!("{image:?}") };
    (image.get("width").unwrap().as_number().unwrap(), data[..count].into())
}

#[test]
fn wal_and_pcx_are_decoded_and_a_wal_takes_the_games_palette() {
    let disk = showing(&["e1/wall", "sign"]);
    disk.write("textures/e1/WALL.wal", wal([16, 8], 40, [0; 3]));
    // A run of two, a single pixel and the padding. Then a colour that has to be written as a run.
    disk.write("textures/sign.pcx", pcx([3, 2], &[0xC2, 5, 9, 0, 0xC4, 200]));
    assert_eq!(disk.build("a.tdm").problems(Kind::MissingColormap).len(), 1);

    disk.write("pics/colormap.pcx", pcx([2, 1], &[0, 0]));
    let built = disk.build("a.tdm");
    assert_eq!(built.report.problems(), []);
    assert_eq!(pixels(material(&built, "e1/wall"), "albedo", 3), (16.0, vec![40, 215, 7]));
    assert_eq!(pixels(material(&built, "sign"), "albedo", 12).1, [5, 250, 7, 5, 250, 7, 9, 246, 7, 200, 55, 7]);
}

#[test]
fn ufo_siblings_become_a_normal_map_with_green_down_a_glow_and_a_highlight() {
    let disk = showing(&["ufo", "godot"]);
    for name in ["ufo", "ufo_nm", "ufo_sm", "godot", "godot_nm", "godot_normal", "godot_gm"] {
        disk.write(&format!("textures/{name}.png"), png([4, 4], &[1, 2, 3]));
    }
    disk.write("textures/ufo_gm.png", png([4, 4], &[255, 100, 0, 51]));
    let built = disk.build("a.tdm");
    let file = |name, slot: &str| material(&built, name).get(&format!("{slot}_texture"))?.as_path();
    assert_eq!(file("ufo", "normal"), Some("res://textures/ufo_nm.png"));
    assert_eq!(file("ufo", "clearcoat"), Some("res://textures/ufo_sm.png"));
    assert_eq!(pixels(material(&built, "ufo"), "emission", 3).1, [51, 20, 0]);
    assert_eq!(file("godot", "normal"), Some("res://textures/godot_normal.png"));
    assert_eq!(file("godot", "emission"), Some("res://textures/godot_gm.png"));

    let tangents = |name| Vec::from_iter(surface(&built, name).vertices.iter().map(|it| it.tangent.as_tangent()));
    for (ufo, godot) in tangents("ufo").into_iter().zip(tangents("godot")) {
        assert_near(ufo.0, godot.0);
        assert_eq!(ufo.1, -godot.1);
    }
}

#[test]
fn a_loose_image_wins_over_an_archives_and_a_later_archive_over_an_earlier_one() {
    let disk = showing(&["Base/Wall", "floor", "trim", "old"]);
    let [red, blue] = [[255, 0, 0], [0, 0, 255]].map(|color| png([8, 8], &color));
    disk.write("games/q/pak0.pk3", pk3(&[("textures/base/wall.png", &red), ("textures/floor.png", &red)]));
    disk.write("games/q/PAK1.PK3", pk3(&[(r"Textures\BASE\wall.png", &blue), ("textures/trim.png", &blue)]));
    let (old, colors) = (wal([8, 8], 3, [0; 3]), pcx([2, 1], &[0, 0]));
    disk.write("old.pak", pak(&[("textures/old.wal", &old), ("pics/colormap.pcx", &colors)]));
    disk.write("textures/trim.png", &red);
    let files = || Vec::from_iter(Folder::new(disk.folder.path()).files_below("res://"));
    let (before, built) = (files(), disk.build("a.tdm"));
    assert_eq!(built.report.problems(), []);
    let color = |name| pixels(material(&built, name), "albedo", 3).1;
    assert_eq!(["Base/Wall", "floor", "old"].map(color), [[0, 0, 255], [255, 0, 0], [3, 252, 7]]);
    assert_eq!(material(&built, "trim").get("albedo_texture").unwrap().as_path(), Some("res://textures/trim.png"));
    assert_eq!(files(), before);
}

#[test]
fn doom_3s_archives_give_a_texture_and_its_normal_map() {
    let disk = showing(&["base/wall", "base/floor"]);
    let [red, blue, flat] = [[255, 0, 0], [0, 0, 255], [128, 128, 255]].map(|color| png([8, 8], &color));
    let first = [
        ("textures/base/wall_d.png", &red[..]),
        ("textures/base/wall_local.png", &flat),
        ("textures/base/floor_d.png", &red),
    ];
    disk.write("base/pak000.pk4", pk3(&first));
    disk.write("base/PAK001.PK4", pk3(&[("textures/base/floor_d.png", &blue)]));
    let built = disk.build("a.tdm");
    assert_eq!(built.report.problems(), []);
    let color = |name| pixels(material(&built, name), "albedo", 3).1;
    assert_eq!(["base/wall", "base/floor"].map(color), [[255, 0, 0], [0, 0, 255]]);
    let has_normals = |name| material(&built, name).get("normal_texture").is_some();
    assert_eq!(["base/wall", "base/floor"].map(has_normals), [true, false]);
}

#[test]
fn a_folder_is_listed_across_loose_files_and_archives() {
    let disk = Disk::new();
    disk.write("base/scripts/a.shader", "loose");
    disk.write("base/pak0.pk3", pk3(&[("scripts/A.shader", b"packed"), ("scripts/b.shader", b"0"), ("c.shader", b"")]));
    disk.write("base/pak1.pak", pak(&[("scripts/b.shader", b"1"), ("scripts/b.txt", b"")]));
    let host = Folder::new(disk.folder.path());
    let paths = GameFiles::new(&host, "res://base/maps/a.map", "res://textures").list("scripts", &["shader"]);
    assert_eq!(Vec::from_iter(paths.iter().map(|path| host.read(path).unwrap())), [&b"loose"[..], b"1"]);
}

#[test]
fn a_map_is_stale_once_an_archive_changes_what_it_uses_and_not_before() {
    let disk = showing(&["wall"]);
    let archive = |red, other: &[u8]| pk3(&[("textures/wall.png", &png([8, 8], &[red, 0, 0])), ("other", other)]);
    assert!(disk.report().has(Kind::MissingMaterial));
    disk.write("game/pak0.pk3", archive(1, b"a"));
    assert!(disk.is_stale());
    assert_eq!(disk.report().problems(), []);
    disk.write("game/pak0.pk3", archive(1, b"b"));
    assert!(!disk.is_stale());
    disk.write("game/pak0.pk3", archive(2, b"b"));
    assert!(disk.is_stale());
    disk.report();
    fs::remove_file(disk.folder.path().join("game/pak0.pk3")).unwrap();
    assert!(disk.is_stale());
}

#[test]
fn a_damaged_archive_or_image_costs_only_itself() {
    let disk = showing(&["good", "cut", "huge"]);
    let (good, mut huge) = (png([8, 8], &[9; 3]), wal([1, 1], 0, [0; 3]));
    huge[32..36].copy_from_slice(&8193u32.to_le_bytes());
    let whole = pk3(&[("textures/good.png", &good), ("textures/cut.png", &good[..50]), ("textures/huge.wal", &huge)]);
    disk.write("pak1.pk3", &whole[..whole.len() - 30]);
    disk.write("pak2.pak", "version https://git-lfs.github.com/spec/v1\n");
    disk.write("pak0.pk3", whole);
    let built = disk.build("a.tdm");
    assert_eq!(pixels(material(&built, "good"), "albedo", 3).1, [9; 3]);
    let problems = [built.problems(Kind::BadArchive), built.problems(Kind::BadImage)].concat();
    let expected = [
        "res://pak2.pak: not a usable archive: this is a Git LFS pointer",
        "res://pak1.pk3: not a usable archive: it is cut off",
        "res://pak0.pk3/textures/cut.png: not a usable image",
        "res://pak0.pk3/textures/huge.wal: not a usable image: it is 8193 x 1 pixels",
    ];
    assert_eq!(built.report.problems().len(), expected.len());
    assert!(problems.iter().zip(expected).all(|(problem, start)| problem.starts_with(start)), "{problems:#?}");
}

#[test]
fn no_path_leaves_an_archive_and_its_sizes_are_checked() {
    let open = |bytes: Vec<u8>| Archive::open(bytes.clone(), bytes.len() as u64);
    let files = ["../up", "a/../../up", r"..\up", "C:/drive", "/a/./b"].map(|path| (path, &b"x"[..]));
    for archive in [pak(&files), pk3(&files)].map(|bytes| open(bytes).unwrap()) {
        assert_eq!([archive.list(""), archive.list("a/")], [["a/"], ["b"]]);
    }
    let with = |mut bytes: Vec<u8>, from_end: usize, number: u32| {
        let at = bytes.len() - from_end;
        bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
        open(bytes).and_then(|archive| archive.read("a")).unwrap_err().to_string()
    };
    let (pak, pk3) = (pak(&[("a", b"x")]), pk3(&[("a", &[0; 1000])]));
    assert_eq!(with(pak.clone(), 4, 1 << 27), "the archive is cut off");
    assert_eq!(with(pak.clone(), 4, (1 << 27) + 1), "it unpacks to more than 128 MiB");
    assert_eq!(with(pak, 69, 64 * 500_001), "it holds more than 500000 files");
    // The size in the list, which ends 22 bytes before the archive does.
    assert_eq!(with(pk3.clone(), 45, u32::MAX - 1), "it unpacks to more than 128 MiB");
    assert!(with(pk3, 45, 10).contains("size"));
}

#[test]
fn a_face_that_states_no_flags_has_those_of_its_wal() {
    const WATER: usize = 0x20;
    let (disk, colors) = (Disk::new(), pcx([2, 1], &[0, 0]));
    let [pool, void] = [[WATER, 0x10, 0], [0, 0x80, 0]].map(|flags| wal([8, 8], 1, flags));
    disk.write("pak0.pak", pak(&[("textures/e1/blue.wal", &pool), ("pics/colormap.pcx", &colors)]));
    disk.write("textures/e1/blue.png", png([8, 8], &[0, 0, 255]));
    disk.write("textures/e1/void.wal", void);
    let build = |brush: String| {
        disk.write("a.map", format!("// Game: Quake 2\n{}", quake::entity("worldspawn", &[], &[brush])));
        disk.build("a.map")
    };
    let pool = build(quake::block([0; 3], [32; 3], "E1/blue"));
    assert_eq!((pool.names("Area3D"), pool.report.problems()), (vec!["water"], &[][..]));
    assert!(collision_triangles(pool.world()).is_empty());

    let stated = build(quake::flagged([0; 3], [32; 3], "e1/blue", [1, 0, 0]));
    assert_eq!((stated.names("Area3D").len(), collision_triangles(stated.world()).len()), (0, 12));
    let void = build(quake::block([0; 3], [32; 3], "e1/void"));
    assert_eq!((triangles(void.world()).len(), collision_triangles(void.world()).len()), (0, 12));
}

#[test]
fn a_wad_takes_the_palette_inside_a_pak() {
    let disk = Disk::new();
    disk.write("id1/pak0.pak", pak(&[("gfx/palette.lmp", &palette())]));
    let texture = [field("wall", 16), words(&[8, 8, 40, 0, 0, 0]), vec![9; 64]].concat();
    let entry = [words(&[12, texture.len(), texture.len(), 0x44]), field("wall", 16)].concat();
    disk.write("a.wad", [b"WAD2".into(), words(&[1, 12 + texture.len()]), texture, entry].concat());
    disk.write("a.map", quake::entity("worldspawn", &[("wad", "a.wad")], &[quake::block([0; 3], [32; 3], "wall")]));
    assert_eq!(pixels(material(&disk.build("a.map"), "wall"), "albedo", 3).1, [9, 246, 7]);
}
