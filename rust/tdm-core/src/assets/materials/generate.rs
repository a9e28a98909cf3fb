//! Making a material from a texture's images.

use super::inspect;
use crate::assets::finder::ALBEDO;
use crate::host::Host;
use crate::scene::{Object, Value};

/// What generated materials are copies of, unless the project names its own.
pub fn plain_template() -> Object {
    const NEAREST_WITH_MIPMAPS: i32 = 2;
    Object::new("StandardMaterial3D").with("metallic_specular", 0.0).with("texture_filter", NEAREST_WITH_MIPMAPS)
}

/// A copy of `template` that uses `textures`, each given with the suffix of its file.
pub fn from_template(template: &Object, textures: &[(&str, Value)], host: &dyn Host) -> Object {
    let mut material = template.clone();
    if template.class == "ShaderMaterial" {
        assign_samplers(&mut material, &inspect::shader(host, template).unwrap_or_default().samplers, textures);
        return material;
    }
    for (map, texture) in textures {
        let slot = match *map {
            "height" => "heightmap",
            // A clear coat is the only highlight whose strength Godot takes from an image.
            "specular" => "clearcoat",
            map => map,
        };
        material.set(&format!("{slot}_texture"), texture.clone());
        match slot {
            "normal" | "emission" | "ao" | "heightmap" | "clearcoat" => {
                _ = material.set(&format!("{slot}_enabled"), true)
            }
            // The engine multiplies the texture by this, which is 0 by default.
            "metallic" => _ = material.set("metallic", 1.0),
            "orm" => material = Object { class: "ORMMaterial3D".into(), ..material.with("ao_enabled", true) },
            _ => {}
        }
    }
    material
}

/// Gives each texture to the sampler with its suffix among the words of its name. Albedo falls back on the first.
fn assign_samplers(material: &mut Object, samplers: &[String], textures: &[(&str, Value)]) {
    for (map, texture) in textures {
        let named = samplers.iter().find(|name| name.split('_').any(|word| word.eq_ignore_ascii_case(map)));
        if let Some(name) = named.or(samplers.first().filter(|_| *map == ALBEDO)) {
            material.set(&format!("shader_parameter/{name}"), texture.clone());
        }
    }
}
