//! Drawing a mesh: smooth normals, stored texture coordinates and shared vertices.

use glam::{DVec2, DVec3, Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::blend::Whole;
use super::builder::{MeshBuilder, corner_color};
use crate::compile::mapping::Mapping;
use crate::compile::solid::{Facet, Form, Solid};
use crate::scene::Vertex;

/// A part ends after this many triangles, so that a large mesh can still be spread over chunks.
const PART_TRIANGLES: usize = 512;

/// Draws `facets`, which are some of the mesh's, with one part for each run of one look.
pub fn draw<'a>(corner_maker: &CornerMaker<'_, 'a>, mut facets: Vec<&Facet<'a>>, builder: &mut MeshBuilder) {
    facets.sort_by_key(|facet| facet.look);
    let mut shared = FxHashMap::default();
    for (index, facet) in facets.iter().enumerate() {
        let whole = corner_maker.vertices_of(facet, builder);
        let indices: SmallVec<[u32; 4]> = (facet.face.indices.iter().zip(whole.vertices))
            .map(|(&vertex_index, vertex @ Vertex { normal, tangent, uv, uv2, color, .. })| {
                // Faces that agree on all but a slight turn of the tangent still share the vertex.
                let (along, sign) = tangent.as_tangent();
                let heading = ((along * 1.5).as_ivec3(), sign < 0.0);
                let key = (vertex_index, normal, heading, [uv.x, uv.y, uv2.x, uv2.y].map(f32::to_bits), color);
                *shared.entry(key).or_insert_with(|| builder.push(vertex))
            })
            .collect();
        whole.triangles.iter().for_each(|triangle| builder.triangle(triangle.map(|corner| indices[corner as usize])));
        if facets.get(index + 1).is_none_or(|next| next.look != facet.look)
            || builder.open_triangles() >= PART_TRIANGLES
        {
            builder.close(facet, 0, None);
            shared.clear();
        }
    }
}

/// Works out the vertices at the corners of a solid's faces.
pub struct CornerMaker<'s, 'a> {
    solid: &'s Solid<'a>,
    /// The facets at each vertex. Empty if the solid is flat shaded.
    at_vertex: Vec<SmallVec<[u32; 6]>>,
    least_cosine: f64,
}

impl<'s, 'a> CornerMaker<'s, 'a> {
    pub fn new(solid: &'s Solid<'a>) -> Self {
        let flat = Self { solid, at_vertex: Vec::new(), least_cosine: 1.0 };
        let Form::Mesh { smooth_angle: angle @ f32::MIN_POSITIVE.. } = solid.form else { return flat };
        let mut at_vertex = vec![SmallVec::new(); solid.vertices.len()];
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
        // Where so many faces meet that smoothing would take too long, the editor shades flat too.
        let work: usize = corners().map(|(_, vertex)| at_vertex[vertex].len()).sum();
        let least_cosine = f64::from(angle.min(180.0)).to_radians().cos() - 1e-6;
        if work <= 64 * corners().count() + 262_144 { Self { solid, at_vertex, least_cosine } } else { flat }
    }

    pub fn vertices_of(&self, facet: &Facet<'a>, builder: &MeshBuilder) -> Whole {
        let corners: SmallVec<[DVec3; 4]> = self.solid.corners(facet).collect();
        let mut triangles: SmallVec<[[u32; 3]; 2]> = SmallVec::new();
        self.solid.triangulate(facet, |triangle| triangles.push(triangle));
        let stored = self.solid.stored_uvs(facet);
        let through = |uvs: &[[f32; 2]]| {
            triangles.iter().find_map(|triangle| {
                let uv = |index: u32| DVec2::from(uvs[index as usize].map(f64::from));
                Mapping::through(triangle.map(|index| corners[index as usize]), triangle.map(uv))
            })
        };
        let mapping = stored.and_then(through).unwrap_or_else(|| Mapping::of(self.solid, facet, builder.looks));
        let vertex = |(corner, &index): (usize, &u32)| {
            let vertex = builder.vertex(facet, corners[corner], self.normal(index, facet), &mapping);
            let uv = stored.map_or(vertex.uv, |uvs| Vec2::from(uvs[corner]));
            Vertex { uv, color: corner_color(facet.face, corner).unwrap_or(vertex.color), ..vertex }
        };
        Whole { vertices: facet.face.indices.iter().enumerate().map(vertex).collect(), corners, triangles }
    }

    /// The area-weighted mean of the faces at a vertex that lie within the smoothing angle of `own`.
    fn normal(&self, vertex: u32, own: &Facet) -> DVec3 {
        let neighbours =
            self.at_vertex.get(vertex as usize).into_iter().flatten().map(|&index| &self.solid.facets[index as usize]);
        let near = neighbours.filter(|other| other.normal.dot(own.normal) >= self.least_cosine);
        near.map(|other| other.normal * other.area).sum::<DVec3>().normalize_or(own.normal)
    }
}
