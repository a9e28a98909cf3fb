//! The probes that light whatever moves: a grid over the floors, each probe as bright as the surfaces around it.

use glam::{IVec3, UVec2, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::direct::Lamps;
use super::job::{Job, Lamp};
use super::lanes::{Floats, LANES, Vectors};
use super::samples::Sample;
use super::solve;
use super::surfaces::Surfaces;
use super::tone::Tone;
use super::tracer::{MISS, Tracer};
use crate::cancel::Cancellable;
use crate::lighting::probes::{EMPTY_LEAF, Probes};

/// The side of a cell, in texels.
const CELL_TEXELS: f32 = 8.0;
/// The grid is off the round numbers at which walls and floors are, by this share of a cell.
const OFFSET: f32 = 0.19;
/// The cells over each floor that get probes.
const STOREY: i32 = 2;
const FACINGS: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
/// The orders in which a cell's six tetrahedra step along the axes from its lowest corner to its highest.
const TETRAHEDRA: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [2, 0, 1], [1, 0, 2], [1, 2, 0], [2, 1, 0]];
/// The five planes that tell those apart: the axis that is greater over it, the other one, and what is over and under.
/// A child below 0 is a tetrahedron, counted from -1.
const PLANES: [(usize, usize, [i32; 2]); 5] =
    [(0, 1, [1, 3]), (1, 2, [-1, 2]), (0, 2, [-2, -3]), (0, 2, [-4, 4]), (1, 2, [-5, -6])];

/// The probes in metres, and the mean of their light. `on_tiles` is the light of each tile, and `tracer` has no props.
pub fn build(job: &Job, lamps: &[Lamp], tracer: &Tracer, surfaces: &Surfaces, on_tiles: &[Vec3]) -> (Probes, Vec3) {
    let (side, meter, tone) = (CELL_TEXELS * job.texel, job.meter, Tone::new(&job.rules));
    let light = &Vec::from_iter(on_tiles.iter().map(|light| tone.linear(*light)));
    let asked_for =
        FxHashSet::from_iter(job.probe_places.iter().map(|place| (place / side - OFFSET).floor().as_ivec3()));
    let floors = surfaces.tiles().map(|(_, tile)| tile.centre).filter(|centre| centre.normal.y > 0.7);
    let lowest = floors.map(|centre| (centre.position / side - OFFSET + Vec3::Y * 0.1).floor().as_ivec3());
    let mut cells =
        Vec::from_iter(lowest.flat_map(|cell| (0..STOREY).map(move |up| (cell + IVec3::Y * up).to_array())));
    cells.extend(asked_for.iter().map(IVec3::to_array));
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
        points.par_chunks(LANES).cancellable().flat_map_iter(|points| look(points, tracer, surfaces, light, side));
    let mut seen: Vec<Option<[Vec3; 6]>> = seen.collect();
    let measured = cells.iter().filter(|(cell, _)| asked_for.contains(cell)).flat_map(|(_, corners)| *corners);
    let mut measured = Vec::from_iter(measured.filter(|&corner| seen[corner].is_some()));
    measured.sort_unstable();
    measured.dedup();
    if !measured.is_empty() {
        let lamps = Lamps::new(job, lamps, tracer);
        let albedos = surfaces.tiles().map(|(_, tile)| job.colors[tile.centre.swatch as usize].albedo);
        let sent = Vec::from_iter(on_tiles.iter().zip(albedos).map(|(light, albedo)| light * albedo));
        let measure = |corners: &[usize]| {
            let sample =
                |corner: usize, normal| Sample { position: points[corner], normal, texel: UVec2::ZERO, swatch: 0 };
            let sides = FACINGS.map(|normal| {
                solve::in_the_air(
                    &Vec::from_iter(corners.iter().map(|&corner| sample(corner, normal))),
                    &lamps,
                    tracer,
                    surfaces,
                    &sent,
                )
            });
            Vec::from_iter((0..corners.len()).map(|lane| sides.each_ref().map(|side| tone.linear(side[lane]))))
        };
        let found: Vec<_> = measured.par_chunks(LANES).cancellable().flat_map_iter(measure).collect();
        measured.into_iter().zip(found).for_each(|(corner, sides)| seen[corner] = Some(sides));
    }

    // A probe inside a wall takes the mean of the cells that it is a corner of.
    let mut sums = vec![([Vec3::ZERO; 6], 0.0); points.len()];
    for (_, corners) in &cells {
        for light in corners.iter().filter_map(|&corner| seen[corner]) {
            for &corner in corners.iter().filter(|&&corner| seen[corner].is_none()) {
                let (sum, count) = &mut sums[corner];
                (*sum, *count) = (std::array::from_fn(|side| sum[side] + light[side]), *count + 1.0);
            }
        }
    }
    let mean = seen.iter().flatten().flatten().sum::<Vec3>() / seen.iter().flatten().flatten().count().max(1) as f32;
    let mut probes = Probes::default();
    for ((point, seen), (sum, count)) in points.iter().zip(seen).zip(sums) {
        probes.add(point / meter, seen.unwrap_or(if count > 0.0 { sum.map(|side| side / count) } else { [mean; 6] }));
    }
    Tree { probes: &mut probes, side: side / meter }.node(&mut cells, IVec3::MIN, IVec3::MAX);
    (probes, mean)
}

/// For each point in the open, the light on each of the [`FACINGS`].
fn look(points: &[Vec3], tracer: &Tracer, surfaces: &Surfaces, light: &[Vec3], side: f32) -> Vec<Option<[Vec3; 6]>> {
    let from = Vectors::of(points, |point| *point);
    // What faces along a direction is lit as the surface is that lies the other way.
    let reach = |facing: Vec3| if facing == Vec3::Y { tracer.job.diameter } else { 2.0 * side };
    let hits = FACINGS
        .map(|facing| tracer.first(from, Vectors::splat(-facing * reach(facing)), Floats::ONE.simd_gt(Floats::ZERO)));
    let of_point = |(lane, point): (usize, &Vec3)| {
        let surface = |side: usize| {
            let (triangle, share) =
                (Some(hits[side].triangles[lane]).filter(|&hit| hit != MISS)?, hits[side].shares.as_array()[lane]);
            let tile = surfaces.tile_at(triangle, point - FACINGS[side] * reach(FACINGS[side]) * share)?;
            Some((light[tile as usize], share))
        };
        let is_inside = |side: usize| {
            hits[side].triangles[lane] != MISS && tracer.is_inside(hits[side].triangles[lane], -FACINGS[side])
        };
        let (floor, _) = surface(2).filter(|_| !(0..6).any(is_inside))?;
        let cube: [Vec3; 6] = std::array::from_fn(|side| {
            let aside = floor * if side == 3 { 0.5 } else { 0.75 };
            if side == 2 { floor } else { surface(side).map_or(aside, |(wall, share)| wall.lerp(aside, share)) }
        });
        Some(cube)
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
