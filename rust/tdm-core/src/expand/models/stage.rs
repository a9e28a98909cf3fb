//! Giving each `misc_model` its model, in the skin, frame and animation that its keys ask for.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, BVec3, Vec3};
use rustc_hash::FxHashMap;

use super::source::{self, Source};
use super::{CARRIED, Carrier, Form, Posed, Prop, Shown, reference};
use crate::assets::materials::{Material, MaterialLibrary};
use crate::assets::models::GameModel;
use crate::expand::entities::Entity;
use crate::expand::keys::Keys;
use crate::host::{Host, ModelSurface};
use crate::map::{Collision, Text};
use crate::options::Options;
use crate::report::{self, Kind, Place, Problem, Report};
use crate::scene::{Object, Surface, Value};
use crate::text::parse;
use crate::{cancel, limits};

/// Names that one message lists.
const LISTED: usize = 8;

/// Sets the `model` of each `misc_model` among `entities`, which are those of the map at `path`.
pub fn place(
    entities: &mut [Entity],
    path: &str,
    materials: &mut MaterialLibrary,
    host: &dyn Host,
    options: &Options,
    report: &mut Report,
) {
    let mut stage = Stage { host, options, materials, report, made: Made::default() };
    let (mut sources, mut missing, mut markers) = (FxHashMap::default(), BTreeSet::new(), 0);
    for entity in entities.iter_mut().filter(|entity| entity.is_misc_model()) {
        cancel::check();
        let keys = entity.keys();
        let Some(name) = reference(&keys) else { continue };
        let find = || source::find(name, &stage.materials.images.files, host);
        let shown = match sources.entry(Text::from(name)).or_insert_with(find) {
            None => {
                missing.insert(Text::from(name));
                markers += 1;
                None
            }
            Some(Source::File { path, is_mesh }) => (host.permit(path))
                .map(|()| Shown::File { path: path.clone(), is_mesh: *is_mesh })
                .map_err(|cause| keys.complain(Kind::NotAllowed, cause))
                .ok(),
            Some(Source::Game { path, imported_at }) => stage.prop(entity, &keys, path, *imported_at).map(Shown::Game),
        };
        stage.report.extend(keys.take_problems());
        entity.model = shown.map(Box::new);
    }
    attach_to_tags(entities, report);
    report.extend(materials.images.take_problems());
    report.count("models", entities.iter().filter(|entity| entity.model.is_some()).count());
    if markers > 0 {
        let names = report::first_few(&Vec::from_iter(missing.iter().map(Text::as_str)), LISTED);
        let cause = format!("the project has no scene or model for these, so they are markers: {names}");
        report.add(Problem { count: markers, ..Problem::new(Kind::MissingModel, path, Place::File, cause) });
    }
}

/// A model's address, a frame and a skin.
type Variant = (*const GameModel, usize, usize);

/// What the props of one map share.
#[derive(Default)]
struct Made {
    models: FxHashMap<String, Option<Arc<GameModel>>>,
    posed: FxHashMap<Variant, Arc<Posed>>,
    /// With whether it has blend shapes.
    meshes: FxHashMap<(Variant, bool), Value>,
    /// With the kind of collision and the bits of the scale.
    solids: FxHashMap<(Variant, u8, [u32; 3]), Value>,
    /// The vertices and triangles of all these.
    size: usize,
}

struct Stage<'a, 'm> {
    host: &'a dyn Host,
    options: &'a Options,
    materials: &'a mut MaterialLibrary<'m>,
    report: &'a mut Report,
    made: Made,
}

