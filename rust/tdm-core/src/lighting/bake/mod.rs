//! The light baker: a lightmap and probes for a compiled level, the same on any number of threads.
//!
//! Direct light is worked out for every texel. What changes slowly, such as bounce, is worked out for tiles of texels.

mod atlas;
mod bounce;
mod charts;
mod direct;
mod falloff;
mod job;
mod lanes;
mod plan;
mod probe_grid;
mod samples;
mod scenery;
mod solve;
mod sources;
mod surfaces;
mod thin_walls;
mod tone;
mod tracer;

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Lightmap;
use crate::cancel::Cancellable;
use crate::compile::CompiledLevel;
use crate::expand::looks::Looks;
use crate::limits;
use crate::options::{Options, Quality};
use crate::report::{Kind, Report};
use crate::scene::{Object, Surface, Value, image_resource};
use atlas::Atlas;
use charts::Chart;
use job::{Job, Texels};
use surfaces::Surfaces;
use tone::Tone;
use tracer::Tracer;

pub use atlas::Block;
pub use plan::Plan;
pub use sources::Switch;

/// What the game needs to redraw the light of lamps that switch or flicker.
pub struct Switched {
    /// The `Image` of the whole lightmap as the level starts.
    pub image: Value,
    /// One for each layer of the blocks.
    pub switches: Vec<Switch>,
    /// How bright each layer is in `image`.
    pub levels: Vec<f32>,
    pub blocks: Vec<Block>,
    /// The linear light for even steps up to `brightest`. Empty if the blocks hold linear light.
    pub curve: Vec<f32>,
    pub brightest: f32,
}

/// Bakes `level` and gives its meshes their second UVs. None if it has nothing to light, or passes a limit.
pub fn bake(
    level: &mut CompiledLevel,
    looks: &Looks,
    plan: &Plan,
    options: &Options,
    report: &mut Report,
) -> Option<Lightmap> {
    let (triangles, receivers) = scenery::gather(level, looks, plan, options);
    let mut job = Job {
        is_sealed: level.is_sealed,
        triangles,
        swatches: scenery::swatches(looks, plan),
        receivers,
        lamps: Vec::new(),
        suns: Vec::new(),
        layers: Vec::new(),
        rules: plan.rules.clone(),
        sky: [Vec3::ZERO; 3],
        texel: options.bake_texel_size as f32,
        rays: match options.bake_quality {
            Quality::Low => 24,
            Quality::Normal => 64,
            Quality::High => 256,
        },
    };
    let switches = sources::add(&mut job, level.entities, looks, plan, options);
    let world = &level.entities[0].placed;
    let sizes = [
        ("triangles", job.triangles.len(), limits::BAKED_TRIANGLES),
        ("lamps", job.lamps.len(), limits::BAKED_LAMPS),
        ("suns", job.suns.len(), limits::BAKED_SUNS),
    ];
    if let Some((what, count, limit)) = sizes.into_iter().find(|(_, count, limit)| count > limit) {
        report.add(world.problem(
            Kind::NotBaked,
            format!("the light is not baked, as it has {count} {what} and the limit is {limit}"),
        ));
        return None;
    }
    let charts = report.stage("charts", |_| fitting_charts(&mut job));
    if charts.is_empty() {
        return None;
    }
    if job.texel > options.bake_texel_size as f32 {
        let cause =
            format!("the level is too large for its texel size, so the light has texels of {:.0} units", job.texel);
        report.add(world.problem(Kind::CoarseLight, cause));
    }
    let (tracer, atlas) = report.stage("ray tree", |_| rayon::join(|| Tracer::new(&job), || Atlas::new(&charts)));
    let surfaces = report.stage("samples", |_| Surfaces::new(charts, &job, &tracer));
    report.count("texels", surfaces.grids.iter().map(|grid| grid.samples.len()).sum());
    let light = report.stage("light", |_| solve::solve(&job, &tracer, &surfaces));
    let lightmap = report.stage("lightmap", |_| {
        let tone = Tone::new(&job.rules);
        let on_tiles = solve::on_tiles(&job, &surfaces, &light);
        let mean = on_tiles.iter().sum::<Vec3>() / on_tiles.len().max(1) as f32;
        let on_tiles = Vec::from_iter(on_tiles.into_iter().map(|light| tone.linear(light)));
        let ((probes, fallback), ((pixels, blocks), ())) = rayon::join(
            || probe_grid::build(&job, &tracer, &surfaces, &on_tiles, options.units_per_meter as f32),
            || {
                rayon::join(
                    || atlas.paint(&job, &surfaces, &light, mean),
                    || map_meshes(level, &job, &surfaces, &atlas),
                )
            },
        );
        let bytes = pixels.into_iter().flat_map(u32::to_le_bytes).collect();
        let image = Value::from(image_resource(atlas.size.x as usize, atlas.size.y as usize, "RGBE9995", false, bytes));
        let (min, max) = super::baked_bounds(level, options);
        Lightmap {
            textures: Value::Array(vec![
                Object::new("Texture2DArray").with("_images", Value::Array(vec![image.clone()])).into(),
            ]),
            shadow_mask: None,
            probes: probes.into_value(min, max, fallback),
            switched: (!blocks.is_empty()).then(|| Switched {
                image,
                switches,
                levels: job.layers.clone(),
                blocks,
                curve: tone.curve().to_vec(),
                brightest: tone::BRIGHTEST,
            }),
        }
    });
    Some(lightmap)
}

/// The charts, with the job's texels made larger until they fit the limits.
fn fitting_charts(job: &mut Job) -> Vec<Chart> {
    loop {
        let mut charts = charts::cut(job);
        let wanted = job.texel;
        let mut is_too_large = |texel: f32| {
            charts.iter_mut().for_each(|chart| chart.fit(texel));
            // Every chart has a few texels however large they are, and those do not count.
            let texels = charts.iter().map(|chart| chart.size.as_u64vec2().element_product().saturating_sub(25));
            charts.iter().any(|chart| chart.size.max_element() > limits::BAKED_SIDE)
                || texels.fold(0, u64::saturating_add) > limits::BAKED_TEXELS
        };
        while is_too_large(job.texel) {
            job.texel *= std::f32::consts::SQRT_2;
        }
        if job.texel == wanted {
            return charts;
        }
    }
}

/// Gives every vertex its place in the atlas.
fn map_meshes(level: &mut CompiledLevel, job: &Job, surfaces: &Surfaces, atlas: &Atlas) {
    let mut first = 0;
    let numbered = Vec::from_iter(level.cells_mut().flat_map(|cell| &mut cell.mesh.surfaces).map(|surface| {
        first += surface.triangles.len();
        (first - surface.triangles.len(), surface)
    }));
    numbered.into_par_iter().cancellable().for_each(|(first, surface)| {
        map_surface(surface, |triangle, corner| {
            let (triangle, chart) = (&job.triangles[first + triangle], surfaces.chart_of[first + triangle]);
            // The job's corners turn the other way.
            let position = triangle.corners[[0, 2, 1][corner]];
            match chart.map(|chart| chart as usize) {
                Some(chart) => atlas.uv(chart, surfaces.charts[chart].texel_at(position, job.texel)),
                None => atlas.shared_uv(triangle.texels == Texels::Bright),
            }
        })
    });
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
                    vertices.push(crate::scene::Vertex { uv2, ..vertices[*index as usize] });
                    vertices.len() as u32 - 1
                });
            }
        }
    }
}
