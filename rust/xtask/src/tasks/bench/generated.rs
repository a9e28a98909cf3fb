//! Large `.tdm` maps made on the spot, each in both encodings.

use std::path::Path;

use anyhow::Result;
use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use xtask::maps::{cuboid, entity, grid_bytes, height_field, instance, map, scatter, with};
use xtask::project::Project;
use xtask::shapes;

use super::measure::OWN_SCRIPT;
use super::{Case, cli};

pub const MATERIALS: [&str; 5] = ["floor", "ceiling", "wall", "trim", "crate"];
const ROOM_SIZE: i32 = 256;
/// Boxes and their materials. They touch each other and those of the next room, and the crate sinks into the floor.
const ROOM: [([i32; 3], [i32; 3], usize); 10] = [
    ([0, -16, 0], [256, 0, 256], 0),
    ([0, 128, 0], [256, 144, 256], 1),
    ([16, 0, 0], [96, 128, 16], 2),
    ([160, 0, 0], [256, 128, 16], 2),
    ([96, 96, 0], [160, 128, 16], 3),
    ([0, 0, 16], [16, 128, 96], 2),
    ([0, 0, 160], [16, 128, 256], 2),
    ([0, 96, 96], [16, 128, 160], 3),
    ([0, 0, 0], [16, 128, 16], 3),
    ([176, -8, 176], [224, 40, 224], 4),
];

const MODEL: &str = r#"[gd_scene format=3]
[sub_resource type="BoxMesh" id="1"]
[node name="model" type="MeshInstance3D"]
mesh = SubResource("1")
"#;

/// A map, and the `prefab.tdm` that it places, if any.
type Maps = (Value, Option<Value>);

