//! The drawn triangles of one body, before they are grouped into meshes.

use std::ops::Range;

use glam::{DVec3, Vec2};
use rayon::prelude::*;

use super::displacement::Displaced;
use super::mapping::Mapping;
use super::solid::{Facet, Form, Solid};
use super::{Frame, mesh, phong};
use crate::build::materials::{LookId, Looks};
use crate::map::{Face, Role, Views};
use crate::scene::{Direction, Vertex};

const UNPAINTED: [u8; 4] = [255, 255, 255, 0];

/// Triangles in parts.
#[derive(Default)]
pub struct Soup {
    pub(super) vertices: Vec<Vertex>,
    /// Counter-clockwise, counted from the first vertex of their part.
    triangles: Vec<[u32; 3]>,
    pub parts: Vec<Part>,
}

/// Triangles of one look that stay together: a face, a displacement or a stretch of a mesh.
pub struct Part {
    pub look: LookId,
    pub views: Views,
    /// Degrees within which it shares normals with its neighbours, or 0.
    pub smooth_angle: u8,
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
    /// Whether any vertex has a colour of its own.
    pub painted: bool,
}

impl Soup {
    /// Every drawn face of `solids`, whole.
    pub fn of_solids(solids: &[Solid], frame: Frame, smooth_angle: u8, looks: &Looks) -> Self {
        let batch = |solids: &[Solid]| {
            let mut pen = Pen { soup: Self::default(), frame, smooth_angle, looks };
            solids.iter().for_each(|solid| pen.draw(solid));
            pen.soup
        };
        let batches: Vec<Self> = solids.par_chunks(256).map(batch).collect();
        let mut soup = batches.into_iter().reduce(Self::append).unwrap_or_default();
        phong::smooth(&mut soup);
        soup
    }

    pub fn vertices_of(&self, part: &Part) -> &[Vertex] {
        &self.vertices[part.vertices.clone()]
    }

    pub fn triangles_of(&self, part: &Part) -> &[[u32; 3]] {
        &self.triangles[part.triangles.clone()]
    }

    fn append(mut self, other: Self) -> Self {
        let shift = |range: Range<usize>, by: usize| range.start + by..range.end + by;
        self.parts.extend(other.parts.into_iter().map(|part| Part {
            vertices: shift(part.vertices, self.vertices.len()),
            triangles: shift(part.triangles, self.triangles.len()),
            ..part
        }));
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles);
        self
    }
}

/// Adds parts to a soup, one after the other.
pub struct Pen<'a> {
    soup: Soup,
    frame: Frame<'a>,
    /// That of the whole entity.
    smooth_angle: u8,
    looks: &'a Looks,
}

impl Pen<'_> {
    fn draw(&mut self, solid: &Solid) {
        let drawn = solid.facets.iter().filter(|facet| facet.face.traits.role == Role::Drawn);
        match solid.form {
            Form::Brush => drawn.for_each(|facet| self.draw_flat(solid, facet)),
            Form::Displaced => drawn.for_each(|facet| self.draw_displaced(solid, facet)),
            Form::Mesh { smooth_angle } => mesh::draw(solid, drawn.collect(), smooth_angle, self),
        }
    }

    fn draw_flat(&mut self, solid: &Solid, facet: &Facet) {
        let mapping = self.mapping(solid, facet);
        let flat = self.vertex(DVec3::ZERO, facet.normal, &mapping);
        for (index, corner) in solid.corners(facet).enumerate() {
            let color = corner_color(facet.face, index).unwrap_or(UNPAINTED);
            self.push(Vertex { position: self.frame.local(corner), uv: mapping.at(corner), color, ..flat });
        }
        solid.triangulate(facet, |triangle| self.triangle(triangle));
        self.close(facet, facet.face.traits.smooth_angle.max(self.smooth_angle));
    }

    fn draw_displaced(&mut self, solid: &Solid, facet: &Facet) {
        let (grid, mapping) = (Displaced::new(solid, facet), self.mapping(solid, facet));
        for (index, normal) in grid.normals(facet.normal).into_iter().enumerate() {
            let color = quantize([1.0, 1.0, 1.0, grid.alphas.get(index).copied().unwrap_or(0.0)]);
            let vertex = self.vertex(grid.positions[index], normal, &mapping);
            self.push(Vertex { uv: mapping.at(grid.flat[index]), color, ..vertex });
        }
        grid.triangles().for_each(|triangle| self.triangle(triangle));
        self.close(facet, 0);
    }

    pub fn mapping(&self, solid: &Solid, facet: &Facet) -> Mapping {
        Mapping::new(&facet.face.uv, &solid.placed.placement.transform, facet.normal, self.looks.get(facet.look))
    }

    /// An unpainted vertex at a map position.
    pub fn vertex(&self, position: DVec3, normal: DVec3, mapping: &Mapping) -> Vertex {
        Vertex {
            position: self.frame.local(position),
            normal: Direction::normal(normal.as_vec3()),
            tangent: mapping.tangent(normal),
            uv: mapping.at(position),
            uv2: Vec2::ZERO,
            color: UNPAINTED,
        }
    }

    /// Adds a vertex to the open part and gives its index there.
    pub fn push(&mut self, vertex: Vertex) -> u32 {
        self.soup.vertices.push(vertex);
        (self.soup.vertices.len() - 1 - self.start().0) as u32
    }

    pub fn triangle(&mut self, triangle: [u32; 3]) {
        self.soup.triangles.push(triangle);
    }

    pub fn open_triangles(&self) -> usize {
        self.soup.triangles.len() - self.start().1
    }

    /// Ends the open part, which takes its look from `facet`.
    pub fn close(&mut self, facet: &Facet, smooth_angle: u8) {
        let (first_vertex, first_triangle) = self.start();
        let Soup { vertices, triangles, parts } = &mut self.soup;
        parts.push(Part {
            look: facet.look,
            views: facet.face.traits.views,
            smooth_angle,
            painted: vertices[first_vertex..].iter().any(|vertex| vertex.color != UNPAINTED),
            vertices: first_vertex..vertices.len(),
            triangles: first_triangle..triangles.len(),
        });
    }

    fn start(&self) -> (usize, usize) {
        self.soup.parts.last().map_or((0, 0), |last| (last.vertices.end, last.triangles.end))
    }
}

/// The paint on one corner of a face that has a colour for each.
pub fn corner_color(face: &Face, corner: usize) -> Option<[u8; 4]> {
    let colors = &face.detail.as_ref()?.colors;
    (colors.len() == face.indices.len()).then(|| quantize(colors[corner]))
}

fn quantize(color: [f32; 4]) -> [u8; 4] {
    color.map(|part| (part * 255.0).round() as u8)
}
