//! Walls that come, go or break, models, and what only marks a place.

use glam::{DAffine3, DVec3};

use super::movers::passable;
use super::{Subject, off};
use crate::formats::quake::meaning::keys::{Keys, MARKER, on};
use crate::formats::quake::to_godot;
use crate::host::paths;
use crate::map::{MODEL_BY_NAME, Role, Terms, Translation, orientation};
use crate::text::parse;

const BREAKABLE: Terms = &[("OnBreak", "broken"), ("Break", "trigger"), ("RemoveHealth", "take_damage")];
const PHYSICS: Terms =
    &[("OnBreak", "broken"), ("OnHealthChanged", "damaged"), ("Break", "smash"), ("RemoveHealth", "take_damage")];

/// Classes that are only a place to the build. Decals and overlays are among them, as their faces are not known.
const MARKERS: [&str; 10] = [
    "info_target",
    "info_null",
    "info_landmark",
    "info_lighting",
    "info_overlay",
    "infodecal",
    "env_cubemap",
    "sky_camera",
    "shadow_control",
    "water_lod_control",
];

pub(super) fn translate(subject: &Subject) -> Option<Translation> {
    let (class, terms, added, replaced) = if subject.shapes.is_empty() { point(subject) } else { solid(subject) }?;
    Some(subject.becomes(class, terms, added, replaced))
}

/// How the game turns a `func_brush` about its origin, if it has `angles`.
pub(super) fn turn(subject: &Subject) -> Option<DAffine3> {
    let entity = &subject.entity;
    let is_turned = entity.text("angles").and_then(parse::vector).is_some_and(|angles| angles != DVec3::ZERO);
    if !is_turned || !matches!(subject.class(), "func_brush" | "func_monitor" | "func_reflective_glass") {
        return None;
    }
    let stated = || entity.text("origin").and_then(parse::vector).map(to_godot).unwrap_or_default();
    let origin = subject.bounds(|role| role == Role::Origin).map_or_else(stated, |bounds| bounds.center());
    // Those angles are for a node, whose front is its -Z.
    let facing = orientation::rotation(orientation::from_keys(subject.class(), &entity.keys)?);
    let turn = facing * orientation::rotation(DVec3::Y * 180.0);
    Some(DAffine3::from_mat3_translation(turn, origin - turn * origin))
}

/// The stock class, its terms, and the keys that are added and replaced.
type Reading = (&'static str, Terms, Keys, Keys);

fn solid(subject: &Subject) -> Option<Reading> {
    let (entity, none) = (&subject.entity, Vec::new);
    Some(match subject.class() {
        "func_detail" | "func_lod" => ("func_detail", &[], none(), none()),
        "func_illusionary" | "func_viscluster" | "func_clip_vphysics" | "func_water_analog" => {
            ("func_detail_illusionary", &[], none(), none())
        }
        "func_areaportal" | "func_areaportalwindow" => {
            ("func_detail_illusionary", &[("Open", ""), ("Close", ""), ("Toggle", "")], none(), none())
        }
        "func_occluder" => ("func_illusionary", &[("Activate", "show"), ("Deactivate", "hide")], none(), none()),
        "func_brush" | "func_wall" | "func_wall_toggle" | "func_monitor" | "func_reflective_glass" => {
            let is_off = entity.is_set("startdisabled") || entity.is("func_wall_toggle") && subject.has(1);
            let never_solid = entity.number("solidity") == Some(1.0);
            let added = vec![("start_on", off(is_off)), ("collision", never_solid.then(|| "none".into()))];
            ("func_wall", &[], added, none())
        }
        "func_breakable" | "func_breakable_surf" => {
            let only_trigger = subject.has(1) || !entity.is_set("health");
            (
                "func_breakable",
                BREAKABLE,
                vec![("only_trigger", on(only_trigger))],
                vec![("health", subject.stated("health", 1.0))],
            )
        }
        _ => return None,
    })
}

fn point(subject: &Subject) -> Option<Reading> {
    let (entity, class, none) = (&subject.entity, subject.class(), Vec::new);
    // Without the extension nobody takes it for one of Quake's models, which have the same.
    let model = || {
        let name = entity.text("model").map(|path| [paths::folder_of(path), paths::stem(path)].concat().into());
        vec![("model", name), (MODEL_BY_NAME, on(true))]
    };
    Some(match class {
        "prop_static" | "prop_detail" | "prop_dynamic" | "prop_dynamic_override" => {
            let is_solid = class != "prop_detail" && entity.number("solid") != Some(0.0);
            let terms: Terms = &[("TurnOn", "show"), ("TurnOff", "hide")];
            if class.starts_with("prop_dynamic") && entity.is_set("startdisabled") {
                ("prop_model", terms, vec![("start_hidden", on(true)), passable(!is_solid)], model())
            } else {
                (if is_solid { "prop_model" } else { "misc_model" }, terms, none(), model())
            }
        }
        "prop_physics" | "prop_physics_override" | "prop_physics_multiplayer" => {
            ("prop_physics", PHYSICS, none(), [model(), vec![("health", subject.stated("health", 0.0))]].concat())
        }
        _ if class.starts_with("info_player_") || MARKERS.contains(&class) => (MARKER, &[], none(), none()),
        _ => return None,
    })
}
