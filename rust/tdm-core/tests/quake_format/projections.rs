use tdm_core::glam::{DVec2, DVec3, dvec2, dvec3};
use tdm_core::map::Projection;

use crate::support::*;

/// The projection of `side`, which closes a brush that is otherwise far away.
fn projection(side: &str, is_brush_def: bool) -> Projection {
    let filler = if is_brush_def { "( ( 1 0 0 ) ( 0 1 0 ) ) far" } else { "far 0 0 0 1 1" };
    let walls = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let sides = format!("{side}\n")
        + &walls.map(|axis| format!("{} {filler}\n", plane(axis, axis * 999.0))).collect::<String>();
    let brush = if is_brush_def { format!("{{\nbrushDef\n{{\n{sides}}}\n}}\n") } else { format!("{{\n{sides}}}\n") };
    let uv = shapes(&read(&world(&brush)))[0].faces.iter().find(|face| face.material != "far").unwrap().uv;
    assert_eq!(uv.in_repeats, is_brush_def);
    uv
}

/// Checks the coordinates of the point (10, 20, 30).
#[track_caller]
fn check(side: &str, expected: [f64; 2]) {
    let (uv, point) = (projection(side, side.contains("( (")), godot(dvec3(10.0, 20.0, 30.0)));
    let found = dvec2(uv.u_axis.dot(point), uv.v_axis.dot(point)) / uv.scale + uv.offset;
    assert!(found.abs_diff_eq(DVec2::from(expected), 1e-4), "{side}: {found}");
}

fn facing(x: i8, y: i8, z: i8, rest: &str) -> String {
    format!("{} {rest}", plane(dvec3(x.into(), y.into(), z.into()), DVec3::ZERO))
}

#[test]
fn paraxial() {
    for sign in [1, -1] {
        check(&facing(0, 0, sign, "a 0 0 0 1 1"), [10.0, -20.0]);
        check(&facing(sign, 0, 0, "a 0 0 0 1 1"), [20.0, -30.0]);
        check(&facing(0, sign, 0, "a 0 0 0 1 1"), [10.0, -30.0]);
    }
    check(&facing(0, 0, 1, "a 3 4 0 -2 0.5"), [-2.0, -36.0]);
    check(&facing(0, 0, 1, "a 3 4 0 0 0"), [13.0, -16.0]);
    check(&facing(0, 0, 1, "a 0 0 90 1 1"), [20.0, 10.0]);
    check(&facing(1, 0, 0, "a 0 0 -90 1 1"), [-30.0, -20.0]);
    // 10 cos 30 + 30 sin 30 = 23.66025, and 10 sin 30 - 30 cos 30 = -20.98076.
    check(&facing(0, 1, 0, "a 1 1 30 2 1"), [12.83013, -19.98076]);
}

#[test]
fn paraxial_ties_go_to_z_then_x() {
    for (x, y, z) in [(1, 0, 1), (0, -1, 1), (1, 1, -1)] {
        check(&facing(x, y, z, "a 0 0 0 1 1"), [10.0, -20.0]);
    }
    check(&facing(-1, 1, 0, "a 0 0 0 1 1"), [20.0, -30.0]);
    check(&facing(100, 101, 0, "a 0 0 0 1 1"), [10.0, -30.0]);
}

#[test]
fn ufo_terrain_is_projected_from_above() {
    check(&facing(1, 0, 0, "tex_nature/a 0 0 0 1 1 262144 0 0"), [10.0, -20.0]);
    check(&facing(1, 0, 0, "e1u1/a 0 0 0 1 1 262144 0 0"), [20.0, -30.0]);
}

#[test]
fn valve_axes_are_taken_as_they_are() {
    check(&facing(0, 0, 1, "a [ 2 1 0 5 ] [ 0 0 -1 7 ] 45 -4 0"), [-5.0, -23.0]);
}

#[test]
fn brush_def() {
    let matrix = "( ( 0.5 0.25 1 ) ( 0 -0.1 2 ) ) a 0 0 0";
    // The point is at (20, 10), (20, -10), (20, -30), (-20, -30), (-10, -30) and (20, -18) on the face's own axes.
    check(&facing(0, 0, 1, matrix), [13.5, 1.0]);
    check(&facing(0, 0, -1, matrix), [8.5, 3.0]);
    check(&facing(1, 0, 0, matrix), [3.5, 5.0]);
    check(&facing(-1, 0, 0, matrix), [-16.5, 5.0]);
    check(&facing(0, 1, 0, matrix), [-11.5, 5.0]);
    check(&facing(4, 0, 3, matrix), [6.5, 3.8]);
    check(&facing(0, 0, 1, "( ( 0 0 1 ) ( 0 0 2 ) ) a"), [1.0, 2.0]);
}

#[test]
fn quark_points_fix_the_texture() {
    let side = "( 2 4 30 ) ( 2 36 30 ) ( 66 4 30 ) a 9 9 9 9 9";
    check(&format!("{side} //TX1"), [16.0, -64.0]);
    check(&format!("{side} //TX2"), [64.0, -16.0]);
}
