//! The lamps, suns and sky of a level as a bake sees them.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use super::bounce;
use super::job::{Job, Lamp, Point, Shining, Texels, Triangle};
use super::plan::Plan;
use crate::cancel;
use crate::expand::daylight;
use crate::expand::entities::Entity;
use crate::expand::lights::{BakeMode, Beam, Light};
use crate::expand::looks::Looks;
use crate::map::{CompilerLight, Cone, Falloff, Sun, SurfaceLight};
use crate::options::Options;
use crate::scene::from_srgb;

/// A `_surface` lamp is copied to each square of this side. The Quake compiler has squares of 128, but starts from
/// faces that its tree has already cut up, and so makes about as many copies.
const SURFACE_SPACING: f32 = 96.0;
/// A small glowing face shines from one lamp in each square of this many texels.
const GLOW_TEXELS: f32 = 1.0;

/// Lamps whose light the game can change together.
pub struct Switch {
    /// The id of the entity whose node is visible while they shine. None for lamps that only flicker.
    pub entity: Option<u64>,
    pub pattern: &'static str,
}

/// Adds every source of light to a job that has its triangles. Gives a switch for each of its layers.
pub fn add(job: &mut Job, entities: &[Entity], looks: &Looks, plan: &Plan, options: &Options) -> Vec<Switch> {
    let (mut switches, mut flickering) = (Vec::new(), BTreeMap::new());
    let mut by_look = vec![Vec::new(); looks.all().len()];
    let seen = job.triangles.iter().enumerate().filter(|(_, triangle)| triangle.texels != Texels::Unseen);
    seen.for_each(|(index, triangle)| by_look[triangle.swatch as usize].push(index));
    for entity in entities {
        cancel::check();
        let Some((light, pose)) = entity.light.as_deref().zip(entity.pose) else { continue };
        let pose = light.pose.unwrap_or(pose);
        let mode = plan.mode_of(light);
        let (position, axis) = (
            Vec3::from(pose.translation) * options.units_per_meter as f32,
            pose.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y),
        );
        let (points, bouncing, pattern) = match (light.compiler.as_deref().filter(|_| !plan.is_physical()), &light.beam)
        {
            _ if mode == BakeMode::Disabled => continue,
            (Some(lamp), _) => (of_compiler(lamp, position, axis, job, looks, &by_look), lamp.bouncing, lamp.pattern),
            (None, Some(beam)) => (
                of_beam(beam, position, axis, options),
                beam.indirect_energy.unwrap_or(1.0).clamp(0.0, 100.0) as f32,
                "",
            ),
            (None, None) => continue,
        };
        let mut new_layer = |entity: Option<u64>, light: &Light| {
            job.layers.push(f32::from(light.starts_on != Some(false)));
            switches.push(Switch { entity, pattern });
            switches.len() as u32 - 1
        };
        let layer = match (light.is_switched, pattern) {
            // Light that only bounces cannot be switched, so such a lamp adds nothing.
            (true, _) if mode == BakeMode::Dynamic => continue,
            (true, _) => Some(new_layer(Some(entity.placed.id()), light)),
            (false, "") => None,
            (false, _) => Some(*flickering.entry(pattern).or_insert_with(|| new_layer(None, light))),
        };
        let direct = f32::from(mode == BakeMode::Static);
        job.lamps.extend(points.into_iter().map(|source| Lamp { source, layer, direct, bouncing }));
    }
    job.suns.extend(plan.rules.suns.iter().map(|&source| whole(source)));
    if plan.is_physical() {
        add_daylight(job, &entities[0]);
        add_glows(job, &by_look);
    }
    switches
}

fn whole<T>(source: T) -> Shining<T> {
    Shining { source, layer: None, direct: 1.0, bouncing: 1.0 }
}

fn of_compiler(
    lamp: &CompilerLight,
    position: Vec3,
    axis: Vec3,
    job: &Job,
    looks: &Looks,
    by_look: &[Vec<usize>],
) -> Vec<Point> {
    let CompilerLight { color, falloff, angle_scale, takes_dirt, .. } = *lamp;
    let point = Point { position, color, falloff, angle_scale, cone: lamp.cone.map(|cone| (axis, cone)), takes_dirt };
    let Some(SurfaceLight { material, offset, cone }) = &lamp.surface else { return soften(point, lamp.radius) };
    let named = looks.all().iter().zip(by_look).filter(|(look, _)| look.name.eq_ignore_ascii_case(material));
    let faces = named.flat_map(|(_, indices)| indices).map(|&index| &job.triangles[index]);
    let copy = |patch: Patch| Point {
        position: patch.middle() + patch.normal() * *offset,
        cone: cone.map(|cone| (patch.normal(), cone)).or(point.cone),
        ..point
    };
    patches(faces, SURFACE_SPACING).map(copy).collect()
}

fn of_beam(beam: &Beam, position: Vec3, axis: Vec3, options: &Options) -> Vec<Point> {
    let meter = options.units_per_meter as f32;
    let bounded = |number: f64, least: f64, most: f64| number.clamp(least, most) as f32;
    let cone = |(angle, attenuation): (f64, f64)| {
        (
            axis,
            Cone::Godot {
                outer: bounded(angle, 0.1, 180.0).to_radians().cos(),
                power: bounded(attenuation, 1e-3, 1e3).recip(),
            },
        )
    };
    let point = Point {
        position,
        color: beam.color.unwrap_or(Vec3::ONE).map(from_srgb) * bounded(beam.energy, -1e6, 1e6),
        falloff: Falloff::Godot {
            range: bounded(beam.range, 1e-3, 1e6) * meter,
            power: bounded(beam.attenuation, -4.0, 4.0),
            meter,
        },
        angle_scale: 1.0,
        cone: beam.cone.map(cone),
        takes_dirt: false,
    };
    soften(point, bounded(beam.size.unwrap_or(0.0), 0.0, 1e3) * meter)
}

