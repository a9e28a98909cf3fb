//! Quake 3's `q3map`.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use super::settings::Settings;
use super::{Source, linear, plain_lamp, plain_sun};
use crate::formats::quake::meaning::context::Context;
use crate::formats::quake::meaning::heading::Heading;
use crate::formats::quake::syntax::SourceEntity;
use crate::map::script::{Parms, ScriptSun};
use crate::map::{CompilerLight, Cone, Falloff, LightRules, Map, Role, Screen, Script, Scripts};

/// The lightmap value that shows a texture at its own brightness, since the game multiplies it by four.
const UNIT: f32 = 255.0 / 4.0;
/// The light at a distance of 1 from a lamp of strength 1, and the same for a linear lamp.
const POINT_SCALE: f32 = 7500.0;
const LINEAR_SCALE: f32 = POINT_SCALE / 8000.0;
/// The light from a face with a `q3map_surfacelight` of 1, and from a sky with a `q3map_skylight` of 1, on a surface
/// that sees nothing else.
const SURFACE_SCALE: f32 = 0.75;
const SKY_SCALE: f32 = 0.6;
/// These two stand in for the sun and the glowing faces where the project has no shader scripts for them.
const SKY: f32 = 1.2;
const LEAST: f32 = 0.45;

/// `aim` is the way to its target.
pub fn lamp(&Source { entity, own, strength, .. }: &Source, aim: Option<DVec3>) -> CompilerLight {
    let color = own.hue(&["_color"]) * strength * own.positive(&["_scale"]).unwrap_or(1.0) / UNIT;
    // At its target, a spot fades over 32 units around its radius.
    let cone = aim.map(|aim| {
        let radius = own.positive(&["_radius"]).unwrap_or(64.0);
        let [inner, outer] = [-16.0, 16.0].map(|edge| (radius + edge).max(0.0).atan2(aim.length() as f32).cos());
        Cone::Soft { inner, outer }
    });
    match entity.spawnflags() & 1 != 0 && cone.is_none() {
        true => plain_lamp(color * LINEAR_SCALE, linear(strength * LINEAR_SCALE), None),
        false => plain_lamp(color, Falloff::InverseSquare { unit: POINT_SCALE.sqrt(), offset: 0.0 }, cone),
    }
}

pub fn rules(context: &Context) -> LightRules {
    let world = Settings(context.world);
    LightRules {
        sky: Vec3::splat(SKY),
        ambient: of_world(world, "_ambient"),
        least: of_world(world, "_minlight").max(Vec3::splat(LEAST)),
        least_unit: 1.0 / UNIT,
        ..LightRules::dark(Some(Screen { brightest: 2.0, gamma: 1.0 }))
    }
}

fn of_world(world: Settings, key: &str) -> Vec3 {
    world.color(&["_color"]) * world.positive(&[key]).unwrap_or(0.0) / UNIT
}

/// Puts the suns and the glowing faces of a map's scripts in the place of the stand-ins.
pub fn light_by_scripts(map: &mut Map, scripts: &Scripts) {
    let is_seen = |script: &Script| script.parms.contains(Parms::SKY) || !script.parms.contains(Parms::NODRAW);
    let Some(rules) = map.light_rules.as_mut().filter(|_| scripts.values().any(is_seen)) else { return };
    let (mut names, mut has_unknown_sky) = (BTreeSet::new(), false);
    for layer in &map.layers {
        layer.walk(&mut |node| {
            let faces = node.polyhedra().iter().flat_map(|shape| &shape.faces);
            names.extend(faces.map(|face| (&face.material, face.traits.role == Role::Sky)));
        });
    }
    let (mut sky, mut with_suns) = (Vec3::ZERO, BTreeSet::new());
    for (name, is_sky) in names {
        let key = Script::key(name);
        let Some(light) = scripts.get(&key).map(|script| &script.light) else {
            has_unknown_sky |= is_sky;
            continue;
        };
        let color = light.color.filter(|color| color.max_element() > 0.0).unwrap_or(Vec3::ONE);
        let own = color / color.max_element() * (light.of_surface * SURFACE_SCALE + light.of_sky * SKY_SCALE) / UNIT;
        rules.glowing.materials.extend((own != Vec3::ZERO).then(|| (name.clone(), own)));
        if is_sky {
            sky = sky.max(own);
            with_suns.insert(key);
        }
    }
    let heading = |sun: &ScriptSun| Heading { yaw: f64::from(sun.bearing) - 180.0, pitch: -f64::from(sun.elevation) };
    let suns = with_suns.iter().flat_map(|key| &scripts[key].light.suns).filter(|sun| sun.strength > 0.0);
    rules.suns.extend(suns.map(|sun| plain_sun(sun.color * sun.strength / UNIT, heading(sun))));
    rules.sky = if has_unknown_sky { sky.max(rules.sky) } else { sky };
    let (classname, keys) = ("worldspawn".into(), map.properties.clone());
    let world = SourceEntity { classname, keys, replaced: Default::default(), line: 0, shapes: 0..0 };
    rules.least = of_world(Settings(Some(&world)), "_minlight");
}
