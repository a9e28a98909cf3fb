use tdm_core::glam::dvec3;
use tdm_core::map::Translation;
use tdm_core::options::{Dialect, Options, TimeOfDay};

use crate::support::*;

fn translation(class: &str, keys: &str, options: &Options) -> Translation {
    let text = world("") + &entity(class, keys, "") + &entity("info_null", "targetname=aim|origin=0 100 -100", "");
    *entities(&read_with(&text, options).0)[0].translation.clone().unwrap()
}

fn ufo(time_of_day: TimeOfDay) -> Options {
    Options { dialect: Dialect::UfoAi, time_of_day, ..Options::default() }
}

#[test]
fn the_authors_keys_stay_as_they_are() {
    let map = read(&entity("light_torch", "origin=1 2 3|light=200", ""));
    let torch = entities(&map)[0];
    assert_eq!((&*torch.classname, torch.origin), ("light_torch", dvec3(2.0, 3.0, 1.0)));
    assert_eq!(torch.properties, [("light".into(), "200".into()), ("origin".into(), "1 2 3".into())].into());
}

#[test]
fn a_lamp_reaches_as_far_as_in_quake_and_is_as_bright_at_any_scale() {
    for units_per_meter in [16.0, 32.0] {
        let lamp = translation(
            "light_fluoro",
            "light=256|wait=2|_color=0.5 0.25 0",
            &Options { units_per_meter, ..Options::default() },
        );
        let [energy, range, power] =
            ["light_energy", "omni_range", "omni_attenuation"].map(|key| lamp.properties[key].parse::<f64>().unwrap());
        assert_eq!(
            (&*lamp.classname, range * units_per_meter, &*lamp.properties["light_color"]),
            ("light", 128.0, "1.000 0.500 0.000")
        );
        // Quake gives half of full light there, on a screen's scale.
        assert!((0.3..0.36).contains(&(energy * (range / 2.0).powf(-power) * 0.879)));
    }
}

#[test]
fn spots_follow_their_target_or_mangle() {
    for (keys, angles, cone) in [("target=aim", "45 90 0", "20"), ("mangle=30 -60 0|angle=70", "60 30 0", "35")] {
        let spot = translation("light", keys, &Options::default());
        assert_eq!(
            [&*spot.classname, &*spot.properties["angles"], &*spot.properties["spot_angle"]],
            ["light_spot", angles, cone]
        );
    }
}

#[test]
fn a_light_made_for_godot_is_left_alone() {
    let lamp = translation("light", "light_energy=3|mangle=0 0 0", &Options::default());
    assert_eq!(lamp, Translation { classname: "light".into(), ..Translation::default() });
    assert!(!translation("light", "light=200|omni_range=3", &Options::default()).properties.contains_key("omni_range"));
}

#[test]
fn lamps_start_off_by_flag_or_time_of_day() {
    let is_off =
        |keys, options| translation("light", keys, &options).properties.get("start_on").is_some_and(|on| on == "0");
    assert!(is_off("spawnflags=1|targetname=a", Options::default()) && !is_off("spawnflags=1", Options::default()));
    assert!(is_off("", ufo(TimeOfDay::Day)));
    assert!(!is_off("spawnflags=1", ufo(TimeOfDay::Day)) && !is_off("", ufo(TimeOfDay::Night)));
}

#[test]
fn ufo_levels_come_from_the_spawnflags_of_some_classes() {
    let levels = |class, keys| translation(class, keys, &ufo(TimeOfDay::Day)).properties.get("tdm_levels").cloned();
    assert_eq!(levels("misc_model", "spawnflags=510"), Some("254".into()));
    assert_eq!(levels("misc_model", ""), Some("0".into()));
    assert_eq!([levels("info_alien_start", "spawnflags=2"), levels("light", "spawnflags=1")], [None, None]);
}

#[test]
fn the_sun_becomes_our_keys() {
    let sun = |keys, options: Options| {
        let keys = read_with(&entity("worldspawn", keys, ""), &options).0.translated_properties;
        ["sun_energy", "sun_angles", "ambient_energy"].map(|key| keys.get(key).map_or("", |value| value)).join("|")
    };
    assert_eq!(sun("_sunlight=255|_sunlight_mangle=30 -60 0|_minlight=51", Options::default()), "1|-60 210|0.2");
    assert_eq!(sun("_minlight=51", Options::default()), "0||0.2");
    assert_eq!([sun("", Options::default()), sun("_sunlight=255|sun_energy=2", Options::default())], ["||", "||"]);
    let both = "light_day=510|light_night=51|angles_night=-30 10|ambient_day=0.5 0.5 0.5|ambient_night=0.2 0.2 0.25";
    assert_eq!(
        [sun(both, ufo(TimeOfDay::Day)), sun(both, ufo(TimeOfDay::Night))],
        ["2|-75 100|0.5", "0.2|-30 10|0.25"]
    );
}

#[test]
fn quake3_is_not_left_dark() {
    let ambient = |dialect| {
        let map = read_with(&world(""), &Options { dialect, ..Options::default() }).0;
        map.translated_properties.get("ambient_energy").cloned()
    };
    assert_eq!([ambient(Dialect::Quake3), ambient(Dialect::Quake)], [Some("0.6".into()), None]);
}

#[test]
fn a_door_written_with_our_keys_keeps_them_and_still_fires_its_target() {
    let text = entity("func_door", "travel=0 8 0|speed=3|target=aim|delay=2", &stone(0.0));
    let map = read(&(text + &entity("info_null", "targetname=aim", "")));
    let door = entities(&map)[0].translation.clone().unwrap();
    let wires: Vec<_> = door.outputs.iter().map(|wire| (&*wire.target, &*wire.input, wire.delay)).collect();
    assert_eq!((door.properties.len(), wires), (0, vec![("aim", "trigger", 2.0)]));
}

#[test]
fn touching_doors_share_a_team_and_wait_for_a_named_one() {
    let doors = [("", 0.0), ("targetname=gate", 0.0), ("spawnflags=4", 0.0), ("", 512.0)];
    let map = read(&doors.map(|(keys, x)| entity("func_door", keys, &stone(x))).concat());
    let keys: Vec<_> = entities(&map).iter().map(|door| door.translation.clone().unwrap().properties).collect();
    let found: Vec<_> = keys.iter().map(|keys| [keys.contains_key("team"), keys.contains_key("touch_range")]).collect();
    assert_eq!(found, [[true, false], [true, false], [false, true], [false, true]]);
    assert_eq!(keys[0]["team"], keys[1]["team"]);
}
