//! The charts of a level with their samples, and the way from a ray's hit to a tile.

use std::sync::Arc;

use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::changes::{Changes, Digests};
use super::charts::Chart;
use super::job::Job;
use super::samples::{Grid, Tile};
use super::tracer::Tracer;
use crate::cancel::Cancellable;
use crate::geom::Bvh;
use crate::host::digest;

pub struct Surfaces {
    pub charts: Vec<Chart>,
    /// One for each chart.
    pub grids: Vec<Arc<Grid>>,
    /// The index of each chart, by a digest of all that its samples follow from but for the walls around it.
    by_digest: FxHashMap<u64, usize>,
    /// For each chart, the number that its first tile has among all tiles.
    pub first_tiles: Vec<usize>,
    /// For each triangle, the index of its chart.
    pub chart_of: Vec<Option<u32>>,
}

impl Surfaces {
    pub fn new(charts: Vec<Chart>, job: &Job, digests: &Digests, tracer: &Tracer, changes: Option<&Changes>) -> Self {
        let of_chart = |chart: &Chart| {
            let of_triangle = |&(index, margin): &(u32, f32)| {
                digest((digests.triangles[index as usize], job.triangles[index as usize].swatch, margin.to_bits()))
            };
            let own = digest(Vec::from_iter(chart.triangles.iter().map(of_triangle)));
            let kept = changes.and_then(|changes| {
                let last = &changes.last.surfaces;
                last.by_digest
                    .get(&own)
                    .filter(|_| !is_disturbed(chart, job, changes))
                    .map(|&at| last.grids[at].clone())
            });
            (own, kept.unwrap_or_else(|| Arc::new(Grid::new(chart, job, tracer))))
        };
        let (own, grids): (Vec<u64>, Vec<Arc<Grid>>) =
            charts.par_iter().with_max_len(16).cancellable().map(of_chart).unzip();
        let first_tiles =
            grids.iter().scan(0, |next, grid| Some(std::mem::replace(next, *next + grid.tiles.len()))).collect();
        let mut chart_of = vec![None; job.triangles.len()];
        for (index, chart) in (0..).zip(&charts) {
            chart.triangles.iter().for_each(|&(triangle, _)| chart_of[triangle as usize] = Some(index));
        }
        Self { charts, grids, by_digest: own.into_iter().zip(0..).collect(), first_tiles, chart_of }
    }

    /// Every tile in the order of its number, with the index of its chart.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, &Tile)> {
        self.grids.iter().enumerate().flat_map(|(chart, grid)| grid.tiles.iter().map(move |tile| (chart, tile)))
    }

    /// The numbers of all tiles, so that those which follow each other are close together and face much the same way.
    pub fn tiles_by_place(&self) -> Vec<u32> {
        let side = |normal: Vec3| {
            let axis = normal.abs().max_position();
            2 * axis + usize::from(normal[axis] < 0.0)
        };
        let mut sides: [(Vec<u32>, Vec<Vec3>); 6] = Default::default();
        for (number, (_, tile)) in (0..).zip(self.tiles()) {
            let (numbers, positions) = &mut sides[side(tile.centre.normal)];
            numbers.push(number);
            positions.push(tile.centre.position);
        }
        let arranged = sides.into_par_iter().flat_map_iter(|(numbers, positions)| {
            let mut order =
                Vec::from_iter(Bvh::order_of(positions.into_iter()).into_iter().map(|at| numbers[at as usize]));
            // Repeating the last one keeps the next side's packets whole.
            order
                .extend(order.last().copied().into_iter().cycle().take(order.len().next_multiple_of(16) - order.len()));
            order
        });
        arranged.collect()
    }

    /// The number of the tile at a position on a triangle.
    #[inline]
    pub fn tile_at(&self, triangle: u32, position: Vec3) -> Option<u32> {
        let chart = self.chart_of[triangle as usize]? as usize;
        let tile = self.grids[chart].tile_at(self.charts[chart].texel_at(position))?;
        Some(self.first_tiles[chart] as u32 + tile)
    }
}

/// Whether a change can move the samples of a chart, or bury them.
fn is_disturbed(chart: &Chart, job: &Job, changes: &Changes) -> bool {
    /// A sample looks for walls no further from its triangle than this many texels.
    const REACH: f32 = 6.0;
    let is_near = |&(index, _): &(u32, f32)| {
        let [a, b, c] = job.triangles[index as usize].corners.map(Vec3A::from);
        let margin = REACH * chart.texel + 2.0;
        let around = (a.min(b).min(c) - margin, a.max(b).max(c) + margin);
        changes.lie_between(around, around)
    };
    changes.has_casters()
        && (job.receivers[chart.receiver as usize].may_be_buried || chart.triangles.iter().any(is_near))
}
