//! The sun and the ambient light of a UFO:AI map.

use super::heading::Heading;
use crate::formats::quake::syntax::SourceEntity;
use crate::options::TimeOfDay;
use crate::text::parse;

/// What a UFO:AI map says of one time of day, or else its game's defaults.
pub(super) struct UfoDaylight<'a> {
    pub strength: f64,
    /// The way that the sun's light goes.
    pub heading: Heading,
    pub color: &'a str,
    pub ambient: &'a str,
}

impl<'a> UfoDaylight<'a> {
    pub fn of(world: Option<&'a SourceEntity>, time: TimeOfDay) -> Self {
        let (time, strength, angles, color, ambient) = match time {
            TimeOfDay::Day => ("day", 280.0, [-75.0, 100.0], "1 0.96 0.88", "0.4 0.4 0.4"),
            TimeOfDay::Night => ("night", 70.0, [-80.0, 220.0], "0.7 0.75 1", "0.16 0.16 0.2"),
        };
        let text = |key: &str| world?.text(&format!("{key}_{time}"));
        // These point at the sun, and a negative pitch is up.
        let [pitch, yaw] = text("angles").and_then(parse::numbers).unwrap_or(angles);
        Self {
            strength: text("light").and_then(parse::number).unwrap_or(strength),
            heading: Heading { yaw: yaw - 180.0, pitch },
            color: text("color").unwrap_or(color),
            ambient: text("ambient").unwrap_or(ambient),
        }
    }
}
