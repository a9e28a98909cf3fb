//! Telling which game a map is for. The syntax is the same, but the flags and names are not.

use super::syntax::{Form, Outline};

/// The game whose flags, texture names and lights a map uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Whichever the map shows signs of.
    Auto,
    /// Also Hexen 2, and maps made for Godot.
    Quake,
    HalfLife,
    Quake2,
    Quake3,
    UfoAi,
}

bitflags::bitflags! {
    /// What the faces of a map give away.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Signs: u8 {
        const FLAGS = 1;
        const QUAKE3_TOOL = 2;
        const UFO_TOOL = 4;
        const UFO_FOLDER = 8;
        /// A level flag that Quake 2 has no use for.
        const UFO_LEVEL = 16;
        const HALF_LIFE_TOOL = 32;
    }
}

impl Signs {
    /// `name` is in lower case.
    pub fn of_texture(name: &str) -> Self {
        let mut signs = Self::empty();
        signs.set(Self::QUAKE3_TOOL, name.starts_with("common/"));
        signs.set(Self::UFO_TOOL, name.starts_with("tex_common/"));
        signs.set(Self::UFO_FOLDER, name.starts_with("tex_") && name.contains('/'));
        signs.set(Self::HALF_LIFE_TOOL, name == "aaatrigger" || name.starts_with('!'));
        signs
    }

    /// Only the first five level bits count, since the Quake 2 rerelease gave the next two a meaning.
    pub fn of_contents(contents: u32) -> Self {
        if contents & 0x1f00 == 0 { Self::FLAGS } else { Self::FLAGS | Self::UFO_LEVEL }
    }
}

/// The dialect that the editor's header, the entities or the kinds of shape settle.
pub fn declared(outline: &Outline) -> Option<Dialect> {
    let header = outline.header.to_ascii_lowercase().replace([' ', '-', ':'], "");
    let game = header.split("//game").nth(1).and_then(|rest| rest.split(['\n', '\r', '/']).next());
    let has_key = |key| outline.world().is_some_and(|world| world.keys.contains_key(key));
    let has_class = |class| outline.entities.iter().any(|entity| entity.is(class));
    Some(match game.unwrap_or_default() {
        "quake" | "hexen2" => Dialect::Quake,
        "halflife" => Dialect::HalfLife,
        "quake2" | "heretic2" | "daikatana" | "kingpin" => Dialect::Quake2,
        "quake3" => Dialect::Quake3,
        "ufoai" | "ufoalieninvasion" => Dialect::UfoAi,
        _ if has_key("maxlevel") || has_class("info_alien_start") || has_class("info_human_start") => Dialect::UfoAi,
        _ if outline.shapes.iter().any(|shape| shape.form != Form::Brush) => Dialect::Quake3,
        _ if header.contains("//formatquake3") => Dialect::Quake3,
        _ if has_class("light_environment") => Dialect::HalfLife,
        _ => return None,
    })
}

/// The dialect of a map that declares none.
pub fn inferred(signs: Signs) -> Dialect {
    if signs.intersects(Signs::UFO_TOOL | Signs::UFO_LEVEL) || signs.contains(Signs::UFO_FOLDER | Signs::FLAGS) {
        Dialect::UfoAi
    } else if signs.contains(Signs::QUAKE3_TOOL | Signs::FLAGS) {
        Dialect::Quake3
    } else if signs.contains(Signs::FLAGS) {
        Dialect::Quake2
    } else if signs.contains(Signs::HALF_LIFE_TOOL) {
        Dialect::HalfLife
    } else {
        Dialect::Quake
    }
}
