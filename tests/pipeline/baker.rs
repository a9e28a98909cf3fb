//! The light that we bake, read back from the scene's lightmap and held against worked values.

use std::f32::consts::PI;

use tdm_core::glam::Vec2;
use tdm_core::options::Bake;
use xtask::quake::{self, block, room};

use crate::project::*;

/// The linear light that the lightmap gives a surface at a point in map units, filtered as a renderer would.
pub fn light_at(built: &Built, point: Vec3) -> Vec3 {
    let first =
        |list: &Value| if let Value::Array(items) = list { items[0].as_object().unwrap().clone() } else { panic!() };
    let data = built.node("baked_lighting").object.get("light_data").unwrap().as_object().unwrap();
    let image = first(first(data.get("lightmap_textures").unwrap()).get("_images").unwrap());
    let image = image.get("data").unwrap();
    let size = Vec2::from(["width", "height"].map(|key| image.get(key).unwrap().as_number().unwrap() as f32));
    let Some(Value::Bytes(bytes)) = image.get("data") else { panic!() };
    let texel = |at: Vec2| {
        let bits = u32::from_le_bytes(bytes.as_chunks().0[(at.y * size.x + at.x) as usize]);
        Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32)) * 2f32.powi((bits >> 27) as i32 - 24)
    };
    let uv_in = |surface: &Surface, triangle: &[u32; 3]| {
        let vertices = triangle.map(|index| surface.vertices[index as usize]);
        let [a, b, c] = vertices.map(|vertex| vertex.position * 32.0 - point);
        let areas = Vec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length());
        let weights = areas / (b - a).cross(c - a).length();
        let uv = || (0..3).map(|corner| vertices[corner].uv2 * weights[corner]).sum::<Vec2>();
        (weights.element_sum() < 1.00001).then(uv)
    };
    let surfaces = surfaces(built.world());
    let uv = surfaces.iter().find_map(|surface| surface.triangles.iter().find_map(|triangle| uv_in(surface, triangle)));
    let at = uv.unwrap_or_else(|| panic!("no surface is at {point}")) * size - 0.5;
    let row = |y| texel(at.floor() + vec2(0.0, y)).lerp(texel(at.floor() + vec2(1.0, y)), at.fract().x);
    row(0.0).lerp(row(1.0), at.fract().y)
}

/// What Quake's lightmap would hold on the floor at a place in the file's axes: 128 shows a texture as it is.
pub fn on_floor(built: &Built, x: f32, y: f32) -> f32 {
    const TEXTURE: f32 = 0.45;
    let linear = ((TEXTURE + 0.055) / 1.055).powf(2.4) * light_at(built, vec3(y, 0.0, x)).x;
    let shown = if linear < 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    shown / TEXTURE * 128.0
}

pub fn quake_project(world: &[(&str, &str)], brushes: &[String], lamps: &[&[(&str, &str)]]) -> Project {
    let lamps = lamps.iter().map(|keys| quake::entity("light", keys, &[]));
    let text = String::from_iter([quake::entity("worldspawn", world, brushes)].into_iter().chain(lamps));
    Project::default().file("level.map", text)
}

pub fn hall(world: &[(&str, &str)], lamps: &[&[(&str, &str)]]) -> Built {
    quake_project(world, &room([-512, -512, 0], [512, 512, 256], "dev/grey"), lamps).build_file("level.map")
}

