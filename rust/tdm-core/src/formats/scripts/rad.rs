//! Half-Life's `.rad` files, in which each line names a texture and the light that it gives.

use glam::Vec3;

use super::text_of;
use crate::formats::quake::texture_light;
use crate::map::Text;
use crate::report::{Kind, Place, Problem, Report};
use crate::text::numbered_lines;

/// The textures that are wanted, with their light. A damaged line is reported only if its texture is.
pub fn read(bytes: &[u8], file: &str, is_wanted: impl Fn(&str) -> bool, report: &mut Report) -> Vec<(Text, Vec3)> {
    let Some(text) = text_of(bytes, file, report) else { return Vec::new() };
    let of_line = |(number, line): (u32, &str)| {
        let line = line.split("//").next()?.trim();
        let name = line.split_whitespace().next().filter(|name| is_wanted(name))?;
        let light = texture_light(&line[name.len()..]);
        if light.is_none() {
            let cause = format!("\"{name}\" gives no light, as it is not followed by one, three or four numbers");
            report.add(Problem::new(Kind::BadScript, file, Place::Line(number), cause));
        }
        Some((name.into(), light?))
    };
    numbered_lines(&text).filter_map(of_line).collect()
}
