//! Sets of painted models.

use super::Text;

/// Many placed copies of a few models. Defaults that depend on `kind` are already filled in.
#[derive(Debug, Clone, PartialEq)]
pub struct Scatter {
    pub name: Text,
    pub kind: ScatterKind,
    /// The ids of the surfaces it was painted on.
    pub targets: Vec<u64>,
    pub items: Vec<ScatterItem>,
    pub collision: Collision,
    pub cast_shadows: bool,
    /// Map units; 0 for no limit.
    pub visibility_range: f64,
    /// The side of a culling cell in map units; 0 for one cell.
    pub chunk_size: f64,
    /// Whether scripted scenes become a `MultiMesh` too.
    pub static_props_multimesh: bool,
    pub material: Option<Text>,
    /// Item index, x, y, z, pitch, yaw, roll and scale.
    pub instances: Vec<[f64; 8]>,
}

/// What a scatter set holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ScatterKind {
    #[default]
    Props,
    Foliage,
}

/// One model of a scatter set.
#[derive(Debug, Clone, PartialEq)]
pub struct ScatterItem {
    pub source: Text,
    pub material: Option<Text>,
}

/// The form of a thing's collision.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Collision {
    None,
    Box,
    Convex,
    Decomposition,
    Trimesh,
}

impl Collision {
    /// The mode with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.trim().to_ascii_lowercase().as_str() {
            "none" => Self::None,
            "box" => Self::Box,
            "convex" => Self::Convex,
            "decomposition" => Self::Decomposition,
            "trimesh" => Self::Trimesh,
            _ => return None,
        })
    }
}
