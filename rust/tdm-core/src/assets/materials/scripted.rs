//! The materials that a game's scripts describe.

use super::finish::{self, ALPHA_BLEND, ALPHA_SCISSOR};
use super::layers::Draft;
use super::{FALLBACK_SIZE, Material, MaterialLibrary, stages};
use crate::assets::finder::ALBEDO;
use crate::assets::scripts::editor_images;
use crate::map::script::{Cull, Factor, Parms, Relief, Source, Stage};
use crate::map::{Script, Text};
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{Object, Value};

/// The alpha of an editor image that stands in for stages which blend with what is behind them.
const FALLBACK_ALPHA: f32 = 0.5;

impl MaterialLibrary<'_> {
    /// The still material of a name that has a script and no material file. Its stages wait in `self.stages`.
    pub(super) fn scripted(&mut self, name: &str, report: &mut Report) -> Option<Material> {
        let script = *self.scripts.get(&Script::key(name)).filter(|_| self.material_file(name).is_none())?;
        self.of_script(name, script, report)
    }

    /// The same for a script that is at hand.
    pub(super) fn of_script(&mut self, name: &str, script: &Script, report: &mut Report) -> Option<Material> {
        let (key, mut problems) = (Script::key(name), Vec::new());
        let stages =
            if script.is_plain() && script.unsupported.is_none() { None } else { self.draft(name, script, report) };
        let material = match &script.relief {
            Some(relief) => self.find(name, &mut problems).map(|found| self.with_relief(found, relief, &mut problems)),
            None => self.of_images(name, script, stages.is_some() || script.is_plain(), &mut problems),
        };
        report.extend(problems);
        let mut material = material?;
        material.resource = material.properties.clone().into();
        report.count("scripted_materials", 1);
        self.stages.extend(stages.map(|stages| (key, stages)));
        if !script.omitted.is_empty() {
            let cause = format!("\"{name}\" is drawn without its `{}`", script.omitted.join("`, `"));
            report.add(Problem::new(Kind::NotShown, &script.file, Place::Line(script.line), cause));
        }
        Some(material)
    }

    /// The code and the textures of a script's stages. If they cannot be drawn, the report says why.
    pub(super) fn draft(&mut self, name: &str, script: &Script, report: &mut Report) -> Option<Draft> {
        let textures = match &script.unsupported {
            Some(cause) => Err(cause.to_string()),
            None => script.stages.iter().map(|stage| self.stage_texture(stage)).collect(),
        };
        let fall_back = |cause| {
            let cause = format!("the stages of \"{name}\" are not drawn, because {cause}");
            report.add(Problem::new(Kind::NotShown, &script.file, Place::Line(script.line), cause));
            report.count("script_fallbacks", 1);
        };
        let (textures, mut draft) = (textures.map_err(fall_back).ok()?, Draft::default());
        draft.set("units_per_meter", self.options.units_per_meter);
        stages::write(&mut draft, script, textures);
        if script.is_see_through() {
            draft.define("SEE_THROUGH");
        }
        Some(draft)
    }

    /// The texture of an image that is named from the game's folder.
    pub(super) fn game_texture(&self, name: &str) -> Result<Value, String> {
        let set = self.images.files.named(name);
        let (_, path) = set.first().ok_or_else(|| format!("the image \"{name}\" is missing"))?;
        self.images.load(path).map(|(texture, _)| texture).map_err(|problem| format!("{path} is {}", problem.cause))
    }

    fn stage_texture(&mut self, stage: &Stage) -> Result<Value, String> {
        let Source::Images { paths, .. } = &stage.source else { return Ok(Value::Nil) };
        let mut textures: Vec<Value> = paths.iter().map(|name| self.game_texture(name)).collect::<Result<_, _>>()?;
        if textures.len() == 1 { Ok(textures.remove(0)) } else { self.frame_array(&textures) }
    }

    /// What a script of Quake 3 looks like when it stands still. It has the size of its editor image.
    fn of_images(
        &mut self,
        name: &str,
        script: &Script,
        is_drawn: bool,
        problems: &mut Vec<Problem>,
    ) -> Option<Material> {
        let set_of = |name: &Text| Some(self.images.files.named(name)).filter(|set| !set.is_empty());
        let of_editor = editor_images(&Script::key(name), script).iter().find_map(set_of);
        let first_image = script.stages.iter().find_map(Stage::image);
        let shown = first_image.filter(|_| script.is_plain() || script.is_cut_out()).and_then(set_of);
        let size = of_editor.as_ref().and_then(|set| self.images.load(&set[0].1).ok()).map(|(_, size)| size);
        let mut material = match shown.or(of_editor) {
            Some(set) => self.generate_from_files(name, &set, problems)?,
            None if first_image.is_none() && !script.stages.is_empty() => {
                self.generate(name, &[], FALLBACK_SIZE, problems)
            }
            None => return None,
        };
        material.size = size.unwrap_or(material.size);
        let is_clear = script.is_cut_out() || script.is_see_through();
        material.opaque &= !is_clear && !script.parms.intersects(Parms::TRANS | Parms::NONSOLID);
        if material.properties.class != "ShaderMaterial" {
            material.properties = finished(material.properties, script, is_drawn);
        }
        Some(material)
    }

    fn with_relief(&self, mut material: Material, relief: &Relief, problems: &mut Vec<Problem>) -> Material {
        let properties = &mut material.properties;
        if properties.class == "ShaderMaterial" {
            return material;
        }
        for (slot, name) in [("normal", &relief.normal_map), ("emission", &relief.glow_map)] {
            let set = name.as_ref().map(|name| self.images.files.named(name)).unwrap_or_default();
            if let Some((textures, _)) = self.images.load_set(&set, problems) {
                let texture = textures.into_iter().find(|(map, _)| *map == ALBEDO).map_or(Value::Nil, |(_, it)| it);
                properties.set(&format!("{slot}_enabled"), true).set(&format!("{slot}_texture"), texture);
            }
        }
        relief.glow_scale.map(|scale| properties.set("emission_energy_multiplier", scale));
        // The game draws highlights only on a texture that has a normal map.
        if properties.get("normal_texture").is_some() {
            relief.bump.map(|bump| properties.set("normal_scale", bump.min(16.0)));
            relief.hardness.map(|hardness| properties.set("metallic_specular", (hardness / 2.0).min(1.0)));
            // It raises a cosine to eight times this number.
            relief.specular.map(|specular| properties.set("roughness", (2.0 / (8.0 * specular + 2.0)).powf(0.25)));
        }
        material
    }
}

/// `is_drawn` unless the material stands in for stages that cannot be.
fn finished(mut material: Object, script: &Script, is_drawn: bool) -> Object {
    const ADD: i32 = 1;
    if script.cull != Cull::Back {
        material.set("cull_mode", script.cull as i32);
    }
    if script.is_cut_out() {
        material.set("transparency", ALPHA_SCISSOR);
    } else if script.is_see_through() {
        material.set("transparency", ALPHA_BLEND).set("albedo_color", Value::Color([1.0, 1.0, 1.0, FALLBACK_ALPHA]));
        if !is_drawn && script.stages[0].blend[1] == Factor::One {
            material.set("blend_mode", ADD);
        }
    }
    if script.is_pulled { finish::with_depth_bias(material) } else { material }
}
