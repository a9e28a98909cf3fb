//! Lamps in front of glowing faces. An emissive material alone lights nothing around it until light is baked.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use smol_str::format_smolstr;

use super::Context;
use super::geometry::Soup;
use crate::cancel;
use crate::map::Views;
use crate::scene::{Node, Object};

/// The faces in one cell of this size that face the same way share a lamp. In map units, as the rest.
const CELL: f32 = 256.0;
/// How far in front of its faces a lamp hangs.
const DISTANCE: f32 = 16.0;
const RANGES: std::ops::RangeInclusive<f32> = 96.0..=640.0;

#[derive(Default)]
struct Cluster {
    /// Light value times area.
    power: f32,
    /// Positions, weighted by power.
    moment: Vec3,
}

/// The lamps for the glowing parts of `soup`, each with the views it shines in.
pub fn nodes(soup: &Soup, id: u64, context: Context) -> Vec<(Views, Node)> {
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
    let lamp = |(index, ((views, ..), cluster)): (usize, ((Views, _, _), Cluster))| {
        // Light falls with the square of the distance, so the reach grows with the root of the power.
        let reach = cluster.power.sqrt() / 6.0;
        let light = Object::new("OmniLight3D")
            .with("omni_range", reach.clamp(*RANGES.start(), *RANGES.end()) / units)
            .with("light_energy", (reach / 256.0).clamp(0.2, 1.5))
            .with("light_specular", 0.0);
        let transform = Affine3A::from_translation(cluster.moment / cluster.power / units);
        (views, Node { transform, ..Node::new(format_smolstr!("glow_{index}"), light, id) })
    };
    clusters.into_iter().filter(|(_, cluster)| cluster.power > 0.0).enumerate().map(lamp).collect()
}
