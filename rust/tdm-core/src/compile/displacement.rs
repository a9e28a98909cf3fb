//! A four-cornered face raised into a grid.

use glam::DVec3;

use super::solid::{Facet, Solid};
use crate::limits;
use crate::map::{Displacement, Face};

/// The two triangles of the grid cell whose first vertex is `first`. The diagonal alternates like a chessboard.
///
/// They are counter-clockwise where rows run to the right and follow each other upward.
pub fn grid_triangles(first: u32, row: u32, even: bool) -> [[u32; 3]; 2] {
    let [a, b, c, d] = [first, first + 1, first + row + 1, first + row];
    if even { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
}

/// The grid of one displaced face.
pub struct Displaced<'a> {
    side: u32,
    /// The points on the face, before they are raised.
    pub flat: Vec<DVec3>,
    pub positions: Vec<DVec3>,
    pub alphas: &'a [f32],
}

impl<'a> Displaced<'a> {
    /// The face's displacement if it has one, or why that cannot be built.
    pub fn check(face: &Face) -> Option<Result<&Displacement, String>> {
        let displacement = face.detail.as_ref()?.displacement.as_ref().filter(|_| face.indices.len() == 4)?;
        let Displacement { power, heights, alphas } = displacement;
        if !(1..=4).contains(power) {
            return Some(Err(format!("a displacement has power {power}, which is not 1 to 4")));
        }
        let points = ((1usize << power) + 1).pow(2);
        Some(if heights.len() != points || ![0, points].contains(&alphas.len()) {
            Err(format!("a displacement of {points} points has {} heights and {} alphas", heights.len(), alphas.len()))
        } else if !heights.iter().all(|&height| f64::from(height).abs() <= limits::COORDINATE) {
            Err(format!("a displacement has a height that is not within ±{}", limits::COORDINATE))
        } else {
            Ok(displacement)
        })
    }

    /// The grid of a facet of a displaced solid.
    pub fn new(solid: &Solid<'a>, facet: &Facet<'a>) -> Self {
        let displacement = Self::check(facet.face).and_then(Result::ok).expect("such a solid keeps only sound faces");
        let corners: Vec<DVec3> = solid.corners(facet).collect();
        let side = (1u32 << displacement.power) + 1;
        let on_face = |index: u32| {
            let [s, t] = [index % side, index / side].map(|step| f64::from(step) / f64::from(side - 1));
            corners[0].lerp(corners[1], s).lerp(corners[3].lerp(corners[2], s), t)
        };
        let flat: Vec<DVec3> = (0..side * side).map(on_face).collect();
        let raise = |(&point, &height): (&DVec3, &f32)| point + facet.normal * f64::from(height);
        let positions = flat.iter().zip(&displacement.heights).map(raise).collect();
        Self { side, flat, positions, alphas: &displacement.alphas }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        let side = self.side;
        let cells = (0..side - 1).flat_map(move |j| (0..side - 1).map(move |i| (i, j)));
        cells.flat_map(move |(i, j)| grid_triangles(j * side + i, side, (i + j) % 2 == 0))
    }

    /// The area-weighted normal at each point, or `fallback` where that vanishes.
    pub fn normals(&self, fallback: DVec3) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(|sum| sum.normalize_or(fallback)).collect()
    }
}
