//! Doors and buttons.

use glam::DVec3;
use smol_str::format_smolstr;

use super::{Dialect, FRAME, Keys, Mover, TOUCH_REACH, decimal, on, to_godot, vector};
use crate::formats::quake::meaning::layout::is_remote;

/// How near a body comes before a door opens.
const DOOR_REACH: f64 = 60.0;
/// The same in Quake 3, where it holds only across the door.
const QUAKE3_REACH: f64 = 120.0;

/// What sliding and rotating doors share.
fn door(mover: &Mover) -> (Keys, Keys) {
    let dialect = mover.dialect;
    let team = mover.context.layout.team(mover.entity);
    let toggles = mover.has(32) && dialect != Dialect::Quake3;
    let needs_key = dialect == Dialect::Quake && mover.has(8 | 16);
    let is_touched = !(team.is_remote || dialect == Dialect::HalfLife && mover.has(8 | 256));
    let reach = match dialect {
        Dialect::Quake3 => ("touch_reach", vector(DVec3::ONE.max(DVec3::AXES[team.thin_axis] * QUAKE3_REACH))),
        _ => ("touch_range", decimal(if needs_key || dialect == Dialect::HalfLife { TOUCH_REACH } else { DOOR_REACH })),
    };
    let wait = if needs_key { -1.0 } else { mover.number("wait", if dialect == Dialect::Quake3 { 2.0 } else { 3.0 }) };
    let goes_back = match dialect {
        Dialect::Quake3 => !mover.has(4),
        Dialect::Quake2 => !mover.has(4) && wait >= 0.0,
        _ => wait >= 0.0,
    };
    let added = vec![
        ("reversed", on(mover.has(1))),
        ("trigger_toggles", on(toggles)),
        ("locked", on(needs_key)),
        (reach.0, is_touched.then_some(reach.1)),
        ("interact", mover.entity.text("targetname").map(|_| "0".into())),
        ("team", team.number.map(|number| format_smolstr!("tdm_team_{number}"))),
        ("when_blocked", Some(if goes_back { "go_back" } else { "wait" }.into())),
        mover.passable(8),
    ];
    let mut replaced = mover.harm(if dialect == Dialect::HalfLife { 0.0 } else { 2.0 }, FRAME);
    replaced.push(("wait", Some(decimal(if toggles { -1.0 } else { wait }))));
    (added, replaced)
}

pub fn sliding(mover: &Mover) -> (Keys, Keys) {
    let (mut added, mut replaced) = door(mover);
    added.push(("travel", mover.travel(if mover.dialect == Dialect::HalfLife { 0.0 } else { 8.0 })));
    replaced.extend(mover.pace(if mover.dialect == Dialect::Quake3 { 400.0 } else { 100.0 }, None));
    (added, replaced)
}

pub fn rotating(mover: &Mover) -> (Keys, Keys) {
    let (mut added, mut replaced) = door(mover);
    let angle = mover.number("distance", 90.0) * if mover.has(2) { -1.0 } else { 1.0 };
    let swings_away = mover.dialect == Dialect::HalfLife && !mover.has(16);
    added.extend([
        ("open_angle", Some(decimal(angle))),
        ("axis", mover.axis([64, 128])),
        ("open_away", (!swings_away).then(|| "0".into())),
    ]);
    replaced.push(("speed", Some(decimal(mover.number("speed", 100.0).abs()))));
    (added, replaced)
}

/// It steps aside or down, and then slides along its `angle`.
pub fn secret(mover: &Mover) -> (Keys, Keys) {
    let forward = mover.direction();
    let aside = match (mover.has(4), mover.has(2)) {
        (true, _) => DVec3::NEG_Y,
        (_, true) => DVec3::Y.cross(forward),
        _ => forward.cross(DVec3::Y),
    };
    let leg = |key, direction| Some(vector(direction * mover.number(key, mover.span(direction).length())));
    let added = vec![
        ("first_travel", leg("t_width", aside)),
        ("travel", leg("t_length", forward)),
        ("when_blocked", Some("wait".into())),
    ];
    let mut replaced = [mover.pace(50.0, Some(5.0)), mover.harm(2.0, 0.5)].concat();
    // In Quake 2 this flag lets it be shot.
    replaced.push(("wait", (mover.has(1) && mover.dialect != Dialect::Quake2).then(|| "-1".into())));
    (added, replaced)
}

/// What UFO:AI's doors share.
fn ufo_door(mover: &Mover, speed: f64, mut added: Keys) -> (Keys, Keys) {
    added.push(("trigger_toggles", on(true)));
    (added, vec![("speed", Some(decimal(speed))), ("team", mover.entity.text("group").map(Into::into))])
}

pub fn ufo(mover: &Mover) -> (Keys, Keys) {
    let angle = if mover.has(512) { "-90" } else { "90" };
    let added =
        vec![("open_angle", Some(angle.into())), ("open_away", Some("0".into())), ("start_open", on(mover.has(256)))];
    ufo_door(mover, 120.0, added)
}

/// The low bits of `dir` are the axis, and the next one reverses it.
pub fn ufo_sliding(mover: &Mover) -> (Keys, Keys) {
    let dir = mover.number("dir", 0.0) as usize;
    let sign = if mover.has(512) || dir & 4 != 0 { -1.0 } else { 1.0 };
    let direction = to_godot(DVec3::AXES[(dir & 3).min(2)]) * sign;
    ufo_door(mover, 2.0, vec![("travel", Some(vector(mover.span(direction))))])
}

pub fn button(mover: &Mover) -> (Keys, Keys) {
    let is_half_life = mover.dialect == Dialect::HalfLife;
    let is_touched = match mover.dialect {
        Dialect::HalfLife => mover.has(256),
        Dialect::Quake2 => !is_remote(mover.entity),
        _ => !mover.entity.is_set("health"),
    };
    let travel = if is_half_life && mover.has(1) { Some(vector(DVec3::ZERO)) } else { mover.travel(4.0) };
    let added = vec![("travel", travel), ("touch_range", is_touched.then(|| decimal(TOUCH_REACH)))];
    (added, mover.pace(40.0, Some(if mover.dialect == Dialect::Quake2 { 3.0 } else { 1.0 })))
}
