//! Light that the editor baked, which a `.tdm` stores.

mod atlas;

use glam::Vec3;

use super::probes::Probes;
use crate::compile::CompiledLevel;
use crate::compile::stored_charts::Charts;
use crate::map::{Lightmap, Map};
use crate::options::Options;
use crate::report::{Kind, Place, Problem, Report};

const DEFAULT_FALLBACK: Vec3 = Vec3::splat(0.2);

/// A bake that Godot can be trusted with.
pub struct StoredBake<'a> {
    stored: &'a Lightmap,
    pub charts: Charts,
    /// The light on whatever the bake does not cover.
    fallback: Vec3,
    probes: Probes,
}

impl<'a> StoredBake<'a> {
    /// The map's bake, unless it is malformed.
    pub fn of(map: &'a Map, path: &str, options: &Options, report: &mut Report) -> Option<Self> {
        let stored = map.lightmap.as_ref()?;
        let mut complain = |cause| report.add(Problem::new(Kind::BadLightmap, path, Place::File, cause));
        let checked = atlas::check(stored).and_then(|()| Ok((Charts::new(stored)?, fallback(stored)?)));
        let (charts, fallback) =
            checked.map_err(|cause| complain(format!("the baked light is dropped: {cause}"))).ok()?;
        let probes = Probes::new(stored, options)
            .map_err(|cause| complain(format!("the light probes are dropped: {cause}")))
            .unwrap_or_default();
        Some(Self { stored, charts, fallback, probes })
    }

    /// The light for those meshes of `level` that have charts in it.
    pub fn lightmap(self, level: &CompiledLevel, options: &Options) -> super::Lightmap {
        let (min, max) = super::baked_bounds(level, options);
        super::Lightmap {
            textures: atlas::light(self.stored, self.fallback),
            shadow_mask: Some(atlas::shadow(self.stored)),
            probes: self.probes.into_value(min, max, self.fallback),
            switched: None,
        }
    }
}

fn fallback(stored: &Lightmap) -> Result<Vec3, String> {
    match stored.fallback[..] {
        [] => Ok(DEFAULT_FALLBACK),
        [red, green, blue] if (red + green + blue).is_finite() => Ok(Vec3::new(red, green, blue).max(Vec3::ZERO)),
        _ => Err("its fallback is not a colour".into()),
    }
}
