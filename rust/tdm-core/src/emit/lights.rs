//! The properties of light nodes.

use glam::Affine3A;
use smol_str::format_smolstr;

use crate::compile::glow::Glow;
use crate::expand::lights::{BakeMode, Light, LightKind};
use crate::scene::{Node, Object, Value};

/// Sets the engine properties of a stock light.
pub fn configure(object: &mut Object, light: &Light) {
    let Some(beam) = &light.beam else { return };
    let attenuation = if light.kind == LightKind::Spot { "spot_attenuation" } else { "omni_attenuation" };
    object
        .set("light_energy", beam.energy)
        .set(range_property(light.kind), beam.range)
        .set(attenuation, beam.attenuation);
    if let Some((angle, attenuation)) = beam.cone {
        object.set("spot_angle", angle).set("spot_angle_attenuation", attenuation);
    }
    let optional = [
        ("light_color", beam.color.map(Value::rgb)),
        ("light_size", beam.size.map(Value::from)),
        ("light_indirect_energy", beam.indirect_energy.map(Value::from)),
        ("shadow_enabled", beam.casts_shadows.map(Value::from)),
        ("visible", light.starts_on.map(Value::from)),
    ];
    object.properties.extend(optional.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
}

/// Sets a light's part in our own bake. All that it gives when static is in the lightmap and the probes.
pub fn set_baked(light: &mut Object, mode: BakeMode) {
    light.set("light_bake_mode", mode as i32);
    if mode == BakeMode::Static {
        light.set("light_cull_mask", 0).set("shadow_enabled", false);
        // The renderers drop a lamp that has faded out, while one that lights no layer still takes a place in them.
        light.set("distance_fade_enabled", true).set("distance_fade_begin", 0.0).set("distance_fade_length", 0.001);
    }
}

/// The lamp in front of some glowing faces of the entity with this id.
pub fn glow_node(glow: &Glow, index: usize, fade_from: Option<f64>, is_baked: bool, id: u64) -> Node {
    let mut light = Object::new("OmniLight3D")
        .with("omni_range", glow.range)
        .with("light_energy", glow.energy)
        .with("light_specular", 0.0);
    fade_from.inspect(|&distance| fade(&mut light, LightKind::Omni, distance));
    if is_baked {
        set_baked(&mut light, BakeMode::Static);
    }
    Node {
        transform: Affine3A::from_translation(glow.position),
        ..Node::new(format_smolstr!("glow_{index}"), light, id)
    }
}

/// Fades a lamp out from `distance` on, but it stays whole for whoever stands in its light.
pub fn fade(lamp: &mut Object, kind: LightKind, distance: f64) {
    let begin = distance.max(lamp.get(range_property(kind)).and_then(Value::as_number).unwrap_or_default()).ceil();
    lamp.set("distance_fade_enabled", true).set("distance_fade_begin", begin).set("distance_fade_shadow", begin);
    lamp.set("distance_fade_length", begin / 2.0);
}

fn range_property(kind: LightKind) -> &'static str {
    if kind == LightKind::Spot { "spot_range" } else { "omni_range" }
}
