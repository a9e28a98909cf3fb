//! Seeded sets of brushes that are rotated, off the grid, thin, nested and duplicated.

use fastrand::Rng;
use tdm_core::geom::exact::{Plane, Polytope};
use tdm_core::glam::{DAffine3, DQuat, DVec3};

use super::oracle::{Oracle, Tally};
use super::surface::*;
use crate::project::*;

fn vector(random: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|_| (random.f64() * 2.0 - 1.0) * reach))
}

fn turn(random: &mut Rng, radians: f64) -> DAffine3 {
    DAffine3::from_quat(DQuat::from_scaled_axis(vector(random, radians)))
}

/// Each is the image of the unit cube under one of the transforms, which a style makes awkward in its own way.
/// Brushes that were meant to line up may have slipped by anything from a billionth to a tenth of a unit.
fn transforms(random: &mut Rng, count: usize) -> Vec<DAffine3> {
    let style = random.usize(0..6);
    let whole = match random.usize(0..3) {
        0 => DAffine3::IDENTITY,
        1 => turn(random, 3.0),
        _ => DAffine3::from_translation(vector(random, 6000.0)) * turn(random, 3.0),
    };
    let mut all: Vec<DAffine3> = Vec::new();
    for _ in 0..count {
        let mut on_grid = |low: i32, high: i32| DVec3::from([(); 3].map(|_| f64::from(random.i32(low..high) * 16)));
        let (corner, mut size) = (on_grid(-3, 3), on_grid(1, 6));
        if random.usize(0..6) == 0 {
            size[random.usize(0..3)] = [0.125, 0.5, 1.0][random.usize(0..3)];
        }
        let twist = match (style, random.bool()) {
            (1, _) | (2, true) => DAffine3::from_translation(vector(random, 8.0)) * turn(random, 3.0),
            (3, true) => DAffine3::from_rotation_y(f64::from(random.i32(0..24)) * 15f64.to_radians()),
            (4, true) => {
                let slip = 10f64.powi(random.i32(-9..0));
                DAffine3::from_translation(vector(random, slip)) * turn(random, slip / 50.0)
            }
            (5, _) => DAffine3::from_cols(
                DVec3::X,
                DVec3::new(f64::from(random.i32(-2..3)) / 2.0, 1.0, 0.0),
                DVec3::new(0.0, f64::from(random.i32(-1..2)) / 3.0, 1.0),
                DVec3::ZERO,
            ),
            _ => DAffine3::IDENTITY,
        };
        let copy = random.choice(&all).copied().filter(|_| random.usize(0..5) == 0);
        let nested = DAffine3::from_scale(DVec3::new(1.0, [1.0, 0.5][random.usize(0..2)], 1.0));
        all.push(
            copy.map_or(whole * DAffine3::from_translation(corner) * twist * DAffine3::from_scale(size), |copy| {
                copy * nested
            }),
        );
    }
    all
}

fn brush(id: u64, transform: &DAffine3, material: &str) -> Json {
    let mut brush = cuboid(id, [0; 3], [1; 3], material);
    for vertex in brush["vertices"].as_array_mut().unwrap() {
        *vertex = json!(transform.transform_point3(serde_json::from_value(vertex.take()).unwrap()));
    }
    brush
}

fn opaque_set(random: &mut Rng, count: usize) -> (Vec<DAffine3>, Json) {
    let transforms = transforms(random, count);
    let brushes = (2..)
        .zip(&transforms)
        .map(|(id, transform)| brush(id, transform, ["dev/grey", "dev/blue"][random.usize(0..2)]));
    let level = map(brushes.collect::<Vec<_>>());
    (transforms, level)
}

/// The volume of a union by inclusion and exclusion: of each of `rest` within `common`, less their overlaps.
fn union_volume(common: &[Plane], rest: &[DAffine3]) -> f64 {
    let share = |(index, transform): (usize, &DAffine3)| {
        let normals = transform.matrix3.inverse().transpose();
        let sides = DVec3::AXES.iter().flat_map(|&axis| [(axis, DVec3::ONE), (-axis, DVec3::ZERO)]);
        let own = sides.map(|(axis, corner)| Plane::new(normals * axis, transform.transform_point3(corner)).unwrap());
        let planes: Vec<Plane> = common.iter().copied().chain(own).collect();
        let Ok(solid) = Polytope::new(&planes) else { return 0.0 };
        let at = |corner: u32| solid.vertices[corner as usize] - solid.vertices[0];
        let fans = solid.faces.iter().flat_map(|(_, face)| {
            face[1..].windows(2).map(|pair| at(face[0]).dot(at(pair[0]).cross(at(pair[1]))) / 6.0)
        });
        fans.sum::<f64>() - union_volume(&planes, &rest[index + 1..])
    };
    rest.iter().enumerate().map(share).sum()
}

