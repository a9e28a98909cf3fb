//! Levels that stream: what is loaded and shown, what stands on it, and what the editor sees.

use crate::harness::*;

const POST: &str = r#"[gd_scene format=3]
[sub_resource type="BoxMesh" id="1"]
size = Vector3(1, 4, 1)
[node name="post" type="MeshInstance3D"]
mesh = SubResource("1")
"#;
const DRESSED: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://cells.tdm" id="1"]
[node name="dressed" instance=ExtResource("1")]
[node name="worldspawn" parent="." groups=["ground"]]
collision_layer = 9
metadata/sound = "stone"
"#;

/// Overrides a mesh and a shape, by the names that release 0.1.0 gave them.
const FIRST: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://first.tdm" id="1"]
[node name="first" instance=ExtResource("1")]
[node name="mesh_3" parent="worldspawn"]
layers = 4
[node name="collision" parent="worldspawn"]
disabled = true
"#;

/// Eight islands, 100 m apart along X. Each has a floor of 16 m with id 10 + its number, and a post.
/// Beyond them, from 800 m, lies a terrain. Cells are 16 m, and shown within 32 m.
pub fn islands(storage: &str, model: &str, more: impl IntoIterator<Item = Value>) -> Value {
    let floor = |at: i32| {
        let material = ["dev/grey", "dev/orange"][at as usize % 2];
        cuboid(at as u64 + 10, [at * 3200 - 256, -32, -256], [at * 3200 + 256, 0, 256], material)
    };
    let posts = (0..8).map(|at| [0.0, f64::from(at) * 3200.0, 0.0, -192.0, 0.0, 0.0, 0.0, 1.0]);
    let holes = grid_bytes([40, 20], |i, j| [u8::from((i, j) == (20, 10))]);
    let slope = height_field(3, [41, 21], &["dev/green"], |i, _| i as f32 * 4.0);
    let others = [
        scatter(2, "posts", &[model], posts),
        with(slope, json!({"origin": [25_600, 0, -320], "holes": holes})),
        entity(4, "info_player_start", [0, 32, 0], json!({})),
    ];
    let keys = json!({"chunk_streaming": "1", "chunk_size": "512", "load_radius": "1024", "chunk_storage": storage});
    let keys = with(keys, json!({"message": "before"}));
    with(map((0..8).map(floor).chain(others).chain(more)), json!({"properties": keys}))
}

fn inhabited(storage: &str) -> Value {
    let solid = |id, class, keys, min, max| {
        with(entity(id, class, [0; 3], keys), json!({"children": [cuboid(id + 1, min, max, "dev/blue")]}))
    };
    let more = [
        entity(20, "prop_physics", [9600, 96, 0], json!({"targetname": "far_crate"})),
        entity(21, "prop_physics", [128, 17, 128], json!({"targetname": "near_crate"})),
        entity(22, "info_teleport_destination", [16_000, -8, 0], json!({"targetname": "there"})),
        solid(23, "trigger_teleport", json!({"destination": "there"}), [-224, 0, 160], [-160, 64, 224]),
        solid(25, "func_detail", json!({"collision": "convex"}), [3264, 0, 64], [3328, 64, 128]),
        entity(27, "prop_model", [6400, 0, 0], json!({"targetname": "statue", "model": "res://post.tscn"})),
        entity(28, "guard", [12_800, 96, 0], json!({"targetname": "guard"})),
        // One face that is far larger than a cell, made of two brushes.
        cuboid(30, [0, -32, 3200], [12_800, 0, 3520], "dev/grey"),
        cuboid(31, [12_800, -32, 3200], [25_600, 0, 3520], "dev/grey"),
    ];
    islands(storage, "res://post.tscn", more)
}

#[test]
fn streaming() -> Result<()> {
    let project = TestProject::new()?;
    project.setting("tdm/scatter_layers", r#""1, 5""#)?;
    project.setting("tdm/scatter_mask", r#""none""#)?;
    project.write("post.tscn", POST)?;
    project.copy("tests/godot/streaming/guard.gd", "entities/guard.gd")?;
    project.json("cells.tdm", &inhabited("cells"))?;
    project.json("scene.tdm", &inhabited("scene"))?;
    project.import_options("cells.tdm", &["navigation/bake=true"])?;
    // A road that crosses the borders of three tiles, with a post on it, and a block that makes the world large.
    let far = [
        cuboid(20, [-320, -32, 1280], [4800, 0, 1600], "dev/grey"),
        scatter(21, "bollard", &["res://post.tscn"], [[0.0, 2048.0, 0.0, 1440.0, 0.0, 0.0, 0.0, 1.0]]),
        cuboid(22, [0, -32, 48_000], [256, 0, 48_256], "dev/grey"),
    ];
    project.json("tiled.tdm", &islands("cells", "res://post.tscn", far))?;
    project.import_options("tiled.tdm", &["navigation/bake=true"])?;
    project.write("dressed.tscn", DRESSED)?;
    project.json("first.tdm", &islands("cells", "res://post.tscn", []))?;
    let released = include_str!("../fixtures/released/maps/hall.tdm.import");
    project.write("first.tdm.import", released.replace("maps/hall.tdm", "first.tdm"))?;
    project.write("first.tscn", FIRST)?;
    let lamp = |at: i32| {
        let keys = json!({"targetname": format!("lamp{at}"), "light_color": "255 0 0", "light_energy": "4"});
        entity(at as u64 + 40, "light", [at * 3200, 64, 0], keys)
    };
    project.json("lit.tdm", &islands("cells", "res://post.tscn", [0, 2].map(lamp)))?;
    project
        .import_options("lit.tdm", &[r#"lighting/bake="on""#, r#"lighting/quality="low""#, "lighting/texel_size=64"])?;
    project.import()?.expect(&[])?;
    project.run_in_editor("streaming_editor", Display::Headless)?.expect(&[])?;

    project.setting("display/window/size/viewport_width", "160")?;
    project.setting("display/window/size/viewport_height", "96")?;
    project.run("streaming_drawing", Display::Window(Renderer::Compatibility))?.expect(&[])?;
    for engine in [r#""GodotPhysics3D""#, r#""Jolt Physics""#] {
        project.setting("physics/3d/physics_engine", engine)?;
        project.run_fast("streaming")?.expect(&["ERROR*The cell*gone*cannot be loaded"])?;
    }
    Ok(())
}
