//! Drawing a body's faces, and grouping the triangles into the meshes of its cells.

mod blend;
mod builder;
mod corners;
mod phong;
pub(super) mod soup;

use rayon::prelude::*;

use super::csg::Carved;
use super::grid::{CellKey, Grid};
use super::solid::Solid;
use super::{Context, Frame};
use crate::cancel::Cancellable;
use crate::expand::entities::Entity;
use crate::expand::looks::{LookId, VertexAlpha};
use crate::map::Views;
use crate::scene::{Mesh, Surface};
use builder::MeshBuilder;
use soup::{Part, Soup};

/// What one body draws in one part of the world, for some view levels.
pub struct Cell {
    pub key: CellKey,
    pub views: Views,
    pub mesh: Mesh,
    /// For each surface of the mesh, its triangles run by run.
    pub runs: Vec<Vec<Run>>,
}

/// Triangles of a surface that follow each other and belong together.
#[derive(Clone, Copy)]
pub struct Run {
    pub triangles: usize,
    pub shape: Shape,
    /// None for a terrain, which has a material of its own.
    pub look: Option<LookId>,
    /// Whether nothing inside the level can see it.
    pub faces_void: bool,
}

/// How a run can be laid flat.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    /// In one plane, with no triangle over another.
    Flat,
    /// No triangle is above another.
    Heights,
    /// Anything else.
    Curved,
}

/// The drawn triangles of an entity's solids.
pub(super) fn soup(entity: &Entity, shapes: &[(&Solid, &Carved)], grid: &Grid, frame: Frame, context: Context) -> Soup {
    let Context { looks, charts, .. } = context;
    let batch = |shapes: &[(&Solid, &Carved)]| {
        let mut builder =
            MeshBuilder { soup: Soup::default(), frame, grid, smooth_angle: entity.smooth_angle, looks, charts };
        shapes.iter().filter(|_| entity.class.drawn).for_each(|(solid, carved)| builder.draw(solid, carved));
        builder.soup
    };
    let mut soup = Soup::concat(shapes.par_chunks(256).with_max_len(1).cancellable().map(batch).collect());
    phong::smooth(&mut soup);
    soup
}

/// A cell for each chunk and set of view levels, or several where it has more looks than a mesh has surfaces.
pub(super) fn cells(soup: &Soup, grid: &Grid, context: Context) -> Vec<Cell> {
    let mut parts = Vec::from_iter(&soup.parts);
    parts.sort_by_cached_key(|part| (part.views, part.chunk, part.look));
    let chunks = parts.par_chunk_by(|a, b| (a.views, a.chunk) == (b.views, b.chunk));
    let cells = chunks.cancellable().flat_map(|chunk| {
        let mut by_look: Vec<&[&Part]> = chunk.chunk_by(|a, b| a.look == b.look).collect();
        context.looks.put_in_order(&mut by_look, |parts| parts[0].look);
        by_look.chunks(Mesh::MAX_SURFACES).map(|looks| cell(soup, looks, grid, context)).collect::<Vec<_>>()
    });
    let mut cells: Vec<Cell> = cells.collect();
    cells.sort_by_key(|cell| (cell.views, cell.key));
    cells
}

fn cell(soup: &Soup, looks: &[&[&Part]], grid: &Grid, context: Context) -> Cell {
    let run = |part: &&Part| Run {
        triangles: part.triangles.len(),
        shape: if part.flat { Shape::Flat } else { Shape::Curved },
        look: Some(part.look),
        faces_void: part.faces_void,
    };
    let of_look = |parts: &&[&Part]| (surface(soup, parts, context), Vec::from_iter(parts.iter().map(run)));
    let (surfaces, runs) = looks.par_iter().cancellable().map(of_look).unzip();
    let Part { chunk, views, .. } = *looks[0][0];
    Cell { key: grid.key_of(chunk), views, mesh: Mesh { surfaces, lightmap_size: None }, runs }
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
    if look.is_green_down {
        surface.flip_binormals();
    }
    surface
}
