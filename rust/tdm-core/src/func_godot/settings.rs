//! A `FuncGodotMapSettings` resource.

use super::resources::{Reader, Resource};
use super::{not_honoured, shipped};
use crate::host::{Host, paths};
use crate::map::{Blocks, Brush, Map, Mesh, Node, NodeKind, Polyhedron, Role, Text, Traits};
use crate::report::{Kind, Place, Problem};
use crate::scene::Value;

/// The images of a texture that have a pattern in the settings.
const MAPS: [&str; 8] = ["albedo", "normal", "metallic", "roughness", "emission", "ao", "height", "orm"];
/// The extensions that func_godot looks for by default.
const USUAL_IMAGES: [&str; 7] = ["png", "jpg", "jpeg", "bmp", "tga", "webp", "wal"];

/// What a project's map settings say, apart from its entity classes.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub(crate) units_per_meter: f64,
    pub(crate) keeps_hierarchy: bool,
    pub(crate) texel_size: f64,
    pub(crate) texture_folder: Text,
    pub(crate) material_folder: Text,
    /// A file, a material stored in the settings, or nil.
    pub(crate) default_material: Value,
    /// The shader parameter of the default material that takes a texture's colour.
    pub(crate) albedo_uniform: Text,
    /// The images that go by other names than ours, each with what it holds. `%s` stands for the texture's name.
    pub(crate) map_patterns: Vec<(&'static str, Text)>,
    /// The same for the parameters of a shader.
    pub(crate) uniform_patterns: Vec<(Text, Text)>,
    pub(crate) wads: Vec<Text>,
    /// The names of the clip, skip and origin textures.
    tools: [Vec<Text>; 3],
    pub(super) resource: Resource,
}

impl Settings {
    /// The settings that `reference`, a path or a uid, names.
    pub fn read(reference: &str, host: &dyn Host) -> Result<Self, Problem> {
        let refuse = |cause: String| {
            Problem::new(
                Kind::BadFuncGodot,
                "res://project.godot",
                Place::File,
                format!("tdm/func_godot_settings: {cause}"),
            )
        };
        let path = paths::resolve(host, paths::ROOT, reference)
            .ok_or_else(|| refuse(format!("\"{reference}\" is not inside the project")))?;
        let reader = Reader::new(host);
        let stored = reader.open(&path)?;
        let script = stored.script();
        if script.is_empty() || shipped::is_in_addon(script) && !script.ends_with("map_settings.gd") {
            return Err(refuse(format!("{path} is no FuncGodotMapSettings")));
        }
        // Older versions of func_godot have the longer names as their defaults.
        let tool = |name: &str| match stored.get(&format!("{name}_texture")).and_then(Value::as_text) {
            Some(stated) => vec![stated.into()],
            None => vec![name.into(), format!("special/{name}").into()],
        };
        let its_own = Value::file("Material", &format!("{}/textures/default_material.tres", shipped::FOLDER));
        let is_gone = |material: &&Value| {
            material.as_path().is_some_and(|path| shipped::is_in_addon(path) && reader.find(path).is_none())
        };
        let material = Some(stored.get("default_material").unwrap_or(&its_own)).filter(|material| !is_gone(material));
        // A second `%s` stands for the extension.
        let pattern = |value: &Value| Some(Text::from(value.as_text()?.trim_end_matches(".%s")));
        let of_map = |map| Some((map, pattern(stored.get(&format!("{map}_map_pattern"))?)?));
        let of_uniform = |(uniform, value): (&str, _)| Some((uniform.into(), pattern(value)?));
        Ok(Self {
            units_per_meter: stored.number("inverse_scale_factor", 32.0),
            keeps_hierarchy: ["use_groups_hierarchy", "use_trenchbroom_groups_hierarchy"]
                .iter()
                .any(|name| stored.flag(name, false)),
            texel_size: stored.number("uv_unwrap_texel_size", 2.0),
            texture_folder: stored.text_or("base_texture_dir", "res://textures"),
            material_folder: stored.text("base_material_dir"),
            default_material: material.cloned().unwrap_or(Value::Nil),
            albedo_uniform: stored.text("default_material_albedo_uniform"),
            map_patterns: MAPS.into_iter().filter_map(of_map).collect(),
            uniform_patterns: stored.entries("shader_material_uniform_map_patterns").filter_map(of_uniform).collect(),
            wads: stored.items("texture_wads").filter_map(Value::as_path).map(Text::from).collect(),
            tools: ["clip", "skip", "origin"].map(tool),
            resource: stored,
        })
    }

    /// A warning for each setting that has no effect here.
    pub fn warnings(&self) -> Vec<Problem> {
        let (stored, mut causes) = (&self.resource, Vec::new());
        let extension = stored.text_or("material_file_extension", "tres");
        if !matches!(&*extension, "tres" | "material") {
            causes
                .push(format!("`material_file_extension` is \"{extension}\", and only .tres and .material are found"));
        }
        let images = stored.texts("texture_file_extensions");
        for extension in images.iter().filter(|extension| !USUAL_IMAGES.contains(&&*extension.to_lowercase())) {
            causes.push(format!("`texture_file_extensions` has \"{extension}\", and such images are not looked for"));
        }
        causes.extend(own_script(stored));
        causes.into_iter().map(|cause| not_honoured(&stored.file, cause)).collect()
    }

    /// Makes the three tool textures the only ones whose names have a meaning.
    pub(crate) fn apply_to_faces(&self, map: &mut Map) {
        let mut visit = |node: &mut Node| {
            if let NodeKind::Brush(Brush { shape, .. }) | NodeKind::Mesh(Mesh { shape, .. }) = &mut node.kind {
                self.apply_to_shape(shape);
            }
        };
        map.layers.iter_mut().for_each(|layer| layer.walk_mut(&mut visit));
    }

    fn apply_to_shape(&self, shape: &mut Polyhedron) {
        let [clip, skip, origin] = &self.tools;
        let is = |names: &[Text], material: &str| names.iter().any(|name| name.eq_ignore_ascii_case(material));
        let is_origin = shape.faces.iter().all(|face| is(origin, &face.material));
        for face in &mut shape.faces {
            let (role, blocks) = match &face.material {
                _ if is_origin => (Role::Origin, Blocks::empty()),
                name if is(skip, name) || is(origin, name) => (Role::Hidden, Blocks::empty()),
                name if is(clip, name) => (Role::Hidden, Blocks::all()),
                _ => (Role::Drawn, Blocks::all()),
            };
            face.traits = Traits { role, blocks, smooth_angle: face.traits.smooth_angle, ..Traits::default() };
        }
    }
}

/// What to say of a resource whose script extends one of func_godot's.
pub(super) fn own_script(resource: &Resource) -> Option<String> {
    let script = resource.script();
    (!paths::file_name(script).starts_with("func_godot_"))
        .then(|| format!("its script {script} is not run, so only the values that are stored in it count"))
}
