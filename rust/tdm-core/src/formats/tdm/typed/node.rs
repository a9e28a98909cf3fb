//! Reading one node into the model.
//!
//! The editor writes `type` ahead of the keys that depend on it, so one pass does. A node whose keys are in another
//! order, or that has a fault, takes a second.

use std::fmt;
use std::marker::PhantomData;

use glam::DMat4;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::bodies;
use crate::formats::tdm::Value;
use crate::formats::tdm::stored::{Entry, Source};
use crate::map::{Group, Layer, Node, NodeKind, Text};
use crate::report::{Kind, Place, Problem};

/// The keys that every node has. They take any value, so that a node with a fault can still be named.
#[derive(Default)]
struct Header {
    id: Value,
    type_name: Value,
    label: Value,
    graph: Value,
    hidden: Value,
    locked: Value,
    children: Value,
    /// The key whose value is being read.
    current_key: Text,
    /// Keys of a layer or a group whose values were replaced by defaults.
    bad_keys: Vec<&'static str>,
}

pub fn read<'de>(
    source: &mut impl Source<'de>,
    file: &str,
    problems: &mut Vec<Problem>,
) -> Result<Entry<Node>, String> {
    let mut header = Header::default();
    let mut body = source.read(Pass { header: &mut header, with_body: true });
    if matches!(body, Ok(None)) && header.type_name.as_str().is_some() {
        body = source.read(Pass { header: &mut header, with_body: true });
    }
    let body = body.map_err(|cause| match header.current_key.as_str() {
        "" => cause,
        key => format!("in `{key}`, {cause}"),
    });
    if body.is_err() && source.read(Pass { header: &mut header, with_body: false }).is_err() {
        source.read(PhantomData::<IgnoredAny>)?;
    }

    let id = header.id.as_u64().unwrap_or_else(|| {
        header.bad_keys.extend((header.id != Value::Null).then_some("id"));
        0
    });
    let mut report = |kind, cause: String| problems.push(Problem::new(kind, file, Place::Node(id), cause));
    let skipped = Entry { id, node: None, stray_children: false };
    let kind = match (body, header.type_name.as_str()) {
        (Ok(Some(kind)), _) => kind,
        (Ok(None), Some(name)) => {
            report(Kind::UnknownNode, format!("a node of the unknown type `{name:.60}` is skipped"));
            return Ok(skipped);
        }
        (Ok(None), None) => {
            report(Kind::BadNode, "a node without a `type` is skipped".into());
            return Ok(skipped);
        }
        (Err(cause), name) => {
            let kind = match name {
                Some("brush") => Kind::BadBrush,
                Some("terrain") => Kind::BadTerrain,
                _ => Kind::BadNode,
            };
            report(kind, format!("the {:.60} is skipped: {cause:.200}", name.unwrap_or("node")));
            return Ok(skipped);
        }
    };
    for key in &header.bad_keys {
        report(Kind::BadNode, format!("`{key}` has a wrong value, which is ignored"));
    }
    let has_label = !matches!(kind, NodeKind::Layer(_) | NodeKind::Group(_) | NodeKind::Scatter(_));
    let node = Node {
        label: header.label.as_text().filter(|label| has_label && !label.trim().is_empty()),
        graph: header.graph.as_numbers().map(|place| place.map(|along| along.round() as f32)),
        hidden: header.hidden == Value::Bool(true),
        locked: header.locked == Value::Bool(true),
        ..Node::new(id, kind)
    };
    Ok(Entry { id, node: Some(node), stray_children: header.children.holds_something() })
}

/// One pass over a node. It fills the header, and gives a body if the type was known before the body's first key.
struct Pass<'a> {
    header: &'a mut Header,
    with_body: bool,
}

impl<'de> DeserializeSeed<'de> for Pass<'_> {
    type Value = Option<NodeKind>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Pass<'_> {
    type Value = Option<NodeKind>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a node")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let mut keys = BodyKeys { map, header: self.header, peeked: None };
        keys.peeked = Some(keys.advance()?);
        let body = match keys.header.type_name.clone().as_str().filter(|_| self.with_body) {
            Some(name @ ("layer" | "group")) => {
                let members = Value::deserialize(MapAccessDeserializer::new(&mut keys))?;
                return Ok(Some(container(name, &members, &mut keys.header.bad_keys)));
            }
            Some(name) => bodies::read(name, MapAccessDeserializer::new(&mut keys))?,
            None => None,
        };
        while body.is_none() && keys.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        Ok(body)
    }
}

/// The members of a node, less those that go to the header.
struct BodyKeys<'a, A> {
    map: A,
    header: &'a mut Header,
    /// The result of an `advance` that has not been handed on.
    peeked: Option<bool>,
}

impl<'de, A: MapAccess<'de>> BodyKeys<'_, A> {
    /// Moves to the next key of the body, if there is one.
    fn advance(&mut self) -> Result<bool, A::Error> {
        let header = &mut *self.header;
        loop {
            let key = self.map.next_key::<Text>()?;
            let found = key.is_some();
            header.current_key = key.unwrap_or_default();
            let slot = match header.current_key.as_str() {
                "id" => &mut header.id,
                "type" => &mut header.type_name,
                "label" => &mut header.label,
                "graph" => &mut header.graph,
                "hidden" => &mut header.hidden,
                "locked" => &mut header.locked,
                "children" => &mut header.children,
                _ => return Ok(found),
            };
            let value = self.map.next_value()?;
            // Of a repeated key the first counts, as it does for a conversion.
            if *slot == Value::Null {
                *slot = value;
            }
        }
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for BodyKeys<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let found = self.peeked.take().map_or_else(|| self.advance(), Ok)?;
        found.then(|| seed.deserialize(StrDeserializer::new(&self.header.current_key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

/// A layer or a group. No value of theirs is worth their children, so a wrong one gives way to the default.
fn container(type_name: &str, members: &Value, bad_keys: &mut Vec<&'static str>) -> NodeKind {
    fn key<T>(
        members: &Value,
        bad_keys: &mut Vec<&'static str>,
        key: &'static str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let value = read(members.get(key).filter(|value| **value != Value::Null)?);
        bad_keys.extend(value.is_none().then_some(key));
        value
    }
    let name = key(members, bad_keys, "name", Value::as_text).unwrap_or_default();
    if type_name == "group" {
        let transform = key(members, bad_keys, "transform", Value::as_numbers);
        let transform = transform.map_or(DMat4::IDENTITY, |columns| DMat4::from_cols_array(&columns));
        let link_id = key(members, bad_keys, "link_id", Value::as_u64);
        return NodeKind::Group(Box::new(Group { name, link_id, transform }));
    }
    let color = match key(members, bad_keys, "color", |color| color.as_str().map(Text::from)) {
        Some(opaque) if opaque.len() == "#rrggbb".len() => format!("{opaque}ff").into(),
        color => color.unwrap_or_default(),
    };
    let omit_from_export = key(members, bad_keys, "omit_from_export", Value::as_bool).unwrap_or(false);
    NodeKind::Layer(Layer { name, color, omit_from_export })
}
