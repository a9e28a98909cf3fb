//! The cells into which a body's drawn faces are sorted, so that what is out of sight can be culled.

use glam::{DVec3, IVec3, UVec3};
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

/// Names a cell by where it is in the world, whatever else the level holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellKey {
    /// In map units, or 0 for the one cell of a small body.
    pub side: u32,
    /// Its place among the cells of that size. A terrain counts them from its own corner.
    pub index: [i32; 3],
}

/// The cells that one body reaches. They lie on a lattice that is fixed to the world, with the origin in the middle of
/// a cell, since that is where most levels begin. A body no larger than a cell and a half has a single one.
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
    /// The key of each chunk, those of the finer grids included.
    keys: Vec<CellKey>,
}

/// Borders at `anchor` and at every `side` from there.
#[derive(Clone, Copy)]
struct Lattice {
    anchor: f64,
    side: f64,
}

impl Lattice {
    fn border(self, index: i32) -> f64 {
        ((self.anchor + self.side * f64::from(index)) / BORDER_STEP).round() * BORDER_STEP
    }

    /// The first and the last cell that a stretch reaches into.
    fn cells(self, from: f64, to: f64) -> (i32, i32) {
        let [from, to] = [from, to].map(|at| (at - self.anchor) / self.side);
        (from.floor() as i32, (to.ceil() - 1.0).max(from.floor()) as i32)
    }
}

impl Grid {
    /// A `size` of 0 gives one cell.
    pub fn new(bounds: Aabb, size: f64, is_crowded: Option<IsCrowded>) -> Self {
        let (length, side) = (bounds.size().max_element(), size.max(BORDER_STEP));
        let side = side * (length / side / MOST_CELLS).log2().ceil().max(0.0).exp2();
        let lattice = Lattice { anchor: -(side / 2.0 / BORDER_STEP).round() * BORDER_STEP, side };
        let (is_whole, mut keys) = (size <= 0.0 || length <= 1.5 * side, Vec::new());
        let grid = Self::numbered(bounds, lattice, is_whole, is_crowded.filter(|_| size > 0.0), &mut keys);
        Self { keys, ..grid }
    }

    fn numbered(
        bounds: Aabb,
        lattice: Lattice,
        is_whole: bool,
        is_crowded: Option<IsCrowded>,
        keys: &mut Vec<CellKey>,
    ) -> Self {
        cancel::check();
        let spans =
            [0, 1, 2].map(|axis| if is_whole { (0, 0) } else { lattice.cells(bounds.min[axis], bounds.max[axis]) });
        let borders = [0, 1, 2].map(|axis| {
            let places = (spans[axis].0..spans[axis].1).map(|before| lattice.border(before + 1));
            places.map(|at| (at, Plane::across(DVec3::AXES[axis], at))).collect()
        });
        let mut grid = Self { borders, overhang: lattice.side / 2.0, first: keys.len() as u32, ..Self::default() };
        let counts = grid.counts();
        let cells =
            (0..counts.element_product()).map(|at| UVec3::new(at / counts.z / counts.y, at / counts.z, at) % counts);
        let (side, lowest) = (if is_whole { 0 } else { lattice.side as u32 }, IVec3::from(spans.map(|span| span.0)));
        keys.extend(cells.clone().map(|cell| CellKey { side, index: (lowest + cell.as_ivec3()).into() }));
        let Some(is_crowded) = is_crowded.filter(|is_crowded| is_crowded(bounds)) else { return grid };
        grid.overhang = lattice.side.min(FINEST) / 4.0;
        let halved = Lattice { side: lattice.side / 2.0, ..lattice };
        for cell in cells {
            let inside = grid.bounds_of(cell, bounds);
            if halved.side.min(inside.size().max_element() / 2.0) > 0.75 * FINEST && is_crowded(inside) {
                grid.finer.insert(grid.number(cell), Self::numbered(inside, halved, false, Some(is_crowded), keys));
            }
        }
        grid
    }

    pub fn key_of(&self, chunk: u32) -> CellKey {
        self.keys[chunk as usize]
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
