//! What a level that streams keeps in its scene, what goes into cells, and the files of those.

use std::collections::BTreeSet;
use std::fs;

use tdm_core::host::Folder;
use tdm_core::import::{Import, Record, Survey, default_options};

use crate::project::*;

/// Blocks of 2 m, 20 m apart along X, then a detail, a door and a terrain.
fn level(blocks: i32, keys: Json) -> Json {
    let block = |at: i32| cuboid(at as u64 + 10, [at * 640, 0, 0], [at * 640 + 64, 64, 64], "dev/grey");
    let others = [
        brush_entity(2, "func_detail", json!({}), [cuboid(3, [0, 0, 640], [64, 64, 704], "dev/grey")]),
        brush_entity(4, "func_door", json!({}), [cuboid(5, [0, 0, 1280], [64, 64, 1344], "dev/grey")]),
        with(height_field(6, [41, 3], &["dev/green"], |_, _| 0.0), json!({"origin": [0, -640, -640]})),
    ];
    with(map((0..blocks).map(block).chain(others)), json!({"properties": keys}))
}

fn stored(storage: &str) -> Json {
    json!({"chunk_streaming": "1", "chunk_size": "512", "load_radius": "1024", "chunk_storage": storage})
}

fn items(value: Option<&Value>) -> &[Value] {
    if let Some(Value::Array(items)) = value { items } else { &[] }
}

fn parts(built: &Built) -> Vec<&Value> {
    let cells = items(built.node("streamer").object.get("contents")).iter().filter_map(Value::as_object);
    cells.flat_map(|cell| items(cell.get("metadata/parts"))).collect()
}

#[test]
fn only_a_map_that_asks_for_it_gets_a_streamer() {
    assert!(build(level(2, json!({"chunk_size": "512"}))).root.at("streamer").is_none());
    let built = build(level(2, json!({"chunk_streaming": "1", "load_radius": "-5"})));
    let number = |name| built.node("streamer").object.get(name).and_then(Value::as_number);
    assert_eq!([number("chunk_size"), number("load_radius")], [Some(64.0), Some(256.0)]);
    assert!(built.problems(Kind::BadValue)[0].contains("load_radius"));
}

#[test]
fn a_small_level_keeps_its_nodes_and_lists_those_that_stand_still() {
    let built = build(level(8, stored("auto")));
    assert!(parts(&built).is_empty());
    let Some(Value::Dictionary(cells)) = built.node("streamer").object.get("visuals") else { panic!("no visuals") };
    let listed = Vec::from_iter(cells.iter().flat_map(|(_, paths)| items(Some(paths))));
    // A mesh for each block, as they are further apart than a cell, one for the detail and two for the terrain.
    assert_eq!(listed.len(), 8 + 1 + 2);
    for path in listed {
        let Value::NodePath(path) = path else { panic!("{path:?}") };
        assert!(built.root.at(&path[2..]).and_then(Node::mesh).is_some() && !path.contains("door"), "{path}");
    }
}

#[test]
fn cells_take_the_scenery_and_leave_every_entity() {
    let (whole, cells) = (build(level(8, stored("scene"))), build(level(8, stored("cells"))));
    let anchored = |built: &Built| {
        Vec::from_iter(built.root.walk().filter_map(|node| Some((node.name.clone(), node.id, node.anchor?))))
    };
    assert_eq!(anchored(&cells), anchored(&whole));
    assert_eq!(cells.node("func_door_4"), whole.node("func_door_4"));
    for name in ["worldspawn", "func_detail_2", "terrain_6"] {
        assert!(cells.node(name).children.is_empty(), "{name}");
    }
    assert_eq!(cells.report.counts["triangles"], 10 * 12 + 40 * 2 * 2);

    let key = |triangle: &[Vec3; 3]| triangle.map(|corner| corner.to_array().map(f32::to_bits));
    let of_world =
        parts(&cells).into_iter().filter(|it| it.get("holder") == Some(&Value::NodePath("./worldspawn".into())));
    let corners = of_world.flat_map(|part| items(part.get("batches"))).flat_map(|batch| match &items(Some(batch))[1] {
        Value::Vector3s(corners) => corners.as_chunks().0,
        other => panic!("{other:?}"),
    });
    let expected = BTreeSet::from_iter(collision_triangles(whole.world()).iter().map(key));
    assert_eq!((expected.len(), BTreeSet::from_iter(corners.map(key))), (8 * 12, expected));
}

