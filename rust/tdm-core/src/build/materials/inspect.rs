//! What the build must know about a material: its size, and whether it hides what is behind it.

use glam::DVec2;

use super::{FALLBACK_SIZE, Material};
use crate::host::{Host, paths};
use crate::report::{Kind, Place, Problem};
use crate::scene::{Object, Value};

/// Levels of `#include` that are followed.
const INCLUDE_DEPTH: usize = 4;

/// The project's material at `path`, used unchanged. `image_size` is that of the image with the same name.
pub fn project_material(host: &dyn Host, path: &str, image_size: Option<DVec2>) -> Result<Material, Problem> {
    let properties = load(host, path)?;
    let stated = properties.get("metadata/texture_size").and_then(|size| match size {
        Value::Vector2(size) => Some(size.as_dvec2()),
        Value::Vector2i(size) => Some(size.as_dvec2()),
        number => number.as_number().map(DVec2::splat),
    });
    let size = (stated.filter(|size| size.min_element() > 0.0))
        .or_else(|| self::image_size(host, albedo(&properties)?.as_path()?).ok())
        .or(image_size)
        .unwrap_or(FALLBACK_SIZE);
    Ok(Material { resource: Value::file("Material", path), opaque: is_opaque(host, &properties), properties, size })
}

/// The properties of the material file at `path`.
pub fn load(host: &dyn Host, path: &str) -> Result<Object, Problem> {
    let checked =
        host.check_loadable(path).and_then(|()| host.resource(path)).and_then(|object| match object.class.as_str() {
            "StandardMaterial3D" | "ORMMaterial3D" | "ShaderMaterial" => Ok(object),
            class => Err(format!("it is a {class}")),
        });
    checked.map_err(|cause| {
        Problem::new(Kind::BadMaterial, path, Place::File, format!("not a usable 3D material: {cause}"))
    })
}

pub fn image_size(host: &dyn Host, path: &str) -> Result<DVec2, Problem> {
    let size = host
        .image_size(path)
        .and_then(|size| host.check_loadable(path).map(|()| size))
        .and_then(|size| (size.min_element() > 0).then_some(size).ok_or("it is empty".into()));
    let unusable = |cause| Problem::new(Kind::BadImage, path, Place::File, format!("not a usable image: {cause}"));
    size.map(|size| size.as_dvec2()).map_err(unusable)
}

/// The texture that gives a material its colour. Of a shader's, that is the one so named, else the first.
pub fn albedo(material: &Object) -> Option<&Value> {
    let parameters = material
        .properties
        .iter()
        .filter(|(name, value)| name.starts_with("shader_parameter/") && value.as_resource().is_some());
    material
        .get("albedo_texture")
        .or_else(|| parameters.min_by_key(|(name, _)| !name.contains("albedo")).map(|(_, value)| value))
}

pub fn is_opaque(host: &dyn Host, material: &Object) -> bool {
    const SEE_THROUGH_WORDS: [&str; 9] = [
        "ALPHA",
        "discard",
        "cull_disabled",
        "cull_front",
        "blend_add",
        "blend_sub",
        "blend_mul",
        "hint_screen_texture",
        "wireframe",
    ];
    const SEE_THROUGH_PROPERTIES: [&str; 6] = [
        "transparency",
        "cull_mode",
        "blend_mode",
        "refraction_enabled",
        "proximity_fade_enabled",
        "distance_fade_mode",
    ];
    match material.class == "ShaderMaterial" {
        true => {
            shader_code(host, material).is_some_and(|code| !SEE_THROUGH_WORDS.iter().any(|word| code.contains(word)))
        }
        false => SEE_THROUGH_PROPERTIES
            .iter()
            .all(|name| material.get(name).and_then(Value::as_number).unwrap_or(0.0) == 0.0),
    }
}

/// The code of a shader material with all that it includes, if that can be read.
pub fn shader_code(host: &dyn Host, material: &Object) -> Option<String> {
    let shader = material.get("shader")?;
    match shader.as_path() {
        Some(path) => with_includes(host, &host.resource(path).ok()?, path, INCLUDE_DEPTH),
        None => with_includes(host, shader.as_object()?, paths::ROOT, INCLUDE_DEPTH),
    }
}

fn with_includes(host: &dyn Host, shader: &Object, path: &str, depth_left: usize) -> Option<String> {
    let own = shader.get("code")?.as_text()?;
    let mut includes = own.lines().filter_map(|line| line.trim().strip_prefix("#include")?.split('"').nth(1));
    includes.try_fold(own.to_owned(), |code, reference| {
        let file = paths::resolve(host, paths::folder_of(path), reference)?;
        Some(code + &with_includes(host, &host.resource(&file).ok()?, &file, depth_left.checked_sub(1)?)?)
    })
}
