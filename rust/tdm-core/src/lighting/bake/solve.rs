//! Works out the light of every sample.

use glam::Vec3;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::bounce::{self, View};
use super::direct::{Lamps, Layers, Lit};
use super::job::Job;
use super::lanes::LANES;
use super::samples::{Grid, Sample, TILE};
use super::surfaces::Surfaces;
use super::tracer::Tracer;
use crate::cancel::Cancellable;

/// The tiles whose samples look for their lamps together.
const TILES_IN_A_BATCH: usize = 16;

/// The light on the samples of one chart.
#[derive(Default)]
pub struct ChartLight {
    pub values: Vec<Vec3>,
    /// The layers that reach a run of samples, with the index of its first.
    pub layers: Vec<(usize, Layers)>,
}

pub fn solve(job: &Job, tracer: &Tracer, surfaces: &Surfaces) -> Vec<ChartLight> {
    let lamps = Lamps::new(job, tracer);
    let centres = Vec::from_iter(surfaces.tiles().map(|(_, tile)| tile.centre));
    let gathers = bounce::is_wanted(job);
    let (mut faint, mut views) = (vec![(Lit::default(), false); centres.len()], vec![View::default(); centres.len()]);
    if gathers || lamps.reach_tiles() {
        let order = surfaces.tiles_by_place();
        let of_packet = |numbers: &[u32]| {
            let centres =
                SmallVec::<[Sample; LANES]>::from_iter(numbers.iter().map(|&number| centres[number as usize]));
            let views = if gathers { bounce::look(&centres, job, tracer, surfaces) } else { Default::default() };
            lamps.on_tiles(&centres).into_iter().zip(views)
        };
        let found: Vec<_> = order.par_chunks(LANES).with_max_len(4).cancellable().flat_map_iter(of_packet).collect();
        order.iter().zip(found).for_each(|(&number, found)| (faint[number as usize], views[number as usize]) = found);
    }

    let of_chart = |index: usize| {
        let (grid, receiver) = (&surfaces.grids[index], &job.receivers[surfaces.charts[index].receiver as usize]);
        let faint = &faint[surfaces.first_tiles[index]..][..grid.tiles.len()];
        let batches =
            grid.tiles.par_chunks(TILES_IN_A_BATCH).zip(faint.par_chunks(TILES_IN_A_BATCH)).map(|(tiles, faint)| {
                let samples = tiles[0].samples.start..tiles[tiles.len() - 1].samples.end;
                let sees_sky = faint.iter().any(|&(_, sees_sky)| sees_sky);
                let (lit, layers) = lamps.on_texels(&grid.samples[samples.clone()], receiver, sees_sky);
                (lit, (samples.start, layers))
            });
        let (lit, mut layers): (Vec<Vec<Lit>>, Vec<(usize, Layers)>) = batches.unzip();
        layers.retain(|(_, layers)| !layers.is_empty());
        (lit.concat(), layers)
    };
    let direct: Vec<_> =
        (0..surfaces.charts.len()).into_par_iter().with_max_len(16).cancellable().map(of_chart).collect();

    let mut smooth = Vec::from_iter(faint.iter().zip(&views).map(|((lit, _), view)| lit.direct + view.shine));
    if job.rules.bounce.count > 0 {
        let (mut sent, mut albedos) = (Vec::new(), Vec::new());
        for (number, (chart, tile)) in surfaces.tiles().enumerate() {
            let (samples, lit) =
                (&surfaces.grids[chart].samples[tile.samples.clone()], &direct[chart].0[tile.samples.clone()]);
            let own = faint[number].0.bouncing + views[number].shine;
            let albedo = |sample: &Sample| job.swatches[sample.swatch as usize].albedo / samples.len() as f32;
            sent.push(
                samples.iter().zip(lit).map(|(sample, lit)| albedo(sample) * (lit.bouncing + own * lit.clean)).sum(),
            );
            albedos.push(samples.iter().zip(lit).map(|(sample, lit)| albedo(sample) * lit.clean).sum());
        }
        smooth
            .iter_mut()
            .zip(bounce::spread(&views, sent, &albedos, job))
            .for_each(|(smooth, bounced)| *smooth += bounced);
    }

    let finish = |(index, (lit, layers)): (usize, (Vec<Lit>, _))| {
        let (chart, grid) = (&surfaces.charts[index], &surfaces.grids[index]);
        let (receiver, rules) = (&job.receivers[chart.receiver as usize], &job.rules);
        let mut values = blend(grid, chart.size.x, &smooth[surfaces.first_tiles[index]..][..grid.tiles.len()]);
        for (value, lit) in values.iter_mut().zip(lit) {
            let (smooth, least) = (
                *value * f32::from(receiver.takes_light),
                receiver.least * if rules.soils_least { lit.clean } else { 1.0 },
            );
            *value = (lit.direct + smooth * lit.clean + rules.ambient).max(lit.least).max(least) - lit.darkness;
        }
        ChartLight { values, layers }
    };
    direct.into_par_iter().enumerate().with_max_len(16).cancellable().map(finish).collect()
}

/// The mean light on each tile as the level starts.
pub fn on_tiles(job: &Job, surfaces: &Surfaces, light: &[ChartLight]) -> Vec<Vec3> {
    let of_chart = |(grid, light): (&Grid, &ChartLight)| {
        let mut values = light.values.clone();
        for (first, (layer, added)) in
            light.layers.iter().flat_map(|(first, layers)| layers.iter().map(move |layer| (*first, layer)))
        {
            values[first..]
                .iter_mut()
                .zip(added)
                .for_each(|(value, added)| *value += added * job.layers[*layer as usize]);
        }
        Vec::from_iter(
            grid.tiles.iter().map(|tile| values[tile.samples.clone()].iter().sum::<Vec3>() / tile.samples.len() as f32),
        )
    };
    surfaces.grids.par_iter().zip(light).flat_map_iter(of_chart).collect()
}

/// The light of each sample, from that of the tiles around it.
fn blend(grid: &Grid, width: u32, tiles: &[Vec3]) -> Vec<Vec3> {
    const RADIUS: f32 = 1.5 * TILE as f32;
    if tiles.iter().all(|light| *light == tiles[0]) {
        return vec![tiles.first().copied().unwrap_or_default(); grid.samples.len()];
    }
    let mut values = Vec::with_capacity(grid.samples.len());
    for tile in &grid.tiles {
        let around = grid.around(tile, width).map(|index| (grid.tiles[index].centre.texel.as_vec2(), tiles[index]));
        let around = SmallVec::<[_; 9]>::from_iter(around);
        values.extend(grid.samples[tile.samples.clone()].iter().map(|sample| {
            let weighted = around.iter().map(|&(centre, light)| {
                let closeness = (1.0 - sample.texel.as_vec2().distance_squared(centre) / (RADIUS * RADIUS)).max(0.0);
                light.extend(1.0) * closeness.powi(3)
            });
            let sum: glam::Vec4 = weighted.sum();
            sum.truncate() / sum.w
        }));
    }
    values
}
