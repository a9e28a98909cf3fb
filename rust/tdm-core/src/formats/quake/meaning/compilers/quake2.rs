//! Quake 2's `qrad3`, with the sun and the ambient light that its successors added.

use std::f32::consts::PI;

use super::settings::Settings;
use super::{Source, UNIT, linear, plain_lamp, quake};
use crate::formats::quake::meaning::context::Context;
use crate::map::{Bounce, BounceLaw, CompilerLight, Cone, Glowing, LightRules, Screen};

/// The share of a face's light value that leaves each square unit of it.
pub const FACE_SCALE: f32 = 0.4;

pub fn lamp(&Source { own, strength, is_spot, .. }: &Source) -> CompilerLight {
    let rim = own.cone(&["_cone"]);
    let cone = is_spot.then_some(Cone::Soft { inner: rim, outer: rim });
    plain_lamp(own.hue(&["_color"]) * strength / UNIT, linear(strength), cone)
}

pub fn rules(context: &Context) -> LightRules {
    let world = Settings(context.world);
    LightRules {
        suns: quake::suns(1.0 / UNIT, context),
        glowing: Glowing { unit: FACE_SCALE * PI / UNIT, ..Glowing::default() },
        bounce: Bounce { count: 8, scale: 1.0, tint: 1.0, lift: 2.0, law: BounceLaw::Physical },
        ambient: world.hue(&["_color"]) * world.positive(&["_ambient"]).unwrap_or(0.0) / UNIT,
        least: world.least_light(&["_minlight"]),
        least_unit: 1.0,
        ..LightRules::dark(Some(Screen { brightest: 196.0 / UNIT, gamma: 1.0 }))
    }
}
