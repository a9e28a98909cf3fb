//! The sky, fog and sun that worldspawn asks for.

use glam::{Affine3A, DVec3, Vec3};

use super::scripted;
use crate::assets::IMAGE_EXTENSIONS;
use crate::expand::keys::Keys;
use crate::expand::lights::BakeMode;
use crate::host::Host;
use crate::map::orientation::rotation;
use crate::scene::{Node, Object, Value};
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

/// The script by which the sky and the sun give way to the game's own.
const STAND_IN: &str = "tdm_stand_in";

/// The nodes `environment` and `sun`, as far as the map wants them. The sun has a bake mode in a baked level.
pub fn nodes(keys: &Keys, sun_mode: Option<BakeMode>, host: &dyn Host) -> Vec<Node> {
    let any_key = KEYS.iter().any(|key| keys.text(key).is_some());
    let wanted = keys.parsed("environment", "1, 0 or sun_only", |text| match text.to_ascii_lowercase().as_str() {
        "sun_only" => Some((false, true)),
        "none" => Some((false, false)),
        other => parse::boolean(other).map(|on| (on && any_key, on && any_key)),
    });
    let (with_sky, with_sun) = wanted.unwrap_or((any_key, any_key));
    let sky = with_sky.then(|| scripted("WorldEnvironment", STAND_IN).with("environment", environment(keys, host)));
    sky.map(|sky| Node::new("environment", sky, 0)).into_iter().chain(with_sun.then(|| sun(keys, sun_mode))).collect()
}

fn color(keys: &Keys, key: &str, default: [u8; 3]) -> Value {
    Value::rgb(keys.color(key).unwrap_or(Vec3::from(default.map(f32::from)) / 255.0))
}

fn amount(keys: &Keys, key: &str, default: f64) -> f64 {
    keys.number(key).unwrap_or(default).max(0.0)
}

fn sun(keys: &Keys, bake_mode: Option<BakeMode>) -> Node {
    let mut light = scripted("DirectionalLight3D", STAND_IN)
        .with("light_color", color(keys, "sun_color", [255, 245, 224]))
        .with("light_energy", amount(keys, "sun_energy", 1.1))
        .with("shadow_enabled", true)
        .with("directional_shadow_max_distance", 400.0);
    bake_mode.map(|mode| light.set("light_bake_mode", mode as i32));
    let [pitch, yaw] = keys.parsed("sun_angles", "two numbers", parse::numbers).unwrap_or([-40.0, -45.0]);
    let transform = Affine3A::from_mat3(rotation(DVec3::new(pitch, yaw, 0.0)).as_mat3());
    Node { transform, ..Node::new("sun", light, 0) }
}

fn environment(keys: &Keys, host: &dyn Host) -> Object {
    const BACKGROUND_SKY: i32 = 2;
    const AMBIENT_FROM_SKY: i32 = 3;
    const TONEMAP_FILMIC: i32 = 2;
    const GLOW_SOFT_LIGHT: i32 = 2;
    let mut environment = Object::new("Environment")
        .with("background_mode", BACKGROUND_SKY)
        .with("sky", Object::new("Sky").with("sky_material", sky_material(keys, host)))
        .with("tonemap_mode", TONEMAP_FILMIC)
        .with("ambient_light_source", AMBIENT_FROM_SKY)
        .with("ambient_light_energy", amount(keys, "ambient_energy", 1.0));
    if let Some(color) = keys.color("ambient_color") {
        environment.set("ambient_light_color", Value::rgb(color)).set("ambient_light_sky_contribution", 0.5);
    }
    let fog = amount(keys, "fog_density", 0.0);
    if fog > 0.0 {
        environment.set("fog_enabled", true).set("fog_density", fog).set("fog_sky_affect", 0.3);
        environment.set("fog_light_color", color(keys, "fog_color", [179, 199, 219]));
    }
    let glow = amount(keys, "glow_intensity", 0.0);
    if glow > 0.0 {
        environment.set("glow_enabled", true).set("glow_intensity", glow).set("glow_blend_mode", GLOW_SOFT_LIGHT);
        environment.set("glow_bloom", 0.05).set("glow_hdr_threshold", 0.9);
    }
    if keys.boolean("ssr") == Some(true) {
        environment.set("ssr_enabled", true).set("ssr_max_steps", 96);
    }
    environment
}

fn sky_material(keys: &Keys, host: &dyn Host) -> Object {
    let material = match keys.file("sky_panorama", &[&IMAGE_EXTENSIONS[..], &["hdr", "exr"]].concat(), host) {
        Some(path) => Object::new("PanoramaSkyMaterial").with("panorama", Value::file("Texture2D", &path)),
        None => {
            let horizon = color(keys, "sky_horizon_color", [184, 204, 224]);
            Object::new("ProceduralSkyMaterial")
                .with("sky_top_color", color(keys, "sky_top_color", [82, 128, 199]))
                .with("sky_horizon_color", horizon.clone())
                .with("ground_horizon_color", horizon)
                .with("ground_bottom_color", color(keys, "sky_ground_color", [107, 112, 117]))
        }
    };
    material.with("energy_multiplier", amount(keys, "sky_energy", 1.0))
}
