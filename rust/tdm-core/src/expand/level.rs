//! Expanding a map's instances into one flat level.

use std::sync::Arc;

use super::occurrences::Occurrences;
use super::placement::{Placed, Placement};
use super::prefabs::Prefabs;
use crate::identity::IdFile;
use crate::limits;
use crate::map::{Instance, Map, Node, NodeKind, Text};
use crate::report::{Kind, Report};

/// Everything that is built, with prefabs in place.
pub struct Level<'a> {
    pub root: Arc<Placement>,
    /// The brushes and meshes outside any entity.
    pub loose: Vec<Placed<'a>>,
    /// Layers, groups, entities, terrains and scatter sets, parents first.
    pub items: Vec<Item<'a>>,
}

/// Something that may become a node of its own.
pub struct Item<'a> {
    pub placed: Placed<'a>,
    /// The index of the layer or group it is in.
    pub parent: Option<usize>,
}

impl<'a> Level<'a> {
    pub fn expand(map: &'a Map, path: &str, prefabs: &'a Prefabs, ids: &mut IdFile, report: &mut Report) -> Self {
        let mut occurrences = Occurrences::new(map, ids);
        if occurrences.needs_survey(prefabs) {
            Self::walk(map, path, prefabs, &mut occurrences, &mut Report::default());
            occurrences.start_again(map);
        }
        let level = Self::walk(map, path, prefabs, &mut occurrences, report);
        occurrences.store(ids);
        level
    }

    fn walk(
        map: &'a Map,
        path: &str,
        prefabs: &'a Prefabs,
        occurrences: &mut Occurrences,
        report: &mut Report,
    ) -> Self {
        let root = Arc::new(Placement::root(path, map.axes));
        let mut walk = Walk {
            level: Self { root: root.clone(), loose: Vec::new(), items: Vec::new() },
            prefabs,
            report,
            chain: vec![root.file.clone()],
            entered: 0,
            spent: 0,
            too_deep: false,
            occurrences,
        };
        map.exported_layers().for_each(|layer| walk.visit(layer, &root, None));
        if walk.entered > 0 {
            walk.report.count("instances", walk.entered);
        }
        walk.level
    }
}

struct Walk<'a, 'r> {
    level: Level<'a>,
    prefabs: &'a Prefabs,
    report: &'r mut Report,
    /// The files being expanded, the root map first.
    chain: Vec<Text>,
    entered: usize,
    spent: u64,
    too_deep: bool,
    occurrences: &'r mut Occurrences,
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, node: &'a Node, placement: &Arc<Placement>, parent: Option<usize>) {
        crate::cancel::check();
        let placed = Placed { node, placement: placement.clone() };
        match &node.kind {
            NodeKind::Brush(_) | NodeKind::Mesh(_) => self.level.loose.push(placed),
            NodeKind::Instance(instance) => {
                let before = (self.level.loose.len(), self.level.items.len(), self.entered);
                self.enter(instance, &placed, parent);
                // The part of it that fitted is of no use, and may be a great pile that takes long to build.
                if self.spent > limits::INSTANCE_VALUES {
                    self.level.loose.truncate(before.0);
                    self.level.items.truncate(before.1);
                    self.entered = before.2;
                }
            }
            NodeKind::Layer(_) | NodeKind::Group(_) => {
                let index = self.level.items.len();
                self.level.items.push(Item { placed, parent });
                node.children.iter().for_each(|child| self.visit(child, placement, Some(index)));
            }
            NodeKind::Entity(_) | NodeKind::Terrain(_) | NodeKind::Scatter(_) => {
                for child in node.children.iter().filter(|child| !child.is_shape()) {
                    let cause = "it is left out, since only brushes and meshes can be inside an entity";
                    self.report.add(placed.beside(child).problem(Kind::BadNode, cause));
                }
                self.level.items.push(Item { placed, parent });
            }
            NodeKind::Terrain3d { data_directory } => {
                let cause = format!("the Terrain3D link to \"{data_directory}\" is not built");
                self.report.add(placed.problem(Kind::Unsupported, cause));
            }
        }
    }

    fn enter(&mut self, instance: &Instance, placed: &Placed, parent: Option<usize>) {
        if self.chain.len() > limits::INSTANCE_DEPTH {
            if !std::mem::replace(&mut self.too_deep, true) {
                let (limit, chain) = (limits::INSTANCE_DEPTH, self.chain.join(" > "));
                let cause = format!("instances nest more than {limit} levels deep: {chain} > {}", instance.path);
                self.report.add(placed.problem(Kind::PrefabDepth, cause));
            }
            return;
        }
        let origin = placed.placement.transform.transform_point3(instance.origin);
        if !(limits::is_in_reach(origin) && instance.angles.is_finite()) {
            let (angles, limit) = (instance.angles, limits::COORDINATE);
            let cause = format!(
                "the instance is left out: it is at {origin}, turned by {angles}, and the limit is ±{limit} units"
            );
            return self.report.add(placed.problem(Kind::OverLimit, cause));
        }
        let prefab = match self.prefabs.get(&placed.placement.file, &instance.path) {
            Ok(prefab) => prefab,
            Err((kind, cause)) => return self.report.add(placed.problem(*kind, cause)),
        };
        let within_budget_before = self.spent <= limits::INSTANCE_VALUES;
        let fixups = placed.placement.prefix.len() + instance.fixup.len();
        self.spent += prefab.cost * (1 + fixups / limits::INSTANCE_FIXUP_BYTES) as u64;
        if self.spent > limits::INSTANCE_VALUES {
            if within_budget_before {
                let limit = limits::INSTANCE_VALUES;
                let cause = format!(
                    "instances add more than {limit} values, so this one, those around it and all later ones are left out"
                );
                self.report.add(placed.problem(Kind::PrefabBudget, cause));
            }
            return;
        }
        let id_offset = self.occurrences.id_offset(placed.id_path(), prefab);
        let inner = Arc::new(placed.placement.nest(placed.node.id, instance, prefab.path.clone(), id_offset));
        self.entered += 1;
        self.chain.push(prefab.path.clone());
        let contents = prefab.map.exported_layers().flat_map(|layer| &layer.children);
        contents.for_each(|child| self.visit(child, &inner, parent));
        self.chain.pop();
    }
}
