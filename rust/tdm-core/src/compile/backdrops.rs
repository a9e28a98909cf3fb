//! What is drawn apart from the cells of a body: its sky faces and its brushes of fog.

use glam::{Affine3A, DVec3, Quat};

use super::Frame;
use super::solid::Solid;
use crate::expand::looks::Looks;
use crate::geom::Aabb;
use crate::map::{Effects, Role};
use crate::scene::{Direction, Mesh, Surface, Value, Vertex};

/// A face this near the outermost corner of a level, in map units, is on its outside.
const OUTERMOST: f64 = 0.01;

#[derive(Default)]
pub struct Backdrops {
    pub sky: Option<Mesh>,
    /// For each brush of fog, what makes a cube with sides of 1 into the box around it, and its material.
    pub fogs: Vec<(Affine3A, Value)>,
}

/// `level` is the box around the world, if these are its solids.
pub(super) fn gather(solids: &[Solid], level: Option<Aabb>, frame: Frame, looks: &Looks) -> Backdrops {
    if !looks.has_backdrops() {
        return Backdrops::default();
    }
    let fog = |solid: &Solid| {
        let mut faces = solid.facets.iter().map(|facet| facet.face);
        let material = looks.backdrop(faces.find(|face| face.traits.effects.contains(Effects::FOG))?)?;
        let (size, middle) = (frame.options.meters(solid.bounds.size()), frame.local(solid.bounds.center()));
        Some((Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, middle), material.clone()))
    };
    let fogs = solids.iter().filter(|solid| solid.is_brush() && solid.has(Role::Hidden)).filter_map(fog).collect();
    Backdrops { sky: sky(solids, level, frame, looks), fogs }
}

fn sky(solids: &[Solid], level: Option<Aabb>, frame: Frame, looks: &Looks) -> Option<Mesh> {
    let mut surfaces: Vec<Surface> = Vec::new();
    for solid in solids.iter().filter(|solid| solid.has(Role::Sky)) {
        for facet in solid.facets.iter().filter(|facet| facet.face.traits.role == Role::Sky) {
            // Without its outer faces, a level under a sky can be looked into from above.
            let height = |corner: DVec3| (corner - solid.vertices[facet.face.indices[0] as usize]).dot(facet.normal);
            let is_outside = level.is_some_and(|level| level.corners().into_iter().all(|it| height(it) < OUTERMOST));
            let Some(material) = looks.backdrop(facet.face).filter(|_| !is_outside || !solid.is_brush()) else {
                continue;
            };
            let name = &facet.face.material;
            let known = surfaces.iter().position(|surface| surface.name.eq_ignore_ascii_case(name));
            if known.is_none() && surfaces.len() < Mesh::MAX_SURFACES {
                let (name, material, (vertices, triangles, lods)) =
                    (name.clone(), material.clone(), Default::default());
                surfaces.push(Surface { name, material, vertices, triangles, lods, has_colors: false, has_uv2: false });
            }
            let last = surfaces.len() - 1;
            let Surface { vertices, triangles, .. } = &mut surfaces[known.unwrap_or(last)];
            let normal = Direction::normal(facet.normal.as_vec3());
            solid.for_each_triangle_of(facet, |corners| {
                triangles.push([0, 2, 1].map(|corner| vertices.len() as u32 + corner));
                vertices.extend(corners.map(|corner| Vertex {
                    position: frame.local(corner),
                    normal,
                    ..Vertex::default()
                }));
            });
        }
    }
    surfaces.retain(|surface| !surface.triangles.is_empty());
    (!surfaces.is_empty()).then_some(Mesh { surfaces, lightmap_size: None })
}
