//! The limits of a map file and of its geometry.

use std::f64::consts::TAU;

use serde_json::{Value as Json, json};
use tdm_core::formats::tdm::{Value, variant};
use tdm_core::limits;
use xtask::{hammer, quake};

use super::{Case, Files, case, project};
use crate::container::{file, frame};

const NODES: usize = limits::MAP_NODES;
pub const LIGHT: &str = r#"{"type":"entity","classname":"light"}"#;
const GROUP: &str = r#"{"type":"group"}"#;

pub const CASES: &[Case] = &[
    case("file size", "larger than", |past| {
        let mut files = json_map("");
        files[0].1.resize(limits::FILE_BYTES as usize + past, b' ');
        files
    }),
    case("unpacked size", "would unpack", |past| unpacking(0, 1, 255 + past)).quick_to_refuse(),
    case("unpacked size, large file", "would unpack", |past| unpacking(4 << 20, 1, 1023 + past)),
    case("chunk size", "would unpack", |past| unpacking(4 << 20, 511 + past, 1)),
    case("values", "values", |past| labels(0, 255 + past)).quick_to_refuse(),
    case("values, large file", "values", |past| labels(4 << 20, 1023 + past)),
    case("nodes, JSON", "more than 1000000 nodes", |past| json_map(&list(GROUP, NODES - 1 + past))).quick_to_refuse(),
    case("nodes, binary", "more than 1000000 nodes", |past| {
        let group = Value::object([("type", "group".into())]);
        binary_map([nodes(vec![group.clone(); 999]).repeat(1001), nodes(vec![group; past])])
    })
    .quick_to_refuse(),
    case("nodes, .map", "more than 1000000 nodes", |past| {
        quake_map("", &"{\"classname\" \"func_group\"}\n".repeat(NODES - 1 + past))
    })
    .quick_to_refuse(),
    case("nodes, .vmf", "more than 1000000 nodes", |past| hammer_map(&"group{}".repeat(NODES - 1 + past)))
        .quick_to_refuse(),
    case("faces of a solid", "more than 4096 faces", |past| {
        let side = r#"side{"plane" "(0 0 0) (0 1 0) (1 0 0)" "uaxis" "[1 0 0 0] 1" "vaxis" "[0 1 0 0] 1"}"#;
        let solid = hammer::solid(2, [0, 0, -8], [8, 8, 0], "dev/grey");
        hammer_map(&solid.replacen("side", &(side.repeat(limits::BRUSH_FACES - 6 + past) + "side"), 1))
    })
    .quick_to_refuse(),
    case("displacements", "displacements have more than", |past| {
        let ground = |n: i32| hammer::ground(2 + n as u64, [n % 100 * 256, n / 100 * 256], 256, 4, "dev/grey", "");
        hammer_map(&String::from_iter((0..(limits::DISPLACEMENT_TRIANGLES / 512 + past) as i32).map(ground)))
    })
    .quick_to_refuse(),
    case("nesting", "nested", |past| {
        let depth = limits::NODE_DEPTH + past;
        json_map(&(r#"{"type":"group","children":["#.repeat(depth) + &"]}".repeat(depth)))
    })
    .quick_to_refuse(),
    case("instances of entities", "instances add", |past| {
        instances(
            &list(r#"{"type":"entity","classname":"light","origin":[0,0,0],"angles":[0,0,0]}"#, 1000),
            170 + past * 10_000,
            "",
        )
    }),
    case("instances of brushes", "instances add", |past| {
        instances(
            &Vec::from_iter((0..100).map(|n| tetrahedron([0.0, 0.0, n as f64 * 64.0]))).join(","),
            490 + past * 10_000,
            "",
        )
    }),
    case("instance bomb", "instances add", |past| {
        let inside = r#",{"type":"instance","path":"prefab.tdm","origin":[1,2,3]}"#.repeat(past * 10);
        instances(&(tetrahedron([0.0; 3]) + &inside), 1, "")
    })
    .quick_to_refuse(),
    case("long fixup", "instances add", |past| {
        let named = r#"{"type":"entity","classname":"light","properties":{"targetname":"a"}}"#;
        instances(&list(named, 10_000), 1, &"x".repeat(if past == 0 { 255 } else { 1 << 20 }))
    })
    .quick_to_refuse(),
    case("faces of a brush", "faces", |past| quake_map(&prism(limits::BRUSH_FACES - 2 + past), "")).quick_to_refuse(),
    case("patches", "patches would", |past| quake_map(&patch(44 + past), "")).quick_to_refuse(),
    case("patches, Doom 3", "patches would", |past| {
        // Each block asks for 64 steps each way, and so takes 8,192 triangles.
        let blocks = 11 + past;
        let header = format!("( {0} {0} ", 2 * blocks + 1);
        let stated = patch(blocks).replace("patchDef2", "patchDef3").replacen(&header, &format!("{header}64 64 "), 1);
        project([("level.map", [b"Version 2\n", &quake_map(&stated, "")[0].1[..]].concat())])
    })
    .quick_to_refuse(),
    case("coordinates", "not within", |past| {
        json_map(&tetrahedron([limits::COORDINATE - 32.0 + past as f64, 0.0, 0.0]))
    })
    .quick_to_refuse(),
    case("terrain", "at most", |past| binary_map([terrain(4097 + past)])).quick_to_refuse(),
    case("terrains", "all terrains", |past| binary_map([terrain(2048).repeat(4 + past)])).quick_to_refuse(),
    case("CSG pile", "in a pile", |past| {
        json_map(&Vec::from_iter((0..1000 + past * 9000).map(|n| tetrahedron(spot(n, 0.0)))).join(","))
    }),
    case("CSG pieces", "too many pieces", |past| {
        let count = 150 + past * 350;
        let bars = (0..count).flat_map(|n| [bar([0, n * 16], [count * 16, 4]), bar([n * 16, 0], [4, count * 16])]);
        quake_map(&String::from_iter(bars), "")
    })
    .quick_to_refuse(),
    case("scene nodes", "scene would", |past| json_map(&list(LIGHT, limits::SCENE_NODES - 3 + past * 4)))
        .quick_to_refuse(),
    case("scene nodes, brush entities", "scene would", |past| {
        let wall = |n: usize| {
            let brush = tetrahedron([(n % 300) as f64 * 64.0, 0.0, (n / 300) as f64 * 64.0]);
            format!(r#"{{"type":"entity","classname":"func_detail","children":[{brush}]}}"#)
        };
        json_map(&Vec::from_iter((0..limits::SCENE_NODES / 3 - 1 + past).map(wall)).join(","))
    }),
    case("values inside each other", "nested too deeply", |past| {
        // The chunk, its list of nodes and the node are three levels.
        let label = (3..limits::VALUE_DEPTH as usize + past).fold(Value::Null, |inner, _| Value::Array(vec![inner]));
        binary_map([nodes(vec![Value::object([("type", "group".into()), ("unknown", label)])])])
    })
    .quick(),
    case("nesting, binary", "nested too deeply", |past| {
        let group = |id: i64| nodes_in(&[id - 1], vec![value(json!({"id": id, "type": "group"}))]);
        binary_map((2..(2 + limits::NODE_DEPTH + past) as i64).map(group))
    })
    .quick(),
    case("nesting, .map", "deep, so it moves", |past| {
        let group = |n: usize| {
            let keys = [("_tb_type", "_tb_group"), ("_tb_id", &(n + 1).to_string()), ("_tb_group", &n.to_string())];
            quake::entity("func_group", &keys[..if n == 0 { 2 } else { 3 }], &[])
        };
        // The other levels are for a layer, an entity and its brushes.
        quake_map("", &String::from_iter((0..limits::NODE_DEPTH - 3 + past).map(group)))
    })
    .quick(),
    case("instances inside each other", "instances nest", |past| {
        let depth = limits::INSTANCE_DEPTH + past;
        let inside = |n: usize| json!({"type": "instance", "path": format!("{}.tdm", n + 1), "origin": [0, 0, 0]});
        let content = |n| if n < depth { inside(n).to_string() } else { LIGHT.into() };
        (0..=depth).map(|n| (format!("{n}.tdm"), json_map(&content(n)).remove(0).1)).collect()
    })
    .quick(),
    case("prefab variable", "$time", |past| {
        let variable = format!("$time {}", "0".repeat("$time".len() + limits::INSTANCE_VARIABLE_BYTES + past));
        let instance = quake::entity("func_instance", &[("file", "prefab.tdm"), ("replace01", &variable)], &[]);
        let timer = r#"{"type":"entity","classname":"light","properties":{"light_energy":"$time"}}"#;
        [quake_map("", &instance), project([("prefab.tdm", json_map(timer).remove(0).1)])].concat()
    })
    .quick(),
    case("node id", "node 4611686018427387904", |past| {
        let (id, keys) = (limits::NODE_ID + past as u64, json!({"light_energy": "much"}));
        json_map(&json!({"id": id, "type": "entity", "classname": "light", "properties": keys}).to_string())
    })
    .silent()
    .quick(),
    case("prefab number in an id file", "this line is damaged", |past| {
        let ids = format!("version 1\ninstance 2 {}\nend\n", limits::OCCURRENCE + past as u64);
        [quake_map("", &quake::entity("light", &[], &[])), project([("level.map.ids", ids.into())])].concat()
    })
    .quick(),
    case("CSG work", "would take too long", |past| {
        // Each pile is just too small to be left alone.
        let brush = |n: usize| tetrahedron(spot(n, (n / 1400) as f64 * 64.0));
        json_map(&Vec::from_iter((0..1400 * (10 + past * 50)).map(brush)).join(","))
    }),
    case("cells to trace a leak", "too many brushes to trace", |past| {
        let at = |n: usize| [n % 60, n / 60 % 60, n / 3600].map(|step| step as f64 * 64.0);
        let brushes = Vec::from_iter((0..50_000 + past * 150_000).map(|n| tetrahedron(at(n)))).join(",");
        let start = r#"{"type":"entity","classname":"info_player_start","origin":[48,48,48]}"#;
        let options = project([("level.tdm.import", "[params]\ngeometry/cull_void=true\n".into())]);
        [json_map(&format!("{brushes},{start}")), options].concat()
    })
    .partial(),
    case("stored bake", "is not within", |past| {
        let (width, height) = (limits::LIGHTMAP_SIDE as usize + past, 4096);
        let mut bake = value(json!({"version": 1, "width": width, "height": height}));
        bake.set("light", Value::Bytes(vec![0; width * height * 6]));
        bake.set("shadow", Value::Bytes(vec![0; width * height]));
        binary_map([padding(4 << 20), packed(b"LMAP", &variant::encode(&bake))])
    })
    .partial(),
];

pub fn list(item: &str, count: usize) -> String {
    vec![item; count].join(",")
}

pub fn json_map(children: &str) -> Files {
    let text = format!(r#"{{"format":"trenchdot-map","layers":[{{"type":"layer","children":[{children}]}}]}}"#);
    project([("level.tdm", text.into())])
}

pub fn quake_map(world: &str, entities: &str) -> Files {
    project([("level.map", format!("{{\n\"classname\" \"worldspawn\"\n{world}}}\n{entities}").into())])
}

fn hammer_map(inside: &str) -> Files {
    project([("level.vmf", hammer::world(inside).into())])
}

/// A box that is 4 units high.
fn bar([x, y]: [usize; 2], [length, width]: [usize; 2]) -> String {
    let side = |[x, y, z]: [usize; 3], [u, v]: [[usize; 3]; 2]| {
        let [u, v] = [u, v].map(|step| format!("( {} {} {} )", x + step[0], y + step[1], z + step[2]));
        format!("{u} ( {x} {y} {z} ) {v} dev/grey 0 0 0 1 1\n")
    };
    let spans = [[[0, 1, 0], [0, 0, 1]], [[0, 0, 1], [1, 0, 0]], [[1, 0, 0], [0, 1, 0]]];
    let ends = spans.map(|[u, v]| side([x, y, 0], [v, u]) + &side([x + length, y + width, 4], [u, v]));
    format!("{{\n{}}}\n", ends.concat())
}

fn packed(tag: &[u8; 4], raw: &[u8]) -> Vec<u8> {
    frame(*tag, 1, raw.len(), &zstd::bulk::compress(raw, 1).expect("the level exists"))
}

/// A chunk of children of the node with id 1, or of that node itself.
fn nodes(nodes: Vec<Value>) -> Vec<u8> {
    nodes_in(&Vec::from_iter(nodes.iter().map(|node| i64::from(node.get("id").is_none()))), nodes)
}

fn nodes_in(parents: &[i64], nodes: Vec<Value>) -> Vec<u8> {
    let words = |words: [u32; 2]| words.map(u32::to_le_bytes).concat();
    let parents = [words([31, nodes.len() as u32]), parents.iter().flat_map(|id| id.to_le_bytes()).collect()].concat();
    let [parents_key, nodes_key, nodes] =
        ["parents".into(), "nodes".into(), Value::Array(nodes)].map(|value| variant::encode(&value));
    packed(b"NODE", &[words([27, 2]), parents_key, parents, nodes_key, nodes].concat())
}

fn value(json: Json) -> Value {
    serde_json::from_value(json).expect("any JSON is a value")
}

pub fn binary_map(chunks: impl IntoIterator<Item = Vec<u8>>) -> Files {
    let head = variant::encode(&value(json!({"format": "trenchdot-map"})));
    let start = [packed(b"HEAD", &head), packed(b"END ", &head), nodes(vec![value(json!({"id": 1, "type": "layer"}))])];
    project([("level.tdm", file(start.into_iter().chain(chunks)))])
}

/// A chunk that only makes the file larger, and with it the allowance.
fn padding(bytes: usize) -> Vec<u8> {
    frame(*b"XTRA", 0, bytes, &vec![0; bytes])
}

fn unpacking(padded: usize, mebibytes: usize, chunks: usize) -> Files {
    let zeros = Value::object([("unknown", Value::Bytes(vec![0; mebibytes << 20]))]);
    binary_map([padding(padded), packed(b"NODE", &variant::encode(&zeros)).repeat(chunks)])
}

/// Each chunk has 2^16 values.
fn labels(padded: usize, chunks: usize) -> Files {
    let group = Value::object([("type", "group".into()), ("label", Value::Array(vec![Value::Null; 1 << 16]))]);
    binary_map([padding(padded), nodes(vec![group]).repeat(chunks)])
}

fn instances(content: &str, count: usize, fixup: &str) -> Files {
    let instance = |n: usize| {
        json!({"type": "instance", "path": "prefab.tdm", "origin": [n * 64, 0, 0], "fixup": fixup}).to_string()
    };
    let prefab = project([("prefab.tdm", json_map(content).remove(0).1)]);
    [json_map(&Vec::from_iter((0..count).map(instance)).join(",")), prefab].concat()
}

pub fn tetrahedron([x, y, z]: [f64; 3]) -> String {
    let vertices = [[x, y, z], [x + 32.0, y, z], [x, y + 32.0, z], [x, y, z + 32.0]];
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(|indices| json!({"indices": indices}));
    json!({"type": "brush", "vertices": vertices, "faces": faces}).to_string()
}

/// Places that are spread evenly over 8 units from `start`.
fn spot(n: usize, start: f64) -> [f64; 3] {
    [0.618, 0.414, 0.732].map(|step| start + (n as f64 * step).fract() * 8.0)
}

fn prism(sides: usize) -> String {
    let corner = |n: usize| (n as f64 * TAU / sides as f64).sin_cos();
    let side = |n| {
        let [(y, x), (next_y, next_x)] = [n, n + 1].map(corner).map(|(sin, cos)| (sin * 65536.0, cos * 65536.0));
        format!("( {x} {y} 0 ) ( {x} {y} 64 ) ( {next_x} {next_y} 0 )")
    };
    let caps = ["( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )", "( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 )"].map(String::from);
    format!(
        "{{\n{}}}\n",
        String::from_iter((0..sides).map(side).chain(caps).map(|plane| plane + " dev/grey 0 0 0 1 1\n"))
    )
}

/// Each block is so bent that it takes 512 triangles.
fn patch(blocks: usize) -> String {
    let side = 2 * blocks + 1;
    let point = |i: usize, j: usize| format!("( {} {} {} 0 0 )", i * 64, j * 64, (i % 2 + j % 2) * 1024);
    let lines = (0..side).map(|i| format!("( {} )\n", String::from_iter((0..side).map(|j| point(i, j)))));
    format!("{{\npatchDef2\n{{\ndev/grey\n( {side} {side} 0 0 0 )\n(\n{})\n}}\n}}\n", String::from_iter(lines))
}

pub fn terrain(side: usize) -> Vec<u8> {
    let mut node = value(
        json!({"type": "terrain", "origin": [0, 0, 0], "resolution": [side, side], "cell_size": 32, "layers": []}),
    );
    node.set("heights", Value::Bytes(vec![0; side * side * 4]));
    nodes(vec![node])
}
