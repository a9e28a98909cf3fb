//! What a game's own text files say about a material: Quake 3's shader scripts, and UFO:AI's `.mat` files.
//!
//! Colours are screen values, lengths are in map units, and images are named from the game's folder.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};

use super::Text;

/// The scripts of the materials that a map uses, by [`Script::key`].
pub type Scripts = BTreeMap<Text, Script>;

/// The description of one material.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Script {
    pub file: Text,
    pub line: u32,
    pub parms: Parms,
    pub cull: Cull,
    /// Whether it is drawn in front of a face in the same plane.
    pub is_pulled: bool,
    pub editor_image: Option<Text>,
    pub light: Emitted,
    /// What the names of its sky box's six images start with.
    pub sky_box: Option<Text>,
    pub cloud_height: Option<f32>,
    /// The colour of its fog, and the depth at which that hides everything.
    pub fog: Option<(Vec3, f32)>,
    /// Each is blended over those before it.
    pub stages: Vec<Stage>,
    /// Set if it adds to the image of its own name, as those of UFO:AI do.
    pub relief: Option<Relief>,
    /// Why its stages cannot be drawn at all.
    pub unsupported: Option<Text>,
    /// The keywords that it is drawn without.
    pub omitted: Vec<Text>,
}

bitflags::bitflags! {
    /// The `surfaceparm`s that matter to a build, under their names in a script.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Parms: u16 {
        const NODRAW = 1;
        const NONSOLID = 1 << 1;
        const TRANS = 1 << 2;
        const ALPHASHADOW = 1 << 3;
        const PLAYERCLIP = 1 << 4;
        const ORIGIN = 1 << 5;
        const SKY = 1 << 6;
        const FOG = 1 << 7;
        const WATER = 1 << 8;
        const SLIME = 1 << 9;
        const LAVA = 1 << 10;
    }
}

/// The side that is not drawn, in the order of Godot's `cull_mode`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Cull {
    #[default]
    Back,
    Front,
    Neither,
}

/// The light that a material gives, in the units of `q3map`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Emitted {
    pub of_surface: f32,
    pub of_sky: f32,
    /// Unless the script states it, it is the mean of `image` or of the editor's image.
    pub color: Option<Vec3>,
    pub image: Option<Text>,
    pub suns: Vec<ScriptSun>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScriptSun {
    /// It has a length of 1.
    pub color: Vec3,
    pub strength: f32,
    /// Where it stands, in degrees from east and above the horizon.
    pub bearing: f32,
    pub elevation: f32,
}

/// How strongly the images beside a UFO:AI texture count, and which they are.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Relief {
    pub bump: Option<f32>,
    /// The brightness of highlights, and how tight they are.
    pub hardness: Option<f32>,
    pub specular: Option<f32>,
    pub glow_scale: Option<f32>,
    pub normal_map: Option<Text>,
    pub glow_map: Option<Text>,
}

