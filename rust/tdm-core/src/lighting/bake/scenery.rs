//! The triangles of a compiled level as a bake sees them.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::job::{Receiver, Shadow, Texels, Triangle};
use super::plan::Plan;
use crate::assets::materials::swatch::Swatch;
use crate::cancel::Cancellable;
use crate::compile::CompiledLevel;
use crate::compile::meshes::{Cell, Run};
use crate::definitions::Physics;
use crate::expand::entities::Entity;
use crate::expand::looks::{Looks, Sight};
use crate::options::Options;

/// What all the cells of one body have in common.
#[derive(Clone, Copy)]
struct Owner {
    receiver: u32,
    casts: bool,
}

/// The triangles of [`CompiledLevel::cells`] in their order and then the unseen ones that stop light, and the receivers.
pub fn gather(level: &CompiledLevel, looks: &Looks, plan: &Plan, options: &Options) -> (Vec<Triangle>, Vec<Receiver>) {
    let (mut receivers, mut owners, mut blockers) = (Vec::new(), Vec::new(), Vec::new());
    for (entity, body) in level.entities.iter().zip(&level.bodies) {
        if body.cells.is_empty() && body.blockers.is_empty() && !entity.is_world() {
            continue;
        }
        let own = receiver(entity, plan, options);
        // Bodies that were united share their charts, so that no seam shows between them.
        let is_like_world = body.is_in_map_space && receivers.first() == Some(&own);
        let owner = Owner { receiver: if is_like_world { 0 } else { receivers.len() as u32 }, casts: casts(entity) };
        receivers.extend((!is_like_world).then_some(own));
        owners.extend(body.cells.iter().map(|_| owner));
        blockers.extend(body.blockers.iter().filter(|_| owner.casts).map(|blocker| Triangle {
            corners: blocker.corners,
            normals: [Vec3::ZERO; 3],
            uvs: [Vec2::ZERO; 3],
            swatch: 0,
            receiver: 0,
            texels: Texels::Unseen,
            shadow: if blocker.is_sky { Shadow::Sky } else { Shadow::Solid },
        }));
    }
    for terrain in &level.terrains {
        owners.extend(terrain.chunks.iter().map(|_| Owner { receiver: receivers.len() as u32, casts: true }));
        receivers.push(Receiver { may_be_buried: true, ..receivers[0] });
    }
    let cells = Vec::from_iter(level.cells(options).zip(owners));
    let of_cell =
        |&((cell, origin), owner): &((&Cell, Vec3), Owner)| triangles(cell, origin, owner, looks, plan, options);
    let mut all: Vec<Vec<Triangle>> = cells.par_iter().cancellable().map(of_cell).collect();
    all.push(blockers);
    (all.concat(), receivers)
}

/// One for each look, by its index.
pub fn swatches(looks: &Looks, plan: &Plan) -> Vec<Swatch> {
    let tinted = |swatch: &Swatch| {
        let mut swatch = swatch.clone();
        swatch.albedo = Swatch::default().albedo.lerp(swatch.albedo, plan.rules.bounce.tint);
        swatch.emission *= f32::from(plan.is_physical());
        swatch
    };
    looks.all().iter().map(|look| tinted(&look.swatch)).collect()
}

/// What moves or can go away casts no shadow, unless its `_shadow` key asks for one.
fn casts(entity: &Entity) -> bool {
    let is_solid = entity.class.physics == Physics::Static || entity.classname.starts_with("func_detail");
    let is_scenery = entity.is_world() || entity.is_permanent() && is_solid;
    entity
        .keys()
        .number("_shadow")
        .filter(|shadow| *shadow != 0.0)
        .map_or(is_scenery, |shadow| shadow > 0.0 || entity.is_world())
}

fn receiver(entity: &Entity, plan: &Plan, options: &Options) -> Receiver {
    let keys = entity.keys();
    let color = keys.color("_minlight_color").or(keys.color("_mincolor"));
    let stated = keys.number("_minlight").filter(|_| !entity.is_world()).unwrap_or(0.0).clamp(0.0, 1e4) as f32;
    Receiver {
        least: plan.rules.least.max(color.unwrap_or(Vec3::ONE) * stated * plan.rules.unit),
        takes_dirt: keys.number("_dirt") != Some(-1.0),
        takes_light: keys.boolean("_lightignore") != Some(true),
        may_be_buried: !entity.is_permanent() || !options.remove_hidden_faces,
    }
}

fn triangles(cell: &Cell, origin: Vec3, owner: Owner, looks: &Looks, plan: &Plan, options: &Options) -> Vec<Triangle> {
    let mut all = Vec::with_capacity(cell.mesh.surfaces.iter().map(|surface| surface.triangles.len()).sum());
    for (surface, runs) in cell.mesh.surfaces.iter().zip(&cell.runs) {
        let mut rest = surface.triangles.iter();
        for &Run { triangles, shape, look: id, faces_void } in runs {
            let look = id.map(|id| looks.get(id));
            let texels = match look {
                _ if faces_void => Texels::Unseen,
                Some(look) if look.is_liquid && !plan.is_physical() => Texels::Bright,
                _ => Texels::Own(shape),
            };
            let shadow = match look.map(|look| (look.sight, look.swatch.knows_holes())) {
                _ if faces_void || !owner.casts => Shadow::None,
                None | Some((Sight::Opaque, _)) => Shadow::Solid,
                Some((Sight::Holes, true)) => Shadow::Holes,
                Some(_) => Shadow::None,
            };
            all.extend(rest.by_ref().take(triangles).map(|&[a, b, c]| {
                let vertices = [a, c, b].map(|index| &surface.vertices[index as usize]);
                Triangle {
                    corners: vertices.map(|vertex| (origin + vertex.position) * options.units_per_meter as f32),
                    normals: vertices.map(|vertex| vertex.normal.as_normal()),
                    uvs: vertices.map(|vertex| vertex.uv),
                    swatch: id.map_or(0, |id| id.index() as u32),
                    receiver: owner.receiver,
                    texels,
                    shadow,
                }
            }));
        }
    }
    all
}
