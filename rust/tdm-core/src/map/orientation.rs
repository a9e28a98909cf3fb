//! Angles in degrees, and which way a point entity faces.

use glam::{DMat3, DVec3};

use super::Properties;
use crate::text::parse;

/// The Quake keys for it. The first that is set counts.
pub const KEYS: [&str; 3] = ["angles", "mangle", "angle"];

/// Godot's pitch, yaw and roll from those keys.
pub fn from_keys(classname: &str, properties: &Properties) -> Option<DVec3> {
    let mut given = KEYS.into_iter().filter_map(|key| Some((key, properties.get(key)?)));
    let (key, text) = given.find(|(_, text)| !text.trim().is_empty())?;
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

/// Exact at right angles, so that what is turned stays on the grid.
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    let quarters = (degrees / 90.0) as i64;
    match quarters as f64 * 90.0 == degrees {
        true => [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)][quarters.rem_euclid(4) as usize],
        false => (degrees % 360.0).to_radians().sin_cos(),
    }
}

/// The rotation by pitch, yaw and roll in degrees, in Godot's YXZ order.
pub fn rotation(degrees: DVec3) -> DMat3 {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.to_array().map(sin_cos);
    let pitch = DMat3::from_cols(DVec3::X, DVec3::new(0.0, cx, sx), DVec3::new(0.0, -sx, cx));
    let yaw = DMat3::from_cols(DVec3::new(cy, 0.0, -sy), DVec3::Y, DVec3::new(sy, 0.0, cy));
    let roll = DMat3::from_cols(DVec3::new(cz, sz, 0.0), DVec3::new(-sz, cz, 0.0), DVec3::Z);
    yaw * pitch * roll
}
