//! Groups triangles into charts, each a grid of texels in one projection.
//!
//! A flat chart takes in every triangle of its plane that it is joined to, whatever their material or cell, so there
//! are no seams between those. Its texels lie on a lattice that is fixed to the world.

use glam::{IVec2, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::job::{Job, Texels};
use super::thin_walls;
use crate::cancel::Cancellable;
use crate::compile::meshes::Shape;
use crate::geom::Sets;
use crate::geom::numbering::firsts;
use crate::lighting::uv2::grow;

/// Joined triangles are in one plane if the cosine between their normals is at least this.
const COPLANAR: f32 = 0.9999;

pub struct Chart {
    /// Each with how many texels beyond its edges are lit for it.
    pub triangles: Vec<(u32, f32)>,
    /// From a position to a place on the lattice, in map units.
    axes: [Vec3; 2],
    /// Whether its plane can be followed beyond its edges.
    pub is_flat: bool,
    /// Whether the rest of its plane is in other charts, which its light has to match.
    pub is_split: bool,
    pub receiver: u32,
    /// The box around its triangles and the lit texels, on the lattice in map units.
    bounds: (Vec2, Vec2),
    /// The lattice point of its first texel, and how many texels it has. [`Chart::fit`] sets these.
    pub origin: IVec2,
    pub size: UVec2,
    /// The side of its texels, and how many times as dense they are as the level's.
    pub texel: f32,
    density: f32,
}

impl Chart {
    fn new(triangles: Vec<(u32, f32)>, axes: [Vec3; 2], is_flat: bool, job: &Job) -> Self {
        let (all, receiver) = (&job.triangles, job.triangles[triangles[0].0 as usize].receiver);
        let own = triangles.iter().map(|&(index, _)| &all[index as usize]);
        let places = own.flat_map(|triangle| triangle.corners).map(|corner| project(axes, corner));
        Self {
            bounds: places.fold((Vec2::MAX, Vec2::MIN), |(min, max), place| (min.min(place), max.max(place))),
            is_split: triangles.iter().any(|&(_, margin)| margin > 1.0),
            receiver,
            triangles,
            axes,
            is_flat,
            origin: IVec2::ZERO,
            size: UVec2::ZERO,
            texel: 0.0,
            density: job.receivers[receiver as usize].density,
        }
    }

    /// Sizes it for a level with texels of this side. Godot's bicubic filter reads one more texel on each side than a linear one.
    pub fn fit(&mut self, texel: f32) {
        const ROUNDING_ERROR: f32 = 1e-3;
        let texel = texel / self.density;
        self.texel = texel;
        self.origin = (self.bounds.0 / texel + ROUNDING_ERROR).floor().as_ivec2() - 1;
        let last = (self.bounds.1 / texel - ROUNDING_ERROR).ceil().as_ivec2() + 1;
        self.size = (last - self.origin + 1).max(IVec2::splat(3)).as_uvec2();
    }

    /// Where a position is among its texels, whose centres are at whole numbers.
    #[inline]
    pub fn texel_at(&self, position: Vec3) -> Vec2 {
        project(self.axes, position) / self.texel - self.origin.as_vec2()
    }

    /// The step within the plane with this normal that moves a place on the lattice by `step`.
    pub fn along_plane(&self, step: Vec2, normal: Vec3) -> Vec3 {
        let (across, unseen) = (self.axes[0] * step.x + self.axes[1] * step.y, self.axes[0].cross(self.axes[1]));
        across - unseen * across.dot(normal) / unseen.dot(normal).max(0.5)
    }
}

fn project(axes: [Vec3; 2], position: Vec3) -> Vec2 {
    Vec2::new(axes[0].dot(position), axes[1].dot(position))
}

/// The charts of all the triangles that get texels of their own.
pub fn cut(job: &Job) -> Vec<Chart> {
    let all = &job.triangles[..];
    let of_shape =
        |shape| Vec::from_iter((0..all.len() as u32).filter(|&index| all[index as usize].texels == Texels::Own(shape)));
    let same_receiver = |a: &u32, b: &u32| all[*a as usize].receiver == all[*b as usize].receiver;
    let whole = |indices: &mut dyn Iterator<Item = u32>| Vec::from_iter(indices.map(|index| (index, 1.0)));

    let mut charts = flat(&of_shape(Shape::Flat), job);
    for ground in of_shape(Shape::Heights).chunk_by(same_receiver) {
        charts.push(Chart::new(whole(&mut ground.iter().copied()), axes_along(Vec3::Y), false, job));
    }
    charts.par_extend(of_shape(Shape::Curved).par_chunk_by(same_receiver).cancellable().flat_map_iter(|curved| {
        let mut charts = Vec::new();
        grow::patches(&Vec::from_iter(curved.iter().map(|&index| all[index as usize].corners)), |members, normal| {
            let (across, up) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
            charts.push(Chart::new(whole(&mut members.iter().map(|&member| curved[member])), [across, up], false, job));
        });
        charts
    }));
    charts
}

fn flat(indices: &[u32], job: &Job) -> Vec<Chart> {
    let all = &job.triangles[..];
    let normals: Vec<Vec3> = indices.iter().map(|&index| all[index as usize].facing().normalize_or_zero()).collect();
    let edge = |number: usize| {
        let triangle = &all[indices[number / 3] as usize];
        let [from, to] = [number, number + 1].map(|corner| triangle.corners[corner % 3].to_array().map(f32::to_bits));
        (from.min(to), from.max(to), triangle.receiver)
    };
    let edges: Vec<_> = (0..indices.len() * 3).into_par_iter().with_min_len(4096).map(edge).collect();
    let (mut planes, mut neighbours) = (Sets::new(indices.len()), vec![None; edges.len()]);
    for (number, first) in firsts(&edges).into_iter().map(|first| first as usize).enumerate() {
        if first != number && neighbours[first].is_none() && normals[first / 3].dot(normals[number / 3]) >= COPLANAR {
            planes.join(first as u32 / 3, number as u32 / 3);
            (neighbours[first], neighbours[number]) = (Some(number as u32 / 3), Some(first as u32 / 3));
        }
    }
    let mut members = Vec::from_iter((0..indices.len() as u32).map(|member| (planes.find(member), member)));
    members.par_sort_unstable();
    let charts = members.par_chunk_by(|a, b| a.0 == b.0).cancellable().flat_map_iter(|plane| {
        let triangle = |member: u32| &all[indices[member as usize] as usize];
        let axes = axes_along(plane.iter().map(|&(_, member)| triangle(member).facing()).sum());
        let texel = job.texel / job.receivers[triangle(plane[0].1).receiver as usize].density;
        let local = |member: u32| plane.binary_search_by_key(&member, |&(_, member)| member).ok();
        let outline = |&(_, member): &(u32, u32)| thin_walls::Facet {
            corners: triangle(member).corners.map(|corner| project(axes, corner) / texel),
            neighbours: [0, 1, 2].map(|side| neighbours[3 * member as usize + side].and_then(local)),
        };
        let parts = thin_walls::split(&Vec::from_iter(plane.iter().map(outline)));
        parts.into_iter().map(move |part| {
            let triangles = part.into_iter().map(|(at, margin)| (indices[plane[at].1 as usize], margin));
            Chart::new(triangles.collect(), axes, true, job)
        })
    });
    charts.collect()
}

/// The two world axes that a plane with this normal is most nearly spanned by, so that its front turns anticlockwise.
fn axes_along(normal: Vec3) -> [Vec3; 2] {
    let axis = normal.abs().max_position();
    let [a, b] = [1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
    if normal[axis] >= 0.0 { [a, b] } else { [b, a] }
}
