//! Carving every face, and numbering the corners and lines of what is left.

use std::hash::Hash;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, IVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::TooMuchWork;
use super::carve::{Carver, inner_bounds};
use super::hulls::{Hull, Hulls, Side, Subject};
use super::rules::{Case, Nature};
use super::sheets::Sheet;
use crate::build::geometry::Bounds;
use crate::exact::tolerance::COPLANAR;
use crate::exact::{Line, Plane, Polygon};
use crate::limits;

bitflags::bitflags! {
    /// The surfaces that a piece is part of.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub struct Uses: u8 {
        const DRAWN = 1;
        const COLLIDING = 2;
        /// The walls that keep the void out.
        const SEALING = 4;
    }
}

/// A convex part of a face.
pub struct Piece<'a> {
    pub member: usize,
    pub facet: usize,
    pub plane: &'a Plane,
    pub chunk: u32,
    pub uses: Uses,
    corners: Range<usize>,
}

/// The edge from one numbered vertex to another, on a numbered line.
#[derive(Clone, Copy)]
pub struct Edge {
    pub line: u32,
    pub from: Stop,
    pub to: Stop,
}

/// A vertex on a line. Stops are ordered along their line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stop(u64);

impl Stop {
    pub fn vertex(self) -> u32 {
        self.0 as u32
    }
}

/// All the pieces of a union.
pub struct Pieces<'a> {
    pub all: Vec<Piece<'a>>,
    edges: Vec<Edge>,
    /// By vertex number.
    pub positions: Vec<DVec3>,
    /// For each member, the facets that pieces stand in for.
    pub replaced: Vec<SmallVec<[bool; 16]>>,
}

#[derive(Clone, Copy)]
struct Corner {
    position: DVec3,
    point: IVec3,
    line: Line,
}

impl<'a> Pieces<'a> {
    pub fn carve(hulls: &Hulls<'a>, find_void: bool) -> Result<Self, TooMuchWork> {
        let faces: usize = hulls.members.iter().map(|member| member.solid.facets.len()).sum();
        let (limit, spent) = (limits::CSG_WORK + limits::CSG_WORK_PER_FACE * faces, AtomicUsize::new(0));
        let carve = |(first, subjects): (usize, &[Subject<'a>])| {
            let mut batch = Batch {
                hulls,
                find_void,
                work_limit: 0,
                carver: Carver::default(),
                near: Vec::new(),
                pieces: Vec::new(),
                corners: Vec::new(),
                replaced: Vec::new(),
            };
            for (member, subject) in (first * BATCH..).zip(subjects) {
                batch.work_limit = limit.checked_sub(spent.load(Ordering::Relaxed))?;
                batch.carve(member, subject);
                spent.fetch_add(std::mem::take(&mut batch.carver.work), Ordering::Relaxed);
            }
            Some((batch.pieces, batch.corners, batch.replaced))
        };
        let batches: Option<Vec<_>> = hulls.subjects.par_chunks(BATCH).enumerate().map(carve).collect();
        let batches = batches.filter(|_| spent.into_inner() <= limit).ok_or(TooMuchWork)?;

        let corners = || batches.iter().flat_map(|(_, corners, _)| corners);
        let count = batches.iter().map(|(_, corners, _)| corners.len()).sum();
        let mut positions = Vec::with_capacity(count / 3);
        let (vertices, lines) = rayon::join(
            || number(corners(), count, |corner| corner.point, |corner| positions.push(corner.position)),
            || number(corners(), count, |corner| corner.line, |_| ()),
        );
        let mut pieces = Self { all: Vec::new(), edges: Vec::with_capacity(count), positions, replaced: Vec::new() };
        for (batch, corners, replaced) in batches {
            let first = pieces.edges.len();
            for piece in batch {
                let stop = |corner: usize, line: Line| {
                    let along = corners[corner].point[line.axis()].cast_unsigned() ^ 1 << 31;
                    Stop(u64::from(along) << 32 | u64::from(vertices[first + corner]))
                };
                let Range { start, end } = piece.corners;
                pieces.edges.extend((start..end).map(|from| {
                    let (to, line) = (if from + 1 == end { start } else { from + 1 }, corners[from].line);
                    Edge { line: lines[first + from], from: stop(from, line), to: stop(to, line) }
                }));
                pieces.all.push(Piece { corners: first + start..first + end, ..piece });
            }
            pieces.replaced.extend(replaced);
        }
        Ok(pieces)
    }

    pub fn with(&self, uses: Uses) -> Vec<&Piece<'a>> {
        self.all.iter().filter(|piece| piece.uses.contains(uses)).collect()
    }

    pub fn edges_of(&self, piece: &Piece) -> &[Edge] {
        &self.edges[piece.corners.clone()]
    }

    /// Takes the pieces at these indices out of the drawn surface.
    pub fn stop_drawing(&mut self, indices: &[usize]) {
        indices.iter().for_each(|&index| self.all[index].uses.remove(Uses::DRAWN));
    }
}

/// For each item the number of its key, counted in the order that keys first appear.
fn number<T: Copy, K: Hash + Eq>(
    items: impl Iterator<Item = T>,
    count: usize,
    key: impl Fn(T) -> K,
    mut on_new: impl FnMut(T),
) -> Vec<u32> {
    let mut known = FxHashMap::with_capacity_and_hasher(count / 3, Default::default());
    let mut numbers = Vec::with_capacity(count);
    numbers.extend(items.map(|item| {
        let next = known.len() as u32;
        *known.entry(key(item)).or_insert_with(|| {
            on_new(item);
            next
        })
    }));
    numbers
}

/// Members that one task carves.
const BATCH: usize = 32;

