//! Puts the charts side by side, and fills them with their light.

use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::charts::Chart;
use super::job::Job;
use super::samples::Grid;
use super::solve::ChartLight;
use super::surfaces::Surfaces;
use super::tone::{self, Tone};
use crate::cancel::Cancellable;
use crate::lighting::uv2::pack::{self, Slot, Spot};
use crate::scene::{Value, image_resource};

/// The side of the squares in which the game redraws the light of lamps that it switches.
const BLOCK: u32 = 16;
/// The side of the square of texels that all unseen triangles share, and of the one that the bright ones do.
const SHARED: u32 = 4;

/// Where each chart lies.
pub struct Atlas {
    pub size: UVec2,
    /// One for each chart, then the shared squares of the unseen and of the bright triangles.
    spots: Vec<Spot>,
}

/// Texels that change when the game switches a lamp, row by row in the compiler's units.
#[derive(Clone)]
pub struct Block {
    pub corner: UVec2,
    pub size: UVec2,
    /// With all those lamps off.
    pub base: Vec<Vec3>,
    /// What each layer adds.
    pub layers: Vec<(u32, Vec<Vec3>)>,
}

impl Atlas {
    pub fn new(charts: &[Chart]) -> Self {
        let sizes = charts.iter().map(|chart| chart.size).chain([UVec2::splat(SHARED); 2]);
        let lying =
            |size: UVec2| Slot { size: UVec2::new(size.max_element(), size.min_element()), vacancies: Vec::new() };
        let pack::Atlas { size, mut spots } = pack::pack(&Vec::from_iter(sizes.map(lying)));
        spots.iter_mut().zip(charts).for_each(|(spot, chart)| spot.is_turned ^= chart.size.y > chart.size.x);
        Self { size, spots }
    }

    /// The second UV of a place among the texels of a chart.
    pub fn uv(&self, chart: usize, texel: Vec2) -> Vec2 {
        let Spot { corner, is_turned } = self.spots[chart];
        (corner.as_vec2() + if is_turned { Vec2::new(texel.y, texel.x) } else { texel } + 0.5) / self.size.as_vec2()
    }

    /// The second UV of the triangles that have no chart.
    pub fn shared_uv(&self, is_bright: bool) -> Vec2 {
        self.uv(self.spots.len() - 2 + usize::from(is_bright), Vec2::splat((SHARED - 1) as f32 / 2.0))
    }

    /// The pixels as RGBE, and the blocks that switched lamps reach. The level's `mean` light is for what has no sample.
    pub fn paint(&self, job: &Job, surfaces: &Surfaces, light: &[ChartLight], mean: Vec3) -> (Vec<u32>, Vec<Block>) {
        let tone = Tone::new(&job.rules);
        let paint_chart = |index: usize| {
            let (chart, grid, spot) = (&surfaces.charts[index], &surfaces.grids[index], self.spots[index]);
            let canvas = Canvas { grid, size: spot.in_atlas(chart.size), spot };
            let mut values = canvas.fill(&light[index].values, if grid.samples.is_empty() { mean } else { Vec3::ZERO });
            let layers = Vec::from_iter(
                by_layer(&light[index]).into_iter().map(|(layer, own)| (layer, canvas.fill(&own, Vec3::ZERO))),
            );
            let blocks = canvas.blocks(&values, &layers);
            for (layer, added) in &layers {
                values.iter_mut().zip(added).for_each(|(value, added)| *value += added * job.layers[*layer as usize]);
            }
            (
                (
                    spot.corner,
                    canvas.size.x,
                    Vec::from_iter(values.into_iter().map(|value| tone::rgbe(tone.linear(value)))),
                ),
                blocks,
            )
        };
        let (mut painted, blocks): (Vec<_>, Vec<Vec<Block>>) =
            (0..light.len()).into_par_iter().with_max_len(16).cancellable().map(paint_chart).unzip();
        for (spot, value) in self.spots[light.len()..].iter().zip([tone.linear(mean), Vec3::ONE]) {
            painted.push((spot.corner, SHARED, vec![tone::rgbe(value); (SHARED * SHARED) as usize]));
        }
        let mut pixels = vec![0; self.size.element_product() as usize];
        for (corner, width, own) in painted {
            let rows = pixels[(corner.y * self.size.x + corner.x) as usize..].chunks_mut(self.size.x as usize);
            rows.zip(own.chunks(width as usize)).for_each(|(row, own)| row[..own.len()].copy_from_slice(own));
        }
        (pixels, blocks.into_iter().flatten().collect())
    }
}

