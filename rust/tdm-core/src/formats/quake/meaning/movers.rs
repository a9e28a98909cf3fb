//! Doors, buttons, platforms and trains.

use glam::DVec3;
use smol_str::format_smolstr;

use super::entities::{Translator, stock};
use super::layout::is_remote;
use super::lights::Heading;
use super::{Keys, decimal, on, unless_set, vector, wiring};
use crate::build::Bounds;
use crate::formats::quake::syntax::SourceEntity;
use crate::formats::quake::{Dialect, to_godot};
use crate::map::{Text, Translation};

/// Keys that no game has. With one of them, `speed` is in metres and the rest have our defaults.
const OUR_KEYS: [&str; 11] = [
    "travel",
    "hinge",
    "axis",
    "open_angle",
    "open_away",
    "start_open",
    "start_active",
    "interact",
    "touch_range",
    "loop",
    "orient",
];
/// How near a body comes before a door opens.
const DOOR_REACH: f64 = 60.0;
/// How near a body comes to touch something.
const TOUCH_REACH: f64 = 4.0;

/// Gives the keys to add, and those that the games spell as we do but mean differently.
type Reading = fn(&Mover) -> (Keys, Keys);

/// One brush entity being translated.
struct Mover<'a> {
    entity: &'a SourceEntity,
    translator: &'a Translator<'a>,
    dialect: Dialect,
    bounds: Bounds,
    flags: u32,
}

/// Whether it was made for the stock classes.
pub fn is_ours(entity: &SourceEntity) -> bool {
    entity.any_text(&OUR_KEYS).is_some()
}

pub fn translate(class: &str, entity: &SourceEntity, translator: &Translator) -> Option<Translation> {
    let dialect = translator.options.dialect;
    let (stock_class, output, keys): (_, _, Reading) = match (class, dialect) {
        ("func_door", Dialect::UfoAi) if entity.text("travel").is_none() => ("func_door_rotating", "", ufo_door),
        ("func_door_sliding", Dialect::UfoAi) => ("func_door", "", ufo_sliding_door),
        ("func_door", _) => ("func_door", "started_opening", sliding_door),
        ("func_door_secret", _) => ("func_door", "started_opening", secret_door),
        ("func_door_rotating", _) => ("func_door_rotating", "started_opening", rotating_door),
        ("func_button", _) => ("func_button", "pressed", button),
        ("func_plat", _) => ("func_platform", "", platform),
        ("func_train", _) => ("func_train", "", train),
        _ => return None,
    };
    let mover =
        Mover { entity, translator, dialect, bounds: translator.layout.bounds(entity)?, flags: entity.spawnflags() };
    let mut translation = stock(stock_class);
    if !is_ours(entity) {
        let (added, replaced) = keys(&mover);
        translation.properties = unless_set(added, &entity.keys);
        translation.properties.append(&mut unless_set(replaced, &Default::default()));
    }
    if !output.is_empty() {
        translation.outputs = wiring::outputs(output, entity, translator);
    }
    Some(translation)
}

/// A corner's speed is in units per second, in the games that have one.
pub fn corner(entity: &SourceEntity, translator: &Translator) -> Option<Translation> {
    let options = translator.options;
    let speed = entity.number("speed").filter(|_| options.dialect != Dialect::Quake)?;
    let properties = [("speed".into(), decimal(speed / options.units_per_meter))].into();
    Some(Translation { properties, ..stock("path_corner") })
}

impl Mover<'_> {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// The games take 0 for no value.
    fn number(&self, key: &str, usual: f64) -> f64 {
        self.entity.number(key).filter(|number| *number != 0.0).unwrap_or(usual)
    }

    fn pace(&self, usual_speed: f64, usual_wait: Option<f64>) -> Keys {
        let speed = self.number("speed", usual_speed).abs() / self.translator.options.units_per_meter;
        vec![("speed", Some(decimal(speed))), ("wait", usual_wait.map(|usual| decimal(self.number("wait", usual))))]
    }

    fn direction(&self) -> DVec3 {
        // Half-Life turns only its lights the other way up.
        to_godot(Heading::of_angles(self.entity, Dialect::Quake).direction())
    }

    /// Its own length along a direction.
    fn span(&self, direction: DVec3) -> DVec3 {
        direction * direction.abs().dot(self.bounds.size())
    }

    fn travel(&self, usual_lip: f64) -> Option<Text> {
        let lip = self.number("lip", if self.dialect == Dialect::HalfLife { 0.0 } else { usual_lip });
        Some(vector(self.span(self.direction()) - self.direction() * lip))
    }

    /// What sliding and rotating doors share: the keys to add, and their `wait`.
    fn door(&self) -> (Keys, f64) {
        let team = self.translator.layout.team(self.entity);
        let toggles = self.has(32) && self.dialect != Dialect::Quake3;
        let needs_key = self.dialect == Dialect::Quake && self.has(8 | 16);
        let is_use_only = self.dialect == Dialect::HalfLife && self.has(256);
        let reach = if needs_key || self.dialect == Dialect::HalfLife { TOUCH_REACH } else { DOOR_REACH };
        let keys = vec![
            ("reversed", on(self.has(1))),
            ("trigger_toggles", on(toggles)),
            ("locked", on(needs_key)),
            ("touch_range", (!team.is_remote && !is_use_only).then(|| decimal(reach))),
            ("interact", self.entity.text("targetname").map(|_| "0".into())),
            ("team", team.number.map(|number| format_smolstr!("tdm_team_{number}"))),
        ];
        let usual_wait = if self.dialect == Dialect::Quake3 { 2.0 } else { 3.0 };
        (keys, if toggles || needs_key { -1.0 } else { self.number("wait", usual_wait) })
    }
}

