//! The link to Terrain3D, with regions whose heights follow a formula.

use std::io;

use tdm_core::emit::navigation::split_off_triangles;
use tdm_core::host::{Host, Model, Pattern, Region};
use tdm_core::map::Collision;
use tdm_core::options::Bake;
use tdm_core::scene::{Object, Scene};

use crate::baker::light_at;
use crate::project::*;

fn link(id: u64, folder: &str) -> Json {
    json!({"id": id, "type": "terrain3d", "data_directory": folder})
}

fn with_addon() -> Project {
    let resource = |class: &str| format!("[gd_resource type=\"{class}\" format=3]\n[resource]\n");
    Project::default()
        .file("addons/terrain_3d/terrain.gdextension", "")
        .file("land/terrain3d-01_00.res", "")
        .file("land/terrain3d_00_00.res", "")
        .file("land/a.tres", resource("Terrain3DAssets"))
        .file("land/b.tres", resource("Terrain3DMaterial"))
        .file("land/c.tres", resource("Terrain3DMaterial"))
        .file("tree.tscn", "")
}

/// A project as an engine sees it. The ground is `x * z / 8` on vertices 2 m apart, with a hole at (2, 2).
struct Sculpted(Project);

impl Host for Sculpted {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.read(path)
    }

    fn find(&self, folder: &str, pattern: &Pattern) -> Vec<String> {
        self.0.find(folder, pattern)
    }

    fn image_size(&self, path: &str) -> Result<UVec2, String> {
        self.0.image_size(path)
    }

    fn localize(&self, reference: &str) -> Option<String> {
        self.0.localize(reference)
    }

    fn model(&self, _: &str, _: Collision) -> Option<Result<Model, String>> {
        Some(Ok(Model { scripted: true, ..Model::default() }))
    }

    /// It hands back the triangles that it was given.
    fn bake_navigation(&self, obstacles: &Scene) -> Option<Object> {
        let corners = split_off_triangles(obstacles).1.concat();
        Some(Object::new("NavigationMesh").with("vertices", corners).with("polygons", Value::Array(Vec::new())))
    }

    fn terrain3d_region(&self, path: &str) -> Option<Result<Region, String>> {
        let west = if path.contains("-01") { -8.0 } else { 0.0 };
        let places = (0..16_u8).map(|vertex| (west + f32::from(vertex % 4) * 2.0, f32::from(vertex / 4) * 2.0));
        let (heights, holes) = places.map(|(x, z)| (x * z / 8.0, (x, z) == (2.0, 2.0))).unzip();
        Some(Ok(Region { size: 4, spacing: 2.0, heights, holes }))
    }
}

#[test]
fn without_the_addon_there_is_one_warning() {
    let built = build(map([link(2, "res://land"), scatter(3, "woods", &[], [])]));
    assert_eq!(Vec::from_iter(built.report.problems().iter().map(|problem| problem.kind)), [Kind::NoTerrain3d]);
    assert!(built.names("Terrain3D").is_empty());
}

#[test]
fn the_first_link_takes_the_first_material_and_assets() {
    let project = with_addon().json("part.tdm", map([link(2, "res://land")]));
    let built = project.build(map([instance(2, "part.tdm", [0; 3]), link(3, "res://LAND/"), link(4, "res://other")]));
    let terrain = built.root.at("TrenchDotTerrain3D/Terrain3D").unwrap();
    assert_eq!(terrain.id, 3);
    assert_eq!(terrain.object.get("data_directory").and_then(Value::as_text), Some("res://land"));
    assert_eq!(terrain.object.get("assets").and_then(Value::as_path), Some("res://land/a.tres"));
    assert_eq!(terrain.object.get("material").and_then(Value::as_path), Some("res://land/b.tres"));
    assert!(built.problems(Kind::Terrain3dChoice)[0].contains("c.tres"));
    assert_eq!(built.problems(Kind::BadNode).len(), 2);
    assert_eq!(built.report.counts["terrain3d_regions"], 2);
}

#[test]
fn a_folder_that_cannot_be_used_is_named() {
    for (folder, kind) in
        [("res://absent", Kind::MissingFile), ("res://../land", Kind::RefusedPath), ("", Kind::RefusedPath)]
    {
        let built = with_addon().build(map([link(2, folder)]));
        assert!(built.problems(kind)[0].contains(folder) && built.names("Terrain3D").is_empty(), "{folder}");
    }
}

