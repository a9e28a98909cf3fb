//! The cells into which a body's drawn faces are sorted, so that what is out of sight can be culled.

use glam::{DVec3, UVec3};

use super::geometry::Bounds;
use crate::exact::{Plane, Polygon, Split};

/// More cells than this along one axis would only multiply draw calls; the cells grow instead.
const MOST_CELLS: f64 = 64.0;
/// Borders lie on multiples of this, where mappers' own edges often are already.
const BORDER_STEP: f64 = 64.0;

/// Even cells over one body. A body no larger than a cell and a half has a single one.
#[derive(Default)]
pub struct Grid {
    /// Along each axis, the coordinate and plane of each border between cells.
    borders: [Vec<(f64, Plane)>; 3],
    /// How far a face may reach out of its cell before it is cut.
    overhang: f64,
}

impl Grid {
    /// A `size` of 0 gives one cell.
    pub fn new(bounds: Bounds, size: f64) -> Self {
        let borders = [0, 1, 2].map(|axis| {
            let (start, length) = (bounds.min[axis], bounds.size()[axis]);
            let cells = if size > 0.0 { (length / size.max(BORDER_STEP)).round().clamp(1.0, MOST_CELLS) } else { 1.0 };
            let border = |index| ((start + length * f64::from(index) / cells) / BORDER_STEP).round() * BORDER_STEP;
            (1..cells as u32).map(border).map(|at| (at, Plane::across(DVec3::AXES[axis], at))).collect()
        });
        Self { borders, overhang: size / 4.0 }
    }

    pub fn chunk_at(&self, point: DVec3) -> u32 {
        self.number(self.cell_at(point))
    }

    /// The chunk for the whole of a polygon, or none if it is to be [`split`](Self::split).
    pub fn chunk_holding(&self, polygon: &Polygon) -> Option<u32> {
        let bounds = Bounds::around(polygon.positions());
        self.border_across(bounds).is_none().then(|| self.chunk_at(bounds.center()))
    }

    /// Calls `emit` with each part of a polygon and its chunk.
    pub fn split<'a>(&'a self, mut polygon: Polygon<'a>, emit: &mut impl FnMut(Polygon<'a>, u32)) {
        let bounds = Bounds::around(polygon.positions());
        match self.border_across(bounds).filter(|border| polygon.classify(border) == Split::Across) {
            Some(border) => {
                self.split(polygon.cut(border), emit);
                self.split(polygon, emit);
            }
            None => emit(polygon, self.chunk_at(bounds.center())),
        }
    }

    /// A border that the box reaches well past on both sides.
    fn border_across(&self, bounds: Bounds) -> Option<&Plane> {
        let (low, high) = (self.cell_at(bounds.min + self.overhang), self.cell_at(bounds.max - self.overhang));
        let axis = (0..3).find(|&axis| low[axis] < high[axis])?;
        Some(&self.borders[axis][(low[axis] + high[axis] - 1) as usize / 2].1)
    }

    fn cell_at(&self, point: DVec3) -> UVec3 {
        UVec3::from([0, 1, 2].map(|axis| self.borders[axis].partition_point(|(at, _)| *at <= point[axis]) as u32))
    }

    fn number(&self, cell: UVec3) -> u32 {
        cell.x << 16 | cell.y << 8 | cell.z
    }
}
