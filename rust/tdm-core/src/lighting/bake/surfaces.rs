//! The charts of a level with their samples, and the way from a ray's hit to a tile.

use glam::Vec3;
use rayon::prelude::*;

use super::charts::Chart;
use super::job::Job;
use super::samples::{Grid, Tile};
use super::tracer::Tracer;
use crate::cancel::Cancellable;
use crate::geom::Bvh;

pub struct Surfaces {
    pub charts: Vec<Chart>,
    /// One for each chart.
    pub grids: Vec<Grid>,
    /// For each chart, the number that its first tile has among all tiles.
    pub first_tiles: Vec<usize>,
    /// For each triangle, the index of its chart.
    pub chart_of: Vec<Option<u32>>,
}

impl Surfaces {
    pub fn new(charts: Vec<Chart>, job: &Job, tracer: &Tracer) -> Self {
        let grids: Vec<Grid> =
            charts.par_iter().with_max_len(16).cancellable().map(|chart| Grid::new(chart, job, tracer)).collect();
        let first_tiles =
            grids.iter().scan(0, |next, grid| Some(std::mem::replace(next, *next + grid.tiles.len()))).collect();
        let mut chart_of = vec![None; job.triangles.len()];
        for (index, chart) in (0..).zip(&charts) {
            chart.triangles.iter().for_each(|&(triangle, _)| chart_of[triangle as usize] = Some(index));
        }
        Self { charts, grids, first_tiles, chart_of }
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
    pub fn tile_at(&self, triangle: u32, position: Vec3, job: &Job) -> Option<u32> {
        let chart = self.chart_of[triangle as usize]? as usize;
        let tile = self.grids[chart].tile_at(self.charts[chart].texel_at(position, job.texel))?;
        Some(self.first_tiles[chart] as u32 + tile)
    }
}