/// Set `TDM_SEEDS` to try more than the quick default.
fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("TDM_SEEDS").map_or(default, |count| count.parse().unwrap())
}

#[test]
fn an_opaque_union_is_closed_bit_for_bit_with_no_degenerate_triangle() {
    let faulty = seeds(300).filter_map(|seed| {
        let mut random = Rng::with_seed(seed);
        let (count, chunk_size) = (random.usize(2..40), [2048.0, 64.0][random.usize(0..2)]);
        let built = Project::default()
            .options(|options| options.chunk_size = chunk_size)
            .build(opaque_set(&mut random, count).1);
        let faults = [
            open_edges(&triangles(built.world())),
            open_edges(&collision_triangles(built.world())),
            bad_triangles(built.world()),
        ];
        (faults != [0; 3]).then_some((seed, faults))
    });
    assert_eq!(Vec::from_iter(faulty), [], "open drawn edges, open collision edges, bad triangles");
}

#[test]
fn chunks_of_different_sizes_meet_with_no_crack() {
    // In the last three, a brush touches the middle of a face along a line.
    for seed in seeds(60).chain([541, 2516, 5928]) {
        let small = transforms(&mut Rng::with_seed(seed), 12);
        let larger = DAffine3::from_scale(DVec3::splat(16.0)) * DAffine3::from_translation(-small[0].translation);
        let placed = Vec::from_iter(small.into_iter().map(|transform| larger * transform));
        let brushes = placed.iter().zip(2..).map(|(transform, id)| brush(id, transform, "dev/grey"));
        let lamps = (100..112).map(|id| entity(id, "light", [0; 3], json!({})));
        let level = map(brushes.chain(lamps));
        let [plain, divided] = ["forward_plus", "mobile"]
            .map(|name| Project::default().options(|options| options.renderer = name.into()).build(level.clone()));
        let faults =
            [&plain, &divided].map(|built| (open_edges(&triangles(built.world())), bad_triangles(built.world())));
        assert_eq!(faults, [(0, 0); 2], "seed {seed}: open edges, bad triangles");
        assert!(divided.world().children.len() > plain.world().children.len(), "seed {seed}");
    }
}

#[test]
fn an_opaque_union_encloses_the_volume_of_its_brushes() {
    for seed in seeds(150) {
        let (transforms, level) = opaque_set(&mut Rng::with_seed(seed), 8);
        let (built, expected) = (build(level), union_volume(&[], &transforms) / 32f64.powi(3));
        for surface in [triangles(built.world()), collision_triangles(built.world())] {
            // No point of the surface moves further than the smallest feature, and most not at all.
            let slack = f64::from(area(&surface)) / 32.0 / 512.0;
            assert!(
                (volume(&surface) - expected).abs() <= slack,
                "seed {seed}: {} is not {expected}",
                volume(&surface)
            );
        }
    }
}

#[test]
fn rays_and_points_agree_with_the_raw_brushes_of_every_kind() {
    let (mut tally, mut faults) = (Tally::default(), Vec::new());
    for seed in seeds(120) {
        let mut random = Rng::with_seed(seed);
        let nodes = transforms(&mut random, 24).into_iter().zip((2..).step_by(2)).map(|(transform, id)| {
            let material = ["dev/grey", "dev/blue", "dev/green"][random.usize(0..3)];
            match random.usize(0..12) {
                0 => with_props(brush(id, &transform, "dev/orange"), json!({"tdm_opacity": "50"})),
                1 => with_props(brush(id, &transform, "dev/dark"), json!({"tdm_cutout": "1"})),
                2 => brush(id, &transform, "special/clip"),
                3 => brush_entity(id + 1, "func_door", json!({}), [brush(id, &transform, material)]),
                4 => brush_entity(id + 1, "func_detail", json!({}), [brush(id, &transform, material)]),
                5 => brush_entity(
                    id + 1,
                    "func_detail",
                    json!({"targetname": "wall"}),
                    [brush(id, &transform, material)],
                ),
                6 | 7 => with_props(brush(id, &transform, material), json!({"tdm_levels": random.u8(1..).to_string()})),
                _ => brush(id, &transform, material),
            }
        });
        let level = map(nodes.collect::<Vec<_>>());
        let stored = read_map("level.tdm", level.to_string().as_bytes());
        Oracle::new(&stored, &build(level)).check(200, seed, &mut tally);
        faults.extend(tally.disagreements.drain(..).map(|fault| format!("seed {seed}: {fault}")));
    }
    println!("{tally:?}");
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(tally.collisions > 10_000 && tally.rays > 10_000 && tally.excused * 500 < tally.rays, "{tally:?}");
}

