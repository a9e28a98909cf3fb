//! Grouping a body's triangles into meshes.

use std::collections::BTreeMap;

use rayon::prelude::*;
use smol_str::format_smolstr;

use super::geometry::{Part, Soup};
use super::{Context, surface_lights};
use crate::map::{Text, Views};
use crate::scene::{Mesh, Node, Object, Surface, Value};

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

fn mesh_nodes(soup: &Soup, mut parts: Vec<&Part>, id: u64, context: Context) -> Vec<Node> {
    parts.sort_by_key(|part| part.look);
    let surfaces: Vec<Surface> =
        parts.par_chunk_by(|a, b| a.look == b.look).map(|parts| surface(soup, parts, context)).collect();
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
