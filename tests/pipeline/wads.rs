//! Textures from WADs: where they are found, what they hold, and what damage costs.

use tdm_core::scene::Object;
pub use xtask::game_files::wad;

use crate::project::*;

/// Index `i` is `[i, 255 - i, 7]`.
fn palette() -> Vec<u8> {
    (0..=255).flat_map(|index| [index, 255 - index, 7]).collect()
}

fn plain(name: &str, index: u8) -> Vec<u8> {
    wad("WAD2", &[(name, [index; 2])])
}

fn quake_project() -> Project {
    Project::default().file("gfx/palette.lmp", palette())
}

fn level(key: &str, texture: &str) -> Json {
    with(map([cuboid(2, [0; 3], [32; 3], texture)]), json!({"properties": {"wad": key}}))
}

fn material(built: &Built) -> &Object {
    surfaces(built.world())[0].material.as_object().unwrap()
}

/// The bytes of an embedded texture, mipmaps included.
fn pixels<'a>(built: &'a Built, slot: &str) -> Option<&'a [u8]> {
    let image = material(built).get(slot)?.as_object()?.get("image")?.as_object()?;
    if let Value::Bytes(bytes) = image.get("data")?.get("data")? { Some(bytes) } else { None }
}

fn first_color(built: &Built) -> &[u8] {
    &pixels(built, "albedo_texture").unwrap()[..3]
}

fn repeats_across(built: &Built) -> f32 {
    surfaces(built.world())[0].vertices.iter().map(|vertex| vertex.uv.x.abs()).fold(0.0, f32::max)
}

fn messages(built: &Built) -> Vec<String> {
    built.report.problems().iter().map(ToString::to_string).collect()
}

#[test]
fn a_wad_is_found_by_its_file_name_however_the_key_writes_it() {
    for key in ["base.wad", r"I:\Quake\Dev\BASE.WAD", "/home/me/base.wad", " ;gone.wad; ../../../gfx/base.wad ;"] {
        for path in ["Base.wad", "textures/base.wad", "art/old/wads/base.WAD"] {
            let project = quake_project().file(path, plain("Wall", 9)).file("aaa.wad", plain("wall", 1));
            let built = project.build(level(key, "WALL"));
            assert_eq!((first_color(&built), messages(&built)), (&[9, 246, 7][..], vec![]), "{key} as {path}");
            assert_eq!(repeats_across(&built), 2.0);
        }
    }
}

#[test]
fn the_path_as_written_wins_then_the_first_wad_and_later_ones_are_not_read() {
    let project = quake_project().file("a.wad", plain("wall", 1)).file("gfx/a.wad", plain("wall", 2));
    let project = project.file("b.wad", plain("wall", 3)).json("level.tdm", level("gfx/a.wad;b.wad", "wall"));
    assert_eq!(first_color(&project.build_file("level.tdm"))[0], 2);
    assert_eq!(
        *project.reads.borrow(),
        ["res://level.tdm", "res://level.tdm.ids", "res://gfx/a.wad", "res://gfx/palette.lmp"]
    );
}

#[test]
fn other_wads_stand_in_only_for_an_absent_one() {
    let project = || {
        let project = quake_project().file("a.wad", plain("wall", 1)).file("dev_doom.wad", "PWAD");
        project.file("x/dev_old.wad", plain("wall", 2)).file("empty.wad", wad("WAD2", &[]))
    };
    let built = project().build(level("dev.wad", "wall"));
    assert_eq!((first_color(&built)[0], messages(&built)), (2, vec![]));
    assert_eq!(project().build(level("empty.wad", "wall")).problems(Kind::MissingMaterial).len(), 1);
    let said = messages(&project().build(level(r"c:\dev.wad;a.wad", "floor")));
    assert!(said.len() == 1 && said[0].contains("no dev.wad, so these textures are missing: floor."), "{said:?}");
}

#[test]
fn a_prefab_brings_its_own_wads() {
    let project = quake_project().file("kit/a.wad", plain("wall", 5)).json("kit/part.tdm", level("a.wad", "wall"));
    assert_eq!(first_color(&project.build(map([instance(2, "kit/part.tdm", [0; 3])])))[0], 5);
}

#[test]
fn the_projects_own_files_win_and_a_material_takes_the_wads_size() {
    let project = || quake_project().file("a.wad", plain("*water", 1));
    let built = project().image("textures/water.png", 32, 32).build(level("a.wad", "*water"));
    assert_eq!(material(&built).get("albedo_texture").unwrap().as_path(), Some("res://textures/water.png"));
    let own = || project().file("textures/water.tres", "[gd_resource type=\"StandardMaterial3D\"]\n[resource]");
    let built = own().build(level("a.wad", "*water"));
    assert_eq!(surfaces(built.world())[0].material.as_path(), Some("res://textures/water.tres"));
    assert_eq!(repeats_across(&built), 2.0);
    assert_eq!(messages(&own().build(level("gone.wad", "water"))), [""; 0]);
}

#[test]
fn without_a_palette_textures_are_grey_and_keep_their_size() {
    let project = || Project::default().file("a.wad", plain("wall", 9));
    for (project, cause) in [(project(), "has no palette.lmp"), (project().file("Palette.LMP", "lfs"), "3 bytes")] {
        let built = project.build(level("a.wad", "wall"));
        let (said, color) = (messages(&built), first_color(&built));
        assert!(said.len() == 1 && said[0].starts_with("res://a.wad") && said[0].contains(cause), "{said:?}");
        assert!(color[0] == color[1] && color[1] == color[2] && repeats_across(&built) == 2.0);
    }
}

