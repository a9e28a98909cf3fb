//! Cutting a surface into charts.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::grow;
use super::outline::Outline;
use crate::cancel;
use crate::compile::meshes::{Run, Shape};
use crate::scene::{Surface, Vertex};

/// Triangles with vertices of their own, whose `uv2` is in texels from the corner of their box.
pub struct Chart {
    pub vertices: Range<usize>,
    pub triangles: Range<usize>,
    /// Of its box, which is at least as wide as high.
    pub size: Vec2,
    /// Of its triangles.
    pub area: f32,
}

/// A view straight onto a plane, in which triangles that face along its normal run counter-clockwise.
pub struct Projection {
    origin: Vec3,
    axes: [Vec3; 2],
}

impl Projection {
    pub fn new(origin: Vec3, normal: Vec3, scale: f32) -> Self {
        let normal = normal.normalize_or(Vec3::Y);
        let across = normal.any_orthonormal_vector();
        Self { origin, axes: [across * scale, normal.cross(across) * scale] }
    }

    pub fn at(&self, position: Vec3) -> Vec2 {
        Vec2::from(self.axes.map(|axis| axis.dot(position - self.origin)))
    }
}

/// A triangle's normal, as long as twice its area.
pub fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// Orders the surface by chart, repeating the vertices that several charts use.
pub fn cut(surface: &mut Surface, runs: &[Run], density: f32) -> Vec<Chart> {
    let mut cutter = Cutter {
        source: &surface.vertices,
        density,
        copies: vec![None; surface.vertices.len()],
        vertices: Vec::with_capacity(surface.vertices.len()),
        triangles: Vec::with_capacity(surface.triangles.len()),
        charts: Vec::new(),
        outline: Outline::default(),
    };
    // A triangle alone fills half its box, so those of a brush landscape are joined like a curved part's.
    let (mut rest, mut loners) = (&surface.triangles[..], Vec::new());
    for &Run { triangles: length, shape, .. } in runs {
        let part;
        (part, rest) = rest.split_at(length);
        match shape {
            _ if length <= 1 => loners.extend_from_slice(part),
            Shape::Flat => cutter.add(part.iter().copied(), cutter.corners(part).map(facing).sum()),
            Shape::Heights => cutter.add(part.iter().copied(), Vec3::Y),
            Shape::Curved => cutter.add_curved(part),
        }
    }
    cutter.add_curved(&loners);
    let Cutter { vertices, triangles, charts, copies, .. } = cutter;
    let coarser = surface.lods.iter_mut().flat_map(|level| level.triangles.as_flattened_mut());
    coarser.for_each(|index| *index = copies[*index as usize].unwrap_or(0));
    (surface.vertices, surface.triangles) = (vertices, triangles);
    charts
}

struct Cutter<'a> {
    source: &'a [Vertex],
    /// Texels per metre.
    density: f32,
    /// The latest copy of each source vertex.
    copies: Vec<Option<u32>>,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    charts: Vec<Chart>,
    outline: Outline,
}

impl Cutter<'_> {
    fn corners(&self, triangles: &[[u32; 3]]) -> impl Iterator<Item = [Vec3; 3]> {
        triangles.iter().map(|triangle| triangle.map(|index| self.source[index as usize].position))
    }

    fn add_curved(&mut self, triangles: &[[u32; 3]]) {
        grow::patches(&self.corners(triangles).collect::<Vec<_>>(), |members, normal| {
            self.add(members.iter().map(|&member| triangles[member]), normal);
        });
    }

    fn add(&mut self, triangles: impl Iterator<Item = [u32; 3]>, normal: Vec3) {
        cancel::check();
        let (first_vertex, first_triangle) = (self.vertices.len(), self.triangles.len());
        for triangle in triangles {
            self.triangles.push(triangle.map(|index| {
                let copy = &mut self.copies[index as usize];
                copy.filter(|&copy| copy as usize >= first_vertex).unwrap_or_else(|| {
                    self.vertices.push(self.source[index as usize]);
                    *copy.insert(self.vertices.len() as u32 - 1)
                })
            }));
        }
        let own = &mut self.vertices[first_vertex..];
        let projection = Projection::new(own[0].position, normal, self.density);
        own.iter_mut().for_each(|vertex| vertex.uv2 = projection.at(vertex.position));
        let bounds = self.outline.tightest_box(own.iter().map(|vertex| vertex.uv2));
        own.iter_mut().for_each(|vertex| vertex.uv2 = bounds.local(vertex.uv2));
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize].uv2);
            (b - a).perp_dot(c - a).abs() / 2.0
        };
        self.charts.push(Chart {
            vertices: first_vertex..self.vertices.len(),
            triangles: first_triangle..self.triangles.len(),
            size: bounds.size,
            area: self.triangles[first_triangle..].iter().map(area).sum(),
        });
    }
}
