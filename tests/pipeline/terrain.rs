//! A terrain's levels of detail.

use std::collections::BTreeSet;

use serde_json::json;
use tdm_core::glam::{Vec3, Vec3Swizzles};
use tdm_core::scene::Surface;
use xtask::maps::*;

use crate::project::*;

fn corners(surface: &Surface, triangles: &[[u32; 3]]) -> Vec<[Vec3; 3]> {
    triangles.iter().map(|triangle| triangle.map(|index| surface.vertices[index as usize].position)).collect()
}

/// The edges that no other triangle runs back along.
fn rim(triangles: &[[u32; 3]]) -> BTreeSet<(u32, u32)> {
    let edges: BTreeSet<_> = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    edges.iter().copied().filter(|&(a, b)| !edges.contains(&(b, a))).collect()
}

fn height(triangles: &[[Vec3; 3]], point: Vec3) -> f32 {
    let is_over = |[a, b, c]: &&[Vec3; 3]| {
        [(a, b), (b, c), (c, a)].iter().all(|(from, to)| (*to - *from).xz().perp_dot((point - *from).xz()) >= 0.0)
    };
    let &[a, b, c] = triangles.iter().find(is_over).expect("a gap");
    let normal = (b - a).cross(c - a);
    point.y - normal.dot(point - a) / normal.y
}

#[test]
fn every_level_keeps_the_borders_and_holes_and_states_its_error() {
    let hills =
        height_field(2, [70, 41], &["dev/green"], |i, j| (i as f32 / 5.0).sin() * (j as f32 / 7.0).cos() * 90.0);
    let holes = grid_bytes([69, 40], |i, j| [u8::from((i / 3, j / 2) == (3, 5) || (i, j) == (32, 7))]);
    for (chunk_cells, uv2) in [(32, false), (21, true)] {
        let terrain = with(hills.clone(), json!({"holes": holes, "chunk_cells": chunk_cells}));
        let built = Project::default().options(|options| options.lightmap_uv2 = uv2).build(map([terrain]));
        assert!(surfaces(&built.root)[0].lods.len() >= 2);
        for surface in surfaces(&built.root) {
            let mut worst = 0f32;
            for level in &surface.lods {
                assert_eq!(rim(&level.triangles), rim(&surface.triangles));
                let coarse = corners(surface, &level.triangles);
                assert!(coarse.iter().all(|&[a, b, c]| (c - a).cross(b - a).y > 0.0));
                let used = BTreeSet::from_iter(surface.triangles.as_flattened());
                let points = used.into_iter().map(|&index| surface.vertices[index as usize].position);
                worst = points.map(|point| (height(&coarse, point) - point.y).abs()).fold(worst, f32::max);
                assert_close(level.error, worst);
            }
        }
    }
}

#[test]
fn a_path_on_level_ground_counts_as_an_error() {
    let splat = grid_bytes([33; 2], |i, _| if i == 5 { [0, 255, 0, 0] } else { [255, 0, 0, 0] });
    let plain = height_field(2, [33; 2], &["dev/green", "dev/grey"], |_, _| 0.0);
    let error = |terrain| surfaces(&build(map([terrain])).root)[0].lods[0].error;
    assert_close(error(plain.clone()), 0.0);
    assert_close(error(with(plain, json!({"splat": splat}))), 1.0);
}
