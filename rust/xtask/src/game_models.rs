//! Small models in the games' own formats. Each is the same sheet of two triangles, in as many frames as it is given.
//!
//! In frame `n` its corners are at X = 8 + 4n, Y = 0 and 16, and Z = 0 and 32. It faces along X, the games' forward.

use crate::game_files::{field, shorts, words};

/// The Y and Z of each corner.
const CORNERS: [[usize; 2]; 4] = [[0, 32], [16, 32], [16, 0], [0, 0]];
const TRIANGLES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];
/// The pixel of each corner, in a skin of 8 x 4.
const PIXELS: [[usize; 2]; 4] = [[0, 0], [3, 0], [3, 3], [0, 3]];

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// The scale and offset of [`packed_points`].
fn packing() -> Vec<u8> {
    floats(&[4.0, 2.0, 0.5, 8.0, 0.0, 0.0])
}

fn packed_points(frame: usize) -> Vec<u8> {
    CORNERS.map(|[y, z]| [frame, y / 2, z * 2, 0].map(|byte| byte as u8)).concat()
}

/// The offsets of `blocks` after a header of `start` bytes, and that of their end.
fn offsets(start: usize, blocks: &[Vec<u8>]) -> Vec<usize> {
    (0..=blocks.len()).map(|count| start + blocks[..count].concat().len()).collect()
}

pub fn md2(skins: &[&str], frames: &[&str]) -> Vec<u8> {
    let frame = |(number, name): (usize, &&str)| [packing(), field(name, 16), packed_points(number)].concat();
    let blocks = [
        skins.iter().flat_map(|skin| field(skin, 64)).collect(),
        shorts(&PIXELS.concat()),
        TRIANGLES.map(|corners| shorts(&corners.repeat(2))).concat(),
        frames.iter().enumerate().flat_map(frame).collect(),
        Vec::new(),
    ];
    let counts = words(&[8, 8, 4, 56, skins.len(), 4, 4, 2, 0, frames.len()]);
    [b"IDP2".into(), counts, words(&offsets(68, &blocks)), blocks.concat()].concat()
}

/// UFO:AI's `.tag` file with `tag_top`, which is at (4n, 0, 32) in frame `n` and turned a quarter to the left.
pub fn tag_file(frames: usize) -> Vec<u8> {
    let place = |frame| floats(&[0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 4.0 * frame as f32, 0.0, 32.0]);
    [b"JDP2".into(), words(&[1, 1, frames, 32, 96, 0, 0]), field("tag_top", 64), (0..frames).flat_map(place).collect()]
        .concat()
}

/// It has a surface for each of `surfaces`, a name and a shader, and a `tag_top` at Z = 32.
pub fn md3(surfaces: &[[&str; 2]], frames: &[&str]) -> Vec<u8> {
    let surface = |[name, shader]: &[&str; 2]| {
        // The last number is the normal, a quarter turn away from Z.
        let points = |frame| CORNERS.map(|[y, z]| shorts(&[(8 + 4 * frame) * 64, y * 64, z * 64, 64])).concat();
        let blocks = [
            words(&TRIANGLES.concat()),
            field(shader, 68),
            PIXELS.map(|[x, y]| floats(&[(x as f32 + 0.5) / 8.0, (y as f32 + 0.5) / 4.0])).concat(),
            (0..frames.len()).flat_map(points).collect(),
        ];
        let counts = words(&[0, frames.len(), 1, 4, 2]);
        [b"IDP3".into(), field(name, 64), counts, words(&offsets(108, &blocks)), blocks.concat()].concat()
    };
    let tag = [field("tag_top", 64), floats(&[0.0, 0.0, 32.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0])].concat();
    let blocks = [
        frames.iter().flat_map(|name| [vec![0; 40], field(name, 16)].concat()).collect(),
        tag.repeat(frames.len()),
        surfaces.iter().flat_map(surface).collect(),
    ];
    let counts = words(&[0, frames.len(), 1, surfaces.len(), 0]);
    [b"IDP3".into(), words(&[15]), field("", 64), counts, words(&offsets(108, &blocks)), blocks.concat()].concat()
}

/// Each skin is of one palette index. A group with several names takes half a second for each. The second triangle
/// counts as the back, and the last corner is on the seam.
pub fn mdl(skins: &[u8], groups: &[&[&str]]) -> Vec<u8> {
    let counts = words(&[0, 0, 0, 0, skins.len(), 8, 4, 4, 2, groups.len(), 0, 0, 0]);
    let mut file = [b"IDPO".into(), words(&[6]), packing(), counts].concat();
    skins.iter().for_each(|&index| file.extend([words(&[0]), vec![index; 32]].concat()));
    PIXELS.iter().zip([0, 0, 0, 32]).for_each(|(&[x, y], seam)| file.extend(words(&[seam, x, y])));
    TRIANGLES.iter().zip([1, 0]).for_each(|(&[a, b, c], front)| file.extend(words(&[front, a, b, c])));
    let mut numbers = 0..;
    for names in groups {
        let ends = Vec::from_iter((1..=names.len()).map(|count| count as f32 / 2.0));
        file.extend(if names.len() == 1 {
            words(&[0])
        } else {
            [words(&[1, names.len(), 0, 0]), floats(&ends)].concat()
        });
        let frames = names.iter().zip(&mut numbers);
        frames.for_each(|(name, number)| file.extend([vec![0; 8], field(name, 16), packed_points(number)].concat()));
    }
    file
}