#[test]
fn only_a_set_that_targets_nothing_else_is_seated() {
    const STORED: f32 = 50.0;
    let at = |[x, z]: [f32; 2]| [0.0, x * 32.0, STORED * 32.0, z * 32.0, 0.0, 0.0, 0.0, 1.0].map(f64::from);
    let set = |id, name, targets: &[u64], places: &[[f32; 2]]| {
        with(scatter(id, name, &["res://tree.tscn"], places.iter().copied().map(at)), json!({"targets": targets}))
    };
    let on_ground = [[-7.5, 5.25], [-0.5, 3.0], [1.5, 1.5], [6.0, 6.0], [4.0, 2.5]];
    let off_ground = [[2.5, 3.5], [6.5, 1.0], [-9.0, 1.0], [1.0, -0.5]];
    let nodes = [
        link(2, "res://land"),
        set(3, "seated", &[2], &on_ground),
        set(4, "astray", &[2], &off_ground),
        set(5, "mixed", &[2, 3], &on_ground),
        instance(6, "grove.tdm", [0; 3]),
    ];
    let project = with_addon().json("grove.tdm", map([set(3, "grove", &[2], &on_ground)]));
    let built = Built::of("level.tdm", &Sculpted(project.json("level.tdm", map(nodes))), &Options::default());
    let places =
        |name| Vec::from_iter(built.node(name).children.iter().map(|tree| Vec3::from(tree.transform.translation)));
    assert_eq!(places("seated").len(), 5);
    places("seated").into_iter().for_each(|place| assert_close(place.y, place.x * place.z / 8.0));
    for (name, count) in [("astray", 4), ("mixed", 5), ("grove", 5)] {
        assert_eq!(Vec::from_iter(places(name).iter().map(|place| place.y)), vec![STORED; count], "{name}");
    }
    let warnings = built.problems(Kind::Unseated);
    assert!(warnings.len() == 1 && warnings[0].contains("4 instances of \"astray\""), "{warnings:?}");
}

#[test]
fn navigation_is_baked_from_the_ground_without_its_holes() {
    let options = Options { bake_navigation: true, ..Options::default() };
    let walked = |project: Project| {
        let built =
            Built::of("level.tdm", &Sculpted(project.json("level.tdm", map([link(2, "res://land")]))), &options);
        let mesh = built.node("navigation").object.get("navigation_mesh").and_then(Value::as_object).unwrap();
        let Some(Value::Vector3s(corners)) = mesh.get("vertices") else { panic!("no vertices") };
        (corners.to_vec(), built.problems(Kind::GroundLeftOut).len())
    };
    let (corners, notes) = walked(with_addon());
    // Two regions of 4 x 4 vertices have 7 x 3 quads, and four of those meet at the hole.
    assert_eq!((corners.len(), notes), ((7 * 3 - 4) * 6, 0));
    corners.iter().for_each(|corner| assert_close(corner.y, corner.x * corner.z / 8.0));
    assert!(corners.as_chunks().0.iter().all(|&[a, b, c]| (c - a).cross(b - a).y > 0.0), "clockwise from above");

    // These lie 1,592 m apart, so neither is in the 1,024 m around the origin.
    let (near, notes) = walked(with_addon().file("land/terrain3d-99_00.res", "").file("land/terrain3d_99_00.res", ""));
    assert_eq!((near, notes), (corners, 1));
}

#[test]
fn the_ground_casts_a_baked_shadow_except_through_its_holes() {
    let keys = json!({"environment": "sun_only", "sun_angles": "-90 0", "sun_color": "255 255 255", "sun_energy": "1"});
    let cellar = cuboid(3, [-512, -336, 0], [256, -320, 192], "dev/grey");
    let level = with(map([link(2, "res://land"), cellar]), json!({"properties": keys}));
    let options = Options { bake: Bake::On, ..Options::default() };
    let built = Built::of("level.tdm", &Sculpted(with_addon().json("level.tdm", level)), &options);
    let [under, hole, beside] = [-128.0, 64.0, -384.0].map(|x| light_at(&built, vec3(x, -320.0, 64.0)).x);
    assert!(under < 0.1 && hole > 0.9 && beside > 0.9, "{under} {hole} {beside}");
}
