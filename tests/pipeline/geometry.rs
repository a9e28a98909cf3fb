//! Brushes, displacements, meshes, terrain and their collision.

use crate::project::*;

fn mesh(vertices: Json, faces: &[&[u32]]) -> Json {
    let faces: Vec<Json> = faces.iter().map(|indices| json!({"indices": indices, "material": "dev/grey"})).collect();
    json!({"id": 2, "type": "mesh", "vertices": vertices, "faces": faces})
}

fn floor_polygon(points: &[[i32; 2]]) -> Json {
    mesh(points.iter().map(|[x, y]| json!([x * 32, 0, -y * 32])).collect(), &[&Vec::from_iter(0..points.len() as u32)])
}

fn retextured(mut brush: Json, face: usize, material: &str) -> Json {
    brush["faces"][face]["material"] = material.into();
    brush
}

#[test]
fn faces_are_clockwise_with_outward_normals_and_tangents_along_the_texture() {
    let built = build(map([cube(2)]));
    let surface = surfaces(built.world())[0];
    assert_eq!((surface.vertices.len(), surface.triangles.len()), (24, 12));
    for triangle in &surface.triangles {
        let [a, b, c] = triangle.map(|index| surface.vertices[index as usize]);
        let (ab, ac, uv_ab, uv_ac) = (b.position - a.position, c.position - a.position, b.uv - a.uv, c.uv - a.uv);
        let normal = ac.cross(ab).normalize();
        assert!(normal.dot(a.position - 0.5) > 0.0);
        assert_near(a.normal.as_normal(), normal);
        let (tangent, sign) = a.tangent.as_tangent();
        assert_near(tangent, ((ab * uv_ac.y - ac * uv_ab.y) / uv_ab.perp_dot(uv_ac)).normalize());
        // Godot's binormal points up the image, against V.
        assert_near(normal.cross(tangent) * -sign, ((ac * uv_ab.x - ab * uv_ac.x) / uv_ab.perp_dot(uv_ac)).normalize());
    }
}

#[test]
fn uvs_follow_scale_offset_size_and_world_projection() {
    let mut floor = floor_polygon(&[[0, 0], [1, 0], [1, 2]]);
    floor["faces"][0]["uv"] = json!({"u_axis": [0, 0, 1], "v_axis": [1, 0, 0], "offset": [8, 4], "scale": [-2, 0]});
    let uv = |textures: Json| {
        let built = build(with(map([floor.clone()]), json!({"textures": textures})));
        surfaces(built.world())[0].vertices.iter().find(|vertex| vertex.position == vec3(1.0, 0.0, -2.0)).unwrap().uv
    };
    assert_eq!(uv(json!({})), vec2(40.0 / 64.0, 36.0 / 64.0));
    assert_eq!(uv(json!({"DEV/grey": {"size": [10, 18]}})), vec2(4.0, 2.0));
    assert_eq!(uv(json!({"dev/grey": {"projection": "world"}})), vec2(0.5, -1.0));
}

#[test]
fn mesh_faces_split_as_in_the_editor() {
    let split = |points: &[[i32; 2]]| -> Vec<[usize; 3]> {
        let index = |corner: Vec3| points.iter().position(|&[x, y]| corner == vec3(x as f32, 0.0, -y as f32)).unwrap();
        triangles(build(map([floor_polygon(points)])).world())
            .into_iter()
            .map(|[a, b, c]| [a, c, b].map(index))
            .collect()
    };
    assert_eq!(split(&[[0, 0], [1, 0], [1, 1], [0, 1]]), [[0, 1, 2], [0, 2, 3]]);
    assert_eq!(split(&[[0, 0], [2, 0], [3, 1], [1, 1]]), [[0, 1, 3], [1, 2, 3]]);
    assert_eq!(split(&[[0, 0], [2, 0], [3, 2], [1, 3], [-1, 2]]), [[4, 0, 1], [4, 1, 2], [2, 3, 4]]);
}

