//! Dropping what faces the void.

use tdm_core::glam::{DQuat, DVec3};

use super::surface;
use crate::project::*;

/// The six walls around the cube from `at` that is 8 metres a side. They meet only along their edges.
fn room(first_id: u64, at: i32, roof: &str) -> Vec<Json> {
    let wall = |side: usize| {
        let (mut min, mut max) = ([at, 0, 0], [at + 256, 256, 256]);
        (min[side / 2], max[side / 2]) = if side.is_multiple_of(2) {
            (min[side / 2] - 16, min[side / 2])
        } else {
            (max[side / 2], max[side / 2] + 16)
        };
        cuboid(first_id + side as u64, min, max, if side == 3 { roof } else { "dev/grey" })
    };
    (0..6).map(wall).collect()
}

fn culled(nodes: impl IntoIterator<Item = Json>) -> Built {
    build(with(map(nodes), json!({"properties": {"_cull_void_faces": "1"}})))
}

fn start(position: [i32; 3]) -> Json {
    entity(99, "info_player_start", position, json!({"targetname": "start"}))
}

#[test]
fn only_the_spaces_that_hold_a_point_entity_stay() {
    let floating = |id, x| cuboid(id, [x, 64, 64], [x + 32, 96, 96], "dev/grey");
    let props = [
        floating(30, 64),
        floating(31, 512),
        floating(32, 1100),
        cuboid(33, [0; 3], [0; 3].map(|_| 8), "special/clip"),
    ];
    for position in [[100, 30, 200], [128, 0, 128]] {
        let built = culled(
            [room(2, 0, "dev/grey"), room(10, 1024, "dev/grey"), props.to_vec(), vec![start(position)]].concat(),
        );
        assert_eq!((area(&triangles(built.world())), built.report.problems()), (6.0 * 64.0 + 6.0, &[][..]));
        assert!(area(&collision_triangles(built.world())) > 2.0 * 12.0 * 64.0, "collision stays whole");
    }
}

#[test]
fn sky_seals_and_clip_does_not() {
    let built = |roof| culled([room(2, 0, roof), vec![start([128; 3])]].concat());
    assert_eq!(area(&triangles(built("special/sky").world())), 5.0 * 64.0);
    assert_eq!(built("special/clip").problems(Kind::Leak).len(), 1);
}

#[test]
fn a_leak_keeps_every_face_and_names_the_entity_and_the_gap() {
    let mut nodes = room(2, 0, "dev/grey");
    // The way to the hole leads round a screen.
    nodes.push(cuboid(40, [120, 0, 0], [136, 256, 200], "dev/grey"));
    // The far wall along X, rebuilt around a hole of 8 by 8 units at y 200, z 40.
    nodes.remove(1);
    let parts = [([0, 0], [196, 256]), ([204, 0], [256, 256]), ([196, 0], [204, 36]), ([196, 44], [204, 256])];
    nodes.extend(
        (20..).zip(parts).map(|(id, ([y, z], [top, far]))| cuboid(id, [256, y, z], [272, top, far], "dev/grey")),
    );
    nodes.push(start([30, 30, 20]));
    let built = culled(nodes.clone());
    assert_eq!(triangles(built.world()), triangles(build(map(nodes)).world()));
    let leak = &built.problems(Kind::Leak)[0];
    let (named, gap) = leak.split_once("reaches the void through a gap near (").unwrap();
    assert!(named.contains("node 99: info_player_start \"start\" at (30 30 20)"), "{leak}");
    let gap: Vec<f32> = gap.split(')').next().unwrap().split(' ').map(|part| part.parse().unwrap()).collect();
    assert!(Vec3::from_slice(&gap).distance(vec3(264.0, 200.0, 40.0)) < 12.0, "{leak}");

    let node = built.node("leak_path");
    assert!((node.transform.translation * 32.0).distance(Vec3::from_slice(&gap).into()) < 1.0);
    assert_eq!(node.object.get("layers").and_then(Value::as_number).unwrap() as u32 & 0xf_ffff, 0, "no game camera");
    // Each stretch is a tube of four edges, and the last two tubes are the mark.
    let corners = surfaces(node)[0].vertices.iter().map(|vertex| node.transform.transform_point3(vertex.position));
    let corners: Vec<DVec3> = corners.map(|corner| corner.as_dvec3() * 32.0).collect();
    let ends = |tube: &[DVec3]| [0, 1].map(|end| tube.iter().skip(end).step_by(2).sum::<DVec3>() / 4.0);
    let stretches: Vec<[DVec3; 2]> = corners[..corners.len() - 16].chunks(8).map(ends).collect();
    assert!(stretches[0][0].distance(DVec3::new(30.0, 30.0, 20.0)) < 0.01);
    assert!(stretches.windows(2).all(|pair| pair[0][1].distance(pair[1][0]) < 0.01));
    let last = stretches[stretches.len() - 1][1];
    assert!(last.max_element() > 272.0 || last.min_element() < -16.0, "{stretches:?}");
    let walls = surface::drawn(built.world());
    for [from, to] in stretches {
        assert!(walls.iter().all(|wall| wall.hit(from, to - from).is_none_or(|share| share > 1.0)), "{from} {to}");
    }
}

