//! Whether a level is baked, and by which rules.

use glam::Vec3;

use crate::expand::entities::Entity;
use crate::expand::lights::{BakeMode, Light};
use crate::map::{Bounce, BounceLaw, LightRules, Map};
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
        let is_lit = |rules: &&LightRules| {
            lights().any(|light| light.compiler.is_some()) || lights().next().is_none() && !rules.suns.is_empty()
        };
        // A map that sets our own keys for its sun or ambient light has said how it wants to be lit.
        let own_keys = ["sun_energy", "sun_angles", "ambient_energy", "environment"];
        let compiler = map
            .light_rules
            .as_ref()
            .filter(is_lit)
            .filter(|_| !own_keys.iter().any(|key| map.properties.contains_key(*key)));
        let rules = match options.bake {
            Bake::Off => return None,
            Bake::Auto => compiler.filter(|_| map.lightmap.is_none() && !options.lightmap_uv2)?.clone(),
            Bake::On => compiler.cloned().unwrap_or(LightRules {
                suns: Vec::new(),
                dirt: None,
                bounce: Bounce { count: PHYSICAL_BOUNCES, scale: 1.0, tint: 1.0, law: BounceLaw::Physical },
                ambient: Vec3::ZERO,
                least: Vec3::ZERO,
                soils_least: false,
                unit: 1.0 / 255.0,
                gamma: None,
            }),
        };
        Some(Self { rules })
    }

    pub fn is_physical(&self) -> bool {
        self.rules.bounce.law == BounceLaw::Physical
    }

    /// Whether the colours of materials count.
    pub fn needs_colors(&self) -> bool {
        self.rules.bounce.count > 0 && self.rules.bounce.tint > 0.0
    }

    /// How much of a light goes into the bake. One whose rules are not those of the level shines in real time.
    pub fn mode_of(&self, light: &Light) -> BakeMode {
        let fits = if self.is_physical() { light.beam.is_some() } else { light.compiler.is_some() };
        if fits { light.stated_bake_mode.unwrap_or(BakeMode::Static) } else { BakeMode::Disabled }
    }
}