#[test]
fn a_concave_face_keeps_its_area() {
    let comb = [[0, 0], [5, 0], [5, 3], [4, 3], [4, 1], [3, 1], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    assert_close(area(&triangles(build(map([floor_polygon(&comb)])).world())), 15.0 - 4.0);
}

#[test]
fn smoothing_weighs_faces_by_area_within_the_angle() {
    let vertices = json!([[0, 0, 0], [0, 0, -32], [-64, 0, -32], [-64, 0, 0], [0, -32, 0], [0, -32, -32]]);
    let fold = mesh(vertices, &[&[0, 1, 2, 3], &[1, 0, 4, 5]]);
    let normals_at_fold = |angle: u32| -> Vec<Vec3> {
        let built = build(map([with(fold.clone(), json!({"smooth_angle": angle}))]));
        let at_fold = surfaces(built.world())[0].vertices.iter().filter(|vertex| vertex.position == Vec3::ZERO);
        at_fold.map(|vertex| vertex.normal.as_normal()).collect()
    };
    normals_at_fold(90).into_iter().for_each(|normal| assert_near(normal, vec3(1.0, 2.0, 0.0).normalize()));
    assert_near(normals_at_fold(89).into_iter().sum(), vec3(1.0, 1.0, 0.0));
}

#[test]
fn stored_uvs_and_colours_are_used_when_there_is_one_for_each_corner() {
    let mut floor = floor_polygon(&[[0, 0], [1, 0], [0, 1]]);
    floor["faces"][0]["uvs"] = json!([[5, 5], [5, 6], [7, 5]]);
    floor["faces"][0]["colors"] = json!([[1, 0, 0, 1], [0, 1, 0, 0.2], [0, 0, 1, 0]]);
    let second = |floor: &Json| surfaces(build(map([floor.clone()])).world())[0].vertices[1];
    assert_eq!((second(&floor).uv, second(&floor).color), (vec2(5.0, 6.0), [0, 255, 0, 51]));
    assert_near(second(&floor).tangent.as_tangent().0, Vec3::NEG_Z);
    floor["faces"][0]["uvs"] = json!([[5, 5]]);
    floor["faces"][0]["colors"] = json!([[1, 0, 0, 1]]);
    assert_eq!((second(&floor).uv, second(&floor).color), (vec2(0.5, 0.0), [255, 255, 255, 0]));
}

#[test]
fn a_displaced_brush_draws_and_collides_as_its_grid_alone() {
    let mut brush = cube(2);
    brush["faces"][0]["disp"] = json!({"power": 1, "heights": [0, 0, 0, 0, 16, 0, 0, 0, 0]});
    let built = Project::default()
        .options(|options| options.world_collision = WorldCollision::Convex)
        .build(map([brush.clone()]));
    // A pyramid half a metre high on a square metre.
    assert_close(area(&triangles(built.world())), 2f32.sqrt());
    assert_eq!((collision_triangles(built.world()).len(), hulls(built.world()).len()), (8, 0));
    brush["faces"][0]["disp"]["power"] = 2.into();
    let flat = build(map([brush]));
    assert_close(area(&triangles(flat.world())), 6.0);
    assert_eq!(flat.problems(Kind::BadFace).len(), 1);
}

#[test]
fn cut_pieces_replace_the_brush_and_the_cutter_is_not_built() {
    let pieces =
        json!({"cut": [cuboid(0, [0; 3], [8, 32, 32], "dev/grey"), cuboid(0, [24, 0, 0], [32; 3], "dev/grey")]});
    let cutter = brush_entity(4, "func_cutter", json!({}), [cube(5)]);
    let built = build(map([with(cube(2), pieces), with(cube(3), json!({"cut": []})), cutter]));
    assert_close(area(&triangles(&built.root)), 2.0 * 3.0);
}

#[test]
fn a_bad_brush_costs_only_itself_and_a_bad_mesh_face_only_that_face() {
    let mut bad_index = cube(3);
    bad_index["faces"][2]["indices"][0] = 8.into();
    let mut far = cube(4);
    far["vertices"][0][0] = 1e30.into();
    let sheet = mesh(json!([[0, 64, 0], [0, 64, 32], [32, 64, 0]]), &[&[0, 1, 2], &[0, 1, 9], &[0, 1]]);
    let built = build(map([sheet, bad_index, far, cuboid(5, [0; 3], [32, 0, 32], "dev/grey"), cube(6)]));
    assert_close(area(&triangles(built.world())), 6.5);
    let places: Vec<_> = built.report.problems().iter().map(|problem| (problem.kind, problem.id.unwrap())).collect();
    assert_eq!(
        places,
        [(Kind::BadFace, 2), (Kind::BadFace, 2), (Kind::BadBrush, 3), (Kind::BadBrush, 4), (Kind::BadBrush, 5)]
    );
}

#[test]
fn tool_textures_are_not_drawn_and_collide_by_their_kind() {
    for (material, collides) in [
        ("special/clip", true),
        ("TOOLS/any", true),
        ("outdoor/Sky", true),
        ("common/caulk", true),
        ("x/hint", false),
        ("special/skip", false),
    ] {
        let built = build(map([retextured(cube(2), 0, material)]));
        assert_close(area(&triangles(built.world())), 5.0);
        assert_close(area(&collision_triangles(built.world())), if collides { 6.0 } else { 5.0 });
        assert!(built.report.problems().is_empty());
    }
}

#[test]
fn an_origin_brush_sets_the_pivot_and_is_neither_drawn_nor_solid() {
    let hinge = cuboid(4, [-8, 0, -8], [8, 64, 8], "special/origin");
    let built = build(map([brush_entity(2, "func_door", json!({}), [cube(3), hinge])]));
    let door = built.node("func_door_2");
    assert_eq!(Vec3::from(door.transform.translation), Vec3::Y);
    assert_eq!((extent(door), hulls(door).len()), ((Vec3::NEG_Y, vec3(1.0, 0.0, 1.0)), 1));
}

#[test]
fn the_collision_keys_choose_shapes_and_layers() {
    let body = |class: &str, keys: Json| {
        let brushes = [cube(3), cuboid(4, [64, 0, 0], [96, 32, 32], "dev/grey")];
        let built = build(map([brush_entity(2, class, with(keys, json!({"targetname": "e"})), brushes)]));
        (built.node("e").clone(), built.problems(Kind::BadValue).len())
    };
    let shapes = |class, mode: &str| {
        let (node, warnings) = body(class, json!({"collision": mode}));
        (hulls(&node).iter().map(|hull| hull.0).collect::<Vec<_>>(), collision_triangles(&node).len(), warnings)
    };
    assert_eq!(shapes("func_detail", "default"), (vec![], 24, 0));
    assert_eq!(shapes("func_detail", "Convex"), (vec![3, 4], 0, 0));
    assert_eq!(shapes("func_detail", "box"), (vec![2], 0, 0));
    assert_eq!(shapes("func_detail", "none"), (vec![], 0, 0));
    assert_eq!(shapes("func_detail", "round"), (vec![], 24, 1));
    assert_eq!(shapes("trigger_x", "trimesh"), (vec![3, 4], 0, 1));
    assert_eq!(shapes("func_illusionary", "box"), (vec![], 0, 1));
    let (node, _) = body("func_detail", json!({"collision_layer": "1, 3 32", "collision_mask": "none"}));
    assert_eq!(
        ["collision_layer", "collision_mask"].map(|name| node.object.get(name)),
        [Some(&Value::Int(0x8000_0005)), Some(&0.into())]
    );
}

#[test]
fn terrain_is_chunked_with_holes_and_its_diagonals_alternate_across_chunks() {
    let terrain = with(
        flat_terrain(2),
        json!({"resolution": [4, 2], "heights": "A".repeat(43) + "=", "holes": "AAAB", "chunk_cells": 1}),
    );
    let built = build(map([terrain]));
    assert_eq!(built.names("MeshInstance3D"), ["chunk_0_0", "chunk_1_0"]);
    assert_eq!(triangles(&built.root), collision_triangles(&built.root));
    let has_edge =
        |a: Vec3, b: Vec3| triangles(&built.root).iter().any(|corners| corners.contains(&a) && corners.contains(&b));
    assert!(has_edge(Vec3::ZERO, vec3(1.0, 0.0, 1.0)) && has_edge(vec3(1.0, 0.0, 1.0), vec3(2.0, 0.0, 0.0)));
    assert!(triangles(&built.root).iter().all(|&[a, b, c]| (c - a).cross(b - a).y > 0.0));
}

#[test]
fn the_scene_is_the_same_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(1);
    let level = map((2..900).map(|id| {
        let min = [(); 3].map(|_| random.i32(-400..400));
        cuboid(
            id,
            min,
            min.map(|part| part + random.i32(1..128)),
            ["dev/grey", "dev/blue", "special/clip"][id as usize % 3],
        )
    }));
    let bytes = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| tdm_core::scene::Scene { root: build(level.clone()).root }.to_scn())
    };
    assert!(bytes(1) == bytes(5));
}
