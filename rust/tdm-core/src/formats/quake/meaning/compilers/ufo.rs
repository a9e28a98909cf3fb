//! UFO:AI's `ufo2map`. One lightmap serves every view level, and the brushes of all of them cast shadows.

use std::f32::consts::PI;

use glam::Vec3;

use super::settings::{LARGEST, Settings, hue};
use super::{Source, linear, plain_lamp, plain_sun, quake2};
use crate::formats::quake::meaning::context::Context;
use crate::formats::quake::meaning::keys;
use crate::formats::quake::meaning::ufo_daylight::UfoDaylight;
use crate::map::{CompilerLight, Cone, Glowing, LightRules, Screen};

/// The lightmap value that shows a texture at its own brightness, which is also the highest.
const UNIT: f32 = 255.0;

/// What worldspawn does to all light in the end.
struct Grading {
    /// The brightness times the contrast.
    gain: f32,
    contrast: f32,
    saturation: f32,
}

impl Grading {
    fn of(world: Settings) -> Self {
        let [brightness, contrast, saturation] =
            ["_brightness", "_contrast", "_saturation"].map(|key| world.positive(&[key]).unwrap_or(1.0).min(100.0));
        Self { gain: brightness * contrast, contrast, saturation }
    }

    /// What becomes of one term of the sum of light.
    fn apply(&self, light: Vec3) -> Vec3 {
        const LUMINANCE: Vec3 = Vec3::new(0.2125, 0.7154, 0.0721);
        Vec3::splat(light.dot(LUMINANCE)).lerp(light, self.saturation) * self.gain
    }
}

pub fn lamp(&Source { own, world, strength, is_spot, .. }: &Source) -> CompilerLight {
    let color = Grading::of(world).apply(own.hue(&["_color"]) * strength.max(0.0) / UNIT);
    plain_lamp(color, linear(strength), is_spot.then(|| Cone::Shortening { inner: own.cone(&["_cone"]) }))
}

pub fn rules(context: &Context) -> LightRules {
    let (grading, day) =
        (Grading::of(Settings(context.world)), UfoDaylight::of(context.world, context.options.time_of_day));
    let sun = hue(Some(day.color)) * day.strength.clamp(0.0, LARGEST) as f32 / UNIT;
    let ambient = keys::color(day.ambient).unwrap_or_default().as_vec3();
    LightRules {
        suns: vec![plain_sun(grading.apply(sun), day.heading)],
        glowing: Glowing { unit: quake2::FACE_SCALE * PI / UNIT * grading.gain, is_even: true, ..Glowing::default() },
        // Contrast turns about the middle of the range.
        ambient: grading.apply(ambient) + (1.0 - grading.contrast) / 2.0,
        ..LightRules::dark(Some(Screen { brightest: 1.0, gamma: 1.0 }))
    }
}
