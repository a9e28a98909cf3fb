//! What an entity class is: its node, its properties and their types.

pub mod parse;

use crate::map::Text;

/// One entity class.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Definition {
    /// The engine class of its node.
    pub node_class: Text,
    pub properties: Vec<Property>,
}

/// One declared key of a class.
#[derive(Debug, Clone, PartialEq)]
pub struct Property {
    pub name: Text,
    pub kind: PropertyKind,
}

/// The type of a key.
#[derive(Debug, Clone, PartialEq)]
pub enum PropertyKind {
    Text,
    /// The entity's own name.
    TargetSource,
    /// The name of another entity.
    TargetDestination,
}

impl Definition {
    /// Whether `key` holds an entity's name, and so takes a prefab's fixup.
    pub fn names_a_target(&self, key: &str) -> bool {
        let names = |kind: &PropertyKind| matches!(kind, PropertyKind::TargetSource | PropertyKind::TargetDestination);
        self.properties.iter().any(|property| property.name == key && names(&property.kind))
    }
}
