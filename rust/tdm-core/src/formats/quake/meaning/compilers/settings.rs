//! Reading the keys of a light compiler.

use glam::{DVec3, Vec3};

use crate::formats::quake::meaning::keys;
use crate::formats::quake::syntax::SourceEntity;
use crate::text::parse;

/// No key is taken to be larger, so that no sum of light overflows.
pub const LARGEST: f64 = 1e7;

/// An entity's keys, which the compilers take with and without a leading underscore.
#[derive(Clone, Copy)]
pub struct Settings<'a>(pub Option<&'a SourceEntity>);

impl<'a> Settings<'a> {
    /// `names` have the underscore.
    pub fn text(self, names: &[&str]) -> Option<&'a str> {
        names.iter().find_map(|name| self.0?.any_text(&[name, &name[1..]]))
    }

    pub fn number(self, names: &[&str]) -> Option<f32> {
        Some(parse::number(self.text(names)?)?.clamp(-LARGEST, LARGEST) as f32)
    }

    pub fn positive(self, names: &[&str]) -> Option<f32> {
        self.number(names).filter(|number| *number > 0.0)
    }

    /// 1 is on, -1 is off, and 0 says nothing.
    pub fn switch(self, names: &[&str]) -> Option<bool> {
        self.number(names).filter(|number| *number != 0.0).map(|number| number > 0.0)
    }

    pub fn color(self, names: &[&str]) -> Vec3 {
        self.text(names).and_then(keys::color).map_or(Vec3::ONE, DVec3::as_vec3)
    }

    /// The same at full brightness. Black counts as white.
    pub fn hue(self, names: &[&str]) -> Vec3 {
        hue(self.text(names))
    }

    /// The strength in one of `names`, in the colour of the least light.
    pub fn least_light(self, names: &[&str]) -> Vec3 {
        self.color(&["_minlight_color", "_mincolor"]) * self.positive(names).unwrap_or(0.0)
    }

    /// The cosine of the degrees from a spot's axis to its rim.
    pub fn cone(self, names: &[&str]) -> f32 {
        self.positive(names).unwrap_or(10.0).min(180.0).to_radians().cos()
    }
}

/// A colour at full brightness. Black counts as white.
pub fn hue(text: Option<&str>) -> Vec3 {
    let color = text.and_then(keys::color).filter(|color| color.max_element() > 1e-6);
    color.map_or(Vec3::ONE, |color| (color / color.max_element()).as_vec3())
}