pub fn cases() -> Vec<Case> {
    let case = |name: &str, maps: fn() -> Maps| {
        [("json", false), ("binary", true)].map(|(encoding, binary)| Case {
            map: format!("{encoding}/{name}/map.tdm"),
            prepare: Box::new(move |project, path| {
                project.copy("rust/xtask/scripts/time_queries.gd", &path.replace("map.tdm", OWN_SCRIPT))?;
                prepare(project, path, maps(), binary)
            }),
            import_options: &[],
            rivals: None,
        })
    };
    [
        case("1_brush", || (block(), None)),
        case("10000_brushes", || (rooms(1000, 40), None)),
        case("outdoors_325", || (outdoors(325, 20_000), None)),
        case("outdoors_1025", || (outdoors(1025, 200_000), None)),
        case("100000_brushes", || (rooms(10_000, 100), None)),
        case("2000_posts", || (fence(2000), None)),
        case("20000_posts", || (fence(20_000), None)),
        case("1000_piled", || (pile(1000), None)),
        case("1000_rocks", || (map(shapes::rocks(1000, MATERIALS[2])), None)),
        case("2000_planks", || (map(shapes::planks(2000, MATERIALS[4])), None)),
        case("1000_bars", || (map(shapes::grating(1000, MATERIALS[3])), None)),
        case("640_slices", || (map(shapes::disc(640, MATERIALS[0])), None)),
        case("2000_entities", || (entities(2000), None)),
        case("20000_entities", || (entities(20_000), None)),
        case("500_prefabs_of_1", || (copies(500, 25, [64, 64]), Some(block()))),
        case("5000_prefabs_of_1", || (copies(5000, 100, [64, 64]), Some(block()))),
        case("100_prefabs_of_100", || (copies(100, 10, [5 * ROOM_SIZE, 2 * ROOM_SIZE]), Some(rooms(10, 5)))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub fn prepare(project: &Project, path: &str, (level, prefab): Maps, binary: bool) -> Result<()> {
    for material in MATERIALS {
        project.png(&format!("textures/{material}.png"), [64, 64], [128, 128, 128, 255])?;
    }
    project.write("model.tscn", MODEL)?;
    let path = project.path(path);
    write(&path, &level, binary)?;
    prefab.map_or(Ok(()), |prefab| write(&path.with_file_name("prefab.tdm"), &prefab, binary))
}

fn write(path: &Path, map: &Value, binary: bool) -> Result<()> {
    xtask::files::write(path, map.to_string())?;
    // Converting to JSON too gives the text the layout that the map editor saves.
    cli::convert(path, path, if binary { &[] } else { &["--json"] })
}

pub fn block() -> Value {
    map([cuboid(2, [0; 3], [64; 3], MATERIALS[4])])
}

/// A square terrain. One in ten of the copies is a solid prop, and the rest are plants.
pub fn outdoors(side: u32, copies: u32) -> Value {
    let height = |i: u32, j: u32| (i as f32 / 40.0).sin() * (j as f32 / 55.0).cos() * 600.0;
    let splat =
        grid_bytes([side; 2], |i, j| [i, j, i + j, 64].map(|weight| (weight % 512).abs_diff(256).min(255) as u8));
    let spread = |count: u32| {
        (0..count).map(move |copy| {
            let [i, j] =
                [0.754_877_666, 0.569_840_291].map(|step| (f64::from(copy) * step).fract() * f64::from(side - 1));
            let y = f64::from(height(i as u32, j as u32));
            [0.0, i * 32.0, y, j * 32.0, 0.0, f64::from(copy % 360), 0.0, 1.0].map(f64::round)
        })
    };
    map([
        with(height_field(2, [side; 2], &MATERIALS[..4], height), json!({"splat": splat})),
        scatter(3, "props", &["res://model.tscn"], spread(copies / 10)),
        with(scatter(4, "plants", &["res://model.tscn"], spread(copies / 10 * 9)), json!({"kind": "foliage"})),
    ])
}

/// A grid of rooms with ten brushes each.
pub fn rooms(count: i32, columns: i32) -> Value {
    let boxes = (0..count).flat_map(|room| {
        let place = |[x, y, z]: [i32; 3]| [x + room % columns * ROOM_SIZE, y, z + room / columns * ROOM_SIZE];
        ROOM.map(|(min, max, material)| (place(min), place(max), MATERIALS[material]))
    });
    map(boxes.zip(2..).map(|((min, max, material), id)| cuboid(id, min, max, material)))
}

/// Posts in a row on one long floor, which so becomes one face with a hole for each.
fn fence(posts: i32) -> Value {
    let post = |index: i32| cuboid(index as u64 + 3, [index * 16 + 4, 0, -4], [index * 16 + 12, 64, 4], MATERIALS[3]);
    map((0..posts).map(post).chain([cuboid(2, [0, -16, -64], [posts * 16, 0, 64], MATERIALS[0])]))
}

/// Equal cubes around one point, each turned another way. Every corner sticks out, so none can be skipped.
fn pile(count: u64) -> Value {
    let mut random = fastrand::Rng::with_seed(1);
    map((0..count).map(|index| {
        let turn = DQuat::from_array([(); 4].map(|()| random.f64() - 0.5)).normalize();
        let cube = cuboid(index + 2, [-32; 3], [32; 3], MATERIALS[4]);
        let corners: Vec<DVec3> = serde_json::from_value(cube["vertices"].clone()).expect("they are vectors");
        with(cube, json!({"vertices": Vec::from_iter(corners.into_iter().map(|corner| turn * corner))}))
    }))
}

/// Named relays and plain lights, by turns.
pub fn entities(count: i32) -> Value {
    map((0..count).map(|index| {
        let (class, keys) = if index % 2 == 0 {
            ("logic_relay", json!({"targetname": format!("relay{index}")}))
        } else {
            ("light", json!({"omni_range": "2"}))
        };
        entity(index as u64 + 2, class, [index % 100 * 128, 0, index / 100 * 128], keys)
    }))
}

/// A grid of instances, which touch when the steps are the prefab's size.
fn copies(count: i32, columns: i32, [x_step, z_step]: [i32; 2]) -> Value {
    let origins = (0..count).map(|copy| [copy % columns * x_step, 0, copy / columns * z_step]);
    map(origins.zip(2..).map(|(origin, id)| instance(id, "prefab.tdm", origin)))
}
