//! Entities: their class, their keys after fixups, and what follows from those.

mod class;
mod func_godot;
mod outputs;
mod pose;
pub mod rendering;
mod typos;
mod wiring;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::StrExt;

use super::instances;
use super::keys::Keys;
use super::level::Level;
use super::lights::{BakeMode, Light};
use super::models::Shown;
use crate::assets::classes::Catalog;
use crate::cancel::{self, Cancellable};
use crate::definitions::Physics;
use crate::definitions::common::PARENT;
use crate::definitions::connections::{NUMBERED_TARGETS, is_numbered_target};
use crate::host::Host;
use crate::limits;
use crate::map::placement::Placed;
use crate::map::{
    self, Collision, CompilerLight, Map, NodeKind, Output, Properties, Role, Terms, Text, Translation, Views,
};
use crate::options::{Options, WorldCollision};
use crate::report::{Kind, Place, Problem, Report};
use crate::text::parse;
use crate::{formats, threads};
use class::Class;
use rendering::Rendering;

pub use class::Obstacle;

/// The keys that hold a name whatever the class.
const NAME_KEYS: [&str; 10] = [
    "targetname",
    "target",
    "target2",
    "target3",
    "target4",
    "destination",
    "call_target",
    "killtarget",
    "parent",
    PARENT,
];

/// Worldspawn is no node of the map; this one stands in for it, with id 0.
static WORLD: LazyLock<map::Node> = LazyLock::new(|| map::Node::new(0, NodeKind::Entity(Box::default())));

/// One entity in its place.
pub struct Entity<'a> {
    pub placed: Placed<'a>,
    /// The index of its item in the level; worldspawn has none.
    pub item: Option<usize>,
    pub classname: Text,
    pub class: Arc<Class>,
    /// The author's keys after fixups, as are the targets of `outputs`.
    pub properties: Properties,
    /// The keys that it is built from, where a translation or a key with Z up makes them differ from the author's.
    translated: Option<Properties>,
    pub views: Views,
    /// Degrees within which its brushes share normals, or 0.
    pub smooth_angle: u8,
    /// Its `_cull_void_faces` key.
    pub culls_void: Option<bool>,
    pub outputs: Vec<Output>,
    /// How many of those, at the end, come from a translation. None if it is built without one.
    game_outputs: Option<usize>,
    /// How its game names its outputs and inputs, if that game has connections of its own.
    terms: Option<Terms>,
    /// How its compiler makes it shine, until `light` takes that over.
    lamp: Option<Box<CompilerLight>>,
    pub collision: Collision,
    pub rendering: Rendering,
    /// The groups that its node is in.
    pub groups: Vec<Text>,
    /// Where a point entity is and how it is turned and scaled, in metres.
    pub pose: Option<Affine3A>,
    pub light: Option<Box<Light>>,
    /// What a `misc_model` shows, once [`super::models::place`] has found it.
    pub model: Option<Box<Shown>>,
    shapes: Vec<Placed<'a>>,
}

/// All the entities of a level, worldspawn first.
pub struct Entities<'a>(Vec<Entity<'a>>);

