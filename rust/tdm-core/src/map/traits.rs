//! What a face means to the build, whichever format said so.

use super::Properties;

/// What a face is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Role {
    #[default]
    Drawn,
    /// Not drawn.
    Hidden,
    /// Not drawn, so that the environment shows. It seals the level against the void.
    Sky,
    /// Not drawn, but part of its entity's occluder.
    Occluder,
    /// Not drawn. A brush of only such faces marks its entity's pivot.
    Origin,
}

bitflags::bitflags! {
    /// What a face stops.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct Blocks: u8 {
        const ACTORS = 1;
        const SHOTS = 2;
    }
}

/// The meaning of a face's tool texture and flags.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Traits {
    pub role: Role,
    pub blocks: Blocks,
}

impl Default for Traits {
    fn default() -> Self {
        Self { role: Role::Drawn, blocks: Blocks::all() }
    }
}

impl Traits {
    /// The traits of a `.tdm` face with this material and these `props`.
    pub fn of_face(material: &str, _props: Option<&Properties>) -> Self {
        let is = |text: &str, names: &[&str]| names.iter().any(|name| text.eq_ignore_ascii_case(name));
        let last = material.rsplit(['/', '\\']).next().unwrap_or(material);
        let in_tool_folder =
            material.split_once(['/', '\\']).is_some_and(|(first, _)| is(first, &["special", "tools", "td"]));
        let (role, blocks) = if is(material, &["special/origin"]) {
            (Role::Origin, Blocks::empty())
        } else if is(last, &["skip", "hint", "hintskip", "null", "areaportal", "origin"]) {
            (Role::Hidden, Blocks::empty())
        } else if is(last, &["sky"]) {
            (Role::Sky, Blocks::all())
        } else if is(last, &["occluder"]) {
            (Role::Occluder, Blocks::all())
        } else if in_tool_folder || is(last, &["clip", "playerclip", "nodraw", "caulk", "trigger"]) {
            (Role::Hidden, Blocks::all())
        } else {
            (Role::Drawn, Blocks::all())
        };
        Self { role, blocks }
    }
}
