//! Dropping what faces the void.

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
    // The far wall along X, rebuilt around a hole of 8 by 8 units at y 200, z 40.
    nodes.remove(1);
    let parts = [([0, 0], [196, 256]), ([204, 0], [256, 256]), ([196, 0], [204, 36]), ([196, 44], [204, 256])];
    nodes.extend(
        (20..).zip(parts).map(|(id, ([y, z], [top, far]))| cuboid(id, [256, y, z], [272, top, far], "dev/grey")),
    );
    nodes.push(start([30, 30, 220]));
    let built = culled(nodes.clone());
    assert_eq!(triangles(built.world()), triangles(build(map(nodes)).world()));
    let leak = &built.problems(Kind::Leak)[0];
    let (named, gap) = leak.split_once("reaches the void through a gap near (").unwrap();
    assert!(named.contains("node 99: info_player_start \"start\" at (30 30 220)"), "{leak}");
    let gap: Vec<f32> = gap.split(')').next().unwrap().split(' ').map(|part| part.parse().unwrap()).collect();
    assert!(Vec3::from_slice(&gap).distance(vec3(264.0, 200.0, 40.0)) < 12.0, "{leak}");
}

#[test]
fn with_no_point_entity_nothing_changes() {
    assert_eq!(area(&triangles(culled(room(2, 0, "dev/grey")).world())), 6.0 * (128.0 + 16.0));
}
