//! Which material a name stands for, and at what size.

use tdm_core::scene::Object;

use crate::project::*;

/// The material of a one-metre cube, and how many map units one repeat covers along U.
fn resolve(project: Project, name: &str) -> (Value, f32, Built) {
    let built = project.build(map([cuboid(2, [0; 3], [32; 3], name)]));
    let surface = surfaces(built.world())[0];
    assert_eq!(surface.name, name);
    let widest = surface.vertices.iter().map(|vertex| vertex.uv.x.abs()).fold(0.0, f32::max);
    (surface.material.clone(), 32.0 / widest, built)
}

fn texture<'a>(material: &'a Value, slot: &str) -> Option<&'a str> {
    material.as_object()?.get(slot)?.as_path()
}

fn tres(body: &str) -> String {
    format!(
        "[gd_resource type=\"StandardMaterial3D\" format=3]\n\n[ext_resource type=\"Texture2D\" path=\"res://art/a.png\" id=\"1_x\"]\n\n[resource]\n{body}"
    )
}

#[test]
fn the_projects_material_wins_and_its_size_comes_from_the_first_that_gives_one() {
    let albedo = "albedo_texture = ExtResource(\"1_x\")\n";
    for (body, size) in [
        (format!("{albedo}metadata/texture_size = Vector2i(8, 8)"), 8.0),
        (albedo.into(), 256.0),
        (String::new(), 16.0),
    ] {
        let project = Project::default().image("art/a.png", 256, 256).image("textures/base/wall.png", 16, 16);
        let (material, found, _) =
            resolve(project.file("textures/base/Wall.tres", tres(&body).replace('\n', "\r\n")), "BASE/wall");
        assert_eq!((material.as_path(), found), (Some("res://textures/base/Wall.tres"), size));
    }
}

#[test]
fn an_image_takes_its_siblings_also_from_a_folder_of_its_name() {
    for prefix in ["textures/Rock", "textures/rock/rock"] {
        let project = ["_albedo.JPG", "_Normal.png", "_metallic.png"]
            .iter()
            .fold(Project::default(), |project, end| project.image(&format!("{prefix}{end}"), 128, 4));
        let (material, size, _) = resolve(project, "rock");
        assert_eq!((texture(&material, "normal_texture"), size), (Some(&*format!("res://{prefix}_Normal.png")), 128.0));
        let switches = ["normal_enabled", "metallic", "emission_enabled"]
            .map(|name| material.as_object().unwrap().get(name).cloned());
        assert_eq!(switches, [Some(true.into()), Some(1.0.into()), None]);
    }
}

#[test]
fn generated_materials_copy_the_default_material() {
    let shader = "shader_type spatial;\nuniform sampler2D bump_normal;\nuniform sampler2D base_albedo : source_color;";
    let template = format!(
        "[gd_resource type=\"ShaderMaterial\"]\n[sub_resource type=\"Shader\" id=\"s\"]\ncode = \"{shader}\"\n\
         [resource]\nshader = SubResource(\"s\")\nshader_parameter/tint = Color(1, 0.5, 0, 1)"
    );
    let project = Project::default().file("base.tres", template).image("textures/a.png", 8, 8).image(
        "textures/a_normal.png",
        8,
        8,
    );
    let (material, ..) = resolve(project.options(|options| options.default_material = "res://base.tres".into()), "a");
    assert_eq!(texture(&material, "shader_parameter/base_albedo"), Some("res://textures/a.png"));
    assert_eq!(texture(&material, "shader_parameter/bump_normal"), Some("res://textures/a_normal.png"));
    let copy = material.as_object().unwrap();
    assert_eq!(copy.get("shader_parameter/tint"), Some(&Value::Color([1.0, 0.5, 0.0, 1.0])));
    assert_eq!(copy.get("shader").unwrap().as_object(), Some(&Object::new("Shader").with("code", shader)));
}

#[test]
fn a_missing_material_warns_once_however_it_is_spelled() {
    let built = build(map([cuboid(2, [0; 3], [8; 3], "gone"), cuboid(3, [64; 3], [72; 3], "GONE")]));
    assert_eq!((built.problems(Kind::MissingMaterial).len(), surfaces(built.world()).len()), (1, 1));
}

#[test]
fn an_unusable_file_is_named_and_never_referred_to() {
    let (material, _, built) = resolve(Project::default().file("textures/a.png", "lfs"), "a");
    assert!(
        texture(&material, "albedo_texture").is_none()
            && built.problems(Kind::BadImage)[0].starts_with("res://textures/a.png")
    );
    let (material, _, built) =
        resolve(Project::default().file("textures/a.tres", "[gd_resource type=\"Curve\"]\n[resource]"), "a");
    assert!(material.as_path().is_none() && built.problems(Kind::BadMaterial)[0].contains("it is a Curve"));
}

#[test]
fn a_name_cannot_leave_the_texture_folder() {
    let (material, ..) =
        resolve(Project::default().file("secret.tres", tres("")).image("textures/a.png", 8, 8), "../secret");
    assert!(material.as_path().is_none());
}

#[test]
fn a_set_can_be_named_after_its_albedo() {
    let project = Project::default().image("textures/wall_albedo.png", 8, 8).image("textures/wall_normal.png", 8, 8);
    let built = project.build(map([cuboid(2, [0; 3], [32; 3], "Wall_Albedo")]));
    let material = surfaces(built.world())[0].material.as_object().unwrap();
    assert_eq!(material.get("normal_texture").and_then(Value::as_path), Some("res://textures/wall_normal.png"));
}
