//! Doors, buttons, fans and trains.

use glam::DVec3;

use super::{Subject, off};
use crate::formats::quake::meaning::keys::{Keys, decimal, on, vector};
use crate::formats::quake::to_godot;
use crate::map::{Role, Terms, Text, Translation};
use crate::text::parse;

/// How near a body comes to touch something.
const TOUCH_REACH: f64 = 4.0;

const DOOR: Terms = &[
    ("OnOpen", "started_opening"),
    ("OnClose", "started_closing"),
    ("OnFullyOpen", "opened"),
    ("OnFullyClosed", "closed"),
    ("OnBlockedOpening", "blocked"),
    ("OnBlockedClosing", "blocked"),
    ("OnLockedUse", "locked_use"),
];
const BUTTON: Terms = &[
    ("OnPressed", "pressed"),
    ("OnIn", "pressed"),
    ("OnOut", "released"),
    ("OnUseLocked", "locked_use"),
    ("PressIn", "press"),
    ("PressOut", "release"),
];
/// One that toggles is also pressed to come out.
const TOGGLE_BUTTON: Terms = &[
    ("OnPressed", "pressed"),
    ("OnIn", "latched"),
    ("OnOut", "released"),
    ("OnUseLocked", "locked_use"),
    ("PressIn", "press_in"),
    ("PressOut", "release"),
];
const RUNNING: Terms = &[("StartForward", "start"), ("Resume", "start")];

pub(super) fn translate(subject: &Subject) -> Option<Translation> {
    let is_solid = !subject.shapes.is_empty();
    Some(match subject.class() {
        "func_door" if is_solid => {
            door(subject, "func_door", vec![("travel", travel(subject, 0.0))], subject.speed("speed", 100.0))
        }
        "func_door_rotating" if is_solid => rotating_door(subject),
        "func_movelinear" if is_solid => linear(subject),
        "func_button" if is_solid => {
            button(subject, if subject.has(1) { Some(vector(DVec3::ZERO)) } else { travel(subject, 4.0) })
        }
        "func_rot_button" if is_solid => button(subject, Some(vector(DVec3::ZERO))),
        "func_rotating" if is_solid => fan(subject),
        "func_tracktrain" | "func_train" if is_solid => train(subject),
        "path_track" | "path_corner" => {
            let keys = vec![subject.speed("speed", 0.0), ("wait", subject.stated("wait", 0.0))];
            subject.becomes("path_corner", &[("OnPass", "reached")], Vec::new(), keys)
        }
        _ => return None,
    })
}

/// Its own length along `movedir`, less its `lip`.
fn length(subject: &Subject, usual_lip: f64) -> f64 {
    let size = subject.bounds(|role| role != Role::Origin).map_or(DVec3::ZERO, |bounds| bounds.size());
    subject.direction("movedir").abs().dot(size) - subject.number("lip", usual_lip)
}

fn travel(subject: &Subject, usual_lip: f64) -> Option<Text> {
    Some(vector(subject.direction("movedir") * length(subject, usual_lip)))
}

/// From where its node stands to its `origin`. An origin brush is both.
fn to_origin(subject: &Subject) -> DVec3 {
    let stated = subject.entity.text("origin").and_then(parse::vector).map(to_godot);
    let stated = stated.filter(|_| subject.bounds(|role| role == Role::Origin).is_none());
    stated.zip(subject.bounds(|_| true)).map_or(DVec3::ZERO, |(origin, bounds)| origin - bounds.center())
}

/// Its hinge, and the axis that one of two spawnflags picks: the file's X, which is our Z, or its Y.
fn axle(subject: &Subject, [about_x, about_y]: [u32; 2]) -> Keys {
    let axis = [(about_x, "z"), (about_y, "x")].into_iter().find(|(flag, _)| subject.has(*flag));
    vec![("hinge", Some(vector(to_origin(subject)))), ("axis", axis.map(|(_, axis)| axis.into()))]
}

pub(super) fn passable(is_passable: bool) -> (&'static str, Option<Text>) {
    ("collision_layer", is_passable.then(|| "none".into()))
}

/// What it does to a body that blocks it, in each of the game's frames.
fn harm(subject: &Subject, key: &str) -> Keys {
    vec![("dmg", subject.stated(key, 0.0)), ("dmg_interval", Some("0.1".into()))]
}

