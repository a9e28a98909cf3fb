//! The probes that light whatever moves: a grid over the floors, each probe as bright as the surfaces around it.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::job::Job;
use super::lanes::{Floats, LANES, Vectors};
use super::surfaces::Surfaces;
use super::tracer::{MISS, Tracer};
use crate::cancel::Cancellable;
use crate::lighting::probes::{EMPTY_LEAF, Probes};

/// The side of a cell, in texels.
const CELL_TEXELS: f32 = 8.0;
/// The grid is off the round numbers at which walls and floors are, by this share of a cell.
const OFFSET: f32 = 0.19;
/// The cells over each floor that get probes.
const STOREY: i32 = 2;
/// The orders in which a cell's six tetrahedra step along the axes from its lowest corner to its highest.
const TETRAHEDRA: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [2, 0, 1], [1, 0, 2], [1, 2, 0], [2, 1, 0]];
/// The five planes that tell those apart: the axis that is greater over it, the other one, and what is over and under.
/// A child below 0 is a tetrahedron, counted from -1.
const PLANES: [(usize, usize, [i32; 2]); 5] =
    [(0, 1, [1, 3]), (1, 2, [-1, 2]), (0, 2, [-2, -3]), (0, 2, [-4, 4]), (1, 2, [-5, -6])];

/// The probes in metres, and the mean of their light. `light` is that of each tile, in linear light.
pub fn build(job: &Job, tracer: &Tracer, surfaces: &Surfaces, light: &[Vec3], meter: f32) -> (Probes, Vec3) {
    let side = CELL_TEXELS * job.texel;
    let floors = surfaces.tiles().map(|(_, tile)| tile.centre).filter(|centre| centre.normal.y > 0.7);
    let lowest = floors.map(|centre| (centre.position / side - OFFSET + Vec3::Y * 0.1).floor().as_ivec3());
    let mut cells =
        Vec::from_iter(lowest.flat_map(|cell| (0..STOREY).map(move |up| (cell + IVec3::Y * up).to_array())));
    cells.par_sort_unstable();
    cells.dedup();

    let (mut numbers, mut points) = (FxHashMap::default(), Vec::new());
    let mut corners_of = |cell: [i32; 3]| -> [usize; 8] {
        std::array::from_fn(|bits| {
            let corner = IVec3::from(cell) + IVec3::new(bits as i32 & 1, bits as i32 >> 1 & 1, bits as i32 >> 2);
            *numbers.entry(corner).or_insert_with(|| {
                points.push((corner.as_vec3() + OFFSET) * side);
                points.len() - 1
            })
        })
    };
    let mut cells = Vec::from_iter(cells.into_iter().map(|cell| (IVec3::from(cell), corners_of(cell))));
    let seen =
        points.par_chunks(LANES).cancellable().flat_map_iter(|points| look(points, job, tracer, surfaces, light, side));
    let seen: Vec<Option<[Vec3; 4]>> = seen.collect();

    // A probe inside a wall takes the mean of the cells that it is a corner of.
    let mut sums = vec![([Vec3::ZERO; 4], 0.0); points.len()];
    for (_, corners) in &cells {
        for light in corners.iter().filter_map(|&corner| seen[corner]) {
            for &corner in corners.iter().filter(|&&corner| seen[corner].is_none()) {
                let (sum, count) = &mut sums[corner];
                (*sum, *count) = (std::array::from_fn(|term| sum[term] + light[term]), *count + 1.0);
            }
        }
    }
    let mean = seen.iter().flatten().map(|light| light[0]).sum::<Vec3>() / seen.iter().flatten().count().max(1) as f32;
    let mut probes = Probes::default();
    for ((point, seen), (sum, count)) in points.iter().zip(seen).zip(sums) {
        let borrowed =
            if count > 0.0 { sum.map(|term| term / count) } else { [mean, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO] };
        let [even, x, y, z] = seen.unwrap_or(borrowed);
        probes.add(point / meter, even, [x, y, z]);
    }
    Tree { probes: &mut probes, side: side / meter }.node(&mut cells, IVec3::MIN, IVec3::MAX);
    (probes, mean)
}

