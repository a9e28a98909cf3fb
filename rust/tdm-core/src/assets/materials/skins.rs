//! The materials of a game's model.

use std::rc::Rc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::finish::Finish;
use super::layers::{self, Shaders};
use super::wad_search::{PALETTE_FILE, Search};
use super::{Material, MaterialLibrary, builtin};
use crate::assets::finder::ALBEDO;
use crate::assets::models::GameModel;
use crate::assets::scripts;
use crate::formats::model::{Part, Skin};
use crate::formats::wad::{self, Texture};
use crate::host::paths;
use crate::map::{Script, Scripts, Traits};
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::PixelFormat;

/// What the skins of one build share.
#[derive(Default)]
pub struct Skins {
    /// By what they are made from. None for one that cannot be made.
    made: FxHashMap<String, Option<Rc<Material>>>,
    /// All of Quake 3's scripts, once a model may need one.
    scripts: Option<Rc<Scripts>>,
    shaders: Shaders,
}

impl MaterialLibrary<'_> {
    /// The material of each part of `model` in one of its skins.
    pub fn skin(&mut self, model: &GameModel, number: usize, report: &mut Report) -> Vec<Rc<Material>> {
        let mut problems = Vec::new();
        let of_part = |part| {
            self.skin_of_part(model, part, number, &mut problems)
                .unwrap_or_else(|| self.placeholder.get_or_insert_with(|| Rc::new(builtin::placeholder())).clone())
        };
        let materials = model.data.parts.iter().map(of_part).collect();
        report.extend(problems.into_iter().chain(self.images.take_problems()));
        materials
    }

    fn skin_of_part(
        &mut self,
        model: &GameModel,
        part: &Part,
        number: usize,
        problems: &mut Vec<Problem>,
    ) -> Option<Rc<Material>> {
        let skin = part.skins.get(number).or(part.skins.first());
        if let Some(texture) = skin.and_then(Skin::texture) {
            let make = |this: &mut Self| this.stored_skin(&model.path, &texture, problems);
            return self.skin_once(format!("{}:{number}", model.path), make);
        }
        let own = if let Some(Skin::Named(name)) = skin { name.as_str() } else { "" };
        let name = model.skin_from_file(number, &part.name).map_or(own, |name| name.as_str());
        let name = if name.is_empty() { paths::file_name(&model.path) } else { name };
        let is_quake3 = paths::has_extension(&model.path, &["md3"]);
        if let Some(material) = is_quake3.then(|| self.scripted_skin(name, problems)).flatten() {
            return Some(material);
        }
        let images = self.images.files.skin(&model.path, name);
        let Some((_, albedo)) = images.first() else {
            let cause = format!("the project has no image for its skin \"{name}\"");
            problems.push(Problem::new(Kind::MissingSkin, &model.path, Place::File, cause));
            return None;
        };
        self.skin_once(format!("{albedo}:{is_quake3}"), |this| {
            let material = this.generate_from_files(paths::stem(albedo), &images, problems)?;
            // In Quake 3 only a script makes holes, and alpha often means something else.
            Some(if !is_quake3 && this.images.has_alpha(albedo) { with_holes(material) } else { material })
        })
    }

    /// Its `properties` are those of its still look, from which a bake takes its shadow.
    fn scripted_skin(&mut self, name: &str, problems: &mut Vec<Problem>) -> Option<Rc<Material>> {
        let scripts = self.skins.scripts.get_or_insert_with(|| {
            // The faults of scripts that nothing here uses are no concern of this build.
            let files = self.images.files.list("scripts", &["shader"]);
            Rc::new(scripts::read_wanted(|_| true, &files, self.host, &mut Report::default()))
        });
        let (scripts, key) =
            (scripts.clone(), Script::key(&format!("{}{}", paths::folder_of(name), paths::stem(name))));
        let script = scripts.get(&key)?;
        self.skin_once(key.to_string(), |this| {
            let mut report = Report::default();
            let material = this.of_script(&key, script, &mut report);
            problems.extend_from_slice(report.problems());
            let stages = this.stages.get(&key).filter(|_| this.template.as_ref().is_some_and(layers::can_draw));
            let mut material = material?;
            if let Some(stages) = stages {
                material.resource = this.skins.shaders.moving(&material.properties, stages.clone()).into();
            }
            Some(material)
        })
    }

    fn skin_once(&mut self, key: String, make: impl FnOnce(&mut Self) -> Option<Material>) -> Option<Rc<Material>> {
        if !self.skins.made.contains_key(&key) {
            let material = make(self).map(Rc::new);
            self.skins.made.insert(key.clone(), material);
        }
        self.skins.made[&key].clone()
    }

    fn stored_skin(&mut self, model: &str, texture: &Texture, problems: &mut Vec<Problem>) -> Option<Material> {
        let mut fault = |kind, cause| problems.push(Problem::new(kind, model, Place::File, cause));
        self.images.count_pixels(texture.width * texture.height).map_err(|cause| fault(Kind::BadModel, cause)).ok()?;
        let file = Search::new(self.host, &self.options.texture_folder).palette(model);
        let colors = file.and_then(|file| wad::palette_file(&self.host.read(&file).ok()?).ok());
        if colors.is_none() {
            fault(Kind::MissingPalette, format!("its skin is grey, because the project has no usable {PALETTE_FILE}"));
        }
        let albedo = (ALBEDO, texture.albedo(&colors.unwrap_or_else(wad::greys)));
        let has_holes = albedo.1.format == PixelFormat::Rgba8;
        let emission = colors.and_then(|colors| Some(("emission", texture.emission(&colors)?)));
        let textures =
            Vec::from_iter([albedo].into_iter().chain(emission).map(|(map, it)| (map, it.into_shared_texture())));
        let size = DVec2::new(texture.width as f64, texture.height as f64);
        let material = self.generate(paths::stem(model), &textures, size, problems);
        Some(if has_holes { with_holes(material) } else { material })
    }
}

/// Leaves and wires are single sheets, so they are drawn from both sides.
fn with_holes(material: Material) -> Material {
    let finish = Finish { cutout: true, two_sided: true, ..Finish::new(&Traits::default(), false) };
    let Some(properties) = finish.apply(&material.properties) else { return material };
    Material { resource: properties.clone().into(), properties, opaque: false, ..material }
}
