//! Keeping lamps within what the project's renderer draws. It drops the rest, which can leave a level black.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bake::Plan;
use crate::cancel;
use crate::compile::solid::Solid;
use crate::compile::{CompiledLevel, Context};
use crate::expand::entities::Entity;
use crate::expand::lights::{BakeMode, LightKind};
use crate::geom::{Aabb, Bvh};
use crate::map::Views;
use crate::options::Options;
use crate::threads;

/// The kinds of lamp, each of which has limits of its own.
const LAMPS: [LightKind; 2] = [LightKind::Omni, LightKind::Spot];
/// About how far a lamp matters, in map units.
const REACH: f64 = 256.0;

/// The index of an entity, and of one of its glows unless the entity itself is meant.
pub type LampId = (usize, Option<usize>);
/// A lamp and its place in the scene, in metres.
type Lamp = (DVec3, LampId);

/// How many lamps of one kind are drawn.
struct Limits {
    on_a_mesh: Option<usize>,
    in_view: usize,
}

impl Limits {
    fn of(options: &Options) -> Self {
        let (on_a_mesh, in_view) = match options.renderer.as_str() {
            "gl_compatibility" => (Some(options.opengl_lights_on_a_mesh as usize), options.opengl_lights_in_view),
            "mobile" => (Some(8), 256.0),
            _ => (None, options.clustered_lights_in_view),
        };
        Self { on_a_mesh, in_view: (in_view as usize).max(1) }
    }
}

/// Where a level's lamps are, for a renderer that lets only so many reach a mesh.
pub struct LightBudget {
    lamps: Bvh,
    limit: usize,
}

impl LightBudget {
    /// None if there is no such limit, or if the light is to come from a bake.
    pub fn find(entities: &[Entity], solids: &[Vec<Solid>], context: Context) -> Option<Self> {
        let is_baked = context.is_baking || context.charts.is_some() || context.options.lightmap_uv2;
        let limit = Limits::of(context.options).on_a_mesh.filter(|_| !is_baked)?;
        let is_lamp = |entity: &&Entity| entity.class.light.is_some_and(|kind| LAMPS.contains(&kind));
        let glows = |solid: &&Solid| solid.facets.iter().any(|facet| context.looks.get(facet.look).glow > 0);
        let placed = entities.iter().filter(is_lamp).filter_map(Entity::position);
        let glowing = solids.iter().flatten().filter(glows).map(|solid| solid.bounds.center());
        let reach = |at: DVec3| Aabb::around([at]).grown(REACH);
        Some(Self { lamps: Bvh::new(placed.chain(glowing).map(reach)), limit })
    }

    /// Whether more lamps reach a box than one mesh can take.
    pub fn is_exceeded(&self, bounds: Aabb) -> bool {
        let mut count = 0;
        self.lamps.near(bounds, |_| count += 1);
        count > self.limit
    }
}

/// The distance in metres at which each lamp that has to fade begins to.
#[derive(Default)]
pub struct Fades(FxHashMap<LampId, f64>);

impl Fades {
    /// Where there are more lamps than are drawn at once, each fades out at a distance that leaves about that many.
    /// The renderer would otherwise keep the first that it meets, however far away.
    pub fn find(level: &CompiledLevel, plan: Option<&Plan>, options: &Options) -> Self {
        let (limit, mut fades) = (Limits::of(options).in_view, Self::default());
        let kinds: Vec<_> =
            threads::run(|| LAMPS.par_iter().map(|&kind| shining(level, kind, plan, options)).collect());
        for mut lamps in kinds.into_iter().filter(|lamps| lamps.len() > limit) {
            // With few to spare, lamps may be seen from right across the level.
            let slack = 1.0 + (limit as f64 / lamps.len() as f64).powi(2);
            for_each_cluster(&mut lamps, limit, &mut |cluster| {
                let distance = slack * spread(cluster) * (limit as f64 / cluster.len() as f64).sqrt();
                fades.0.extend(cluster.iter().map(|(_, lamp)| (*lamp, distance)));
            });
        }
        fades
    }

    pub fn of(&self, lamp: LampId) -> Option<f64> {
        self.0.get(&lamp).copied()
    }
}

/// The lamps of a kind that are on when the level starts, except those that are baked or inside entity scenes.
fn shining(level: &CompiledLevel, kind: LightKind, plan: Option<&Plan>, options: &Options) -> Vec<Lamp> {
    let mut lamps = Vec::new();
    for (index, (entity, body)) in level.entities.iter().zip(&level.bodies).enumerate() {
        let is_off = entity.light.as_ref().is_some_and(|light| {
            light.starts_on == Some(false) || plan.is_some_and(|plan| plan.mode_of(light) == BakeMode::Static)
        });
        if is_off || entity.views == Views(0) || entity.class.definition.scene.is_some() {
            continue;
        }
        let glows = body.glows.iter().enumerate().filter(|_| kind == LightKind::Omni && plan.is_none());
        let glows = glows.filter(|(_, glow)| glow.views != Views(0));
        let origin = options.meters(body.drawn_origin());
        lamps.extend(glows.map(|(number, glow)| ((origin + glow.position).as_dvec3(), (index, Some(number)))));
        if entity.class.light == Some(kind) {
            let position = entity.pose.map_or(options.meters(body.pivot), |pose| pose.translation.into());
            lamps.push((position.as_dvec3(), (index, None)));
        }
    }
    lamps
}

/// Halves the lamps across their longest side until no part holds more than `most`.
fn for_each_cluster(lamps: &mut [Lamp], most: usize, visit: &mut impl FnMut(&[Lamp])) {
    cancel::check();
    if lamps.len() <= most {
        return visit(lamps);
    }
    let (axis, half) = (Aabb::around(lamps.iter().map(|(at, _)| *at)).size().max_position(), lamps.len() / 2);
    lamps.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = lamps.split_at_mut(half);
    [low, high].into_iter().for_each(|part| for_each_cluster(part, most, visit));
}

/// The mean distance of lamps from their middle, to which a stray one adds little.
fn spread(lamps: &[Lamp]) -> f64 {
    let count = lamps.len() as f64;
    let middle = lamps.iter().map(|(at, _)| at).sum::<DVec3>() / count;
    lamps.iter().map(|(at, _)| at.distance(middle)).sum::<f64>() / count
}
