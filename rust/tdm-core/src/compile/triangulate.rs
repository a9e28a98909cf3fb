//! Splitting a mesh face into the same triangles that the editor draws.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

/// A corner that turns no more than this is not convex.
const LEAST_TURN: f64 = 1e-12;
/// A point this far outside an ear's edge still blocks the ear.
const EAR_MARGIN: f64 = 1e-9;

/// Calls `emit` with counter-clockwise triangles, as positions in `corners`.
pub fn mesh_face(corners: impl ExactSizeIterator<Item = DVec3>, normal: DVec3, mut emit: impl FnMut([u32; 3])) {
    if corners.len() == 3 {
        return emit([0, 1, 2]);
    }
    let right = (if normal.y.abs() < 0.9 { DVec3::Y } else { DVec3::X }).cross(normal).normalize();
    let up = normal.cross(right);
    let points: SmallVec<[DVec2; 8]> = corners.map(|corner| DVec2::new(corner.dot(right), corner.dot(up))).collect();
    match points[..] {
        [a, b, c, d] if [[a, b, c], [b, c, d], [c, d, a], [d, a, b]].iter().all(|&corner| turn(corner) > 0.0) => {
            let first_is_shorter = a.distance_squared(c) <= b.distance_squared(d);
            (if first_is_shorter { [[0, 1, 2], [0, 2, 3]] } else { [[0, 1, 3], [1, 2, 3]] }).into_iter().for_each(emit)
        }
        _ => clip_ears(&points, emit),
    }
}

fn turn([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a)
}

fn clip_ears(points: &[DVec2], mut emit: impl FnMut([u32; 3])) {
    let count = points.len();
    let mut next: Vec<usize> = (1..count).chain([0]).collect();
    let mut previous: Vec<usize> = [count - 1].into_iter().chain(0..count - 1).collect();
    let mut emit = |triangle: [usize; 3]| emit(triangle.map(|index| index as u32));
    let mut blockers: Vec<usize> = (0..count).collect();
    let mut work_left = (256 * count).min(1 << 22) as isize;
    let mut head = 0;
    for remaining in (4..=count).rev() {
        let around = |corner: usize| [previous[corner], corner, next[corner]].map(|index| points[index]);
        blockers.retain(|&corner| next[previous[corner]] == corner && turn(around(corner)) <= LEAST_TURN);
        let is_ear = |&corner: &usize| {
            let [a, b, c] = around(corner);
            let holds = |point: DVec2| {
                ![a, b, c].contains(&point)
                    && [[a, b, point], [b, c, point], [c, a, point]].iter().all(|&edge| turn(edge) >= -EAR_MARGIN)
            };
            work_left -= 1;
            turn([a, b, c]) > LEAST_TURN && work_left > 0 && {
                work_left -= blockers.len() as isize;
                !blockers.iter().any(|&other| holds(points[other]))
            }
        };
        let Some(ear) = std::iter::successors(Some(head), |&corner| Some(next[corner])).take(remaining).find(is_ear)
        else {
            break;
        };
        let (before, after) = (previous[ear], next[ear]);
        emit([before, ear, after]);
        (next[before], previous[after]) = (after, before);
        head = if head == ear { after } else { head };
    }
    let mut corner = next[head];
    while next[corner] != head {
        emit([head, corner, next[corner]]);
        corner = next[corner];
    }
}
