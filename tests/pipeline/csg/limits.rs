//! The arrangements that are hardest to unite, and what a limit costs.

use std::f64::consts::TAU;

use xtask::shapes::{disc, grating, planks, rocks};

use super::surface::*;
use crate::project::*;

const GREY: &str = "dev/grey";

/// The area of a level that passes no limit and is closed, in square map units.
fn closed_area(brushes: Vec<Json>) -> f64 {
    let built = build(map(brushes));
    assert_eq!(built.report.problems(), []);
    let (drawn, colliding) = (triangles(built.world()), collision_triangles(built.world()));
    assert_eq!((open_edges(&drawn), open_edges(&colliding)), (0, 0));
    assert_about(map_area(&colliding), map_area(&drawn));
    map_area(&drawn)
}

fn map_area(triangles: &[[Vec3; 3]]) -> f64 {
    let corners = triangles.iter().map(|triangle| triangle.map(|corner| corner.as_dvec3() * 32.0));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[track_caller]
fn assert_about(actual: f64, expected: f64) {
    assert!((actual / expected - 1.0).abs() < 1e-4, "{actual} is not {expected}");
}

#[test]
fn a_thousand_boulders_form_one_closed_surface() {
    closed_area(rocks(1000, GREY));
}

#[test]
fn boulders_hide_what_rays_and_points_say_they_do() {
    let (level, mut tally) = (map(rocks(40, GREY)), super::oracle::Tally::default());
    let stored = read_map("level.tdm", level.to_string().as_bytes());
    super::oracle::Oracle::new(&stored, &build(level)).check(500, 1, &mut tally);
    assert!(tally.disagreements.is_empty() && tally.rays > 0, "{tally:#?}");
}

#[test]
fn two_thousand_planks_lose_their_undersides_and_the_floor_beneath_them() {
    let floor = 2.0 * 32_000.0 * 32_000.0 + 4.0 * 32_000.0 * 32.0;
    assert_about(closed_area(planks(2000, GREY)), floor + 2000.0 * 2.0 * (16_000.0 + 6.0) * 4.0);
}

#[test]
fn a_disc_of_more_slices_than_a_pile_may_hold_keeps_only_its_outside() {
    for count in [64, 640, 3000] {
        let (slices, angle) = (f64::from(count), TAU / f64::from(count));
        let (caps, rim) = (2048.0 * 2048.0 * angle.sin(), 16.0 * 4096.0 * (angle / 2.0).sin());
        assert_about(closed_area(disc(count, GREY)), slices * (caps + rim));
    }
}

#[test]
fn a_grating_within_the_limit_is_united() {
    // 100 bars of 1,600 units run each way, and the first of each is flush with the ends of the others.
    let top = 200.0 * 1600.0 * 4.0 - 10_000.0 * 16.0;
    let outline = 99.0 * 99.0 * 4.0 * 12.0 + 4.0 * 1600.0 + 2.0 * 99.0 * 2.0 * 12.0;
    assert_about(closed_area(grating(200, GREY)), 2.0 * top + 4.0 * outline);
}

/// `brushes`, and far below them a floor of 4,096 by 4,096 by 32 units with 900 cubes of 16 on it.
fn above_a_yard(brushes: impl IntoIterator<Item = Json>) -> Json {
    let post = |index: i32| {
        let [x, z] = [index % 30 * 64 + 8, index / 30 * 64 + 8];
        cuboid(index as u64 + 10_001, [x, -1024, z], [x + 16, -1008, z + 16], GREY)
    };
    let floor = cuboid(10_000, [0, -1056, 0], [4096, -1024, 4096], GREY);
    map(brushes.into_iter().chain([floor]).chain((0..900).map(post)))
}

/// Asserts that the yard is united, and that `area` is left above it.
fn assert_only_the_yard_is_united(world: &Node, area: f64) {
    for surface in [triangles(world), collision_triangles(world)] {
        let (yard, above): (Vec<_>, Vec<_>) = surface.into_iter().partition(|triangle| triangle[0].y < -16.0);
        assert_eq!(open_edges(&yard), 0);
        assert_about(map_area(&yard), 2.0 * 4096.0 * 4096.0 + 4.0 * 4096.0 * 32.0 + 900.0 * 4.0 * 256.0);
        assert_about(map_area(&above), area);
    }
}

#[test]
fn a_grating_past_the_limit_costs_only_its_bars_on_any_number_of_threads() {
    let level = above_a_yard(grating(1000, GREY));
    let [one, five] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| build(level.clone()))
    });
    let [problem] = one.report.problems() else { panic!("{:?}", one.report.problems()) };
    assert_eq!((problem.kind, &problem.place), (Kind::CsgSkipped, &Place::Node(2)));
    assert!(problem.cause.contains("1000 brushes from here to node 1001"), "{}", problem.cause);
    assert_only_the_yard_is_united(one.world(), 1000.0 * (4.0 * 8000.0 * 4.0 + 2.0 * 16.0));
    assert_eq!(one.report.problems(), five.report.problems());
    let [one, five] = [one, five].map(|built| tdm_core::scene::Scene { root: built.root }.to_scn());
    assert!(one == five);
}

#[test]
fn a_pile_past_the_limit_costs_only_its_brushes() {
    let built = build(above_a_yard((2..1602).map(|id| cuboid(id, [0; 3], [32; 3], GREY))));
    let [problem] = built.report.problems() else { panic!("{:?}", built.report.problems()) };
    assert!(problem.cause.contains("1600 brushes from here to node 1601"), "{}", problem.cause);
    assert_only_the_yard_is_united(built.world(), 1600.0 * 6.0 * 32.0 * 32.0);
}

#[test]
fn entities_share_one_limit() {
    let door = |index: u64| {
        let first = index * 1000;
        let bars = grating(200, GREY).into_iter().zip(first + 1..).map(|(bar, id)| with(bar, json!({"id": id})));
        brush_entity(first, "func_wall", json!({"targetname": format!("gate{index}")}), bars)
    };
    assert_eq!(build(map((1..=12).map(door))).problems(Kind::CsgSkipped).len(), 12);
}
