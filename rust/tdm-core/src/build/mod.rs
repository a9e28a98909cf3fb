//! The pipeline from a map to a scene: expand instances, find materials, build geometry, name the nodes.

mod baked;
mod chunks;
mod collision;
mod csg;
mod entities;
mod environment;
mod geometry;
mod keys;
mod level;
mod light_limits;
pub(crate) mod materials;
pub mod navigation;
mod numbering;
mod occluder;
mod occurrences;
mod options;
mod placement;
mod prefabs;
mod root;
mod scatter;
mod settings;
mod sources;
mod surface_lights;
mod terrain;
mod tree;
mod uv2;
mod visuals;

use crate::formats;
use crate::host::{Host, paths};
use crate::identity::IdFile;
use crate::limits;
use crate::map::{Map, NodeKind};
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{Node, Object, Scene, Value};
use crate::threads;
use baked::Bake;
use entities::{Entities, Entity};
use level::Level;
use materials::Palette;
use prefabs::Prefabs;

pub use entities::MODEL_EXTENSIONS;
pub(crate) use entities::Physics;
pub(crate) use geometry::Bounds;
pub use options::{Options, WorldCollision};
pub use root::report_value;
pub use settings::{Editor, SETTINGS, Setting};
pub(crate) use sources::PROPERTY as SOURCES;

/// What building a file gave.
#[derive(Debug, Default)]
pub struct Built {
    /// None if the file could not be read as a map; the report says why.
    pub scene: Option<Scene>,
    pub report: Report,
    /// What the map's id file should hold from now on.
    pub ids: IdFile,
}

/// Reads the map at a project path and builds its scene.
pub fn build_file(path: &str, host: &dyn Host, options: &Options) -> Built {
    let mut report = Report::default();
    let map = report.stage("read", |report| {
        let bytes = host
            .read(path)
            .map_err(|error| Problem::new(Kind::Unreadable, path, Place::File, format!("cannot be read: {error}")))?;
        formats::read_with(&bytes, path, options, report)
    });
    let mut ids = IdFile::default();
    let scene = map.and_then(|mut map| {
        ids = report.stage("ids", |report| IdFile::restore(&mut map, path, host, report));
        let scene = build_with(&map, path, host, options, &mut ids, &mut report);
        threads::discard(map);
        scene
    });
    Built { scene: scene.map_err(|problem| report.add(problem)).ok(), report, ids }
}

/// Builds the scene of a map that is, or would be, stored at the project path `path`.
pub fn build(map: &Map, path: &str, host: &dyn Host, options: &Options, report: &mut Report) -> Result<Scene, Problem> {
    build_with(map, path, host, options, &mut IdFile::read(path, host, report), report)
}

fn build_with(
    map: &Map,
    path: &str,
    host: &dyn Host,
    options: &Options,
    ids: &mut IdFile,
    report: &mut Report,
) -> Result<Scene, Problem> {
    options.check().map_err(|cause| Problem::new(Kind::BadOption, path, Place::File, cause))?;
    let prefabs = report.stage("prefabs", |report| Prefabs::read(map, path, host, report));
    let level = report.stage("expand", |report| Level::expand(map, path, &prefabs, ids, report));
    // Layers and groups are left out of this count, as only those that hold something become nodes.
    let is_leaf = |item: &&level::Item| !matches!(item.placed.node.kind, NodeKind::Layer(_) | NodeKind::Group(_));
    check_node_count(level.items.iter().filter(is_leaf).count(), path)?;
    let entities = report.stage("entities", |report| Entities::gather(map, &level, host, options, report));
    check_node_count(entities.all().iter().map(Entity::least_nodes).sum(), path)?;
    let mut palette = Palette::new(map, path, &prefabs, host, options);
    let looks = report.stage("materials", |report| palette.gather(&entities, report));
    let bake = Bake::of(map, path, options, report);
    let context = Context { options, looks: &looks, charts: bake.as_ref().map(|bake| &bake.charts) };

    let (bodies, leak_path) = threads::run(|| geometry::build(&entities, context, report));
    let terrains = report.stage("terrain", |report| terrain::nodes(&level, &mut palette, context, report))?;
    let scatter = report.stage("scatter", |report| scatter::nodes(&level, &mut palette, report));
    let mut nodes = report.stage("nodes", |report| entities.nodes(bodies, &mut palette, bake.is_some(), report));
    nodes.items.extend(terrains.into_iter().chain(scatter));
    let mut extras = environment::nodes(&entities.world().keys(), bake.is_some(), host, report);

    if options.bake_navigation {
        let built: Vec<&Node> = nodes.items.iter().map(|(_, node)| node).chain([&nodes.world]).collect();
        let region = report.stage("navigation", |_| navigation::node(&built, path, host));
        extras.extend(region.map_err(|problem| report.add(problem)).ok().flatten());
    }
    extras.extend(leak_path);
    let mut root = report.stage("names", |_| root::node(path, options, tree::assemble(&level, nodes, extras, options)));
    if let Some(bake) = bake {
        report.stage("baked light", |_| bake.attach(&mut root.children));
    }
    light_limits::fade_distant(&mut root, options);
    let node_count = root.walk().count();
    check_node_count(node_count, path)?;
    report.count("nodes", node_count);
    let surfaces = root.walk().filter_map(Node::mesh).flat_map(|mesh| &mesh.surfaces);
    report.count("triangles", surfaces.map(|surface| surface.triangles.len()).sum());
    root::attach_report(&mut root, report);
    Ok(Scene { root })
}

fn check_node_count(count: usize, path: &str) -> Result<(), Problem> {
    if count > limits::SCENE_NODES {
        let cause = format!("the scene would have at least {count} nodes, and the limit is {}", limits::SCENE_NODES);
        return Err(Problem::new(Kind::OverLimit, path, Place::File, cause));
    }
    Ok(())
}

/// The scene of a map that could not be built: a root that holds the report.
pub fn empty_scene(path: &str, options: &Options, report: &Report) -> Scene {
    let mut root = root::node(path, options, Vec::new());
    root::attach_report(&mut root, report);
    Scene { root }
}

/// What the parallel stages share.
#[derive(Clone, Copy)]
struct Context<'a> {
    options: &'a Options,
    looks: &'a materials::Looks,
    /// Those of the map's baked light.
    charts: Option<&'a baked::Charts>,
}

/// An object with one of the addon's scripts.
fn scripted(class: &str, script: &str) -> Object {
    Object::new(class).with("script", Value::file("Script", &format!("{}/runtime/{script}.gd", paths::ADDON)))
}
