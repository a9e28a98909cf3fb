//! The order of the stages, from a map's bytes to its scene.

use crate::assets::materials::MaterialLibrary;
use crate::assets::models::GameModel;
use crate::assets::scripts::read_map;
use crate::compile::streaming::Streaming;
use crate::compile::terrain3d::Ground;
use crate::compile::{CompiledLevel, Context, body, props, scatter, terrain};
use crate::emit::{self, Emitter};
use crate::expand::entities::{Entities, Entity};
use crate::expand::level::{Item, Level};
use crate::expand::looks::Looks;
use crate::expand::prefabs::Prefabs;
use crate::expand::{instances, models};
use crate::formats::model::is_model;
use crate::host::Host;
use crate::identity::IdFile;
use crate::lighting::bake::{Plan, Turn};
use crate::lighting::budget::LightBudget;
use crate::lighting::stored::StoredBake;
use crate::map::{Map, NodeKind};
use crate::options::Options;
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{Mesh, Node, Scene};
use crate::{lighting, limits, threads};

/// What building a file gave.
#[derive(Debug, Default)]
pub struct Built {
    /// None if the file could not be read as a map; the report says why.
    pub scene: Option<Scene>,
    pub report: Report,
    /// What the map's id file should hold from now on.
    pub ids: IdFile,
}

/// Reads the map, or the game's model, at a project path and builds its scene.
pub fn build_file(path: &str, host: &dyn Host, options: &Options) -> Built {
    build_file_with(path, host, options, None)
}

/// The same, with the light from an oven if the map has a `turn` at one.
pub fn build_file_with(path: &str, host: &dyn Host, options: &Options, turn: Option<Turn>) -> Built {
    let mut report = Report::default();
    let options = &options.with_func_godot(host, &mut report);
    if is_model(path) {
        let scene = build_model(path, host, options, &mut report).map_err(|problem| report.add(problem)).ok();
        return Built { scene, report, ids: IdFile::default() };
    }
    let map = report.stage("read", |report| {
        let bytes = host
            .read(path)
            .map_err(|error| Problem::new(Kind::Unreadable, path, Place::File, format!("cannot be read: {error}")))?;
        read_map(&bytes, path, host, options, report)
    });
    let mut ids = IdFile::default();
    let scene = map.and_then(|mut map| {
        ids = report.stage("ids", |report| IdFile::restore(&mut map, path, host, report));
        let scene = build_with(&map, path, host, options, turn, &mut ids, &mut report);
        threads::discard(map);
        scene
    });
    Built { scene: scene.map_err(|problem| report.add(problem)).ok(), report, ids }
}

/// Builds the scene of a map that is, or would be, stored at the project path `path`.
pub fn build(map: &Map, path: &str, host: &dyn Host, options: &Options, report: &mut Report) -> Result<Scene, Problem> {
    let options = &options.with_func_godot(host, report);
    build_with(map, path, host, options, None, &mut IdFile::read(path, host, report), report)
}