fn door(subject: &Subject, class: &str, mut added: Keys, speed: (&'static str, Option<Text>)) -> Translation {
    let toggles = subject.has(32);
    added.extend([
        ("reversed", on(subject.has(1))),
        ("start_open", on(subject.entity.is_set("spawnpos") && !subject.has(1))),
        ("trigger_toggles", on(toggles)),
        ("locked", on(subject.has(2048))),
        ("touch_range", subject.has(1024).then(|| decimal(TOUCH_REACH))),
        ("interact", off(!subject.has(256))),
        ("when_blocked", subject.entity.is_set("forceclosed").then(|| "wait".into())),
        passable(subject.has(4 | 8)),
    ]);
    let wait = if toggles { Some("-1".into()) } else { subject.stated("wait", 0.0) };
    subject.becomes(class, DOOR, added, [harm(subject, "dmg"), vec![speed, ("wait", wait)]].concat())
}

fn rotating_door(subject: &Subject) -> Translation {
    let angle = subject.number("distance", 90.0) * if subject.has(2) { -1.0 } else { 1.0 };
    let mut added = axle(subject, [64, 128]);
    // The game swings only an upright door away from its user.
    added.extend([("open_angle", Some(decimal(angle))), ("open_away", off(subject.has(16 | 64 | 128)))]);
    door(subject, "func_door_rotating", added, ("speed", Some(decimal(subject.number("speed", 100.0).abs()))))
}

/// It may be drawn at either end of its way.
fn linear(subject: &Subject) -> Translation {
    let distance = Some(subject.number("movedistance", 0.0)).filter(|distance| *distance > 0.0);
    let way = subject.direction("movedir") * distance.unwrap_or_else(|| length(subject, 0.0));
    let is_drawn_open = subject.number("startposition", 0.0) > 0.5;
    let added = vec![
        ("travel", Some(vector(if is_drawn_open { -way } else { way }))),
        ("reversed", on(is_drawn_open)),
        ("start_open", on(is_drawn_open)),
        ("interact", off(true)),
        passable(subject.has(8)),
    ];
    let replaced = [harm(subject, "blockdamage"), vec![subject.speed("speed", 100.0), ("wait", Some("-1".into()))]];
    subject.becomes("func_door", DOOR, added, replaced.concat())
}

fn button(subject: &Subject, travel: Option<Text>) -> Translation {
    let added = vec![
        ("travel", travel),
        ("touch_range", subject.has(256).then(|| decimal(TOUCH_REACH))),
        ("interact", off(!subject.has(1024))),
        ("locked", on(subject.has(2048))),
        ("toggles", on(subject.has(32))),
    ];
    let terms = if subject.has(32) { TOGGLE_BUTTON } else { BUTTON };
    subject.becomes(
        "func_button",
        terms,
        added,
        vec![subject.speed("speed", 40.0), ("wait", subject.stated("wait", 1.0))],
    )
}

fn fan(subject: &Subject) -> Translation {
    let speed = subject.number("maxspeed", 100.0).abs() * if subject.has(2) { -1.0 } else { 1.0 };
    let added = [axle(subject, [4, 8]), vec![("start_active", off(!subject.has(1))), passable(subject.has(64))]];
    let replaced = [harm(subject, "dmg"), vec![("speed", Some(decimal(speed)))]];
    subject.becomes("func_rotating", RUNNING, added.concat(), replaced.concat())
}

fn train(subject: &Subject) -> Translation {
    let (speed, runs) = match subject.class() {
        "func_tracktrain" => {
            (subject.speed("startspeed", subject.number("speed", 100.0)), subject.entity.is_set("speed"))
        }
        _ => (subject.speed("speed", 100.0), subject.entity.text("targetname").is_none()),
    };
    let added = vec![
        ("corner_offset", Some(vector(DVec3::Y * subject.number("height", 0.0) - to_origin(subject)))),
        ("start_at_target", on(true)),
        ("loop", off(true)),
        ("start_active", off(!runs)),
        passable(subject.has(8)),
    ];
    subject.becomes("func_train", RUNNING, added, [harm(subject, "dmg"), vec![speed]].concat())
}
