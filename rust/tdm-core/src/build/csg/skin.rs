//! From pieces to a welded, triangulated surface.

use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Region;
use super::merge::{self, Outline};
use super::pieces::{Piece, Pieces};
use super::stitch::{Boundary, Repairs, Stations};
use super::triangulate::{self, Triangles};

/// A repair can expose another sliver. Any left after this many rounds stay: the surface is closed either way.
const REPAIR_ROUNDS: usize = 8;

/// A connected, flat part of the surface.
pub struct Patch<'a> {
    pub first: &'a Piece<'a>,
    boundary: Boundary,
    pub triangles: Triangles,
}

/// The surface of `chosen` with the member that each region belongs to. Pieces with the same `key` may merge.
pub fn regions<'a, K: Hash + Eq + Send>(
    pieces: &Pieces,
    chosen: Vec<&'a Piece<'a>>,
    key: impl Fn(&Piece) -> K + Sync,
    smallest: f64,
) -> Vec<(usize, Region)> {
    let region = |Patch { first, triangles: Triangles { vertices, triangles, .. }, .. }| {
        let positions = vertices.iter().map(|&vertex| pieces.positions[vertex as usize]).collect();
        (first.member, Region { facet: first.facet, chunk: first.chunk, positions, triangles })
    };
    patches(pieces, chosen, key, smallest).into_par_iter().with_min_len(512).map(region).collect()
}

/// Like [`regions`], with vertices left as their numbers.
pub fn patches<'a, K: Hash + Eq + Send>(
    pieces: &Pieces,
    chosen: Vec<&'a Piece<'a>>,
    key: impl Fn(&Piece) -> K + Sync,
    smallest: f64,
) -> Vec<Patch<'a>> {
    let outlines = outlines(pieces, chosen, key);
    let mut repairs = Repairs::default();
    let stations = Stations::new(&outlines, &pieces.positions, smallest, &mut repairs);
    let fill = |piece: &Piece, boundary: &Boundary| {
        triangulate::fill(boundary, piece.plane.direction(), &pieces.positions, smallest)
    };
    let mut patches: Vec<Patch> = (outlines.par_iter().enumerate().with_min_len(64))
        .map(|(index, outline)| {
            let mut boundary = stations.boundary(index, outline);
            repairs.apply(&mut boundary);
            Patch { first: outline.first, triangles: fill(outline.first, &boundary), boundary }
        })
        .collect();
    for _ in 0..REPAIR_ROUNDS {
        let mut repairs = Repairs::default();
        patches.iter().flat_map(|patch| &patch.triangles.wanted).for_each(|&repair| repairs.add(repair));
        if repairs.is_empty() {
            break;
        }
        patches.par_iter_mut().with_min_len(256).for_each(|patch| {
            if repairs.apply(&mut patch.boundary) {
                patch.triangles = fill(patch.first, &patch.boundary);
            }
        });
    }
    patches.retain(|patch| !patch.triangles.triangles.is_empty());
    patches
}

fn outlines<'a, K: Hash + Eq + Send>(
    pieces: &Pieces,
    chosen: Vec<&'a Piece<'a>>,
    key: impl Fn(&Piece) -> K + Sync,
) -> Vec<Outline<'a>> {
    let keys: Vec<K> = chosen.par_iter().with_min_len(512).map(|piece| key(piece)).collect();
    let mut groups = FxHashMap::with_capacity_and_hasher(keys.len() / 2, Default::default());
    let mut order: Vec<(u32, u32)> =
        (keys.iter().zip(0..)).map(|(key, index)| (*groups.entry(key).or_insert(index), index)).collect();
    order.sort_unstable();
    let merge = |(mut outlines, mut group): (Vec<Outline<'a>>, Vec<&'a Piece<'a>>), members: &[(u32, u32)]| {
        group.clear();
        group.extend(members.iter().map(|&(_, index)| chosen[index as usize]));
        merge::outlines(&group, pieces, &mut outlines);
        (outlines, group)
    };
    order
        .par_chunk_by(|a, b| a.0 == b.0)
        .fold(Default::default, merge)
        .flat_map_iter(|(outlines, _)| outlines)
        .collect()
}
