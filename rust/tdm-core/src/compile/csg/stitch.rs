//! Making neighbouring outlines share their vertices.
//!
//! Every change here is made to all the outlines that use an edge or a vertex, so none can open the surface.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::merge::Outline;
use super::pieces::{Edge, Stop};
use crate::cancel;

const ENDS_PER_TASK: usize = 8192;

/// Directed edges between numbered vertices that form closed loops.
pub type Boundary = SmallVec<[[u32; 2]; 8]>;

/// The corners of all outlines, ordered along their lines. An edge passes through those between its ends.
pub struct Stations {
    ends: Vec<End>,
    /// For each slot, where in `ends` it went.
    places: Vec<AtomicU32>,
    /// For each outline.
    first_slots: Vec<u32>,
}

/// One end of an edge.
#[derive(Clone, Copy)]
struct End {
    line: u32,
    stop: Stop,
    /// Counts the ends outline by outline and edge by edge.
    slot: u32,
}

impl Stations {
    /// Lines hold few stops each, so counting them into buckets beats a general sort.
    pub fn new(outlines: &[Outline]) -> Self {
        let (mut first_slots, mut count, mut last) = (Vec::with_capacity(outlines.len()), 0, 0);
        for Outline { edges, .. } in outlines {
            first_slots.push(count);
            count += 2 * edges.len() as u32;
            last = edges.iter().map(|edge| edge.line).fold(last, u32::max);
        }
        let shift = (last / count.max(1)).checked_ilog2().unwrap_or(0);
        let (edges, bucket) = (
            || outlines.iter().inspect(|_| cancel::check()).flat_map(|outline| &outline.edges[..]),
            |line| (line >> shift) as usize,
        );
        let mut next = vec![0u32; bucket(last) + 1];
        edges().for_each(|edge| next[bucket(edge.line)] += 2);
        next.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        let mut ends = vec![End { line: 0, stop: Stop::new(0, 0), slot: 0 }; count as usize];
        edges().fold(0, |slot, &Edge { line, from, to }| {
            let at = next[bucket(line)] as usize;
            (ends[at], ends[at + 1]) = (End { line, stop: from, slot }, End { line, stop: to, slot: slot + 1 });
            next[bucket(line)] += 2;
            slot + 2
        });
        let buckets = ends.par_chunk_by_mut(|a, b| bucket(a.line) == bucket(b.line));
        buckets.for_each(|ends| ends.sort_unstable_by_key(|end| end.stop.along(end.line)));
        cancel::check();
        let places: Vec<AtomicU32> = (0..count).map(|_| AtomicU32::new(0)).collect();
        let place = |(at, end): (usize, &End)| places[end.slot as usize].store(at as u32, Relaxed);
        ends.par_iter().enumerate().with_min_len(ENDS_PER_TASK).for_each(place);
        Self { ends, places, first_slots }
    }

    /// The welds of the neighbours on a line that are under `smallest` apart.
    pub fn crowded(&self, positions: &[DVec3], smallest: f64) -> Repairs {
        let too_close = |pair: &[End]| {
            let [a, b] = [pair[0].stop.vertex(), pair[1].stop.vertex()];
            let is_close = || positions[a as usize].distance_squared(positions[b as usize]) < smallest * smallest;
            ((a != b) & (pair[0].line == pair[1].line) && is_close()).then_some(Repair::Weld(a, b))
        };
        Repairs::new(self.ends.par_windows(2).with_min_len(ENDS_PER_TASK).filter_map(too_close).collect::<Vec<_>>())
    }

    /// The boundary of the outline at `index`, with no T-junction.
    pub fn boundary(&self, index: usize, outline: &Outline) -> Boundary {
        let mut boundary = Boundary::with_capacity(outline.edges.len());
        for [from, to] in &self.places[self.first_slots[index] as usize..].as_chunks().0[..outline.edges.len()] {
            let (from, to, first) = (from.load(Relaxed) as usize, to.load(Relaxed) as usize, boundary.len());
            for pair in self.ends[from.min(to)..=from.max(to)].windows(2).filter(|pair| pair[0].stop != pair[1].stop) {
                boundary.push([pair[0].stop.vertex(), pair[1].stop.vertex()]);
            }
            if from > to {
                boundary[first..].as_flattened_mut().reverse();
            }
        }
        boundary
    }
}

/// A change that removes a feature too small to keep.
#[derive(Debug, Clone, Copy)]
pub enum Repair {
    Weld(u32, u32),
    /// The edge bends to pass through a vertex that almost lies on it.
    Split {
        edge: [u32; 2],
        through: u32,
    },
}

/// A round of repairs.
#[derive(Default)]
pub struct Repairs {
    /// From a vertex to a lower one that replaces it.
    welds: FxHashMap<u32, u32>,
    splits: FxHashMap<[u32; 2], u32>,
}

impl Repairs {
    pub fn new(wanted: impl IntoIterator<Item = Repair>) -> Self {
        let mut repairs = Self::default();
        for repair in wanted {
            match repair {
                Repair::Weld(a, b) => repairs.weld(a, b),
                Repair::Split { edge: [a, b], through } => {
                    _ = repairs.splits.entry([a.min(b), a.max(b)]).or_insert(through)
                }
            }
        }
        repairs
    }

    pub fn is_empty(&self) -> bool {
        self.welds.is_empty() && self.splits.is_empty()
    }

    /// Makes the repairs in one boundary, and says whether that changed it.
    pub fn apply(&self, boundary: &mut Boundary) -> bool {
        let split = |[a, b]: [u32; 2]| self.splits.get(&[a.min(b), a.max(b)]);
        if self.is_empty() || !boundary.iter().any(|&edge| self.welds.contains_key(&edge[0]) || split(edge).is_some()) {
            return false;
        }
        let halves = |&[a, b]: &[u32; 2]| {
            let through = split([a, b]).copied().unwrap_or(a);
            [[a, through], [through, b]].map(|edge| edge.map(|vertex| self.survivor(vertex)))
        };
        *boundary = without_doubles(boundary.iter().flat_map(halves));
        true
    }

    fn weld(&mut self, a: u32, b: u32) {
        let (a, b) = (self.survivor(a), self.survivor(b));
        if a != b {
            self.welds.insert(a.max(b), a.min(b));
        }
    }

    fn survivor(&self, mut vertex: u32) -> u32 {
        while let Some(&lower) = self.welds.get(&vertex) {
            vertex = lower;
        }
        vertex
    }
}

/// An edge that runs both ways, or from a vertex to itself, bounds nothing.
pub fn without_doubles(edges: impl Iterator<Item = [u32; 2]>) -> Boundary {
    let mut counts: Vec<([u32; 2], i32)> =
        edges.map(|[from, to]| ([from.min(to), from.max(to)], to.cmp(&from) as i32)).collect();
    counts.sort_unstable();
    let net = |same: &[([u32; 2], i32)]| {
        let ([low, high], count) = (same[0].0, same.iter().map(|(_, count)| count).sum::<i32>());
        std::iter::repeat_n(if count > 0 { [low, high] } else { [high, low] }, count.unsigned_abs() as usize)
    };
    counts.chunk_by(|a, b| a.0 == b.0).flat_map(net).collect()
}
