//! The keys that say how an entity is drawn, and which groups its node is in.

use crate::definitions::Definition;
use crate::definitions::common::{CAST_SHADOW, CAST_SHADOWS, GI_MODE, GI_MODES, NODE_GROUPS, RENDER_LAYERS};
use crate::expand::keys::Keys;
use crate::map::Text;
use crate::report::Kind;
use crate::text::parse;

/// Godot's `ShadowCastingSetting`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CastShadow {
    Off,
    On,
    DoubleSided,
    ShadowsOnly,
}

/// Godot's `GIMode`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GiMode {
    Disabled,
    Static,
    Dynamic,
}

/// What an entity sets on its meshes. What is none stays as the engine or the model has it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rendering {
    pub cast_shadow: Option<CastShadow>,
    /// A bit for each render layer.
    pub layers: Option<u32>,
    pub gi_mode: Option<GiMode>,
}

impl Rendering {
    /// A key that the script of `class` reads is left to that script.
    pub(super) fn read(keys: &Keys, class: &Definition) -> Self {
        use CastShadow::*;
        let is_set = |key| keys.text(key).is_some_and(|text| !parse::is_word(text, "default")) && !class.reads(key);
        let layers = |text: &str| parse::layers(text).filter(|mask| mask >> 20 == 0);
        let shadow = || choose(keys, CAST_SHADOW, &CAST_SHADOWS, &[Off, On, DoubleSided, ShadowsOnly]);
        let gi_mode = || choose(keys, GI_MODE, &GI_MODES, &[GiMode::Disabled, GiMode::Static, GiMode::Dynamic]);
        Self {
            cast_shadow: is_set(CAST_SHADOW).then(shadow).flatten(),
            layers: is_set(RENDER_LAYERS)
                .then(|| keys.parsed(RENDER_LAYERS, "a list of layers from 1 to 20", layers))
                .flatten(),
            gi_mode: is_set(GI_MODE).then(gi_mode).flatten(),
        }
    }

    /// Whether every camera that sees the world sees it too.
    pub fn is_always_seen(self) -> bool {
        self.layers.is_none_or(|mask| mask & 1 == 1) && self.cast_shadow != Some(CastShadow::ShadowsOnly)
    }

    /// Whether the faces that it covers are needed neither by a camera nor for a shadow.
    pub fn covers(self) -> bool {
        self.is_always_seen() && self.cast_shadow != Some(CastShadow::Off)
    }
}

/// The value that `key` names by its word, or by its number in Godot.
fn choose<T: Copy>(keys: &Keys, key: &str, words: &[&str], values: &[T]) -> Option<T> {
    let numbered = keys.text(key).and_then(parse::integer).and_then(|number| values.get(usize::try_from(number).ok()?));
    let named = || keys.choice(key, &Vec::from_iter(words.iter().copied().zip(values.iter().copied())));
    numbered.copied().or_else(named)
}

/// The groups that its node joins.
pub(super) fn groups(keys: &Keys, class: &Definition) -> Vec<Text> {
    let listed = keys.text(NODE_GROUPS).filter(|_| !class.reads(NODE_GROUPS)).unwrap_or_default();
    let mut groups = Vec::from_iter(listed.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Text::from));
    if groups.iter().any(|name| name.starts_with('_')) {
        let cause =
            format!("`{NODE_GROUPS}` names a group that starts with `_`, as only Godot's own do, so it is left out");
        keys.complain(Kind::BadValue, cause);
        groups.retain(|name| !name.starts_with('_'));
    }
    groups.sort();
    groups.dedup();
    groups
}
