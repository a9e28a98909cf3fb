//! Another game's entities in terms of the stock classes.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smol_str::{StrExt, ToSmolStr};

use super::faces::percent;
use super::layout::Layout;
use super::{SMOOTH_ANGLE, lights, movers, sun, triggers, wiring};
use crate::build::Options;
use crate::cancel;
use crate::definitions::parse;
use crate::formats::quake::Dialect;
use crate::formats::quake::syntax::SourceEntity;
use crate::map::{Blocks, Brush, Mesh, Node, NodeKind, Properties, Role, Traits, Translation};

/// The stock class that only marks a place.
pub const MARKER: &str = "info_player_start";

const NOT_ON_NORMAL: u32 = 512;
const NOT_IN_DEATHMATCH: u32 = 2048;

/// The UFO:AI classes whose `spawnflags` hold the levels they are seen at.
const WITH_LEVELS: [&str; 12] = [
    "misc_model",
    "misc_particle",
    "misc_sound",
    "misc_mission",
    "misc_mission_aliens",
    "misc_item",
    "misc_message",
    "func_door",
    "func_door_sliding",
    "func_breakable",
    "func_rotating",
    "trigger_rescue",
];

/// Translates the entities of one map.
pub struct Translator<'a> {
    pub(super) entities: &'a [SourceEntity],
    pub(super) options: &'a Options,
    pub(super) by_name: FxHashMap<&'a str, &'a SourceEntity>,
    pub(super) layout: Layout<'a>,
    /// How many entities set off each name.
    pub(super) callers: FxHashMap<&'a str, usize>,
    /// The spawnflag of what the game leaves out.
    absent: u32,
}

impl<'a> Translator<'a> {
    /// `shapes` are those of all the entities, in order.
    pub fn new(entities: &'a [SourceEntity], shapes: &'a [Option<Node>], options: &'a Options) -> Self {
        let by_name = entities.iter().rev().filter_map(|entity| Some((entity.text("targetname")?, entity))).collect();
        let has = |class| entities.iter().any(|entity| entity.is(class));
        let absent = match options.dialect {
            Dialect::Quake | Dialect::Quake2 if has("info_player_deathmatch") && !has(MARKER) => NOT_IN_DEATHMATCH,
            Dialect::Quake | Dialect::Quake2 => NOT_ON_NORMAL,
            _ => 0,
        };
        let layout = Layout::new(entities, shapes, options.dialect);
        Self { entities, options, by_name, layout, callers: wiring::callers(entities), absent }
    }

    /// Whether its skill flags keep it out of a game of normal skill, or of a map that is only for deathmatch.
    pub(super) fn leaves_out(&self, entity: &SourceEntity) -> bool {
        entity.spawnflags() & self.absent != 0
    }

    /// The sun and ambient light that the map asks for.
    pub fn world(&self, world: Option<&SourceEntity>) -> Properties {
        world.map(|world| sun::keys(world, self)).unwrap_or_default()
    }

    /// None for an entity that needs no translation, or has none.
    pub fn entity(&self, entity: &SourceEntity) -> Option<Box<Translation>> {
        cancel::check();
        let class = entity.classname.to_ascii_lowercase_smolstr();
        let mut translation = self.by_class(&class, entity);
        if self.options.dialect == Dialect::UfoAi && WITH_LEVELS.contains(&class.as_str()) {
            // Only a model takes a mask of 0 at its word.
            let levels = entity.spawnflags() as u8;
            if levels != 0 || class == "misc_model" {
                let translation = translation.get_or_insert_with(|| stock(&entity.classname));
                translation.properties.insert("tdm_levels".into(), levels.to_smolstr());
            }
        }
        translation.map(Box::new)
    }

    /// One arm for each family of classes.
    fn by_class(&self, class: &str, entity: &SourceEntity) -> Option<Translation> {
        let is_point = entity.shapes.is_empty();
        match class {
            "func_detail_wall" | "func_detail_fence" => Some(stock("func_detail")),
            _ if is_point && lights::is_lamp(class, entity) => Some(lights::translate(class, entity, self)),
            _ if is_point && is_marker(class) => Some(stock(MARKER)),
            _ if class.starts_with("func_") => movers::translate(class, entity, self),
            "path_corner" => movers::corner(entity, self),
            _ => triggers::translate(class, entity, self),
        }
    }

    /// From an entity to its `target`, in the file's axes.
    pub(super) fn aim(&self, entity: &SourceEntity) -> Option<DVec3> {
        let origin = |entity: &SourceEntity| entity.text("origin").and_then(parse::vector);
        let target = self.by_name.get(entity.text("target")?)?;
        Some(origin(target)? - origin(entity).unwrap_or_default()).filter(|aim| *aim != DVec3::ZERO)
    }
}

pub(super) fn stock(classname: &str) -> Translation {
    Translation { classname: classname.into(), ..Translation::default() }
}

fn is_marker(class: &str) -> bool {
    let is_spawn = class.starts_with("info_player_") || (class.starts_with("info_") && class.ends_with("_start"));
    let others = ["info_null", "info_notnull", "target_position", "light_environment", "misc_particle", "misc_sound"];
    let is_destination = matches!(class, "misc_teleporter_dest" | "info_target" | "misc_camera" | "misc_message");
    (is_spawn && class != MARKER) || is_destination || others.contains(&class)
}

/// Changes the faces of an entity's shapes as its class and keys ask.
pub fn apply_to_shapes(entity: &SourceEntity, dialect: Dialect, shapes: &mut [Node]) {
    cancel::check();
    if shapes.is_empty() {
        return;
    }
    // A group's keys are gone once it has merged into the world.
    if entity.is("func_group") && (entity.is_set("_phong") || entity.is_set("_phong_angle")) {
        let angle = entity.number("_phong_angle").filter(|angle| *angle > 0.0);
        change(shapes, |traits| traits.smooth_angle = angle.map_or(SMOOTH_ANGLE, |angle| angle.min(180.0) as u8));
    }
    // A trigger fills its brushes whatever they are textured with.
    if entity.classname.to_ascii_lowercase_smolstr().starts_with("trigger_") {
        change(shapes, |traits| (traits.blocks, traits.liquid) = (Blocks::all(), None));
    }
    let alpha = match dialect {
        Dialect::Quake if !entity.is("worldspawn") => entity.number("alpha"),
        // The other render modes are opaque or cut out.
        Dialect::HalfLife if matches!(entity.text("rendermode").and_then(parse::integer), Some(1 | 2 | 3 | 5)) => {
            entity.number("renderamt").map(|amount| amount / 255.0)
        }
        _ => None,
    };
    if let Some(opacity) = alpha.and_then(percent) {
        change(shapes, |traits| traits.opacity = opacity);
    }
}

fn change(shapes: &mut [Node], edit: impl Fn(&mut Traits)) {
    for node in shapes {
        if let NodeKind::Brush(Brush { shape, .. }) | NodeKind::Mesh(Mesh { shape, .. }) = &mut node.kind {
            let faces = shape.faces.iter_mut().filter(|face| face.traits.role != Role::Origin);
            faces.for_each(|face| edit(&mut face.traits));
        }
    }
}
