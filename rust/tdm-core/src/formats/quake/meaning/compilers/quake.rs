//! The `light` program of ericw-tools.

use std::f64::consts::TAU;

use glam::Vec3;

use super::settings::Settings;
use super::{Source, UNIT, plain_sun};
use crate::formats::quake::meaning::context::Context;
use crate::formats::quake::meaning::heading::Heading;
use crate::formats::quake::syntax::SourceEntity;
use crate::geom::GOLDEN_ANGLE;
use crate::map::{Bounce, BounceLaw, CompilerLight, Cone, Dirt, Falloff, LightRules, Screen, Sun, SurfaceLight};

/// The rays over which a soft sun is spread.
const PENUMBRA_RAYS: usize = 12;

impl Settings<'_> {
    /// Of worldspawn: the light that a key of 1 stands for.
    fn unit(self) -> f32 {
        self.number(&["_range"]).unwrap_or(0.5).clamp(0.0, 100.0) / UNIT
    }

    fn angle_scale(self) -> Option<f32> {
        self.number(&["_anglescale", "_anglesense"]).filter(|scale| (0.0..=1.0).contains(scale))
    }

    fn dirt(self) -> Option<bool> {
        self.switch(&["_dirt", "_dirty"])
    }
}

pub fn lamp(&Source { entity, own, world, strength, is_spot }: &Source) -> CompilerLight {
    let is_dome = ["_sunlight2", "_sunlight3"].into_iter().any(|key| entity.is_set(key));
    let strength = if is_dome { 0.0 } else { strength };
    let fading = (own.positive(&["_wait"]).unwrap_or(1.0) * world.positive(&["_dist"]).unwrap_or(1.0)).max(1e-6);
    let unit = UNIT / fading;
    let falloff = match own.number(&["_delay"]).unwrap_or(0.0) as i32 {
        1 => Falloff::Inverse { unit },
        2 => Falloff::InverseSquare { unit, offset: 0.0 },
        3 => Falloff::Constant,
        4 => Falloff::Least,
        5 => Falloff::InverseSquare { unit, offset: unit },
        _ => Falloff::Linear { range: own.positive(&["_falloff"]).unwrap_or(strength.abs() / fading).max(1e-3) },
    };
    let radius = own.positive(&["_deviance"]).unwrap_or(0.0);
    // The compiler makes a soft lamp of many copies, and does not dim those of a linear one.
    let is_copied = radius > 0.0 && matches!(falloff, Falloff::Linear { .. });
    let copies = if is_copied { own.positive(&["_samples"]).unwrap_or(16.0) } else { 1.0 };
    let width = own.positive(&["_cone"]).map(|half| 2.0 * half).or(own.positive(&["_angle"])).unwrap_or(40.0);
    let [inner, outer] = [own.positive(&["_softangle"]).unwrap_or(width).min(width), width];
    let cone = Cone::Soft { inner: (inner / 2.0).to_radians().cos(), outer: (outer / 2.0).to_radians().cos() };
    CompilerLight {
        color: tint_of(entity) * strength * copies * world.unit(),
        falloff,
        angle_scale: own.angle_scale().or(world.angle_scale()).unwrap_or(0.5),
        cone: is_spot.then_some(cone),
        takes_dirt: own.dirt().or(world.dirt()).unwrap_or(false),
        bouncing: own.number(&["_bouncescale"]).unwrap_or(1.0).clamp(0.0, 100.0),
        radius,
        pattern: "",
        surface: entity.text("_surface").map(|material| SurfaceLight {
            material: material.into(),
            offset: own.number(&["_surface_offset"]).filter(|offset| *offset != 0.0).unwrap_or(2.0),
            cone: entity.is_set("_surface_spotlight").then_some(cone),
        }),
    }
}

fn tint_of(entity: &SourceEntity) -> Vec3 {
    Settings(Some(entity)).color(&["_color", "_light"])
}

pub fn rules(context: &Context) -> LightRules {
    let world = Settings(context.world);
    let suns = suns(world.unit(), context);
    let soils_least = world.switch(&["_minlight_dirt"]).or(world.dirt()).unwrap_or(false);
    let has_dirt = soils_least
        || world.dirt() == Some(true)
        || suns.iter().any(|sun| sun.takes_dirt)
        || lights(context).any(|light| Settings(Some(light)).dirt() == Some(true));
    let least = world.least_light(&["_minlight", "_light"]) * world.unit();
    let adds_least = world.switch(&["_addmin"]) == Some(true);
    let gamma = world.positive(&["_gamma"]).unwrap_or(1.0).clamp(0.01, 100.0);
    LightRules {
        suns,
        dirt: has_dirt.then(|| Dirt {
            depth: world.positive(&["_dirtdepth"]).unwrap_or(128.0).max(1.0),
            scale: world.number(&["_dirtscale"]).unwrap_or(1.0).clamp(0.0, 100.0),
            gain: world.number(&["_dirtgain"]).unwrap_or(1.0).clamp(0.0, 100.0),
            angle: world.number(&["_dirtangle"]).unwrap_or(88.0).clamp(1.0, 90.0),
        }),
        bounce: Bounce {
            count: world.positive(&["_bounce"]).unwrap_or(0.0).min(100.0) as u32,
            scale: world.number(&["_bouncescale"]).unwrap_or(1.0).clamp(0.0, 100.0),
            tint: world.number(&["_bouncecolorscale"]).unwrap_or(0.0).clamp(0.0, 1.0),
            lift: 1.0,
            law: BounceLaw::Quake,
        },
        ambient: if adds_least { least } else { Vec3::ZERO },
        least: if adds_least { Vec3::ZERO } else { least },
        soils_least,
        least_unit: world.unit(),
        ..LightRules::dark(Some(Screen { brightest: 255.0 / UNIT, gamma }))
    }
}