fn sliding_door(mover: &Mover) -> (Keys, Keys) {
    let (mut added, wait) = mover.door();
    added.push(("travel", mover.travel(8.0)));
    let mut replaced = mover.pace(if mover.dialect == Dialect::Quake3 { 400.0 } else { 100.0 }, None);
    replaced.push(("wait", Some(decimal(wait))));
    (added, replaced)
}

fn rotating_door(mover: &Mover) -> (Keys, Keys) {
    let (mut added, wait) = mover.door();
    let angle = mover.number("distance", 90.0) * if mover.has(2) { -1.0 } else { 1.0 };
    let axis = [(64, "z"), (128, "x")].into_iter().find(|(flag, _)| mover.has(*flag));
    let swings_away = mover.dialect == Dialect::HalfLife && !mover.has(16);
    added.extend([
        ("open_angle", Some(decimal(angle))),
        ("axis", axis.map(|(_, axis)| axis.into())),
        ("open_away", (!swings_away).then(|| "0".into())),
    ]);
    (added, vec![("speed", Some(decimal(mover.number("speed", 100.0).abs()))), ("wait", Some(decimal(wait)))])
}

/// It steps aside or down, and then slides along its `angle`.
fn secret_door(mover: &Mover) -> (Keys, Keys) {
    let forward = mover.direction();
    let aside = match (mover.has(4), mover.has(2)) {
        (true, _) => DVec3::NEG_Y,
        (_, true) => DVec3::Y.cross(forward),
        _ => forward.cross(DVec3::Y),
    };
    let leg = |key, direction| Some(vector(direction * mover.number(key, mover.span(direction).length())));
    let added = vec![("first_travel", leg("t_width", aside)), ("travel", leg("t_length", forward))];
    let mut replaced = mover.pace(50.0, Some(5.0));
    replaced.push(("wait", mover.has(1).then(|| "-1".into())));
    (added, replaced)
}

fn ufo_door(mover: &Mover) -> (Keys, Keys) {
    let angle = if mover.has(512) { "-90" } else { "90" };
    let added =
        vec![("open_angle", Some(angle.into())), ("open_away", Some("0".into())), ("start_open", on(mover.has(256)))];
    (added, vec![("speed", Some("120".into()))])
}

fn ufo_sliding_door(mover: &Mover) -> (Keys, Keys) {
    let direction = mover.direction() * if mover.has(512) { -1.0 } else { 1.0 };
    let added = vec![("travel", Some(vector(mover.span(direction)))), ("start_open", on(mover.has(256)))];
    (added, vec![("speed", Some("2".into()))])
}

fn button(mover: &Mover) -> (Keys, Keys) {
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

/// It is drawn at the top, and waits at the bottom unless it has a name.
fn platform(mover: &Mover) -> (Keys, Keys) {
    let height = mover.number("height", mover.bounds.size().y - mover.number("lip", 8.0));
    let added = vec![
        ("travel", Some(vector(DVec3::NEG_Y * height))),
        ("start_at_end", on(mover.entity.text("targetname").is_none())),
        ("lift", on(true)),
    ];
    let speed = if matches!(mover.dialect, Dialect::Quake2 | Dialect::Quake3) { 200.0 } else { 150.0 };
    (added, mover.pace(speed, Some(3.0)))
}

fn train(mover: &Mover) -> (Keys, Keys) {
    let pivot = mover.translator.layout.origin(mover.entity).unwrap_or(mover.bounds.center());
    // The point of it that the game puts on a corner.
    let anchor = match mover.dialect {
        Dialect::Quake3 => pivot,
        Dialect::HalfLife => mover.bounds.center(),
        _ => mover.bounds.min,
    };
    let runs = mover.dialect == Dialect::Quake3 || (mover.dialect == Dialect::Quake2 && mover.has(1));
    let added = vec![
        ("corner_offset", Some(vector(pivot - anchor))),
        ("start_at_target", on(true)),
        ("loop", Some("0".into())),
        ("start_active", mover.entity.text("targetname").filter(|_| !runs).map(|_| "0".into())),
    ];
    (added, mover.pace(100.0, None))
}
