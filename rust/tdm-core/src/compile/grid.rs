//! The cells into which a body's drawn faces are sorted, so that what is out of sight can be culled.

use glam::{DVec3, UVec3};
use rustc_hash::FxHashMap;

use crate::cancel;
use crate::geom::Aabb;
use crate::geom::exact::{Plane, Polygon, Split};

/// More cells than this along one axis would only multiply draw calls; the cells grow instead.
const MOST_CELLS: f64 = 64.0;
/// Borders lie on multiples of this, where mappers' own edges often are already.
const BORDER_STEP: f64 = 64.0;
/// Where lamps crowd, cells are halved down to about this size.
const FINEST: f64 = 256.0;

/// Tells whether more lamps reach a box than the renderer lets one mesh take.
pub type IsCrowded<'a> = &'a (dyn Fn(Aabb) -> bool + Sync);

/// Even cells over one body. A body no larger than a cell and a half has a single one.
#[derive(Default)]
pub struct Grid {
    /// Along each axis, the coordinate and plane of each border between cells.
    borders: [Vec<(f64, Plane)>; 3],
    /// How far a face may reach out of its cell before it is cut.
    overhang: f64,
    /// The number of the first cell's chunk.
    first: u32,
    /// The cells that are divided further, by their chunk.
    finer: FxHashMap<u32, Grid>,
}

impl Grid {
    /// A `size` of 0 gives one cell.
    pub fn new(bounds: Aabb, size: f64, is_crowded: Option<IsCrowded>) -> Self {
        Self::numbered(bounds, size, is_crowded, &mut 0)
    }

    fn numbered(bounds: Aabb, size: f64, is_crowded: Option<IsCrowded>, next: &mut u32) -> Self {
        cancel::check();
        let borders = [0, 1, 2].map(|axis| {
            let (start, length) = (bounds.min[axis], bounds.size()[axis]);
            let cells = if size > 0.0 { (length / size.max(BORDER_STEP)).round().clamp(1.0, MOST_CELLS) } else { 1.0 };
            let border = |index| ((start + length * f64::from(index) / cells) / BORDER_STEP).round() * BORDER_STEP;
            (1..cells as u32).map(border).map(|at| (at, Plane::across(DVec3::AXES[axis], at))).collect()
        });
        let mut grid = Self { borders, overhang: size / 4.0, first: *next, finer: FxHashMap::default() };
        let counts = grid.counts();
        *next += counts.element_product();
        let Some(is_crowded) = is_crowded.filter(|is_crowded| size > 0.0 && is_crowded(bounds)) else { return grid };
        grid.overhang = size.min(FINEST) / 4.0;
        for index in 0..counts.element_product() {
            let cell = UVec3::new(index / counts.z / counts.y, index / counts.z, index) % counts;
            let inside = grid.bounds_of(cell, bounds);
            let half = inside.size().max_element() / 2.0;
            if half > 0.75 * FINEST && is_crowded(inside) {
                grid.finer.insert(grid.number(cell), Self::numbered(inside, half, Some(is_crowded), next));
            }
        }
        grid
    }

    pub fn chunk_at(&self, point: DVec3) -> u32 {
        let chunk = self.number(self.cell_at(point));
        self.finer.get(&chunk).map_or(chunk, |finer| finer.chunk_at(point))
    }

    /// The chunk for the whole of a polygon, or none if it is to be [`split`](Self::split).
    pub fn chunk_holding(&self, polygon: &Polygon) -> Option<u32> {
        let bounds = Aabb::around(polygon.positions());
        let chunk = self.border_across(bounds).is_none().then(|| self.number(self.cell_at(bounds.center())))?;
        self.finer.get(&chunk).map_or(Some(chunk), |finer| finer.chunk_holding(polygon))
    }

    /// Calls `emit` with each part of a polygon and its chunk.
    pub fn split<'a>(&'a self, mut polygon: Polygon<'a>, emit: &mut impl FnMut(Polygon<'a>, u32)) {
        let bounds = Aabb::around(polygon.positions());
        if let Some(border) = self.border_across(bounds).filter(|border| polygon.classify(border) == Split::Across) {
            self.split(polygon.cut(border), emit);
            return self.split(polygon, emit);
        }
        let chunk = self.number(self.cell_at(bounds.center()));
        match self.finer.get(&chunk) {
            Some(finer) => finer.split(polygon, emit),
            None => emit(polygon, chunk),
        }
    }

    /// A border that the box reaches well past on both sides.
    fn border_across(&self, bounds: Aabb) -> Option<&Plane> {
        let (low, high) = (self.cell_at(bounds.min + self.overhang), self.cell_at(bounds.max - self.overhang));
        let axis = (0..3).find(|&axis| low[axis] < high[axis])?;
        Some(&self.borders[axis][(low[axis] + high[axis] - 1) as usize / 2].1)
    }

    fn cell_at(&self, point: DVec3) -> UVec3 {
        UVec3::from([0, 1, 2].map(|axis| self.borders[axis].partition_point(|(at, _)| *at <= point[axis]) as u32))
    }

    fn number(&self, cell: UVec3) -> u32 {
        let counts = self.counts();
        self.first + (cell.x * counts.y + cell.y) * counts.z + cell.z
    }

    fn counts(&self) -> UVec3 {
        self.borders.each_ref().map(|borders| borders.len() as u32 + 1).into()
    }

    fn bounds_of(&self, cell: UVec3, whole: Aabb) -> Aabb {
        let corner = |borders: UVec3, outer: DVec3| {
            let along = |axis: usize| self.borders[axis].get(borders[axis] as usize).map_or(outer[axis], |(at, _)| *at);
            DVec3::from([0, 1, 2].map(along))
        };
        Aabb { min: corner(cell.wrapping_sub(UVec3::ONE), whole.min), max: corner(cell, whole.max) }
    }
}