/// A lamp with a radius, as twelve at the corners of an icosahedron inside it.
fn soften(point: Point, radius: f32) -> Vec<Point> {
    if radius <= 0.0 || point.falloff == Falloff::Least {
        return vec![point];
    }
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(a, b)| Vec3::new(0.0, 0.42 * a, 0.68 * b));
    let offsets = corners.into_iter().flat_map(|corner| [corner, corner.yzx(), corner.zxy()]);
    offsets
        .map(|offset| Point { position: point.position + offset * radius, color: point.color / 12.0, ..point })
        .collect()
}

fn add_daylight(job: &mut Job, world: &Entity) {
    let keys = world.keys();
    let (sky, sun) = daylight::read(&keys);
    let mode = BakeMode::stated(&keys, "sun_bake_mode").unwrap_or(BakeMode::Static);
    job.suns.extend(sun.filter(|_| mode != BakeMode::Disabled).map(|sun| {
        let (direction, color) =
            (-sun.rotation.z_axis.as_vec3(), sun.color.map(from_srgb) * sun.energy.min(1e6) as f32);
        let source = Sun { direction, color, angle_scale: 1.0, is_dome: false, takes_dirt: false };
        Shining { direct: f32::from(mode == BakeMode::Static), ..whole(source) }
    }));
    let Some(sky) = sky else { return };
    let [energy, ambient_energy] = [sky.energy, sky.ambient_energy].map(|energy| energy.min(1e6) as f32);
    // As in Godot, an ambient colour takes the place of half of the sky's light, and reaches everywhere.
    job.sky =
        sky.colors.map(|color| color.map(from_srgb) * energy * ambient_energy * sky.ambient_color.map_or(1.0, |_| 0.5));
    job.rules.ambient = sky.ambient_color.unwrap_or_default().map(from_srgb) * ambient_energy * 0.5;
}

/// Lamps for the glowing triangles that are too small for rays to find.
fn add_glows(job: &mut Job, by_look: &[Vec<usize>]) {
    let mut lamps = Vec::new();
    for (swatch, indices) in job.swatches.iter().zip(by_look).filter(|(swatch, _)| swatch.emission != Vec3::ZERO) {
        let small =
            indices.iter().map(|&index| &job.triangles[index]).filter(|triangle| !bounce::is_gathered(triangle, job));
        lamps.extend(patches(small, GLOW_TEXELS * job.texel).map(|patch| {
            whole(Point {
                position: patch.middle() + patch.normal() * 0.1,
                color: swatch.emission,
                falloff: Falloff::Disc { area: patch.area },
                angle_scale: 1.0,
                cone: Some((patch.normal(), Cone::Soft { inner: 1.0, outer: 0.0 })),
                takes_dirt: false,
            })
        }));
    }
    job.lamps.extend(lamps);
}

/// The part of one plane that lies in one square.
#[derive(Default)]
struct Patch {
    area: f32,
    /// Positions and normals, weighted by area.
    moment: Vec3,
    facing: Vec3,
}

impl Patch {
    fn middle(&self) -> Vec3 {
        self.moment / self.area
    }

    fn normal(&self) -> Vec3 {
        self.facing.normalize_or(Vec3::Y)
    }
}

/// Divides triangles among squares of this `side`, by points that are spread evenly over each.
fn patches<'a>(triangles: impl Iterator<Item = &'a Triangle>, side: f32) -> impl Iterator<Item = Patch> {
    const MOST_STEPS: f32 = 128.0;
    let mut patches: BTreeMap<_, Patch> = BTreeMap::new();
    for triangle in triangles {
        cancel::check();
        let ([a, b, c], (normal, doubled_area)) = (triangle.corners, triangle.facing().normalize_and_length());
        let steps =
            (a.distance(b).max(b.distance(c)).max(c.distance(a)) * 4.0 / side).ceil().clamp(1.0, MOST_STEPS) as u32;
        let area = doubled_area / 2.0 / (steps * steps) as f32;
        for index in (0..steps * steps).filter(|_| area > 0.0) {
            // The middles of the small triangles: those of a parallelogram's far half are folded back.
            let (u, v) = ((index % steps) as f32 + 1.0 / 3.0, (index / steps) as f32 + 1.0 / 3.0);
            let (u, v) = if u + v > steps as f32 { (steps as f32 - u, steps as f32 - v) } else { (u, v) };
            let point = a + ((b - a) * u + (c - a) * v) / steps as f32;
            let plane = (
                (normal * 2.0).round().as_ivec3().to_array(),
                (normal.dot(point) / side * 16.0).round() as i32 * i32::from(normal.abs().max_element() > 0.999),
            );
            let patch = patches.entry((plane, ((point + normal) / side).floor().as_ivec3().to_array())).or_default();
            (patch.area, patch.moment, patch.facing) =
                (patch.area + area, patch.moment + point * area, patch.facing + normal * area);
        }
    }
    patches.into_values()
}
