//! All that a bake depends on. Lengths are in map units, and a light of 1 shows a texture at its own brightness.

use glam::{Vec2, Vec3};

use crate::assets::materials::swatch::Swatch;
use crate::compile::meshes::Shape;
use crate::map::{Cone, Falloff, LightRules, Sun};

pub struct Job {
    pub triangles: Vec<Triangle>,
    pub swatches: Vec<Swatch>,
    pub receivers: Vec<Receiver>,
    pub lamps: Vec<Lamp>,
    pub suns: Vec<Shining<Sun>>,
    /// For each lamp or group of lamps that the game can switch, how bright it is at the start.
    pub layers: Vec<f32>,
    pub rules: LightRules,
    /// The light of the sky straight up, at the horizon and straight down.
    pub sky: [Vec3; 3],
    /// Whether no ray can leave the level but through a sky face.
    pub is_sealed: bool,
    /// The side of a texel.
    pub texel: f32,
    /// The rays with which each tile gathers light that has bounced.
    pub rays: usize,
}

#[derive(Clone, Copy)]
pub struct Triangle {
    /// Counter-clockwise.
    pub corners: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub uvs: [Vec2; 3],
    pub swatch: u32,
    pub receiver: u32,
    pub texels: Texels,
    pub shadow: Shadow,
}

/// What a triangle gets in the lightmap.
#[derive(Clone, Copy, PartialEq)]
pub enum Texels {
    Own(Shape),
    /// One texel that it shares with everything else that nobody can see.
    Unseen,
    /// One texel of full light.
    Bright,
}

/// What a triangle does to a ray.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shadow {
    None,
    Solid,
    /// It stops the ray unless its swatch has a hole there.
    Holes,
    /// The ray has reached the sky.
    Sky,
}

/// Triangles that are lit by the same rules, and may share a chart.
#[derive(Clone, Copy, PartialEq)]
pub struct Receiver {
    /// No texel is darker than this.
    pub least: Vec3,
    pub takes_dirt: bool,
    pub takes_light: bool,
    /// Whether parts of it may lie inside something else, which CSG has not removed.
    pub may_be_buried: bool,
}

/// A lamp or a sun with what the level does to its light.
#[derive(Clone, Copy)]
pub struct Shining<T> {
    pub source: T,
    /// Its index in [`Job::layers`], if it can be switched.
    pub layer: Option<u32>,
    /// The share of its light that is stored, which is 0 where only its bounce is wanted.
    pub direct: f32,
    /// The share of its light that bounces.
    pub bouncing: f32,
}

pub type Lamp = Shining<Point>;

/// Light from one point.
#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    /// Negative for a lamp that takes light away.
    pub color: Vec3,
    pub falloff: Falloff,
    /// How much the angle at which the light arrives counts, from 0 to 1.
    pub angle_scale: f32,
    /// The axis and shape of its beam.
    pub cone: Option<(Vec3, Cone)>,
    pub takes_dirt: bool,
}

impl Triangle {
    /// Its normal, as long as twice its area.
    pub fn facing(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }
}

/// The value at these barycentric weights.
#[inline]
pub fn mix<T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>([a, b, c]: [T; 3], weights: Vec3) -> T {
    a * weights.x + b * weights.y + c * weights.z
}
