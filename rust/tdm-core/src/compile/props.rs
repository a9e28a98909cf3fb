//! The models that stand still, and so cast shadows into a bake.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::scatter::ScatterSet;
use crate::assets::materials::swatch::Swatch;
use crate::assets::materials::{self, finish};
use crate::expand::entities::Entity;
use crate::expand::looks::Sight;
use crate::expand::models::{self, Posed};
use crate::expand::shading::{Casts, Shading};
use crate::host::{Host, Model, ModelPart, ModelSurface};
use crate::map::{Collision, Views};
use crate::options::Options;
use crate::report::{Kind, Report};
use crate::{cancel, limits};

/// All the copies of one model, in metres.
pub struct Props {
    pub surfaces: Vec<PropSurface>,
    pub places: Vec<Affine3A>,
}

/// The triangles of a model that share a material.
pub struct PropSurface {
    /// Three for each triangle, each with its UV.
    pub corners: Vec<(Vec3, Vec2)>,
    pub swatch: Swatch,
    pub has_holes: bool,
}

/// The props and scattered models that cast shadows. Past the limit, the smallest are left out.
pub fn gather(
    entities: &[Entity],
    scatter: &[ScatterSet],
    host: &dyn Host,
    options: &Options,
    report: &mut Report,
) -> Vec<Props> {
    let mut all = Vec::new();
    for ((path, part, is_class), places) in placed_by_entities(entities, host) {
        // The script of an entity's scene may move it or take it away.
        let model =
            host.model(&path, Collision::None).and_then(Result::ok).filter(|model| !(is_class && model.scripted));
        all.extend(model.map(|model| Props { surfaces: surfaces(&model, part, host), places }));
    }
    for (posed, places) in posed_by_entities(entities) {
        let surfaces = posed.surfaces.iter().filter_map(|surface| prop_surface(surface, Affine3A::IDENTITY, host));
        all.push(Props { surfaces: surfaces.collect(), places });
    }
    for set in scatter.iter().filter(|set| set.set.cast_shadows) {
        let placement = set.placed.placement.transform;
        let origin =
            Affine3A::from_mat3_translation(placement.matrix3.as_mat3(), options.meters(placement.translation));
        all.extend(set.copies.iter().filter(|copies| !copies.are_scenes).map(|copies| Props {
            surfaces: surfaces(&copies.model.1, None, host),
            places: copies.instances.iter().map(|instance| origin * instance.transform).collect(),
        }));
    }
    all.retain(|props| props.triangles() > 0);
    all.sort_by_cached_key(|props| std::cmp::Reverse(props.size().to_bits()));
    let (mut left, mut left_out) = (limits::BAKED_MODEL_TRIANGLES, 0);
    all.retain(|props| {
        let rest = left.checked_sub(props.triangles());
        (left, left_out) = rest.map_or((left, left_out + props.places.len()), |rest| (rest, left_out));
        rest.is_some()
    });
    if left_out > 0 {
        let limit = limits::BAKED_MODEL_TRIANGLES;
        let cause = format!("{left_out} models cast no baked shadow, since the limit is {limit} triangles");
        report.add(entities[0].placed.problem(Kind::ShadowsLeftOut, cause));
    }
    all
}

/// The places of each model, by its path, the one part of it that is shown, and whether it is the entity's own scene.
fn placed_by_entities<'a>(
    entities: &'a [Entity],
    host: &dyn Host,
) -> BTreeMap<(String, Option<&'a str>, bool), Vec<Affine3A>> {
    let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (entity, pose) in casters(entities) {
        let (keys, scene) = (entity.keys(), entity.class.definition.scene.as_deref());
        let model = models::path_of(entity, &keys, host).map(|path| (path, keys.text("model_node"), false));
        for key in model.into_iter().chain(scene.map(|path| (path.into(), None, true))) {
            places.entry(key).or_default().push(pose);
        }
    }
    places
}

/// The places of each of the games' models, in the order of their first use.
fn posed_by_entities<'a>(entities: &'a [Entity]) -> Vec<(&'a Posed, Vec<Affine3A>)> {
    let (mut indices, mut all) = (FxHashMap::default(), Vec::new());
    for (prop, pose) in casters(entities).filter_map(|(entity, pose)| Some((entity.prop()?, pose))) {
        let index = *indices.entry(Arc::as_ptr(&prop.posed)).or_insert_with(|| {
            all.push((&*prop.posed, Vec::new()));
            all.len() - 1
        });
        all[index].1.push(prop.carrier.as_ref().map_or(pose, |carrier| pose * carrier.model * carrier.tag));
    }
    all
}

/// The entities whose model or scene casts a shadow, each with its place.
fn casters<'a, 'l>(entities: &'a [Entity<'l>]) -> impl Iterator<Item = (&'a Entity<'l>, Affine3A)> {
    entities.iter().filter(|entity| entity.views != Views(0)).filter_map(|entity| {
        cancel::check();
        let has_model = entity.class.definition.scene.is_some() || models::reference(&entity.keys()).is_some();
        Some((entity, entity.pose.filter(|_| has_model && Shading::of(entity).casts == Casts::Everywhere)?))
    })
}

/// The surfaces that stop light. The part called `only` stands alone at the model's origin.
fn surfaces(model: &Model, only: Option<&str>, host: &dyn Host) -> Vec<PropSurface> {
    let of_surface = |part: &ModelPart, surface: &ModelSurface| {
        let transform =
            if only.is_some() { Affine3A::from_mat3(part.transform.matrix3.into()) } else { part.transform };
        prop_surface(surface, transform, host)
    };
    let parts = model.parts.iter().filter(|part| part.casts_shadows && only.is_none_or(|name| part.name == name));
    parts.flat_map(|part| part.surfaces.iter().filter_map(move |surface| of_surface(part, surface))).collect()
}

fn prop_surface(surface: &ModelSurface, transform: Affine3A, host: &dyn Host) -> Option<PropSurface> {
    let sight = surface.material.as_ref().map_or(Sight::Opaque, |material| match finish::transparency(material) {
        // Being drawn from both sides hides nothing of a model.
        0 => Sight::of(material.class != "ShaderMaterial" || materials::is_opaque(host, material), true),
        mode => Sight::of(false, mode != finish::ALPHA_BLEND),
    });
    (sight != Sight::Clear).then(|| PropSurface {
        corners: surface.corners.iter().map(|&(position, uv)| (transform.transform_point3(position), uv)).collect(),
        swatch: surface
            .material
            .as_ref()
            .filter(|_| sight == Sight::Holes)
            .map(|it| Swatch::of(it, host))
            .unwrap_or_default(),
        has_holes: sight == Sight::Holes,
    })
}

impl Props {
    fn triangles(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.corners.len() / 3).sum::<usize>().saturating_mul(self.places.len())
    }

    /// The lowest and the highest corner of the model.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let corners = self.surfaces.iter().flat_map(|surface| &surface.corners);
        corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), (corner, _)| (min.min(*corner), max.max(*corner)))
    }

    /// The diagonal of the first copy.
    fn size(&self) -> f32 {
        let (min, max) = self.bounds();
        self.places[0].transform_vector3(max - min).length()
    }
}
