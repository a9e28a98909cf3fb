//! What a material does to the light of a bake, before any image is decoded.

use glam::Vec3;

use super::inspect;
use crate::host::{Host, ImageSource, digest};
use crate::scene::{Image, Object, Value, from_srgb};

/// Stands in for a colour that cannot be known.
pub const MID_GREY: Vec3 = Vec3::splat(0.5);

/// Colours are in linear light.
#[derive(Clone)]
pub struct Swatch {
    /// It is multiplied by the mean of `albedo_image`.
    pub albedo: Vec3,
    pub albedo_image: Option<ImageSource>,
    /// The mean of `emission_image` is added to it, and the sum is multiplied by `emission_energy`.
    pub emission: Vec3,
    pub emission_image: Option<ImageSource>,
    pub emission_energy: f32,
}

impl Default for Swatch {
    fn default() -> Self {
        Self { albedo: MID_GREY, albedo_image: None, emission: Vec3::ZERO, emission_image: None, emission_energy: 0.0 }
    }
}

impl Swatch {
    pub fn of(material: &Object, host: &dyn Host) -> Self {
        let color = |key| match material.get(key) {
            Some(Value::Color(color)) => Some(Vec3::from_slice(color).map(from_srgb)),
            _ => None,
        };
        let glows = material.get("emission_enabled") == Some(&Value::Bool(true));
        let energy = material.get("emission_energy_multiplier").and_then(Value::as_number).unwrap_or(1.0);
        let texture = inspect::albedo(material);
        let albedo_image = texture.and_then(|texture| image_of(texture, host));
        let is_known = albedo_image.is_some() || texture.is_none() && material.class != "ShaderMaterial";
        Self {
            albedo: color("albedo_color").unwrap_or(Vec3::ONE) * if is_known { Vec3::ONE } else { MID_GREY },
            albedo_image,
            emission: color("emission").unwrap_or_default(),
            emission_image: material.get("emission_texture").filter(|_| glows).and_then(|it| image_of(it, host)),
            emission_energy: if glows { energy as f32 } else { 0.0 },
        }
    }

    /// It changes when the swatch does.
    pub fn digest(&self) -> u64 {
        let colors = [self.albedo, self.emission * self.emission_energy, Vec3::splat(self.emission_energy)];
        digest((bytemuck::bytes_of(&colors), &self.albedo_image, &self.emission_image))
    }
}

/// The pixels of a texture that is a file, or that the scene holds.
fn image_of(texture: &Value, host: &dyn Host) -> Option<ImageSource> {
    if let Some(path) = texture.as_path() {
        return host.image_source(path);
    }
    let Image { width, height, data, .. } = Image::of_texture(texture)?;
    Some(ImageSource::Pixels(width as u32, height as u32, data.into()))
}
