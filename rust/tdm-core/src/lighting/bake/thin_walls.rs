//! Splits a plane where a thin wall stands on it. In one chart, the filter would blend the texels of the wall's two
//! sides, and light would seem to leak under it.

use glam::{DVec3, Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cancel;
use crate::geom::{Aabb, Bvh, Sets};

/// A gap of at least this many texels keeps its two sides apart by itself.
const THIN: f32 = 3.5;
/// Light goes round a hole that is no longer than this many texels, such as a post leaves.
const POST: f32 = 4.5;
/// The texels beyond a triangle's edges that are lit for it. Beside a cut, the filter's whole reach must match.
const MARGINS: [f32; 2] = [1.0, 2.0];

/// A counter-clockwise triangle, in texels.
pub struct Facet {
    pub corners: [Vec2; 3],
    /// The facet beyond the side that starts at each corner.
    pub neighbours: [Option<usize>; 3],
}

/// The parts of a plane, as lists of facets with their margins. No part has facets on both sides of a thin wall.
pub fn split(facets: &[Facet]) -> Vec<Vec<(usize, f32)>> {
    // A convex outline has no two sides that face each other, and the smallest other one has three triangles.
    let rivals = if facets.len() < 3 { Vec::new() } else { rivals(facets) };
    if rivals.is_empty() {
        return vec![(0..facets.len()).map(|facet| (facet, MARGINS[0])).collect()];
    }
    let (mut part_of, mut parts) = (vec![None; facets.len()], Vec::<Vec<usize>>::new());
    for seed in 0..facets.len() {
        if part_of[seed].is_some() {
            continue;
        }
        cancel::check();
        let (number, mut part, mut visited) = (Some(parts.len()), vec![seed], 0);
        part_of[seed] = number;
        while let Some(&facet) = part.get(visited) {
            for next in facets[facet].neighbours.into_iter().flatten() {
                if part_of[next].is_none() && rivals[next].iter().all(|&rival| part_of[rival] != number) {
                    part_of[next] = number;
                    part.push(next);
                }
            }
            visited += 1;
        }
        parts.push(part);
    }
    let is_at_cut =
        |facet: usize| facets[facet].neighbours.iter().flatten().any(|&next| part_of[next] != part_of[facet]);
    let with_margin = |facet: usize| (facet, MARGINS[usize::from(is_at_cut(facet))]);
    parts.into_iter().map(|part| part.into_iter().map(with_margin).collect()).collect()
}

/// For each facet, those across a thin wall from it. Empty if there is no such wall.
fn rivals(facets: &[Facet]) -> Vec<SmallVec<[usize; 4]>> {
    let mut numbers = FxHashMap::default();
    let mut number = |corner: Vec2| {
        let next = numbers.len();
        *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert(next)
    };
    let vertices = Vec::from_iter(facets.iter().map(|facet| facet.corners.map(&mut number)));
    let (mut loops, mut sides) = (Sets::new(numbers.len()), Vec::new());
    for (facet, vertices) in facets.iter().zip(&vertices) {
        for start in (0..3).filter(|&start| facet.neighbours[start].is_none()) {
            let ends = [start, (start + 1) % 3];
            loops.join(vertices[ends[0]] as u32, vertices[ends[1]] as u32);
            sides.push((ends.map(|end| facet.corners[end]), ends.map(|end| vertices[end])));
        }
    }
    let mut extents = vec![(Vec2::MAX, Vec2::MIN); numbers.len()];
    for &([start, _], [vertex, _]) in &sides {
        let (min, max) = &mut extents[loops.find(vertex as u32) as usize];
        (*min, *max) = (min.min(start), max.max(start));
    }
    sides.retain(|&(_, [vertex, _])| {
        let (min, max) = extents[loops.find(vertex as u32) as usize];
        (max - min).max_element() > POST
    });

    let bounds = |ends: [Vec2; 2]| Aabb::around(ends.map(|end| DVec3::from(end.extend(0.0))));
    let (tree, mut pairs) = (Bvh::new(sides.iter().map(|&(ends, _)| bounds(ends))), Vec::new());
    for (index, &(ends, vertices)) in sides.iter().enumerate() {
        tree.near(bounds(ends).grown(THIN.into()), |other| {
            pairs
                .extend((other > index && face_each_other(ends, sides[other].0)).then_some((vertices, sides[other].1)));
        });
    }
    if pairs.is_empty() {
        return Vec::new();
    }
    let mut fans = vec![SmallVec::<[usize; 6]>::new(); numbers.len()];
    (0..facets.len()).for_each(|facet| vertices[facet].iter().for_each(|&vertex| fans[vertex].push(facet)));
    let mut rivals = vec![SmallVec::new(); facets.len()];
    for (one, other) in pairs {
        cancel::check();
        // A facet at the end of the wall touches both of its sides, and can go with either.
        let only = |own: [usize; 2], far: [usize; 2]| {
            let touching = own.into_iter().flat_map(|vertex| fans[vertex].iter().copied());
            SmallVec::<[usize; 12]>::from_iter(
                touching.filter(|&facet| !vertices[facet].iter().any(|vertex| far.contains(vertex))),
            )
        };
        let (these, those) = (only(one, other), only(other, one));
        these.iter().for_each(|&facet| rivals[facet].extend_from_slice(&those));
        those.iter().for_each(|&facet| rivals[facet].extend_from_slice(&these));
    }
    rivals
}

/// Whether two sides of an outline look at each other across a thin gap.
fn face_each_other(one: [Vec2; 2], other: [Vec2; 2]) -> bool {
    let (along, length) = (one[1] - one[0]).normalize_and_length();
    if along.dot((other[1] - other[0]).normalize_or_zero()) > -0.7 {
        return false;
    }
    // The other side, in the space where this one runs along X and its outside is at positive Y.
    let [end, start] = other.map(|point| Vec2::new(along.dot(point - one[0]), -along.perp_dot(point - one[0])));
    let (from, to) = (start.x.max(0.0), end.x.min(length));
    let gap = |x: f32| start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x);
    from < to && gap(from).min(gap(to)) < THIN && gap(from).max(gap(to)) > 0.0
}