impl Stage<'_, '_> {
    fn prop(&mut self, entity: &Entity, keys: &Keys, path: &str, imported_at: Option<f64>) -> Option<Prop> {
        let model = self.model(path)?;
        let index = |names: [&str; 2], count: usize| {
            let key = names.into_iter().find(|key| keys.text(key).is_some())?;
            let within = |text: &str| usize::try_from(parse::integer(text)?).ok().filter(|index| *index < count);
            keys.parsed(key, &format!("among the model's, which run from 0 to {}", count - 1), within)
        };
        let skin = index(["skin", "_skin"], model.skin_count()).unwrap_or(0);
        let number = index(["frame", "_frame"], model.data.numbered.len()).unwrap_or(0);
        let named = |name: &str| model.data.clips.iter().position(|clip| clip.name.eq_ignore_ascii_case(name));
        // As in UFO:AI, a frame wins over an animation.
        let (frame, clip) =
            match keys.text("anim").filter(|_| number == 0).and_then(|_| keys.parsed("anim", &among(&model), named)) {
                Some(clip) => (model.data.clips[clip].frames.start, Some(clip)),
                None => model.data.numbered[number],
            };
        let (clip, variant) = (clip.filter(|_| model.moves()), (Arc::as_ptr(&model), frame, skin));
        let posed = self.posed(&model, variant)?;
        let form = match imported_at {
            Some(units) => Form::Instance((units / self.options.units_per_meter) as f32),
            None => Form::Stored(self.mesh(&model, variant, clip.is_some())?),
        };
        let collision = keys.parsed("collision", "none, box, convex, decomposition or trimesh", Collision::named);
        let solid = collision.filter(|collision| *collision != Collision::None).zip(entity.pose);
        let solid = solid.and_then(|(collision, pose)| self.solid(&posed, variant, collision, scale_of(pose)));
        Some(Prop { posed, form, clip, solid, carrier: None })
    }

    fn model(&mut self, path: &str) -> Option<Arc<GameModel>> {
        if !self.made.models.contains_key(path) {
            self.spend(0, path)?;
            let read = GameModel::read(path, self.host, self.options.units_per_meter, self.report);
            let model = read.map_err(|problem| self.report.add(problem)).ok();
            let model = model.filter(|model| self.spend(model.size() * model.data.frame_count, path).is_some());
            self.made.models.insert(path.into(), model.map(Arc::new));
        }
        self.made.models[path].clone()
    }

    fn posed(&mut self, model: &Arc<GameModel>, variant @ (_, frame, skin): Variant) -> Option<Arc<Posed>> {
        if !self.made.posed.contains_key(&variant) {
            self.spend(model.size(), &model.path)?;
            let materials = self.materials.skin(model, skin, self.report);
            let surface = |(surface, material): (&Surface, &Rc<Material>)| {
                let vertices = surface.triangles.as_flattened().iter().map(|&at| surface.vertices[at as usize]);
                let corners = vertices.map(|vertex| (vertex.position, vertex.uv)).collect();
                ModelSurface { corners, material: Some(material.properties.clone()) }
            };
            let surfaces = model.mesh(frame, &materials).surfaces.iter().zip(&materials).map(surface).collect();
            self.made.posed.insert(variant, Arc::new(Posed { model: model.clone(), frame, skin, surfaces }));
        }
        Some(self.made.posed[&variant].clone())
    }

    fn mesh(&mut self, model: &GameModel, (address, frame, skin): Variant, is_blended: bool) -> Option<Value> {
        let key = ((address, if is_blended { 0 } else { frame }, skin), is_blended);
        if !self.made.meshes.contains_key(&key) {
            self.spend(model.size() * if is_blended { model.data.frame_count } else { 1 }, &model.path)?;
            // A missing skin has been reported with the pose.
            let materials = self.materials.skin(model, skin, &mut Report::default());
            let mesh =
                if is_blended { model.blended_mesh(&materials) } else { model.mesh(frame, &materials).to_object() };
            self.made.meshes.insert(key, mesh.into());
        }
        Some(self.made.meshes[&key].clone())
    }

