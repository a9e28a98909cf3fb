//! Decoding the payload of one chunk.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::de::{DeserializeSeed, IgnoredAny};

use super::{HEAD, LMAP, NODE};
use crate::formats::tdm::Value;
use crate::formats::tdm::stored::{Entry, Form, Source};
use crate::formats::tdm::variant::{self, Reader};
use crate::report::{Kind, Place, Problem};
use crate::{cancel, limits};

/// What a chunk holds.
pub enum Payload<N: Form> {
    /// The top level, and the lightmap that a conversion may have left in it.
    Head(Value, Option<N::Lightmap>),
    Nodes(Batch<N>),
    Lightmap(N::Lightmap),
    End(Value),
}

/// The nodes of one chunk, with a parent's id for each.
pub struct Batch<N> {
    pub entries: Vec<Entry<N>>,
    pub parents: Vec<i64>,
    pub problems: Vec<Problem>,
}

/// The value at `start`. Each read goes back there and leaves `reader` behind the value.
struct Rewinding<'a, 'de> {
    start: Reader<'de>,
    reader: &'a mut Reader<'de>,
}

impl<'a, 'de> Rewinding<'a, 'de> {
    fn new(reader: &'a mut Reader<'de>) -> Self {
        Self { start: *reader, reader }
    }
}

impl<'de> Source<'de> for Rewinding<'_, 'de> {
    const BINARY: bool = true;

    fn read<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, String> {
        *self.reader = self.start;
        Ok(seed.deserialize(&mut *self.reader)?)
    }
}

impl<N: Form> Payload<N> {
    /// `nodes` counts those of the whole file.
    pub fn read(
        tag: [u8; 4],
        reader: &mut Reader,
        nodes: &AtomicUsize,
        file: &str,
        offset: u64,
    ) -> Result<Self, String> {
        match tag {
            NODE => batch(reader, nodes, file, offset).map(Self::Nodes),
            LMAP => N::lightmap(&mut Rewinding::new(reader)).map(Self::Lightmap),
            HEAD => dictionary::<N>(reader).map(|(head, lightmap)| Self::Head(head, lightmap)),
            _ => dictionary::<N>(reader).map(|(end, _)| Self::End(end)),
        }
    }
}

fn dictionary<N: Form>(reader: &mut Reader) -> Result<(Value, Option<N::Lightmap>), String> {
    let (mut members, mut lightmap) = (Vec::new(), None);
    for _ in 0..reader.open_dictionary()? {
        match reader.key()? {
            "lightmap" => lightmap = Some(N::lightmap(&mut Rewinding::new(reader))?),
            key => members.push((key.into(), Rewinding::new(reader).read(PhantomData)?)),
        }
    }
    Ok((Value::Object(members), lightmap))
}

fn batch<N: Form>(reader: &mut Reader, nodes: &AtomicUsize, file: &str, offset: u64) -> Result<Batch<N>, String> {
    let mut batch = Batch { entries: Vec::new(), parents: Vec::new(), problems: Vec::new() };
    let mut stored_nodes = 0;
    for _ in 0..reader.open_dictionary()? {
        match reader.key()? {
            "parents" => batch.parents = reader.packed_i64()?,
            "nodes" => {
                stored_nodes = reader.open_array()?;
                if nodes.fetch_add(stored_nodes, Ordering::Relaxed) + stored_nodes > limits::MAP_NODES {
                    return Err("the map has too many nodes".into());
                }
                for _ in 0..stored_nodes {
                    cancel::check();
                    batch.entries.push(N::node(&mut Rewinding::new(reader), file, &mut batch.problems)?);
                }
                reader.close();
            }
            _ => drop(Rewinding::new(reader).read(PhantomData::<IgnoredAny>)?),
        }
    }
    if stored_nodes != batch.parents.len() {
        let cause = format!("a NODE chunk has {stored_nodes} nodes but {} parents", batch.parents.len());
        batch.problems.push(Problem::new(Kind::Damaged, file, Place::Byte(offset), cause));
    }
    batch.entries.truncate(batch.parents.len());
    for entry in batch.entries.iter().filter(|entry| entry.stray_children) {
        let cause = "children that are stored inside the node are dropped";
        batch.problems.push(Problem::new(Kind::Damaged, file, Place::Node(entry.id), cause));
    }
    Ok(batch)
}

/// The layer that takes in nodes without a parent.
pub fn recovered_layer<N: Form>(file: &str) -> Option<N> {
    let layer = variant::encode(&Value::object([
        ("id", 0.into()),
        ("type", "layer".into()),
        ("name", "Recovered".into()),
        ("color", "#e0a030ff".into()),
        ("omit_from_export", Value::Bool(false)),
    ]));
    N::node(&mut Rewinding::new(&mut Reader::new(&layer, u64::MAX)), file, &mut Vec::new()).ok()?.node
}
