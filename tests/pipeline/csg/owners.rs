//! The entity that each brush and mesh of a map belongs to, by the manual's rules and from the map alone.

use tdm_core::map::{Entity, Map, Node, NodeKind};

#[derive(Clone, Copy)]
pub struct Owner {
    pub id: u64,
    pub is_trigger: bool,
    /// Whether its solid brushes get shapes. Those of a trigger that only counts or relays do not.
    pub collides: bool,
    /// Whether it is scenery that is always there and cannot be walked through.
    pub is_permanent: bool,
    pub views: u8,
}

const WORLD: Owner = Owner { id: 0, is_trigger: false, collides: true, is_permanent: true, views: 255 };

impl Owner {
    fn new(id: u64, entity: &Entity) -> Self {
        let translation = entity.translation.as_deref().cloned().unwrap_or_default();
        let class = if translation.classname.is_empty() { &entity.classname } else { &translation.classname };
        let (class, key) = (class.to_lowercase(), |key| translation.properties.get(key).or(entity.properties.get(key)));
        let views = key("tdm_levels").map_or(255, |mask| mask.parse().unwrap());
        let is_wired = key("targetname").is_some_and(|name| !name.is_empty()) || !entity.outputs.is_empty();
        match &*class {
            "worldspawn" => WORLD,
            _ => Self {
                id,
                is_trigger: entity.classname.to_lowercase().starts_with("trigger"),
                collides: !class.contains("illusionary") && !class.starts_with("logic_"),
                is_permanent: matches!(&*class, "func_geo" | "func_detail") && !is_wired && views == 255,
                views,
            },
        }
    }
}

pub fn shapes_of(map: &Map) -> Vec<(&Node, Owner)> {
    let (mut pending, mut shapes) = (Vec::from_iter(map.exported_layers().map(|layer| (layer, WORLD))), Vec::new());
    while let Some((node, owner)) = pending.pop() {
        shapes.extend(node.is_shape().then_some((node, owner)));
        let owner = if let NodeKind::Entity(entity) = &node.kind { Owner::new(node.id, entity) } else { WORLD };
        pending.extend(node.children.iter().map(|child| (child, owner)));
    }
    shapes
}
