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
    /// False if the project defines it.
    pub is_stock: bool,
    pub physics: Physics,
    /// Whether its brushes are drawn.
    pub drawn: bool,
    /// Whether it is scenery that nothing moves or removes, unless the entity has a name.
    pub permanent: bool,
    /// Whether its large opaque faces form an occluder.
    pub occludes: bool,
    /// Unless the entity's `collision` key says otherwise.
    pub collision: Collision,
}

impl Class {
    /// The class of an entity called `classname`, which may translate to the class `stock` and has brushes if `solid`.
    pub fn find(classname: &str, stock: Option<&str>, solid: bool, host: &dyn Host) -> Self {
        let name = classname.to_lowercase();
        let renamed = name.strip_prefix("gt_").map(|rest| format!("td_{rest}"));
        let own = host.definition(&name).or_else(|| host.definition(renamed.as_ref()?));
        let is_stock = own.is_none();
        let name = stock.filter(|stock| is_stock && !stock.is_empty()).map_or(name, str::to_lowercase);
        let found = own.or_else(|| stock::definition(&name));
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
            is_stock,
            physics,
            drawn: !is_volume,
            permanent: is_stock
                && matches!(&*name, "func_geo" | "func_detail" | "func_illusionary" | "func_detail_illusionary"),
            occludes: matches!(&*name, "worldspawn" | "func_geo" | "func_illusionary"),
            collision: match physics {
                Physics::None => Collision::None,
                Physics::Static => Collision::Trimesh,
                _ => Collision::Convex,
            },
            definition,
        }
    }
}