/// The `Image` of these pixels, which are RGBE.
pub fn image(size: UVec2, pixels: Vec<u32>) -> Value {
    let bytes = pixels.into_iter().map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened();
    image_resource(size.x as usize, size.y as usize, "RGBE9995", false, bytes).into()
}

/// For each layer that reaches a chart, its light on every sample.
fn by_layer(light: &ChartLight) -> std::collections::BTreeMap<u32, Vec<Vec3>> {
    let mut whole = std::collections::BTreeMap::new();
    for (first, batch) in &light.batches {
        for (layer, values) in &batch.layers {
            let all = whole.entry(*layer).or_insert_with(|| vec![Vec3::ZERO; light.values.len()]);
            all[*first..][..values.len()].copy_from_slice(values);
        }
    }
    whole
}

/// One chart as it lies in the atlas.
struct Canvas<'a> {
    grid: &'a Grid,
    size: UVec2,
    spot: Spot,
}

impl Canvas<'_> {
    /// Every texel, row by row, from the values of the samples. The texels around them repeat their neighbours.
    fn fill(&self, values: &[Vec3], fallback: Vec3) -> Vec<Vec3> {
        /// The texels over which light is carried into a solid, beyond the filter's reach.
        const INTO_SOLIDS: u32 = 4;
        let (width, count) = (self.size.x as usize, self.size.element_product() as usize);
        // The round in which each texel got its value. A round takes values only from earlier ones.
        let (mut texels, mut rounds) = (vec![fallback; count], vec![u8::MAX; count]);
        for (sample, value) in self.grid.samples.iter().zip(values) {
            let at = self.spot.in_atlas(sample.texel);
            (texels[at.y as usize * width + at.x as usize], rounds[at.y as usize * width + at.x as usize]) =
                (*value, 0);
        }
        for round in 1..=2 * if self.grid.has_buried { 1 + INTO_SOLIDS as u8 } else { 1 } {
            let is_across = round % 2 == 1;
            for (row, column) in (0..count).step_by(width).flat_map(|row| (0..width).map(move |column| (row, column))) {
                let at = row + column;
                if rounds[at] == u8::MAX {
                    let sides = match is_across {
                        true => [(column > 0).then(|| at - 1), (column + 1 < width).then_some(at + 1)],
                        false => [at.checked_sub(width), (at + width < count).then_some(at + width)],
                    };
                    // Between two sides of a wall, the darker one keeps light from leaking.
                    let known =
                        sides.into_iter().flatten().filter(|&side| rounds[side] < round).map(|side| texels[side]);
                    if let Some(value) = known.reduce(Vec3::min) {
                        (texels[at], rounds[at]) = (value, round);
                    }
                }
            }
        }
        texels
    }

    fn blocks(&self, base: &[Vec3], layers: &[(u32, Vec<Vec3>)]) -> Vec<Block> {
        let counts = if layers.is_empty() { UVec2::ZERO } else { (self.size + BLOCK - 1) / BLOCK };
        let block = |index: u32| {
            let from = UVec2::new(index % counts.x, index / counts.x) * BLOCK;
            let size = (self.size - from).min(UVec2::splat(BLOCK));
            let crop = |texels: &[Vec3]| {
                let row = |y: u32| &texels[((from.y + y) * self.size.x + from.x) as usize..][..size.x as usize];
                Vec::from_iter((0..size.y).flat_map(row).copied())
            };
            let cropped = layers.iter().map(|(layer, texels)| (*layer, crop(texels)));
            let layers = Vec::from_iter(cropped.filter(|(_, texels)| texels.iter().any(|texel| *texel != Vec3::ZERO)));
            (!layers.is_empty()).then(|| Block { corner: self.spot.corner + from, size, base: crop(base), layers })
        };
        (0..counts.element_product()).filter_map(block).collect()
    }
}
