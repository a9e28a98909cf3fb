//! How the entities of one class are built.

use super::stock;
use crate::definitions::Definition;
use crate::host::Host;
use crate::map::Collision;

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
    fn of(node_class: &str) -> Self {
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

/// A definition, with what follows from it for the build.
pub struct Class {
    pub definition: Definition,
    /// False if nothing defines the class and its definition is a guess from its name.
    pub defined: bool,
    pub physics: Physics,
    /// Whether its brushes are drawn.
    pub drawn: bool,
    /// Whether its opaque faces form an occluder.
    pub occludes: bool,
    /// Unless the entity's `collision` key says otherwise.
    pub collision: Collision,
}

impl Class {
    /// The class of an entity called `classname` that has brushes if `solid`.
    pub fn find(classname: &str, solid: bool, host: &dyn Host) -> Self {
        let name = classname.to_lowercase();
        let lookup = |name: &str| host.definition(name).or_else(|| stock::definition(name));
        let found = lookup(&name).or_else(|| lookup(&format!("td_{}", name.strip_prefix("gt_")?)));
        let defined = found.is_some();
        let definition = found.unwrap_or_else(|| {
            let node_class = match solid {
                false => "Marker3D",
                true if name.starts_with("trigger") => "Area3D",
                true if name.contains("illusionary") => "Node3D",
                true => "StaticBody3D",
            };
            Definition { node_class: node_class.into(), ..Definition::default() }
        });
        let physics = Physics::of(&definition.node_class);
        let is_volume = physics == Physics::Area || matches!(&*definition.node_class, "ReflectionProbe" | "VoxelGI");
        Self {
            defined,
            physics,
            drawn: !is_volume,
            occludes: matches!(&*name, "func_geo" | "func_illusionary"),
            collision: match physics {
                Physics::None => Collision::None,
                Physics::Static => Collision::Trimesh,
                _ => Collision::Convex,
            },
            definition,
        }
    }
}
