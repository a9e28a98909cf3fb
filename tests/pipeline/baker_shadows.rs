//! What casts a shadow into a bake, and what images and per-texture settings do to it.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use tdm_core::options::Bake;
use xtask::quake::{self, block};

use crate::baker::{assert_within, light_at, on_floor, physical};
use crate::project::*;

/// A floor that an even lamp gives 100, under a slab at a height of 64 that belongs to an entity with these keys.
fn under_slab(class: &str, keys: &[(&str, &str)]) -> Built {
    let lamp = [("origin", "0 0 4096"), ("delay", "3"), ("light", "200"), ("_anglescale", "0")];
    let text = quake::entity("worldspawn", &[], &[block([-256, -256, -16], [256, 256, 0], "dev/grey")])
        + &quake::entity(class, keys, &[block([-64, -64, 64], [64, 64, 72], "dev/grey")])
        + &quake::entity("light", &lamp, &[]);
    Project::default().file("level.map", text).build_file("level.map")
}

#[test]
fn scenery_casts_shadows_and_what_moves_does_not_unless_a_key_says_otherwise() {
    let cases: [(&str, &[_], f32); 10] = [
        ("func_group", &[], 0.0),
        ("func_group", &[("_shadow", "-1")], 100.0),
        ("func_detail", &[], 0.0),
        ("func_detail", &[("_shadow", "-1")], 100.0),
        ("func_detail", &[("cast_shadow", "off")], 100.0),
        ("func_detail", &[("gi_mode", "dynamic")], 100.0),
        ("func_door", &[], 100.0),
        ("func_door", &[("_shadow", "1")], 0.0),
        ("func_door", &[("_shadowself", "1")], 100.0),
        ("func_door", &[("_shadowworldonly", "1")], 0.0),
    ];
    for (class, keys, expected) in cases {
        let light = on_floor(&under_slab(class, keys), 0.0, 0.0);
        assert!((light - expected).abs() < 1.0, "{light} under a {class} with {keys:?}");
    }
}

#[test]
fn a_group_has_its_own_least_light() {
    let built = under_slab("func_group", &[("_minlight", "256")]);
    assert_within(light_at(&built, vec3(0.0, 64.0, 0.0)).x, 1.0, 0.01);
    assert_eq!(on_floor(&built, 0.0, 0.0), 0.0);
}

/// A project on disk, since images are decoded, with a floor under a pane and a sun straight above them.
fn under_pane(pixel: impl Fn(u32, u32) -> [u8; 4], material: &str, sun: &str) -> Built {
    let folder = tempfile::tempdir().unwrap();
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_fn(256, 256, |x, y| pixel(x, y).into()).write_to(&mut png, ImageFormat::Png).unwrap();
    let material = format!(
        "[gd_resource type=\"StandardMaterial3D\" format=3]\n\
         [ext_resource type=\"Texture2D\" path=\"res://textures/pane.png\" id=\"1\"]\n[resource]\n{material}\n"
    );
    let brushes =
        [cuboid(2, [-512, -16, -512], [512, 0, 512], "black"), cuboid(3, [-4096, 64, -4096], [4096, 65, 4096], "pane")];
    let keys = json!({"environment": "sun_only", "sun_angles": "-90 0", "sun_color": "255 255 255", "sun_energy": sun});
    let black = "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\nalbedo_color = Color(0, 0, 0, 1)\n";
    let level = with(map(brushes), json!({"properties": keys, "textures": {"pane": {"bake": false}}})).to_string();
    std::fs::create_dir(folder.path().join("textures")).unwrap();
    let files = [
        ("textures/pane.png", &png.get_ref()[..]),
        ("textures/pane.tres", material.as_bytes()),
        ("textures/black.tres", black.as_bytes()),
        ("level.tdm", level.as_bytes()),
    ];
    files.into_iter().for_each(|(path, bytes)| std::fs::write(folder.path().join(path), bytes).unwrap());
    let options = Options { bake: Bake::On, ..Options::default() };
    let built =
        tdm_core::pipeline::build_file("res://level.tdm", &tdm_core::host::Folder::new(folder.path()), &options);
    assert_eq!(built.report.problems(), []);
    Built { root: built.scene.unwrap().root, report: built.report }
}

