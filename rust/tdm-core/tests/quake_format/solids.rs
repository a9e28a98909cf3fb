use std::f64::consts::TAU;

use fastrand::Rng;
use tdm_core::glam::{DAffine3, DQuat, DVec3, dvec3};

use crate::support::*;

/// A unit normal and a point.
type Side = (DVec3, DVec3);

/// Snapping and welding each move a corner by at most 1/1024 along an axis.
const SLACK: f64 = 0.003;

fn direction(random: &mut Rng) -> DVec3 {
    (dvec3(random.f64(), random.f64(), random.f64()) - 0.5).normalize()
}

fn cuboid(half: DVec3) -> Vec<Side> {
    DVec3::AXES.into_iter().flat_map(|axis| [(axis, half), (-axis, -half)]).collect()
}

/// Checks that the brush is closed, convex and on its planes, and gives its volume and number of faces.
fn check(sides: &[Side]) -> (f64, usize) {
    let lines = sides.iter().enumerate().map(|(index, side)| format!("{} {index} 0 0 0 1 1\n", plane(side.0, side.1)));
    let text = world(&format!("{{\n{}}}\n", lines.collect::<String>()));
    let map = read(&text);
    let shape = shapes(&map)[0];
    assert_eq!(open_edges(shape), [], "{text}");
    let height = |side: &Side, vertex: DVec3| godot(side.0).dot(vertex - godot(side.1));
    assert!(sides.iter().all(|side| shape.vertices.iter().all(|&vertex| height(side, vertex) < SLACK)), "{text}");
    let mut volume = 0.0;
    for face in &shape.faces {
        let side = &sides[face.material.parse::<usize>().unwrap()];
        assert!(face.indices.iter().all(|&index| height(side, shape.vertices[index as usize]).abs() < SLACK), "{text}");
        volume +=
            area_vector(shape, &face.indices).dot(shape.vertices[face.indices[0] as usize] - shape.vertices[0]) / 6.0;
    }
    assert!(volume > 0.0, "{text}");
    (volume, shape.faces.len())
}

/// Checks brushes as made, moved off the grid, and turned as well.
fn check_everywhere(rounds: usize, faces: Option<usize>, make: impl Fn(&mut Rng) -> (Vec<Side>, Option<f64>)) {
    let mut random = Rng::with_seed(3);
    for _ in 0..rounds {
        let (mut sides, volume) = make(&mut random);
        random.shuffle(&mut sides);
        let (shift, turn) =
            (direction(&mut random) * 4000.0, DQuat::from_axis_angle(direction(&mut random), random.f64() * TAU));
        for place in
            [DAffine3::IDENTITY, DAffine3::from_translation(shift), DAffine3::from_rotation_translation(turn, shift)]
        {
            let moved: Vec<_> =
                sides.iter().map(|side| (place.transform_vector3(side.0), place.transform_point3(side.1))).collect();
            let found = check(&moved);
            assert!(volume.is_none_or(|volume| (found.0 / volume - 1.0).abs() < 0.01), "{found:?} {volume:?}");
            assert_eq!(found.1, faces.unwrap_or(found.1));
        }
    }
}

#[test]
fn random_solids() {
    check_everywhere(200, None, |random| {
        let cuts = (0..random.usize(..24)).map(|_| (direction(random), 40.0 + 40.0 * random.f64()));
        (cuts.map(|(normal, distance)| (normal, normal * distance)).chain(cuboid(DVec3::splat(64.0))).collect(), None)
    });
}

#[test]
fn redundant_repeated_and_grazing_planes() {
    check_everywhere(200, None, |random| {
        let half = dvec3(random.u8(1..).into(), random.u8(1..).into(), random.u8(1..).into());
        let (mut sides, tilt) = (cuboid(half), direction(random).abs());
        let at_edge = (tilt.with_z(0.0).normalize(), half);
        sides.extend([sides[random.usize(..6)], (tilt, half), at_edge, (DVec3::X, half * 2.0)]);
        (sides, Some(8.0 * half.element_product()))
    });
}

#[test]
fn nearly_parallel_planes() {
    check_everywhere(300, None, |random| {
        let mut sides = cuboid(DVec3::splat(64.0));
        for _ in 0..random.usize(1..4) {
            let normal = (DVec3::Z + direction(random) * 10f64.powi(random.i32(-9..-2))).normalize();
            sides.push((normal, (direction(random) * 64.0).with_z(64.0)));
        }
        (sides, Some(128f64.powi(3)))
    });
}

#[test]
fn thin_wedges() {
    check_everywhere(100, Some(5), |random| {
        let (length, height) = (f64::from(random.u16(64..2048)), 0.125 + random.f64());
        let mut sides = vec![(dvec3(-height, 0.0, length).normalize(), DVec3::ZERO), (-DVec3::Z, DVec3::ZERO)];
        sides.extend([(DVec3::X, DVec3::X * length), (DVec3::Y, DVec3::Y * 32.0), (-DVec3::Y, DVec3::ZERO)]);
        (sides, Some(length * height * 16.0))
    });
}

#[test]
fn many_planes_around_an_axis_or_through_a_point() {
    let around =
        |count: u32| (0..count).map(move |step| DQuat::from_rotation_z(TAU * f64::from(step) / f64::from(count)));
    check_everywhere(2, Some(362), |_| {
        let walls = around(360).map(|turn| (turn * DVec3::X, turn * DVec3::X * 256.0));
        (
            walls.chain([(DVec3::Z, DVec3::Z * 16.0), (-DVec3::Z, DVec3::ZERO)]).collect(),
            Some(TAU * 256.0 * 256.0 * 8.0),
        )
    });
    check_everywhere(50, None, |random| {
        let slopes = around(random.u32(3..40)).map(|turn| (turn * dvec3(0.8, 0.0, 0.6), DVec3::Z * 100.0));
        (slopes.chain([(-DVec3::Z, DVec3::ZERO)]).collect(), None)
    });
}

#[test]
fn corners_snap_to_the_grid_and_collinear_points_are_dropped() {
    let text = cube_at(0.0002, "a 0 0 0 1 1\n( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) b 0 0 0 1 1", "a 0 0 0 1 1");
    let map = read(&world(&text));
    let shape = shapes(&map)[0];
    assert_eq!((shape.vertices.len(), shape.faces.len()), (8, 6));
    assert!(shape.vertices.iter().flat_map(DVec3::to_array).all(|part| part == 0.0 || part == 64.0));
}
