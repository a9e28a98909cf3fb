//! What the build must know about a material: its size, and whether it hides what is behind it.

use glam::DVec2;

use super::{FALLBACK_SIZE, Material};
use crate::host::{Host, Lookup, digest_of_debug, paths};
use crate::report::{Kind, Place, Problem};
use crate::scene::{Object, Value};

/// Levels of `#include` that are followed.
const INCLUDE_DEPTH: usize = 4;
/// The properties that decide whether a face needs a variant of its material, and whether it has holes.
const DECISIVE: [&str; 6] =
    ["transparency", "cull_mode", "depth_draw_mode", "vertex_color_use_as_albedo", "emission_enabled", GREEN_DOWN];
/// Marks a material whose normal map has green pointing down. Godot has no such setting, so meshes flip their binormals.
pub const GREEN_DOWN: &str = "metadata/normal_green_down";

/// The project's material at `path`, used unchanged. `image_size` is that of the image with the same name.
pub fn project_material(host: &dyn Host, path: &str, image_size: Option<DVec2>) -> Result<Material, Problem> {
    let read = || {
        let properties = load(host, path)?;
        Ok((own_size(host, &properties), is_opaque(host, &properties), properties))
    };
    let used = |found: &Result<(Option<DVec2>, bool, Object), Problem>| {
        digest_of_debug(&found.as_ref().map(|(size, opaque, properties)| {
            (size, opaque, properties.class == "ShaderMaterial", DECISIVE.map(|name| properties.get(name)))
        }))
    };
    let (size, opaque, properties) = Lookup::Material(path.into()).answer_in_part(host, read, used)?;
    let size = size.or(image_size).unwrap_or(FALLBACK_SIZE);
    Ok(Material { resource: Value::file("Material", path), opaque, properties, size })
}

/// Makes the build depend on every property of `material`, since the scene holds copies of some.
pub fn note_copied(host: &dyn Host, material: &Material) {
    if let Some(path) = material.resource.as_path() {
        // Loading it again tells the host which files it comes from. What counts is the version that was copied.
        let copied = |_: &_| digest_of_debug(&material.properties);
        _ = Lookup::MaterialProperties(path.into()).answer_in_part(host, || load(host, path), copied);
    }
}

fn own_size(host: &dyn Host, material: &Object) -> Option<DVec2> {
    let stated = material.get("metadata/texture_size").and_then(|size| match size {
        Value::Vector2(size) => Some(size.as_dvec2()),
        Value::Vector2i(size) => Some(size.as_dvec2()),
        number => number.as_number().map(DVec2::splat),
    });
    stated.filter(|size| size.min_element() > 0.0).or_else(|| image_size(host, albedo(material)?.as_path()?).ok())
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

/// Whether the file at `path` holds a `PhysicsMaterial`.
pub fn check_physics(host: &dyn Host, path: &str) -> Result<(), Problem> {
    let cause = match host.check_loadable(path).and_then(|()| host.resource(path)) {
        Ok(object) if object.class == "PhysicsMaterial" => return Ok(()),
        Ok(object) => format!("it is a {}", object.class),
        Err(cause) => cause,
    };
    Err(Problem::new(Kind::BadMaterial, path, Place::File, format!("not a usable PhysicsMaterial: {cause}")))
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

pub fn is_green_down(material: &Object) -> bool {
    material.get(GREEN_DOWN) == Some(&Value::Bool(true))
}

pub fn is_opaque(host: &dyn Host, material: &Object) -> bool {
    const SEE_THROUGH_PROPERTIES: [&str; 6] = [
        "transparency",
        "cull_mode",
        "blend_mode",
        "refraction_enabled",
        "proximity_fade_enabled",
        "distance_fade_mode",
    ];
    match material.class == "ShaderMaterial" {
        true => shader(host, material).is_some_and(|shader| shader.opaque),
        false => SEE_THROUGH_PROPERTIES
            .iter()
            .all(|name| material.get(name).and_then(Value::as_number).unwrap_or(0.0) == 0.0),
    }
}

/// What the build takes from a shader's code.
#[derive(Debug, Default)]
pub struct Shader {
    opaque: bool,
    pub samplers: Vec<String>,
}

impl Shader {
    fn of_code(code: String) -> Self {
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
        let words: Vec<&str> =
            code.split(|next: char| !next.is_alphanumeric() && next != '_').filter(|word| !word.is_empty()).collect();
        let samplers = words.windows(3).filter(|run| run[..2] == ["uniform", "sampler2D"]).map(|run| run[2].into());
        Self { opaque: !SEE_THROUGH_WORDS.iter().any(|word| code.contains(word)), samplers: samplers.collect() }
    }
}

/// The shader of a shader material with all that it includes, if that can be read.
pub fn shader(host: &dyn Host, material: &Object) -> Option<Shader> {
    let shader = material.get("shader")?;
    match shader.as_path() {
        Some(path) => shader_file(host, path),
        None => with_includes(host, shader.as_object()?, paths::ROOT, INCLUDE_DEPTH).map(Shader::of_code),
    }
}

pub fn shader_file(host: &dyn Host, path: &str) -> Option<Shader> {
    let code = || with_includes(host, &host.resource(path).ok()?, path, INCLUDE_DEPTH);
    Lookup::Shader(path.into()).answer(host, || code().map(Shader::of_code))
}

fn with_includes(host: &dyn Host, shader: &Object, path: &str, depth_left: usize) -> Option<String> {
    let own = shader.get("code")?.as_text()?;
    let mut includes = own.lines().filter_map(|line| line.trim().strip_prefix("#include")?.split('"').nth(1));
    includes.try_fold(own.to_owned(), |code, reference| {
        let file = paths::resolve(host, paths::folder_of(path), reference)?;
        Some(code + &with_includes(host, &host.resource(&file).ok()?, &file, depth_left.checked_sub(1)?)?)
    })
}
