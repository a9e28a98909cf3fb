//! Joining the coplanar pieces that touch into outlines with no needless corner.

use smallvec::SmallVec;

use super::pieces::{Edge, Piece, Pieces, Stop};
use super::sets::Sets;

/// The boundary of a connected set of pieces, holes included, in no order.
pub struct Outline<'a> {
    pub first: &'a Piece<'a>,
    pub edges: SmallVec<[Edge; 4]>,
}

/// Adds the outlines of `group`, whose pieces may all merge with each other.
pub fn outlines<'a>(group: &[&'a Piece<'a>], pieces: &Pieces, outlines: &mut Vec<Outline<'a>>) {
    if let [first] = group {
        return outlines.push(Outline { first, edges: pieces.edges_of(first).into() });
    }
    let mut spans: Vec<Span> = Vec::with_capacity(group.len() * 5);
    for (owner, piece) in (0..).zip(group) {
        spans.extend(
            pieces.edges_of(piece).iter().filter(|edge| edge.from != edge.to).map(|edge| Span::new(edge, owner)),
        );
    }
    spans.sort_unstable_by_key(|span| (span.line, span.low));

    // Pieces whose edges overlap on a line lie on its two sides, and so touch.
    let mut sets = Sets::new(group.len());
    let mut furthest: Option<&Span> = None;
    for span in &spans {
        let overlapped = furthest.filter(|earlier| earlier.line == span.line && earlier.high > span.low);
        overlapped.inspect(|earlier| sets.join(earlier.owner, span.owner));
        furthest = overlapped.filter(|earlier| earlier.high >= span.high).or(Some(span));
    }

    let mut sizes = vec![0u32; group.len()];
    let roots: Vec<u32> = (0..group.len() as u32).map(|owner| sets.find(owner)).collect();
    roots.iter().for_each(|&root| sizes[root as usize] += 1);
    let alone = group.iter().zip(&sizes).filter(|(_, size)| **size == 1);
    outlines.extend(alone.map(|(first, _)| Outline { first, edges: pieces.edges_of(first).into() }));

    // Along each line, count the edges that run forward less those that run back. What does not cancel is boundary.
    let mut steps: Vec<(u32, u32, Stop, i32)> = Vec::with_capacity(spans.len() * 2);
    for span in &spans {
        let root = roots[span.owner as usize];
        if sizes[root as usize] > 1 {
            steps.extend([(root, span.line, span.low, span.sign), (root, span.line, span.high, -span.sign)]);
        }
    }
    steps.sort_unstable_by_key(|&(root, line, stop, _)| (u64::from(root) << 32 | u64::from(line), stop));
    for steps in steps.chunk_by(|a, b| a.0 == b.0) {
        let (mut edges, mut count, mut start) = (SmallVec::new(), 0i32, steps[0].2);
        for at_stop in steps.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)) {
            let ((_, line, stop, _), change) = (at_stop[0], at_stop.iter().map(|step| step.3).sum::<i32>());
            if change != 0 {
                let (from, to) = if count > 0 { (start, stop) } else { (stop, start) };
                edges.extend(std::iter::repeat_n(Edge { line, from, to }, count.unsigned_abs() as usize));
                (count, start) = (count + change, stop);
            }
        }
        outlines.push(Outline { first: group[steps[0].0 as usize], edges });
    }
}

struct Span {
    line: u32,
    low: Stop,
    high: Stop,
    /// 1 if it runs from `low` to `high`, else -1.
    sign: i32,
    owner: u32,
}

impl Span {
    fn new(&Edge { line, from, to }: &Edge, owner: u32) -> Self {
        Self { line, low: from.min(to), high: from.max(to), sign: if from < to { 1 } else { -1 }, owner }
    }
}
