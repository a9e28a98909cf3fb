//! Second UVs for `LightmapGI`: one atlas of padded charts for each mesh.

mod charts;
pub(super) mod grow;
mod outline;
pub(super) mod pack;
mod vacancies;

use glam::{UVec2, Vec2, Vec2Swizzles};
use rayon::prelude::*;

use crate::cancel;
use crate::compile::meshes::Cell;
use crate::options::Options;
use crate::scene::Surface;
use charts::{Chart, cut};
use pack::{Atlas, Slot};

/// Free texels around each chart. With one, a bilinear sample never reads a texel that another chart reads.
const PADDING: f32 = 1.0;
/// `LightmapGI` adds its denoiser's range (20 at most) and rounds up to a power of two, which should stay 4096.
const LARGEST_SIDE: f32 = 4096.0 - 20.0;

/// Gives a cell's mesh second UVs in an atlas of its own.
pub fn unwrap(Cell { mesh, runs, .. }: &mut Cell, options: &Options) {
    let texels_per_meter = (options.units_per_meter / options.lightmap_texel_size) as f32;
    let surfaces = mesh.surfaces.par_iter_mut().enumerate();
    let charts: Vec<Vec<Chart>> =
        surfaces.map(|(index, surface)| cut(surface, &runs[index], texels_per_meter)).collect();
    let (atlas, scale) = fit(&mesh.surfaces, &charts);
    let mut spots = atlas.spots.iter();
    for (surface, charts) in mesh.surfaces.iter_mut().zip(&charts) {
        surface.has_uv2 = true;
        for (chart, spot) in charts.iter().zip(&mut spots) {
            let (_, margin) = padded(chart.size * scale);
            for vertex in &mut surface.vertices[chart.vertices.clone()] {
                let in_slot = vertex.uv2 * scale + margin;
                let texel = spot.corner.as_vec2() + if spot.is_turned { in_slot.yx() } else { in_slot };
                vertex.uv2 = texel / atlas.size.as_vec2();
            }
        }
    }
    mesh.lightmap_size = Some(atlas.size.as_ivec2());
}

/// The whole texels that a chart takes, and where in them it starts. It is centred, so that one thinner than a texel
/// still covers texel centres.
fn padded(size: Vec2) -> (UVec2, Vec2) {
    const ROUNDING_ERROR: f32 = 0.004;
    let slot = (size - ROUNDING_ERROR).ceil().max(Vec2::ONE) + 2.0 * PADDING;
    (slot.as_uvec2(), (slot - size) / 2.0)
}

/// The atlas, and the share of the wanted density at which it is small enough.
fn fit(surfaces: &[Surface], charts: &[Vec<Chart>]) -> (Atlas, f32) {
    let longest = charts.iter().flatten().map(|chart| chart.size.x).fold(0.0, f32::max);
    let mut scale = ((LARGEST_SIDE - 2.0 * PADDING) / longest).min(1.0);
    loop {
        let slots = surfaces.par_iter().zip(charts).flat_map_iter(|(surface, charts)| {
            charts.iter().map(move |chart| {
                cancel::check();
                let (size, margin) = padded(chart.size * scale);
                let place = |index: u32| surface.vertices[index as usize].uv2 * scale + margin;
                let triangles = surface.triangles[chart.triangles.clone()].iter().map(|corners| corners.map(place));
                let spare = (chart.size.element_product() - chart.area) * scale * scale;
                Slot { size, vacancies: vacancies::find(size, spare, triangles) }
            })
        });
        let atlas = pack::pack(&slots.collect::<Vec<_>>());
        let side = atlas.size.max_element() as f32;
        // Once every chart is down to one texel, a lower density gains nothing.
        if side <= LARGEST_SIDE || longest * scale <= 1.0 {
            return (atlas, scale);
        }
        scale *= 0.97 * LARGEST_SIDE / side;
    }
}