impl<'a> Entities<'a> {
    pub fn gather(map: &Map, level: &Level<'a>, host: &dyn Host, options: &Options, report: &mut Report) -> Self {
        let catalog = Catalog::new(host, options, report);
        let mut classes = FxHashMap::default();
        let mut class_of = |stored: &map::Entity, solid: bool| -> Arc<Class> {
            let stock = stored.translation.as_ref().map(|translation| translation.classname.clone());
            let entry = classes.entry((stored.classname.clone(), stock.clone(), solid));
            entry
                .or_insert_with(|| Arc::new(Class::find(&stored.classname, stock.as_deref(), solid, &catalog, report)))
                .clone()
        };
        let translation = Translation { properties: map.translated_properties.clone(), ..Translation::default() };
        let stored_world = map::Entity {
            classname: "worldspawn".into(),
            properties: map.properties.clone(),
            translation: Some(Box::new(translation)),
            ..Default::default()
        };
        let world = Placed { node: &WORLD, placement: level.root.clone() };
        let mut all = Vec::with_capacity(1 + level.items.len());
        all.push(Entity::new(&stored_world, world, None, class_of(&stored_world, true)));
        all[0].shapes = level.loose.clone();
        all[0].collision = match options.world_collision {
            WorldCollision::Trimesh if all[0].class.func_godot.is_some() => all[0].collision,
            WorldCollision::Trimesh => Collision::Trimesh,
            WorldCollision::Convex => Collision::Convex,
            WorldCollision::None => Collision::None,
        };

        let stored = level.items.iter().enumerate().filter_map(|(index, item)| {
            cancel::check();
            let NodeKind::Entity(stored) = &item.placed.node.kind else { return None };
            let stored = instances::resolve(stored, item, options);
            Some((index, class_of(&stored, !item.placed.node.children.is_empty() || !item.brought.is_empty()), stored))
        });
        let made = Vec::from_iter(stored).into_par_iter().with_min_len(512).map(|(index, class, stored)| {
            cancel::check();
            let mut entity = Entity::new(&stored, level.items[index].placed.clone(), Some(index), class);
            entity.shapes.extend_from_slice(&level.items[index].brought);
            (outputs::connect(&mut entity, &stored), entity)
        });
        let mut faults = Vec::new();
        for (own_faults, mut entity) in threads::run(|| made.collect::<Vec<_>>()) {
            faults.extend(own_faults);
            match entity.classname.to_ascii_lowercase_smolstr().as_str() {
                "worldspawn" => all[0].shapes.append(&mut entity.shapes),
                _ if entity.joins_world() => all[0].shapes.append(&mut entity.shapes),
                // The editor has already cut these brushes out of the others.
                "func_cutter" => {}
                _ => all.push(entity),
            }
        }
        report.extend(faults);
        outputs::restate(&mut all);
        outputs::drop_dangling(&mut all);
        let read = all.par_iter_mut().with_min_len(512).cancellable();
        let problems: Vec<_> = threads::run(|| read.flat_map_iter(|entity| entity.read_build_keys(options)).collect());
        report.extend(problems);
        let unknown: BTreeSet<&str> =
            all.iter().filter(|entity| !entity.class.defined).map(|entity| &*entity.classname).collect();
        if !unknown.is_empty() {
            report.missing_classes = unknown.into_iter().map(String::from).collect();
            let cause = format!("these classes have no definition: {}", report.missing_classes.join(", "));
            report.add(Problem::new(Kind::UnknownClass, &level.root.file, Place::File, cause));
        }
        let (mut faults, typos) =
            threads::run(|| rayon::join(|| wiring::check(&all, &BTreeSet::new()), || typos::find(&all)));
        // Only a map with a target that it lacks depends on its overlays.
        if !faults.is_empty() && formats::is_native(&level.root.file) {
            match formats::overlay::targetnames(&level.root.file, host) {
                Ok(names) => faults = wiring::check(&all, &names),
                Err(problem) => report.add(problem),
            }
        }
        report.extend(faults.into_iter().chain(typos));
        report.count("entities", all.len());
        Self(all)
    }

    pub fn all(&self) -> &[Entity<'a>] {
        &self.0
    }

    pub fn all_mut(&mut self) -> &mut [Entity<'a>] {
        &mut self.0
    }
}

/// Those of `classes` that nothing defines.
pub fn undefined_classes(classes: BTreeSet<Text>, host: &dyn Host, options: &Options) -> Vec<Text> {
    let report = &mut Report::default();
    let catalog = Catalog::new(host, options, report);
    // A cutter is never built.
    let classes = classes.into_iter().filter(|class| !class.eq_ignore_ascii_case("func_cutter"));
    classes.filter(|class| !Class::find(class, None, false, &catalog, report).defined).collect()
}

impl<'a> Entity<'a> {
    fn new(stored: &map::Entity, placed: Placed<'a>, item: Option<usize>, class: Arc<Class>) -> Self {
        let fixed_up = |(key, value): (&Text, &Text)| {
            let is_name = NAME_KEYS.contains(&key.as_str())
                || class.definition.names_a_target(key)
                || is_numbered_target(key) && stored.properties.contains_key(NUMBERED_TARGETS);
            (key.clone(), if is_name { placed.placement.fix_up(value) } else { placed.placement.substitute(value) })
        };
        let mut properties: Properties = stored.properties.iter().map(fixed_up).collect();
        properties.insert("classname".into(), stored.classname.clone());
        let translation = stored.translation.as_deref().filter(|_| class.is_stock);
        let mut translated: Option<Properties> = translation
            .map(|added| properties.clone().into_iter().chain(added.properties.iter().map(fixed_up)).collect());
        if let Some(class) = &class.func_godot {
            translated = Some(func_godot::build_keys(class, stored, &properties));
        }
        for (key, value) in class.definition.keys_from_z_up(&properties) {
            translated.get_or_insert_with(|| properties.clone()).insert(key, value);
        }
        // A class of the project's own has the names that the map uses.
        let terms = stored.translation.as_ref().and_then(|added| added.terms);
        let terms = terms.map(|terms| if class.is_stock { terms } else { &[] });
        let levels = stored
            .translation
            .iter()
            .map(|added| &added.properties)
            .chain([&properties])
            .find_map(|keys| keys.get("tdm_levels"));
        let views = levels.and_then(|mask| parse::integer(mask)).map_or(Views::ALL, |mask| Views(mask as u8));
        let shapes = placed.node.children.iter().filter(|child| child.is_shape());
        let shapes = shapes.map(|child| placed.beside(child)).collect();
        Self {
            classname: stored.classname.clone(),
            collision: class.collision,
            placed,
            item,
            class,
            properties,
            translated,
            views,
            rendering: Rendering::default(),
            groups: Vec::new(),
            smooth_angle: 0,
            culls_void: None,
            pose: None,
            light: None,
            model: None,
            outputs: Vec::new(),
            game_outputs: None,
            terms,
            lamp: stored.translation.as_ref().and_then(|translation| translation.light.clone()),
            shapes,
        }
    }