#[track_caller]
pub fn assert_within(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[test]
fn each_falloff_follows_the_compilers_formula() {
    type Formula = fn(f32) -> f32;
    let formulas: [(&str, &str, Formula); 6] = [
        ("0", "1", |distance| 300.0 - distance),
        ("0", "2", |distance| 300.0 - 2.0 * distance),
        ("1", "1", |distance| 300.0 * 128.0 / distance),
        ("2", "2", |distance| 300.0 * (128.0 / (2.0 * distance)).powi(2)),
        ("3", "1", |_| 300.0),
        ("5", "1", |distance| 300.0 * (128.0 / (distance + 128.0)).powi(2)),
    ];
    for (delay, wait, formula) in formulas {
        let built = hall(&[], &[&[("origin", "0 0 96"), ("delay", delay), ("wait", wait)]]);
        for x in [0.0, 64.0, 128.0, 256.0, 448.0] {
            let distance = f32::hypot(x, 96.0);
            // Half of the light counts whatever its angle, and the compiler halves the sum.
            let expected = formula(distance).max(0.0) * (0.5 + 0.5 * 96.0 / distance) * 0.5;
            assert_within(on_floor(&built, x, 0.0), expected, 1.5);
        }
    }
}

#[test]
fn spots_negative_lamps_and_least_light_follow_the_compiler() {
    let even = [("origin", "0 0 128"), ("delay", "3"), ("light", "200"), ("_anglescale", "0")];
    let spot = hall(&[], &[&[&even[..], &[("mangle", "0 -90 0"), ("angle", "90")]].concat()]);
    assert_within(on_floor(&spot, 112.0, 0.0), 100.0, 1.0);
    assert_eq!(on_floor(&spot, 144.0, 0.0), 0.0);

    let dimmed = hall(&[], &[&even, &[("origin", "0 0 64"), ("light", "-164")]]);
    assert_within(on_floor(&dimmed, 0.0, 0.0), (200.0 - 100.0) / 2.0, 1.0);
    assert_within(on_floor(&dimmed, 256.0, 0.0), 100.0, 1.0);

    let least = hall(&[("_minlight", "40")], &[&[("origin", "0 0 100")]]);
    assert_within(on_floor(&least, 0.0, 0.0), 100.0, 1.0);
    assert_within(on_floor(&least, 448.0, 448.0), 20.0, 0.5);
}

#[test]
fn no_light_gets_under_a_wall_however_thin_it_is_and_wherever_it_stands() {
    for (from, thickness) in [(0, 1), (3, 2), (7, 8), (-9, 16), (5, 40)] {
        let mut brushes = room([-256, -256, 0], [256, 256, 128], "dev/grey");
        brushes.push(block([from, -256, 0], [from + thickness, 192, 128], "dev/grey"));
        let lamp = [("origin", "-64 -64 64"), ("delay", "3")];
        let built = quake_project(&[], &brushes, &[&lamp]).build_file("level.map");
        for y in [-255.0, -100.0, -7.0, 50.0] {
            assert_eq!(on_floor(&built, (from + thickness) as f32 + 0.1, y), 0.0, "behind {from}, {thickness}");
            assert!(on_floor(&built, from as f32 - 0.1, y) > 75.0, "in front of {from}, {thickness}");
        }
    }
}

#[test]
fn the_sun_and_the_dome_shine_only_through_sky_faces() {
    let level = |world: &[(&str, &str)]| {
        let mut brushes = room([-512, -512, 0], [512, 512, 256], "sky1");
        brushes.push(block([-512, -512, -8], [512, 512, 0], "dev/grey"));
        let cellar = room([256, 256, 0], [448, 448, 64], "dev/grey");
        brushes.remove(4);
        brushes.extend(cellar);
        quake_project(
            world,
            &brushes,
            &[&[("origin", "-500 -500 200"), ("light", "1")], &[("origin", "300 300 32"), ("light", "1")]],
        )
        .build_file("level.map")
    };
    let sunny = level(&[("_sunlight", "200"), ("_sunlight_mangle", "0 -30 0")]);
    assert_within(on_floor(&sunny, -256.0, -256.0), 200.0 * (0.5 + 0.5 * 0.5) * 0.5, 1.0);
    // The cellar is 80 high from outside, so its shadow is 139 long.
    assert_eq!([on_floor(&sunny, 352.0, 352.0), on_floor(&sunny, 496.0, 352.0)], [0.0; 2]);

    let overcast = level(&[("_sunlight2", "200")]);
    let sines: f32 = [9.0f32, 27.0, 45.0, 63.0].iter().map(|degrees| 16.0 * degrees.to_radians().sin()).sum();
    assert_within(on_floor(&overcast, -384.0, -384.0), 200.0 * (0.5 + 0.5 * (sines + 1.0) / 65.0) * 0.5, 1.0);
    assert_eq!(on_floor(&overcast, 352.0, 352.0), 0.0);
}

pub fn physical() -> Project {
    Project::default().options(|options| options.bake = Bake::On)
}

fn glowing(name: &str, albedo: f32, project: Project) -> Project {
    let body = format!(
        "albedo_color = Color({albedo}, {albedo}, {albedo}, 1)\nemission_enabled = true\nemission = Color(1, 1, 1, 1)"
    );
    project.file(
        &format!("textures/{name}.tres"),
        format!("[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n{body}\n"),
    )
}

#[test]
fn a_lamp_over_a_plane_gives_what_godot_would() {
    let keys = json!({"light_energy": "2", "omni_range": "20", "omni_attenuation": "2", "light_color": "255 255 0"});
    let built = physical()
        .build(map([cuboid(2, [-512, -16, -512], [512, 0, 512], "dev/grey"), entity(3, "light", [0, 96, 0], keys)]));
    for meters in [0.0f32, 2.0, 5.0, 12.0] {
        let distance = meters.hypot(3.0);
        let expected = 2.0 * (1.0 - (distance / 20.0).powi(4)).powi(2) / distance.powi(2) * 3.0 / distance;
        let light = light_at(&built, vec3(meters * 32.0, 0.0, 0.0));
        assert_within(light.x / expected, 1.0, 0.03);
        assert_eq!(light.z, 0.0);
    }
}

#[test]
fn a_closed_glowing_box_is_as_bright_as_the_sum_of_its_bounces() {
    // A screen value of 0.7354 reflects half, so the bounces add up to 1 / (1 - 0.5).
    for half in [256, 48] {
        let text = quake::entity("worldspawn", &[], &room([-half, -half, 0], [half, half, 2 * half], "glow"));
        let built = glowing("glow", 0.7354, physical()).file("level.map", text).build_file("level.map");
        for x in [0.0, half as f32 / 3.0] {
            assert_within(light_at(&built, vec3(x, 0.0, 0.0)).x / 2.0, 1.0, 0.03);
        }
    }
}

#[test]
fn a_glowing_square_gives_its_form_factor() {
    for half in [16, 64, 256] {
        let (floor, panel) = (
            cuboid(2, [-512, -16, -512], [512, 0, 512], "dev/grey"),
            cuboid(3, [-half, 128, -half], [half, 129, half], "glow"),
        );
        let built = glowing("glow", 0.0, physical()).build(map([floor, panel]));
        let side = half as f32 / (half as f32).hypot(128.0);
        assert_within(light_at(&built, Vec3::ZERO).x / (4.0 / PI * side * side.atan()), 1.0, 0.03);
    }
}

#[test]
fn only_maps_whose_lights_ask_for_it_are_baked_unless_an_option_says_otherwise() {
    let walls = room([-64, -64, 0], [64, 64, 128], "dev/grey");
    let is_baked = |world: &[_], lamp: &[_], change: fn(&mut Options)| {
        let built = quake_project(world, &walls, &[&[&[("origin", "0 0 64")], lamp].concat()])
            .options(change)
            .build_file("level.map");
        assert_eq!(built.report.problems(), []);
        built.names("LightmapGI").len() == 1
    };
    assert!(is_baked(&[], &[], |_| {}));
    assert!(!is_baked(&[], &[], |options| options.bake = Bake::Off));
    assert!(!is_baked(&[], &[], |options| options.lightmap_uv2 = true));
    assert!(!is_baked(&[("sun_energy", "1")], &[], |_| {}));
    assert!(!is_baked(&[], &[("light", "200"), ("omni_range", "4")], |_| {}));
    assert!(is_baked(&[], &[("omni_range", "4")], |options| options.bake = Bake::On));
    assert_eq!(build(map([cube(2), light(3, json!({}))])).names("LightmapGI"), [""; 0]);
    for (mode, bakes) in [("auto", 0), ("realtime", 0), ("baked", 1), ("bounce", 1)] {
        assert_eq!(
            build(map([cube(2), light(3, json!({"bake_mode": mode}))])).names("LightmapGI").len(),
            bakes,
            "{mode}"
        );
        let sunny = with(map([cube(2)]), json!({"properties": {"sun_energy": "1", "sun_bake_mode": mode}}));
        assert_eq!(build(sunny).names("LightmapGI").len(), bakes, "a sun that is {mode}");
    }
}

#[test]
fn a_bake_is_the_same_on_any_number_of_threads() {
    let world = [("_bounce", "2"), ("_dirt", "1")];
    let lamps: [&[_]; 3] = [
        &[("origin", "0 0 64")],
        &[("origin", "200 90 64"), ("delay", "2")],
        &[("origin", "-200 0 99"), ("style", "1")],
    ];
    let [one, many] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| hall(&world, &lamps).root)
    });
    assert!(one == many);
}

