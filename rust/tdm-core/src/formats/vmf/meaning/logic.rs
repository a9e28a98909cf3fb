//! Relays, counters and the other entities that only answer inputs.

use glam::DVec3;
use smol_str::{ToSmolStr, format_smolstr};

use super::{Subject, off};
use crate::formats::quake::meaning::keys::{Keys, decimal, on, vector};
use crate::host::paths;
use crate::map::{Output, Terms, Translation};
use crate::text::parse;

const AUTO: Terms = &[
    ("OnMapSpawn", "map_spawn"),
    ("OnNewGame", "map_spawn"),
    ("OnMultiNewMap", "map_spawn"),
    ("OnMultiNewRound", "map_spawn"),
    ("OnLoadGame", ""),
    ("OnMapTransition", ""),
    ("OnBackgroundMap", ""),
];
const TIMER: Terms = &[
    ("OnTimer", "timer"),
    ("Enable", "start"),
    ("Disable", "stop"),
    ("ResetTimer", "start"),
    ("FireTimer", "fire"),
    ("RefireTime", "interval"),
];
const COUNTER: Terms = &[
    ("OutValue", "changed"),
    ("OnHitMin", "hit_min"),
    ("OnHitMax", "hit_max"),
    ("SetValue", "set_value"),
    ("SetHitMin", "min"),
    ("SetHitMax", "max"),
];
const BRANCH: Terms = &[
    ("OnTrue", "on_true"),
    ("OnFalse", "on_false"),
    ("SetValue 0", "set_false"),
    ("SetValue 1", "set_true"),
    ("SetValueTest", "set_and_test"),
];
const COMPARE: Terms = &[
    ("OnLessThan", "on_less"),
    ("OnEqualTo", "on_equal"),
    ("OnNotEqualTo", "on_not_equal"),
    ("OnGreaterThan", "on_greater"),
    ("SetValue", "set_value"),
    ("SetValueCompare", "set_and_compare"),
    ("SetCompareValue", "set_compare_value"),
];
const CASE: Terms = &[
    ("OnCase01", "on_case_1"),
    ("OnCase02", "on_case_2"),
    ("OnCase03", "on_case_3"),
    ("OnCase04", "on_case_4"),
    ("OnCase05", "on_case_5"),
    ("OnCase06", "on_case_6"),
    ("OnCase07", "on_case_7"),
    ("OnCase08", "on_case_8"),
    ("OnDefault", "on_default"),
    ("InValue", "in_value"),
];
const CASE_KEYS: [&str; 8] = ["case_1", "case_2", "case_3", "case_4", "case_5", "case_6", "case_7", "case_8"];
/// A `logic_case` with no values only picks one of its outputs.
const RANDOM: Terms = &[
    ("OnCase01", "out_1"),
    ("OnCase02", "out_2"),
    ("OnCase03", "out_3"),
    ("OnCase04", "out_4"),
    ("OnCase05", "out_5"),
    ("OnCase06", "out_6"),
    ("OnCase07", "out_7"),
    ("OnCase08", "out_8"),
    ("PickRandom", "pick"),
    ("PickRandomShuffle", "pick"),
];
const SOUND: Terms = &[("PlaySound", "play"), ("StopSound", "stop"), ("ToggleSound", "toggle")];

