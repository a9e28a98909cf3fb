//! Lamps in front of glowing faces. An emissive material alone lights nothing around it unless light is baked.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Context;
use super::meshes::soup::Soup;
use crate::cancel;
use crate::map::Views;

/// The faces in one cell of this size that face the same way share a lamp. This and the next two are in map units.
const CELL: f32 = 256.0;
/// How far in front of its faces a lamp hangs.
const DISTANCE: f32 = 16.0;
const RANGES: std::ops::RangeInclusive<f32> = 96.0..=640.0;

/// A lamp that stands in for some glowing faces.
pub struct Glow {
    pub views: Views,
    /// In metres, as is `range`.
    pub position: Vec3,
    pub range: f32,
    pub energy: f32,
}

#[derive(Default)]
struct Cluster {
    /// Light value times area.
    power: f32,
    /// Positions, weighted by power.
    moment: Vec3,
}

/// The lamps for the glowing parts of `soup`.
pub(super) fn lamps(soup: &Soup, context: Context) -> Vec<Glow> {
    let units = context.options.units_per_meter as f32;
    let mut clusters: BTreeMap<_, Cluster> = BTreeMap::new();
    for part in &soup.parts {
        cancel::check();
        let glow = f32::from(context.looks.get(part.look).glow);
        for triangle in soup.triangles_of(part).iter().filter(|_| glow > 0.0) {
            let [a, b, c] = triangle.map(|index| soup.vertices_of(part)[index as usize].position * units);
            let (normal, doubled_area) = (b - a).cross(c - a).normalize_and_length();
            let position = (a + b + c) / 3.0 + normal * DISTANCE;
            let key =
                (part.views, (position / CELL).floor().as_ivec3().to_array(), normal.round().as_ivec3().to_array());
            let cluster = clusters.entry(key).or_default();
            cluster.power += glow * doubled_area / 2.0;
            cluster.moment += position * glow * doubled_area / 2.0;
        }
    }
    let lamp = |((views, ..), cluster): ((Views, _, _), Cluster)| {
        // Light falls with the square of the distance, so the reach grows with the root of the power.
        let reach = cluster.power.sqrt() / 6.0;
        let (range, energy) = (reach.clamp(*RANGES.start(), *RANGES.end()) / units, (reach / 256.0).clamp(0.2, 1.5));
        Glow { views, position: cluster.moment / cluster.power / units, range, energy }
    };
    clusters.into_iter().filter(|(_, cluster)| cluster.power > 0.0).map(lamp).collect()
}
