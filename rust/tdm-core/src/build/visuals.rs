//! Grouping a body's triangles into meshes.

use std::collections::BTreeMap;

use rayon::prelude::*;
use smol_str::format_smolstr;

use super::Context;
use super::geometry::{Part, Soup};
use super::materials::LookId;
use crate::map::Text;
use crate::scene::{Mesh, Node, Object, Surface, Value};

/// The mesh instances that draw `soup`.
pub fn mesh_nodes(soup: &Soup, id: u64, context: Context) -> Vec<Node> {
    let mut by_look: BTreeMap<LookId, Vec<&Part>> = BTreeMap::new();
    soup.parts.iter().for_each(|part| by_look.entry(part.look).or_default().push(part));
    let surfaces: Vec<Surface> = by_look.into_par_iter().map(|(_, parts)| surface(soup, &parts, context)).collect();
    let mut surfaces = surfaces.into_iter().peekable();
    let meshes = std::iter::from_fn(|| {
        surfaces.peek()?;
        Some(Mesh { surfaces: surfaces.by_ref().take(Mesh::MAX_SURFACES).collect(), lightmap_size: None })
    });
    meshes.enumerate().map(|(index, mesh)| mesh_node(format_smolstr!("mesh_{index}"), mesh, id)).collect()
}

pub fn mesh_node(name: Text, mesh: Mesh, id: u64) -> Node {
    Node::new(name, Object::new("MeshInstance3D").with("mesh", mesh), id)
}

/// An occluder of these triangles, if there are any.
pub fn occluder_node(corners: Vec<glam::Vec3>, id: u64) -> Option<Node> {
    let indices = Value::Ints((0..corners.len() as i32).collect());
    let occluder = (!corners.is_empty()).then(|| Object::new("ArrayOccluder3D").with("vertices", corners))?;
    Some(Node::new(
        "occluder",
        Object::new("OccluderInstance3D").with("occluder", occluder.with("indices", indices)),
        id,
    ))
}

fn surface(soup: &Soup, parts: &[&Part], context: Context) -> Surface {
    let look = context.looks.get(parts[0].look);
    let mut surface = Surface {
        name: look.name.clone(),
        material: look.material.clone(),
        vertices: Vec::with_capacity(parts.iter().map(|part| part.vertices.len()).sum()),
        triangles: Vec::with_capacity(parts.iter().map(|part| part.triangles.len()).sum()),
        has_colors: parts.iter().any(|part| part.painted),
        has_uv2: false,
    };
    for part in parts {
        let base = surface.vertices.len() as u32;
        surface.vertices.extend_from_slice(soup.vertices_of(part));
        surface.triangles.extend(soup.triangles_of(part).iter().map(|[a, b, c]| [a + base, c + base, b + base]));
    }
    surface
}
