//! Giving faces that were meant to be coplanar one and the same exact plane.

use glam::{DVec3, DVec4, IVec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Member;
use crate::cancel::{self, Cancellable};
use crate::compile::solid::{Facet, Form, Solid};
use crate::geom::Aabb;
use crate::geom::exact::Plane;
use crate::geom::exact::tolerance::COPLANAR;

/// Faces more than about 2 degrees apart are never coplanar, however small they are.
const LEAST_COSINE: f64 = 0.9995;
/// Planes are looked up by normal and distance in cells of this size, and filed in all cells within the margin.
const CELL: DVec4 = DVec4::new(1.0 / 32.0, 1.0 / 32.0, 1.0 / 32.0, 16.0);
const MARGIN: DVec4 = DVec4::new(1e-3, 1e-3, 1e-3, 2.0);
/// How many planes one cell lists, which bounds the work for each face.
const PLANES_PER_CELL: usize = 256;
/// How far rounding its normal moves the plane of a long face.
const ROUNDING: f64 = 1e-5;

/// The plane of each facet of each member. A mesh's facet has none if it is bent.
pub struct Planes(Vec<Vec<Option<Plane>>>);

/// A face that is not on a whole coordinate.
struct Loose<'a> {
    member: u32,
    index: u32,
    solid: &'a Solid<'a>,
    facet: &'a Facet<'a>,
    normal: DVec3,
    /// Its middle.
    point: DVec3,
    /// The normal that it gives to a plane of its own.
    straightened: DVec3,
}

impl Planes {
    /// With `pinned`, a plane passes exactly through a corner that its face has on the grid. Many that fan out from one
    /// edge then meet in it, where rounding would leave each brush a hair inside all the others.
    pub fn new(members: &[Member], pinned: bool) -> Self {
        let whole = |Member { solid, .. }: &Member| {
            solid.facets.iter().map(|facet| on_whole_coordinate(solid, facet)).collect()
        };
        let mut planes: Vec<Vec<Option<Plane>>> =
            members.par_iter().with_min_len(128).cancellable().map(whole).collect();
        let loose_of = |(member, planes): (usize, &Vec<Option<Plane>>)| {
            let solid = members[member].solid;
            let facets = (0..).zip(&solid.facets).zip(planes).filter(|(_, plane)| plane.is_none());
            let flat = facets.filter(|((_, facet), _)| solid.form == Form::Brush || is_flat(solid, facet));
            let loose = |((index, facet), _): ((u32, _), _)| Loose::new(member as u32, index, solid, facet);
            flat.map(loose).collect::<SmallVec<[_; 6]>>()
        };
        let loose: Vec<Loose> =
            planes.par_iter().enumerate().with_min_len(128).cancellable().flat_map_iter(loose_of).collect();
        let mut loose: Vec<&Loose> = loose.iter().collect();
        // The plane of a large face is known best. Sorting by the area's exponent alone is enough, and quicker.
        loose.par_sort_by_cached_key(|face| !(face.facet.area.to_bits() >> 52) as u16);

        let (leaders, followed) = cluster(&loose, pinned);
        let exact: Vec<Option<Plane>> = leaders
            .par_iter()
            .with_min_len(256)
            .cancellable()
            .map(|&(normal, point)| Plane::new(normal, point))
            .collect();
        for (face, (leader, flipped)) in loose.iter().zip(followed) {
            planes[face.member as usize][face.index as usize] =
                exact[leader].map(|plane| if flipped { plane.flipped() } else { plane });
        }
        Self(planes)
    }

    /// By the index of the member's facets.
    pub fn of(&self, member: usize) -> &[Option<Plane>] {
        &self.0[member]
    }
}

impl<'a> Loose<'a> {
    fn new(member: u32, index: u32, solid: &'a Solid<'a>, facet: &'a Facet<'a>) -> Self {
        let point = solid.corners(facet).sum::<DVec3>() / facet.face.indices.len() as f64;
        Self { member, index, solid, facet, normal: facet.normal, point, straightened: straightened(solid, facet) }
    }