#[test]
fn a_level_is_stored_as_cells_once_it_is_both_heavy_and_wide() {
    let is_in_cells = |vertices, radius: &str, has_script| {
        let ground = height_field(2, [vertices, 126], &["dev/green"], |_, _| 0.0);
        let level = with(map([ground]), json!({"properties": {"chunk_streaming": "1", "load_radius": radius}}));
        let script = if has_script { "res://after.gd" } else { "" };
        !parts(&Project::default().options(|options| options.post_import_script = script.into()).build(level))
            .is_empty()
    };
    // 1,000 x 125 cells are 250,000 triangles, and 32,000 units long.
    assert!(is_in_cells(1001, "7999", false));
    assert!(!is_in_cells(1000, "1000", false) && !is_in_cells(1001, "8000", false) && !is_in_cells(1001, "7999", true));
}

#[test]
fn a_map_that_the_first_release_imported_with_the_key_keeps_its_meshes_and_shapes() {
    let released = include_str!("../fixtures/released/maps/hall.tdm.import");
    let defaults = |map: &str, import: &str| {
        default_options("res://a.tdm", &Project::default().file("a.tdm", map).file("a.tdm.import", import))
    };
    let [asks, plain] = [stored("cells"), json!({"chunk_streaming": "0"})].map(|keys| level(8, keys).to_string());
    assert!(!defaults(&asks, released).may_stream && !defaults(&asks, &released.replace('\n', "\r\n")).may_stream);
    assert!(!defaults("{", released).may_stream, "a map that cannot be read may have the key");
    assert!(defaults(&plain, released).may_stream, "the key can be added later");
    for import in ["", "[params]\ngeometry/chunk_size=64.0\n", &format!("{released}geometry/streaming=true\n")] {
        assert!(defaults(&asks, import).may_stream, "{import}");
    }

    let kept = Project::default().options(|options| options.may_stream = false).build(level(8, stored("cells")));
    let whole = build(level(8, json!({})));
    assert!(kept.root.at("streamer").is_none() && kept.problems(Kind::NotStreamed).len() == 1);
    for name in ["worldspawn", "func_detail_2", "terrain_6"] {
        assert!(!whole.node(name).children.is_empty() && kept.node(name).children == whole.node(name).children);
    }
}

#[test]
fn cell_files_are_judged_and_cleared_away() {
    let root = tempfile::tempdir().unwrap();
    let (folder, options) = (|| Folder::new(root.path()), Ok(Options::default()));
    let import = |name: &str, content: String| -> Record {
        fs::write(root.path().join(format!("{name}.tdm")), content).unwrap();
        let (project, path, save_path) = (&folder(), &format!("res://{name}.tdm"), &root.path().join(name));
        Import { path, save_path, host: project, project, addon: 0, options: options.clone() }.run().1
    };
    let on_disk = || BTreeSet::from_iter(folder().files_below("res://tdm-cells"));
    let listed = |record: &Record| BTreeSet::from_iter(record.cells.iter().map(|(path, _)| path.to_string()));
    let is_stale = |record: &mut Record| Survey::new(&folder(), &folder(), 0).is_stale(record, &options);
    let text = |blocks| level(blocks, stored("cells")).to_string();

    let mut first = import("world", text(8));
    assert!(!is_stale(&mut first) && first.cells.len() > 16);
    assert_eq!(on_disk(), listed(&first));
    fs::write(folder().locate(&first.cells[0].0), "RSRC").unwrap();
    assert!(is_stale(&mut first));
    assert!(!is_stale(&mut import("world", text(8))));

    // The last block has a drawn and a solid cell. They outlive one import, for a game that is running.
    let second = import("world", text(7));
    assert_eq!((listed(&first).difference(&listed(&second)).count(), on_disk()), (2, listed(&first)));
    let kept = import("world", "{".into());
    assert_eq!((listed(&kept), on_disk()), (listed(&second), listed(&second)));

    fs::remove_file(root.path().join("world.tdm")).unwrap();
    import("other", level(1, json!({})).to_string());
    assert_eq!(on_disk(), BTreeSet::new());
}
