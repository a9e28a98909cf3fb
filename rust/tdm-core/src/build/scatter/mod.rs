//! Scatter sets: a few nodes for very many copies of a model.

mod batches;
mod bodies;

use std::rc::Rc;

use glam::{Affine3A, DVec3, I64Vec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;

use super::entities::{MODEL_EXTENSIONS, model_node};
use super::level::Level;
use super::materials::Palette;
use super::placement::{Placed, rotation};
use super::{Options, tree};
use crate::cancel::Cancellable;
use crate::host::{Model, paths};
use crate::map::{Collision, NodeKind, Scatter, ScatterItem, ScatterKind};
use crate::report::{Kind, Report};
use crate::scene::{Node, Object};
use crate::{limits, threads};

/// One copy of a model, in the space of its set.
#[derive(Clone, Copy)]
struct Instance {
    cell: [i64; 3],
    transform: Affine3A,
}

/// The copies of one model in one set, cell by cell.
struct Crowd<'a> {
    set: &'a Scatter,
    id: u64,
    /// The model's name.
    stem: &'a str,
    model: &'a Model,
    instances: &'a [Instance],
}

/// The node of each scatter set, with the index of its item in the level.
pub fn nodes(level: &Level, palette: &mut Palette, report: &mut Report) -> Vec<(usize, Node)> {
    let mut builder = Builder { palette, report, models: FxHashMap::default(), nodes: 0, copies: 0 };
    let sets = level.items.iter().enumerate().filter_map(|(index, item)| match &item.placed.node.kind {
        NodeKind::Scatter(set) => Some((index, builder.set(set, &item.placed))),
        _ => None,
    });
    sets.collect()
}

/// A model's path and content. Without an engine there is no content.
type Loaded = Result<Option<Rc<(String, Model)>>, (Kind, String)>;

struct Builder<'a, 'p> {
    palette: &'a mut Palette<'p>,
    report: &'a mut Report,
    /// By the reference as the map writes it.
    models: FxHashMap<(String, Collision), Loaded>,
    /// What the sets so far have used of the limits.
    nodes: usize,
    copies: usize,
}

impl Builder<'_, '_> {
    fn set(&mut self, set: &Scatter, placed: &Placed) -> Node {
        let options = self.palette.options;
        let (by_item, unusable) = threads::run(|| instances(set, options));
        if unusable > 0 {
            let cause =
                format!("{unusable} instances of \"{}\" have no usable item, position, angles or scale", set.name);
            self.report.add(placed.problem(Kind::BadNode, cause));
        }
        let mut children = Vec::new();
        for (item, instances) in set.items.iter().zip(&by_item).filter(|(_, instances)| !instances.is_empty()) {
            match self.item(set, item, instances, placed) {
                Ok(nodes) => children.extend(nodes),
                Err((kind, cause)) => {
                    let cause = format!("an item of the scatter set \"{}\" is left out: {cause}", set.name);
                    self.report.add(placed.problem(kind, cause));
                }
            }
        }
        tell_apart(&mut children);
        let placement = placed.placement.transform;
        let name = tree::node_name(&set.name, &tree::name_with_id("scatter", placed));
        Node {
            transform: Affine3A::from_mat3_translation(
                placement.matrix3.as_mat3(),
                options.meters(placement.translation),
            ),
            children,
            ..Node::new(name, Object::new("Node3D"), placed.id())
        }
    }

    fn item(
        &mut self,
        set: &Scatter,
        item: &ScatterItem,
        instances: &[Instance],
        placed: &Placed,
    ) -> Result<Vec<Node>, (Kind, String)> {
        let Some(loaded) = self.model(&item.source, set.collision)? else { return Ok(Vec::new()) };
        let (path, model) = &*loaded;
        let stem = tree::node_name(paths::stem(path), "model");
        let crowd = Crowd { set, id: placed.id(), stem: &stem, model, instances };
        let nodes = if model.scripted && set.kind == ScatterKind::Props && !set.static_props_multimesh {
            self.spend(instances.len(), 0)?;
            let single = |(number, instance): (usize, &Instance)| Node {
                transform: instance.transform,
                ..model_node(&format!("{stem}_{number}"), path, crowd.id)
            };
            instances.iter().enumerate().map(single).collect()
        } else {
            if model.parts.is_empty() {
                return Err((Kind::MissingModel, format!("{path} has no visible mesh")));
            }
            let bodies = bodies::Bodies::new(&crowd);
            let copies = instances.len() * (model.parts.len() + bodies.shapes_per_copy());
            self.spend(crowd.cells().count() * model.parts.len() + bodies.count(), copies)?;
            let name = item.material.as_ref().or(set.material.as_ref());
            let material = name.map(|name| self.palette.reference(name, placed, self.report).resource.clone());
            let options = self.palette.options;
            threads::run(|| {
                batches::nodes(&crowd, material.as_ref(), options).into_iter().chain(bodies.nodes()).collect()
            })
        };
        self.report.count("scattered", instances.len());
        Ok(nodes)
    }

