//! What a material does to the light of a bake.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::scene::{Object, Resource, Value, from_srgb};

/// Stands in for the mean of a texture that is a file, which only the engine decodes.
const MID_GREY: Vec3 = Vec3::splat(0.5);

/// Colours are in linear light.
#[derive(Clone)]
pub struct Swatch {
    pub albedo: Vec3,
    pub emission: Vec3,
    /// The albedo texture, if the scene holds it.
    texture: Option<Arc<Resource>>,
}

impl Default for Swatch {
    fn default() -> Self {
        Self { albedo: MID_GREY, emission: Vec3::ZERO, texture: None }
    }
}

impl Swatch {
    pub fn of(material: &Object) -> Self {
        let color = |key| match material.get(key) {
            Some(Value::Color(color)) => Some(Vec3::from_slice(color).map(from_srgb)),
            _ => None,
        };
        let mean = |key| {
            material.get(key).map(|texture| texture.as_resource().and_then(Pixels::of).map_or(MID_GREY, Pixels::mean))
        };
        let plain = if material.class == "ShaderMaterial" { MID_GREY } else { Vec3::ONE };
        let energy = material.get("emission_energy_multiplier").and_then(Value::as_number).unwrap_or(1.0) as f32;
        let emission = match material.get("emission_enabled") {
            Some(Value::Bool(true)) => {
                (color("emission").unwrap_or_default() + mean("emission_texture").unwrap_or_default()) * energy
            }
            _ => Vec3::ZERO,
        };
        Self {
            // No surface gives back more than it gets, or light would grow with every bounce.
            albedo: (color("albedo_color").unwrap_or(plain) * mean("albedo_texture").unwrap_or(Vec3::ONE))
                .clamp(Vec3::ZERO, Vec3::ONE),
            emission: emission.clamp(Vec3::ZERO, Vec3::splat(1e4)),
            ..Self::holes_of(material)
        }
    }

    /// Mid grey, with the holes of `material`.
    pub fn holes_of(material: &Object) -> Self {
        let texture =
            if let Some(Value::Resource(texture)) = material.get("albedo_texture") { Some(texture) } else { None };
        Self { texture: texture.filter(|texture| Pixels::of(texture).is_some()).cloned(), ..Self::default() }
    }

    /// Whether [`Swatch::has_hole_at`] can tell.
    pub fn knows_holes(&self) -> bool {
        self.texture.is_some()
    }

    pub fn has_hole_at(&self, uv: Vec2) -> bool {
        let Some(Pixels { width, height, channels: 4, data }) = self.texture.as_deref().and_then(Pixels::of) else {
            return false;
        };
        let at = |share: f32, size: usize| ((share.rem_euclid(1.0) * size as f32) as usize).min(size - 1);
        data[4 * (at(uv.y, height) * width + at(uv.x, width)) + 3] < 128
    }
}

/// The largest level of a texture that the scene holds.
struct Pixels<'a> {
    width: usize,
    height: usize,
    channels: usize,
    data: &'a [u8],
}

impl<'a> Pixels<'a> {
    fn of(texture: &'a Resource) -> Option<Self> {
        let Resource::Object(texture) = texture else { return None };
        let image = texture.get("image")?.as_object()?.get("data")?;
        let [width, height] =
            ["width", "height"].map(|key| image.get(key).and_then(Value::as_number).unwrap_or(0.0) as usize);
        let channels =
            3 + ["RGB8", "RGBA8"].iter().position(|name| image.get("format").and_then(Value::as_text) == Some(name))?;
        let Value::Bytes(data) = image.get("data")? else { return None };
        let data = data.get(..width.checked_mul(height)?.checked_mul(channels)?).filter(|data| !data.is_empty())?;
        Some(Self { width, height, channels, data })
    }

    fn mean(self) -> Vec3 {
        let linear: [f32; 256] = std::array::from_fn(|value| from_srgb(value as f32 / 255.0));
        let colors =
            self.data.chunks(self.channels).map(|pixel| Vec3::from([0, 1, 2].map(|at| linear[usize::from(pixel[at])])));
        colors.sum::<Vec3>() / (self.width * self.height) as f32
    }
}
