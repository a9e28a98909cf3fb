//! Light that the editor baked: the second UVs of each face, and the `LightmapGI` that uses them.

mod atlas;
mod charts;
mod probes;

use glam::{Affine3A, Vec3};

use super::Options;
use super::keys::Keys;
use crate::cancel;
use crate::map::{Lightmap, Map};
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{Node, Object, Reals, Value};
use probes::Probes;

pub use charts::{ChartId, Charts};

const DEFAULT_FALLBACK: Vec3 = Vec3::splat(0.2);

const BAKE_DISABLED: i32 = 0;
const BAKE_STATIC: i32 = 1;
const BAKE_DYNAMIC: i32 = 2;

/// A bake that Godot can be trusted with.
pub struct Bake<'a> {
    stored: &'a Lightmap,
    pub charts: Charts,
    /// The light on whatever the bake does not cover.
    fallback: Vec3,
    probes: Probes,
}

impl<'a> Bake<'a> {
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

    /// The node `baked_lighting`, with no data until [`Bake::attach`].
    pub fn node(sun_mode: i32) -> Node {
        const NO_SHADOWMASK: i32 = 0;
        const SHADOWMASK_REPLACE: i32 = 1;
        let mask = if sun_mode == BAKE_DYNAMIC { SHADOWMASK_REPLACE } else { NO_SHADOWMASK };
        Node::new("baked_lighting", Object::new("LightmapGI").with("shadowmask_mode", mask), 0)
    }

    /// Lights the baked meshes among the root's `children`, whose names must be final.
    pub fn attach(self, children: &mut [Node]) {
        let mut users = Users { entries: Vec::new(), min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        children.iter().for_each(|child| users.find(child, &mut "..".into(), Affine3A::IDENTITY));
        let mut data = Object::new("LightmapGIData")
            .with("lightmap_textures", atlas::light(self.stored, self.fallback))
            .with("shadowmask_textures", atlas::shadow(self.stored))
            .with("user_data", Value::Array(users.entries));
        self.probes.into_value(users.min, users.max, self.fallback).map(|probes| data.set("probe_data", probes));
        let node = children.iter_mut().find(|child| child.name == "baked_lighting");
        node.expect("it is among the extras, which keep their names").object.set("light_data", data);
    }
}

/// The `light_bake_mode` that `key` asks for. A light that can be switched must not be in the lightmap.
pub fn light_mode(keys: &Keys, key: &str, is_switched: bool) -> i32 {
    let automatic = if is_switched { BAKE_DISABLED } else { BAKE_STATIC };
    let choices = [
        ("auto", automatic),
        ("baked", BAKE_STATIC),
        ("static", BAKE_STATIC),
        ("bounce", BAKE_DYNAMIC),
        ("dynamic", BAKE_DYNAMIC),
        ("realtime", BAKE_DISABLED),
        ("disabled", BAKE_DISABLED),
    ];
    keys.choice(key, &choices).unwrap_or(automatic)
}

fn fallback(stored: &Lightmap) -> Result<Vec3, String> {
    match stored.fallback[..] {
        [] => Ok(DEFAULT_FALLBACK),
        [red, green, blue] if (red + green + blue).is_finite() => Ok(Vec3::new(red, green, blue).max(Vec3::ZERO)),
        _ => Err("its fallback is not a colour".into()),
    }
}

/// The baked meshes, and the box around them.
struct Users {
    entries: Vec<Value>,
    min: Vec3,
    max: Vec3,
}

impl Users {
    fn find(&mut self, node: &Node, path: &mut String, parent: Affine3A) {
        cancel::check();
        const WHOLE_NODE: i32 = -1;
        let (parent_length, transform) = (path.len(), parent * node.transform);
        path.extend(["/", &node.name]);
        if let Some(mesh) = node.mesh().filter(|mesh| mesh.is_baked()) {
            let whole_atlas = Value::Reals(Reals::Rect2, vec![0.0, 0.0, 1.0, 1.0]);
            self.entries.extend([Value::NodePath(path.as_str().into()), whole_atlas, 0.into(), WHOLE_NODE.into()]);
            for vertex in mesh.surfaces.iter().flat_map(|surface| &surface.vertices) {
                let position = transform.transform_point3(vertex.position);
                (self.min, self.max) = (self.min.min(position), self.max.max(position));
            }
        }
        node.children.iter().for_each(|child| self.find(child, path, transform));
        path.truncate(parent_length);
    }
}
