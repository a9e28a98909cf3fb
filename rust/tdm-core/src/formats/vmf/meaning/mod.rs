//! Source's entities in terms of the stock classes.

mod lights;
mod logic;
mod movers;
mod scenery;
mod triggers;

pub use lights::{add_daylight, environment_in, light_by};

use glam::DVec3;
use smol_str::StrExt;

use super::entity::Names;
use super::materials;
use crate::cancel;
use crate::definitions::{Definition, SNAPSHOT};
use crate::formats::quake::meaning::change;
use crate::formats::quake::meaning::heading::Heading;
use crate::formats::quake::meaning::keys::{Keys, decimal, stock, unless_set};
use crate::formats::quake::syntax::SourceEntity;
use crate::formats::quake::to_godot;
use crate::geom::Aabb;
use crate::map::{Blocks, Entity, Node, NodeKind, Output, Properties, Role, Terms, Text, Translation};
use crate::options::Options;
use crate::text::parse;

/// One entity being translated.
struct Subject<'a> {
    /// With its class and keys in lower case, since the game takes them in any.
    entity: SourceEntity,
    outputs: &'a [Output],
    shapes: &'a [Node],
    units_per_meter: f64,
    /// Where its `target` is, in the file's axes.
    target: Option<DVec3>,
}

/// Gives the entity in `node` its translation, and its faces what its class and keys ask for.
pub fn translate(node: &mut Node, names: &Names, options: &Options) {
    cancel::check();
    let NodeKind::Entity(entity) = &mut node.kind else { return };
    let mut subject = Subject::new(entity, &node.children, options);
    subject.target = subject.entity.text("target").and_then(|name| names.origin(name));
    let (translation, opacity) = (subject.translate(), subject.opacity());
    if let Some(turn) = scenery::turn(&subject) {
        for child in &mut node.children {
            // The game has no displacements in entities.
            if let NodeKind::Brush(brush) = &mut child.kind
                && brush.shape.faces.iter().all(|face| face.relief().is_none())
            {
                brush.shape.turn(turn);
            }
        }
    }
    // A trigger fills its brushes whatever they are textured with.
    if translation.classname.starts_with("trigger_") {
        change(&mut node.children, |traits| {
            (traits.role, traits.blocks, traits.liquid) = (Role::Hidden, Blocks::all(), None)
        });
    } else if let Some(opacity) = opacity {
        change(&mut node.children, |traits| match opacity {
            0 if traits.role != Role::Sky => traits.role = Role::Hidden,
            _ => traits.opacity = opacity,
        });
    }
    entity.translation = Some(Box::new(translation));
}

/// The translation of an entity whose keys have changed, as the variables of an instance change them.
pub fn translate_again(entity: &Entity, shapes: &[Node], options: &Options) -> Translation {
    let mut translation = Subject::new(entity, shapes, options).translate();
    // The way to a lamp's target is known only to the reader.
    let aimed =
        entity.translation.iter().filter(|_| entity.properties.get("target").is_some_and(|name| !name.is_empty()));
    translation
        .properties
        .extend(aimed.filter_map(|it| it.properties.get("angles")).map(|to| ("angles".into(), to.clone())));
    translation
}

impl<'a> Subject<'a> {
    fn new(entity: &'a Entity, shapes: &'a [Node], options: &Options) -> Self {
        Self {
            entity: in_lower_case(&entity.classname, &entity.properties),
            outputs: &entity.outputs,
            shapes,
            units_per_meter: options.units_per_meter,
            target: None,
        }
    }

    fn translate(&self) -> Translation {
        let families =
            [lights::translate, movers::translate, triggers::translate, logic::translate, scenery::translate];
        let known = families.iter().find_map(|translate| translate(self));
        let as_volume = || match scripted(self.class()) {
            Some(class) => triggers::stock_volume(self, class),
            None if self.class() == "func_geo" => None,
            None => self.is_volume().then(|| triggers::volume(self)),
        };
        known.or_else(as_volume).unwrap_or_else(|| self.becomes(&self.entity.classname, &[], Vec::new(), Vec::new()))
    }

    /// `added` are keys that only we have, so that the author's own win. `replaced` are spelled alike in the game.
    fn becomes(&self, class: &str, terms: Terms, added: Keys, replaced: Keys) -> Translation {
        let mut properties = unless_set(added, &self.entity.keys);
        properties.append(&mut unless_set(replaced, &Properties::new()));
        Translation { properties, terms: Some(terms), ..stock(class) }
    }

    fn class(&self) -> &str {
        &self.entity.classname
    }

    fn has(&self, flag: u32) -> bool {
        self.entity.spawnflags() & flag != 0
    }

    /// The game takes 0 for no value.
    fn number(&self, key: &str, usual: f64) -> f64 {
        self.entity.number(key).filter(|number| *number != 0.0).unwrap_or(usual)
    }

    /// The number under a key, as ours spell it.
    fn stated(&self, key: &str, usual: f64) -> Option<Text> {
        Some(decimal(self.number(key, usual)))
    }

    fn text(&self, key: &str) -> Option<Text> {
        self.entity.text(key).map(Text::from)
    }

    /// Metres per second from a key in units per second.
    fn speed(&self, key: &str, usual: f64) -> (&'static str, Option<Text>) {
        ("speed", Some(decimal(self.number(key, usual).abs() / self.units_per_meter)))
    }

    /// In Godot's axes, from a key with pitch, yaw and roll.
    fn direction(&self, key: &str) -> DVec3 {
        let [pitch, yaw] = self.entity.text(key).and_then(parse::numbers).unwrap_or_default();
        to_godot(Heading { yaw, pitch: -pitch }.direction())
    }

    /// The box around those of its brushes that have a face with a role that is `wanted`.
    fn bounds(&self, wanted: impl Fn(Role) -> bool) -> Option<Aabb> {
        let solids = self.shapes.iter().flat_map(Node::polyhedra);
        let solids = solids.filter(|solid| solid.faces.iter().any(|face| wanted(face.traits.role)));
        solids.map(|solid| Aabb::around(solid.vertices.iter().copied())).reduce(Aabb::union)
    }

    /// Whether it is all made of the material for triggers, as a game's own zones are.
    fn is_volume(&self) -> bool {
        let mut faces = self.shapes.iter().flat_map(Node::polyhedra).flat_map(|solid| &solid.faces);
        let is_unseen = faces.clone().all(|face| face.traits.role != Role::Drawn);
        !self.shapes.is_empty()
            && (self.class().starts_with("trigger_")
                || is_unseen && faces.any(|face| materials::is_trigger(&face.material)))
    }

    /// The percentage that its `rendermode` gives its faces, if that changes them.
    fn opacity(&self) -> Option<u8> {
        match self.entity.number("rendermode")? as i64 {
            0 => None,
            10 => Some(0),
            _ => Some((self.entity.number("renderamt")? / 2.55).round().min(100.0) as u8),
        }
    }
}

/// The stock class of this name, if it has a script.
pub fn scripted(classname: &str) -> Option<&'static Definition> {
    SNAPSHOT.iter().find(|class| class.classname == classname)
}

fn in_lower_case(classname: &str, keys: &Properties) -> SourceEntity {
    let keys = keys.iter().map(|(key, value)| (key.to_ascii_lowercase_smolstr(), value.clone())).collect();
    let classname = classname.to_ascii_lowercase_smolstr();
    SourceEntity { classname, keys, replaced: Properties::new(), line: 0, shapes: 0..0 }
}

/// The value of a key that is on unless it is set.
fn off(is_off: bool) -> Option<Text> {
    is_off.then(|| "0".into())
}
