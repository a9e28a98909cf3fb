//! Members as exact convex solids.

use std::sync::OnceLock;

use glam::{BVec3, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Member;
use super::crowd::Crowd;
use super::planes::Planes;
use super::rules::Nature;
use super::sheets::{self, Sheet, Sheets};
use super::sieve::Sieve;
use crate::cancel::Cancellable;
use crate::compile::solid::{Facet, Form, Solid};
use crate::expand::looks::Looks;
use crate::geom::exact::tolerance::CONVEX;
use crate::geom::exact::{self, Plane, Polygon};
use crate::geom::{Aabb, Bvh};

/// A mesh with more faces than this is not tested for being a convex solid.
const MOST_MESH_FACES: usize = 512;

/// Most planes of a hull with more sides than this miss any one face, so they are not just taken in order.
const MANY_SIDES: usize = 16;
/// That pays once such hulls have this many sides in all.
const MANY_ROUND_SIDES: usize = 1000;

/// How far past its stored corners a solid may reach once its planes are exact. At a sharp edge that is the most.
const DRIFT: f64 = 0.5;

/// Something convex that may hide faces: a brush, a closed convex mesh, or one flat triangle of a mesh.
pub struct Hull<'a> {
    pub member: usize,
    pub nature: Nature,
    pub bounds: Aabb,
    /// It is what lies behind all of these.
    pub sides: SmallVec<[Side<'a>; 6]>,
    /// Whether it has so many sides that they are picked from.
    pub is_round: bool,
    sieve: OnceLock<Box<Sieve>>,
}

impl<'a> Hull<'a> {
    pub fn new(member: usize, nature: Nature, bounds: Aabb, sides: SmallVec<[Side<'a>; 6]>) -> Self {
        Self { member, nature, bounds, sides, is_round: false, sieve: OnceLock::new() }
    }

    pub fn sieve(&self) -> &Sieve {
        self.sieve
            .get_or_init(|| Box::new(if self.is_round { Sieve::of_box(self.bounds) } else { Sieve::new(&self.sides) }))
    }
}

/// One plane of a hull.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub plane: &'a Plane,
    /// The member's facet on this plane. The rim of a triangle has none.
    pub facet: Option<u32>,
    /// Turns the plane's heights into map units.
    pub per_length: f64,
}

impl<'a> Side<'a> {
    pub fn new(plane: &'a Plane, facet: Option<u32>) -> Self {
        Self { plane, facet, per_length: plane.direction().length_recip() }
    }
}

/// The hulls of a union, and the faces that they may hide.
pub struct Hulls<'a> {
    pub members: &'a [Member<'a>],
    pub looks: &'a Looks,
    /// For each member, its hull if it is a convex solid.
    solids: Vec<Option<Hull<'a>>>,
    by_member: Bvh,
    /// Only in a dense union.
    crowd: Option<Crowd>,
    covers: Vec<Hull<'a>>,
    by_cover: Bvh,
    /// For each member.
    pub subjects: Vec<Subject<'a>>,
}

