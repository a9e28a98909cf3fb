//! Keeping lamps within what the project's renderer draws. It drops the rest, which can leave a level black.

use glam::{Affine3A, DVec3};

use super::entities::Entity;
use super::geometry::{Bounds, Index, Solid};
use super::{Context, Options};
use crate::cancel;
use crate::scene::{Node, Object, Value};

/// Each class of lamp has limits of its own, and this name for its range.
const LAMPS: [(&str, &str); 2] = [("OmniLight3D", "omni_range"), ("SpotLight3D", "spot_range")];
/// About how far a lamp matters, in map units.
const REACH: f64 = 256.0;

/// A light and its place in the scene, in metres.
type Lamp<'a> = (DVec3, &'a mut Object);

/// How many lamps of one class are drawn.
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
pub struct Crowds {
    lamps: Index,
    limit: usize,
}

impl Crowds {
    /// None if there is no such limit, or if the light is to come from a bake.
    pub fn find(entities: &[Entity], solids: &[Vec<Solid>], context: Context) -> Option<Self> {
        let is_baked = context.charts.is_some() || context.options.lightmap_uv2;
        let limit = Limits::of(context.options).on_a_mesh.filter(|_| !is_baked)?;
        let is_lamp = |entity: &&Entity| LAMPS.iter().any(|(class, _)| entity.class.definition.node_class == *class);
        let glows = |solid: &&Solid| solid.facets.iter().any(|facet| context.looks.get(facet.look).glow > 0);
        let placed = entities.iter().filter(is_lamp).filter_map(Entity::position);
        let glowing = solids.iter().flatten().filter(glows).map(|solid| solid.bounds.center());
        let reach = |at: DVec3| Bounds::around([at]).grown(REACH);
        Some(Self { lamps: Index::new(placed.chain(glowing).map(reach)), limit })
    }

    /// Whether more lamps reach a box than one mesh can take.
    pub fn crowd(&self, bounds: Bounds) -> bool {
        let mut count = 0;
        self.lamps.near(bounds, |_| count += 1);
        count > self.limit
    }
}

/// Where there are more lamps than are drawn at once, fades each out at a distance that leaves about that many.
/// The renderer would otherwise keep the first that it meets, however far away.
pub fn fade_distant(root: &mut Node, options: &Options) {
    let limit = Limits::of(options).in_view;
    for (class, range) in LAMPS {
        let mut lamps = Vec::new();
        gather(root, Affine3A::IDENTITY, class, &mut lamps);
        if lamps.len() > limit {
            // With few to spare, lamps may be seen from right across the level.
            let slack = 1.0 + (limit as f64 / lamps.len() as f64).powi(2);
            for_each_cluster(&mut lamps, limit, &|cluster| {
                let distance = slack * spread(cluster) * (limit as f64 / cluster.len() as f64).sqrt();
                cluster.iter_mut().for_each(|(_, lamp)| fade(lamp, range, distance));
            });
        }
    }
}

fn gather<'a>(node: &'a mut Node, parent: Affine3A, class: &str, lamps: &mut Vec<Lamp<'a>>) {
    if node.instance.is_some() || node.object.get("visible") == Some(&Value::Bool(false)) {
        return;
    }
    let placement = parent * node.transform;
    node.children.iter_mut().for_each(|child| gather(child, placement, class, lamps));
    if node.object.class == class {
        lamps.push((placement.translation.as_dvec3(), &mut node.object));
    }
}

/// Halves the lamps across their longest side until no part holds more than `most`.
fn for_each_cluster(lamps: &mut [Lamp], most: usize, visit: &impl Fn(&mut [Lamp])) {
    cancel::check();
    if lamps.len() <= most {
        return visit(lamps);
    }
    let (axis, half) = (Bounds::around(lamps.iter().map(|(at, _)| *at)).size().max_position(), lamps.len() / 2);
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

/// A lamp stays whole for whoever stands in its light.
fn fade(lamp: &mut Object, range: &str, distance: f64) {
    let begin = distance.max(lamp.get(range).and_then(Value::as_number).unwrap_or_default()).ceil();
    lamp.set("distance_fade_enabled", true).set("distance_fade_begin", begin).set("distance_fade_shadow", begin);
    lamp.set("distance_fade_length", begin / 2.0);
}
