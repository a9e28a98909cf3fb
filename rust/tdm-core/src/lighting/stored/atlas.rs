//! The bake's two textures. Each gets one more row, for the faces that have no chart.

use glam::Vec3;

use crate::lighting::one_layer;
use crate::limits;
use crate::map::Lightmap;
use crate::scene::{Value, image_resource};

const LIGHT_TEXEL_BYTES: usize = 6;
/// The bits of 65504. Higher ones are infinite, not a number, or negative.
const LARGEST_HALF: u16 = 0x7bff;

pub fn check(stored: &Lightmap) -> Result<(), String> {
    let (width, height, side) = (stored.width, stored.height, limits::LIGHTMAP_SIDE);
    if !(1..=side).contains(&width) || !(1..side).contains(&height) {
        return Err(format!("it is {width} x {height}, which is not within 1 x 1 to {side} x {}", side - 1));
    }
    for (name, bytes, each) in [("light", &stored.light, LIGHT_TEXEL_BYTES), ("shadow", &stored.shadow, 1)] {
        let wanted = width as usize * height as usize * each;
        if bytes.len() != wanted {
            return Err(format!("its {name} has {} bytes, but {width} x {height} texels need {wanted}", bytes.len()));
        }
    }
    Ok(())
}

pub fn light(stored: &Lightmap, fallback: Vec3) -> Value {
    let last_row = fallback.to_array().map(|part| half_bits(part).to_le_bytes()).concat().repeat(stored.width as usize);
    let mut data = [&stored.light[..], &last_row].concat();
    // One texel that is infinite or not a number would spread over the screen through glow.
    for half in data.as_chunks_mut().0 {
        let bits = u16::from_le_bytes(*half);
        *half = if bits <= LARGEST_HALF + 1 { bits.min(LARGEST_HALF) } else { 0 }.to_le_bytes();
    }
    textures(stored, "RGBHalf", data)
}

pub fn shadow(stored: &Lightmap) -> Value {
    textures(stored, "Lum8", [&stored.shadow[..], &vec![255; stored.width as usize]].concat())
}

fn textures(stored: &Lightmap, format: &str, data: Vec<u8>) -> Value {
    one_layer(image_resource(stored.width as usize, stored.height as usize + 1, format, false, data).into())
}

/// The nearest half float to a number that is not negative. The factor moves the exponent from one bias to the other.
fn half_bits(number: f32) -> u16 {
    (((number.min(65504.0) * 2f32.powi(-112)).to_bits() + 0x1000) >> 13) as u16
}
