//! What func_godot's map settings add to a generated material.

use super::generate;
use crate::assets::IMAGE_EXTENSIONS;
use crate::assets::finder::{ALBEDO, Finder};
use crate::func_godot::Settings;
use crate::host::Host;
use crate::options::Options;
use crate::scene::{Object, Value};

/// A copy of `template` for the texture `name`, with `textures` and the images that the settings' patterns find.
pub fn from_template(
    template: &Object,
    name: &str,
    textures: &[(&str, Value)],
    settings: &Settings,
    options: &Options,
    host: &dyn Host,
) -> Object {
    let image = |pattern: &str| {
        let path = Finder::new(host).file(&options.texture_folder, &pattern.replace("%s", name), &IMAGE_EXTENSIONS)?;
        host.check_loadable(&path).ok().map(|()| Value::file("Texture2D", &path))
    };
    if template.class != "ShaderMaterial" {
        let patterned = settings.map_patterns.iter().filter_map(|(map, pattern)| Some((*map, image(pattern)?)));
        return generate::from_template(template, &Vec::from_iter(textures.iter().cloned().chain(patterned)), host);
    }
    let is_stated = !settings.albedo_uniform.is_empty();
    let mut material = generate::from_template(template, if is_stated { &[] } else { textures }, host);
    let albedo = textures.iter().find(|(map, _)| is_stated && *map == ALBEDO);
    let albedo = albedo.map(|(_, texture)| (&settings.albedo_uniform, texture.clone()));
    let others = settings.uniform_patterns.iter().filter_map(|(uniform, pattern)| Some((uniform, image(pattern)?)));
    for (uniform, texture) in albedo.into_iter().chain(others) {
        material.set(&format!("shader_parameter/{uniform}"), texture);
    }
    material
}
