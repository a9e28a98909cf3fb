//! How an entity takes part in a bake.

use glam::Vec3;

use super::entities::rendering::{CastShadow, GiMode};
use super::entities::{Entity, Obstacle};
use crate::definitions::Physics;
use crate::text::parse;

/// What an entity's shadow falls on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Casts {
    Nowhere,
    Everywhere,
    OnItself,
    OnTheWorld,
}

/// The keys of the light compilers on an entity with brushes or a model.
pub struct Shading {
    pub casts: Casts,
    /// False where its GI mode keeps it out of lightmaps.
    pub has_texels: bool,
    /// Its `_minlight`, in its colour.
    pub least_light: Vec3,
    pub takes_dirt: bool,
    pub takes_light: bool,
}

impl Shading {
    pub fn of(entity: &Entity) -> Self {
        let keys = entity.keys();
        let is_on = |names: &[&str]| names.iter().any(|name| keys.boolean(name) == Some(true));
        let has_texels = entity.rendering.gi_mode.is_none_or(|mode| mode == GiMode::Static);
        let casts = match keys.number("_shadow").unwrap_or(0.0) {
            _ if entity.rendering.cast_shadow == Some(CastShadow::Off) || !has_texels => Casts::Nowhere,
            _ if entity.is_world() => Casts::Everywhere,
            ..0.0 => Casts::Nowhere,
            shadow if shadow > 0.0 || is_scenery(entity) => Casts::Everywhere,
            _ if is_on(&["_shadowself", "_selfshadow"]) => Casts::OnItself,
            _ if is_on(&["_shadowworldonly"]) => Casts::OnTheWorld,
            _ => Casts::Nowhere,
        };
        let color = keys.color("_minlight_color").or(keys.color("_mincolor")).unwrap_or(Vec3::ONE);
        let least = keys.number("_minlight").filter(|_| !entity.is_world()).unwrap_or(0.0).clamp(0.0, 1e4) as f32;
        Self {
            casts,
            has_texels,
            least_light: color * least,
            takes_dirt: keys.number("_dirt") != Some(-1.0),
            takes_light: !is_on(&["_lightignore"]),
        }
    }
}

/// Whether it is solid, and nothing can move it or take it away.
fn is_scenery(entity: &Entity) -> bool {
    match entity.pose {
        None => {
            entity.is_permanent()
                && (entity.class.physics == Physics::Static || entity.classname.starts_with("func_detail"))
        }
        Some(_) => {
            entity.class.obstacle != Obstacle::None
                && entity.targetname().is_none()
                && entity.parent().is_none()
                && entity.keys().text("start_hidden").and_then(parse::boolean) != Some(true)
                && entity.keys().text("parent").is_none()
        }
    }
}
