//! The editor's baked light.

use tdm_core::map::Lightmap;

use crate::project::*;

const FALLBACK: [f32; 2] = [0.5, 0.75];

/// A 1 x 1 bake with a chart `u = x / 256 + offset`, `v = z / 64` for each node id, face and offset.
fn bake(charts: &[(u64, u64, f64)]) -> Json {
    let keys = Vec::from_iter(charts.iter().flat_map(|&(id, face, _)| [id, face]));
    let rows =
        Vec::from_iter(charts.iter().flat_map(|chart| [1.0 / 256.0, 0.0, 0.0, chart.2, 0.0, 0.0, 1.0 / 64.0, 0.0]));
    // The texel is 1, infinity and not a number.
    json!({"version": 1, "width": 1, "height": 1, "light": "ADwAfAB+", "shadow": "gA==", "chart_keys": keys, "chart_rows": rows})
}

fn with_probes(bake: Json) -> Json {
    let probes = json!({
        "probe_points": [0, 0, 0, 64, 0, 0, 0, 64, 0, 0, 0, 640], "probe_sh": vec![0.5; 4 * 27],
        "probe_tetrahedra": [0, 1, 2, 3], "probe_bsp_planes": [1, 0, 0, 64, 0, 1, 0, 0],
        "probe_bsp_children": [i32::MIN, 1, -1, i32::MIN],
    });
    with(bake, probes)
}

fn baked(children: impl IntoIterator<Item = Json>, bake: Json) -> Json {
    with(map(children), json!({"lightmap": bake}))
}

fn data<'a>(built: &'a Built, name: &str) -> &'a Value {
    built.node("baked_lighting").object.get("light_data").unwrap().as_object().unwrap().get(name).unwrap()
}

fn users(built: &Built) -> Vec<&Node> {
    let Value::Array(entries) = data(built, "user_data") else { panic!("no users") };
    let user = |entry: &[Value]| match &entry[0] {
        Value::NodePath(path) => built.root.at(path.strip_prefix("../").unwrap()).unwrap(),
        other => panic!("{other:?} is no path"),
    };
    entries.chunks(4).map(user).collect()
}

/// Checks each vertex below `node`. `offset` gives the chart of an upward triangle by its centre, if it has one.
fn assert_charts(node: &Node, offset: impl Fn(Vec3) -> Option<f32>) {
    assert!(!surfaces(node).is_empty());
    for surface in surfaces(node) {
        assert!(surface.has_uv2);
        for triangle in &surface.triangles {
            let corners = triangle.map(|index| surface.vertices[index as usize]);
            let center = corners.iter().map(|corner| corner.position).sum::<Vec3>() / 3.0;
            for corner in corners {
                let offset = offset(center).filter(|_| corner.normal.as_normal().y > 0.5);
                let chart = |offset| vec2(corner.position.x / 8.0 + offset, corner.position.z / 4.0);
                assert_near(corner.uv2.extend(0.0), offset.map_or(FALLBACK.into(), chart).extend(0.0));
            }
        }
    }
}

fn block(id: u64, x: i32) -> Json {
    cuboid(id, [x, 0, 0], [x + 32, 32, 32], "dev/grey")
}

#[test]
fn faces_keep_their_charts_through_csg_and_the_rest_take_the_fallback() {
    let charts = with(bake(&[(2, 2, 0.0), (3, 2, 0.25), (4, 2, 0.5)]), json!({"stale": [4]}));
    let level = baked([block(2, 0), block(3, 32), block(4, 64), instance(5, "p.tdm", [96, 0, 0])], charts);
    let built = Project::default().json("p.tdm", map([block(2, 0)])).build(level);
    assert_charts(built.world(), |center| [0.0, 0.25].get(center.x as usize).copied());
    assert_close(area(&triangles(built.world())), 18.0);
}

