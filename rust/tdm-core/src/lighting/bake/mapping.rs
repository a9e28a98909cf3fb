//! The second UVs that lead from a level's meshes into a lightmap.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::baked::Baked;
use super::job::{Job, Texels, Triangle};
use crate::cancel::Cancellable;
use crate::compile::CompiledLevel;
use crate::host::digest;
use crate::scene::{Surface, Vertex};

/// Gives every vertex its place in the atlas of `baked`. `chart_of` has a chart there for each of the job's triangles.
pub fn map(level: &mut CompiledLevel, job: &Job, chart_of: &[Option<u32>], baked: &Baked) {
    set_uvs(level, |index, corner| {
        let triangle = &job.triangles[index];
        // The job's corners turn the other way.
        let position = triangle.corners[[0, 2, 1][corner]];
        match chart_of[index].map(|chart| chart as usize) {
            Some(chart) => baked.atlas.uv(chart, baked.surfaces.charts[chart].texel_at(position)),
            None => baked.atlas.shared_uv(triangle.texels == Texels::Bright),
        }
    });
}

/// For each triangle of a job that is not baked yet, the chart that lit its place in the `last` bake.
pub fn charts_in(last: &Baked, job: &Job) -> Vec<Option<u32>> {
    let corners = |triangle: &Triangle| digest(bytemuck::bytes_of(&triangle.corners));
    let plane = |triangle: &Triangle| {
        let normal = triangle.facing().normalize_or_zero();
        (normal * 64.0).extend(normal.dot(triangle.corners[0])).round().as_ivec4()
    };
    let (charts, grids) = (&last.surfaces.charts, &last.surfaces.grids);
    let charted = last.job.triangles.iter().zip(&last.surfaces.chart_of);
    let same = FxHashMap::from_iter(charted.map(|(triangle, chart)| (corners(triangle), *chart)));
    let mut by_plane: FxHashMap<_, Vec<u32>> = FxHashMap::default();
    for (index, chart) in (0..).zip(charts).filter(|(_, chart)| chart.is_flat) {
        by_plane.entry(plane(&last.job.triangles[chart.triangles[0].0 as usize])).or_default().push(index);
    }
    let covers = |chart: u32, triangle: &Triangle| {
        let (chart, grid) = (&charts[chart as usize], &grids[chart as usize]);
        let is_inside = |at: Vec2| at.min_element() >= 0.0 && at.cmple(chart.size.as_vec2() - 1.0).all();
        triangle.corners.iter().all(|&corner| is_inside(chart.texel_at(corner)))
            && grid.tile_at(chart.texel_at(triangle.corners.iter().sum::<Vec3>() / 3.0)).is_some()
    };
    let chart_of = |triangle: &Triangle| {
        matches!(triangle.texels, Texels::Own(_)).then_some(())?;
        let in_plane = || by_plane.get(&plane(triangle))?.iter().copied().find(|&chart| covers(chart, triangle));
        same.get(&corners(triangle)).copied().unwrap_or_else(in_plane)
    };
    job.triangles[..job.first_prop].par_iter().with_min_len(4096).cancellable().map(chart_of).collect()
}

/// `uv_of` is given the number of a triangle among all of the level's, and one of its corners.
pub fn set_uvs(level: &mut CompiledLevel, uv_of: impl Fn(usize, usize) -> Vec2 + Sync) {
    let mut first = 0;
    let numbered = Vec::from_iter(level.cells_mut().flat_map(|cell| &mut cell.mesh.surfaces).map(|surface| {
        first += surface.triangles.len();
        (first - surface.triangles.len(), surface)
    }));
    numbered
        .into_par_iter()
        .cancellable()
        .for_each(|(first, surface)| map_surface(surface, |triangle, corner| uv_of(first + triangle, corner)));
}

/// Sets each corner's second UV. A vertex that needs two is doubled.
fn map_surface(surface: &mut Surface, uv_of: impl Fn(usize, usize) -> Vec2) {
    let (mut is_set, mut copies) = (vec![false; surface.vertices.len()], FxHashMap::default());
    surface.has_uv2 = true;
    for (triangle, corners) in surface.triangles.iter_mut().enumerate() {
        for (corner, index) in corners.iter_mut().enumerate() {
            let (uv2, vertices) = (uv_of(triangle, corner), &mut surface.vertices);
            if !std::mem::replace(&mut is_set[*index as usize], true) {
                vertices[*index as usize].uv2 = uv2;
            } else if vertices[*index as usize].uv2 != uv2 {
                *index = *copies.entry((*index, uv2.to_array().map(f32::to_bits))).or_insert_with(|| {
                    vertices.push(Vertex { uv2, ..vertices[*index as usize] });
                    vertices.len() as u32 - 1
                });
            }
        }
    }
}
