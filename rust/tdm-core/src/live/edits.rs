//! The edits of a `live_delta`, applied to a map.

use glam::DVec3;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::map::{Map, Node, NodeKind, Properties};
use crate::report::Report;
use crate::{formats, limits};

pub enum Edit {
    Remove(u64),
    Set { parent: Option<u64>, index: usize, node: Node },
    Translate { ids: FxHashSet<u64>, offset: DVec3 },
    Properties(Properties),
}

#[derive(Deserialize)]
struct Sent<'a> {
    op: String,
    id: Option<u64>,
    parent: Option<u64>,
    index: Option<usize>,
    ids: Option<Vec<u64>>,
    offset: Option<DVec3>,
    #[serde(borrow)]
    node: Option<&'a RawValue>,
    #[serde(borrow)]
    properties: Option<&'a RawValue>,
}

impl Edit {
    pub fn parse(json: &RawValue, path: &str) -> Result<Self, String> {
        let sent: Sent = serde_json::from_str(json.get()).map_err(|error| error.to_string())?;
        // Wrapped as a map, a part goes through the same reader as a saved file.
        let read = |members: String| {
            let text = format!(r#"{{"format":"trenchdot-map",{members}}}"#);
            formats::read(text.as_bytes(), path, &mut Report::default()).map_err(|problem| problem.cause)
        };
        match (sent.op.as_str(), &sent) {
            ("remove", &Sent { id: Some(id), .. }) => Ok(Self::Remove(id)),
            ("set", &Sent { id: Some(id @ 1..=limits::NODE_ID), node: Some(node), parent, index, .. }) => {
                let node = match parent {
                    None => read(format!(r#""layers":[{node}]"#))?.layers.pop(),
                    Some(_) => {
                        let mut map = read(format!(r#""layers":[{{"type":"layer","children":[{node}]}}]"#))?;
                        map.layers.pop().and_then(|mut layer| layer.children.pop())
                    }
                };
                // An import leaves out a node that it cannot read.
                let index = index.unwrap_or(usize::MAX);
                Ok(node.map_or(Self::Remove(id), |node| Self::Set { parent, index, node: Node { id, ..node } }))
            }
            ("translate", Sent { ids: Some(ids), offset: Some(offset), .. }) => {
                Ok(Self::Translate { ids: ids.iter().copied().collect(), offset: *offset })
            }
            ("properties", Sent { properties: Some(keys), .. }) => {
                Ok(Self::Properties(read(format!(r#""properties":{keys},"layers":[]"#))?.properties))
            }
            (op, _) => Err(format!("the edit `{op:.40}` is unknown or incomplete")),
        }
    }
}

/// After an error the map holds only some of the edits.
pub fn apply(map: &mut Map, edits: Vec<Edit>) -> Result<(), String> {
    // Ungrouping removes the group first, and then sets its members, which keep their children.
    let mut removed = Vec::new();
    for edit in edits {
        match edit {
            Edit::Remove(id) => removed.extend(take(&mut map.layers, id)),
            Edit::Set { parent, index, mut node } => {
                let old = take(&mut map.layers, node.id).or_else(|| take(&mut removed, node.id));
                node.children = old.map(|old| old.children).unwrap_or_default();
                let (siblings, depth) = match parent {
                    None => (&mut map.layers, 0),
                    Some(id) => children_of(&mut map.layers, id).ok_or_else(|| format!("there is no node {id}"))?,
                };
                if depth + height(&node) > limits::NODE_DEPTH {
                    return Err(format!("nodes are nested more than {} deep", limits::NODE_DEPTH));
                }
                siblings.insert(index.min(siblings.len()), node);
            }
            Edit::Translate { ids, offset } => {
                for layer in &mut map.layers {
                    layer.walk_mut(&mut |node| {
                        if ids.contains(&node.id) {
                            translate(&mut node.kind, offset);
                        }
                    });
                }
            }
            Edit::Properties(properties) => map.properties = properties,
        }
    }
    Ok(())
}

fn take(nodes: &mut Vec<Node>, id: u64) -> Option<Node> {
    match nodes.iter().position(|node| node.id == id) {
        Some(index) => Some(nodes.remove(index)),
        None => nodes.iter_mut().find_map(|node| take(&mut node.children, id)),
    }
}

/// With them comes the number of nodes above them.
fn children_of(nodes: &mut [Node], id: u64) -> Option<(&mut Vec<Node>, usize)> {
    nodes.iter_mut().find_map(|node| match node.id == id {
        true => Some((&mut node.children, 1)),
        false => children_of(&mut node.children, id).map(|(children, depth)| (children, depth + 1)),
    })
}

fn height(node: &Node) -> usize {
    1 + node.children.iter().map(height).max().unwrap_or(0)
}

fn translate(kind: &mut NodeKind, offset: DVec3) {
    let shift = |points: &mut Vec<DVec3>| points.iter_mut().for_each(|point| *point += offset);
    match kind {
        NodeKind::Entity(entity) => entity.origin += offset,
        NodeKind::Instance(instance) => instance.origin += offset,
        NodeKind::Terrain(terrain) => terrain.origin += offset,
        NodeKind::Mesh(mesh) => shift(&mut mesh.shape.vertices),
        NodeKind::Brush(brush) => {
            shift(&mut brush.shape.vertices);
            brush.cut.iter_mut().flatten().for_each(|piece| shift(&mut piece.vertices));
        }
        NodeKind::Scatter(scatter) => {
            for [_, x, y, z, ..] in &mut scatter.instances {
                (*x, *y, *z) = (*x + offset.x, *y + offset.y, *z + offset.z);
            }
        }
        NodeKind::Layer(_) | NodeKind::Group(_) | NodeKind::Terrain3d { .. } => {}
    }
}