#[test]
fn charts_go_by_stored_face_index() {
    let faces = json!([{"indices": [0, 0, 1]}, {"indices": [0, 2, 1]}]);
    let mesh = json!({"id": 2, "type": "mesh", "vertices": [[0, 0, 0], [32, 0, 0], [0, 0, 32]], "faces": faces});
    assert_charts(build(baked([mesh], bake(&[(2, 0, 0.1), (2, 1, 0.5)]))).world(), |_| Some(0.5));

    let mut piece = cuboid(2, [0; 3], [16, 32, 32], "dev/grey");
    piece["faces"].as_array_mut().unwrap().reverse();
    let cut = with(block(2, 0), json!({"cut": [{"vertices": piece["vertices"], "faces": piece["faces"]}]}));
    assert_charts(build(baked([cut], bake(&[(2, 2, 0.5)]))).world(), |_| Some(0.5));

    let mut hill = block(2, 0);
    hill["faces"][2]["disp"] = json!({"power": 1, "heights": [0, 0, 0, 0, 4, 0, 0, 0, 0]});
    assert_charts(build(baked([hill], bake(&[(2, 2, 0.5)]))).world(), |_| Some(0.5));
}

#[test]
fn a_terrain_has_one_chart_for_all_its_chunks() {
    let terrain = |id| with(flat_terrain(id), json!({"origin": [64, 0, 0], "chunk_cells": 1}));
    let built = build(baked([terrain(2), terrain(3)], bake(&[(2, 0, 0.5)])));
    assert_eq!(Vec::from_iter(users(&built).iter().map(|user| user.id)), [2, 2]);
    assert_charts(built.node("terrain_2"), |_| Some(0.5 + 64.0 / 256.0));
}

#[test]
fn every_chunk_of_a_baked_entity_is_a_user_and_only_the_others_are_unwrapped() {
    let door = brush_entity(4, "func_door", json!({}), [block(5, 128)]);
    let project = Project::default().options(|options| options.lightmap_uv2 = true);
    let built = project.build(baked([block(2, 0), block(3, 8000), door], bake(&[(2, 2, 0.0)])));
    assert_eq!(Vec::from_iter(users(&built).iter().map(|user| user.id)), [0, 0]);
    assert_charts(built.world(), |center| (center.x < 1.0).then_some(0.0));
    assert!(built.node("func_door_4").walk().find_map(Node::mesh).unwrap().lightmap_size.is_some());
}

#[test]
fn the_textures_gain_a_fallback_row_and_hold_only_finite_light() {
    let built = build(baked([block(2, 0)], with(bake(&[(2, 2, 0.0)]), json!({"fallback": [0.5, 2, 0.2]}))));
    let pixels = |name| {
        let Value::Array(textures) = data(&built, name) else { panic!("no textures") };
        let Some(Value::Array(images)) = textures[0].as_object().unwrap().get("_images") else { panic!("no images") };
        images[0].as_object().unwrap().get("data").unwrap().get("data").unwrap().clone()
    };
    let halves = [0x3c00_u16, 0x7bff, 0, 0x3800, 0x4000, 0x3266];
    assert_eq!(pixels("lightmap_textures"), Value::Bytes(halves.map(u16::to_le_bytes).concat()));
    assert_eq!(pixels("shadowmask_textures"), Value::Bytes(vec![128, 255]));
}

#[test]
fn probes_are_in_metres_and_their_bounds_hold_the_meshes() {
    let built = build(baked([block(2, 320)], with_probes(bake(&[(2, 2, 0.0)]))));
    let probes = data(&built, "probe_data");
    let Some(Value::Vector3s(points)) = probes.get("points") else { panic!("no points") };
    assert_eq!(points[..4], [Vec3::ZERO, Vec3::X * 2.0, Vec3::Y * 2.0, Vec3::Z * 20.0]);
    let (one, two) = (0x3f80_0000, 0x4000_0000);
    assert_eq!(probes.get("bsp"), Some(&Value::Ints(vec![one, 0, 0, two, -2, 1, 0, one, 0, 0, -1, -2])));
    assert_eq!(probes.get("bounds"), Some(&Value::aabb(Vec3::NEG_ONE, vec3(12.0, 3.0, 21.0))));
}

