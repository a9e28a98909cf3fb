//! Materials that our own shader draws: two that blend by vertex alpha, a decal, or one that moves.

use std::collections::BTreeSet;

use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::finish::{ALPHA_HASH, ALPHA_SCISSOR, transparency};
use super::inspect;
use crate::host::paths;
use crate::scene::{Object, Value};

/// By the value of `texture_filter`.
const FILTERS: [&str; 6] =
    ["nearest", "linear", "nearest_mipmap", "linear_mipmap", "nearest_mipmap_anisotropic", "linear_mipmap_anisotropic"];

/// What is painted over a base material.
pub struct Second<'a> {
    pub material: &'a Object,
    /// Its repeats in one of the base's.
    pub uv_scale: Vec2,
    pub detile: f64,
    pub sharpen: f64,
}

/// The variants of the shader that a scene holds, by their code.
#[derive(Default)]
pub struct Shaders(FxHashMap<String, Value>);

impl Shaders {
    /// A `ShaderMaterial` that looks like `base`, and like `second` where vertex alpha is 1.
    pub fn material(&mut self, base: &Object, second: Option<Second>, decal: bool) -> Object {
        let mut draft = Draft::default();
        draft.layer("base", base, Vec2::ONE);
        if let Some(second) = second {
            draft.define("BLEND");
            draft.layer("second", second.material, second.uv_scale);
            draft.set("detile", second.detile);
            draft.set("detile_sharpen", second.sharpen);
        }
        if decal {
            draft.define("DECAL");
        }
        if decal && transparency(base) == ALPHA_SCISSOR {
            draft.cut_out(base);
        }
        self.surface(base, draft, !decal || number(base, "texture_repeat", 1.0) != 0.0)
    }

    /// A `ShaderMaterial` that looks like `still`, with the motion in `draft`.
    pub(super) fn moving(&mut self, still: &Object, mut draft: Draft) -> Object {
        draft.layer("base", still, Vec2::ONE);
        match transparency(still) {
            0 => {}
            ALPHA_SCISSOR => draft.cut_out(still),
            _ => draft.define("TRANSLUCENT"),
        }
        match number(still, "cull_mode", 0.0) as i32 {
            0 => {}
            1 => draft.code += "render_mode cull_front;\n",
            _ => draft.code += "render_mode cull_disabled;\n",
        }
        if number(still, "use_z_clip_scale", 0.0) != 0.0 {
            draft.define("PULLED");
        }
        self.surface(still, draft, true)
    }

    fn surface(&mut self, base: &Object, mut draft: Draft, repeats: bool) -> Object {
        let filter = FILTERS.get(number(base, "texture_filter", 3.0) as usize).unwrap_or(&FILTERS[3]);
        let repeat = if repeats { "enable" } else { "disable" };
        draft.defines.extend([format!("FILTER filter_{filter}"), format!("REPEAT repeat_{repeat}")]);
        let helpers: &[&str] = if draft.defines.contains("STAGES") { &["stages"] } else { &[] };
        let mut material = self.finish(draft, helpers, "surface");
        for name in ["resource_name", "render_priority"] {
            base.get(name).map(|value| material.set(name, value.clone()));
        }
        material
    }

    /// The material whose shader is the draft's code between our files `helpers` and `main`.
    pub(super) fn finish(&mut self, draft: Draft, helpers: &[&str], main: &str) -> Object {
        let include = |name: &&str| format!("#include \"{}/shaders/{name}.gdshaderinc\"\n", paths::ADDON);
        let defines = draft.defines.iter().fold(String::new(), |code, define| code + "#define " + define + "\n");
        let helpers: String = helpers.iter().map(include).collect();
        let code = format!("shader_type spatial;\n{defines}{helpers}{}{}", draft.code, include(&main));
        let shader = self.0.entry(code).or_insert_with_key(|code| Object::new("Shader").with("code", &**code).into());
        let mut material = Object::new("ShaderMaterial").with("shader", shader.clone());
        for (name, value) in draft.parameters {
            material.set(&format!("shader_parameter/{name}"), value);
        }
        material
    }
}

