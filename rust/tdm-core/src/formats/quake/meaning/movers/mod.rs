//! Brush entities that move, come or go.

mod doors;
mod platforms;
mod scenery;

pub use platforms::corner;

use glam::DVec3;

use super::context::Context;
use super::heading::Heading;
use super::keys::{Keys, decimal, is_ours, on, stock, unless_set, vector};
use super::wiring;
use crate::formats::quake::syntax::SourceEntity;
use crate::formats::quake::to_godot;
use crate::geom::Aabb;
use crate::map::{Text, Translation};
use crate::options::Dialect;

/// How near a body comes to touch something.
const TOUCH_REACH: f64 = 4.0;

/// Seconds in a frame of the games, in each of which a blocked door hurts.
const FRAME: f64 = 0.1;

/// Gives the keys to add, and those that the games spell as we do but mean differently.
type Reading = fn(&Mover) -> (Keys, Keys);

/// One brush entity being translated.
struct Mover<'a> {
    entity: &'a SourceEntity,
    context: &'a Context<'a>,
    dialect: Dialect,
    bounds: Aabb,
    flags: u32,
}

pub fn translate(class: &str, entity: &SourceEntity, context: &Context) -> Option<Translation> {
    let dialect = context.options.dialect;
    let door_outputs: &[&str] = match dialect {
        Dialect::HalfLife => &["opened", "closed"],
        Dialect::Quake3 => &["opened"],
        _ => &["started_opening"],
    };
    let (stock_class, outputs, keys): (_, &[&str], Reading) = match (class, dialect) {
        ("func_door", Dialect::UfoAi) if entity.text("travel").is_none() => ("func_door_rotating", &[], doors::ufo),
        ("func_door_sliding", Dialect::UfoAi) => ("func_door", &[], doors::ufo_sliding),
        ("func_door", _) => ("func_door", door_outputs, doors::sliding),
        ("func_door_secret", _) => ("func_door", &["started_opening"], doors::secret),
        ("func_door_rotating", _) => ("func_door_rotating", door_outputs, doors::rotating),
        ("func_button", _) => ("func_button", &["pressed"], doors::button),
        ("func_plat", Dialect::Quake3) => ("func_platform", &["reached_start"], platforms::platform),
        ("func_plat", _) => ("func_platform", &[], platforms::platform),
        ("func_train", _) => ("func_train", &[], platforms::train),
        ("func_rotating", _) => ("func_rotating", &[], scenery::rotating),
        ("func_wall" | "func_wall_toggle" | "func_episodegate" | "func_bossgate" | "func_static", _) => {
            ("func_wall", &[], scenery::wall)
        }
        ("func_breakable", _) => ("func_breakable", &["broken"], scenery::breakable),
        _ => return None,
    };
    let mover = Mover { entity, context, dialect, bounds: context.layout.bounds(entity)?, flags: entity.spawnflags() };
    let mut translation = stock(stock_class);
    if !is_ours(entity) {
        let (mut added, replaced) = keys(&mover);
        if stock_class != "func_wall" && stock_class != "func_breakable" {
            added.push(("start_hidden", on(context.leaves_out(entity))));
        }
        translation.properties = unless_set(added, &entity.keys);
        translation.properties.append(&mut unless_set(replaced, &Default::default()));
    }
    translation.outputs = outputs.iter().flat_map(|output| wiring::outputs(output, entity)).collect();
    if dialect == Dialect::HalfLife && outputs == door_outputs {
        let shut = if mover.has(1) { "opened" } else { "closed" };
        translation.outputs.extend(wiring::by_key(shut, "netname", entity));
    }
    Some(translation)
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
        let speed = self.number("speed", usual_speed).abs() / self.context.options.units_per_meter;
        vec![("speed", Some(decimal(speed))), ("wait", usual_wait.map(|usual| decimal(self.number("wait", usual))))]
    }

    fn direction(&self) -> DVec3 {
        // Half-Life turns only its lights the other way up.
        to_godot(Heading::of_angles(self.entity, Dialect::Quake).direction())
    }

    /// The number under a key at which Quake 3 alone takes 0 at its word.
    fn amount(&self, key: &str, usual: f64) -> f64 {
        self.entity.number(key).filter(|_| self.dialect == Dialect::Quake3).unwrap_or(self.number(key, usual))
    }

    /// What it does to a body that blocks it, once in `interval` seconds.
    fn harm(&self, usual: f64, interval: f64) -> Keys {
        vec![("dmg", Some(decimal(self.amount("dmg", usual)))), ("dmg_interval", Some(decimal(interval)))]
    }

    /// The units by which the game grows its box on each side.
    fn padding(&self) -> f64 {
        if matches!(self.dialect, Dialect::Quake2 | Dialect::Quake3) { 1.0 } else { 0.0 }
    }

    fn size(&self) -> DVec3 {
        self.bounds.size() + 2.0 * self.padding()
    }

    /// Its own length along a direction.
    fn span(&self, direction: DVec3) -> DVec3 {
        direction * direction.abs().dot(self.size())
    }

    fn travel(&self, usual_lip: f64) -> Option<Text> {
        Some(vector(self.span(self.direction()) - self.direction() * self.amount("lip", usual_lip)))
    }

    /// The axis that one of two spawnflags picks: the file's X, which is our Z, or its Y.
    fn axis(&self, [about_x, about_y]: [u32; 2]) -> Option<Text> {
        [(about_x, "z"), (about_y, "x")].into_iter().find(|(flag, _)| self.has(*flag)).map(|(_, axis)| axis.into())
    }

    /// The key that lets bodies through, if Half-Life's `flag` for that is set.
    fn passable(&self, flag: u32) -> (&'static str, Option<Text>) {
        ("collision_layer", (self.dialect == Dialect::HalfLife && self.has(flag)).then(|| "none".into()))
    }
}
