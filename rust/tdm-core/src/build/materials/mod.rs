//! Finding the material of each face.

mod builtin;
mod finish;
mod generate;
mod index;
mod inspect;
mod layers;
mod look;
mod wad_search;
mod wads;

use std::rc::Rc;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::entities::Entities;
use super::placement::Placed;
use super::prefabs::Prefabs;
use crate::cancel;
use crate::host::{Host, Lookup, Usage, paths};
use crate::map::{Face, Map, Role, Text, TextureSettings};
use crate::report::{Kind, Problem, Report};
use crate::scene::{Object, Value};
use index::Index;
use layers::Shaders;
use look::LookKey;
use wads::Wads;

pub use index::IMAGE_EXTENSIONS;

/// The size of a texture that nothing gives a size.
const FALLBACK_SIZE: DVec2 = DVec2::splat(64.0);

/// The index of a [`Look`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LookId(u32);

/// What faces that can share a surface have in common.
pub struct Look {
    /// The material's name as the map first spells it.
    pub name: Text,
    pub material: Value,
    /// Map units per repeat, at a scale of 1.
    pub size: DVec2,
    pub world_projection: bool,
    pub sight: Sight,
    /// The light value of its faces.
    pub glow: u16,
    pub vertex_alpha: VertexAlpha,
}

/// What becomes of the alpha of a surface's vertex colours, which is 0 where nothing is painted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VertexAlpha {
    Kept,
    /// It chooses between two materials, so even an unpainted surface needs it.
    Blends,
    /// The material would take it for opacity, which the editor does not.
    Dropped,
}

/// How much of what is behind a surface can be seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Opaque,
    /// Through holes, as in a fence.
    Holes,
    /// Through all of it, as with glass and water.
    Clear,
}

/// The looks of a level.
pub struct Looks {
    all: Vec<Look>,
    ids: FxHashMap<LookKey, LookId>,
}

impl Looks {
    /// The look of whatever is not drawn.
    const UNSEEN: LookId = LookId(0);

    pub fn get(&self, id: LookId) -> &Look {
        &self.all[id.0 as usize]
    }

    pub fn of_face(&self, face: &Face, decal: bool) -> LookId {
        let drawn = (face.traits.role == Role::Drawn).then(|| self.ids.get(&LookKey::of_face(face, decal)));
        drawn.flatten().copied().unwrap_or(Self::UNSEEN)
    }
}

/// What a material's name stands for in the project.
pub struct Material {
    /// What a surface uses: the project's file, or `properties` stored in the scene.
    pub resource: Value,
    pub properties: Object,
    /// Map units per repeat, at a scale of 1.
    pub size: DVec2,
    pub opaque: bool,
}

/// Finds each material of a build once.
pub struct Palette<'a> {
    pub host: &'a dyn Host,
    pub options: &'a Options,
    /// By lower-case name, as is `found`.
    settings: FxHashMap<String, TextureSettings>,
    found: FxHashMap<String, Rc<Material>>,
    pub index: Index<'a>,
    wads: Wads<'a>,
    template: Option<Object>,
    placeholder: Option<Rc<Material>>,
    shaders: Shaders,
}

impl<'a> Palette<'a> {
    pub fn new(map: &'a Map, path: &'a str, prefabs: &'a Prefabs, host: &'a dyn Host, options: &'a Options) -> Self {
        let settings = map.textures.iter().map(|(name, settings)| (canonical(name), *settings)).collect();
        let (found, index) = (FxHashMap::default(), Index::new(host));
        let wads = Wads::new(map, path, prefabs, host, &options.texture_folder);
        Self {
            host,
            options,
            settings,
            found,
            index,
            wads,
            template: None,
            placeholder: None,
            shaders: Shaders::default(),
        }
    }

    /// The look of every drawn face.
    pub fn gather(&mut self, entities: &Entities, report: &mut Report) -> Looks {
        let wanted = look::wanted(entities);
        if self.wads.any_named() {
            self.load_wads(&wanted, report);
        }
        let unseen = Look {
            name: Text::default(),
            material: Value::Nil,
            size: FALLBACK_SIZE,
            world_projection: false,
            sight: Sight::Clear,
            glow: 0,
            vertex_alpha: VertexAlpha::Kept,
        };
        let mut looks = Looks { all: vec![unseen], ids: FxHashMap::default() };
        let mut by_canonical_key = FxHashMap::default();
        // One painted face paints its whole material, which so stays one surface. Unpainted corners are white.
        let painted = wanted.iter().filter(|(key, _)| key.finish.painted);
        let painted: FxHashSet<String> = painted.map(|(key, _)| canonical(&key.material)).collect();
        for (key, user) in wanted {
            cancel::check();
            if !looks.ids.contains_key(&key) {
                let mut shared = key.clone();
                shared.finish.painted = painted.contains(&canonical(&key.material));
                let canonical_key = self.canonical_key(&shared, user, report);
                let id = *by_canonical_key.entry(canonical_key).or_insert_with(|| {
                    looks.all.push(self.look(&shared, user, report));
                    LookId(looks.all.len() as u32 - 1)
                });
                looks.ids.insert(key, id);
            }
        }
        report.count("materials", looks.all.len() - 1);
        looks
    }

    /// The material called `name`, for a scene that copies its properties.
    pub fn material(&mut self, name: &str, user: &Placed, report: &mut Report) -> Rc<Material> {
        let material = self.reference(name, user, report);
        inspect::note_copied(self.host, &material);
        material
    }

