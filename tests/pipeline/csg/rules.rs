//! What hides what, on small cases whose areas are known.

use super::surface::*;
use crate::project::*;

/// A box one metre high and deep, between two X coordinates.
fn block(id: u64, from: i32, to: i32, material: &str) -> Json {
    cuboid(id, [from, 0, 0], [to, 32, 32], material)
}

fn area_of(built: &Built, material: &str) -> f32 {
    area(
        &surfaces(&built.root)
            .into_iter()
            .filter(|surface| surface.name == material)
            .flat_map(Surface::corners)
            .collect::<Vec<_>>(),
    )
}

fn sheet(id: u64, corners: [[i32; 3]; 4]) -> Json {
    json!({"id": id, "type": "mesh", "vertices": corners, "faces": [{"indices": [0, 1, 2, 3], "material": "dev/green"}]})
}

#[test]
fn of_coplanar_faces_the_lowest_id_keeps_the_overlap() {
    for (grey, blue, expected) in [(2, 3, [9.0, 5.0]), (3, 2, [5.0, 9.0])] {
        let built = build(map([block(grey, 0, 64, "dev/grey"), block(blue, 32, 96, "dev/blue")]));
        assert_eq!([area_of(&built, "dev/grey"), area_of(&built, "dev/blue")], expected);
    }
}

#[test]
fn an_open_mesh_covers_a_brush_and_a_brush_covers_a_closed_mesh() {
    let rug = build(map([block(2, 0, 64, "dev/grey"), sheet(9, [[0, 32, 0], [0, 32, 32], [16, 32, 32], [16, 32, 0]])]));
    assert_eq!([area_of(&rug, "dev/grey"), area_of(&rug, "dev/green")], [9.5, 0.5]);
    let crate_mesh =
        build(map([with(block(2, 32, 96, "dev/green"), json!({"type": "mesh"})), block(3, 0, 64, "dev/grey")]));
    assert_eq!([area_of(&crate_mesh, "dev/grey"), area_of(&crate_mesh, "dev/green")], [9.0, 5.0]);
}

#[test]
fn only_what_is_opaque_and_permanent_hides_another_solids_faces() {
    let cover = || cuboid(4, [16, -8, -8], [64, 40, 40], "dev/blue");
    let inside = |class, keys| brush_entity(3, class, keys, [cover()]);
    let cases = [
        (cover(), 3.0),
        (inside("func_detail", json!({})), 3.0),
        (inside("func_detail", json!({"targetname": "a"})), 6.0),
        (inside("func_illusionary", json!({})), 6.0),
        (inside("func_door", json!({})), 6.0),
        (inside("func_unknown", json!({})), 6.0),
        (with_props(cover(), json!({"tdm_opacity": "50"})), 6.0),
        (with_props(cover(), json!({"tdm_cutout": "1"})), 6.0),
        (with_props(cover(), json!({"tdm_liquid": "water"})), 6.0),
        (with_props(cover(), json!({"tdm_role": "hidden"})), 6.0),
        (with_props(cover(), json!({"tdm_role": "caulk"})), 6.0),
        (with_props(cover(), json!({"tdm_levels": "254"})), 6.0),
    ];
    for (index, (cover, expected)) in cases.into_iter().enumerate() {
        assert_eq!(area_of(&build(map([cube(2), cover])), "dev/grey"), expected, "case {index}");
    }
    let glass = "[gd_resource type=\"StandardMaterial3D\"]\n[resource]\ntransparency = 1";
    let built = Project::default().file("textures/dev/blue.tres", glass).build(map([cube(2), cover()]));
    assert_eq!(area_of(&built, "dev/grey"), 6.0);
}

#[test]
fn a_mover_keeps_the_faces_that_the_world_covers_and_loses_its_own_inner_ones() {
    let door = brush_entity(3, "func_door", json!({}), [block(4, 0, 32, "dev/blue"), block(5, 32, 64, "dev/blue")]);
    assert_eq!(area_of(&build(map([cuboid(2, [-64; 3], [128; 3], "dev/grey"), door])), "dev/blue"), 10.0);
}

#[test]
fn touching_brushes_of_one_liquid_or_glass_lose_their_shared_walls() {
    let pair = |first: Json, second: Json| {
        area(&triangles(
            &build(map([
                with_props(block(2, 0, 32, "dev/blue"), first),
                with_props(block(3, 32, 64, "dev/blue"), second),
            ]))
            .root,
        ))
    };
    let (water, lava, glass) =
        (json!({"tdm_liquid": "water"}), json!({"tdm_liquid": "lava"}), json!({"tdm_opacity": "50"}));
    assert_eq!(
        [
            pair(water.clone(), water.clone()),
            pair(glass.clone(), glass.clone()),
            pair(water.clone(), lava),
            pair(water, glass)
        ],
        [10.0, 10.0, 12.0, 12.0]
    );
}

