//! Brushes in the arrangements that are hardest to unite. Their ids count from 2.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use crate::maps::{cuboid, with};

/// A floor, and boulders of 84 faces that sink into it and into a few others.
pub fn rocks(count: u32, material: &str) -> Vec<Value> {
    const AROUND: usize = 12;
    const RINGS: usize = 6;
    let at = |ring: usize, step: usize| ring * AROUND + step % AROUND;
    let band = |ring, step| vec![at(ring, step), at(ring + 1, step), at(ring + 1, step + 1), at(ring, step + 1)];
    let poles = [RINGS * AROUND, RINGS * AROUND + 1];
    let gore = |step| {
        let caps = [
            vec![poles[0], at(0, step), at(0, step + 1)],
            vec![poles[1], at(RINGS - 1, step + 1), at(RINGS - 1, step)],
        ];
        (0..RINGS - 1).map(move |ring| band(ring, step)).chain(caps)
    };
    let faces: Vec<Vec<usize>> = (0..AROUND).flat_map(gore).collect();
    let corner = |index: usize| {
        let (down, round) = (PI * (index / AROUND + 1) as f64 / (RINGS + 1) as f64, TAU * index as f64 / AROUND as f64);
        DQuat::from_rotation_y(round) * DVec3::new(down.sin(), down.cos(), 0.0)
    };
    let ball: Vec<DVec3> = (0..poles[0]).map(corner).chain([DVec3::Y, DVec3::NEG_Y]).collect();
    let (reach, mut random) = (count.isqrt() as i32 * 50, fastrand::Rng::with_seed(1));
    let rock = |id| {
        let turn = DQuat::from_array([(); 4].map(|()| random.f64() - 0.5)).normalize();
        let centre = DVec3::from([-reach..reach, 0..32, -reach..reach].map(|range| f64::from(random.i32(range))));
        let radius = f64::from(random.i32(40..90));
        brush(id, ball.iter().map(|&corner| centre + turn * corner * radius), &faces, material)
    };
    [floor(reach + 100, material)].into_iter().chain((3..).take(count as usize).map(rock)).collect()
}

/// A floor, and diagonal planks on it that never touch. Each is 4 high, 6 wide and 8 times `count` long.
pub fn planks(count: i32, material: &str) -> Vec<Value> {
    let plank = |index: i32| {
        let near = index * 8 - count * 4;
        let plank = cuboid(index as u64 + 3, [-count * 4, 0, near], [count * 4, 4, near + 6], material);
        let corners: Vec<DVec3> = serde_json::from_value(plank["vertices"].clone()).expect("they are vectors");
        let turned = corners.into_iter().map(|corner| DQuat::from_rotation_y(PI / 4.0) * corner);
        with(plank, json!({"vertices": Vec::from_iter(turned)}))
    };
    [floor(count * 8, material)].into_iter().chain((0..count).map(plank)).collect()
}

/// Bars of 4 by 4 units, 16 apart, of which each crosses half of the others.
pub fn grating(count: i32, material: &str) -> Vec<Value> {
    let bar = |index: i32| {
        let (id, near) = (index as u64 + 2, index / 2 * 16);
        match index % 2 {
            0 => cuboid(id, [0, 0, near], [count * 8, 4, near + 4], material),
            _ => cuboid(id, [near, 0, 0], [near + 4, 4, count * 8], material),
        }
    };
    (0..count).map(bar).collect()
}

/// A round floor of slices that all meet in its middle. It is 16 high, and its radius is 2,048.
pub fn disc(count: u32, material: &str) -> Vec<Value> {
    let faces = [vec![0, 2, 1], vec![3, 4, 5], vec![0, 1, 4, 3], vec![1, 2, 5, 4], vec![2, 0, 3, 5]];
    let rim = |step: u32| DQuat::from_rotation_y(TAU * f64::from(step % count) / f64::from(count)) * DVec3::X * 2048.0;
    let slice = |step: u32| {
        let corners = [0.0, 16.0].map(|y| [DVec3::ZERO, rim(step), rim(step + 1)].map(|corner| corner.with_y(y)));
        brush(u64::from(step) + 2, corners.into_iter().flatten(), &faces, material)
    };
    (0..count).map(slice).collect()
}

/// It is 32 thick.
fn floor(reach: i32, material: &str) -> Value {
    cuboid(2, [-reach, -32, -reach], [reach, 0, reach], material)
}

/// Each face lists its corners counter-clockwise.
fn brush(id: u64, corners: impl Iterator<Item = DVec3>, faces: &[Vec<usize>], material: &str) -> Value {
    let cube = cuboid(id, [0; 3], [1; 3], material);
    let faces = Vec::from_iter(faces.iter().map(|face| with(cube["faces"][2].clone(), json!({"indices": face}))));
    with(cube, json!({"vertices": Vec::from_iter(corners), "faces": faces}))
}
