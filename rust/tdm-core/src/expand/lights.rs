//! Lights as typed values.

use glam::{Affine3A, Vec3};

use super::keys::Keys;
use crate::map::CompilerLight;
use crate::text::parse;

/// The shape of a light's beam.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LightKind {
    Omni,
    Spot,
    Directional,
}

impl LightKind {
    /// The kind of light that an engine class is, if it is one.
    pub fn of(node_class: &str) -> Option<Self> {
        match node_class {
            "OmniLight3D" => Some(Self::Omni),
            "SpotLight3D" => Some(Self::Spot),
            "DirectionalLight3D" => Some(Self::Directional),
            _ => None,
        }
    }
}

/// How much of a light goes into a lightmap. The numbers are Godot's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BakeMode {
    Disabled = 0,
    Static = 1,
    /// Only the light that bounces.
    Dynamic = 2,
}

impl BakeMode {
    /// The mode that `key` asks for. None for `auto`.
    pub fn stated(keys: &Keys, key: &str) -> Option<Self> {
        let choices = [
            ("auto", None),
            ("baked", Some(Self::Static)),
            ("static", Some(Self::Static)),
            ("bounce", Some(Self::Dynamic)),
            ("dynamic", Some(Self::Dynamic)),
            ("realtime", Some(Self::Disabled)),
            ("disabled", Some(Self::Disabled)),
        ];
        keys.choice(key, &choices).flatten()
    }
}

/// The light of one entity.
#[derive(Debug, Clone)]
pub struct Light {
    pub kind: LightKind,
    /// None where a class of the project's own decides how it shines.
    pub beam: Option<Beam>,
    /// Its `start_on` key.
    pub starts_on: Option<bool>,
    /// Whether the game can turn it on and off.
    pub is_switched: bool,
    pub stated_bake_mode: Option<BakeMode>,
    /// How it shines in the compiler that it was written for.
    pub compiler: Option<Box<CompilerLight>>,
    /// Where a hook of its script has put it, in metres.
    pub pose: Option<Affine3A>,
}

/// How a light shines in Godot. What is none has the engine's default.
#[derive(Debug, Clone, Default)]
pub struct Beam {
    pub energy: f64,
    /// In metres.
    pub range: f64,
    /// The light falls with this power of the distance.
    pub attenuation: f64,
    /// The degrees from a spot's axis to its rim, and how it fades towards the rim.
    pub cone: Option<(f64, f64)>,
    /// In sRGB.
    pub color: Option<Vec3>,
    /// Its radius in metres, which softens its shadows.
    pub size: Option<f64>,
    pub indirect_energy: Option<f64>,
    pub casts_shadows: Option<bool>,
}

impl Light {
    /// The light of an entity with these keys, if its class is a `kind` of light.
    pub fn of(keys: &Keys, kind: Option<LightKind>, is_stock: bool, compiler: Option<&CompilerLight>) -> Option<Self> {
        let kind = kind?;
        let beam = is_stock.then(|| Beam::read(kind, keys));
        let starts_on =
            if is_stock { keys.boolean("start_on") } else { keys.text("start_on").and_then(parse::boolean) };
        let is_switched = keys.text("targetname").is_some() || starts_on == Some(false);
        let compiler = compiler.filter(|_| is_stock).cloned().map(Box::new);
        Some(Self {
            kind,
            beam,
            starts_on,
            is_switched,
            stated_bake_mode: BakeMode::stated(keys, "bake_mode"),
            compiler,
            pose: None,
        })
    }

    /// A light that can be switched must not be in the lightmap, unless its author says so.
    pub fn bake_mode(&self) -> BakeMode {
        self.stated_bake_mode.unwrap_or(if self.is_switched { BakeMode::Disabled } else { BakeMode::Static })
    }
}

impl Beam {
    fn read(kind: LightKind, keys: &Keys) -> Self {
        let number = |key, default| keys.number(key).unwrap_or(default);
        let is_spot = kind == LightKind::Spot;
        Self {
            energy: number("light_energy", if is_spot { 1.5 } else { 1.0 }),
            range: if is_spot { number("spot_range", 15.0) } else { number("omni_range", 10.0) },
            attenuation: number(if is_spot { "spot_attenuation" } else { "omni_attenuation" }, 1.0),
            cone: is_spot.then(|| (number("spot_angle", 35.0), number("spot_angle_attenuation", 1.0))),
            color: keys.color("light_color"),
            size: keys.number("light_size"),
            indirect_energy: keys.number("light_indirect_energy"),
            casts_shadows: keys.boolean("shadows"),
        }
    }
}
