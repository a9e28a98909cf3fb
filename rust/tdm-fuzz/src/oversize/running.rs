//! The limits of a map that a game loads, and of the live link.

use serde_json::json;
use tdm_core::limits;
use xtask::game_files::png;

use super::assets::level;
use super::maps::{LIGHT, json_map, list, tetrahedron};
use super::{Case, Files, Way, case, padded, project};

pub const CASES: &[Case] = &[
    case("image at run time", "a side", |past| images(limits::MOD_IMAGE_SIDE + past, 1)).through(Way::Load),
    case("pixels at run time", "pixels in all", |past| images(2048, (limits::MOD_PIXELS >> 22) as usize + past))
        .through(Way::Load)
        .partial(),
    case("line of the link", "closed", |past| {
        let (brush, length) = (tetrahedron([0.0; 3]), limits::LINK_LINE_BYTES as usize);
        let request = begin(0, &list(&brush, length / (json!(brush).to_string().len() + 1)));
        talk([[padded(request.trim_end(), length - 1 + past), b"\n".into()].concat()], 1)
    })
    .through(Way::Link),
    case("connections of the link", "closed", |past| {
        talk(vec![begin(0, LIGHT).into(); limits::LINK_CONNECTIONS + past], 1)
    })
    .through(Way::Link),
    case("sessions of the link", "live already", |past| {
        let count = limits::LINK_SESSIONS + past;
        talk([String::from_iter((0..count).map(|n| begin(n, LIGHT))).into()], count)
    })
    .through(Way::Link),
    case("edits in a batch", "resync", |past| {
        let edit = json!({"op": "properties", "properties": {"sun_energy": "2"}});
        let batch = json!({"event": "live_delta", "path": "$ROOT/0.tdm", "ops": vec![edit; limits::LINK_EDITS + past]});
        talk([format!("{}{batch}\n", begin(0, LIGHT)).into()], 1)
    })
    .through(Way::Link),
];

fn images(side: usize, count: usize) -> Files {
    let (names, image) = (Vec::from_iter((0..count).map(|n| n.to_string())), png([side as u32; 2], &[9; 3]));
    let files = names.iter().map(|name| (format!("textures/{name}.png"), image.clone())).collect();
    [level("Generic", &[], &Vec::from_iter(names.iter().map(String::as_str))), files].concat()
}

fn begin(map: usize, children: &str) -> String {
    let text = String::from_utf8(json_map(children).remove(0).1).expect("JSON is text");
    json!({"event": "live_begin", "path": format!("$ROOT/{map}.tdm"), "text": text}).to_string() + "\n"
}

fn talk(connections: impl IntoIterator<Item = Vec<u8>>, maps: usize) -> Files {
    let maps = (0..maps).flat_map(|n| project([(&format!("{n}.tdm"), json_map("").remove(0).1)]));
    maps.chain(connections.into_iter().enumerate().map(|(n, lines)| (format!("{n}.jsonl"), lines))).collect()
}
