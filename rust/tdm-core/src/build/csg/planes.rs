//! Giving faces that were meant to be coplanar one and the same exact plane.

use glam::{DVec3, DVec4, IVec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Member;
use crate::build::geometry::{Bounds, Facet, Form, Solid};
use crate::exact::Plane;
use crate::exact::tolerance::COPLANAR;

/// Faces more than about 2 degrees apart are never coplanar, however small they are.
const LEAST_COSINE: f64 = 0.9995;
/// Planes are looked up by normal and distance in cells of this size, and filed in all cells within the margin.
const CELL: DVec4 = DVec4::new(1.0 / 32.0, 1.0 / 32.0, 1.0 / 32.0, 16.0);
const MARGIN: DVec4 = DVec4::new(1e-3, 1e-3, 1e-3, 2.0);
/// How many planes one cell lists, which bounds the work for each face.
const PLANES_PER_CELL: usize = 256;

/// The plane of each facet of each member. A mesh's facet has none if it is bent.
pub struct Planes {
    planes: Vec<Option<Plane>>,
    /// Where each member's start.
    starts: Vec<usize>,
}

/// A face that is not on a whole coordinate.
struct Loose<'a> {
    slot: usize,
    solid: &'a Solid<'a>,
    facet: &'a Facet<'a>,
}

impl Planes {
    pub fn new(members: &[Member]) -> Self {
        let facets = members.iter().flat_map(|member| member.solid.facets.iter().map(|facet| (member.solid, facet)));
        let facets: Vec<(&Solid, &Facet)> = facets.collect();
        let mut planes: Vec<Option<Plane>> =
            facets.par_iter().with_min_len(1024).map(|(solid, facet)| on_whole_coordinate(solid, facet)).collect();
        let mut loose: Vec<Loose> = (facets.iter().enumerate())
            .filter(|&(slot, (solid, facet))| {
                planes[slot].is_none() && (solid.form == Form::Brush || is_flat(solid, facet))
            })
            .map(|(slot, &(solid, facet))| Loose { slot, solid, facet })
            .collect();
        // The plane of a large face is known best. Sorting by the area's exponent alone is enough, and quicker.
        loose.sort_by_cached_key(|face| !(face.facet.area.to_bits() >> 52) as u16);

        let (leaders, followed) = cluster(&loose);
        let exact: Vec<Option<Plane>> =
            leaders.par_iter().with_min_len(256).map(|&(normal, point)| Plane::new(normal, point)).collect();
        for (face, (leader, flipped)) in loose.iter().zip(followed) {
            planes[face.slot] = exact[leader].map(|plane| if flipped { plane.flipped() } else { plane });
        }
        let ends = members.iter().scan(0, |end, member| {
            *end += member.solid.facets.len();
            Some(*end)
        });
        Self { planes, starts: [0].into_iter().chain(ends).collect() }
    }

    /// By the index of the member's facets.
    pub fn of(&self, member: usize) -> &[Option<Plane>] {
        &self.planes[self.starts[member]..self.starts[member + 1]]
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
fn cluster(faces: &[Loose]) -> (Vec<Leader>, Vec<(usize, bool)>) {
    // The shift puts round values in the middle of their cells, and makes truncation round down.
    let cell = |place: DVec4| (place / CELL + 1_000_000.5).as_ivec4();
    let mut leaders: Vec<Leader> = Vec::new();
    let mut filed: FxHashMap<IVec4, SmallVec<[u32; 4]>> = FxHashMap::default();
    filed.reserve(faces.len());
    let followed = faces.iter().map(|&Loose { solid, facet, .. }| {
        let point = solid.corners(facet).sum::<DVec3>() / facet.face.indices.len() as f64;
        let place = facet.normal.extend(facet.normal.dot(point));
        for (flipped, sign) in [(false, 1.0), (true, -1.0)] {
            let holds = |&&leader: &&u32| {
                let (normal, point) = leaders[leader as usize];
                normal.dot(facet.normal) * sign >= LEAST_COSINE
                    && solid.corners(facet).all(|corner| normal.dot(corner - point).abs() <= COPLANAR)
            };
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
        leaders.push((straightened(solid, facet), point));
        (leaders.len() - 1, false)
    });
    let followed = followed.collect();
    (leaders, followed)
}

/// The face's normal, or the axis that it is at right angles to within the tolerance.
fn straightened(solid: &Solid, facet: &Facet) -> DVec3 {
    let axis = facet.normal.abs().max_position();
    let is_axial =
        facet.normal[axis].abs() >= LEAST_COSINE && Bounds::around(solid.corners(facet)).size()[axis] <= COPLANAR;
    if is_axial { DVec3::AXES[axis] * facet.normal[axis].signum() } else { facet.normal }
}