pub(super) fn translate(subject: &Subject) -> Option<Translation> {
    let (entity, none) = (&subject.entity, Vec::new);
    let is_disabled = entity.is_set("startdisabled");
    let (class, terms, added, replaced): (_, Terms, Keys, Keys) = match subject.class() {
        "logic_relay" => return Some(relay(subject)),
        "logic_case" => return Some(case(subject)),
        "logic_auto" => ("logic_auto", AUTO, none(), none()),
        "logic_timer" => {
            let bound = |key| subject.stated(key, 0.0).filter(|_| entity.is_set("userandomtime"));
            let added = vec![
                ("interval", subject.stated("refiretime", 1.0)),
                ("random_min", bound("lowerrandombound")),
                ("random_max", bound("upperrandombound")),
                ("start_on", off(is_disabled)),
            ];
            ("logic_timer", TIMER, added, none())
        }
        "math_counter" => {
            let [low, high, start] = ["min", "max", "startvalue"].map(|key| subject.number(key, 0.0).round() as i32);
            let (low, high) =
                if (low, high) == (0, 0) { (-i32::MAX, i32::MAX) } else { (low.min(high), low.max(high)) };
            let limits = vec![("min", Some(low.to_smolstr())), ("max", Some(high.to_smolstr()))];
            ("logic_counter", COUNTER, vec![("start_value", Some(start.to_smolstr()))], limits)
        }
        "logic_branch" => ("logic_branch", BRANCH, vec![("start_value", on(entity.is_set("initialvalue")))], none()),
        "logic_compare" => {
            let added = vec![
                ("compare_value", subject.stated("comparevalue", 0.0)),
                ("start_value", subject.stated("initialvalue", 0.0)),
            ];
            ("math_compare", COMPARE, added, none())
        }
        "game_text" => {
            let color = entity.text("color").and_then(parse::vector).map(|color| color.max(DVec3::ZERO).round());
            let added = vec![
                ("text", subject.text("message")),
                ("place", Some("hud".into())),
                ("duration", subject.stated("holdtime", 2.0)),
                ("text_color", color.map(vector)),
            ];
            ("game_text", &[("Display", "flash"), ("SetText", "set_text")], added, none())
        }
        "env_explosion" => {
            let damage = subject.number("imagnitude", 0.0);
            let radius = subject.stated("iradiusoverride", 2.5 * damage);
            (
                "env_explosion",
                &[],
                vec![("damage", Some(decimal(if subject.has(1) { 0.0 } else { damage }))), ("radius", radius)],
                none(),
            )
        }
        "ambient_generic" => {
            // A sound that is no file is an entry in one of the game's scripts.
            let file = entity.text("message").filter(|name| paths::has_extension(name, &["wav", "mp3", "ogg"]));
            let file = file.map(|file| file.trim_start_matches(|mark: char| !mark.is_alphanumeric() && mark != '_'));
            let added = vec![
                ("sound", file.map(|file| format_smolstr!("res://sound/{file}"))),
                ("autoplay_on", on(!subject.has(16))),
                ("loop_sound", on(!subject.has(32))),
                ("volume_db", Some(decimal(20.0 * (subject.number("health", 10.0) / 10.0).clamp(1e-4, 1.0).log10()))),
            ];
            ("env_sound", SOUND, added, none())
        }
        _ => return None,
    };
    Some(subject.becomes(class, terms, added, replaced))
}

fn relay(subject: &Subject) -> Translation {
    let added = vec![("start_disabled", on(subject.entity.is_set("startdisabled")))];
    let once = subject.has(1).then(|| Output::always("triggered", "!self", "disable", 0.0));
    let outputs = Vec::from_iter(once);
    Translation { outputs, ..subject.becomes("logic_relay", &[("OnTrigger", "triggered")], added, Vec::new()) }
}

fn case(subject: &Subject) -> Translation {
    let values = (1..).zip(CASE_KEYS).map(|(number, key)| (key, subject.text(&format_smolstr!("case{number:02}"))));
    let values = Vec::from_iter(values);
    if values.iter().any(|(_, value)| value.is_some()) {
        return subject.becomes("logic_case", CASE, values, Vec::new());
    }
    let is_used = |name: &str| subject.outputs.iter().any(|output| output.output.eq_ignore_ascii_case(name));
    let count =
        RANDOM[..CASE_KEYS.len()].iter().rposition(|(name, _)| is_used(name)).map(|last| (last + 1).to_smolstr());
    subject.becomes("logic_random", RANDOM, vec![("count", count)], Vec::new())
}
