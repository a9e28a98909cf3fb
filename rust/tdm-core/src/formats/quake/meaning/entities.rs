//! Another game's entities in terms of the stock classes.

use smol_str::{StrExt, ToSmolStr};

use super::context::Context;
use super::faces::percent;
use super::keys::{MARKER, SMOOTH_ANGLE, stock};
use super::{compilers, lights, movers, triggers};
use crate::cancel;
use crate::formats::quake::syntax::SourceEntity;
use crate::map::{Blocks, Brush, Liquid, Mesh, Node, NodeKind, Role, Traits, Translation};
use crate::options::Dialect;
use crate::text::parse;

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

/// The spawnflags that make a `misc_model` solid.
const UFO_SOLID_MODEL: u32 = 256;
const Q3_CLIPPED_MODEL: u32 = 2;

/// None for an entity that needs no translation, or has none.
pub fn translate(entity: &SourceEntity, context: &Context) -> Option<Box<Translation>> {
    cancel::check();
    let class = entity.classname.to_ascii_lowercase_smolstr();
    let mut translation = by_class(&class, entity, context);
    if context.options.dialect == Dialect::UfoAi && WITH_LEVELS.contains(&class.as_str()) {
        // Only a model takes a mask of 0 at its word.
        let levels = entity.spawnflags() as u8;
        if levels != 0 || class == "misc_model" {
            let translation = translation.get_or_insert_with(|| stock(&entity.classname));
            translation.properties.insert("tdm_levels".into(), levels.to_smolstr());
        }
    }
    let collision = match context.options.dialect {
        _ if class != "misc_model" || entity.text("collision").is_some() => None,
        Dialect::UfoAi => (entity.spawnflags() & UFO_SOLID_MODEL != 0).then_some("box"),
        Dialect::Quake3 => (entity.spawnflags() & Q3_CLIPPED_MODEL != 0).then_some("trimesh"),
        _ => None,
    };
    if let Some(collision) = collision {
        let translation = translation.get_or_insert_with(|| stock(&entity.classname));
        translation.properties.insert("collision".into(), collision.into());
    }
    translation.map(Box::new)
}

/// One arm for each family of classes.
fn by_class(class: &str, entity: &SourceEntity, context: &Context) -> Option<Translation> {
    let is_point = entity.shapes.is_empty();
    match class {
        "func_detail_wall" | "func_detail_fence" => Some(stock("func_detail")),
        _ if is_point && lights::is_lamp(class, entity) => Some(lights::translate(class, entity, context)),
        // A `light` that is no lamp stands for the sun.
        _ if is_point && (class == "light" || is_marker(class)) => Some(stock(MARKER)),
        _ if class.starts_with("func_") => movers::translate(class, entity, context),
        "path_corner" => movers::corner(entity, context),
        _ => triggers::translate(class, entity, context),
    }
}

fn is_marker(class: &str) -> bool {
    let is_spawn = class.starts_with("info_player_") || (class.starts_with("info_") && class.ends_with("_start"));
    let others = [
        "info_null",
        "info_notnull",
        "target_position",
        "light_environment",
        "info_texlights",
        "misc_particle",
        "misc_sound",
    ];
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
    if entity.is("func_group") {
        let least_light = compilers::least_light_of_group(entity, dialect);
        let casts_shadow = entity.number("_shadow").is_some_and(|shadow| shadow < 0.0).then_some(false);
        if casts_shadow.is_some() || least_light != [0; 3] {
            change(shapes, |traits| *traits = Traits { casts_shadow, least_light, ..*traits });
        }
    }
    // A trigger fills its brushes whatever they are textured with.
    if entity.classname.to_ascii_lowercase_smolstr().starts_with("trigger_") {
        change(shapes, |traits| (traits.blocks, traits.liquid) = (Blocks::all(), None));
    }
    if dialect == Dialect::Doom3 && (entity.is("func_liquid") || entity.is("atdm:liquid_water")) {
        change(shapes, |traits| (traits.blocks, traits.liquid) = (Blocks::empty(), Some(Liquid::Water)));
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

/// Edits the traits of all faces but those of origin brushes.
pub fn change(shapes: &mut [Node], edit: impl Fn(&mut Traits)) {
    for node in shapes {
        if let NodeKind::Brush(Brush { shape, .. }) | NodeKind::Mesh(Mesh { shape, .. }) = &mut node.kind {
            let faces = shape.faces.iter_mut().filter(|face| face.traits.role != Role::Origin);
            faces.for_each(|face| edit(&mut face.traits));
        }
    }
}
