//! Height-field terrain.

use glam::DVec3;

use super::Text;

/// A grid of heights. Readers do not check that the arrays fit the resolution: the build does.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terrain {
    pub origin: DVec3,
    /// Vertices along X and Z.
    pub resolution: [u32; 2],
    pub cell_size: f64,
    /// One for each vertex, row by row along X.
    pub heights: Vec<f32>,
    pub layers: Vec<TerrainLayer>,
    /// Four layer weights for each vertex, or empty.
    pub splat: Vec<u8>,
    /// A byte for each cell, not zero where the cell is missing, or empty.
    pub holes: Vec<u8>,
    /// Cells along each side of a chunk.
    pub chunk_cells: u32,
}

/// One of a terrain's up to four textures.
#[derive(Debug, Clone, PartialEq)]
pub struct TerrainLayer {
    pub material: Text,
    /// Map units per repeat.
    pub tile: f64,
    pub detile: f64,
    pub detile_sharpen: f64,
}
