//! Drawing a mesh: smooth normals, stored texture coordinates and shared vertices.

use glam::{DVec2, DVec3, Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::mapping::Mapping;
use super::solid::{Facet, Solid};
use super::soup::{Pen, corner_color};
use crate::scene::Vertex;

/// A part ends after this many triangles, so that a large mesh can still be spread over chunks.
const PART_TRIANGLES: usize = 1024;

/// Draws `facets`, which are some of the mesh's, with one part for each run of one look.
pub fn draw<'a>(solid: &Solid<'a>, mut facets: Vec<&Facet<'a>>, smooth_angle: f32, pen: &mut Pen) {
    let smoother = Smoother::new(solid, smooth_angle);
    facets.sort_by_key(|facet| facet.look);
    let mut shared = FxHashMap::default();
    for (index, facet) in facets.iter().enumerate() {
        let corners: SmallVec<[DVec3; 4]> = solid.corners(facet).collect();
        let mut triangles: SmallVec<[[u32; 3]; 2]> = SmallVec::new();
        solid.triangulate(facet, |triangle| triangles.push(triangle));
        let stored = facet.face.detail.as_ref().map(|detail| &detail.uvs[..]);
        let stored =
            stored.filter(|uvs| uvs.len() == corners.len() && uvs.as_flattened().iter().all(|part| part.is_finite()));
        let through = |uvs: &[[f32; 2]]| {
            triangles.iter().find_map(|triangle| {
                let uv = |index: u32| DVec2::from(uvs[index as usize].map(f64::from));
                Mapping::through(triangle.map(|index| corners[index as usize]), triangle.map(uv))
            })
        };
        let mapping = stored.and_then(through).unwrap_or_else(|| pen.mapping(solid, facet));

        let indices: SmallVec<[u32; 4]> = (facet.face.indices.iter().enumerate())
            .map(|(corner, &vertex_index)| {
                let normal = smoother.as_ref().map_or(facet.normal, |smoother| smoother.normal(vertex_index, facet));
                let mut vertex = pen.vertex(corners[corner], normal, &mapping);
                vertex.uv = stored.map_or(vertex.uv, |uvs| Vec2::from(uvs[corner]));
                vertex.color = corner_color(facet.face, corner).unwrap_or(vertex.color);
                let Vertex { normal, tangent, uv, color, .. } = vertex;
                // Faces that agree on all but a slight turn of the tangent still share the vertex.
                let (along, sign) = tangent.as_tangent();
                let heading = ((along * 2.0).round().as_ivec3(), sign < 0.0);
                let key = (vertex_index, normal, heading, uv.to_array().map(f32::to_bits), color);
                *shared.entry(key).or_insert_with(|| pen.push(vertex))
            })
            .collect();
        triangles.iter().for_each(|triangle| pen.triangle(triangle.map(|corner| indices[corner as usize])));
        if facets.get(index + 1).is_none_or(|next| next.look != facet.look) || pen.open_triangles() >= PART_TRIANGLES {
            pen.close(facet, 0);
            shared.clear();
        }
    }
}

/// Averages the normals of the faces at a vertex that lie within an angle of each other.
struct Smoother<'s, 'a> {
    facets: &'s [Facet<'a>],
    at_vertex: Vec<SmallVec<[u32; 6]>>,
    least_cosine: f64,
}

impl<'s, 'a> Smoother<'s, 'a> {
    /// None if the mesh is flat shaded, or so many faces meet at its vertices that smoothing would take too long.
    fn new(solid: &'s Solid<'a>, angle: f32) -> Option<Self> {
        let mut at_vertex = (angle > 0.0).then(|| vec![SmallVec::new(); solid.vertices.len()])?;
        let corners = || {
            (0u32..)
                .zip(&solid.facets)
                .flat_map(|(index, facet)| facet.face.indices.iter().map(move |&vertex| (index, vertex as usize)))
        };
        for (facet, vertex) in corners() {
            if at_vertex[vertex].last() != Some(&facet) {
                at_vertex[vertex].push(facet);
            }
        }
        let work: usize = corners().map(|(_, vertex)| at_vertex[vertex].len()).sum();
        let least_cosine = f64::from(angle.min(180.0)).to_radians().cos() - 1e-6;
        (work <= 64 * corners().count() + 262_144).then_some(Self { facets: &solid.facets, at_vertex, least_cosine })
    }

    fn normal(&self, vertex: u32, own: &Facet) -> DVec3 {
        let neighbours = self.at_vertex[vertex as usize].iter().map(|&index| &self.facets[index as usize]);
        let near = neighbours.filter(|other| other.normal.dot(own.normal) >= self.least_cosine);
        near.map(|other| other.normal * other.area).sum::<DVec3>().normalize_or(own.normal)
    }
}