/// One pass over a face.
#[derive(Debug, Clone, PartialEq)]
pub struct Stage {
    pub source: Source,
    /// What it and what lies below are multiplied by before they are added.
    pub blend: [Factor; 2],
    pub color: Vec3,
    pub color_wave: Option<Wave>,
    pub alpha: Alpha,
    /// Whether the level's light multiplies it.
    pub is_lit: bool,
    pub test: Option<AlphaTest>,
    pub writes_depth: bool,
    /// Whether its image is a reflection.
    pub is_mirrored: bool,
    pub moves: Vec<Move>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    White,
    /// The colour texture of the material that the script adds to.
    Own,
    /// One image, or several at `rate` frames a second.
    Images {
        paths: Vec<Text>,
        rate: f32,
        is_clamped: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Factor {
    Zero,
    One,
    Color,
    InverseColor,
    Alpha,
    InverseAlpha,
    Below,
    InverseBelow,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    Constant(f32),
    Wave(Wave),
    /// It rises from 0 to 1 between two heights.
    Heights(Vec2),
}

/// The texels that are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AlphaTest {
    AboveZero,
    BelowHalf,
    FromHalf,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wave {
    /// One of [`Wave::SHAPES`], or `pulse`, whose phase is the share of each period that it takes.
    pub shape: &'static str,
    /// Base, amplitude, phase and frequency.
    pub numbers: Vec4,
}

/// A change to texture coordinates. Speeds are for each second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Scroll(Vec2),
    Scale(Vec2),
    Rotate(f32),
    Stretch(Wave),
    /// The numbers of a wave.
    Turbulence(Vec4),
    /// A matrix by columns, and an offset.
    Transform(Vec4, Vec2),
}

impl Wave {
    pub const SHAPES: [&str; 6] = ["sin", "triangle", "square", "sawtooth", "inversesawtooth", "noise"];
}

impl Factor {
    pub const REPLACE: [Self; 2] = [Self::One, Self::Zero];
    pub const ADD: [Self; 2] = [Self::One, Self::One];
    pub const FILTER: [Self; 2] = [Self::Below, Self::Zero];
    pub const BLEND: [Self; 2] = [Self::Alpha, Self::InverseAlpha];
}

impl Stage {
    /// An unlit stage that covers what lies below.
    pub fn new(source: Source) -> Self {
        Self {
            source,
            blend: Factor::REPLACE,
            color: Vec3::ONE,
            color_wave: None,
            alpha: Alpha::Constant(1.0),
            is_lit: false,
            test: None,
            writes_depth: false,
            is_mirrored: false,
            moves: Vec::new(),
        }
    }

    /// Its image, or the first of them.
    pub fn image(&self) -> Option<&Text> {
        if let Source::Images { paths, .. } = &self.source { paths.first() } else { None }
    }
}

impl Script {
    /// One spelling for a material's name in a map and in a script.
    pub fn key(name: &str) -> Text {
        let name = name.to_lowercase().replace('\\', "/");
        name.strip_prefix("textures/").unwrap_or(&name).into()
    }

    /// Whether its first stage has holes with hard edges.
    pub fn is_cut_out(&self) -> bool {
        let is_hard = |first: &Stage| first.blend == Factor::REPLACE || first.writes_depth;
        self.stages.first().is_some_and(|first| first.test.is_some() && is_hard(first))
    }

    /// Whether its first stage is blended with what lies behind the face.
    pub fn is_see_through(&self) -> bool {
        let uses_below = |first: &Stage| match first.blend {
            [Factor::Below | Factor::InverseBelow, _] => true,
            [_, below] => below != Factor::Zero,
        };
        !self.is_cut_out() && self.stages.first().is_some_and(uses_below)
    }

    /// Whether its stages come to no more than one still image in the level's light.
    pub fn is_plain(&self) -> bool {
        let bare =
            |stage: &Stage| Stage { blend: stage.blend, is_lit: stage.is_lit, ..Stage::new(stage.source.clone()) };
        let is_image = |stage: &Stage| {
            matches!(&stage.source, Source::Images { paths, is_clamped: false, .. } if paths.len() == 1)
                && [None, Some(AlphaTest::FromHalf)].contains(&stage.test)
                && Stage { test: stage.test, writes_depth: stage.writes_depth, ..bare(stage) } == *stage
        };
        let is_light = |stage: &Stage| stage.source == Source::White && stage.is_lit && bare(stage) == *stage;
        let multiplies = |stage: &Stage| [Factor::FILTER, [Factor::Zero, Factor::Color]].contains(&stage.blend);
        match &self.stages[..] {
            [] => true,
            _ if self.is_see_through() => false,
            [only] => only.source == Source::Own || is_image(only) && only.is_lit,
            [first, second] if is_light(first) => {
                is_image(second) && !second.is_lit && second.test.is_none() && multiplies(second)
            }
            [first, second] => is_image(first) && !first.is_lit && is_light(second) && multiplies(second),
            _ => false,
        }
    }
}
