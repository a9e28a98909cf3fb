//! The models of Quake 3.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::part::{NO_SUCH_VERTEX, Vertices};
use super::{Model, Part, Skin, Tag, check, check_size, check_version};
use crate::formats::fields::Fields;
use crate::limits;
use crate::scene::Mesh;

const STEPS_PER_UNIT: f32 = 64.0;

pub fn parse(bytes: &[u8]) -> Result<Model, String> {
    let file = Fields(bytes);
    check_version(file.at(4)?.sizes::<1>()?[0], 15)?;
    let [frames, tags, surfaces, _, frames_at, tags_at, surfaces_at] = file.at(76)?.sizes()?;
    check_size(0, frames, 0, 0)?;
    check(tags, limits::MODEL_TAGS, "tags")?;
    check(surfaces, Mesh::MAX_SURFACES, "surfaces")?;

    let names = file.at(frames_at)?.records::<56>(frames)?.iter().map(|frame| Fields(&frame[40..]).name(16));
    let names = names.collect::<Result<Vec<_>, _>>()?;
    let (mut rest, mut totals) = (file.at(surfaces_at)?, [0; 2]);
    let parts = (0..surfaces).map(|_| part(&mut rest, frames, &mut totals)).collect::<Result<_, _>>()?;
    let stored = file.at(tags_at)?.records::<112>(tags * frames)?;
    let tag = |index: usize| {
        let places = stored.iter().skip(index).step_by(tags).map(|tag| {
            let mut fields = Fields(&tag[64..]);
            let origin = fields.vector()?;
            Ok(Affine3A::from_mat3_translation(Mat3::from_cols_array(&fields.floats()?), origin))
        });
        Ok(Tag { name: Fields(&stored[index]).name(64)?, places: places.collect::<Result<_, String>>()? })
    };
    let tags = (0..tags.min(stored.len())).map(tag).collect::<Result<_, String>>()?;
    Ok(Model { tags, ..Model::with_frames(parts, &names) })
}

/// Reads the surface that `rest` starts with. `totals` are the vertices and triangles of the model so far.
fn part(rest: &mut Fields, frames: usize, totals: &mut [usize; 2]) -> Result<Part, String> {
    let (start, mut header) = (*rest, rest.at(4)?);
    let name = header.name(64)?;
    let [_, own_frames, skins, vertices, triangles, triangles_at, skins_at, uvs_at, points_at, end] = header.sizes()?;
    if own_frames < frames {
        return Err(format!("its surface \"{name}\" has {own_frames} of {frames} frames"));
    }
    *totals = [totals[0].saturating_add(vertices), totals[1].saturating_add(triangles)];
    check_size(totals[0], frames, totals[1], skins)?;
    *rest = start.at(end)?;

    let skins = start.at(skins_at)?.records::<68>(skins)?.iter().map(|skin| Fields(skin).name(64).map(Skin::Named));
    let uvs = start.at(uvs_at)?.records::<8>(vertices)?.iter().map(|uv| Fields(uv).floats().map(Vec2::from));
    let triangles = start.at(triangles_at)?.records::<12>(triangles)?.iter().map(|triangle| {
        let corners = Fields(triangle).sizes::<3>()?;
        corners.iter().all(|&corner| corner < vertices).then_some(()).ok_or(NO_SUCH_VERTEX)?;
        Ok(corners.map(|corner| corner as u32))
    });
    let mut points = start.at(points_at)?;
    let poses = (0..frames).map(|_| Ok(points.records(vertices)?.iter().map(vertex).unzip()));
    let (frames, normals) = poses.collect::<Result<(Vec<Vec<Vec3>>, Vec<Vec<Vec3>>), String>>()?;
    Ok(Part {
        name,
        skins: skins.collect::<Result<_, _>>()?,
        uvs: uvs.collect::<Result<_, _>>()?,
        triangles: triangles.collect::<Result<_, String>>()?,
        frames,
        vertices: Vertices::Stored(normals),
    })
}

/// A place, and a normal from its angles away from Z and around it.
fn vertex(stored: &[u8; 8]) -> (Vec3, Vec3) {
    let place = [0, 1, 2].map(|axis| f32::from(i16::from_le_bytes(stored.as_chunks().0[axis])));
    let [away, around] = [stored[6], stored[7]].map(|angle| Vec2::from_angle(f32::from(angle) * TAU / 256.0));
    (Vec3::from(place) / STEPS_PER_UNIT, (around * away.y).extend(away.x))
}
