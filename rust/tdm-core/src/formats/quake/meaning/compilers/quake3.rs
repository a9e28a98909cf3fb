//! Quake 3's `q3map`.

use glam::{DVec3, Vec3};

use super::settings::Settings;
use super::{Source, linear, plain_lamp};
use crate::formats::quake::meaning::context::Context;
use crate::map::{CompilerLight, Cone, Falloff, LightRules, Screen};

/// The lightmap value that shows a texture at its own brightness, since the game multiplies it by four.
const UNIT: f32 = 255.0 / 4.0;
/// The light at a distance of 1 from a lamp of strength 1, and the same for a linear lamp.
const POINT_SCALE: f32 = 7500.0;
const LINEAR_SCALE: f32 = POINT_SCALE / 8000.0;
/// The sun and the glowing faces are in shader scripts, which we do not read. These two stand in for them.
const SKY: f32 = 1.2;
const LEAST: f32 = 0.45;

/// `aim` is the way to its target.
pub fn lamp(&Source { entity, own, strength, .. }: &Source, aim: Option<DVec3>) -> CompilerLight {
    let color = own.hue(&["_color"]) * strength * own.positive(&["_scale"]).unwrap_or(1.0) / UNIT;
    // At its target, a spot fades over 32 units around its radius.
    let cone = aim.map(|aim| {
        let radius = own.positive(&["_radius"]).unwrap_or(64.0);
        let [inner, outer] = [-16.0, 16.0].map(|edge| (radius + edge).max(0.0).atan2(aim.length() as f32).cos());
        Cone::Soft { inner, outer }
    });
    match entity.spawnflags() & 1 != 0 && cone.is_none() {
        true => plain_lamp(color * LINEAR_SCALE, linear(strength * LINEAR_SCALE), None),
        false => plain_lamp(color, Falloff::InverseSquare { unit: POINT_SCALE.sqrt(), offset: 0.0 }, cone),
    }
}

pub fn rules(context: &Context) -> LightRules {
    let world = Settings(context.world);
    let of_world = |key| world.color(&["_color"]) * world.positive(&[key]).unwrap_or(0.0) / UNIT;
    LightRules {
        sky: Vec3::splat(SKY),
        ambient: of_world("_ambient"),
        least: of_world("_minlight").max(Vec3::splat(LEAST)),
        least_unit: 1.0 / UNIT,
        ..LightRules::dark(Some(Screen { brightest: 2.0, gamma: 1.0 }))
    }
}
