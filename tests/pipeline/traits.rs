//! What the flags of Quake-family faces do to a scene, given here as the `tdm_` face props that carry them.

use crate::project::*;

fn cube_at(id: u64, x: i32, props: Json) -> Json {
    with_props(cuboid(id, [x, 0, 0], [x + 32, 32, 32], "dev/grey"), props)
}

#[test]
fn view_levels_get_nodes_of_their_own_and_leave_collision_alone() {
    let model = entity(5, "misc_particle", [0; 3], json!({"tdm_levels": "2"}));
    let built = build(map([cube(2), cube_at(3, 64, json!({"tdm_levels": "254"})), model]));
    let upper = built.root.at("worldspawn/levels_2345678").unwrap();
    assert_eq!((extent(upper).0.x, upper.object.get("metadata/_td_levels")), (2.0, Some(&254.into())));
    assert_eq!(built.node("misc_particle_5").object.get("metadata/_td_levels"), Some(&2.into()));
    assert!(collision_triangles(upper).is_empty());
    assert_close(area(&collision_triangles(built.world())), 12.0);
}

#[test]
fn clips_get_their_own_layers_and_liquids_an_area() {
    let clip = |id, x, blocks: &str| cube_at(id, x, json!({"tdm_role": "hidden", "tdm_blocks": blocks}));
    let lava = cube_at(4, 128, json!({"tdm_blocks": "none", "tdm_liquid": "lava"}));
    let built = build(map([clip(2, 0, "actors"), clip(3, 64, "shots"), lava]));
    for (name, layer) in [("actor_clip", 0b10), ("weapon_clip", 0b100)] {
        assert_eq!(built.node(name).object.get("collision_layer"), Some(&layer.into()));
        assert_close(area(&collision_triangles(built.node(name))), 6.0);
    }
    assert_eq!((built.names("Area3D"), hulls(built.node("lava"))[0].0), (vec!["lava"], 4));
    assert_close(area(&collision_triangles(built.world())), 12.0);
}

#[test]
fn translucent_and_glowing_faces_get_variants_of_the_material_and_a_lamp() {
    let mut lamp = cube_at(4, 128, json!({}));
    lamp["faces"][0]["props"] = json!({"tdm_glow": "1200"});
    let built = build(map([cube(2), cube_at(3, 64, json!({"tdm_opacity": "33"})), lamp]));
    let property = |name| -> Vec<Option<Value>> {
        surfaces(built.world()).iter().map(|surface| surface.material.as_object().unwrap().get(name).cloned()).collect()
    };
    assert_eq!(property("albedo_color"), [None, Some(Value::Color([1.0, 1.0, 1.0, 0.33])), None]);
    assert_eq!(property("emission_energy_multiplier"), [None, None, Some(2.0.into())]);
    let position = Vec3::from(built.node("glow_0").transform.translation);
    assert_close(position.distance(vec3(4.5, 0.5, 0.5)), 1.0);
}

#[test]
fn phong_shares_normals_across_brushes_within_its_angle() {
    let normals = |keys: Json| {
        let brushes = [cube(3), cuboid(4, [32, 32, 0], [64, 64, 32], "dev/blue")];
        let built = build(map([brush_entity(2, "func_detail", keys, brushes)]));
        let corner = extent(built.node("func_detail_2")).0;
        let vertices = surfaces(&built.root).into_iter().flat_map(|surface| &surface.vertices);
        vertices.filter(|vertex| vertex.position == corner).map(|vertex| vertex.normal.as_normal()).collect::<Vec<_>>()
    };
    assert!(normals(json!({"_phong": "1"})).iter().all(|normal| normal.min_element() < -0.999));
    let smoothed = normals(json!({"_phong": "1", "_phong_angle": "90"}));
    assert_eq!(smoothed.len(), 3);
    smoothed.into_iter().for_each(|normal| assert_near(normal, Vec3::NEG_ONE.normalize()));
}

#[test]
fn a_misc_model_is_the_projects_model_of_that_name_or_else_a_marker() {
    let model = |id, path: &str| entity(id, "misc_model", [0; 3], json!({"model": path}));
    let project = Project::default().file("models/objects/Barrel.glb", "");
    let built =
        project.build(map([model(2, "models/objects/barrel.md2"), model(3, "models/gone.md2"), model(4, "../x")]));
    assert_eq!(
        built.root.at("Default/misc_model_2/model").unwrap().instance.as_deref(),
        Some("res://models/objects/Barrel.glb")
    );
    let marker = built.node("misc_model_3");
    assert_eq!((marker.children.len(), key(marker, "model")), (0, "models/gone.md2"));
    assert_eq!(built.problems(Kind::MissingModel).len(), 1);
}