fn lights<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a SourceEntity> {
    context.entities.iter().filter(|entity| entity.classname.starts_with("light"))
}

/// The suns and sky domes of worldspawn and of lamps. `unit` is the light that a key of 1 stands for.
pub fn suns(unit: f32, context: &Context) -> Vec<Sun> {
    let world = Settings(context.world);
    let mangle = |settings: Settings, names| settings.text(names).and_then(Heading::of_mangle);
    let shining = |strength: Option<f32>, color: Vec3, own: Settings, dirt_key| {
        Some(Sun {
            direction: Vec3::NEG_Y,
            color: color * strength? * unit,
            angle_scale: own.angle_scale().or(world.angle_scale()).unwrap_or(0.5),
            is_dome: false,
            takes_dirt: own.switch(&[dirt_key]).or(world.dirt()).unwrap_or(false),
        })
    };
    let of_world = |strength, color, dirt_key| shining(world.positive(strength), world.color(color), world, dirt_key);
    let penumbra = world.positive(&["_sunlight_penumbra"]);
    let first = of_world(&["_sunlight", "_sun_light"], &["_sunlight_color", "_sun_color"], "_sunlight_dirt");
    // A `_sun` key names the target of a lamp that shows the way.
    let pointer = world.text(&["_sun"]).and_then(|name| lights(context).find(|lamp| lamp.text("target") == Some(name)));
    let pointed = pointer.and_then(|lamp| context.aim(lamp)).map(Heading::along);
    let mut suns = beam(first, pointed.or(mangle(world, &["_sunlight_mangle", "_sun_mangle", "_sun_angle"])), penumbra);
    let second = of_world(&["_sun2"], &["_sun2_color"], "_sunlight_dirt");
    suns.extend(beam(second, mangle(world, &["_sun2_mangle"]), penumbra));
    suns.extend(dome(of_world(&["_sunlight2"], &["_sunlight2_color", "_sunlight_color2"], "_sunlight2_dirt"), -1.0));
    suns.extend(dome(of_world(&["_sunlight3"], &["_sunlight3_color", "_sunlight_color3"], "_sunlight2_dirt"), 1.0));
    for entity in lights(context) {
        let own = Settings(Some(entity));
        let sun = || shining(own.positive(&["_light"]).or(Some(300.0)), tint_of(entity), own, "_dirt");
        if entity.is_set("_sun") {
            let heading = context.aim(entity).map(Heading::along).or(mangle(own, &["_mangle"]));
            suns.extend(beam(sun(), heading, own.positive(&["_deviance"])));
        } else if entity.is_set("_sunlight2") || entity.is_set("_sunlight3") {
            suns.extend(dome(sun(), if entity.is_set("_sunlight2") { -1.0 } else { 1.0 }));
        }
    }
    suns
}

fn turned(sun: Sun, heading: Heading, share: f32) -> Sun {
    Sun { direction: plain_sun(sun.color, heading).direction, color: sun.color * share, ..sun }
}

/// A sun, as several where it has a `penumbra` of some degrees.
fn beam(sun: Option<Sun>, heading: Option<Heading>, penumbra: Option<f32>) -> Vec<Sun> {
    let (count, Heading { yaw, pitch }) = (penumbra.map_or(1, |_| PENUMBRA_RAYS), heading.unwrap_or(Heading::DOWN));
    let ray = |sun: Sun, index: usize| {
        let off = f64::from(penumbra.unwrap_or(0.0)) * ((index as f64 + 0.5) / count as f64).sqrt();
        let (up, aside) = f64::from(GOLDEN_ANGLE * index as f32).sin_cos();
        turned(sun, Heading { yaw: yaw + aside * off, pitch: pitch + up * off }, 1.0 / count as f32)
    };
    sun.into_iter().flat_map(|sun| (0..count).map(move |index| ray(sun, index))).collect()
}

/// The compiler's 65 suns over half the sky, whose light goes down or, with a positive `sign`, up.
fn dome(sun: Option<Sun>, sign: f64) -> impl Iterator<Item = Sun> {
    let on_ring = move |index: u32| {
        let (ring, step) = (f64::from(index / 16), f64::from(index % 16));
        Heading { yaw: (TAU * (step + ring / 4.0) / 16.0).to_degrees(), pitch: sign * 18.0 * (ring + 0.5) }
    };
    let headings = move || (0..64).map(on_ring).chain([Heading { yaw: 0.0, pitch: sign * 90.0 }]);
    sun.into_iter().flat_map(move |sun| headings().map(move |to| turned(Sun { is_dome: true, ..sun }, to, 1.0 / 65.0)))
}
