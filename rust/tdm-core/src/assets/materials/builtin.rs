//! The textures that need no file.

use super::{FALLBACK_SIZE, Material, generate};
use crate::scene::{Image, Value};

/// What a missing material is drawn with: magenta and grey squares.
pub fn placeholder() -> Material {
    let image = Image::from_fn(64, 64, |x, y| if (x / 16 + y / 16) % 2 == 0 { [200, 60, 200] } else { [70, 70, 70] });
    let properties =
        generate::plain_template().with("albedo_texture", image.into_texture()).with("resource_name", "missing");
    Material { resource: properties.clone().into(), properties, size: FALLBACK_SIZE, opaque: true }
}

/// The editor's measuring grid of that name. A face with no material is drawn with the grey one.
pub fn grid(name: &str) -> Option<Value> {
    let fill: [u8; 3] = match name.to_ascii_lowercase().as_str() {
        // TrenchBroom and Radiant have names for no material.
        "dev/grey" | "" | "__tb_empty" | "radiant/notex" => [140, 140, 140],
        "dev/dark" => [56, 56, 60],
        "dev/orange" => [220, 130, 40],
        "dev/blue" => [60, 110, 190],
        "dev/green" => [70, 150, 80],
        _ => return None,
    };
    let lift = |step: usize| {
        if step == 0 {
            35
        } else if step.is_multiple_of(16) {
            15
        } else {
            0
        }
    };
    Some(Image::from_fn(64, 64, |x, y| fill.map(|part| part + lift(x).max(lift(y)))).into_texture())
}
