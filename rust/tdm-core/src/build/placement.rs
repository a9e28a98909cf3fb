//! Where an occurrence of a map stands, and what that does to its nodes.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use smallvec::SmallVec;
use smol_str::format_smolstr;

use crate::map::orientation::sin_cos;
use crate::map::{Instance, Node, Text};
use crate::report::{Kind, Place, Problem};

/// The stored ids of the instances around a node, outermost first, and then its own.
pub type IdPath = SmallVec<[u64; 3]>;

/// One occurrence of a map: the root map, or a prefab under one chain of instances.
#[derive(Debug, Default)]
pub struct Placement {
    pub file: Text,
    /// From the file's space to the root map's, in map units.
    pub transform: DAffine3,
    /// The fixups of the instances around it, each followed by `-`.
    pub prefix: String,
    /// What is added to each stored id.
    pub id_offset: u64,
    pub instances: IdPath,
}

impl Placement {
    pub fn root(file: &str) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// The occurrence of `file` that the instance `id` of this one makes.
    pub fn nest(&self, id: u64, instance: &Instance, file: Text, id_offset: u64) -> Self {
        let dash = if instance.fixup.is_empty() { "" } else { "-" };
        Self {
            file,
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
        let place = self.node.line.map_or(Place::Node(self.node.id), Place::Line);
        Problem { id: Some(self.id()), ..Problem::new(kind, &self.placement.file, place, cause) }
    }
}

/// The rotation by pitch, yaw and roll in degrees, in Godot's YXZ order.
pub fn rotation(degrees: DVec3) -> DMat3 {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.to_array().map(sin_cos);
    let pitch = DMat3::from_cols(DVec3::X, DVec3::new(0.0, cx, sx), DVec3::new(0.0, -sx, cx));
    let yaw = DMat3::from_cols(DVec3::new(cy, 0.0, -sy), DVec3::Y, DVec3::new(sy, 0.0, cy));
    let roll = DMat3::from_cols(DVec3::new(cz, sz, 0.0), DVec3::new(-sz, cz, 0.0), DVec3::Z);
    yaw * pitch * roll
}