    /// A corner on the grid that its plane passes through, but for rounding.
    fn pin(&self) -> Option<DVec3> {
        let is_on_plane = |corner: DVec3| self.straightened.dot(corner - self.point).abs() <= ROUNDING;
        self.solid.corners(self.facet).find(|&corner| corner == corner.round() && is_on_plane(corner))
    }

    fn lies_on(&self, (normal, point): Leader, sign: f64) -> bool {
        let is_near = |corner: DVec3| normal.dot(corner - point).abs() <= COPLANAR;
        normal.dot(self.normal) * sign >= LEAST_COSINE
            && is_near(self.point)
            && self.solid.corners(self.facet).all(is_near)
    }
}

fn on_whole_coordinate(solid: &Solid, facet: &Facet) -> Option<Plane> {
    let axis = facet.normal.abs().max_position();
    let mut corners = (facet.normal[axis].abs() >= LEAST_COSINE).then(|| solid.corners(facet))?.peekable();
    let first = corners.peek()?[axis];
    let whole = (first + 0.5f64.copysign(first)) as i64 as f64;
    corners.all(|corner| (corner[axis] - whole).abs() <= COPLANAR).then(|| {
        let plane = Plane::across(DVec3::AXES[axis], whole);
        if facet.normal[axis] > 0.0 { plane } else { plane.flipped() }
    })
}

fn is_flat(solid: &Solid, facet: &Facet) -> bool {
    let first = solid.vertices[facet.face.indices[0] as usize];
    solid.corners(facet).all(|corner| facet.normal.dot(corner - first).abs() <= COPLANAR)
}

/// A unit normal and a point.
type Leader = (DVec3, DVec3);

/// The distinct planes, and for each face which it takes and whether it faces the other way.
fn cluster(faces: &[&Loose], pinned: bool) -> (Vec<Leader>, Vec<(usize, bool)>) {
    // The shift puts round values in the middle of their cells, and makes truncation round down.
    let cell = |place: DVec4| (place / CELL + 1_000_000.5).as_ivec4();
    let mut leaders: Vec<Leader> = Vec::new();
    let mut filed: FxHashMap<IVec4, SmallVec<[u32; 4]>> = FxHashMap::default();
    filed.reserve(faces.len());
    let followed = faces.iter().map(|face| {
        cancel::check();
        let place = face.normal.extend(face.normal.dot(face.point));
        for (flipped, sign) in [(false, 1.0), (true, -1.0)] {
            let holds = |&&leader: &&u32| face.lies_on(leaders[leader as usize], sign);
            if let Some(&leader) = filed.get(&cell(place * sign)).and_then(|listed| listed.iter().find(holds)) {
                return (leader as usize, flipped);
            }
        }
        let (low, high) = (cell(place - MARGIN), cell(place + MARGIN));
        let spans = low.cmplt(high).bitmask();
        for corner in (0..16).filter(|corner| corner & !spans == 0) {
            let listed =
                filed.entry(low + IVec4::from([0, 1, 2, 3].map(|bit| (corner >> bit & 1) as i32))).or_default();
            if listed.len() < PLANES_PER_CELL {
                listed.push(leaders.len() as u32);
            }
        }
        leaders.push((face.straightened, pinned.then(|| face.pin()).flatten().unwrap_or(face.point)));
        (leaders.len() - 1, false)
    });
    let followed = followed.collect();
    (leaders, followed)
}

/// The face's normal, or the axis that it is at right angles to within the tolerance.
fn straightened(solid: &Solid, facet: &Facet) -> DVec3 {
    let axis = facet.normal.abs().max_position();
    let is_axial =
        facet.normal[axis].abs() >= LEAST_COSINE && Aabb::around(solid.corners(facet)).size()[axis] <= COPLANAR;
    if is_axial { DVec3::AXES[axis] * facet.normal[axis].signum() } else { facet.normal }
}