    fn spend(&mut self, nodes: usize, copies: usize) -> Result<(), (Kind, String)> {
        let totals = [
            (self.nodes + nodes, limits::SCATTER_NODES, "nodes"),
            (self.copies + copies, limits::SCATTER_COPIES, "copies of meshes and shapes"),
        ];
        if let Some((total, limit, what)) = totals.into_iter().find(|(total, limit, _)| total > limit) {
            return Err((Kind::OverLimit, format!("scatter would make {total} {what}, and the limit is {limit}")));
        }
        [self.nodes, self.copies] = totals.map(|(total, ..)| total);
        Ok(())
    }

    fn model(&mut self, reference: &str, collision: Collision) -> Loaded {
        let key = (reference.to_owned(), collision);
        if !self.models.contains_key(&key) {
            let loaded = self.load(reference, collision);
            self.models.insert(key.clone(), loaded);
        }
        self.models[&key].clone()
    }

    fn load(&self, reference: &str, collision: Collision) -> Loaded {
        let host = self.palette.host;
        let path = paths::find_asset(host, reference, &MODEL_EXTENSIONS)?;
        let Some(model) = host.model(&path, collision) else { return Ok(None) };
        let mut model = model.map_err(|cause| (Kind::MissingModel, format!("{path} {cause}")))?;
        // Sharing the meshes of an earlier load stores them once.
        if let Some(earlier) = self.models.values().flatten().flatten().find(|earlier| earlier.0 == path) {
            model.parts.clone_from(&earlier.1.parts);
        }
        Ok(Some(Rc::new((path, model))))
    }
}

impl Crowd<'_> {
    fn cells(&self) -> impl Iterator<Item = &[Instance]> {
        self.instances.chunk_by(|a, b| a.cell == b.cell)
    }
}

/// The instances of each item in the order of their cells, and how many could not be used.
fn instances(set: &Scatter, options: &Options) -> (Vec<Vec<Instance>>, usize) {
    let place = |&[item, x, y, z, pitch, yaw, roll, scale]: &[f64; 8]| {
        let (position, angles) = (DVec3::new(x, y, z), DVec3::new(pitch, yaw, roll));
        let usable = (0.0..set.items.len() as f64).contains(&item)
            && limits::is_in_reach(position)
            && angles.is_finite()
            && (0.001..=limits::COORDINATE).contains(&scale);
        usable.then(|| {
            let cell =
                if set.chunk_size > 0.0 { (position / set.chunk_size).floor().as_i64vec3() } else { I64Vec3::ZERO };
            let axes = (rotation(angles) * scale).as_mat3();
            let transform = Affine3A::from_mat3_translation(axes, options.meters(position));
            (item as usize, Instance { cell: cell.into(), transform })
        })
    };
    let placed: Vec<_> = set.instances.par_iter().cancellable().filter_map(place).collect();
    let mut by_item = vec![Vec::new(); set.items.len()];
    placed.iter().for_each(|&(item, instance)| by_item[item].push(instance));
    by_item.par_iter_mut().cancellable().for_each(|instances| instances.sort_by_cached_key(|instance| instance.cell));
    (by_item, set.instances.len() - placed.len())
}

/// Numbers the nodes whose name an earlier one has, as when two items are the same model.
fn tell_apart(nodes: &mut [Node]) {
    let (mut taken, mut numbers) = (FxHashSet::default(), FxHashMap::default());
    for node in nodes {
        let wanted = node.name.clone();
        while !taken.insert(node.name.clone()) {
            let number = numbers.entry(wanted.clone()).or_insert(1);
            *number += 1;
            node.name = format_smolstr!("{wanted}_{number}");
        }
    }
}

/// The lowest and highest corner around boxes, each given with a transform.
fn bounds_around(boxes: impl Iterator<Item = ([Vec3; 2], Affine3A)>) -> [Vec3; 2] {
    boxes.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], ([low, high], transform)| {
        let centre = transform.transform_point3((low + high) / 2.0);
        let reach = transform.matrix3.abs() * ((high - low) / 2.0);
        [min.min(centre - reach), max.max(centre + reach)]
    })
}
