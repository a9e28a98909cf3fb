//! The sky, fog and sun that worldspawn asks for.

use glam::Affine3A;

use super::{lights, scripted};
use crate::assets::IMAGE_EXTENSIONS;
use crate::expand::daylight::{self, QuakeFog, Sky, Sunlight, amount, color};
use crate::expand::keys::Keys;
use crate::expand::lights::BakeMode;
use crate::host::Host;
use crate::lighting::bake::Plan;
use crate::options::Options;
use crate::scene::{Node, Object, Value};

/// The nodes `environment` and `sun`, as far as the map wants them. The sun has a bake mode in a baked level.
pub fn nodes(
    keys: &Keys,
    sun_mode: Option<BakeMode>,
    plan: Option<&Plan>,
    host: &dyn Host,
    options: &Options,
) -> Vec<Node> {
    let (sky, sunlight) = daylight::read(keys);
    let mut sky = sky.map(|sky| environment(&sky, keys, plan, host));
    if let Some(fog) = daylight::quake_fog(keys).filter(|_| keys.text("fog_density").is_none()) {
        add_quake_fog(sky.get_or_insert_with(|| Object::new("Environment")), &fog, options);
    }
    let sky = sky.map(|sky| scripted("WorldEnvironment", "tdm_stand_in").with("environment", sky));
    let sun = sunlight.map(|sunlight| sun(&sunlight, sun_mode, plan));
    sky.map(|sky| Node::new("environment", sky, 0)).into_iter().chain(sun).collect()
}

fn sun(sunlight: &Sunlight, bake_mode: Option<BakeMode>, plan: Option<&Plan>) -> Node {
    let mut light = scripted("DirectionalLight3D", "tdm_sun")
        .with("light_color", Value::rgb(sunlight.color))
        .with("light_energy", sunlight.energy)
        .with("shadow_enabled", true)
        .with("directional_shadow_max_distance", 400.0);
    match (bake_mode, plan) {
        (Some(mode), Some(plan)) => {
            lights::set_baked(&mut light, if plan.is_physical() { mode } else { BakeMode::Static })
        }
        (Some(mode), None) => _ = light.set("light_bake_mode", mode as i32),
        (None, _) => {}
    }
    Node { transform: Affine3A::from_mat3(sunlight.rotation.as_mat3()), ..Node::new("sun", light, 0) }
}

fn environment(sky: &Sky, keys: &Keys, plan: Option<&Plan>, host: &dyn Host) -> Object {
    const BACKGROUND_SKY: i32 = 2;
    const AMBIENT_FROM_SKY: i32 = 3;
    const NO_REFLECTIONS: i32 = 1;
    const TONEMAP_LINEAR: i32 = 0;
    const TONEMAP_FILMIC: i32 = 2;
    const GLOW_SOFT_LIGHT: i32 = 2;
    let mut environment = Object::new("Environment")
        .with("background_mode", BACKGROUND_SKY)
        .with("sky", Object::new("Sky").with("sky_material", sky_material(sky, keys, host)))
        .with("tonemap_mode", TONEMAP_FILMIC)
        .with("ambient_light_source", AMBIENT_FROM_SKY)
        .with("ambient_light_energy", sky.ambient_energy);
    // A compiler's lightmap holds what the screen is to show, and its cellars see no sky.
    if plan.is_some_and(|plan| !plan.is_physical()) {
        environment.set("tonemap_mode", TONEMAP_LINEAR).set("reflected_light_source", NO_REFLECTIONS);
    }
    if let Some(color) = sky.ambient_color {
        environment.set("ambient_light_color", Value::rgb(color)).set("ambient_light_sky_contribution", 0.5);
    }
    let fog = amount(keys, "fog_density", 0.0);
    if fog > 0.0 {
        environment.set("fog_enabled", true).set("fog_density", fog).set("fog_sky_affect", 0.3);
        environment.set("fog_light_color", Value::rgb(color(keys, "fog_color", [179, 199, 219])));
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

/// Godot's depth fog is a smooth step to some power. With this end it follows Quake's curve.
fn add_quake_fog(environment: &mut Object, fog: &QuakeFog, options: &Options) {
    const DEPTH_FOG: i32 = 1;
    const END: f64 = 1.9;
    // At 0.7 of the unit distance, the step and Quake's fog have these values.
    const STEP: f32 = 0.307;
    const SHARE: f32 = 0.387;
    // Quake mixes screen values and Godot linear light. The power makes them agree there, on a wall of this grey.
    const WALL: f32 = 0.2;
    let grey = fog.color.element_sum() / 3.0;
    let linear_share = SHARE * (2.0 * WALL + SHARE * (grey - WALL)) / (WALL + grey);
    environment.set("fog_enabled", true).set("fog_mode", DEPTH_FOG).set("fog_density", 1.0);
    environment.set("fog_light_color", Value::rgb(fog.color)).set("fog_sky_affect", fog.over_sky);
    environment.set("fog_depth_begin", 0.0).set("fog_depth_end", END / fog.density / options.units_per_meter);
    environment.set("fog_depth_curve", linear_share.ln() / STEP.ln());
}

fn sky_material(sky: &Sky, keys: &Keys, host: &dyn Host) -> Object {
    let material = match keys.file("sky_panorama", &[&IMAGE_EXTENSIONS[..], &["hdr", "exr"]].concat(), host) {
        Some(path) => Object::new("PanoramaSkyMaterial").with("panorama", Value::file("Texture2D", &path)),
        None => {
            let [top, horizon, ground] = sky.colors.map(Value::rgb);
            Object::new("ProceduralSkyMaterial")
                .with("sky_top_color", top)
                .with("sky_horizon_color", horizon.clone())
                .with("ground_horizon_color", horizon)
                .with("ground_bottom_color", ground)
        }
    };
    material.with("energy_multiplier", sky.energy)
}
