//! Large `.tdm` maps made on the spot, each in both encodings.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use xtask::maps::{cuboid, instance, map};
use xtask::project::Project;

use super::Case;

const MATERIALS: [&str; 5] = ["floor", "ceiling", "wall", "trim", "crate"];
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

/// A map, and the `prefab.tdm` that it places, if any.
type Maps = (Value, Option<Value>);

pub fn cases() -> Vec<Case> {
    let case = |name: &str, maps: fn() -> Maps| {
        [("json", false), ("binary", true)].map(|(encoding, binary)| Case {
            map: format!("{encoding}/{name}/map.tdm"),
            prepare: Box::new(move |project, path| prepare(project, path, maps(), binary)),
            import_options: &[],
            rivals: None,
        })
    };
    [
        case("10000_brushes", || (rooms(1000, 40), None)),
        case("5000_prefabs_of_1", || (copies(5000, 100, [64, 64]), Some(block()))),
        case("100_prefabs_of_100", || (copies(100, 10, [5 * ROOM_SIZE, 2 * ROOM_SIZE]), Some(rooms(10, 5)))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn prepare(project: &Project, path: &str, (level, prefab): Maps, binary: bool) -> Result<()> {
    for material in MATERIALS {
        project.png(&format!("textures/{material}.png"), [64, 64], [128, 128, 128, 255])?;
    }
    let path = project.path(path);
    write(&path, &level, binary)?;
    prefab.map_or(Ok(()), |prefab| write(&path.with_file_name("prefab.tdm"), &prefab, binary))
}

fn write(path: &Path, map: &Value, binary: bool) -> Result<()> {
    xtask::files::write(path, map.to_string())?;
    // Converting to JSON too gives the text the layout that the map editor saves.
    super::convert(path, path, if binary { &[] } else { &["--json"] })
}

fn block() -> Value {
    map([cuboid(2, [0; 3], [64; 3], MATERIALS[4])])
}

/// A grid of rooms with ten brushes each.
fn rooms(count: i32, columns: i32) -> Value {
    let boxes = (0..count).flat_map(|room| {
        let place = |[x, y, z]: [i32; 3]| [x + room % columns * ROOM_SIZE, y, z + room / columns * ROOM_SIZE];
        ROOM.map(|(min, max, material)| (place(min), place(max), MATERIALS[material]))
    });
    map(boxes.zip(2..).map(|((min, max, material), id)| cuboid(id, min, max, material)))
}

/// A grid of instances, which touch when the steps are the prefab's size.
fn copies(count: i32, columns: i32, [x_step, z_step]: [i32; 2]) -> Value {
    let origins = (0..count).map(|copy| [copy % columns * x_step, 0, copy / columns * z_step]);
    map(origins.zip(2..).map(|(origin, id)| instance(id, "prefab.tdm", origin)))
}