#[test]
fn a_floor_of_many_brushes_merges_by_material_and_its_collision_across_them() {
    let floor = |materials: [&str; 2]| {
        let tile = |index: i32| {
            cuboid(
                index as u64 + 2,
                [index % 10 * 32, 0, index / 10 * 32],
                [index % 10 * 32 + 32, 8, index / 10 * 32 + 32],
                materials[usize::from(index >= 50)],
            )
        };
        let built = build(map((0..100).map(tile)));
        (triangles(built.world()).len(), collision_triangles(built.world()).len())
    };
    assert_eq!(
        [["dev/grey"; 2], ["dev/grey", "dev/blue"], ["dev/grey", "special/clip"]].map(floor),
        [(12, 12), (20, 12), (12, 12)]
    );
}

#[test]
fn paint_and_stored_uvs_survive_a_cut() {
    let mut ramp = sheet(2, [[0, 16, 8], [0, 16, 24], [128, 16, 24], [128, 16, 8]]);
    ramp["faces"][0]["uvs"] = json!([[0, 0], [0, 1], [8, 1], [8, 0]]);
    ramp["faces"][0]["colors"] = json!([[0, 0, 0, 1], [0, 0, 0, 1], [0.8, 0, 0, 1], [0.8, 0, 0, 1]]);
    let built = build(map([ramp, block(3, 32, 64, "dev/grey")]));
    assert_eq!(area_of(&built, "dev/green"), 1.5);
    for vertex in &surfaces(built.world()).iter().find(|surface| surface.name == "dev/green").unwrap().vertices {
        assert_close(vertex.uv.x, vertex.position.x * 2.0);
        assert_close(vertex.color[0].into(), vertex.position.x * 51.0);
    }
}

#[test]
fn a_brush_that_is_not_convex_is_drawn_as_stored_and_hides_nothing() {
    let mut dented = block(2, 0, 32, "dev/blue");
    dented["vertices"][7] = json!([16, 16, 16]);
    let alone = Project::default().options(|options| options.remove_hidden_faces = false).build(map([dented.clone()]));
    let built = build(map([dented, cuboid(3, [28; 3], [30; 3], "dev/grey")]));
    assert_close(area_of(&built, "dev/blue"), area_of(&alone, "dev/blue"));
    assert_close(area_of(&built, "dev/grey"), 6.0 / 256.0);
}

#[test]
fn a_room_added_at_one_end_leaves_the_cells_of_the_others_as_they_were() {
    let meshes = |rooms: i32| {
        let floor =
            |room: i32| cuboid(room as u64 + 2, [room * 700, 0, 0], [room * 700 + 700, 16 + room, 600], "dev/grey");
        let built = Project::default().options(|options| options.chunk_size = 1024.0).build(map((0..rooms).map(floor)));
        let corners = |node: &Node| Some(Vec::from_iter(node.mesh()?.surfaces.iter().flat_map(Surface::corners)));
        Vec::from_iter(built.world().children.iter().filter_map(corners))
    };
    // Seven rooms end at 4900, in the sixth cell along X, which is the first that the eighth room reaches.
    let (before, after) = (meshes(7), meshes(8));
    let untouched =
        Vec::from_iter(before.iter().filter(|mesh| mesh.iter().flatten().all(|corner| corner.x < 4608.0 / 32.0 + 8.0)));
    assert!(untouched.len() >= 4 && before != after);
    assert!(untouched.iter().all(|mesh| after.contains(mesh)));
}

#[test]
fn chunks_split_a_large_floor_share_their_vertices_and_hold_at_most_256_surfaces() {
    let built = Project::default().options(|options| options.chunk_size = 1024.0).build(map([cuboid(
        2,
        [-512, 0, -512],
        [3584, 16, 1536],
        "dev/grey",
    )]));
    let sizes: Vec<Vec3> = built
        .world()
        .children
        .iter()
        .filter(|node| node.mesh().is_some())
        .map(|node| extent(node).1 - extent(node).0)
        .collect();
    assert_eq!((sizes, open_edges(&triangles(built.world()))), (vec![vec3(32.0, 0.5, 32.0); 8], 0));

    let built =
        build(map((0..300).map(|index| block(index as u64 + 2, index * 4, index * 4 + 2, &format!("m{index}")))));
    assert_eq!(
        built.world().walk().filter_map(Node::mesh).map(|mesh| mesh.surfaces.len()).collect::<Vec<_>>(),
        [256, 44]
    );
}

#[test]
fn only_large_opaque_faces_occlude() {
    let glass = with_props(cuboid(3, [0, 0, 64], [128, 128, 72], "dev/blue"), json!({"tdm_opacity": "50"}));
    let built = build(map([cuboid(2, [0; 3], [128, 128, 8], "dev/grey"), glass]));
    let occluder = built.node("occluder").object.get("occluder").and_then(Value::as_object).unwrap();
    let Some(Value::Vector3s(vertices)) = occluder.get("vertices") else { panic!("no vertices") };
    assert!(vertices.len() == 8 && vertices.iter().all(|vertex| vertex.z <= 0.25), "{vertices:?}");
}