    /// The material called `name`, for a scene that only refers to it. A missing one is a placeholder, and is reported
    /// at its first `user`.
    pub fn reference(&mut self, name: &str, user: &Placed, report: &mut Report) -> Rc<Material> {
        let key = canonical(name);
        if let Some(known) = self.found.get(&key) {
            return known.clone();
        }
        let mut problems = Vec::new();
        let material = self.find(name, &mut problems).map(Rc::new).unwrap_or_else(|| {
            if problems.is_empty() && !self.wads.explains(&key) {
                let cause = format!("no material or image \"{name}\" is in {}", self.options.texture_folder);
                problems.push(user.problem(Kind::MissingMaterial, cause));
            }
            self.placeholder.get_or_insert_with(|| Rc::new(builtin::placeholder())).clone()
        });
        report.extend(problems);
        self.found.insert(key, material.clone());
        material
    }

    /// The colour texture of a terrain layer: the image called `name`, else that of its `material`.
    pub fn layer_image(&self, name: &str, material: &Object) -> Option<Value> {
        let images = self.index.images(&self.options.texture_folder, name);
        let named = images.first().filter(|(map, path)| *map == index::ALBEDO && self.host.image_size(path).is_ok());
        named.map(|(_, path)| Value::file("Texture2D", path)).or_else(|| inspect::albedo(material).cloned())
    }

    /// The size of one repeat of `name`, if the map sets one.
    pub fn size_in_map(&self, name: &str) -> Option<DVec2> {
        self.settings.get(&canonical(name))?.size
    }

    /// Decodes the textures that have no image in the project. One that has a material there is needed for its size.
    fn load_wads(&mut self, looks: &[(LookKey, &Placed)], report: &mut Report) {
        let names: FxHashSet<&str> = looks.iter().flat_map(|(key, _)| key.materials()).collect();
        let mut wanted = wads::Wanted::new();
        for name in names {
            cancel::check();
            if self.index.images(&self.options.texture_folder, name).is_empty() {
                wanted.insert(canonical(name), self.material_file(name).is_none() && builtin::grid(name).is_none());
            }
        }
        self.wads.load(wanted, report);
    }

    fn material_file(&mut self, name: &str) -> Option<String> {
        self.index.file(self.options.folder_of_materials(), name, &["tres", "material"])
    }

    fn find(&mut self, name: &str, problems: &mut Vec<Problem>) -> Option<Material> {
        let images = self.index.images(&self.options.texture_folder, name);
        let from_wad = self.wads.take(&canonical(name));
        let albedo_size = images
            .first()
            .filter(|(map, _)| *map == index::ALBEDO)
            .map(|(_, path)| inspect::image_size(self.host, path));
        if let Some(path) = self.material_file(name) {
            let image_size = albedo_size.as_ref().and_then(|size| size.as_ref().ok()).copied();
            match inspect::project_material(self.host, &path, image_size.or(from_wad.as_ref().map(|wad| wad.size))) {
                Ok(material) => return Some(material),
                Err(problem) => problems.push(problem),
            }
        }
        match albedo_size {
            Some(Ok(size)) => {
                let readable = |(map, path): (&'static str, String)| {
                    let checked = if map == index::ALBEDO { Ok(size) } else { inspect::image_size(self.host, &path) };
                    let checked = checked.map_err(|problem| problems.push(problem));
                    checked.ok().map(|_| (map, Value::file("Texture2D", &path)))
                };
                let textures: Vec<_> = images.into_iter().filter_map(readable).collect();
                Some(self.generate(name, &textures, size, problems))
            }
            Some(Err(problem)) => {
                problems.push(problem);
                None
            }
            None => match from_wad {
                Some(wad) => Some(self.generate(name, &wad.images, wad.size, problems)),
                None => builtin::grid(name)
                    .map(|texture| self.generate(name, &[(index::ALBEDO, texture)], FALLBACK_SIZE, problems)),
            },
        }
    }

    fn generate(
        &mut self,
        name: &str,
        textures: &[(&str, Value)],
        size: DVec2,
        problems: &mut Vec<Problem>,
    ) -> Material {
        let template = self.template.get_or_insert_with(|| {
            self.host.note_usage(Usage::DefaultMaterial);
            let path = Some(&self.options.default_material).filter(|path| !path.is_empty());
            let path = path.map(|path| paths::resolve(self.host, paths::ROOT, path).unwrap_or_else(|| path.clone()));
            let loaded =
                path.and_then(|path| inspect::load(self.host, &path).map_err(|problem| problems.push(problem)).ok());
            loaded.unwrap_or_else(generate::plain_template)
        });
        let properties = generate::from_template(template, textures, self.host).with("resource_name", name);
        Material {
            resource: properties.clone().into(),
            opaque: inspect::is_opaque(self.host, &properties),
            properties,
            size,
        }
    }
}

/// Makes one of this module's lookups again, for `host` to hear its result.
pub fn look_up_again(lookup: &Lookup, host: &dyn Host) {
    match lookup {
        Lookup::File(root, name, extensions) => {
            _ = Index::new(host).file(root, name, &Vec::from_iter(extensions.iter().map(Text::as_str)))
        }
        Lookup::Images(root, name) => _ = Index::new(host).images(root, name),
        Lookup::Wads => _ = wad_search::all_wads(host),
        Lookup::Material(path) => _ = inspect::project_material(host, path, None),
        Lookup::MaterialProperties(path) => {
            let properties = || inspect::load(host, path).unwrap_or_else(|_| Object::new(""));
            _ = lookup.clone().answer(host, properties)
        }
        Lookup::Shader(path) => _ = inspect::shader_file(host, path),
        Lookup::Spelling(_) | Lookup::Catalog => {}
    }
}

/// One spelling for all the ways a map may write a name.
fn canonical(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}
