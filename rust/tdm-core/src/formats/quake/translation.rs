//! Which game's rules an entity follows, including one whose brushes come from another file.

use super::meaning::{self, Context};
use super::syntax::SourceEntity;
use crate::map::{EXTERNAL_MAP_CLASS, Entity, Node, Translation};
use crate::options::{Dialect, Options};

/// The key that names a dialect. It is kept on an entity that can be translated only once it has its brushes.
pub const DIALECT: &str = "tdm_dialect";

/// The options under which a map in `dialect` is translated. What our FGD does not have means what it does in Quake.
pub(super) fn game_options(dialect: Dialect, options: &Options) -> Options {
    Options { dialect: if dialect == Dialect::Godot { Dialect::Quake } else { dialect }, ..options.clone() }
}

/// None for an entity that needs no translation, or has none.
pub(super) fn translate(entity: &SourceEntity, dialect: Dialect, context: &Context) -> Option<Box<Translation>> {
    if entity.is(EXTERNAL_MAP_CLASS) {
        let (classname, properties) = (entity.classname.clone(), [(DIALECT.into(), dialect.name().into())].into());
        return Some(Box::new(Translation { classname, properties, ..Translation::default() }));
    }
    if dialect == Dialect::Godot && meaning::is_in_our_fgd(&entity.classname) {
        return None;
    }
    if dialect == Dialect::Doom3 {
        return meaning::translate_doom3(entity, context).map(Box::new);
    }
    meaning::translate(entity, context)
}

/// What a `misc_external_map` means as an entity of the class `classname` that is made of `shapes`.
pub(crate) fn translate_external(
    external: &Entity,
    classname: &str,
    shapes: impl Iterator<Item = Node>,
    options: &Options,
) -> Option<Box<Translation>> {
    let stated = external.translation.as_ref().map_or(&external.properties, |kept| &kept.properties).get(DIALECT)?;
    let (dialect, shapes) = (Dialect::named(stated)?, Vec::from_iter(shapes.map(Some)));
    let (classname, keys) = (classname.into(), external.properties.clone());
    let alone = [SourceEntity { classname, keys, replaced: Default::default(), line: 0, shapes: 0..shapes.len() }];
    translate(&alone[0], dialect, &Context::new(&alone, &shapes, &game_options(dialect, options)))
}
