//! What both encodings hand over: nodes one by one, in whichever form the caller wants them.

use serde::de::DeserializeSeed;

use super::Value;
use crate::cancel;
use crate::report::Problem;

/// One stored value. It can be read again after a failure, which is how a bad node costs only itself.
pub trait Source<'de> {
    /// Whether this is the binary encoding, which has compact forms and keeps children out of their parents.
    const BINARY: bool;

    /// Reads the whole value from its start. An error is a phrase for the user.
    fn read<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, String>;
}

/// What nodes are read into: the typed model for a build, plain values for a conversion.
pub trait Form: Sized + Send {
    type Lightmap: Send;

    /// Reads a node without its children. An error means that the encoding itself is broken.
    fn node<'de, S: Source<'de>>(
        source: &mut S,
        file: &str,
        problems: &mut Vec<Problem>,
    ) -> Result<Entry<Self>, String>;

    /// Reads baked light. An error means that the encoding itself is broken.
    fn lightmap<'de>(source: &mut impl Source<'de>) -> Result<Self::Lightmap, String>;

    /// Gives the node its children, of which there is at least one.
    fn adopt(&mut self, children: Vec<Self>);
}

/// One node as it was read.
pub struct Entry<N> {
    /// The stored id, or 0.
    pub id: u64,
    /// Absent when the node is skipped, with all below it.
    pub node: Option<N>,
    /// Whether it had a `children` key that could not be used.
    pub stray_children: bool,
}

/// The content of a map file.
pub struct Stored<N: Form> {
    /// The top level. Where it has the keys `layers` and `lightmap`, they only hold their places.
    pub head: Value,
    pub layers: Vec<N>,
    pub lightmap: Option<N::Lightmap>,
    /// The chunks whose tags mean nothing to us, in their JSON form.
    pub unknown_chunks: Vec<Value>,
}

/// Builds the tree from nodes in file order, each with the index of its parent, which comes before it.
pub fn assemble<N: Form>(nodes: impl DoubleEndedIterator<Item = Option<N>>, parents: &[Option<usize>]) -> Vec<N> {
    let roots = parents.len();
    let mut counts = vec![0; roots + 1];
    parents.iter().for_each(|parent| counts[parent.unwrap_or(roots)] += 1);
    let mut lists: Vec<Vec<N>> = counts.into_iter().map(Vec::with_capacity).collect();
    let finish = |list: &mut Vec<N>| {
        list.reverse();
        std::mem::take(list)
    };
    for (node, (index, parent)) in nodes.rev().zip(parents.iter().enumerate().rev()) {
        cancel::check();
        let Some(mut node) = node else { continue };
        if !lists[index].is_empty() {
            node.adopt(finish(&mut lists[index]));
        }
        lists[parent.unwrap_or(roots)].push(node);
    }
    finish(&mut lists[roots])
}
