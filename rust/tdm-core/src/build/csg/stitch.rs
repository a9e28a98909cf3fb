//! Making neighbouring outlines share their vertices.
//!
//! Every change here is made to all the outlines that use an edge or a vertex, so none can open the surface.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::merge::Outline;
use super::pieces::Stop;

/// Directed edges between numbered vertices that form closed loops.
pub type Boundary = SmallVec<[[u32; 2]; 8]>;

/// The corners of all outlines, ordered along their lines. An edge passes through those between its ends.
pub struct Stations {
    vertices: Vec<u32>,
    /// Where in `vertices` each edge starts and ends, outline by outline.
    ends: Vec<[u32; 2]>,
    first_edge: Vec<usize>,
}

impl Stations {
    /// Neighbours on a line that are under `smallest` apart are welded in `repairs`.
    pub fn new(outlines: &[Outline], positions: &[DVec3], smallest: f64, repairs: &mut Repairs) -> Self {
        let mut first_edge = Vec::with_capacity(outlines.len());
        let mut ends: Vec<(u32, u32, Stop)> =
            Vec::with_capacity(outlines.iter().map(|outline| outline.edges.len() * 2).sum());
        for outline in outlines {
            first_edge.push(ends.len() / 2);
            for edge in &outline.edges {
                let slot = ends.len() as u32;
                ends.extend([(edge.line, slot, edge.from), (edge.line, slot + 1, edge.to)]);
            }
        }
        let mut stations =
            Self { vertices: Vec::with_capacity(ends.len() / 2), ends: vec![[0; 2]; ends.len() / 2], first_edge };
        let mut last: Option<(u32, Stop)> = None;
        for (line, slot, stop) in sorted_along_lines(ends) {
            if last != Some((line, stop)) {
                if let Some((_, before)) = last.filter(|(last_line, _)| *last_line == line)
                    && positions[before.vertex() as usize].distance_squared(positions[stop.vertex() as usize])
                        < smallest * smallest
                {
                    repairs.weld(before.vertex(), stop.vertex());
                }
                stations.vertices.push(stop.vertex());
                last = Some((line, stop));
            }
            stations.ends[slot as usize / 2][slot as usize % 2] = stations.vertices.len() as u32 - 1;
        }
        stations
    }

    /// The boundary of the outline at `index`, with no T-junction.
    pub fn boundary(&self, index: usize, outline: &Outline) -> Boundary {
        let mut boundary = Boundary::new();
        for &[from, to] in &self.ends[self.first_edge[index]..][..outline.edges.len()] {
            let steps = self.vertices[from.min(to) as usize..=from.max(to) as usize].windows(2);
            match from < to {
                true => boundary.extend(steps.map(|step| [step[0], step[1]])),
                false => boundary.extend(steps.rev().map(|step| [step[1], step[0]])),
            }
        }
        boundary
    }
}

/// Lines are numbered densely and hold few stops each, so counting them into place beats a general sort.
fn sorted_along_lines(mut ends: Vec<(u32, u32, Stop)>) -> Vec<(u32, u32, Stop)> {
    let lines = ends.iter().map(|end| end.0 as usize + 1).max().unwrap_or(0);
    if lines > ends.len() * 4 {
        ends.sort_unstable_by_key(|&(line, _, stop)| (line, stop));
        return ends;
    }
    let mut next = vec![0u32; lines];
    ends.iter().for_each(|end| next[end.0 as usize] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut sorted = ends.clone();
    for end in ends {
        sorted[next[end.0 as usize] as usize] = end;
        next[end.0 as usize] += 1;
    }
    sorted.par_chunk_by_mut(|a, b| a.0 == b.0).for_each(|line| line.sort_unstable_by_key(|end| end.2));
    sorted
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
    pub fn add(&mut self, repair: Repair) {
        match repair {
            Repair::Weld(a, b) => self.weld(a, b),
            Repair::Split { edge: [a, b], through } => _ = self.splits.entry([a.min(b), a.max(b)]).or_insert(through),
        }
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
