//! The empty stretches of a chart's box. Smaller charts go there, so an L or a ring wastes little and needs no seam.

use glam::{UVec2, Vec2};

use super::PADDING;
use super::pack::Rect;

const ROWS: usize = 32;
/// Texels below which a search does not pay.
const LEAST_AREA: u32 = 16;
const MOST_VACANCIES: usize = 24;

/// Disjoint rectangles of a cell that the triangles and their padding leave free. `spare` is the area of the chart's
/// box that its triangles do not cover.
pub fn find(size: UVec2, spare: f32, triangles: impl Iterator<Item = [Vec2; 3]>) -> Vec<Rect> {
    if spare < 2.0 * LEAST_AREA as f32 {
        return Vec::new();
    }
    // A coarse grid, with a bit for each free square.
    let step = UVec2::new(size.x.div_ceil(u64::BITS), size.y.div_ceil(ROWS as u32));
    let mut rows = [bits(0, size.x.div_ceil(step.x)); ROWS];
    let rows = &mut rows[..size.y.div_ceil(step.y) as usize];
    let pitch = step.as_vec2();
    for triangle @ [a, b, c] in triangles {
        let columns =
            |left: f32, right: f32| bits(((left - PADDING) / pitch.x) as u32, ((right + PADDING) / pitch.x) as u32 + 1);
        let reach = columns(a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x));
        let first = ((a.y.min(b.y).min(c.y) - PADDING) / pitch.y) as usize;
        let end = ((a.y.max(b.y).max(c.y) + PADDING) / pitch.y).ceil() as usize;
        for (index, row) in rows.iter_mut().enumerate().take(end).skip(first).filter(|(_, row)| **row & reach != 0) {
            let top = index as f32 * pitch.y;
            let (left, right) = span(triangle, top - PADDING, top + pitch.y + PADDING);
            *row &= !columns(left, right);
        }
    }
    let take_largest = || {
        let (from, to) = largest(rows)?;
        rows[from.y as usize..to.y as usize].iter_mut().for_each(|row| *row &= !bits(from.x, to.x));
        let rect = Rect { corner: from * step, size: (to * step).min(size) - from * step };
        (rect.size.element_product() >= LEAST_AREA).then_some(rect)
    };
    std::iter::from_fn(take_largest).take(MOST_VACANCIES).collect()
}

fn bits(from: u32, to: u32) -> u64 {
    u64::MAX.unbounded_shl(from) & !u64::MAX.unbounded_shl(to)
}

/// How far a triangle reaches left and right between two heights.
fn span([a, b, c]: [Vec2; 3], top: f32, bottom: f32) -> (f32, f32) {
    let (mut left, mut right) = (f32::MAX, f32::MIN);
    let mut reach = |x: f32| (left, right) = (left.min(x), right.max(x));
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if (top..=bottom).contains(&from.y) {
            reach(from.x);
        }
        for y in [top, bottom].into_iter().filter(|&y| (from.y < y) != (to.y < y)) {
            reach(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
        }
    }
    (left, right)
}

/// The corners of the largest rectangle of set bits.
fn largest(rows: &[u64]) -> Option<(UVec2, UVec2)> {
    let (mut best, mut best_area) = (None, 0);
    // A rectangle that could grow up or down is not the largest.
    for top in (0..rows.len()).filter(|&top| top == 0 || rows[top] & !rows[top - 1] != 0) {
        let mut common = u64::MAX;
        for (bottom, row) in (top as u32 + 1..).zip(&rows[top..]) {
            common &= row;
            if common == 0 {
                break;
            }
            if rows.get(bottom as usize).is_some_and(|next| common & !next == 0) {
                continue;
            }
            let mut runs = common;
            while runs != 0 {
                let left = runs.trailing_zeros();
                let right = left + (runs >> left).trailing_ones();
                runs &= u64::MAX.unbounded_shl(right);
                let area = (right - left) * (bottom - top as u32);
                if area > best_area {
                    (best, best_area) = (Some((UVec2::new(left, top as u32), UVec2::new(right, bottom))), area);
                }
            }
        }
    }
    best
}
