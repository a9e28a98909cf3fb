//! Where an occurrence of a map stands, and what that does to its nodes.

use std::sync::Arc;

use glam::DAffine3;
use smallvec::SmallVec;
use smol_str::format_smolstr;

use crate::map::orientation::rotation;
use crate::map::{Axes, Instance, Node, Text};
use crate::report::{Kind, Problem, Site};

/// The stored ids of the instances around a node, outermost first, and then its own.
pub type IdPath = SmallVec<[u64; 3]>;

/// One occurrence of a map: the root map, or a prefab under one chain of instances.
#[derive(Debug, Default)]
pub struct Placement {
    pub file: Text,
    pub axes: Axes,
    /// From the file's space to the root map's, in map units.
    pub transform: DAffine3,
    /// The fixups of the instances around it, each followed by `-`.
    pub prefix: String,
    /// What is added to each stored id.
    pub id_offset: u64,
    pub instances: IdPath,
}

impl Placement {
    pub fn root(file: &str, axes: Axes) -> Self {
        Self { file: file.into(), axes, ..Self::default() }
    }

    /// The occurrence of `file` that the instance `id` of this one makes.
    pub fn nest(&self, id: u64, instance: &Instance, file: Text, id_offset: u64) -> Self {
        let dash = if instance.fixup.is_empty() { "" } else { "-" };
        Self {
            file,
            axes: self.axes,
            transform: self.transform * DAffine3::from_mat3_translation(rotation(instance.angles), instance.origin),
            prefix: format!("{}{}{dash}", self.prefix, instance.fixup),
            id_offset,
            instances: self.instances.iter().copied().chain([id]).collect(),
        }
    }

    /// A name as it is known outside this occurrence.
    pub fn fix_up(&self, name: &str) -> Text {
        let name = name.trim();
        match self.prefix.is_empty() || name.is_empty() || name.starts_with(['!', '@', '/']) {
            true => name.into(),
            false => format_smolstr!("{}{name}", self.prefix),
        }
    }
}

/// A node in one occurrence of its map.
#[derive(Debug, Clone)]
pub struct Placed<'a> {
    pub node: &'a Node,
    pub placement: Arc<Placement>,
}

impl<'a> Placed<'a> {
    /// Its id in the built scene.
    pub fn id(&self) -> u64 {
        self.node.id + self.placement.id_offset
    }

    /// Unlike [`Placed::id`], this stays the same when instances are added or removed.
    pub fn id_path(&self) -> IdPath {
        self.placement.instances.iter().copied().chain([self.node.id]).collect()
    }

    /// Another node of the same occurrence.
    pub fn beside(&self, node: &'a Node) -> Self {
        Self { node, placement: self.placement.clone() }
    }

    pub fn problem(&self, kind: Kind, cause: impl Into<String>) -> Problem {
        self.site().problem(kind, cause)
    }

    /// Where a problem with it is.
    pub fn site(&self) -> Site<'_> {
        Site { file: &self.placement.file, node: self.node.id, line: self.node.line, id: self.id() }
    }
}