#[test]
fn a_level_too_large_for_its_texels_gets_larger_ones_and_a_note() {
    let strip = [block([-40_000, -32, -16], [40_000, 32, 0], "dev/grey")];
    let built = quake_project(&[], &strip, &[&[("origin", "0 0 100")]]).build_file("level.map");
    assert!(built.problems(Kind::CoarseLight)[0].contains("texels of 23 units"));
    assert_within(on_floor(&built, 0.0, 0.0), 100.0, 1.0);
}

#[test]
fn absurd_keys_give_finite_light() {
    let keys = "light wait delay _deviance _samples _falloff angle _softangle _anglescale _bouncescale style _range _dist \
        _gamma _dirt _dirtdepth _dirtgain _dirtscale _bounce _minlight _sunlight _sunlight2 _sunlight_penumbra";
    let (values, mut random) =
        (["0", "-1", "1", "2", "4", "1e30", "-1e30", "1e-30", "nan", "x"], fastrand::Rng::with_seed(15));
    for _ in 0..40 {
        let mut some =
            || Vec::from_iter(keys.split_whitespace().map(|key| (key, values[random.usize(..values.len())])));
        let (world, lamp) = (some(), [some(), vec![("origin", "0 0 16")]].concat());
        let built =
            quake_project(&world, &room([-32, -32, 0], [32, 32, 32], "dev/grey"), &[&lamp]).build_file("level.map");
        let light = light_at(&built, Vec3::ZERO);
        assert!((0.0..5.0).contains(&light.x), "{light} from {world:?} and {lamp:?}");
        let data = built.node("baked_lighting").object.get("light_data").unwrap().as_object().unwrap();
        let Some(Value::Colors(harmonics)) = data.get("probe_data").unwrap().get("sh") else { panic!() };
        assert!(harmonics.as_flattened().iter().all(|part| part.is_finite()), "{world:?} and {lamp:?}");
    }
}
