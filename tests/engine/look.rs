//! Pixels of painted, blended, decal and baked faces, and the sky and sun giving way.

use crate::harness::*;

/// A block whose face 4 fills the view of the script's camera, which looks down the Z axis.
fn wall(material: &str, keys: Value) -> Value {
    let mut wall = cuboid(2, [-64, -64, -32], [64, 64, 0], material);
    wall["faces"][4] = with(wall["faces"][4].clone(), keys);
    wall
}

/// A decal over the half of the wall that starts at `left`, facing away from the camera.
fn decal(id: u64, left: i32, material: &str) -> Value {
    let vertices = [[left, -64, 0], [left, 64, 0], [left + 64, 64, 0], [left + 64, -64, 0]];
    let face = json!({"indices": [0, 1, 2, 3], "material": material});
    json!({"id": id, "type": "mesh", "decal": true, "vertices": vertices, "faces": [face]})
}

/// Two walls side by side and far from the origin, on a red and a green texel, under a stale one.
fn baked_map() -> Value {
    const RED_RED_GREEN_GREEN: &str = "ADwAAAAAADwAAAAAAAAAPAAAAAAAPAAA";
    let block = |id, x, y| cuboid(id, [x, y, 3168], [x + 64, y + 64, 3200], "white");
    let rows = [0.125, 0.875, 0.125].map(|u| [0.0, 0.0, 0.0, u, 0.0, 0.0, 0.0, 0.0]).concat();
    let lightmap = json!({
        "version": 1, "width": 4, "height": 1, "light": RED_RED_GREEN_GREEN, "shadow": "/////w==",
        "chart_keys": [2, 4, 3, 4, 4, 4], "chart_rows": rows, "stale": [4], "fallback": [0, 0, 1],
    });
    with(map([block(2, 3136, -64), block(3, 3200, -64), block(4, 3136, 0)]), json!({"lightmap": lightmap}))
}

fn project() -> Result<TestProject> {
    let project = TestProject::new()?;
    project.setting("display/window/size/viewport_width", "128")?;
    project.setting("display/window/size/viewport_height", "128")?;
    project.setting("rendering/lightmapping/lightmap_gi/use_bicubic_filter", "false")?;
    let images = [
        ("white", [255; 4]),
        ("red", [255, 0, 0, 255]),
        ("green", [0, 255, 0, 255]),
        ("bumpy", [255; 4]),
        ("bumpy_normal", [218, 128, 218, 255]),
        ("bumpy_roughness", [255; 4]),
        ("bumpy_metallic", [0, 0, 0, 255]),
        ("bumpy_emission", [0, 0, 0, 255]),
        ("occluded", [0, 0, 255, 255]),
        ("occluded_ao", [255; 4]),
        ("faint", [0, 255, 0, 100]),
    ];
    for (name, color) in images {
        project.png(&format!("textures/{name}.png"), [8, 8], color)?;
    }
    let material = |name: &str, body: &str| {
        let text = format!("[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n{body}\n");
        project.write(&format!("textures/{name}.tres"), text)
    };
    material("glass", "transparency = 1")?;
    material("cut", "transparency = 2\nalbedo_color = Color(0, 1, 0, 0.6)")?;

    let yellow = json!({"colors": vec![[1, 1, 0, 0]; 4]});
    let ramp = json!([[1, 1, 1, 0], [1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 0]]);
    let blend = |name: &str| json!({"blend_material": name, "blend_detile": "1"});
    let hill = json!({"power": 1, "heights": vec![0; 9], "alphas": [0, 0, 0, 1, 1, 1, 1, 1, 1]});
    let walls = [
        ("paint", wall("white", yellow.clone())),
        ("painted_glass", wall("glass", yellow)),
        ("blend", wall("red", json!({"props": blend("green"), "colors": ramp}))),
        ("unpainted_blend", wall("red", json!({"props": blend("green")}))),
        ("bumpy_blend", wall("white", json!({"props": blend("bumpy"), "colors": ramp}))),
        ("displaced", wall("red", json!({"props": blend("green"), "disp": hill}))),
    ];
    for (name, wall) in walls {
        project.json(&format!("{name}.tdm"), &map([wall]))?;
    }
    for (name, left, right) in [("decals", "green", "occluded"), ("soft_decals", "faint", "cut")] {
        project
            .json(&format!("{name}.tdm"), &map([wall("red", json!({})), decal(3, -64, left), decal(4, 0, right)]))?;
    }
    project.json("baked.tdm", &baked_map())?;
    let sunny = json!({"properties": {"sun_angles": "0 0", "sun_color": "255 0 0", "ambient_energy": "0"}});
    project.json("sunny.tdm", &with(map([wall("white", json!({}))]), sunny))?;
    Ok(project)
}

#[test]
fn pixels_and_stand_ins() -> Result<()> {
    let project = project()?;
    project.import()?.expect(&[])?;
    for renderer in [Renderer::Compatibility, Renderer::ForwardPlus] {
        project.run("look", Display::Window(renderer))?.expect(&[])?;
    }
    project.run("stand_ins", Display::Headless)?.expect(&[])?;
    project.run_in_editor("stand_ins", Display::Headless)?.expect(&[])
}

#[test]
fn a_hall_of_lamps_is_lit_under_each_limited_renderer() -> Result<()> {
    let project = TestProject::new()?;
    project.setting("display/window/size/viewport_width", "160")?;
    project.setting("display/window/size/viewport_height", "90")?;
    project.png("textures/white.png", [8, 8], [255; 4])?;
    let lamp = |index: i32| {
        entity(index as u64 + 3, "light", [index / 20 * 256, 64, index % 20 * 256], json!({"omni_range": "6"}))
    };
    let floor = cuboid(2, [-128, -16, -128], [4992, 0, 4992], "white");
    project.json("hall.tdm", &map([floor].into_iter().chain((0..400).map(lamp))))?;
    project.import()?.expect(&[])?;
    for renderer in [r#""gl_compatibility""#, r#""mobile""#] {
        project.setting("rendering/renderer/rendering_method", renderer)?;
        project.import()?.expect(&[])?;
        project.run("many_lamps", Display::ProjectWindow)?.expect(&[])?;
    }
    // A game for the web has Compatibility, whatever its editor has.
    project.setting("rendering/renderer/rendering_method", r#""forward_plus""#)?;
    project.preset("Web", ALL_RESOURCES, "")?;
    project.import()?.expect(&[])?;
    project.run("many_lamps", Display::Window(Renderer::Compatibility))?.expect(&[])
}
