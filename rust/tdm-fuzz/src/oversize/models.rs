//! The limits of the games' models.

use tdm_core::limits;
use tdm_core::scene::Mesh;
use xtask::game_files::{field, palette, png, shorts, words};
use xtask::game_models::{md2, md3, mdl};
use xtask::quake::entity;

use super::maps::quake_map;
use super::{Case, Files, case, project};

pub const CASES: &[Case] = &[
    case("frames of a model", "frames, and the limit", |past| model("m.md2", sheet(1, 1, limits::MODEL_FRAMES + past))),
    case("triangles of a model", "triangles, and the limit", |past| {
        model("m.md2", sheet(200, limits::MODEL_TRIANGLES + past, 1))
    }),
    case("vertices of a model", "vertices in all its frames", |past| {
        model("m.md2", sheet(100, 10_000, limits::MODEL_VERTICES / 101_usize.pow(2) + past))
    }),
    case("triangles in all frames", "in all its frames", |past| {
        model("m.md2", sheet(100, 20_000, limits::MODEL_VERTICES / 20_000 + past))
    }),
    case("skins of a model", "skins, and the limit", |past| {
        model("m.md2", md2(&vec![".a"; limits::MODEL_SKINS + past], &["a"]))
    })
    .quick(),
    case(".skin files", "absent", |past| {
        let last = limits::MODEL_SKINS - 1 + past;
        let skin = |n| (format!("m_{n}.skin"), if n == last { "post,absent.png" } else { "post,a.png" }.into());
        [model("m.md3", md3(&[["post", "a"]], &["a"])), (0..=last).map(skin).collect()].concat()
    })
    .silent()
    .quick(),
    case("surfaces of a model", "surfaces, and the limit", |past| {
        model("m.md3", md3(&vec![["post", "a"]; Mesh::MAX_SURFACES + past], &["a"]))
    })
    .quick(),
    case("skin of an MDL", "sides run", |past| {
        let (small, side) = (mdl(&[1], &[&["a"]]), limits::IMAGE_SIDE + past);
        // The size of a skin is at byte 52, and its 32 pixels are at byte 88.
        let parts = [&small[..52], &words(&[side, side]), &small[60..88], &vec![1; side * side], &small[120..]];
        model("m.mdl", parts.concat())
    }),
    case("tags of an MD3", "tags, and the limit", |past| {
        let (mut file, count) = (md3(&[["post", "a"]], &["a"]), limits::MODEL_TAGS + past);
        // The header has the count of the tags and their offset.
        let (tags, end) = (file[164..276].repeat(count), file.len());
        file[80..84].copy_from_slice(&words(&[count]));
        file[96..100].copy_from_slice(&words(&[end]));
        model("m.md3", [file, tags].concat())
    })
    .quick(),
    case("tags of a .tag file", "tags, and the limit", |past| {
        let count = limits::MODEL_TAGS + past;
        let names = (0..count).flat_map(|n| field(&format!("tag_{n}"), 64)).collect();
        let file = [b"JDP2".into(), words(&[1, count, 1, 32, 32 + 64 * count, 0, 0]), names, vec![0; 48 * count]];
        [model("m.md2", md2(&[".a"], &["a"])), project([("m.tag", file.concat())])].concat()
    })
    .quick(),
    case("frames of an .anm file", "frames in its animations", |past| {
        let clips = "long 0 127 10\n".repeat(limits::MODEL_CLIP_FRAMES / 128) + &"short 0 0 10\n".repeat(past);
        [model("m.md2", sheet(1, 2, 128)), project([("m.anm", clips.into())])].concat()
    }),
    case("models of a map", "the map's models would", |past| {
        // Each has 30,201 vertices and triangles, in 209 frames and again in its pose and its mesh.
        let count = limits::MAP_MODEL_SIZE / (30_201 * 211) + past;
        let files = (0..count).map(|n| (format!("{n}.md2"), sheet(100, 20_000, 209))).collect();
        [placed((0..count).map(|n| format!("{n}.md2"))), files].concat()
    })
    .partial(),
];

/// A map with a `misc_model` for each of `models`, and their skin.
pub fn placed(models: impl Iterator<Item = String>) -> Files {
    let props = String::from_iter(models.map(|name| entity("misc_model", &[("model", &name)], &[])));
    [quake_map("", &props), skin()].concat()
}

fn skin() -> Files {
    project([("a.png", png([2, 2], &[9; 3])), ("palette.lmp", palette())])
}

fn model(name: &str, content: Vec<u8>) -> Files {
    [project([(name, content)]), skin()].concat()
}

/// An MD2 of `side` x `side` squares, which the triangles cover as often as it takes. No two frames are alike.
pub fn sheet(side: usize, triangles: usize, frames: usize) -> Vec<u8> {
    let (row, points) = (side + 1, (side + 1).pow(2));
    let triangle = |n: usize| {
        let first = n / 2 / side % side * row + n / 2 % side;
        let [b, c] = [[1, row + 1], [row + 1, row]][n % 2].map(|step| first + step);
        shorts(&[first, b, c, 0, 0, 0])
    };
    let corners = Vec::from_iter((0..points).flat_map(|n| [(n % row) as u8, (n / row) as u8, 0, 0]));
    let frame = |n: usize| {
        let packing = [1.0, 1.0, 1.0, 0.0, 0.0, n as f32].map(f32::to_le_bytes).concat();
        [packing, field(&format!("rise{n}"), 16), corners.clone()].concat()
    };
    let counts = words(&[8, 2, 2, 40 + 4 * points, 1, points, 1, triangles, 0, frames]);
    let offsets = words(&[68, 132, 136, 136 + 12 * triangles, 0, 0]);
    let blocks = [(0..triangles).flat_map(triangle).collect(), Vec::from_iter((0..frames).map(frame)).concat()];
    [b"IDP2".into(), counts, offsets, field(".a", 64), shorts(&[0, 0]), blocks.concat()].concat()
}
