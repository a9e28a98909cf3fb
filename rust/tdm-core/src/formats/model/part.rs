//! The triangles of a model that share a skin.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::formats::wad::Texture;
use crate::map::Text;

pub(super) const NO_SUCH_VERTEX: &str = "a triangle has a vertex that the model lacks";

#[derive(Debug)]
pub struct Part {
    pub name: Text,
    pub skins: Vec<Skin>,
    /// One for each vertex.
    pub uvs: Vec<Vec2>,
    /// Clockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// The places of its points, by frame.
    pub(super) frames: Vec<Vec<Vec3>>,
    pub(super) vertices: Vertices,
}

#[derive(Debug)]
pub(super) enum Vertices {
    /// Each point is a vertex, and has these normals by frame.
    Stored(Vec<Vec<Vec3>>),
    /// The point of each vertex, and the group of vertices that it shares a normal with.
    Smoothed(Vec<(usize, usize)>),
}

#[derive(Debug)]
pub enum Skin {
    /// The path of an image as the model states it.
    Named(Text),
    /// Pixels in Quake's palette.
    Stored { width: usize, indices: Vec<u8>, cutout: bool },
}

impl Skin {
    /// Its pixels, if the model holds them.
    pub fn texture(&self) -> Option<Texture<'_>> {
        let Self::Stored { width, indices, cutout } = self else { return None };
        Some(Texture::new(*width, indices.len() / width, indices, *cutout))
    }
}

impl Part {
    /// From triangles whose corners are each a point and a UV. Faces share normals where the cosine of their angle is
    /// above `least_cosine`.
    pub(super) fn of_corners(
        corners: &[[(usize, Vec2); 3]],
        frames: Vec<Vec<Vec3>>,
        skins: Vec<Skin>,
        least_cosine: f32,
    ) -> Result<Self, String> {
        let points = frames.first().ok_or("it has no frames")?;
        if corners.as_flattened().iter().any(|(point, _)| *point >= points.len()) {
            return Err(NO_SUCH_VERTEX.into());
        }
        // By point: each group's number, and the normal of its first face.
        let mut groups: FxHashMap<usize, SmallVec<[(usize, Vec3); 2]>> = FxHashMap::default();
        let (mut known, mut uvs, mut vertices) = (FxHashMap::default(), Vec::new(), Vec::new());
        let triangles = Vec::from_iter(corners.iter().map(|triangle| {
            let normal = outward(triangle.map(|(point, _)| points[point])).normalize_or(Vec3::Z);
            triangle.map(|(point, uv)| {
                let groups = groups.entry(point).or_default();
                let near = groups.iter().find(|(_, first)| first.dot(normal) > least_cosine).map(|(group, _)| *group);
                groups.extend(near.is_none().then_some((vertices.len(), normal)));
                let group = near.unwrap_or(vertices.len());
                *known.entry((group, uv.to_array().map(f32::to_bits))).or_insert_with(|| {
                    uvs.push(uv);
                    vertices.push((point, group));
                    vertices.len() as u32 - 1
                })
            })
        }));
        super::check_size(vertices.len(), frames.len(), 0, 0)?;
        super::check(triangles.len() * frames.len(), crate::limits::MODEL_VERTICES, "triangles in all its frames")?;
        Ok(Self { name: "skin".into(), skins, uvs, triangles, frames, vertices: Vertices::Smoothed(vertices) })
    }

    /// Equal for frames in which it has the same shape.
    pub fn shape(&self, frame: usize) -> &[u8] {
        bytemuck::cast_slice(&self.frames[frame])
    }

    /// The place and the normal of each vertex in a frame.
    pub fn pose(&self, frame: usize) -> Vec<(Vec3, Vec3)> {
        let points = &self.frames[frame];
        let vertices = match &self.vertices {
            Vertices::Stored(normals) => return points.iter().copied().zip(normals[frame].iter().copied()).collect(),
            Vertices::Smoothed(vertices) => vertices,
        };
        let mut sums = vec![Vec3::ZERO; vertices.len()];
        for triangle in &self.triangles {
            let corners = triangle.map(|vertex| vertices[vertex as usize]);
            let normal = outward(corners.map(|(point, _)| points[point]));
            corners.iter().for_each(|(_, group)| sums[*group] += normal);
        }
        vertices.iter().map(|&(point, group)| (points[point], sums[group].normalize_or(Vec3::Z))).collect()
    }
}

/// The places of points that take four bytes each: three coordinates and a normal.
pub(super) fn unpack(points: &[[u8; 4]], scale: Vec3, offset: Vec3) -> Vec<Vec3> {
    points.iter().map(|&[x, y, z, _]| Vec3::from([x, y, z].map(f32::from)) * scale + offset).collect()
}

/// The UV of a skin's pixel, which the games take at its middle.
pub(super) fn middle_of(pixel: Vec2, [width, height]: [usize; 2]) -> Vec2 {
    (pixel + 0.5) / Vec2::new(width.max(1) as f32, height.max(1) as f32)
}

fn outward([a, b, c]: [Vec3; 3]) -> Vec3 {
    (c - a).cross(b - a)
}
