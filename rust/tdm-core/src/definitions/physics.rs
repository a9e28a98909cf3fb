//! What an engine class means for collision.

/// What kind of physics object a node is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Physics {
    None,
    Static,
    /// Moved by a script.
    Animated,
    /// Moved by the simulation.
    Dynamic,
    Area,
}

impl Physics {
    pub fn of(node_class: &str) -> Self {
        match node_class {
            "StaticBody3D" => Self::Static,
            "AnimatableBody3D" => Self::Animated,
            "RigidBody3D" | "VehicleBody3D" | "CharacterBody3D" => Self::Dynamic,
            "Area3D" => Self::Area,
            _ => Self::None,
        }
    }

    /// Whether a concave shape works on it.
    pub fn holds_triangles(self) -> bool {
        matches!(self, Self::Static | Self::Animated)
    }
}
