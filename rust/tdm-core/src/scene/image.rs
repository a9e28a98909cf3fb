//! Images that are stored in the scene.

use super::{Object, Value};

/// The layout of an image's bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PixelFormat {
    Rgb8,
    Rgba8,
}

/// Pixels, top row first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub format: PixelFormat,
    pub data: Vec<u8>,
}

impl Image {
    /// An opaque image whose pixel at each x and y comes from `color`.
    pub fn from_fn(width: usize, height: usize, color: impl Fn(usize, usize) -> [u8; 3]) -> Self {
        let data = (0..width * height).flat_map(|index| color(index % width, index / width)).collect();
        Self { width, height, format: PixelFormat::Rgb8, data }
    }

    /// An `ImageTexture` of it, with mipmaps.
    pub fn into_texture(self) -> Value {
        let (name, channels) = match self.format {
            PixelFormat::Rgb8 => ("RGB8", 3),
            PixelFormat::Rgba8 => ("RGBA8", 4),
        };
        let (mut data, mut start, mut width, mut height) = (self.data, 0, self.width, self.height);
        while width > 1 || height > 1 {
            let smaller = halve(&data[start..], width, height, channels);
            (start, width, height) = (data.len(), (width / 2).max(1), (height / 2).max(1));
            data.extend(smaller);
        }
        Object::new("ImageTexture").with("image", image_resource(self.width, self.height, name, true, data)).into()
    }
}

/// An `Image` resource. `format` is the name that Godot saves for the layout of `data`.
pub fn image_resource(width: usize, height: usize, format: &str, mipmaps: bool, data: Vec<u8>) -> Object {
    let data = Value::dictionary([
        ("width", width.into()),
        ("height", height.into()),
        ("format", format.into()),
        ("mipmaps", mipmaps.into()),
        ("data", Value::Bytes(data)),
    ]);
    Object::new("Image").with("data", data)
}

/// The linear light of a screen value.
pub fn from_srgb(value: f32) -> f32 {
    if value < 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// The screen value of linear light.
pub fn to_srgb(light: f32) -> f32 {
    if light < 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn halve(pixels: &[u8], width: usize, height: usize, channels: usize) -> Vec<u8> {
    let stride = width * channels;
    let (right, down) = (if width > 1 { channels } else { 0 }, if height > 1 { stride } else { 0 });
    let mut smaller = Vec::with_capacity(pixels.len() / 2);
    for y in 0..(height / 2).max(1) {
        for x in 0..(width / 2).max(1) {
            let corner = 2 * (y * stride + x * channels);
            smaller.extend((corner..corner + channels).map(|at| {
                let sum: u16 = [0, right, down, right + down].iter().map(|step| u16::from(pixels[at + step])).sum();
                ((sum + 2) / 4) as u8
            }));
        }
    }
    smaller
}