struct Batch<'h, 'a> {
    hulls: &'h Hulls<'a>,
    find_void: bool,
    work_limit: usize,
    carver: Carver<'h, 'a>,
    /// The hulls that touch the face being carved.
    near: Vec<&'h Hull<'a>>,
    pieces: Vec<Piece<'a>>,
    corners: Vec<Corner>,
    replaced: Vec<SmallVec<[bool; 16]>>,
}

impl<'h, 'a> Batch<'h, 'a> {
    fn carve(&mut self, member: usize, subject: &Subject<'a>) {
        let facets = self.hulls.members[member].solid.facets.len();
        match subject {
            Subject::Brush(polygons) => {
                self.replaced.push(smallvec![true; facets]);
                self.carve_brush(self.hulls.of(member).expect("a convex brush has a hull"), polygons);
            }
            Subject::Sheets { nature, sheets } => {
                self.replaced.push(smallvec![false; facets]);
                let by_facet: Vec<&[Sheet]> = sheets.chunk_by(|a, b| a.facet == b.facet).collect();
                for stretch in by_facet.chunks(32) {
                    let corners = stretch.iter().copied().flatten().flat_map(|sheet| sheet.corners);
                    let neighbours = self.neighbours(member, Bounds::around(corners).grown(COPLANAR));
                    stretch.iter().for_each(|sheets| self.carve_sheets(member, *nature, sheets, &neighbours));
                }
            }
        }
    }

    fn carve_brush(&mut self, hull: &Hull, polygons: &[Polygon<'a>]) {
        let (member, nature) = (hull.member, hull.nature);
        let neighbours = self.neighbours(member, hull.bounds);
        for (facet, polygon) in hull.sides.iter().filter_map(|side| side.facet).zip(polygons) {
            let mut uses = nature.uses(&self.hulls.members[member].solid.facets[facet as usize], self.find_void);
            self.narrow(if uses.is_empty() { &[] } else { &neighbours }, inner_bounds(polygon));
            let once_for_all = nature.is_plain() && self.near.iter().all(|other| other.nature == nature);
            while let Some(purpose) = uses.iter().next() {
                let case = self.case(member, facet, nature, purpose);
                let served = if once_for_all || self.near.is_empty() { uses } else { purpose };
                self.carve_face(polygon, &case, served);
                uses.remove(served);
            }
        }
    }

    /// Carves the triangles of one facet, which stays as it is unless some part of it is hidden.
    fn carve_sheets(&mut self, member: usize, nature: Nature, sheets: &'a [Sheet], neighbours: &[&'h Hull<'a>]) {
        let case = self.case(member, sheets[0].facet, nature, Uses::DRAWN);
        let corners = || sheets.iter().flat_map(|sheet| sheet.corners);
        self.narrow(neighbours, Bounds::around(corners()).grown(COPLANAR));
        let is_clear_of = |side: &Side| {
            let heights = corners().map(|corner| side.plane.height(corner) * side.per_length);
            heights.clone().all(|height| height >= -COPLANAR) && heights.clone().any(|height| height > COPLANAR)
        };
        self.near.retain(|hull| !hull.sides.iter().any(is_clear_of));
        let (before, mut changed) = ((self.pieces.len(), self.corners.len()), false);
        for polygon in sheets.iter().filter(|_| !self.near.is_empty()).filter_map(Sheet::polygon).collect::<Vec<_>>() {
            changed |= self.carve_face(&polygon, &case, Uses::DRAWN);
        }
        if changed {
            self.replaced.last_mut().expect("it was pushed for this member")[case.facet] = true;
        } else {
            self.pieces.truncate(before.0);
            self.corners.truncate(before.1);
        }
    }

    fn case(&self, member: usize, facet: u32, nature: Nature, purpose: Uses) -> Case<'h, 'a> {
        Case { hulls: self.hulls, member, facet: facet as usize, nature, purpose, find_void: self.find_void }
    }

    fn neighbours(&mut self, member: usize, bounds: Bounds) -> Vec<&'h Hull<'a>> {
        let found = self.hulls.near(member, bounds);
        self.carver.work += 4 * found.len();
        found
    }

    fn narrow(&mut self, neighbours: &[&'h Hull<'a>], bounds: Bounds) {
        self.near.clear();
        self.near.extend(neighbours.iter().filter(|hull| hull.bounds.touches(bounds)));
        self.carver.work += neighbours.len();
    }

    /// Keeps what the near hulls leave of a face, and says whether they took any.
    fn carve_face(&mut self, face: &Polygon<'a>, case: &Case, uses: Uses) -> bool {
        let is_cut = self.carver.carve(face, &self.near, case, self.work_limit);
        let (grid, visible) = (self.hulls.members[case.member].grid, std::mem::take(&mut self.carver.visible));
        for polygon in if is_cut { &visible } else { std::slice::from_ref(face) } {
            match uses.contains(Uses::DRAWN).then(|| grid.chunk_holding(polygon)) {
                Some(None) => {
                    self.keep(polygon, case, uses - Uses::DRAWN, 0);
                    grid.split(polygon.clone(), &mut |part, chunk| self.keep(&part, case, Uses::DRAWN, chunk));
                }
                chunk => self.keep(polygon, case, uses, chunk.flatten().unwrap_or(0)),
            }
        }
        self.carver.visible = visible;
        is_cut
    }

    fn keep(&mut self, polygon: &Polygon<'a>, case: &Case, uses: Uses, chunk: u32) {
        if !uses.is_empty() {
            let start = self.corners.len();
            self.corners.extend(polygon.positions().enumerate().map(|(index, position)| {
                let (point, line) = polygon.names(index);
                Corner { position, point, line }
            }));
            let corners = start..self.corners.len();
            self.pieces.push(Piece {
                member: case.member,
                facet: case.facet,
                plane: polygon.plane,
                chunk,
                uses,
                corners,
            });
        }
    }
}
