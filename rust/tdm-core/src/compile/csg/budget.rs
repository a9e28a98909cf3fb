//! What carving may cost, and which members are left whole where it would cost more.
//!
//! Every choice here rests on counts alone, so it is the same on any number of threads.

use std::ops::{Add, Div, Sub};

use rayon::prelude::*;

use super::Member;
use super::batch::Batcher;
use super::hulls::Hulls;
use crate::cancel::Cancellable;
use crate::limits;

/// Members with more neighbours than this all take their turn together.
const MOST_NEIGHBOURS: usize = 4 * limits::CSG_NEIGHBOURS;

/// The time and the memory that carving takes.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// In tests of two boxes.
    pub work: usize,
    /// What is left of the faces that were cut.
    pub pieces: usize,
}

impl Cost {
    pub const ANY: Self = Self { work: usize::MAX, pieces: usize::MAX };

    /// A part, from 0 to 1, of what the members of a union may spend beyond their own allowances.
    pub fn reserve(part: f64) -> Self {
        let scaled = |whole: usize| (whole as f64 * part) as usize;
        Self { work: scaled(limits::CSG_WORK), pieces: scaled(limits::CSG_PIECES) }
    }

    /// What a member may spend, whatever the others do.
    pub fn allowance(member: &Member) -> Self {
        let faces = member.solid.facets.len();
        Self { work: faces * limits::CSG_WORK_PER_FACE, pieces: faces * limits::CSG_PIECES_PER_FACE }
    }

    pub fn fits(self, limit: Self) -> bool {
        self.work <= limit.work && self.pieces <= limit.pieces
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { work: self.work + other.work, pieces: self.pieces + other.pieces }
    }
}

/// It stops at nothing left.
impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { work: self.work.saturating_sub(other.work), pieces: self.pieces.saturating_sub(other.pieces) }
    }
}

impl Div<usize> for Cost {
    type Output = Self;

    fn div(self, parts: usize) -> Self {
        Self { work: self.work / parts, pieces: self.pieces / parts }
    }
}

/// A limit that a member has passed, so that it keeps all its faces. It still hides those of others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excess {
    Neighbours,
    Work,
    Pieces,
}

/// For each member, whether it can be told without carving it that it passes a limit.
pub fn piled(hulls: &Hulls) -> Vec<Option<Excess>> {
    let members = (0..hulls.members.len()).into_par_iter().with_min_len(1024).cancellable();
    members.map(|member| hulls.is_piled(member).then_some(Excess::Neighbours)).collect()
}

/// Marks in `skipped` the members that cost more than their share, so that the others fit together.
///
/// Those with few neighbours go first. What they leave is then there for the floor that they all stand on.
pub fn ration(hulls: &Hulls, find_void: bool, mut reserve: Cost, skipped: &mut [Option<Excess>]) {
    let wanted = (0..skipped.len()).into_par_iter().filter(|&member| skipped[member].is_none()).cancellable();
    let mut turns: Vec<(u32, usize)> =
        wanted.map(|member| (hulls.count_near(member, MOST_NEIGHBOURS).max(1).ilog2(), member)).collect();
    turns.sort_unstable();
    let allowance = |member: usize| Cost::allowance(&hulls.members[member]);
    for turn in turns.chunk_by(|a, b| a.0 == b.0) {
        let mut waiting: Vec<usize> = turn.iter().map(|&(_, member)| member).collect();
        while let count @ 1.. = waiting.len() {
            // Work that comes to nothing is spent all the same, so half is held back for later turns.
            let share = Cost { work: reserve.work / 2, ..reserve } / count;
            let measure = |batcher: &mut Batcher, &member: &usize| batcher.measure(member, allowance(member) + share);
            let costs: Vec<Cost> =
                waiting.par_iter().cancellable().map_init(|| Batcher::new(hulls, find_void), measure).collect();
            for (&member, cost) in waiting.iter().zip(costs) {
                let limit = allowance(member) + share;
                if cost.fits(limit) {
                    (reserve, skipped[member]) = (reserve + allowance(member) - cost, None);
                } else {
                    reserve.work = reserve.work.saturating_sub(cost.work.min(share.work));
                    skipped[member] = Some(if cost.work > limit.work { Excess::Work } else { Excess::Pieces });
                }
            }
            // Another try pays only if far fewer share the reserve.
            waiting.retain(|&member| skipped[member].is_some());
            if waiting.len() * 2 > count {
                break;
            }
        }
    }
}