/// For each point in the open, its mean light and how that changes along each axis.
fn look(
    points: &[Vec3],
    job: &Job,
    tracer: &Tracer,
    surfaces: &Surfaces,
    light: &[Vec3],
    side: f32,
) -> Vec<Option<[Vec3; 4]>> {
    let from = Vectors::of(points, |point| *point);
    // What faces along a direction is lit as the surface is that lies the other way.
    let facings = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
    let reach = |facing: Vec3| if facing == Vec3::Y { tracer.diameter } else { 2.0 * side };
    let hits = facings
        .map(|facing| tracer.first(from, Vectors::splat(-facing * reach(facing)), Floats::ONE.simd_gt(Floats::ZERO)));
    let of_point = |(lane, point): (usize, &Vec3)| {
        let surface = |side: usize| {
            let (triangle, share) =
                (Some(hits[side].triangles[lane]).filter(|&hit| hit != MISS)?, hits[side].shares.as_array()[lane]);
            let tile = surfaces.tile_at(triangle, point - facings[side] * reach(facings[side]) * share, job)?;
            Some((light[tile as usize], share))
        };
        let is_inside = |side: usize| {
            hits[side].triangles[lane] != MISS && tracer.is_inside(hits[side].triangles[lane], -facings[side])
        };
        let (floor, _) = surface(2).filter(|_| !(0..6).any(is_inside))?;
        let cube: [Vec3; 6] = std::array::from_fn(|side| {
            let aside = floor * if side == 3 { 0.5 } else { 0.75 };
            if side == 2 { floor } else { surface(side).map_or(aside, |(wall, share)| wall.lerp(aside, share)) }
        });
        let slope = |axis: usize| (cube[2 * axis] - cube[2 * axis + 1]) / 2.0;
        Some([cube.iter().sum::<Vec3>() / 6.0, slope(0), slope(1), slope(2)])
    };
    points.iter().enumerate().map(of_point).collect()
}

/// Writes the tree of planes by which Godot finds the tetrahedron around a point.
struct Tree<'a> {
    probes: &'a mut Probes,
    /// Of a cell, in metres.
    side: f32,
}

impl Tree<'_> {
    /// The node for the space from the cell `low` up to the cell `high`, in which `cells` are those with probes.
    fn node(&mut self, cells: &mut [(IVec3, [usize; 8])], low: IVec3, high: IVec3) -> i32 {
        let Some(&(cell, corners)) = cells.first() else { return EMPTY_LEAF };
        let (min, max) = cells.iter().fold((cell, cell), |(min, max), (cell, _)| (min.min(*cell), max.max(*cell)));
        let own = self.probes.tree.len() as i32;
        if low == high {
            let first = self.probes.tetrahedra.len() as i32 / 4;
            self.probes.tetrahedra.extend(
                TETRAHEDRA
                    .into_iter()
                    .flat_map(|[a, b, _]| [0, 1 << a, 1 << a | 1 << b, 7].map(|bits| corners[bits] as i32)),
            );
            for (greater, lesser, children) in PLANES {
                let normal = (Vec3::AXES[greater] - Vec3::AXES[lesser]).normalize();
                let children = children.map(|child| if child < 0 { child - first } else { own + child });
                self.probes.add_plane(normal, normal.dot(cell.as_vec3() + OFFSET) * self.side, children);
            }
            return own;
        }
        // The first cell beyond the plane: through the middle of the cells, or along the side of the only one.
        let (axis, beyond) = match (0..3).find(|&axis| low[axis] < high[axis]).filter(|_| min == max) {
            Some(axis) => (axis, min[axis] + i32::from(low[axis] == min[axis])),
            None => {
                let axis = (max - min).max_position();
                (axis, min[axis] + (max[axis] - min[axis] + 1) / 2)
            }
        };
        self.probes.add_plane(Vec3::AXES[axis], (beyond as f32 + OFFSET) * self.side, [EMPTY_LEAF; 2]);
        cells.sort_unstable_by_key(|(cell, _)| cell[axis] >= beyond);
        let (under, over) = cells.split_at_mut(cells.partition_point(|(cell, _)| cell[axis] < beyond));
        let with = |mut corner: IVec3, value: i32| {
            corner[axis] = value;
            corner
        };
        let children = [self.node(over, with(low, beyond), high), self.node(under, low, with(high, beyond - 1))];
        self.probes.tree[own as usize][4..].copy_from_slice(&children);
        own
    }
}