#[test]
fn the_oracle_notices_faces_that_should_be_gone_and_faces_that_are() {
    let level = opaque_set(&mut Rng::with_seed(1), 12).1;
    let check = |built: &Built| {
        let mut tally = Tally::default();
        Oracle::new(&read_map("level.tdm", level.to_string().as_bytes()), built).check(300, 1, &mut tally);
        tally.disagreements
    };
    let raw = Project::default().options(|options| options.remove_hidden_faces = false).build(level.clone());
    assert!(check(&raw).iter().any(|fault| fault.contains("buried in Some")));
    let mut fewer = level.clone();
    fewer["layers"][0]["children"].as_array_mut().unwrap().truncate(6);
    assert!(check(&build(fewer)).iter().any(|fault| fault.starts_with("a ray")));
    let hollow = Project::default().options(|options| options.world_collision = WorldCollision::None);
    assert!(check(&hollow.build(level.clone())).iter().any(|fault| fault.starts_with("collision: a ray")));
    assert!(check(&raw).iter().any(|fault| fault.starts_with("collision: a point")));
}

#[test]
fn the_oracle_notices_an_entity_that_is_missing() {
    let level = map([cube(2), brush_entity(3, "func_door", json!({}), [cuboid(4, [64; 3], [96; 3], "dev/grey")])]);
    let mut tally = Tally::default();
    Oracle::new(&read_map("level.tdm", level.to_string().as_bytes()), &build(map([cube(2)]))).check(50, 1, &mut tally);
    for start in ["a ray", "collision: a ray"] {
        assert!(tally.disagreements.iter().any(|fault| fault.starts_with(start)), "{start}");
    }
}

#[test]
fn a_thousand_brushes_on_one_spot_stay_within_the_work_limit() {
    let mut random = Rng::with_seed(7);
    let centred = DAffine3::from_scale(DVec3::splat(64.0)) * DAffine3::from_translation(DVec3::splat(-0.5));
    let built =
        build(map((2..1002).map(|id| brush(id, &(turn(&mut random, 3.0) * centred), "dev/grey")).collect::<Vec<_>>()));
    println!("{:?} {:?}", built.report.counts, built.report.stages);
    assert_eq!((built.report.problems(), open_edges(&triangles(built.world()))), (&[][..], 0));
}

/// 400 posts stand on a floor, in a row or in a square, so that its top is one region with 1,604 corners.
#[test]
fn a_floor_with_hundreds_of_holes_is_closed_and_its_shapes_meet_only_at_creases() {
    for columns in [400, 20] {
        let post = |index: i32| {
            let [x, z] = [index % columns * 32, index / columns * 32];
            cuboid(index as u64 + 3, [x + 8, 0, z + 8], [x + 24, 64, z + 24], "dev/grey")
        };
        let floor = cuboid(2, [0, -32, 0], [columns * 32, 0, 400 / columns * 32], "dev/grey");
        let built = build(map((0..400).map(post).chain([floor])));
        let surface = collision_triangles(built.world());
        assert_eq!((open_edges(&surface), bad_triangles(built.world())), (0, 0));
        assert_close(volume(&surface) as f32, 400.0 + 400.0 * 0.5);
        // A triangle that had turned over would add its area twice.
        assert_close(area(&surface), 800.0 + 2.0 * (columns + 400 / columns) as f32 + 400.0 * 4.0);

        let lists = shapes(built.world(), "ConcavePolygonShape3D");
        let has_floor = |corners: &[Vec3]| corners.chunks(3).any(|triangle| triangle.iter().all(|at| at.y == 0.0));
        assert!(lists.len() > 4, "{} shapes", lists.len());
        assert_eq!(lists.iter().filter(|(_, corners)| has_floor(corners)).count(), 1);
    }
}

#[test]
fn a_pile_past_the_limit_keeps_every_face_and_says_so() {
    let built = build(map((2..1602).map(cube)));
    assert_eq!((built.problems(Kind::CsgSkipped).len(), triangles(built.world()).len()), (1, 1600 * 12));
}
