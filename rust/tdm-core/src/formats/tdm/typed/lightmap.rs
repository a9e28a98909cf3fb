//! The keys of baked light as they are stored.

use serde::Deserialize;

use super::scalars::{Blob, Int, floats, ints};
use crate::map;

#[derive(Default, Deserialize)]
#[serde(default, expecting = "baked light")]
pub struct Lightmap {
    version: Int<u32>,
    width: Int<u32>,
    height: Int<u32>,
    light: Blob,
    shadow: Blob,
    chart_keys: Vec<Int<i64>>,
    chart_rows: Vec<f64>,
    stale: Vec<Int<i64>>,
    fallback: Vec<f64>,
    probe_points: Vec<f64>,
    probe_sh: Vec<f64>,
    probe_tetrahedra: Vec<Int<i32>>,
    probe_bsp_planes: Vec<f64>,
    probe_bsp_children: Vec<Int<i32>>,
}

impl From<Lightmap> for map::Lightmap {
    fn from(stored: Lightmap) -> Self {
        Self {
            version: stored.version.0,
            width: stored.width.0,
            height: stored.height.0,
            light: stored.light.0,
            shadow: stored.shadow.0,
            chart_keys: ints(stored.chart_keys),
            chart_rows: floats(stored.chart_rows),
            stale: ints(stored.stale),
            fallback: floats(stored.fallback),
            probe_points: floats(stored.probe_points),
            probe_sh: floats(stored.probe_sh),
            probe_tetrahedra: ints(stored.probe_tetrahedra),
            probe_bsp_planes: floats(stored.probe_bsp_planes),
            probe_bsp_children: ints(stored.probe_bsp_children),
        }
    }
}
