//! Lightmap UVs, checked by drawing them.

use std::collections::HashMap;

use rayon::prelude::*;
use tdm_core::glam::{DVec2, dvec2};
use tdm_core::scene::Mesh;

use crate::project::*;

fn project(texel_size: f64) -> Project {
    Project::default().options(|options| (options.lightmap_uv2, options.lightmap_texel_size) = (true, texel_size))
}

fn meshes(built: &Built) -> Vec<&Mesh> {
    built.root.walk().filter_map(Node::mesh).collect()
}

/// In texels.
fn flat_triangles(mesh: &Mesh) -> Vec<[DVec2; 3]> {
    let size = mesh.lightmap_size.unwrap().as_dvec2();
    let of = |surface: &Surface| -> Vec<_> {
        assert!(surface.has_uv2);
        let texel = |index: u32| surface.vertices[index as usize].uv2.as_dvec2() * size;
        surface.triangles.iter().map(|triangle| triangle.map(texel)).collect()
    };
    mesh.surfaces.iter().flat_map(of).collect()
}

/// For each triangle, a number that it shares with all that it is joined to in the atlas.
fn islands(triangles: &[[DVec2; 3]]) -> Vec<usize> {
    let mut parents: Vec<usize> = (0..triangles.len()).collect();
    let root = |parents: &[usize], at| {
        std::iter::successors(Some(at), |&at| Some(parents[at]).filter(|&up| up != at)).last().unwrap()
    };
    let mut first_at = HashMap::new();
    for (index, triangle) in triangles.iter().enumerate() {
        for corner in triangle {
            let other = *first_at.entry(corner.to_array().map(f64::to_bits)).or_insert(index);
            let (a, b) = (root(&parents, index), root(&parents, other));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..triangles.len()).map(|index| root(&parents, index)).collect()
}

/// Fails on overlap or lost padding. Gives the texels of the atlas, of the charts with their padding
/// and of the bare triangles.
fn draw(mesh: &Mesh) -> [f64; 3] {
    const REACH: f64 = 0.99;
    let (size, triangles) = (mesh.lightmap_size.unwrap(), flat_triangles(mesh));
    assert!(size.max_element() + 20 <= 4096, "{size}");
    let (width, count) = (size.x as usize, size.element_product() as usize);
    let (mut readers, mut is_covered) = (vec![u32::MAX; count], vec![false; count]);
    let texels = |min: DVec2, max: DVec2| {
        let (from, to) = ((min - 0.5 - REACH).ceil(), (max - 0.5 + REACH).floor());
        assert!(min.min_element() >= REACH && (size.as_dvec2() - max).min_element() >= REACH);
        (from.y as usize..=to.y as usize).flat_map(move |y| (from.x as usize..=to.x as usize).map(move |x| (x, y)))
    };
    let mut area = 0.0;
    for (&[a, b, c], island) in triangles.iter().zip(islands(&triangles)) {
        let (min, max, twice_area) = (a.min(b).min(c), a.max(b).max(c), (b - a).perp_dot(c - a));
        area += twice_area.abs() / 2.0;
        let sides = [(a, b), (b, c), (c, a)]
            .map(|(from, to)| (from, (to - from).perp().normalize_or_zero() * twice_area.signum()));
        for (x, y) in texels(min, max) {
            let centre = dvec2(x as f64, y as f64) + 0.5;
            if sides.iter().all(|&(from, inward)| inward.dot(centre - from) >= -REACH * inward.abs().element_sum()) {
                let earlier = std::mem::replace(&mut readers[y * width + x], island as u32);
                assert!(earlier == u32::MAX || earlier == island as u32, "two charts read texel {x}, {y}");
                if sides.iter().all(|&(from, inward)| inward.dot(centre - from) > 0.01) {
                    assert!(!std::mem::replace(&mut is_covered[y * width + x], true), "overlap at {x}, {y}");
                }
            }
        }
    }
    [count as f64, readers.iter().filter(|&&reader| reader != u32::MAX).count() as f64, area]
}

fn draw_all(built: &Built) -> [f64; 3] {
    meshes(built).into_par_iter().map(draw).reduce(|| [0.0; 3], |a, b| [0, 1, 2].map(|at| a[at] + b[at]))
}

/// A gentle ramp that passes over itself twice.
fn spiral(id: u64) -> Json {
    let point = |index: u32| {
        let (step, radius) = (f64::from(index / 2), [64.0, 160.0][index as usize % 2]);
        [radius * (step * 0.3).cos(), 600.0 + step * 2.0, radius * (step * 0.3).sin()]
    };
    let face = |at: u32| with(cube(0)["faces"][2].clone(), json!({"indices": [at, at + 2, at + 3, at + 1]}));
    let (vertices, faces) = (Vec::from_iter((0..122).map(point)), Vec::from_iter((0..120).step_by(2).map(face)));
    json!({"id": id, "type": "mesh", "vertices": vertices, "faces": faces})
}

fn random_level(seed: u64) -> Json {
    let mut random = fastrand::Rng::with_seed(seed);
    let brush = |id| {
        let min = [(); 3].map(|()| random.i32(-200..200));
        let mut brush = cuboid(id, min, min.map(|low| low + random.i32(1..250)), ["a", "b"][random.usize(0..2)]);
        let (sin, cos) = if random.bool() { random.f64().sin_cos() } else { (0.0, 1.0) };
        for vertex in brush["vertices"].as_array_mut().unwrap() {
            let [x, y, z] = [0, 1, 2].map(|axis| vertex[axis].as_f64().unwrap());
            *vertex = json!([x * cos - z * sin, y, x * sin + z * cos]);
        }
        brush
    };
    map((10..12 + seed * 2).map(brush).chain([spiral(2), flat_terrain(3)]))
}

#[test]
fn random_levels_get_padded_charts_of_even_density_on_unchanged_triangles() {
    for seed in 0..16 {
        let (built, plain) = (project(4.0).build(random_level(seed)), build(random_level(seed)));
        draw_all(&built);
        for mesh in meshes(&built) {
            for ([a, b, c], corners) in
                flat_triangles(mesh).into_iter().zip(mesh.surfaces.iter().flat_map(Surface::corners))
            {
                let (texels, wanted) = ((b - a).perp_dot(c - a).abs() / 2.0, f64::from(area(&[corners])) * 64.0);
                assert!((wanted * 0.79 - 0.05..wanted * 1.01 + 0.05).contains(&texels), "{texels} for {wanted}");
            }
        }
        let bits = |built: &Built| {
            let all = triangles(&built.root).into_iter();
            let mut all: Vec<_> = all.map(|corners| corners.map(|at| at.to_array().map(f32::to_bits))).collect();
            all.sort_unstable();
            all
        };
        assert_eq!(bits(&built), bits(&plain));
        assert!(meshes(&built) == meshes(&project(4.0).build(random_level(seed))));
        assert!(meshes(&plain).iter().all(|mesh| mesh.lightmap_size.is_none() && !mesh.surfaces[0].has_uv2));
    }
}

#[test]
fn a_terrain_chunk_is_one_chart() {
    // 64 by 32 units, and a texel of padding all round.
    assert_eq!(draw_all(&project(4.0).build(map([flat_terrain(2)]))).map(f64::round), [180.0, 180.0, 128.0]);
}

#[test]
fn density_drops_where_the_atlas_would_be_too_large() {
    let built = project(0.01).build(map([cuboid(2, [0; 3], [900, 700, 500], "a")]));
    assert!(draw_all(&built)[2] > 4096.0 * 4096.0 / 3.0);
}

#[test]
fn a_texel_size_of_zero_is_refused() {
    let project = project(0.0).json("level.tdm", map([cube(2)]));
    let built = tdm_core::pipeline::build_file("res://level.tdm", &project, &project.options);
    assert!(built.scene.is_none() && built.report.problems()[0].to_string().contains("lightmap_texel_size"));
}

#[test]
fn full_levels_fill_their_atlases() {
    let Some(corpus) = xtask::files::corpus("map") else { return };
    let levels = "quake/e1m1 quake/e3m5 quake/start quake/dm4 librequake/lq_e1m5 librequake/lq_e0m1 \
        spirit/spirit2dm4 openarena/oa_rpg3dm1 openarena/islandctf5 unvanquished/chasm ufoai/dam \
        ufoai/c2_main hexen2/worldmix librequake/lqdm12 openarena/void4 openarena/dm17ish";
    let is_full = |name: &str| {
        let bytes = std::fs::read(corpus.join(format!("{name}.map"))).unwrap();
        let built = project(Options::default().lightmap_texel_size).file("level.map", bytes).build_file("level.map");
        let [atlas, charts, triangles] = draw_all(&built);
        println!("{name}: {atlas} texels, charts {:.3}, triangles {:.3}", charts / atlas, triangles / atlas);
        // c2_main has some 17,000 charts of 70 texels on average, so the texel of padding around each takes over 30%
        // of their area, and even a perfect packing would miss the bound. It is held to that reason, and to half.
        let is_mostly_small = name == "ufoai/c2_main" && triangles / charts < 0.7;
        charts / atlas >= 0.7 && triangles / atlas >= if is_mostly_small { 0.5 } else { 0.7 }
    };
    assert_eq!(Vec::from_iter(levels.split(' ').filter(|name| !is_full(name))), [""; 0]);
}