#[test]
fn light_passes_the_holes_of_an_image_file() {
    let chequer = |x: u32, y: u32| [0, 0, 0, if (x < 128) == (y < 128) { 255 } else { 0 }];
    let built = under_pane(chequer, "transparency = 2\nalbedo_texture = ExtResource(\"1\")", "1");
    let squares = [(64.0, 64.0), (192.0, 64.0), (192.0, 192.0), (64.0, 192.0)];
    let [a, b, c, d] = squares.map(|(x, z)| light_at(&built, vec3(x, 0.0, z)).x);
    assert!(
        [[0.0, 1.0, 0.0, 1.0], [1.0, 0.0, 1.0, 0.0]].contains(&[a, b, c, d].map(|light| (light * 50.0).round() / 50.0))
    );
}

#[test]
fn a_glowing_image_file_gives_its_mean_colour() {
    let stripes = |x: u32, _| if x < 64 { [255, 0, 0, 255] } else { [0, 255, 0, 255] };
    let built = under_pane(stripes, "emission_enabled = true\nemission_texture = ExtResource(\"1\")", "0");
    let light = light_at(&built, Vec3::ZERO);
    assert!(light.abs_diff_eq(vec3(0.25, 0.75, 0.0), 0.02), "{light}");
}

#[test]
fn a_textures_settings_say_whether_it_casts_and_how_many_texels_it_gets() {
    let level = |textures: Json| {
        let brushes = [
            cuboid(2, [-512, -16, -512], [512, 0, 512], "dev/grey"),
            cuboid(3, [-32, 64, -32], [32, 72, 32], "dev/green"),
        ];
        let keys =
            json!({"environment": "sun_only", "sun_angles": "-90 0", "sun_color": "255 255 255", "sun_energy": "1"});
        physical().build(with(map(brushes), json!({"properties": keys, "textures": textures})))
    };
    let (plain, texels) = (level(json!({})), |built: &Built| built.report.counts["texels"] as f32);
    assert!(light_at(&plain, Vec3::ZERO).x < 0.1);
    assert_within(light_at(&level(json!({"dev/green": {"casts": false}})), Vec3::ZERO).x, 1.0, 0.01);
    assert_within(texels(&level(json!({"dev/grey": {"texel_scale": 2}}))) / texels(&plain), 4.0, 0.3);
    let coarse = level(json!({"dev/grey": {"texel_scale": 0.25}}));
    assert_within(light_at(&coarse, vec3(256.0, 0.0, 256.0)).x, 1.0, 0.02);
    assert!(texels(&level(json!({"dev/grey": {"bake": false}}))) < texels(&plain) / 50.0);
}

#[test]
fn a_games_model_casts_the_shadow_of_its_frame_unless_it_can_move() {
    let lamp = [("origin", "0 0 4096"), ("delay", "3"), ("light", "200"), ("_anglescale", "0")];
    // Pitched up and enlarged, the sheet lies 64 units above the floor and is 128 units wide and 256 long.
    let sheet = [("model", "a.md2"), ("origin", "128 -64 -32"), ("angles", "-90 0 0"), ("modelscale", "8")];
    let cases: [(&[_], f32); 3] = [
        (&[("frame", "1")], 0.0),
        (&[("frame", "1"), ("targetname", "a")], 100.0),
        (&[("origin", "128 -64 -96")], 100.0),
    ];
    for (keys, expected) in cases {
        let text = quake::entity("worldspawn", &[], &[block([-256, -256, -16], [256, 256, 0], "dev/grey")])
            + &quake::entity("misc_model", &[&sheet[..], keys].concat(), &[])
            + &quake::entity("light", &lamp, &[]);
        let project = Project::default().file("a.md2", xtask::game_models::md2(&[], &["a", "b"]));
        let built = project.file("level.map", text).build_file("level.map");
        assert!((on_floor(&built, 0.0, 0.0) - expected).abs() < 1.0, "{keys:?}");
        assert!((on_floor(&built, 200.0, 200.0) - 100.0).abs() < 1.0);
    }
}
