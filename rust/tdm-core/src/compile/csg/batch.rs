//! Carving the faces of a run of members.

use glam::{DVec3, IVec3};
use smallvec::{SmallVec, smallvec};

use super::budget::Cost;
use super::carve::{Carver, inner_bounds};
use super::hulls::{Hull, Hulls, Side, Subject};
use super::pieces::{Edge, Piece, Stop, Uses};
use super::rules::{Case, Nature};
use super::sheets::Sheet;
use crate::cancel;
use crate::geom::Aabb;
use crate::geom::exact::tolerance::COPLANAR;
use crate::geom::exact::{Line, Polygon};
use crate::geom::numbering::Numbered;

/// Numbering a batch only shortens the lists that are numbered as a whole, so its tables stay small enough for the cache.
const PIECES_REMEMBERED: usize = 2048;

/// What is left of some members, with vertices and lines numbered among themselves.
pub struct Batch<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub edges: Vec<Edge>,
    /// The name of each vertex.
    pub points: Vec<IVec3>,
    pub positions: Vec<DVec3>,
    pub lines: Vec<Line>,
    /// For each member, the facets that pieces stand in for.
    pub replaced: Vec<SmallVec<[bool; 16]>>,
}

/// Makes one batch after another.
pub struct Batcher<'h, 'a> {
    hulls: &'h Hulls<'a>,
    find_void: bool,
    limit: Cost,
    /// Whether pieces are only counted.
    is_trial: bool,
    carver: Carver<'h, 'a>,
    /// The hulls that touch the face being carved.
    near: Vec<&'h Hull<'a>>,
    pieces: Vec<Piece<'a>>,
    corners: Vec<Corner>,
    replaced: Vec<SmallVec<[bool; 16]>>,
    points: Numbered<IVec3>,
    lines: Numbered<Line>,
}

struct Corner {
    position: DVec3,
    point: IVec3,
    line: Line,
}

impl<'h, 'a> Batcher<'h, 'a> {
    pub fn new(hulls: &'h Hulls<'a>, find_void: bool) -> Self {
        let (carver, near, pieces, corners, replaced, points, lines) = Default::default();
        Self {
            hulls,
            find_void,
            limit: Cost::ANY,
            is_trial: false,
            carver,
            near,
            pieces,
            corners,
            replaced,
            points,
            lines,
        }
    }

    /// All that was carved since the last batch.
    pub fn finish(&mut self) -> Batch<'a> {
        let (mut edges, mut positions) = (Vec::with_capacity(self.corners.len()), Vec::new());
        let mut vertices = Vec::with_capacity(self.corners.len());
        for (index, piece) in self.pieces.iter().enumerate() {
            if index % PIECES_REMEMBERED == 0 {
                self.points.forget();
                self.lines.forget();
            }
            let (start, end) = (piece.corners.start as usize, piece.corners.end as usize);
            for corner in &self.corners[start..end] {
                vertices.push(self.points.number(corner.point));
                if self.points.items.len() > positions.len() {
                    positions.push(corner.position);
                }
            }
            edges.extend((start..end).map(|from| {
                let (to, line) = (if from + 1 == end { start } else { from + 1 }, self.corners[from].line);
                let stop = |corner: usize| Stop::new(self.corners[corner].point[line.axis()], vertices[corner]);
                Edge { line: self.lines.number(line), from: stop(from), to: stop(to) }
            }));
        }
        self.corners.clear();
        let (pieces, replaced) = (self.pieces.drain(..).collect(), std::mem::take(&mut self.replaced));
        let (points, lines) = (self.points.items.drain(..).collect(), self.lines.items.drain(..).collect());
        Batch { pieces, edges, points, positions, lines, replaced }
    }

    /// Adds a member that keeps all its faces.
    pub fn skip(&mut self, member: usize) {
        self.replaced.push(smallvec![false; self.hulls.members[member].solid.facets.len()]);
    }

    /// What [`Batcher::carve`] would cost. It adds nothing.
    pub fn measure(&mut self, member: usize, limit: Cost) -> Cost {
        self.is_trial = true;
        let cost = self.carve(member, limit);
        self.is_trial = false;
        self.replaced.pop();
        cost
    }

    /// Adds a member, and gives what that cost. Past `limit` it gives up, and the batch is of no use.
    pub fn carve(&mut self, member: usize, limit: Cost) -> Cost {
        self.limit = limit;
        let facets = self.hulls.members[member].solid.facets.len();
        match &self.hulls.subjects[member] {
            Subject::Brush(polygons) => {
                self.replaced.push(smallvec![true; facets]);
                self.carve_brush(self.hulls.of(member).expect("a convex brush has a hull"), polygons);
            }
            Subject::Sheets { nature, sheets } => {
                self.skip(member);
                let by_facet: Vec<&[Sheet]> = sheets.chunk_by(|a, b| a.facet == b.facet).collect();
                for stretch in by_facet.chunks(32) {
                    if !self.carver.spent.fits(limit) {
                        break;
                    }
                    let corners = stretch.iter().copied().flatten().flat_map(|sheet| sheet.corners);
                    let neighbours = self.neighbours(member, Aabb::around(corners).grown(COPLANAR));
                    stretch.iter().for_each(|sheets| self.carve_sheets(member, *nature, sheets, &neighbours));
                }
            }
        }
        std::mem::take(&mut self.carver.spent)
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
        self.narrow(neighbours, Aabb::around(corners()).grown(COPLANAR));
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

    fn neighbours(&mut self, member: usize, bounds: Aabb) -> Vec<&'h Hull<'a>> {
        let found = self.hulls.near(member, bounds);
        self.carver.spent.work += 4 * found.len();
        found
    }

    fn narrow(&mut self, neighbours: &[&'h Hull<'a>], bounds: Aabb) {
        cancel::check();
        self.near.clear();
        self.near.extend(neighbours.iter().filter(|hull| hull.bounds.touches(bounds)));
        self.carver.spent.work += neighbours.len();
    }

    /// Keeps what the near hulls leave of a face, and says whether they took any.
    fn carve_face(&mut self, face: &Polygon<'a>, case: &Case, uses: Uses) -> bool {
        let is_cut = self.carver.carve(face, &self.near, case, self.limit);
        if self.is_trial || !self.carver.spent.fits(self.limit) {
            return is_cut;
        }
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
            let corners = start as u32..self.corners.len() as u32;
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