#[test]
fn the_projects_palette_comes_before_an_addons_and_before_one_inside_the_wad() {
    let lump = [b"WAD2\x02\0\0\0".as_slice(), &990u32.to_le_bytes(), &plain("wall", 9)[12..222], &[50; 768]].concat();
    let entry = [&222u32.to_le_bytes()[..], &[0; 8], b"\x40\0\0\0PALETTE", &[0; 9]].concat();
    let project = || Project::default().file("a.wad", [&lump, &entry, &plain("wall", 9)[222..]].concat());
    assert_eq!(first_color(&project().build(level("a.wad", "wall"))), [50; 3]);
    let project = project().file("addons/palette.lmp", [0; 768]).file("id1/gfx/palette.lmp", palette());
    assert_eq!(first_color(&project.build(level("a.wad", "wall"))), [9, 246, 7]);
}

#[test]
fn only_quakes_last_32_colours_glow() {
    let build =
        |magic, halves| quake_project().file("a.wad", wad(magic, &[("lamp", halves)])).build(level("a.wad", "lamp"));
    let lamp = build("WAD2", [223, 224]);
    assert_eq!(pixels(&lamp, "emission_texture").unwrap()[21..27], [0, 0, 0, 224, 31, 7]);
    assert_eq!(material(&lamp).get("emission_enabled"), Some(&true.into()));
    assert_eq!(pixels(&build("WAD2", [0, 223]), "emission_texture"), None);
    let half_life = build("WAD3", [230, 224]);
    assert_eq!((first_color(&half_life), pixels(&half_life, "emission_texture")), (&[1, 2, 230][..], None));
}

#[test]
fn a_cut_out_has_only_its_solid_colour_at_every_mip_level() {
    for (magic, solid) in [("WAD2", [9, 246, 7]), ("WAD3", [1, 2, 9])] {
        let built = quake_project().file("a.wad", wad(magic, &[("{net", [9, 255])])).build(level("a.wad", "{net"));
        let texels = pixels(&built, "albedo_texture").unwrap().as_chunks::<4>().0;
        assert_eq!((texels.len(), texels[7][3], texels[8][3]), (128 + 32 + 8 + 2 + 1, 255, 0));
        assert!(texels.iter().all(|texel| texel[..3] == solid));
        assert_eq!(pixels(&built, "emission_texture"), None);
    }
}

#[test]
fn a_wad_cut_off_anywhere_is_named_once() {
    let whole = wad("WAD3", &[("wall", [1, 2])]);
    for length in (0..whole.len()).step_by(7) {
        let said = messages(&Project::default().file("a.wad", &whole[..length]).build(level("a.wad", "wall")));
        assert!(said.len() == 1 && said[0].starts_with("res://a.wad: not a usable WAD"), "{said:?}");
    }
}

#[test]
fn a_damaged_number_gives_a_texture_no_larger_than_the_file_or_a_message() {
    let whole = wad("WAD3", &[("{net", [1, 255])]);
    let headers = (4..52).chain(220..224).chain(whole.len() - 32..whole.len() - 16);
    for at in headers.step_by(2) {
        for number in [0, 1, 41, 8192, i32::MAX, -1] {
            let mut bytes = whole.clone();
            bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
            let built = quake_project().file("a.wad", bytes).build(level("a.wad", "{net"));
            let size = pixels(&built, "albedo_texture").unwrap().len();
            assert!(size <= 8 * whole.len() || messages(&built).len() == 1, "{number} at {at}");
        }
    }
}

#[test]
fn textures_that_share_their_pixels_cannot_multiply_the_file() {
    let numbers = |numbers: &[u32]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let mut bytes = [b"WAD2".into(), numbers(&[20, 4148, 0, 0, 0, 0, 64, 64, 40, 0, 0, 0]), vec![1; 4096]].concat();
    (0..20).for_each(|n| bytes.extend([numbers(&[12, 0, 0, 0x44]), format!("t{n:02}{:\0<13}", "").into()].concat()));
    let cubes = map((0..20).map(|n| cuboid(n as u64 + 2, [n * 64, 0, 0], [n * 64 + 8, 8, 8], &format!("t{n:02}"))));
    let built = quake_project().file("a.wad", bytes).build(with(cubes, json!({"properties": {"wad": "a.wad"}})));
    assert_eq!(built.problems(Kind::BadWad).len(), 16);
}

#[test]
fn an_extracted_material_is_the_plain_one_at_a_path_where_it_is_found() {
    let faces = ["*Water", "own", "absent", "../dev/grey"].into_iter().zip(2..);
    let level = map(faces.map(|(name, id)| cuboid(id, [0; 3], [32; 3], name)));
    let file = "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n";
    let project = quake_project().file("a.wad", plain("*water", 3)).file("textures/own.tres", file);
    let project = project.json("level.tdm", with(level, json!({"properties": {"wad": "a.wad"}})));
    let generated =
        |project: &Project| tdm_core::editors::materials::generated("res://level.tdm", project, &project.options);
    let [water] = &generated(&project)[..] else { panic!("one material is generated") };
    assert!(water.material.as_object().unwrap().get("albedo_texture").is_some());
    assert_eq!(water.path, "res://textures/star_Water.tres");
    assert!(generated(&project.file("textures/star_Water.tres", file)).is_empty());
}
