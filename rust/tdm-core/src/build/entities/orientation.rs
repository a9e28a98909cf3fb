//! Which way a point entity faces.

use glam::DVec3;

use crate::definitions::parse;
use crate::map::Properties;

/// Godot's pitch, yaw and roll from the Quake keys `angles`, `mangle` or `angle`, if one is there.
pub fn from_keys(classname: &str, properties: &Properties) -> Option<DVec3> {
    let (key, text) = ["angles", "mangle", "angle"].into_iter().find_map(|key| Some((key, properties.get(key)?)))?;
    let parts: Vec<f64> = text.split_whitespace().map(|part| parse::number(part).unwrap_or(0.0)).collect();
    let is_light = classname.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("light"));
    let [pitch, yaw, roll] = match (key, &parts[..]) {
        ("angle", &[up, ..]) if (up + 1.0).abs() < 1e-6 => [90.0, 0.0, 0.0],
        ("angle", &[down, ..]) if (down + 2.0).abs() < 1e-6 => [-90.0, 0.0, 0.0],
        ("angle", &[yaw, ..]) => [0.0, yaw, 0.0],
        ("mangle", &[yaw, pitch, roll, ..]) if is_light => [pitch, yaw, -roll],
        (_, &[pitch, yaw, roll, ..]) => [-pitch, yaw, -roll],
        _ => [0.0; 3],
    };
    Some(DVec3::new(pitch, yaw + 180.0, roll))
}
