//! The light of Quake 2, Half-Life, Quake 3 and UFO:AI, against their compilers' formulas.

use tdm_core::options::{Dialect, TimeOfDay};
use xtask::quake::{block, entity, flagged};

use crate::baker::{assert_within, light_at, on_floor};
use crate::project::*;

/// A floor under the open sky, which gives no bounce.
fn yard(dialect: Dialect, world: &[(&str, &str)], brushes: &[String], entities: &[String]) -> Project {
    let brushes = [&[block([-1024, -1024, -16], [1024, 1024, 0], "dev/grey")], brushes].concat();
    let project = Project::default().file("level.map", entity("worldspawn", world, &brushes) + &entities.concat());
    project.options(|options| options.dialect = dialect)
}

fn lamp(keys: &[(&str, &str)]) -> String {
    entity("light", &[&[("origin", "0 0 128")], keys].concat(), &[])
}

/// Checks the floor at some distances from below the lamp. `formula` is given the distance to it and the cosine.
#[track_caller]
fn assert_follows(project: Project, places: &[f32], formula: impl Fn(f32, f32) -> f32) {
    let built = project.build_file("level.map");
    for &x in places {
        let distance = x.hypot(128.0);
        assert_within(on_floor(&built, x, 0.0), formula(distance, 128.0 / distance), 1.5);
    }
}

const PLACES: [f32; 4] = [0.0, 64.0, 160.0, 320.0];

#[test]
fn a_lamp_that_stands_for_quakes_sun_shines_as_that_of_worldspawn_and_no_more() {
    let of_world = yard(Dialect::Quake, &[("_sunlight", "100"), ("_sunlight_mangle", "0 -45 0")], &[], &[]);
    let of_lamp = yard(Dialect::Quake, &[], &[], &[lamp(&[("_sun", "1"), ("light", "100"), ("mangle", "0 -45 0")])]);
    let [of_world, of_lamp] = [of_world, of_lamp].map(|level| level.build_file("level.map"));
    assert!(on_floor(&of_world, 0.0, 0.0) > 10.0);
    assert_within(on_floor(&of_lamp, 0.0, 0.0), on_floor(&of_world, 0.0, 0.0), 0.1);
    assert!(of_lamp.root.walk().all(|node| node.object.class != "OmniLight3D"));
}

#[test]
fn quake_2_has_linear_lamps_with_hard_cones_and_a_ceiling_on_light() {
    let level = |keys| {
        yard(
            Dialect::Quake2,
            &[],
            &[],
            &[lamp(keys), entity("info_null", &[("targetname", "floor"), ("origin", "0 0 0")], &[])],
        )
    };
    assert_follows(level(&[("light", "400")]), &PLACES, |distance, cosine| ((400.0 - distance) * cosine).min(196.0));
    let spot = level(&[("target", "floor"), ("_cone", "45")]);
    assert_follows(spot, &PLACES, |distance, cosine| if cosine > 0.7 { (300.0 - distance) * cosine } else { 0.0 });
}

#[test]
fn quake_2_faces_and_skies_with_a_light_value_shine() {
    let black = "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\nalbedo_color = Color(0, 0, 0, 1)\n";
    let level = |brush| {
        let project = yard(Dialect::Quake2, &[], &[brush], &[]).file("textures/dev/grey.tres", black);
        project.file("textures/white.tres", black.replace("0, 0, 0", "1, 1, 1"))
    };
    let panel = level(flagged([0, -16, 128], [32, 16, 129], "white", [0, 1, 4000])).build_file("level.map");
    // The patch hangs two units in front of its face.
    assert_within(on_floor(&panel, 16.0, 0.0), 0.4 * 4000.0 * 32.0 * 32.0 / 126.0f32.powi(2), 2.0);
    // With no walls, all that the floor sees is sky.
    let sky = level(flagged([-64, -64, 512], [64, 64, 528], "sky1", [0, 5, 100])).build_file("level.map");
    assert_within(on_floor(&sky, 0.0, 0.0), 0.4 * std::f32::consts::PI * 100.0 * 0.6, 1.5);
}

