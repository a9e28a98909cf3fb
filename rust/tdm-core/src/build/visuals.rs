//! Grouping a body's triangles into meshes.

use std::collections::BTreeMap;

use rayon::prelude::*;
use smol_str::format_smolstr;

use super::geometry::{Part, Soup};
use super::materials::VertexAlpha;
use super::{Context, surface_lights, uv2};
use crate::cancel::Cancellable;
use crate::map::{Text, Views};
use crate::scene::{Mesh, Node, Object, Surface};

/// The nodes that draw and light `soup`. Those that only some view levels show are under a node for those levels.
pub fn nodes(soup: &Soup, id: u64, context: Context) -> Vec<Node> {
    let mut parts: BTreeMap<Views, Vec<&Part>> = BTreeMap::new();
    soup.parts.iter().for_each(|part| parts.entry(part.views).or_default().push(part));
    let mut by_views: BTreeMap<Views, Vec<Node>> =
        parts.into_par_iter().map(|(views, parts)| (views, mesh_nodes(soup, parts, id, context))).collect();
    for (views, lamp) in surface_lights::nodes(soup, id, context) {
        by_views.entry(views).or_default().push(lamp);
    }
    let mut nodes = by_views.remove(&Views::ALL).unwrap_or_default();
    nodes.extend(by_views.into_iter().map(|(views, children)| {
        let levels: String =
            ('1'..='8').enumerate().filter(|(bit, _)| views.0 >> bit & 1 == 1).map(|(_, level)| level).collect();
        let mut object = Object::new("Node3D");
        limit_to_views(&mut object, views);
        Node { children, ..Node::new(format_smolstr!("levels_{levels}"), object, id) }
    }));
    nodes
}

/// Marks a node for `TdmMap.visible_level`.
pub fn limit_to_views(object: &mut Object, views: Views) {
    match views {
        Views::ALL => {}
        Views(0) => _ = object.set("visible", false),
        Views(mask) => _ = object.set("metadata/_td_levels", u32::from(mask)),
    }
}

/// A mesh for each chunk, or several where it has more looks than a mesh has surfaces.
fn mesh_nodes(soup: &Soup, mut parts: Vec<&Part>, id: u64, context: Context) -> Vec<Node> {
    parts.sort_by_cached_key(|part| (part.chunk, part.look));
    let meshes = parts.par_chunk_by(|a, b| a.chunk == b.chunk).cancellable().flat_map(|chunk| {
        let by_look: Vec<&[&Part]> = chunk.chunk_by(|a, b| a.look == b.look).collect();
        let mesh = |looks: &[&[&Part]]| mesh(soup, looks, context);
        by_look.chunks(Mesh::MAX_SURFACES).map(mesh).collect::<Vec<_>>()
    });
    let meshes: Vec<Mesh> = meshes.collect();
    meshes.into_iter().enumerate().map(|(index, mesh)| mesh_node(format_smolstr!("mesh_{index}"), mesh, id)).collect()
}

fn mesh(soup: &Soup, looks: &[&[&Part]], context: Context) -> Mesh {
    let surfaces = looks.par_iter().cancellable().map(|parts| surface(soup, parts, context)).collect();
    let mut mesh = Mesh { surfaces, lightmap_size: None };
    let run = |part: &&Part| (part.triangles.len(), if part.flat { uv2::Shape::Flat } else { uv2::Shape::Curved });
    uv2::unwrap(&mut mesh, context.options, |surface| looks[surface].iter().map(run));
    mesh
}

pub fn mesh_node(name: Text, mesh: Mesh, id: u64) -> Node {
    Node::new(name, Object::new("MeshInstance3D").with("mesh", mesh), id)
}

fn surface(soup: &Soup, parts: &[&Part], context: Context) -> Surface {
    let look = context.looks.get(parts[0].look);
    let mut surface = Surface {
        name: look.name.clone(),
        material: look.material.clone(),
        vertices: Vec::with_capacity(parts.iter().map(|part| part.vertices.len()).sum()),
        triangles: Vec::with_capacity(parts.iter().map(|part| part.triangles.len()).sum()),
        lods: Vec::new(),
        has_colors: look.vertex_alpha == VertexAlpha::Blends || parts.iter().any(|part| part.painted),
        has_uv2: context.charts.is_some(),
    };
    for part in parts {
        let base = surface.vertices.len() as u32;
        surface.vertices.extend_from_slice(soup.vertices_of(part));
        surface.triangles.extend(soup.triangles_of(part).iter().map(|[a, b, c]| [a + base, c + base, b + base]));
    }
    if surface.has_colors && look.vertex_alpha == VertexAlpha::Dropped {
        surface.vertices.iter_mut().for_each(|vertex| vertex.color[3] = u8::MAX);
    }
    surface
}
