//! The rules in which the games differ.

use tdm_core::map::Translation;
use tdm_core::options::Dialect::{self, HalfLife, Quake, Quake2, Quake3, UfoAi};
use tdm_core::options::Options;

use crate::support::*;

/// The translation of a cube of 64 units, which touches a door.
fn translation(dialect: Dialect, class: &str, keys: &str) -> Translation {
    let others = entity("func_door", "", &stone(0.0)) + &entity("info_null", "targetname=aim", "");
    let text = world("") + &entity(class, keys, &stone(0.0)) + &others;
    let map = read_with(&text, &Options { dialect, ..Options::default() }).0;
    *entities(&map)[0].translation.clone().unwrap()
}

#[test]
fn each_game_gives_its_own_keys() {
    // An empty value stands for a key that is not set.
    let rows = [
        (UfoAi, "func_door_sliding", "angle=90", "travel=0 0 64"),
        (UfoAi, "func_door_sliding", "dir=1|spawnflags=256|group=a", "travel=64 0 0|start_open=|team=a"),
        (UfoAi, "func_door_sliding", "dir=2|spawnflags=512", "travel=0 -64 0"),
        (UfoAi, "func_door", "spawnflags=256|group=a", "start_open=1|team=a"),
        (UfoAi, "func_rotating", "angle=1", "axis=y|speed=50|start_active="),
        (Quake, "func_episodegate", "spawnflags=1", "start_on=0|on_trigger=nothing"),
        (Quake, "func_wall", "spawnflags=1", "start_on=|on_trigger=nothing"),
        (Quake, "func_wall", "spawnflags=1792", "start_on=0"),
        (Quake, "func_wall", "spawnflags=2048", "start_on="),
        (Quake, "func_door", "spawnflags=512", "start_hidden=1"),
        (Quake, "trigger_teleport", "spawnflags=1792", "start_disabled=1|touch=0"),
        (Quake, "func_door", "", "travel=0 0 56|dmg=2|when_blocked=go_back|team=tdm_team_1"),
        (Quake, "func_door", "wait=-1|dmg=50", "dmg=50|when_blocked=wait"),
        (Quake, "func_door", "spawnflags=32", "wait=-1|when_blocked=go_back"),
        (Quake, "func_door_secret", "spawnflags=1", "wait=-1|when_blocked=wait"),
        (Quake, "func_plat", "targetname=a", "dmg=1|start_at_end=|wait=3"),
        (Quake2, "func_wall", "spawnflags=1", "start_on=0|on_trigger=appear"),
        (Quake2, "func_wall", "spawnflags=7", "start_on=|on_trigger=toggle"),
        (Quake2, "func_door_secret", "spawnflags=1", "wait=5"),
        (Quake2, "func_door", "spawnflags=4", "travel=0 0 58|when_blocked=wait"),
        (Quake2, "func_train", "", "dmg=100|corner_offset=33 33 33"),
        (Quake2, "func_train", "spawnflags=4", "dmg=0"),
        (Quake2, "func_rotating", "spawnflags=6", "axis=z|speed=-100|start_active=0"),
        (Quake2, "trigger_once", "spawnflags=1", "start_disabled=1|trigger_enables=1"),
        (Quake2, "trigger_multiple", "spawnflags=1", "start_disabled="),
        (Quake3, "func_door", "", "travel=0 0 58|touch_reach=120 1 1|when_blocked=go_back"),
        (Quake3, "func_door", "lip=0|dmg=0", "travel=0 0 66|dmg=0"),
        (Quake3, "func_plat", "targetname=a|wait=7", "travel=0 -58 0|start_at_end=1|wait=1|touch=0"),
        (HalfLife, "func_door", "", "travel=0 0 64|team=|dmg=0|collision_layer="),
        (HalfLife, "func_door", "spawnflags=8", "collision_layer=none|touch_range="),
        (HalfLife, "func_button", "", "travel=0 0 60"),
    ];
    for (dialect, class, keys, expected) in rows {
        let found = translation(dialect, class, keys).properties;
        for (key, value) in expected.split('|').filter_map(|pair| pair.split_once('=')) {
            assert_eq!(found.get(key).map_or("", |value| value), value, "{key} of {dialect:?}'s {class} with {keys}");
        }
    }
}

#[test]
fn each_game_fires_targets_in_its_own_time() {
    let rows = [
        (Quake, "func_door", "started_opening"),
        (Quake3, "func_door", "opened"),
        (Quake3, "func_plat", "reached_start"),
        (HalfLife, "func_door", "opened closed"),
        (UfoAi, "trigger_touch", "entered"),
    ];
    for (dialect, class, expected) in rows {
        let outputs = translation(dialect, class, "target=aim").outputs;
        assert_eq!(Vec::from_iter(outputs.iter().map(|wire| &*wire.output)).join(" "), expected, "{dialect:?}");
    }
}
