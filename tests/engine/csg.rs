//! What removing hidden faces gives a game: smooth floors, no cracks, and hits that still know their brush.

use crate::harness::*;

const MATERIALS: [&str; 3] = ["stone", "wood", "metal"];

/// Ten by ten tiles of a metre, whose tops are at 0. Ids run from 100, row by row along X.
fn floor() -> Value {
    map((0..100).map(|tile| {
        let [x, z] = [tile % 10 * 32, tile / 10 * 32];
        cuboid(100 + tile as u64, [x, -16 - tile % 7, z], [x + 32, 0, z + 32], MATERIALS[tile as usize % 3])
    }))
}

/// A brush turned about Y and then about X, by radians.
fn turned(mut brush: Value, yaw: f64, pitch: f64) -> Value {
    let turn = |a: f64, b: f64, angle: f64| (a * angle.cos() - b * angle.sin(), a * angle.sin() + b * angle.cos());
    for vertex in brush["vertices"].as_array_mut().unwrap() {
        let [x, y, z] = [0, 1, 2].map(|axis| vertex[axis].as_f64().unwrap());
        let (z, x) = turn(z, x, yaw);
        let (y, z) = turn(y, z, pitch);
        *vertex = json!([x, y, z]);
    }
    brush
}

/// One case every four metres along X.
fn cases() -> Value {
    let block = |id, x: i32, material| cuboid(id, [x * 32, -32, 0], [x * 32 + 64, 0, 64], material);
    let mesh = |brush| with(brush, json!({"type": "mesh"}));
    let mut sheet = mesh(block(17, 12, "metal"));
    sheet["faces"] = json!([sheet["faces"][2]]);
    let mut actor_clip = block(18, 16, "clip");
    actor_clip["faces"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|face| face["props"] = json!({"tdm_blocks": "actors"}));
    let mut door = block(21, 20, "wood");
    door["faces"][0]["material"] = json!("metal");
    let brush_entity = |id, keys, children| with(entity(id, "func_door", [0; 3], keys), json!({"children": children}));
    map([
        block(11, 0, "wood"),
        block(10, 1, "stone"),
        block(12, 4, "clip"),
        block(13, 4, "wood"),
        mesh(block(14, 8, "metal")),
        block(15, 9, "stone"),
        block(16, 12, "stone"),
        sheet,
        actor_clip,
        cuboid(19, [512, -32, 0], [544, 0, 64], "wood"),
        brush_entity(20, json!({}), json!([door, turned(block(22, 24, "stone"), 0.0, 0.3)])),
        brush_entity(23, json!({"collision": "box"}), json!([block(24, 28, "wood"), block(25, 32, "stone")])),
        json!({
            "id": 26, "type": "terrain", "origin": [1152, 0, 0], "resolution": [2, 2], "cell_size": 64,
            "heights": "AAAAAAAAAAAAAAAAAAAAAA==", "layers": [{"material": "stone"}, {"material": "wood"}],
            "splat": "/wAAAAD/AAD/AAAA/wAAAA==",
        }),
    ])
}

#[test]
fn floors_are_smooth_and_hits_know_their_source_in_both_physics_engines() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&MATERIALS)?;
    project.json("cases.tdm", &cases())?;
    project.json(
        "lip.tdm",
        &map([cuboid(2, [0, -16, 0], [320, 0, 320], "stone"), cuboid(3, [160, 0, 0], [192, 1, 320], "wood")]),
    )?;
    for name in ["floor.tdm", "seams.tdm", "hulls.tdm"] {
        project.json(name, &floor())?;
    }
    project.import_options("seams.tdm", &["geometry/remove_hidden_faces=false"])?;
    project.import_options("hulls.tdm", &[r#"collision/world="convex""#])?;
    project.import()?.expect(&[])?;
    for engine in [r#""Jolt Physics""#, r#""GodotPhysics3D""#] {
        project.setting("physics/3d/physics_engine", engine)?;
        project.run("csg_physics", Display::Headless)?.expect(&[])?;
    }
    Ok(())
}

/// Six walls of sixteen uneven blocks that only touch, and beams through them, all turned off the grid.
fn sealed_room() -> Value {
    let cuts = [-200, -117, 9, 83, 200];
    let mut brushes = Vec::new();
    for (wall, block) in (0..6).flat_map(|wall| (0..16).map(move |block| (wall, block))) {
        let depth = 160 + (block * 5 % 3) as i32 * 9;
        let (near, far) = if wall < 3 { (depth, 200) } else { (-200, -depth) };
        let (mut min, mut max) =
            ([near, cuts[block % 4], cuts[block / 4]], [far, cuts[block % 4 + 1], cuts[block / 4 + 1]]);
        min.rotate_left(wall % 3);
        max.rotate_left(wall % 3);
        brushes.push(turned(cuboid(2 + brushes.len() as u64, min, max, MATERIALS[block % 3]), 0.4, 0.23));
    }
    let beam = |n: u32| {
        turned(cuboid(200 + u64::from(n), [-300, 90, 60], [300, 113, 77], "wood"), n.into(), f64::from(n) * 1.7)
    };
    map(brushes.into_iter().chain((0..6).map(beam)))
}

#[test]
fn sealed_levels_show_no_crack() -> Result<()> {
    let project = TestProject::new()?;
    project.textures(&MATERIALS)?;
    project.json("room.tdm", &sealed_room())?;
    project.import_options("room.tdm", &["geometry/chunk_size=256"])?;
    if let Some(samples) = corpus("map") {
        project.copy(samples.join("quake/dm4.map"), "dm4.map")?;
    }
    project.setting("display/window/size/viewport_width", "480")?;
    project.setting("display/window/size/viewport_height", "480")?;
    project.import()?.without("WARNING*dm4.map").expect(&[])?;
    project.run("csg_cracks", Display::Window(Renderer::Compatibility))?.expect(&[])
}
