//! The limits of baked light, scatter, streaming and navigation.

use serde_json::json;
use tdm_core::limits;
use xtask::quake::{block, entity};

use super::maps::{binary_map, json_map, list, quake_map, terrain, tetrahedron};
use super::models::{placed, sheet};
use super::{Case, Files, Way, case, project};

const LAMP: &str = "{\n\"classname\" \"light\"\n\"origin\" \"8 8 64\"\n}\n";

pub const CASES: &[Case] = &[
    // A texel is 16 units wide, and a chart has a rim.
    case("baked texels", "too large for its texel size", |past| {
        floor([(limits::BAKED_TEXELS.isqrt() as i32 - 60 + 120 * past as i32) * 16; 2], LAMP)
    })
    .partial(),
    case("baked texels along a surface", "too large for its texel size", |past| {
        floor([(limits::BAKED_SIDE as i32 - 8 + 16 * past as i32) * 16, 16], LAMP)
    }),
    case("baked lamps", "lamps and the limit", |past| floor([64; 2], &LAMP.repeat(limits::BAKED_LAMPS + past))),
    case("baked suns", "suns and the limit", |past| {
        let sun = entity("light", &[("_sun", "1"), ("mangle", "0 -45 0")], &[]);
        floor([64; 2], &(sun.repeat(limits::BAKED_SUNS + past) + LAMP))
    }),
    case("baked triangles", "triangles and the limit", |past| {
        [binary_map([terrain((limits::BAKED_TRIANGLES / 2).isqrt() + 1 + past)]), baked("level.tdm")].concat()
    })
    .partial(),
    case("props with baked shadows", "no baked shadow", |past| {
        let mut files = placed((0..limits::BAKED_MODEL_TRIANGLES / 20_000 + past).map(|_| "m.md2".into()));
        files[0].1.splice(..0, floor([64; 2], LAMP).remove(0).1);
        [files, baked("level.map"), project([("m.md2", sheet(100, 20_000, 1))])].concat()
    }),
    case("streamed cells", "cells to stream", |past| {
        // A level that is more than 64 cells across gets larger ones.
        let at = |n: usize| [n % 60, n / 60 % 60, n / 3600].map(|step| step as f64 * 64.0 + 1.0);
        let brushes = (0..limits::STREAMED_CELLS as usize + past).map(|n| tetrahedron(at(n)));
        let options = project([("level.tdm.import", "[params]\ncollision/world=\"none\"\n".into())]);
        [in_cells(64, json_map(&Vec::from_iter(brushes).join(","))), options].concat()
    })
    .partial(),
    case("tiles of navigation", "tiles", |past| {
        // A tile is 2,048 units wide.
        let at = |n: usize| [(n % 128) as f64 * 2048.0 + 512.0, 0.0, (n / 128) as f64 * 2048.0 + 512.0];
        let brushes = Vec::from_iter((0..limits::NAVIGATION_TILES + past).map(|n| tetrahedron(at(n))));
        let options = project([("level.tdm.import", "[params]\nnavigation/bake=true\n".into())]);
        [in_cells(2048, json_map(&brushes.join(","))), options].concat()
    }),
    case("scatter nodes", "nodes, and the limit", |past| {
        let copies =
            (0..limits::SCATTER_NODES + past).map(|n| format!("[0,{},0,{},0,0,0,1]", n % 250 * 64, n / 250 * 64));
        scatter("none", &Vec::from_iter(copies).join(","))
    })
    .through(Way::Import),
    // Each is a mesh and a shape.
    case("scatter copies", "copies of meshes", |past| scatter("box", &list(COPY, limits::SCATTER_COPIES / 2 + past)))
        .through(Way::Import),
    case("scatter copies in cells", "copies of meshes", |past| {
        in_cells(2048, scatter("box", &list(COPY, limits::SCATTER_COPIES_IN_CELLS / 2 + past)))
    })
    .through(Way::Import)
    .partial(),
];

const COPY: &str = "[0,0,0,0,0,0,0,1]";

pub fn baked(map: &str) -> Files {
    project([(&format!("{map}.import"), "[params]\nlighting/bake=\"on\"\n".into())])
}

/// Only its top is drawn.
fn floor([length, width]: [i32; 2], entities: &str) -> Files {
    let brush = block([0, 0, -16], [length, width, 0], "skip");
    let top = brush.rfind("skip").expect("the top is the last face");
    [quake_map(&format!("{}dev/grey{}", &brush[..top], &brush[top + 4..]), entities), baked("level.map")].concat()
}

fn in_cells(size: usize, mut files: Files) -> Files {
    let keys = json!({"chunk_streaming": "1", "chunk_storage": "cells", "chunk_size": size.to_string()});
    files[0].1.splice(1..1, format!("\"properties\":{keys},").into_bytes());
    files
}

fn scatter(collision: &str, copies: &str) -> Files {
    let set = json!({"type": "scatter", "name": "Rocks", "items": [{"source": "res://models/rock.tscn"}],
        "collision": collision, "chunk_size": 64, "instances": []});
    json_map(&set.to_string().replace("[]", &format!("[{copies}]")))
}
