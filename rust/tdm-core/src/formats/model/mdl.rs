//! The models of Quake.

use glam::Vec2;

use super::part::{self, NO_SUCH_VERTEX};
use super::{Clip, Model, Part, Skin, check_size, check_version, clips};
use crate::formats::fields::{Fields, pixel_count};

/// The flag with which later engines take the last colour for a hole.
const HAS_HOLES: usize = 0x4000;
/// Quake smooths every edge. Only the two sides of a sheet need normals of their own.
const LEAST_SMOOTH_COSINE: f32 = -0.5;

pub fn parse(bytes: &[u8]) -> Result<Model, String> {
    let mut file = Fields(bytes).at(4)?;
    check_version(file.sizes::<1>()?[0], 6)?;
    let (scale, offset) = (file.vector()?, file.vector()?);
    file = file.at(16)?;
    let [skins, width, height, points, triangles, frames, _, flags, _] = file.sizes()?;
    check_size(points, frames, triangles, skins)?;

    let mut skin = |_| {
        let (count, size) = (group(&mut file, 0)?.map_or(1, |(count, _)| count), pixel_count(width, height)?);
        let indices = file.take(size.saturating_mul(count))?[..size].into();
        Ok(Skin::Stored { width, indices, cutout: flags & HAS_HOLES != 0 })
    };
    let skins = (0..skins).map(&mut skin).collect::<Result<_, String>>()?;
    let (pixels, mut corners) = (file.records::<12>(points)?, Vec::new());
    for triangle in file.records::<16>(triangles)? {
        let [is_front, a, b, c] = Fields(triangle).sizes()?;
        let corner = |point: usize| {
            let [is_on_seam, x, y] = Fields(pixels.get(point).ok_or(NO_SUCH_VERTEX)?).sizes()?;
            // The right half of a skin is the model's back.
            let shift = if is_on_seam != 0 && is_front == 0 { width / 2 } else { 0 };
            let pixel = Vec2::new(x as i32 as f32 + shift as f32, y as i32 as f32);
            Ok::<_, String>((point, part::middle_of(pixel, [width, height])))
        };
        corners.push([corner(a)?, corner(b)?, corner(c)?]);
    }

    let (mut model, mut names, mut places, mut single_from) = (Model::default(), Vec::new(), Vec::new(), 0);
    for _ in 0..frames {
        let (first, group) = (names.len(), group(&mut file, 8)?);
        let count = group.map_or(1, |(count, _)| count);
        check_size(points, first + count, 0, 0)?;
        for _ in 0..count {
            file = file.at(8)?;
            names.push(file.name(16)?);
            places.push(part::unpack(file.records(points)?, scale, offset));
        }
        if let Some((_, seconds)) = group {
            model.clips.extend(clips::by_name(&names[single_from..first], single_from));
            model.clips.push(Clip::new(clips::stem(&names[first]), first..names.len(), count as f32 / seconds));
            single_from = names.len();
        }
        model.numbered.push((first, group.map(|_| model.clips.len() - 1)));
    }
    model.clips.extend(clips::by_name(&names[single_from..], single_from));
    let part = Part::of_corners(&corners, places, skins, LEAST_SMOOTH_COSINE)?;
    Ok(Model { parts: vec![part], frame_count: names.len(), ..model })
}

/// The number of skins or frames in the group that comes next and the seconds that it takes, or none for a single one.
fn group(file: &mut Fields, bounds_bytes: usize) -> Result<Option<(usize, f32)>, String> {
    if file.sizes()? == [0] {
        return Ok(None);
    }
    let [count] = file.sizes()?;
    file.take(bounds_bytes)?;
    let end = file.records(count)?.last().ok_or("it has an empty group")?;
    Ok(Some((count, f32::from_le_bytes(*end))))
}
