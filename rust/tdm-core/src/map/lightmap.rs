//! Light that the editor baked.

/// A bake as stored. Readers do not check sizes or indices: the build does.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lightmap {
    pub version: u32,
    pub width: u32,
    pub height: u32,
    /// Linear RGB as three half floats for each texel.
    pub light: Vec<u8>,
    /// The sun's share for each texel.
    pub shadow: Vec<u8>,
    /// Pairs of node id and face index.
    pub chart_keys: Vec<i64>,
    /// For each chart, two rows `a*x + b*y + c*z + d` that give U and V.
    pub chart_rows: Vec<f32>,
    /// The ids of nodes that changed since the bake.
    pub stale: Vec<i64>,
    /// RGB for faces with no chart.
    pub fallback: Vec<f32>,
    pub probe_points: Vec<f32>,
    pub probe_sh: Vec<f32>,
    pub probe_tetrahedra: Vec<i32>,
    pub probe_bsp_planes: Vec<f32>,
    pub probe_bsp_children: Vec<i32>,
}
