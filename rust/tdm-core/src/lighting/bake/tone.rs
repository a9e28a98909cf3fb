//! From the light that a bake works with to the linear light that Godot multiplies a texture by.

use glam::Vec3;

use crate::map::{LightRules, Screen};
use crate::scene::from_srgb;

/// The games multiply a texture's screen values by their lightmap, and Godot its linear values. The two agree for a
/// texture of this screen value, and nearly so for others.
const TYPICAL_TEXTURE: f32 = 0.45;
const STEPS: usize = 1024;

pub struct Tone {
    /// The linear light for even steps up to `brightest`. Empty if the light is linear already.
    pub curve: Vec<f32>,
    pub brightest: f32,
}

impl Tone {
    pub fn new(rules: &LightRules) -> Self {
        let Some(Screen { brightest, gamma }) = rules.screen else { return Self { curve: Vec::new(), brightest: 0.0 } };
        let linear = |step: usize| {
            let shown = brightest * (step as f32 / STEPS as f32).powf(gamma.recip());
            from_srgb(TYPICAL_TEXTURE * shown) / from_srgb(TYPICAL_TEXTURE)
        };
        Self { curve: (0..=STEPS + 1).map(linear).collect(), brightest }
    }

    #[inline]
    pub fn linear(&self, light: Vec3) -> Vec3 {
        let light = light.max(Vec3::ZERO);
        if self.curve.is_empty() {
            return light;
        }
        // As in the compilers, a light that is too bright keeps its hue.
        let steps = light * (STEPS as f32 / light.max_element().max(self.brightest));
        steps.map(|step| {
            let below = step as usize;
            self.curve[below] + (self.curve[below + 1] - self.curve[below]) * (step - below as f32)
        })
    }
}

/// Godot's `RGBE9995`: three mantissas of nine bits that share an exponent.
#[inline]
pub fn rgbe(light: Vec3) -> u32 {
    let light = light.min(Vec3::splat(65_000.0));
    let exponent = ((light.max_element() * 1.001).to_bits() >> 23).max(111) - 111;
    let [red, green, blue] = (light * f32::from_bits((151 - exponent) << 23) + 0.5).as_uvec3().to_array();
    red | green << 9 | blue << 18 | exponent << 27
}

#[test]
fn rgbe_keeps_a_colour_to_nine_bits() {
    for light in
        [Vec3::ZERO, Vec3::new(1.0, 0.5, 0.25), Vec3::splat(0.9999), Vec3::new(3e-4, 1e-4, 0.0), Vec3::splat(700.0)]
    {
        let bits = rgbe(light);
        let decoded =
            Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32)) * 2f32.powi((bits >> 27) as i32 - 24);
        assert!(decoded.abs_diff_eq(light, light.max_element() / 500.0), "{light} became {decoded}");
    }
}
