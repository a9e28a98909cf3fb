//! The engine properties that the keys of lights, probes and decals set.

use glam::{DVec3, Vec3};

use super::Entity;
use crate::build::geometry::Body;
use crate::build::keys::Keys;
use crate::build::materials::{IMAGE_EXTENSIONS, Palette};
use crate::report::Report;
use crate::scene::{Object, Value};

/// Sets the engine properties of a light, probe or decal from its keys.
pub fn configure(
    object: &mut Object,
    entity: &Entity,
    keys: &Keys,
    body: &Body,
    palette: &mut Palette,
    report: &mut Report,
) {
    let size = body.bounds.map_or(Vec3::ONE, |bounds| palette.options.meters(bounds.size()).max(Vec3::splat(0.1)));
    match object.class.as_str() {
        "OmniLight3D" => light(object, keys, &[("light_energy", 1.0), ("omni_range", 10.0), ("omni_attenuation", 1.0)]),
        "SpotLight3D" => {
            let spread = [("spot_angle", 35.0), ("spot_angle_attenuation", 1.0)];
            light(
                object,
                keys,
                &[&[("light_energy", 1.5), ("spot_range", 15.0), ("spot_attenuation", 1.0)], &spread[..]].concat(),
            );
        }
        "VoxelGI" => {
            object
                .set("size", size)
                .set("subdiv", keys.choice("subdiv", &[("64", 0), ("128", 1), ("256", 2), ("512", 3)]).unwrap_or(1));
        }
        "ReflectionProbe" => {
            object.set("size", size).set("box_projection", keys.boolean("box_projection").unwrap_or(true));
            object.set("interior", keys.boolean("interior").unwrap_or(false));
            object.set("update_mode", keys.choice("update", &[("once", 0), ("always", 1)]).unwrap_or(0));
            set_numbers(object, keys, &[("intensity", 1.0), ("max_distance", 0.0)]);
        }
        "Decal" => decal(object, entity, keys, palette, report),
        _ => {}
    }
}

fn set_numbers(object: &mut Object, keys: &Keys, defaults: &[(&str, f64)]) {
    for &(key, default) in defaults {
        object.set(key, keys.number(key).unwrap_or(default));
    }
}

fn light(object: &mut Object, keys: &Keys, defaults: &[(&str, f64)]) {
    set_numbers(object, keys, defaults);
    let optional = [
        ("light_color", keys.color("light_color").map(Value::rgb)),
        ("light_size", keys.number("light_size").map(Value::from)),
        ("light_indirect_energy", keys.number("light_indirect_energy").map(Value::from)),
        ("shadow_enabled", keys.boolean("shadows").map(Value::from)),
        ("visible", keys.boolean("start_on").map(Value::from)),
    ];
    object.properties.extend(optional.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
}

fn decal(object: &mut Object, entity: &Entity, keys: &Keys, palette: &mut Palette, report: &mut Report) {
    const DEFAULT_SIZE: DVec3 = DVec3::new(64.0, 32.0, 64.0);
    let mut size = keys.vector("size").unwrap_or(DEFAULT_SIZE).abs();
    let mut tint = keys.color("modulate").unwrap_or(Vec3::ONE).extend(1.0);
    if let Some(name) = keys.text("material") {
        let material = palette.material(name, &entity.placed, report);
        for slot in ["albedo", "normal", "orm", "emission"] {
            if let Some(texture) = material.properties.get(&format!("{slot}_texture")) {
                object.set(&format!("texture_{slot}"), texture.clone());
            }
        }
        if let Some(Value::Color(color)) = material.properties.get("albedo_color") {
            tint *= glam::Vec4::from(*color);
        }
        let stated = material.properties.get("metadata/texture_size").map(|_| material.size);
        if let Some(stated) = palette.size_in_map(name).or(stated).filter(|_| size == DEFAULT_SIZE) {
            (size.x, size.z) = stated.into();
        }
    } else {
        for (key, property) in [("texture", "texture_albedo"), ("normal_texture", "texture_normal")] {
            if let Some(path) = keys.file(key, &IMAGE_EXTENSIONS, palette.host) {
                object.set(property, Value::file("Texture2D", &path));
            }
        }
    }
    object.set("size", palette.options.meters(size)).set("modulate", Value::Color(tint.into()));
}
