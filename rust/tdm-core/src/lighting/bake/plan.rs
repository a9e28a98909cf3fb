//! Whether a level is baked, and by which rules.

use crate::expand::entities::Entity;
use crate::expand::lights::{BakeMode, Light};
use crate::expand::looks::Wanted;
use crate::map::{Bounce, LightRules, Map};
use crate::options::{Bake, Options};

/// Physical light is followed until it is too faint to matter, which is long before this.
const PHYSICAL_BOUNCES: u32 = 48;

pub struct Plan {
    pub rules: LightRules,
}

impl Plan {
    /// None if the level is not to be baked.
    pub fn of(map: &Map, entities: &[Entity], options: &Options) -> Option<Self> {
        let lights = || entities.iter().filter_map(|entity| entity.light.as_deref());
        let glows = |entity: &Entity| {
            let solids = entity.shapes().iter().flat_map(|shape| shape.node.polyhedra());
            solids.flat_map(|solid| &solid.faces).any(|face| face.traits.glow > 0)
        };
        let is_lit = |rules: &&LightRules| match lights().next() {
            Some(_) if lights().any(|light| light.compiler.is_some()) => true,
            // A lamp that was made for Godot says how the map wants to be lit, unless it is only off for the day.
            _ if lights().any(|light| light.starts_on != Some(false)) => false,
            _ => {
                !rules.suns.is_empty()
                    || !rules.glowing.materials.is_empty()
                    || rules.glowing.unit > 0.0 && entities.iter().any(glows)
            }
        };
        let is_asked_for = || {
            let of_sun = BakeMode::stated(&entities[0].keys(), "sun_bake_mode");
            lights()
                .map(|light| light.stated_bake_mode)
                .chain([of_sun])
                .flatten()
                .any(|mode| mode != BakeMode::Disabled)
        };
        let is_left_alone = map.lightmap.is_some() || options.lightmap_uv2;
        if options.bake == Bake::Off || options.bake == Bake::Auto && is_left_alone {
            return None;
        }
        let physical = || {
            let dark = LightRules::dark(None);
            LightRules { bounce: Bounce { count: PHYSICAL_BOUNCES, ..dark.bounce }, ..dark }
        };
        let of_compiler = map.light_rules.as_ref().filter(is_lit).cloned();
        Some(Self { rules: of_compiler.or_else(|| (options.bake == Bake::On || is_asked_for()).then(physical))? })
    }

    pub fn is_physical(&self) -> bool {
        self.rules.screen.is_none()
    }

    /// What the bake needs to know of images.
    pub fn wanted(&self) -> Wanted {
        if self.rules.bounce.count > 0 && self.rules.bounce.tint > 0.0 { Wanted::Colors } else { Wanted::Holes }
    }

    /// How much of a light goes into the bake. One whose rules are not those of the level shines in real time.
    pub fn mode_of(&self, light: &Light) -> BakeMode {
        let fits = if self.is_physical() { light.beam.is_some() } else { light.compiler.is_some() };
        if fits { light.stated_bake_mode.unwrap_or(BakeMode::Static) } else { BakeMode::Disabled }
    }
}