#[test]
fn a_malformed_bake_costs_only_itself() {
    let level = || [block(2, 0), light(3, json!({}))];
    let faults = [
        json!({"version": 2}),
        json!({"width": 0, "light": "", "shadow": ""}),
        json!({"width": u32::MAX, "height": u32::MAX}),
        json!({"height": 2}),
        json!({"shadow": ""}),
        json!({"light": "not base64!"}),
        json!({"chart_keys": [2, 2, 3]}),
        json!({"chart_rows": [0, 0, 0]}),
        json!({"fallback": [1]}),
    ];
    for fault in faults {
        let built = build(baked(level(), with(bake(&[(2, 2, 0.0)]), fault.clone())));
        assert_eq!(built.problems(Kind::BadLightmap).len(), 1, "{fault}");
        assert_eq!(built.root.children, build(map(level())).root.children, "{fault}");
    }
}

#[test]
fn malformed_probes_cost_only_the_probes() {
    let faults = [
        json!({"probe_points": [0, 0]}),
        json!({"probe_points": vec![1e30; 12]}),
        json!({"probe_sh": vec![0; 27]}),
        json!({"probe_tetrahedra": [0, 1, 2]}),
        json!({"probe_tetrahedra": [0, 1, 2, 4]}),
        json!({"probe_tetrahedra": [0, 1, 2, -1]}),
        json!({"probe_bsp_planes": [1, 0, 0]}),
        json!({"probe_bsp_children": [-1, -1]}),
        json!({"probe_bsp_children": [0, 1, -1, -1]}),
        json!({"probe_bsp_children": [1, 1, 0, -1]}),
        json!({"probe_bsp_children": [2, 1, -1, -1]}),
        json!({"probe_bsp_children": [1, 1, -2, -1]}),
    ];
    let without = build(baked([block(2, 0)], bake(&[(2, 2, 0.0)])));
    for fault in faults {
        let built = build(baked([block(2, 0)], with(with_probes(bake(&[(2, 2, 0.0)])), fault.clone())));
        assert!(built.problems(Kind::BadLightmap)[0].contains("probes are dropped"), "{fault}");
        assert_eq!(built.root.children, without.root.children, "{fault}");
    }
}

/// Only a binary map can hold them.
#[test]
fn numbers_that_are_not_finite_are_reported() {
    let level = baked([block(2, 0)], with(with_probes(bake(&[(2, 2, 0.0)])), json!({"fallback": [0, 0, 0]})));
    for (list, lost) in ["baked light is", "baked light is", "light probes are", "light probes are", "light probes are"]
        .iter()
        .enumerate()
    {
        let mut map = read_map("level.tdm", level.to_string().as_bytes());
        let Lightmap { chart_rows, fallback, probe_points, probe_sh, probe_bsp_planes, .. } =
            map.lightmap.as_mut().unwrap();
        [chart_rows, fallback, probe_points, probe_sh, probe_bsp_planes][list][1] = f32::NAN;
        let mut report = Report::default();
        tdm_core::pipeline::build(&map, "res://level.tdm", &Project::default(), &Options::default(), &mut report)
            .unwrap();
        assert!(report.problems()[0].cause.starts_with(&format!("the {lost} dropped")));
    }
}

#[test]
fn lights_take_their_bake_modes_with_a_bake_or_where_they_state_one() {
    let cases = [
        (json!({}), 1),
        (json!({"targetname": "a"}), 0),
        (json!({"start_on": "0"}), 0),
        (json!({"targetname": "a", "bake_mode": "baked"}), 1),
        (json!({"bake_mode": "Bounce"}), 2),
        (json!({"bake_mode": "realtime"}), 0),
    ];
    let mode = |built: Built| built.root.walk().find_map(|node| node.object.get("light_bake_mode").cloned());
    for (keys, expected) in cases {
        assert_eq!(mode(build(baked([light(2, keys.clone())], bake(&[])))), Some(expected.into()), "{keys}");
        let stated = keys.get("bake_mode").map(|_| expected.into());
        assert_eq!(mode(build(map([light(2, keys)]))), stated);
    }
    for (word, expected, mask) in [("auto", 1, 0), ("bounce", 2, 1), ("realtime", 0, 0)] {
        let sun = json!({"properties": {"sun_energy": "1", "sun_bake_mode": word}});
        let built = build(with(baked([], bake(&[])), sun));
        assert_eq!(built.node("baked_lighting").object.get("shadowmask_mode"), Some(&mask.into()));
        assert_eq!(mode(built), Some(expected.into()));
    }
}
