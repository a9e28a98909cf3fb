//! From a compiled and lit level to a scene. This is the only stage that makes nodes and names them.

mod body;
mod entity;
mod environment;
mod func_godot;
pub(crate) mod hooks;
mod leak;
mod lightmap;
mod lights;
pub(crate) mod model;
pub mod navigation;
pub mod navigation_tiles;
mod rendering;
mod root;
mod scatter;
mod stock;
pub(crate) mod streaming;
mod terrain;
mod terrain3d;
mod tree;
mod values;

use rayon::prelude::*;

use crate::assets::materials::MaterialLibrary;
use crate::compile::CompiledLevel;
use crate::expand::level::Level;
use crate::expand::lights::BakeMode;
use crate::host::{Host, paths};
use crate::lighting::Lighting;
use crate::options::Options;
use crate::report::Report;
use crate::scene::{Node, Object, Scene, Value};
use crate::threads;

pub use root::report_value;

/// The property of a physics body that holds the table which `TdmMap.source_of` reads.
pub(crate) const SOURCES: &str = "metadata/_td_sources";

/// What making a node may need.
pub(crate) struct Emitter<'a, 'm> {
    /// The map's project path.
    pub path: &'a str,
    pub host: &'a dyn Host,
    pub options: &'a Options,
    pub materials: &'a mut MaterialLibrary<'m>,
}

impl Emitter<'_, '_> {
    /// The root of the scene, without its report.
    pub fn root(&mut self, level: &Level, compiled: CompiledLevel, lighting: Lighting, report: &mut Report) -> Node {
        let Self { path, host, options, .. } = *self;
        let obstacles = options.bake_navigation.then(|| self.obstacles(&compiled, report));
        let sorter = compiled.streaming.map(|streaming| streaming::Sorter::new(streaming, &compiled, options));
        let is_in_cells = compiled.streaming.is_some_and(|streaming| streaming.is_in_cells());
        let CompiledLevel { entities, bodies, mut terrains, terrain3d: ground, scatter, leak, .. } = compiled;
        terrains.iter_mut().for_each(|terrain| terrain.stores_shapes &= !is_in_cells);
        let nodes = report.stage("nodes", |report| {
            let mut nodes = entities.iter().zip(bodies).enumerate().map(|(index, (entity, body))| {
                (entity.item, self.entity(entity, body, Some((index, &lighting)), report))
            });
            let (_, world) = nodes.next().expect("worldspawn is always there");
            let mut items = Vec::from_iter(nodes.filter_map(|(item, node)| Some((item?, node))));
            threads::run(|| {
                items.par_extend(
                    terrains.into_par_iter().map(|terrain| (terrain.item, terrain::node(terrain, options))),
                );
                items.par_extend(scatter.par_iter().map(|set| (set.item, scatter::node(set, options))));
            });
            tree::Nodes { world, items }
        });

        let world = entities[0].keys();
        let sun_mode = (lighting.lightmap.is_some())
            .then(|| BakeMode::stated(&world, "sun_bake_mode").unwrap_or(BakeMode::Static));
        let mut extras = environment::nodes(&world, sun_mode, lighting.plan.as_ref(), host, options);
        report.extend(world.take_problems());
        let lightmap_at = extras.len();
        extras.extend(sun_mode.map(|mode| lightmap::node(mode, lighting.plan.is_some())));
        if let Some(obstacles) = obstacles {
            let region = report.stage("navigation", |_| navigation::region(obstacles, is_in_cells, path, host));
            extras.extend(region.map_err(|problem| report.add(problem)).ok().flatten());
        }
        extras.extend(ground.map(terrain3d::node));
        extras.extend(leak.and_then(|leak| leak::node(&leak, options)));
        extras.extend(sorter.as_ref().map(|sorter| sorter.node(options)));
        let (extra_count, from_end) = (extras.len(), extras.len() - lightmap_at);
        report.stage("names", |report| {
            let mut children = tree::assemble(level, nodes, extras, options);
            if let Some(sorter) = sorter {
                let (own, last) = (children.len() - extra_count, children.len() - 1);
                let (own, extras) = children.split_at_mut(own);
                let navigation = extras.iter_mut().filter(|node| node.name == navigation::NODE);
                let properties = sorter.properties(own.iter_mut().chain(navigation), report);
                children[last].object.properties.extend(properties);
            }
            if let Some(lightmap) = lighting.lightmap {
                let (properties, at) = (lightmap::properties(lightmap, &children), children.len() - from_end);
                children[at].object.properties.extend(properties);
            }
            root::node(path, options, children)
        })
    }
}

/// The scene with this root, which gets the report.
pub(crate) fn scene(mut root: Node, report: &Report) -> Scene {
    // Timings stay out, so that the same map always gives the same scene.
    root.object.set("report", report_value(report));
    Scene { root }
}

/// The scene of a map that could not be built: a root that holds the report.
pub fn empty_scene(path: &str, options: &Options, report: &Report) -> Scene {
    scene(root::node(path, options, Vec::new()), report)
}

/// An object with one of the addon's scripts.
fn scripted(class: &str, script: &str) -> Object {
    Object::new(class).with("script", Value::file("Script", &format!("{}/runtime/{script}.gd", paths::ADDON)))
}