/// The faces of one member.
pub enum Subject<'a> {
    /// The polygon of each side of its hull.
    Brush(Vec<Polygon<'a>>),
    /// A mesh, or a brush that is not convex.
    Sheets { nature: Nature, sheets: &'a [Sheet] },
}

impl<'a> Hulls<'a> {
    pub fn new(
        members: &'a [Member<'a>],
        planes: &'a Planes,
        stored: &'a Sheets,
        by_member: Bvh,
        is_dense: bool,
        looks: &'a Looks,
    ) -> Self {
        let convex = |(index, member): (usize, &Member)| {
            let nature = Nature::new(member, looks);
            match convex_hull(index, nature, member.solid, planes.of(index)) {
                Some((hull, polygons)) if member.solid.form == Form::Brush => (Some(hull), Subject::Brush(polygons)),
                mesh => {
                    let sheets = stored.by_member[index].get_or_init(|| sheets::of(member.solid, planes.of(index)));
                    (mesh.map(|(hull, _)| hull), Subject::Sheets { nature, sheets })
                }
            }
        };
        let (mut solids, subjects): (Vec<Option<Hull>>, Vec<_>) =
            members.par_iter().enumerate().with_min_len(32).with_max_len(128).cancellable().map(convex).unzip();
        let round: Vec<&mut Hull> = solids.iter_mut().flatten().filter(|hull| hull.sides.len() > MANY_SIDES).collect();
        if round.iter().map(|hull| hull.sides.len()).sum::<usize>() >= MANY_ROUND_SIDES {
            round.into_iter().for_each(|hull| hull.is_round = true);
        }
        let covers: Vec<Hull> = stored.covers.iter().filter_map(|cover| cover.hull(&subjects)).collect();
        Self {
            members,
            looks,
            crowd: is_dense.then(|| Crowd::new(&solids, &subjects, &by_member)),
            solids,
            by_member,
            by_cover: Bvh::new(covers.iter().map(|hull| hull.bounds)),
            covers,
            subjects,
        }
    }

    pub fn of(&self, member: usize) -> Option<&Hull<'a>> {
        self.solids[member].as_ref()
    }

    /// The hulls of other members that may touch `bounds`.
    pub fn near(&self, member: usize, bounds: Aabb) -> Vec<&Hull<'a>> {
        let mut found = Vec::with_capacity(32);
        let add = |other| found.extend(self.of(other).filter(|_| other != member));
        match self.crowd.as_ref().and_then(|crowd| crowd.near(member, bounds)) {
            Some(others) => others.into_iter().for_each(add),
            None => self.by_member.near(bounds, add),
        }
        self.by_cover
            .near(bounds, |cover| found.extend(Some(&self.covers[cover]).filter(|hull| hull.member != member)));
        found
    }

    /// How many boxes that of a member touches, counting no further than `most`.
    pub fn count_near(&self, member: usize, most: usize) -> usize {
        self.by_member.count(self.members[member].solid.bounds, most)
    }

    pub fn is_piled(&self, member: usize) -> bool {
        self.crowd.as_ref().zip(self.of(member)).is_some_and(|(crowd, hull)| crowd.is_piled(hull))
    }

    pub fn is_brush(&self, member: usize) -> bool {
        matches!(self.subjects[member], Subject::Brush(_))
    }
}

/// Finds members by where their hulls can be, before those are made.
pub fn index_of(members: &[Member]) -> Bvh {
    Bvh::new(members.iter().map(|member| member.solid.bounds.grown(DRIFT)))
}

/// The box around polygons. Each side is either exact or moved out by more than its rounding.
pub fn bounds_of(polygons: &[Polygon]) -> Aabb {
    let (mut bounds, mut is_coarse) = (Aabb::around([]), true);
    for corner in polygons.iter().flat_map(|polygon| &polygon.corners) {
        bounds = bounds.union(Aabb { min: corner.position, max: corner.position });
        is_coarse &= corner.is_coarse();
    }
    let margin = |side: DVec3| {
        DVec3::select(side.cmpeq(side.as_ivec3().as_dvec3()) & BVec3::splat(is_coarse), DVec3::ZERO, DVec3::splat(1e-7))
    };
    Aabb { min: bounds.min - margin(bounds.min), max: bounds.max + margin(bounds.max) }
}

/// The solid behind the planes of `solid`, if that is the shape which its corners describe.
fn convex_hull<'a>(
    member: usize,
    nature: Nature,
    solid: &Solid,
    planes: &'a [Option<Plane>],
) -> Option<(Hull<'a>, Vec<Polygon<'a>>)> {
    let is_candidate = match solid.form {
        Form::Brush => true,
        Form::Displaced => false,
        Form::Mesh { .. } => nature.is_closed_mesh() && solid.facets.len() <= MOST_MESH_FACES,
    };
    let mut sides: SmallVec<[Side; 6]> = is_candidate.then(SmallVec::new)?;
    for ((index, facet), plane) in (0..).zip(&solid.facets).zip(planes) {
        let side = Side::new(plane.as_ref()?, Some(index));
        if solid.vertices.iter().all(|&vertex| side.plane.height(vertex) * side.per_length <= CONVEX) {
            sides.push(side);
        } else if !is_sliver(solid, facet) {
            return None;
        }
    }
    let candidates = std::mem::take(&mut sides);
    let mut polygons = Vec::with_capacity(candidates.len());
    let planes: SmallVec<[&Plane; 16]> = candidates.iter().map(|side| side.plane).collect();
    let found = exact::faces_of(&planes, |index, polygon| {
        sides.push(candidates[index]);
        polygons.push(polygon);
    });
    let bounds = bounds_of(&polygons);
    (found.is_ok() && solid.bounds.grown(DRIFT).contains(bounds))
        .then_some((Hull::new(member, nature, bounds, sides), polygons))
}

/// Whether a face is so narrow that the rounding of its corners may have turned it anywhere.
fn is_sliver(solid: &Solid, facet: &Facet) -> bool {
    facet.area <= CONVEX * Aabb::around(solid.corners(facet)).size().length()
}
