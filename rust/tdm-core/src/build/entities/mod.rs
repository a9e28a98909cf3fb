//! Entities: their class, their keys after fixups, and their nodes.

mod class;
mod node;
mod orientation;
mod stock;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::geometry::Body;
use super::keys::Keys;
use super::level::Level;
use super::materials::Palette;
use super::placement::Placed;
use super::tree::Nodes;
use super::{Options, WorldCollision};
use crate::host::Host;
use crate::map::{self, Collision, Map, NodeKind, Output, Properties, Text};
use crate::report::{Kind, Place, Problem, Report};
use class::{Class, Physics};

/// The keys that hold a name whatever the class.
const NAME_KEYS: [&str; 6] = ["targetname", "target", "destination", "call_target", "killtarget", "parent"];

/// Worldspawn is no node of the map; this one stands in for it, with id 0.
static WORLD: LazyLock<map::Node> = LazyLock::new(|| map::Node::new(0, NodeKind::Entity(Box::default())));

/// One entity in its place.
pub struct Entity<'a> {
    pub placed: Placed<'a>,
    /// The index of its item in the level; worldspawn has none.
    item: Option<usize>,
    pub classname: Text,
    pub class: Arc<Class>,
    /// After fixups, as are the targets of `outputs`.
    pub properties: Properties,
    pub outputs: Vec<Output>,
    pub collision: Collision,
    shapes: Vec<Placed<'a>>,
}

/// All the entities of a level, worldspawn first.
pub struct Entities<'a>(Vec<Entity<'a>>);

impl<'a> Entities<'a> {
    pub fn gather(map: &Map, level: &Level<'a>, host: &dyn Host, options: &Options, report: &mut Report) -> Self {
        let mut classes = FxHashMap::default();
        let mut class_of = |classname: &Text, solid: bool| -> Arc<Class> {
            classes
                .entry((classname.clone(), solid))
                .or_insert_with(|| Arc::new(Class::find(classname, solid, host)))
                .clone()
        };
        let stored_world =
            map::Entity { classname: "worldspawn".into(), properties: map.properties.clone(), ..Default::default() };
        let world = Placed { node: &WORLD, placement: level.root.clone() };
        let mut all = vec![Entity::new(&stored_world, world, None, class_of(&stored_world.classname, true))];
        all[0].shapes = level.loose.clone();
        all[0].collision = match options.world_collision {
            WorldCollision::Trimesh => Collision::Trimesh,
            WorldCollision::Convex => Collision::Convex,
            WorldCollision::None => Collision::None,
        };

        for (index, item) in level.items.iter().enumerate() {
            let NodeKind::Entity(stored) = &item.placed.node.kind else { continue };
            let class = class_of(&stored.classname, !item.placed.node.children.is_empty());
            let mut entity = Entity::new(stored, item.placed.clone(), Some(index), class);
            match stored.classname.to_ascii_lowercase().as_str() {
                "worldspawn" => all[0].shapes.append(&mut entity.shapes),
                // The editor has already cut these brushes out of the others.
                "func_cutter" => {}
                _ => all.push(entity),
            }
        }
        all.iter_mut().for_each(|entity| entity.choose_collision(report));
        let unknown: BTreeSet<&str> =
            all.iter().filter(|entity| !entity.class.defined).map(|entity| &*entity.classname).collect();
        if !unknown.is_empty() {
            let cause = format!("these classes have no definition: {}", Vec::from_iter(unknown).join(", "));
            report.add(Problem::new(Kind::UnknownClass, &level.root.file, Place::File, cause));
        }
        report.count("entities", all.len());
        Self(all)
    }

    pub fn all(&self) -> &[Entity<'a>] {
        &self.0
    }

    pub fn world(&self) -> &Entity<'a> {
        &self.0[0]
    }

    /// The node of each entity, holding its body.
    pub fn nodes(&self, bodies: Vec<Body>, palette: &mut Palette, report: &mut Report) -> Nodes {
        let mut nodes =
            self.0.iter().zip(bodies).map(|(entity, body)| (entity.item, node::build(entity, body, palette, report)));
        let (_, world) = nodes.next().expect("worldspawn is always there");
        Nodes { world, items: nodes.filter_map(|(item, node)| Some((item?, node))).collect() }
    }
}

impl<'a> Entity<'a> {
    fn new(stored: &map::Entity, placed: Placed<'a>, item: Option<usize>, class: Arc<Class>) -> Self {
        let mut properties = stored.properties.clone();
        let mut outputs = stored.outputs.clone();
        let names = properties
            .iter_mut()
            .filter(|(key, _)| NAME_KEYS.contains(&key.as_str()) || class.definition.names_a_target(key));
        for name in names.map(|(_, value)| value).chain(outputs.iter_mut().map(|output| &mut output.target)) {
            *name = placed.placement.fix_up(name);
        }
        properties.insert("classname".into(), stored.classname.clone());
        let is_shape = |child: &&map::Node| matches!(child.kind, NodeKind::Brush(_) | NodeKind::Mesh(_));
        let shapes = placed.node.children.iter().filter(is_shape).map(|child| placed.beside(child)).collect();
        Self {
            classname: stored.classname.clone(),
            collision: class.collision,
            placed,
            item,
            class,
            properties,
            outputs,
            shapes,
        }
    }

    pub fn is_world(&self) -> bool {
        self.item.is_none()
    }

    /// Its brushes and meshes.
    pub fn shapes(&self) -> &[Placed<'a>] {
        &self.shapes
    }

    pub fn keys(&self) -> Keys<'_> {
        Keys::new(&self.properties, &self.placed)
    }

    /// The name by which other entities reach it.
    pub fn targetname(&self) -> Option<&Text> {
        self.properties.get("targetname").filter(|name| !name.trim().is_empty())
    }

    fn choose_collision(&mut self, report: &mut Report) {
        let keys = self.keys();
        let chosen =
            keys.text("collision").filter(|text| !text.eq_ignore_ascii_case("default") && !self.shapes.is_empty());
        let chosen = chosen
            .and_then(|_| keys.parsed("collision", "none, box, convex, decomposition or trimesh", Collision::named));
        let (collision, fault) = match (chosen, self.class.physics) {
            (None, _) => (self.collision, None),
            (Some(Collision::None), _) => (Collision::None, None),
            (_, Physics::None) => (Collision::None, Some("is no physics body, so it gets none")),
            (Some(Collision::Trimesh), physics) if !physics.holds_triangles() => {
                (Collision::Convex, Some("cannot hold a triangle mesh, so it gets convex hulls"))
            }
            (Some(mode), _) => (mode, None),
        };
        if let Some(fault) = fault {
            keys.complain(
                Kind::BadValue,
                format!("`collision` is set, but a {} {fault}", self.class.definition.node_class),
            );
        }
        report.extend(keys.take_problems());
        self.collision = collision;
    }
}
