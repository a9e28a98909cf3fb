//! Reading straight into the model, by one set of rules for both encodings.

mod bodies;
mod lightmap;
mod node;
mod scalars;

use std::marker::PhantomData;

use glam::DVec2;
use serde::de::IgnoredAny;

use super::Value;
use super::stored::{Entry, Form, Source, Stored};
use crate::map::{Lightmap, Map, Node, NodeKind, Text, TextureSettings};
use crate::report::{Kind, Place, Problem, Report};

const NEWEST_LIGHTMAP: u32 = 1;

impl Form for Node {
    /// The bake, if there is one, or why it cannot be used.
    type Lightmap = Result<Option<Lightmap>, String>;

    fn node<'de, S: Source<'de>>(
        source: &mut S,
        file: &str,
        problems: &mut Vec<Problem>,
    ) -> Result<Entry<Self>, String> {
        node::read(source, file, problems)
    }

    fn lightmap<'de>(source: &mut impl Source<'de>) -> Result<Self::Lightmap, String> {
        let stored = source.read(PhantomData::<Option<lightmap::Lightmap>>);
        if stored.is_err() {
            source.read(PhantomData::<IgnoredAny>)?;
        }
        Ok(stored.and_then(|stored| match stored.map(Lightmap::from) {
            Some(bake) if bake.version > NEWEST_LIGHTMAP => Err(format!("its layout {} is too new", bake.version)),
            bake => Ok(bake),
        }))
    }

    fn adopt(&mut self, children: Vec<Self>) {
        self.children = children;
    }
}

pub fn into_map(stored: Stored<Node>, file: &str, report: &mut Report) -> Map {
    let Stored { head, mut layers, lightmap, .. } = stored;
    layers.retain(|node| {
        let is_layer = matches!(node.kind, NodeKind::Layer(_));
        if !is_layer {
            report.add(Problem::new(Kind::BadNode, file, Place::Node(node.id), "a node outside any layer is skipped"));
        }
        is_layer
    });
    let lightmap = lightmap.unwrap_or(Ok(None)).unwrap_or_else(|cause| {
        report.add(Problem::new(
            Kind::BadLightmap,
            file,
            Place::File,
            format!("the baked light is dropped: {cause:.200}"),
        ));
        None
    });
    let properties = table(&head, "properties", Value::as_text, file, report).into_iter().collect();
    let mut textures = table(&head, "textures", texture_settings, file, report);
    textures.retain(|(_, settings)| *settings != TextureSettings::default());
    Map { properties, textures: textures.into_iter().collect(), layers, lightmap, ..Map::default() }
}

/// The members of one of the top level's objects. A wrong one costs only itself.
fn table<T>(
    head: &Value,
    name: &str,
    read: impl Fn(&Value) -> Option<T>,
    file: &str,
    report: &mut Report,
) -> Vec<(Text, T)> {
    let mut ignore = |what: String| {
        report.add(Problem::new(
            Kind::BadValue,
            file,
            Place::File,
            format!("{what} has a wrong value, which is ignored"),
        ));
    };
    let Some(table) = head.get(name).filter(|table| table.holds_something()) else { return Vec::new() };
    if !matches!(table, Value::Object(_)) {
        ignore(format!("`{name}`"));
    }
    let mut entries = Vec::new();
    for (key, value) in table.members().iter().filter(|(_, value)| *value != Value::Null) {
        match read(value) {
            Some(entry) => entries.push((key.clone(), entry)),
            None => ignore(format!("`{:.60}` in `{name}`", key.as_str())),
        }
    }
    entries
}

fn texture_settings(settings: &Value) -> Option<TextureSettings> {
    let Value::Object(_) = settings else { return None };
    let size = settings.get("size").and_then(Value::as_numbers).map(DVec2::from);
    let projection = settings.get("projection").and_then(Value::as_str);
    let scale = settings.get("texel_scale").and_then(Value::as_f64);
    Some(TextureSettings {
        size: size.filter(|size| size.min_element() > 0.0).map(|size| size.clamp(DVec2::ONE, DVec2::splat(65536.0))),
        world_projection: projection.is_some_and(|name| name.eq_ignore_ascii_case("world")),
        is_baked: settings.get("bake").and_then(Value::as_bool).unwrap_or(true),
        casts_shadow: settings.get("casts").and_then(Value::as_bool).unwrap_or(true),
        texel_scale: scale.filter(|scale| scale.is_finite()).map_or(1.0, |scale| scale.clamp(0.125, 16.0)),
    })
}
