//! The materials of painted, blended and decal faces.

use crate::project::*;

fn tres(body: &str) -> String {
    format!("[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\n{body}\n")
}

fn painted(material: &str) -> Json {
    let mut brush = cuboid(2, [0; 3], [32; 3], material);
    brush["faces"][2]["colors"] = json!([[1, 0, 0, 1], [1, 1, 1, 0], [1, 1, 1, 0], [1, 1, 1, 0]]);
    brush
}

fn sheet(material: &str) -> Json {
    let face = json!({"indices": [0, 1, 2], "material": material});
    json!({"id": 2, "type": "mesh", "decal": true, "vertices": [[0, 0, 0], [32, 0, 0], [0, 16, 0]], "faces": [face]})
}

fn property<'a>(surface: &'a Surface, name: &str) -> Option<&'a Value> {
    surface.material.as_object()?.get(name)
}

#[test]
fn only_a_material_with_a_painted_face_gets_a_variant() {
    let project = Project::default().file("textures/wall.tres", tres("")).file("textures/floor.tres", tres(""));
    let built = project.build(map([painted("wall"), cuboid(3, [64; 3], [96; 3], "floor")]));
    let [variant, plain] = surfaces(built.world())[..] else { panic!("not two surfaces") };
    assert_eq!((plain.material.as_path(), plain.has_colors), (Some("res://textures/floor.tres"), false));
    assert_eq!((property(variant, "vertex_color_use_as_albedo"), variant.triangles.len()), (Some(&true.into()), 12));
}

#[test]
fn a_transparent_material_that_asks_for_paint_is_kept_and_does_not_vanish() {
    let glass = tres("transparency = 1\nvertex_color_use_as_albedo = true");
    let built = Project::default().file("textures/glass.tres", glass).build(map([painted("glass")]));
    let [surface] = surfaces(built.world())[..] else { panic!("not one surface") };
    assert_eq!(surface.material.as_path(), Some("res://textures/glass.tres"));
    assert!(surface.has_colors && surface.vertices.iter().all(|vertex| vertex.color[3] == 255));
}

#[test]
fn the_second_material_repeats_by_its_own_size_in_the_map() {
    let brush = with_props(cuboid(2, [0; 3], [32; 3], "a"), json!({"blend_material": "B", "blend_uv_scale": "3"}));
    let project = Project::default().image("textures/a.png", 64, 32).image("textures/b.png", 8, 8);
    let built = project.build(with(map([brush]), json!({"textures": {"b": {"size": [16, 128]}}})));
    let [surface] = surfaces(built.world())[..] else { panic!("not one surface") };
    assert_eq!(property(surface, "shader_parameter/second_uv"), Some(&Value::Vector4([12.0, 0.75, 0.0, 0.0])));
}

#[test]
fn faulty_blend_props_are_reported_and_blends_share_their_shader() {
    let blend =
        |id: u64, props| with_props(cuboid(id, [id as i32 * 64, 0, 0], [id as i32 * 64 + 32, 32, 32], ""), props);
    let built = build(map([
        blend(2, json!({"blend_material": "absent"})),
        blend(3, json!({"blend_material": "dev/blue", "blend_uv_scale": "0", "blend_detile": "much"})),
        blend(4, json!({"blend_material": " "})),
    ]));
    assert_eq!([Kind::MissingMaterial, Kind::BadValue].map(|kind| built.problems(kind).len()), [1, 2]);
    let shaders = surfaces(built.world()).into_iter().filter_map(|surface| property(surface, "shader")?.as_resource());
    let [first, second] = Vec::from_iter(shaders)[..] else { panic!("not two blends") };
    assert!(std::ptr::eq(first, second));
}

#[test]
fn a_decal_with_features_that_the_shader_lacks_keeps_them() {
    let built = Project::default().file("textures/d.tres", tres("uv1_triplanar = true")).build(map([sheet("d")]));
    for name in ["uv1_triplanar", "use_z_clip_scale"] {
        assert_eq!(property(surfaces(built.world())[0], name), Some(&true.into()));
    }
}

#[test]
fn decals_follow_the_maps_projection_and_size() {
    let textures = json!({"textures": {"dev/blue": {"size": [16, 4], "projection": "world"}}});
    let projected = entity(3, "infodecal", [0; 3], json!({"material": "dev/blue"}));
    let built = build(with(map([sheet("dev/blue"), projected]), textures));
    for vertex in &surfaces(built.world())[0].vertices {
        assert_eq!(vertex.uv, vec2(vertex.position.x * 2.0, vertex.position.y * -8.0));
    }
    assert_eq!(built.node("infodecal_3").object.get("size"), Some(&vec3(0.5, 1.0, 0.125).into()));
}
