//! Variants of a material for faces that are painted, translucent, cut out, glowing or seen from both sides.

use glam::Vec3;

use crate::map::{Effects, Traits};
use crate::scene::{Object, Value};

pub const ALPHA_BLEND: i32 = 1;
pub const ALPHA_SCISSOR: i32 = 2;
pub const ALPHA_HASH: i32 = 3;
const CULL_DISABLED: i32 = 2;
const DEPTH_DRAW_DISABLED: i32 = 2;

/// What a face asks of its material beyond the name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Finish {
    pub opacity: u8,
    pub cutout: bool,
    pub glow: u16,
    pub two_sided: bool,
    pub decal: bool,
    /// Whether a corner has a colour other than white.
    pub painted: bool,
    pub effects: Effects,
}

impl Finish {
    pub fn new(traits: &Traits, decal: bool) -> Self {
        let Traits { opacity, cutout, glow, effects, .. } = *traits;
        Self { opacity, cutout, glow, two_sided: traits.liquid.is_some() || decal, decal, painted: false, effects }
    }

    /// Whether the face hides what is behind it, given that its material does.
    pub fn is_opaque(self) -> bool {
        self.opacity == 100 && !self.cutout && !self.two_sided
    }

    /// A copy of `material` with this finish, unless it needs none. What the material already decides stays.
    pub fn apply(self, material: &Object) -> Option<Object> {
        let mut copy = (material.class != "ShaderMaterial").then(|| material.clone())?;
        if transparency(material) == 0 && (self.opacity < 100 || self.decal) {
            let [red, green, blue, _] = albedo_color(material);
            copy.set("transparency", ALPHA_BLEND);
            copy.set("albedo_color", Value::Color([red, green, blue, f32::from(self.opacity) / 100.0]));
        } else if transparency(material) == 0 && self.cutout {
            copy.set("transparency", ALPHA_SCISSOR);
        }
        if self.two_sided {
            copy.set("cull_mode", CULL_DISABLED);
        }
        if self.decal {
            copy.set("depth_draw_mode", DEPTH_DRAW_DISABLED);
        }
        if self.painted {
            copy.set("vertex_color_use_as_albedo", true);
        }
        if self.glow > 0 && material.get("emission_enabled") != Some(&Value::Bool(true)) {
            // Values run from tens, for slime, to tens of thousands, for a small lamp.
            let energy = (f32::from(self.glow) / 300.0).sqrt().min(3.0);
            copy.set("emission_enabled", true).set("emission_energy_multiplier", energy);
            match material.get("albedo_texture") {
                Some(texture) => copy.set("emission_texture", texture.clone()),
                None => copy.set("emission", Value::rgb(Vec3::from_slice(&albedo_color(material)))),
            };
        }
        (copy != *material).then_some(copy)
    }

    /// Whether the face has holes with hard edges, as a fence has and glass has not.
    pub fn has_holes(self, material: &Object) -> bool {
        self.cutout || [ALPHA_SCISSOR, ALPHA_HASH].contains(&transparency(material))
    }
}

/// Whether vertex paint shows only on a variant of `material`.
pub fn ignores_paint(material: &Object) -> bool {
    material.class != "ShaderMaterial" && material.get("vertex_color_use_as_albedo") != Some(&Value::Bool(true))
}

/// Puts a decal some thirty steps of a 24-bit depth buffer in front of its wall, whatever features it uses.
pub fn with_depth_bias(material: Object) -> Object {
    material.with("use_z_clip_scale", true).with("z_clip_scale", 1.0 - 2e-6)
}

pub fn transparency(material: &Object) -> i32 {
    material.get("transparency").and_then(Value::as_number).unwrap_or(0.0) as i32
}

fn albedo_color(material: &Object) -> [f32; 4] {
    if let Some(Value::Color(color)) = material.get("albedo_color") { *color } else { [1.0; 4] }
}