    pub fn is_world(&self) -> bool {
        self.item.is_none()
    }

    /// Whether it is always there, and always in the same place.
    pub fn is_permanent(&self) -> bool {
        self.is_world()
            || self.class.permanent
                && self.targetname().is_none()
                && self.parent().is_none()
                && self.outputs.is_empty()
                && self.groups.is_empty()
                && self.class.func_godot.as_ref().is_none_or(|class| class.name(&self.properties).is_none())
                && self.views == Views::ALL
    }

    /// Where a point entity is, in map units. One that the map puts out of reach is at the origin.
    pub fn position(&self) -> Option<DVec3> {
        self.stated_position().map(|stated| if limits::is_in_reach(stated) { stated } else { DVec3::ZERO })
    }

    fn stated_position(&self) -> Option<DVec3> {
        let NodeKind::Entity(stored) = &self.placed.node.kind else { return None };
        (!self.is_world() && self.placed.node.children.is_empty() && self.shapes.is_empty())
            .then(|| self.placed.placement.transform.transform_point3(stored.origin))
    }

    /// Its brushes and meshes.
    pub fn shapes(&self) -> &[Placed<'a>] {
        &self.shapes
    }

    /// The nodes that it gets if its shapes are sound and none is hidden, less any further chunks and bodies.
    pub fn least_nodes(&self) -> usize {
        let faces = |shape: &Placed<'a>| shape.node.polyhedra().iter().flat_map(|solid| &solid.faces);
        let is_drawn = self.shapes.iter().flat_map(faces).any(|face| face.traits.role == Role::Drawn);
        let solids = self.shapes.iter().filter(|shape| faces(shape).any(|face| !face.traits.blocks.is_empty()));
        let shapes = match self.collision {
            Collision::None => 0,
            Collision::Convex => solids.filter(|shape| matches!(shape.node.kind, NodeKind::Brush(_))).count(),
            _ => solids.take(1).count(),
        };
        1 + usize::from(is_drawn) + shapes
    }

    /// The keys that it is built from.
    pub fn build_keys(&self) -> &Properties {
        self.translated.as_ref().unwrap_or(&self.properties)
    }

    pub fn keys(&self) -> Keys<'_> {
        Keys::new(self.build_keys(), &self.placed)
    }

    /// The name by which other entities reach it.
    pub fn targetname(&self) -> Option<&Text> {
        self.properties.get("targetname").filter(|name| !name.trim().is_empty())
    }

    /// The name of the entity that it moves with.
    pub fn parent(&self) -> Option<&str> {
        let name = self.properties.get(PARENT)?.trim();
        (!name.is_empty() && !self.is_world() && !self.class.definition.reads(PARENT)).then_some(name)
    }

    fn read_build_keys(&mut self, options: &Options) -> Vec<Problem> {
        let lamp = self.lamp.take();
        let keys = self.keys();
        let phong = keys.boolean("_phong").unwrap_or(false).then(|| keys.number("_phong_angle").unwrap_or(89.0) as u8);
        let definition = &self.class.definition;
        if definition.solid
            && self.shapes.is_empty()
            && !self.is_world()
            && self.class.physics != Physics::None
            && self.game_outputs.is_none()
            && !self.properties.contains_key("_omitbrushes")
        {
            keys.complain(
                Kind::BadNode,
                format!("{} is made of brushes, and has none directly inside it", self.classname),
            );
        }
        let (collision, culls_void) = (self.choose_collision(&keys), keys.boolean("_cull_void_faces"));
        let mut light = Light::of(&keys, self.class.light, self.class.is_stock, lamp.as_deref());
        // Baked light would stay behind.
        if let Some(light) = light.as_mut().filter(|_| self.parent().is_some()) {
            light.stated_bake_mode.get_or_insert(BakeMode::Disabled);
        }
        let pose = pose::of_point(self, &keys, options);
        let (rendering, groups) = (Rendering::read(&keys, definition), rendering::groups(&keys, definition));
        let problems = keys.take_problems();
        (self.rendering, self.groups) = (rendering, groups);
        self.add_func_godot_defaults();
        (self.light, self.pose) = (light.map(Box::new), pose);
        (self.collision, self.culls_void, self.smooth_angle) = (collision, culls_void, phong.unwrap_or(0));
        problems
    }

    fn choose_collision(&self, keys: &Keys) -> Collision {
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
        collision
    }
}
