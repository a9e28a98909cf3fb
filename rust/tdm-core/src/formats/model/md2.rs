//! The models of Quake 2 and UFO:AI.

use glam::{Affine3A, Vec2};

use super::part::{self, NO_SUCH_VERTEX};
use super::{Model, Part, Skin, Tag, check, check_size, check_version};
use crate::formats::fields::Fields;
use crate::limits;

/// UFO:AI keeps an edge sharp from 60 degrees on.
const LEAST_SMOOTH_COSINE: f32 = 0.5;

pub fn parse(bytes: &[u8]) -> Result<Model, String> {
    let (mut header, file) = (Fields::after(b"IDP2", "an MD2, MD3 or MDL file", bytes)?, Fields(bytes));
    let [version, width, height, frame_bytes, skins, points, pixels, triangles, _, frames] = header.sizes()?;
    let [skins_at, pixels_at, triangles_at, frames_at] = header.sizes()?;
    check_version(version, 8)?;
    check_size(points, frames, triangles, skins)?;

    let skins = (0..skins).map(|index| file.at(skins_at)?.at(index * 64)?.name(64).map(Skin::Named));
    let pixels = file.at(pixels_at)?.records::<4>(pixels)?;
    let corner = |point: u16, pixel: u16| {
        let pixel = Fields(pixels.get(usize::from(pixel)).ok_or(NO_SUCH_VERTEX)?).shorts()?;
        let pixel = Vec2::from(pixel.map(|along| f32::from(along as i16)));
        Ok::<_, String>((usize::from(point), part::middle_of(pixel, [width, height])))
    };
    let mut corners = Vec::new();
    for triangle in file.at(triangles_at)?.records::<12>(triangles)? {
        let [a, b, c, at_a, at_b, at_c] = Fields(triangle).shorts()?;
        corners.push([corner(a, at_a)?, corner(b, at_b)?, corner(c, at_c)?]);
    }
    let (mut rest, mut names, mut places) = (file.at(frames_at)?, Vec::new(), Vec::new());
    for _ in 0..frames {
        let mut frame = Fields(rest.take(frame_bytes)?);
        let (scale, offset) = (frame.vector()?, frame.vector()?);
        names.push(frame.name(16)?);
        places.push(part::unpack(frame.records(points)?, scale, offset));
    }
    let part = Part::of_corners(&corners, places, skins.collect::<Result<_, _>>()?, LEAST_SMOOTH_COSINE)?;
    Ok(Model::with_frames(vec![part], &names))
}

/// The tags in a `.tag` file, for a model of `wanted` frames. They stay where they are once the file's frames end.
pub fn tags(bytes: &[u8], wanted: usize) -> Result<Vec<Tag>, String> {
    let [version, count, frames, names_at, places_at] = Fields::after(b"JDP2", "a .tag file", bytes)?.sizes()?;
    check_version(version, 1)?;
    check(count, limits::MODEL_TAGS, "tags")?;
    let (mut names, mut places) = (Fields(bytes).at(names_at)?, Fields(bytes).at(places_at)?);
    let tag = |_| {
        let stored = places.records::<48>(frames)?;
        let place = |frame: usize| {
            let mut place = Fields(stored.get(frame).or(stored.last()).ok_or("it has no frames")?);
            place.floats().map(|columns| Affine3A::from_cols_array(&columns))
        };
        Ok(Tag { name: names.name(64)?, places: (0..wanted).map(place).collect::<Result<_, String>>()? })
    };
    (0..count).map(tag).collect()
}