#[test]
fn half_life_has_inverse_square_lamps_a_sun_with_its_sky_and_a_gamma() {
    let shown = |direct: f32| 256.0 * (2.0 * direct / 256.0).sqrt();
    let level = |entity| yard(Dialect::HalfLife, &[], &[], &[entity]);
    let bulb = level(lamp(&[("_light", "255 255 255 200")]));
    assert_follows(bulb, &PLACES, |distance, cosine| shown(200.0f32.powi(3) / 10.0 / distance.powi(2) * cosine));
    let keys = [("origin", "0 0 128"), ("_light", "200"), ("pitch", "-90"), ("_cone", "40"), ("_cone2", "45")];
    assert_follows(level(entity("light_spot", &keys, &[])), &PLACES, |distance, cosine| {
        shown(200.0f32.powi(3) / 10.0 / distance.powi(2) * cosine * cosine) * f32::from(cosine > 0.7)
    });
    let sun = entity("light_environment", &[("origin", "0 0 64"), ("_light", "255 255 255 80"), ("pitch", "-30")], &[]);
    assert_follows(level(sun), &[0.0], |_, _| shown(80.0 * 0.5 + 80.0 / 8.0));

    let listed = entity("info_texlights", &[("origin", "0 0 64"), ("dev/green", "255 255 255 5000")], &[]);
    let panel = block([0, -16, 128], [32, 16, 129], "dev/green");
    let built = yard(Dialect::HalfLife, &[], &[panel], &[listed]).build_file("level.map");
    assert_eq!(built.report.problems(), []);
    assert_within(on_floor(&built, 16.0, 0.0), shown(0.1 * 5000.0 * 32.0 * 32.0 / 126.0f32.powi(2)), 2.0);
    assert_within(light_at(&built, vec3(0.0, 128.0, 16.0)).x, 1.0, 0.01);
}

#[test]
fn half_life_takes_texture_lights_from_rad_files_and_the_nearest_list_wins() {
    let build = |files: &[(&str, &str)], entities: &[String]| {
        let level = yard(Dialect::HalfLife, &[], &[block([0, -16, 128], [32, 16, 129], "dev/green")], entities);
        files.iter().fold(level, |level, (path, text)| level.file(path, *text)).build_file("level.map")
    };
    let shown = |light: f32| 256.0 * (2.0 * 0.1 * light * 32.0 * 32.0 / 126.0f32.powi(2) / 256.0).sqrt();
    let all = ("Lights.RAD", "\u{feff}DEV/Green\t255 255 255  5000 // lamps\r\n\r\nunused broken\r\n");
    let own = ("level.rad", "// dimmer\ndev/green 2000\n");
    let listed = [entity("info_texlights", &[("origin", "0 0 64"), ("dev/green", "1000")], &[])];
    for (built, light) in
        [(build(&[all], &[]), 5000.0), (build(&[all, own], &[]), 2000.0), (build(&[all, own], &listed), 1000.0)]
    {
        assert_eq!(built.report.problems(), []);
        assert_within(on_floor(&built, 16.0, 0.0), shown(light), 2.0);
    }
    let problems = build(&[("level.rad", "\ndev/green bright\n")], &[]).problems(Kind::BadScript);
    assert!(matches!(&problems[..], [one] if one.starts_with("res://level.rad:2: ")), "{problems:?}");
}

#[test]
fn quake_3_has_inverse_square_and_linear_lamps_and_doubles_its_light_again() {
    let mut walls = xtask::quake::room([-512, -512, 0], [512, 512, 256], "dev/grey");
    walls.remove(4);
    let level = |keys| yard(Dialect::Quake3, &[("ambient", "30")], &walls, &[lamp(keys)]);
    let shown = |light: f32| (light + 30.0) * 4.0 * 128.0 / 255.0;
    assert_follows(level(&[("light", "150")]), &PLACES, |distance, cosine| {
        shown(150.0 * 7500.0 / distance.powi(2) * cosine)
    });
    assert_follows(level(&[("light", "200"), ("spawnflags", "1")]), &[0.0], |distance, _| {
        shown(200.0 * 7500.0 / 8000.0 - distance)
    });
}

#[test]
fn ufo_ai_has_a_day_and_a_night_and_every_level_casts_shadows() {
    let world = [
        ("light_day", "100"),
        ("angles_day", "-90 0"),
        ("color_day", "1 1 1"),
        ("ambient_day", "0.2 0.2 0.2"),
        ("light_night", "0"),
        ("ambient_night", "0.1 0.1 0.1"),
    ];
    let upstairs = flagged([512, -64, 64], [640, 64, 72], "dev/grey", [0xfe00, 0, 0]);
    let light_clip = flagged([-640, -64, 64], [-512, 64, 72], "tex_common/lightclip", [0x8_0000, 0, 0]);
    let level = |world: &[_], time| {
        yard(Dialect::UfoAi, world, &[upstairs.clone(), light_clip.clone()], &[lamp(&[("light", "250")])])
            .options(|options| options.time_of_day = time)
    };
    let shown = |light: f32| light * 128.0 / 255.0;
    assert_follows(level(&world, TimeOfDay::Day), &PLACES, |_, _| shown(100.0 + 51.0));
    assert_follows(level(&world, TimeOfDay::Day), &[576.0, -576.0], |_, _| shown(51.0));
    assert_follows(level(&world, TimeOfDay::Night), &PLACES, |distance, cosine| {
        shown((250.0 - distance).max(0.0) * cosine + 25.5)
    });
    let graded = [&world[..], &[("brightness", "1.5"), ("contrast", "0.5")]].concat();
    assert_follows(level(&graded, TimeOfDay::Day), &[0.0], |_, _| shown((151.0 * 1.5 - 127.5) * 0.5 + 127.5));
}
