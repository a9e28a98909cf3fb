//! One function for each reader. It panics if the reader does, or breaks one of its promises.

use parking_lot::Mutex;
use serde_json::json;
use tdm_core::assets::classes::fgd;
use tdm_core::formats::tdm::{Document, variant};
use tdm_core::formats::wad::{self, Wad};
use tdm_core::formats::{self, quake};
use tdm_core::host::Host;
use tdm_core::identity::IdFile;
use tdm_core::live::{Conversation, Sessions};
use tdm_core::options::{Bake, Options, WorldCollision};
use tdm_core::pipeline::Built;
use tdm_core::report::Report;
use xtask::{game_files, game_models};

use crate::game_targets::{self as game, build_with};
use crate::project::{FOLDER, Replaced, fixture, fixtures};
use crate::{container, scene};

/// A reader, and files that it reads without a problem.
pub struct Target {
    pub name: &'static str,
    /// Returns whether the input was taken without a problem.
    pub run: fn(&[u8]) -> bool,
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub static TARGETS: [Target; 25] = [
    Target { name: "container", run: read_tdm, seeds: || tdm_as(Document::to_binary) },
    Target { name: "variant", run: decode_variant, seeds: || tdm_as(|map| variant::encode(&map.root)) },
    Target { name: "tdm_json", run: convert_tdm, seeds: || fixtures("tdm") },
    Target { name: "tdm_binary", run: |input| convert_tdm(&container::seal(input)), seeds: open_binaries },
    Target { name: "map", run: convert_map, seeds: || fixtures("map") },
    Target {
        name: "doom3",
        run: |input| convert_map(input) & build("res://input.map", input),
        seeds: || vec![fixture("doom3.map")],
    },
    Target { name: "vmf", run: convert_vmf, seeds: || fixtures("vmf") },
    Target { name: "ids", run: match_ids, seeds: || vec![identified(&mut IdFile::default(), "quake.map").into()] },
    Target { name: "fgd", run: read_fgd, seeds: || vec![fixture(FGD)] },
    Target {
        name: "wad",
        run: read_wad,
        seeds: || ["textures/quake.wad", "textures/half_life.wad"].map(fixture).into(),
    },
    Target { name: "archive", run: game::read_archive, seeds: game::archives },
    Target { name: "wal", run: game::read_wal, seeds: || vec![game_files::wal([4, 2], 255, [1, 2, 3])] },
    Target { name: "pcx", run: game::read_pcx, seeds: || vec![game_files::pcx([3, 2], &[0xC2, 5, 9, 0, 0xC4, 200])] },
    Target { name: "model", run: |input| build_with("m.md2", input), seeds: game::models },
    Target { name: "anm", run: |input| build_with("m.anm", input), seeds: || vec![game::CLIPS.into()] },
    Target { name: "tag", run: |input| build_with("m.tag", input), seeds: || vec![game_models::tag_file(3)] },
    Target { name: "skin", run: |input| build_with("m_0.skin", input), seeds: || vec![game::SKINS.into()] },
    Target {
        name: "shader",
        run: |input| read_script(SHADER, "res://scripted.map", input),
        seeds: || vec![fixture(SHADER)],
    },
    Target { name: "mat", run: |input| read_script(MAT, "res://tile.map", input), seeds: || vec![fixture(MAT)] },
    Target { name: "rad", run: game::bake_with_rad, seeds: || vec![game::TEXTURE_LIGHTS.into()] },
    Target { name: "resource", run: read_material, seeds: || vec![fixture(MATERIAL)] },
    Target { name: "link", run: converse, seeds: || fixtures("jsonl") },
    Target { name: "build_tdm", run: build_tdm, seeds: || [fixtures("tdm"), open_binaries()].concat() },
    Target { name: "build_map", run: |input| build("res://input.map", input), seeds: || fixtures("map") },
    Target { name: "build_vmf", run: |input| build("res://input.vmf", input), seeds: || fixtures("vmf") },
];

const TDM: &str = "res://input.tdm";
const FGD: &str = "res://classes.fgd";
const SHADER: &str = "res://scripts/base.shader";
const MAT: &str = "res://materials/tile.mat";
const MATERIAL: &str = "res://textures/glass.tres";

fn tdm_as(encode: fn(&Document) -> Vec<u8>) -> Vec<Vec<u8>> {
    fixtures("tdm").iter().map(|json| encode(&parse(json))).collect()
}

fn open_binaries() -> Vec<Vec<u8>> {
    tdm_as(|map| container::open(&map.to_binary()))
}

/// A map that we wrote ourselves.
fn parse(bytes: &[u8]) -> Document {
    Document::parse(bytes, TDM, &mut Report::default()).expect("what we write can be read")
}

fn read_tdm(input: &[u8]) -> bool {
    let mut report = Report::default();
    formats::read(input, TDM, &mut report).is_ok() && report.problems().is_empty()
}

fn decode_variant(input: &[u8]) -> bool {
    let Ok(value) = variant::decode(input) else { return false };
    let encoded = variant::encode(&value);
    assert_eq!(variant::encode(&variant::decode(&encoded).expect("what we write can be read")), encoded);
    true
}

/// A map that reads without a problem means the same in the other encoding.
fn convert_tdm(input: &[u8]) -> bool {
    let mut report = Report::default();
    let map = formats::read(input, TDM, &mut report).ok();
    let Ok(document) = Document::parse(input, TDM, &mut report) else { return false };
    let is_clean =
        map.is_some() && report.problems().is_empty() && document.lost_in_json() + document.lost_in_binary() == 0;
    for converted in [document.to_json().into_bytes(), document.to_binary()] {
        // Each encoding has limits of its own, and `tdm convert` writes nothing that it cannot read back.
        let is_written = Document::parse(&converted, TDM, &mut report).is_ok() && report.problems().is_empty();
        if is_clean && is_written {
            assert!(formats::read(&converted, TDM, &mut Report::default()).ok() == map, "converting changes the map");
        }
    }
    is_clean
}

fn convert_map(input: &[u8]) -> bool {
    convert(input, "res://input.map", true)
}

fn convert_vmf(input: &[u8]) -> bool {
    convert(input, "res://input.vmf", false)
}

fn convert(input: &[u8], path: &str, has_own_classes: bool) -> bool {
    let mut report = Report::default();
    let Ok(mut map) = formats::read(input, path, &mut report) else { return false };
    quake::make_native_with(&mut map, &Default::default(), &|_| has_own_classes);
    let document = Document::from_map(&map);
    assert!(document.lost_in_json() > 0 || read_tdm(document.to_json().as_bytes()), "the conversion cannot be read");
    report.problems().is_empty()
}

/// Whatever the id file says, the one that is written for it can be read, and gives the same ids again.
fn match_ids(input: &[u8]) -> bool {
    let (mut report, mut again) = (Report::default(), Report::default());
    let written = identified(&mut IdFile::parse(input, "ids", &mut report), "quake.map");
    assert_eq!(identified(&mut IdFile::parse(written.as_bytes(), "ids", &mut again), "quake.map"), written);
    assert!(again.problems().is_empty(), "what we write cannot be read");
    report.problems().is_empty()
}

fn identified(ids: &mut IdFile, map: &str) -> String {
    ids.identify(&mut formats::read(&fixture(map), map, &mut Report::default()).expect("the fixture is whole"));
    ids.to_text()
}

fn read_fgd(input: &[u8]) -> bool {
    let host = Replaced { path: FGD, content: input };
    !fgd::read(FGD, &host, &mut Report::default()).is_empty()
        && is_clean(host.build("res://entities.tdm", Options::default()))
}

fn read_wad(input: &[u8]) -> bool {
    let Ok(archive) = Wad::parse(input) else { return false };
    let textures = ["brick", "{fence", "*water"].map(|name| archive.texture(name)?.ok());
    for texture in textures.iter().flatten() {
        let colors = texture.colors.or(archive.colors).unwrap_or_else(wad::greys);
        for image in [Some(texture.albedo(&colors)), texture.emission(&colors)].into_iter().flatten() {
            assert!(image.into_texture().as_object().is_some());
        }
    }
    textures.iter().all(Option::is_some)
}

/// The map has four materials with a script.
fn read_script(path: &str, map: &str, input: &[u8]) -> bool {
    let options = Options { bake: Bake::Off, ..Options::default() };
    let built = Replaced { path, content: input }.build(map, options);
    built.report.counts.get("scripted_materials") == Some(&4) && is_clean(built)
}

fn read_material(input: &[u8]) -> bool {
    let host = Replaced { path: MATERIAL, content: input };
    host.resource(MATERIAL).is_ok() && is_clean(host.build("res://surfaces.tdm", Options::default()))
}

/// Each line is a request, in which `$MAP` stands for a saved map.
fn converse(input: &[u8]) -> bool {
    // Built for Windows on Linux, the folder's path has no drive.
    let path = json!(std::path::absolute(FOLDER.locate("res://prefabs/post.tdm")).expect("it is a path")).to_string();
    let sessions = Mutex::new(Sessions::default());
    let conversation = Conversation { id: 0, project: &FOLDER, sessions: &sessions, ask: &|_| Ok(json!({})) };
    let answer = |line: &[u8]| {
        let reply = match memchr::memmem::find(line, br#""$MAP""#) {
            Some(at) => conversation.answer(&[&line[..at], path.as_bytes(), &line[at + 6..]].concat()),
            None => conversation.answer(line),
        };
        reply["ok"].as_bool().expect("every reply says whether it went well")
    };
    input.trim_ascii_end().split(|&byte| byte == b'\n').filter(|line| !answer(line)).count() == 0
}

fn build_tdm(input: &[u8]) -> bool {
    if container::is_open(input) { build(TDM, &container::seal(input)) } else { build(TDM, input) }
}

/// Builds with the default options, and with the opposite of each.
fn build(path: &str, content: &[u8]) -> bool {
    let host = Replaced { path, content };
    let default = host.build(path, Options::default());
    let opposite = Options {
        keep_hierarchy: false,
        remove_hidden_faces: content.len().is_multiple_of(2),
        cull_void: true,
        chunk_size: 64.0,
        lightmap_uv2: true,
        world_collision: WorldCollision::Convex,
        ..Options::default()
    };
    if default.scene.is_some() {
        host.build(path, opposite).scene.inspect(scene::check);
    }
    is_clean(default)
}

fn is_clean(built: Built) -> bool {
    built.scene.inspect(scene::check).is_some() && built.report.problems().is_empty()
}