    /// Godot's physics cannot scale a shape unevenly, so each scale has its own.
    fn solid(&mut self, posed: &Posed, variant: Variant, collision: Collision, scale: Vec3) -> Option<Value> {
        let key = (variant, collision as u8, scale.to_array().map(f32::to_bits));
        if !self.made.solids.contains_key(&key) {
            self.spend(posed.model.size(), &posed.model.path)?;
            let corners = posed.surfaces.iter().flat_map(|surface| &surface.corners);
            self.made.solids.insert(key, shape(corners.map(|(at, _)| at * scale).collect(), collision, scale).into());
        }
        Some(self.made.solids[&key].clone())
    }

    /// None once the map's models are too large in all.
    fn spend(&mut self, size: usize, path: &str) -> Option<()> {
        let limit = limits::MAP_MODEL_SIZE;
        self.made.size += size;
        if self.made.size > limit {
            let cause = format!("it is left out: the map's models would have more than {limit} vertices and triangles");
            self.report.add(Problem::new(Kind::OverLimit, path, Place::File, cause));
        }
        (self.made.size <= limit).then_some(())
    }
}

/// What an `anim` key has to be.
fn among(model: &GameModel) -> String {
    let names = Vec::from_iter(model.data.clips.iter().map(|clip| clip.name.as_str()));
    format!(
        "among the model's animations ({})",
        if names.is_empty() { "none".into() } else { report::first_few(&names, LISTED) }
    )
}

/// The scale along each of a transform's own axes, free of the rounding that its rotation has brought in.
pub fn scale_of(pose: Affine3A) -> Vec3 {
    pose.to_scale_rotation_translation().0.map(|scale| f32::from_bits((scale.to_bits() + 0x80) & !0xFF))
}

fn shape(mut corners: Vec<Vec3>, collision: Collision, scale: Vec3) -> Object {
    if collision == Collision::Trimesh {
        if scale.element_product() < 0.0 {
            corners.reverse();
        }
        return Object::new("ConcavePolygonShape3D").with("data", corners);
    }
    if collision == Collision::Box {
        let (min, max) = corners.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(*at), max.max(*at)));
        // A flat box has no hull.
        let max = max.max(min + 0.01);
        corners = (0..8).map(|at| Vec3::select(BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0), max, min)).collect();
    }
    corners.sort_unstable_by_key(|corner| corner.to_array().map(f32::to_bits));
    corners.dedup();
    Object::new("ConvexPolygonShape3D").with("points", corners)
}

/// In UFO:AI a model with a `tag` sits on that tag of its `target`, wherever its own entity is.
fn attach_to_tags(entities: &mut [Entity], report: &mut Report) {
    let named = entities.iter().rev().filter_map(|it| Some((it.targetname()?, (it.prop()?, it.pose?))));
    let (named, mut libraries) = (FxHashMap::from_iter(named), FxHashMap::default());
    let mut carrier_of = |entity: &Entity| {
        let (keys, pose) = (entity.keys(), entity.prop().and(entity.pose)?);
        let carrier = keys.parsed("tag", "a tag of the `target`'s model", |name| {
            let (prop, place) = named.get(entity.properties.get("target")?)?;
            let model = &prop.posed.model;
            let index = model.data.tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(name))?;
            let tag = &model.data.tags[index];
            let animation = prop.clip.map(|number| {
                let (clip, key) = (&model.data.clips[number], (Arc::as_ptr(model), index, number));
                let library = libraries.entry(key).or_insert_with(|| model.library_for_tag(tag, clip, CARRIED));
                (clip.name.clone(), library.clone())
            });
            let tag = model.tag_place(tag, prop.posed.frame) * Affine3A::from_scale(scale_of(pose));
            Some(Box::new(Carrier { model: pose.inverse() * *place, tag, animation }))
        });
        report.extend(keys.take_problems());
        carrier
    };
    let carriers = Vec::from_iter(entities.iter().map(&mut carrier_of));
    for (entity, carrier) in entities.iter_mut().zip(carriers) {
        if let Some(Shown::Game(prop)) = entity.model.as_deref_mut() {
            prop.carrier = carrier;
        }
    }
}