fn build_with(
    map: &Map,
    path: &str,
    host: &dyn Host,
    options: &Options,
    turn: Option<Turn>,
    ids: &mut IdFile,
    report: &mut Report,
) -> Result<Scene, Problem> {
    options.check().map_err(|cause| Problem::new(Kind::BadOption, path, Place::File, cause))?;
    let prefabs = report.stage("prefabs", |report| Prefabs::read(map, path, host, options, report));
    let level = report.stage("expand", |report| Level::expand(map, path, &prefabs, ids, report));
    // Layers and groups are left out of this count, as only those that hold something become nodes.
    let is_leaf = |item: &&Item| !matches!(item.placed.node.kind, NodeKind::Layer(_) | NodeKind::Group(_));
    check_node_count(level.items.iter().filter(is_leaf).count(), path)?;
    let with_sun = instances::world_with_sun(map, &level, options);
    let world = with_sun.as_ref().unwrap_or(map);
    let mut entities = report.stage("entities", |report| Entities::gather(world, &level, host, options, report));
    check_node_count(entities.all().iter().map(Entity::least_nodes).sum(), path)?;
    let mut materials = MaterialLibrary::new(&prefabs.with_root(map, path), host, options);
    if entities.all().iter().any(Entity::is_misc_model) {
        report.stage("models", |report| models::place(entities.all_mut(), path, &mut materials, host, options, report));
    }
    let plan = Plan::of(world, entities.all(), options);
    if plan.is_some() {
        Emitter { path, host, options, materials: &mut materials }.learn_lamps(&level, &mut entities);
    }
    let for_bake = plan.as_ref().map(Plan::wanted);
    let looks = report.stage("materials", |report| Looks::gather(&entities, &mut materials, for_bake, report));
    let stored = if plan.is_none() { StoredBake::of(map, path, options, report) } else { None };

    let streaming = Streaming::of(&entities.all()[0], options, report);
    let chunk_size = streaming.map_or(options.chunk_size, |streaming| streaming.at_most_a_chunk(options.chunk_size));
    let options = &Options { chunk_size, ..options.clone() };
    let charts = stored.as_ref().map(|stored| &stored.charts);
    let context = Context { options, looks: &looks, charts, is_baking: plan.is_some() };
    let entities = entities.all();
    let (bodies, seal) = threads::run(|| {
        let solids = report.stage("solids", |report| body::solids(entities, context, report));
        let budget =
            LightBudget::find(entities, &solids, context).map(|budget| move |bounds| budget.is_exceeded(bounds));
        body::bodies(entities, solids, budget.as_ref().map(|is_exceeded| is_exceeded as _), context, report)
    });
    let terrains = report.stage("terrain", |report| terrain::bodies(&level, &mut materials, context, report))?;
    let ground = Ground::of(&level, host, options, report);
    let streaming = streaming.map(|streaming| streaming.measured(&level, &bodies, &terrains, options));
    let scatter = report.stage("scatter", |report| {
        scatter::sets(&level, ground.as_ref(), &mut materials, host, streaming, options, report)
    });
    let props = plan.as_ref().map(|_| {
        report.stage("props", |report| {
            let mut props = props::gather(entities, &scatter, host, options, report);
            props.extend(ground.as_ref().and_then(|ground| ground.caster(&bodies, host, options, report)));
            props
        })
    });
    let mut compiled = CompiledLevel {
        entities,
        bodies,
        terrains,
        terrain3d: ground.as_ref(),
        scatter,
        props: props.unwrap_or_default(),
        leak: seal.leak,
        is_sealed: seal.is_sealed,
        void_search: seal.search.map(Into::into),
        streaming,
    };

    let lighting = lighting::light(&mut compiled, &looks, plan, turn, stored, options, report);
    let root = Emitter { path, host, options, materials: &mut materials }.root(&level, compiled, lighting, report);
    let node_count = root.walk().count();
    check_node_count(node_count, path)?;
    report.count("nodes", node_count);
    check_cell_count(report.counts.get("cells").copied().unwrap_or(0), path)?;
    report.count("triangles", root.walk().filter_map(Node::mesh).map(Mesh::triangle_count).sum());
    Ok(emit::scene(root, report))
}

fn build_model(path: &str, host: &dyn Host, options: &Options, report: &mut Report) -> Result<Scene, Problem> {
    options.check().map_err(|cause| Problem::new(Kind::BadOption, path, Place::File, cause))?;
    let (model, no_map) = (GameModel::read(path, host, options.units_per_meter, report)?, Map::default());
    let materials = &mut MaterialLibrary::new(&[(&no_map, path)], host, options);
    Ok(Scene { root: emit::model::scene_root(&model, materials, report) })
}

fn check_cell_count(count: u64, path: &str) -> Result<(), Problem> {
    if count > limits::STREAMED_CELLS {
        let limit = limits::STREAMED_CELLS;
        let cause = format!("worldspawn's `chunk_size` makes {count} cells to stream, and the limit is {limit}");
        return Err(Problem::new(Kind::OverLimit, path, Place::File, cause));
    }
    Ok(())
}

fn check_node_count(count: usize, path: &str) -> Result<(), Problem> {
    if count > limits::SCENE_NODES {
        let cause = format!("the scene would have at least {count} nodes, and the limit is {}", limits::SCENE_NODES);
        return Err(Problem::new(Kind::OverLimit, path, Place::File, cause));
    }
    Ok(())
}
