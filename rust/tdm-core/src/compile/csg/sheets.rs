//! The triangles of meshes, which can be cut by brushes and can cover faces in their own plane.

use std::sync::OnceLock;

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Member;
use super::hulls::{Hull, Side, Subject, bounds_of};
use super::planes::Planes;
use crate::cancel;
use crate::compile::solid::{Form, Solid};
use crate::geom::exact::{Plane, Polygon, tolerance};
use crate::map::Role;

/// One drawn triangle.
pub struct Sheet {
    pub facet: u32,
    pub corners: [DVec3; 3],
    /// Its facet's plane, unless that is bent.
    shared_plane: Option<Plane>,
    /// Its own plane and those of its edges. Few triangles come near enough to a brush to need them.
    exact: OnceLock<Option<Box<[Plane; 4]>>>,
}

/// The triangles of `solid` in the order of its facets. Displacements and decals have none: nothing cuts them.
pub fn of(solid: &Solid, planes: &[Option<Plane>]) -> Vec<Sheet> {
    let mut sheets = Vec::new();
    let facets = (0..).zip(&solid.facets).filter(|(_, facet)| facet.face.traits.role == Role::Drawn);
    for (index, facet) in facets.filter(|_| solid.form != Form::Displaced && !solid.is_decal()) {
        cancel::check();
        let shared_plane = planes[index as usize].filter(|_| solid.form != Form::Brush);
        solid.triangulate(facet, |triangle| {
            let corners = triangle.map(|corner| solid.vertices[facet.face.indices[corner as usize] as usize]);
            sheets.push(Sheet { facet: index, corners, shared_plane, exact: OnceLock::new() });
        });
    }
    sheets
}

impl Sheet {
    /// None if it is too thin to have well-defined edges.
    pub fn polygon(&self) -> Option<Polygon<'_>> {
        let [plane, edges @ ..] = &**self.exact.get_or_init(|| self.planes().map(Box::new)).as_ref()?;
        Some(Polygon::new(plane, &edges.each_ref()))
    }

    fn planes(&self) -> Option<[Plane; 4]> {
        let [a, b, c] = self.corners;
        let (normal, longest) = ((b - a).cross(c - a), a.distance(b).max(b.distance(c)).max(c.distance(a)));
        let plane = self.shared_plane.or_else(|| Plane::new(normal, a))?;
        let height = normal.dot(plane.direction().normalize()) / longest;
        let axis = plane.direction().abs().max_position();
        let up = DVec3::AXES[axis] * plane.direction()[axis].signum();
        let edge = |from: DVec3, to: DVec3| Plane::new((to - from).cross(up), from.midpoint(to));
        (height >= tolerance::smallest_feature(longest)).then_some([plane, edge(a, b)?, edge(b, c)?, edge(c, a)?])
    }
}

/// The triangles of a union's meshes.
pub struct Sheets {
    /// For each member, made when it turns out to be no convex brush.
    pub by_member: Vec<OnceLock<Vec<Sheet>>>,
    pub covers: Vec<Cover>,
}

impl Sheets {
    pub fn new(members: &[Member], planes: &Planes) -> Self {
        Self { by_member: members.iter().map(|_| OnceLock::new()).collect(), covers: covers(members, planes) }
    }
}

/// The planes of one triangle that shares its plane with another member.
pub struct Cover {
    member: usize,
    facet: u32,
    planes: [Plane; 4],
}

/// The triangles that may cover a face of another member, which is rare.
fn covers(members: &[Member], planes: &Planes) -> Vec<Cover> {
    let is_mesh = |member: usize| matches!(members[member].solid.form, Form::Mesh { .. });
    let of_members = |wanted: bool| {
        let chosen = (0..members.len()).filter(move |&member| is_mesh(member) == wanted);
        chosen.flat_map(|member| planes.of(member).iter().flatten().map(move |plane| (member, plane.bits())))
    };
    let mut sole_user: FxHashMap<_, Option<usize>> = FxHashMap::default();
    for (member, plane) in of_members(true) {
        cancel::check();
        sole_user.entry(plane).or_insert(Some(member)).take_if(|user| *user != member);
    }
    if !sole_user.is_empty() {
        of_members(false).for_each(|(_, plane)| _ = sole_user.get_mut(&plane).map(Option::take));
    }
    let is_shared = |plane: &Plane| sole_user[&plane.bits()].is_none();
    let meshes =
        (0..members.len()).filter(|&member| is_mesh(member) && planes.of(member).iter().flatten().any(is_shared));
    let of_mesh = |member: usize| {
        let sheets = of(members[member].solid, planes.of(member))
            .into_iter()
            .filter(|sheet| sheet.shared_plane.as_ref().is_some_and(is_shared));
        sheets.filter_map(move |sheet| Some(Cover { member, facet: sheet.facet, planes: sheet.planes()? }))
    };
    meshes.flat_map(of_mesh).collect()
}

impl Cover {
    /// A hull that buries nothing, and so acts only on faces in its own plane.
    pub fn hull(&self, subjects: &[Subject]) -> Option<Hull<'_>> {
        let Subject::Sheets { nature, .. } = subjects[self.member] else { return None };
        let [plane, edges @ ..] = &self.planes;
        let rim = edges.iter().map(|plane| Side::new(plane, None));
        let sides: SmallVec<_> = [Side::new(plane, Some(self.facet))].into_iter().chain(rim).collect();
        let bounds = bounds_of(&[Polygon::new(plane, &edges.each_ref())]);
        Some(Hull::new(self.member, nature.flattened(), bounds, sides))
    }
}