#[test]
fn a_crack_is_no_leak_however_the_room_is_turned() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let turn = DQuat::from_scaled_axis(DVec3::from([(); 3].map(|_| random.f64() * seed.min(3) as f64)));
        for (width, leaks) in [(0.01, 0), (0.125, 0), (0.5, 1), (4.0, 1)] {
            let mut nodes = room(2, 0, "dev/grey");
            nodes[3] = cuboid(5, [-16, 256, -16], [272; 3], "dev/grey");
            for (index, brush) in nodes.iter_mut().enumerate() {
                for vertex in brush["vertices"].as_array_mut().unwrap() {
                    let lift = DVec3::Y * if index == 3 { width } else { 0.0 };
                    *vertex = json!(turn * (serde_json::from_value::<DVec3>(vertex.take()).unwrap() + lift));
                }
            }
            nodes.push(start((turn * DVec3::splat(128.0)).as_ivec3().to_array()));
            let built = culled(nodes);
            assert_eq!(built.problems(Kind::Leak).len(), leaks, "seed {seed}, width {width}");
            assert_eq!(built.root.at("leak_path").iter().count(), leaks);
            // All of the inside stays. The rims of the walls and the roof's overhang may too, but not the backs.
            let area = area(&triangles(built.world()));
            assert!(leaks == 1 || (383.9..384.0 + 64.0).contains(&area), "seed {seed}, width {width}: {area}");
        }
    }
}

#[test]
fn entities_that_the_compilers_exempt_may_be_outside() {
    let leaks = |stray: Json| {
        let built = culled([room(2, 512, "dev/grey"), vec![start([640, 128, 128]), stray]].concat());
        let leaks = built.problems(Kind::Leak);
        assert!(
            leaks.iter().all(|leak| leak.contains("node 50") && leak.contains("is outside the walls")),
            "{leaks:?}"
        );
        assert_eq!(area(&triangles(built.world())), if leaks.is_empty() { 384.0 } else { 864.0 });
        leaks.len()
    };
    let at = |x, classname, keys| leaks(entity(50, classname, [x, 0, 0], keys));
    assert_eq!([at(0, "light", json!({})), at(8, "light", json!({}))], [0, 1]);
    assert_eq!(["1", "0"].map(|flag| at(8, "light", json!({"_nofill": flag}))), [0, 1]);
    assert_eq!(at(8, "info_null", json!({"_lightgrid_hint": "1"})), 0);
    assert_eq!(at(0, "info_player_start", json!({})), 1);
}

#[test]
fn an_entity_out_of_reach_is_at_the_origin_for_the_search_too() {
    let mut nodes = room(2, 512, "dev/grey");
    // The crack under the roof calls for the search by cells, and those would reach as far as the entity.
    nodes[3] = cuboid(5, [496, 256, -16], [784, 272, 272], "dev/grey");
    nodes[3]["vertices"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|at| at[1] = json!(at[1].as_f64().unwrap() + 0.125));
    nodes.push(start([640, 128, 128]));
    let with_lamp = |x: f64| {
        culled(
            [nodes.clone(), vec![with(entity(50, "light", [0; 3], json!({})), json!({"origin": [x, 0, 0]}))]].concat(),
        )
    };
    for far in [2e6, -1e20, 3e38] {
        let built = with_lamp(far);
        assert_eq!((built.problems(Kind::BadValue).len(), built.problems(Kind::Leak).len()), (1, 0), "{far}");
        assert_eq!(triangles(built.world()), triangles(with_lamp(0.0).world()));
    }
}

#[test]
fn kept_faces_that_look_into_the_void_are_counted() {
    let walls = brush_entity(50, "func_geo", json!({"_cull_void_faces": "0"}), room(2, 0, "dev/grey"));
    let built = culled([walls, start([128; 3])]);
    // Five of the six faces of each wall.
    assert_eq!((built.report.counts["triangles"], built.report.counts["void_triangles"]), (72, 60));
}

#[test]
fn with_no_point_entity_nothing_changes() {
    assert_eq!(area(&triangles(culled(room(2, 0, "dev/grey")).world())), 6.0 * (128.0 + 16.0));
}

#[test]
fn a_wall_seals_although_one_of_its_faces_has_a_tool_texture() {
    for (roof, walls) in [("dev/grey", 6.0), ("special/sky", 5.0)] {
        let mut nodes = room(2, 0, roof);
        let top = |face: &&mut Json| {
            let corners = face["indices"].as_array().unwrap().iter().map(|index| index.as_u64().unwrap() as usize);
            corners.map(|index| cube(0)["vertices"][index][1].as_f64()).all(|height| height == Some(32.0))
        };
        nodes[3]["faces"].as_array_mut().unwrap().iter_mut().find(top).unwrap()["material"] = json!("special/trigger");
        let built = culled([nodes, vec![start([128; 3])]].concat());
        assert_eq!((area(&triangles(built.world())), built.report.problems()), (walls * 64.0, &[][..]));
    }
}