/// Whether the shader can do all that a material asks for.
pub fn can_draw(material: &Object) -> bool {
    const FAMILIES: [&str; 7] =
        ["resource_", "metadata/", "normal_", "roughness", "metallic", "texture_", "emission_e"];
    const SINGLES: [&str; 14] = [
        "albedo_color",
        "albedo_texture",
        "alpha_antialiasing_mode",
        "alpha_scissor_threshold",
        "cull_mode",
        "depth_draw_mode",
        "emission",
        "emission_operator",
        "emission_texture",
        "render_priority",
        "transparency",
        "uv1_offset",
        "uv1_scale",
        "vertex_color_use_as_albedo",
    ];
    let is_known = |name: &str| SINGLES.contains(&name) || FAMILIES.iter().any(|start| name.starts_with(start));
    material.class == "StandardMaterial3D"
        && transparency(material) != ALPHA_HASH
        && material.properties.iter().all(|(name, _)| is_known(name))
}

/// A shader material in the making.
#[derive(Clone, Default)]
pub(super) struct Draft {
    defines: BTreeSet<String>,
    pub code: String,
    parameters: Vec<(String, Value)>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.defines.is_empty()
    }

    pub fn define(&mut self, definition: &str) {
        self.defines.insert(definition.into());
    }

    fn cut_out(&mut self, material: &Object) {
        self.define("CUTOUT");
        self.set("alpha_scissor_threshold", number(material, "alpha_scissor_threshold", 0.5));
    }

    pub fn set(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        self.parameters.push((name.into(), value.into()));
    }

    fn layer(&mut self, layer: &str, material: &Object, uv_scale: Vec2) {
        let pair = |name, default| match material.get(name) {
            Some(Value::Vector3(vector)) => vector.truncate(),
            _ => Vec2::splat(default),
        };
        self.set(format!("{layer}_uv"), Vec4::from((pair("uv1_scale", 1.0) * uv_scale, pair("uv1_offset", 0.0))));
        if let Some(texture) = inspect::albedo(material) {
            self.set(format!("{layer}_albedo_texture"), texture.clone());
        }
        for name in ["albedo_color", "emission"] {
            self.parameters.extend(material.get(name).map(|color| (format!("{layer}_{name}"), color.clone())));
        }
        self.set(format!("{layer}_metallic_specular"), number(material, "metallic_specular", 0.5));
        for (kind, default, orm_channel) in [("roughness", 1.0, Vec4::Y), ("metallic", 0.0, Vec4::Z)] {
            let (texture, amount, channel) = match material.get("orm_texture") {
                Some(orm) if material.class == "ORMMaterial3D" => (Some(orm), 1.0, orm_channel),
                _ => {
                    let channel = number(material, &format!("{kind}_texture_channel"), 0.0) as usize;
                    let channel = Vec4::AXES.get(channel).copied().unwrap_or(Vec4::new(1.0, 1.0, 1.0, 0.0) / 3.0);
                    (material.get(&format!("{kind}_texture")), number(material, kind, default), channel)
                }
            };
            self.set(format!("{layer}_{kind}"), amount);
            if self.map(layer, kind, texture) {
                self.set(format!("{layer}_{kind}_channel"), channel);
            }
        }
        if number(material, "normal_enabled", 0.0) != 0.0 && self.map(layer, "normal", material.get("normal_texture")) {
            self.set(format!("{layer}_normal_scale"), number(material, "normal_scale", 1.0));
        }
        if number(material, "emission_enabled", 0.0) != 0.0 {
            self.map(layer, "emission", material.get("emission_texture"));
            let mode =
                [number(material, "emission_energy_multiplier", 1.0), number(material, "emission_operator", 0.0)];
            self.set(format!("{layer}_emission_mode"), Vec2::from(mode.map(|part| part as f32)));
        }
    }

    /// Uses `texture` if there is one. A kind that no layer has takes no sampler.
    fn map(&mut self, layer: &str, kind: &str, texture: Option<&Value>) -> bool {
        let Some(texture) = texture.filter(|texture| texture.as_resource().is_some()) else { return false };
        self.defines.insert(format!("{}_MAPS", kind.to_ascii_uppercase()));
        self.set(format!("{layer}_{kind}_texture"), texture.clone());
        true
    }
}

fn number(material: &Object, name: &str, default: f64) -> f64 {
    material.get(name).and_then(Value::as_number).unwrap_or(default)
}
