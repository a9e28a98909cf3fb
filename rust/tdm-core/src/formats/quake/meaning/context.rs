//! What the translation of one entity needs to know about the rest of its map.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::keys::MARKER;
use super::layout::Layout;
use crate::formats::quake::syntax::SourceEntity;
use crate::map::Node;
use crate::options::{Dialect, Options};
use crate::text::parse;

const NOT_ON_NORMAL: u32 = 512;
const NOT_IN_DEATHMATCH: u32 = 2048;

/// The entities of one map, and what follows from all of them together.
pub struct Context<'a> {
    pub(super) entities: &'a [SourceEntity],
    pub(super) world: Option<&'a SourceEntity>,
    pub(super) options: &'a Options,
    pub(super) by_name: FxHashMap<&'a str, &'a SourceEntity>,
    pub(super) layout: Layout<'a>,
    /// How many entities set off each name.
    pub(super) callers: FxHashMap<&'a str, usize>,
    /// The spawnflag of what the game leaves out.
    absent: u32,
}

impl<'a> Context<'a> {
    /// `shapes` are those of all the entities, in order.
    pub fn new(entities: &'a [SourceEntity], shapes: &'a [Option<Node>], options: &'a Options) -> Self {
        let by_name = entities.iter().rev().filter_map(|entity| Some((entity.text("targetname")?, entity))).collect();
        let has = |class| entities.iter().any(|entity| entity.is(class));
        let absent = match options.dialect {
            Dialect::Quake | Dialect::Quake2 if has("info_player_deathmatch") && !has(MARKER) => NOT_IN_DEATHMATCH,
            Dialect::Quake | Dialect::Quake2 => NOT_ON_NORMAL,
            _ => 0,
        };
        let layout = Layout::new(entities, shapes, options.dialect);
        let world = entities.iter().find(|entity| entity.is("worldspawn"));
        Self { entities, world, options, by_name, layout, callers: callers(entities), absent }
    }

    /// Whether its skill flags keep it out of a game of normal skill, or of a map that is only for deathmatch.
    pub(super) fn leaves_out(&self, entity: &SourceEntity) -> bool {
        entity.spawnflags() & self.absent != 0
    }

    /// From an entity to its `target`, in the file's axes.
    pub(super) fn aim(&self, entity: &SourceEntity) -> Option<DVec3> {
        let origin = |entity: &SourceEntity| entity.text("origin").and_then(parse::vector);
        let target = self.by_name.get(entity.text("target")?)?;
        Some(origin(target)? - origin(entity).unwrap_or_default()).filter(|aim| *aim != DVec3::ZERO)
    }
}

/// The names that Half-Life's `multi_manager` sets off, each with its delay. A repeated one ends in `#` and a number.
pub fn managed(entity: &SourceEntity) -> impl Iterator<Item = (&str, f64)> {
    let keys = entity.keys.keys().filter(|key| !["classname", "targetname", "origin", "wait"].contains(&key.as_str()));
    keys.filter_map(|key| Some((key.split('#').next()?, entity.number(key)?.max(0.0))))
}

/// How many entities set off each name.
fn callers(entities: &[SourceEntity]) -> FxHashMap<&str, usize> {
    let mut counts = FxHashMap::default();
    let managers = entities.iter().filter(|entity| entity.is("multi_manager"));
    let targets = entities.iter().filter_map(|entity| entity.text("target"));
    for name in targets.chain(managers.flat_map(managed).map(|(name, _)| name)) {
        *counts.entry(name).or_default() += 1;
    }
    counts
}
