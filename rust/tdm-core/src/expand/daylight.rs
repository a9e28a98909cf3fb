//! The sun and the sky that the keys of worldspawn describe. Colours are in sRGB.

use glam::{DMat3, DVec3, Vec3};

use super::keys::Keys;
use crate::map::orientation::rotation;
use crate::text::parse;

const KEYS: [&str; 14] = [
    "sun_angles",
    "sun_color",
    "sun_energy",
    "sky_top_color",
    "sky_horizon_color",
    "sky_ground_color",
    "sky_panorama",
    "sky_energy",
    "ambient_energy",
    "ambient_color",
    "fog_density",
    "fog_color",
    "glow_intensity",
    "ssr",
];

pub struct Sunlight {
    pub color: Vec3,
    pub energy: f64,
    /// It shines along -Z.
    pub rotation: DMat3,
}

pub struct Sky {
    /// Straight up, at the horizon and straight down.
    pub colors: [Vec3; 3],
    pub energy: f64,
    pub ambient_energy: f64,
    /// If it is set, it makes up half of the ambient light.
    pub ambient_color: Option<Vec3>,
}

/// The sky and the sun, as far as the map wants them.
pub fn read(keys: &Keys) -> (Option<Sky>, Option<Sunlight>) {
    let any_key = KEYS.iter().any(|key| keys.text(key).is_some());
    let wanted = keys.parsed("environment", "1, 0 or sun_only", |text| match text.to_ascii_lowercase().as_str() {
        "sun_only" => Some((false, true)),
        "none" => Some((false, false)),
        other => parse::boolean(other).map(|on| (on && any_key, on && any_key)),
    });
    let (with_sky, with_sun) = wanted.unwrap_or((any_key, any_key));
    let sky = with_sky.then(|| Sky {
        colors: [
            color(keys, "sky_top_color", [82, 128, 199]),
            color(keys, "sky_horizon_color", [184, 204, 224]),
            color(keys, "sky_ground_color", [107, 112, 117]),
        ],
        energy: amount(keys, "sky_energy", 1.0),
        ambient_energy: amount(keys, "ambient_energy", 1.0),
        ambient_color: keys.color("ambient_color"),
    });
    let sun = with_sun.then(|| {
        let (color, energy) = (color(keys, "sun_color", [255, 245, 224]), amount(keys, "sun_energy", 1.1));
        let [pitch, yaw] = keys.parsed("sun_angles", "two numbers", parse::numbers).unwrap_or([-40.0, -45.0]);
        Sunlight { color, energy, rotation: rotation(DVec3::new(pitch, yaw, 0.0)) }
    });
    (sky, sun)
}

/// Whether sky faces are to show the environment, because the map describes that or asks for no sky at all.
pub fn has_open_sky(keys: &Keys) -> bool {
    is_off(keys) || ["sky_top_color", "sky_horizon_color", "sky_panorama"].iter().any(|key| keys.text(key).is_some())
}

fn is_off(keys: &Keys) -> bool {
    keys.text("environment").is_some_and(|text| parse::boolean(text) != Some(true))
}

/// The name of the sky box, under any game's key for it.
pub fn sky_box<'a>(keys: &Keys<'a>) -> Option<&'a str> {
    ["sky", "_sky", "skyname", "_skybox"].iter().find_map(|key| keys.text(key))
}

/// The fog of Quake's engines, which leaves `exp(-(density * distance)²)` of what lies that many units away.
pub struct QuakeFog {
    pub density: f64,
    pub color: Vec3,
    /// How much of the sky it covers.
    pub over_sky: f32,
}

/// `fog` is a density and a colour, or a density alone. Any other value is taken for a key of the game's own.
pub fn quake_fog(keys: &Keys) -> Option<QuakeFog> {
    let either = |key: &str| keys.text(key).or_else(|| keys.text(&format!("_{key}")));
    let text = either("fog").filter(|_| !is_off(keys))?;
    let alone = || parse::number(text).filter(|density| *density < 1.0).map(|density| [density, 0.3, 0.3, 0.3]);
    let [density, color @ ..] = parse::numbers::<4>(text).or_else(alone).filter(|[density, ..]| *density > 0.0)?;
    let over_sky = either("skyfog").and_then(parse::number).unwrap_or(0.5).clamp(0.0, 1.0) as f32;
    let color = DVec3::from(color).as_vec3().clamp(Vec3::ZERO, Vec3::ONE);
    Some(QuakeFog { density: density.max(1e-6) / 64.0, color, over_sky })
}

pub fn color(keys: &Keys, key: &str, default: [u8; 3]) -> Vec3 {
    keys.color(key).unwrap_or(Vec3::from(default.map(f32::from)) / 255.0)
}

pub fn amount(keys: &Keys, key: &str, default: f64) -> f64 {
    keys.number(key).unwrap_or(default).max(0.0)
}
