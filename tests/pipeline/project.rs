//! A project in memory, and ways to look at the scenes built from it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

pub use serde_json::{Value as Json, json};
use tdm_core::definitions::Definition;
pub use tdm_core::glam::{Affine3A, UVec2, Vec3, vec2, vec3};
use tdm_core::host::{Host, Listings, Pattern};
pub use tdm_core::options::{Options, WorldCollision};
pub use tdm_core::report::{Kind, Place, Report};
pub use tdm_core::scene::{Node, Surface, Value};
pub use xtask::maps::*;

#[derive(Default)]
pub struct Project {
    pub files: BTreeMap<String, Vec<u8>>,
    pub definitions: BTreeMap<String, Definition>,
    pub options: Options,
    pub reads: RefCell<Vec<String>>,
}

impl Project {
    pub fn file(mut self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.files.insert(format!("res://{path}"), content.as_ref().to_vec());
        self
    }

    pub fn json(self, path: &str, content: Json) -> Self {
        self.file(path, content.to_string())
    }

    /// An image is its size as text.
    pub fn image(self, path: &str, width: u32, height: u32) -> Self {
        self.file(path, format!("{width} {height}"))
    }

    /// A script in the entity folder that the engine would report as this.
    pub fn define(mut self, classname: &str, definition: Definition) -> Self {
        self.definitions.insert(format!("res://entities/{classname}.gd"), definition);
        self.file(&format!("entities/{classname}.gd"), "")
    }

    pub fn options(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn build(self, map: Json) -> Built {
        self.json("level.tdm", map).build_file("level.tdm")
    }

    pub fn build_file(&self, path: &str) -> Built {
        Built::of(path, self, &self.options)
    }
}

impl Host for Project {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.reads.borrow_mut().push(path.into());
        self.files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn find(&self, folder: &str, pattern: &Pattern) -> Vec<String> {
        let folder = tdm_core::host::paths::child(folder, "");
        let mut names: Vec<String> = self
            .files
            .keys()
            .filter_map(|path| Some(path.strip_prefix(&folder)?.split_inclusive('/').next()?.into()))
            .collect();
        names.dedup();
        Listings::default().find(&folder, pattern, || names)
    }

    fn image_size(&self, path: &str) -> Result<UVec2, String> {
        let text = String::from_utf8_lossy(self.files.get(path).ok_or("absent")?);
        let (width, height) = text.split_once(' ').ok_or("no image")?;
        Ok(UVec2::new(width.parse().unwrap(), height.parse().unwrap()))
    }

    fn localize(&self, reference: &str) -> Option<String> {
        reference.strip_prefix("/game/").map(|inside| format!("res://{inside}"))
    }

    fn definition(&self, path: &str) -> Result<Definition, String> {
        Ok(self.definitions.get(path).cloned().unwrap_or_else(|| tdm_core::definitions::without_engine(path)))
    }
}

pub fn build(map: Json) -> Built {
    Project::default().build(map)
}

pub fn read_map(file: &str, bytes: &[u8]) -> tdm_core::map::Map {
    tdm_core::formats::read(bytes, file, &mut Report::default()).unwrap()
}

pub struct Built {
    pub root: Node,
    pub report: Report,
}

impl Built {
    pub fn of(path: &str, host: &dyn Host, options: &Options) -> Self {
        let built = tdm_core::pipeline::build_file(&format!("res://{path}"), host, options);
        let root = built.scene.unwrap_or_else(|| panic!("no scene: {:?}", built.report.problems())).root;
        let built = Built { root, report: built.report };
        built.validate();
        built
    }

    /// What must hold for every scene.
    fn validate(&self) {
        for node in self.root.walk() {
            let mut names: Vec<_> = node.children.iter().map(|child| &child.name).collect();
            names.sort();
            assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{names:?} repeat");
            assert!(node.transform.is_finite() && !node.name.is_empty());
            for surface in node.mesh().iter().flat_map(|mesh| &mesh.surfaces) {
                assert!(!surface.triangles.is_empty());
                assert!(surface.corners().flatten().all(Vec3::is_finite));
                assert!(surface.vertices.iter().all(|vertex| vertex.uv.is_finite() && vertex.uv2.is_finite()));
            }
        }
    }

    pub fn node(&self, name: &str) -> &Node {
        let names = || self.root.walk().map(|node| &node.name).collect::<Vec<_>>();
        self.root.walk().find(|node| node.name == name).unwrap_or_else(|| panic!("no {name} in {:?}", names()))
    }

    pub fn world(&self) -> &Node {
        self.node("worldspawn")
    }

    /// The names of the nodes of one engine class, in tree order.
    pub fn names(&self, class: &str) -> Vec<&str> {
        self.root.walk().filter(|node| node.object.class == class).map(|node| node.name.as_str()).collect()
    }

    pub fn problems(&self, kind: Kind) -> Vec<String> {
        self.report.problems().iter().filter(|problem| problem.kind == kind).map(ToString::to_string).collect()
    }
}

pub fn surfaces(node: &Node) -> Vec<&Surface> {
    node.walk().filter_map(Node::mesh).flat_map(|mesh| &mesh.surfaces).collect()
}

/// The drawn triangles below a node, in the space of the body they belong to.
pub fn triangles(node: &Node) -> Vec<[Vec3; 3]> {
    surfaces(node).into_iter().flat_map(Surface::corners).collect()
}

pub fn area(triangles: &[[Vec3; 3]]) -> f32 {
    triangles.iter().map(|&[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0).sum::<f64>() as f32
}

pub fn extent(node: &Node) -> (Vec3, Vec3) {
    let corners = triangles(node).into_iter().flatten();
    corners.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), corner| (min.min(corner), max.max(corner)))
}

/// The id and the points of each collision shape of one class below a node.
pub fn shapes<'a>(node: &'a Node, class: &str) -> Vec<(u64, &'a [Vec3])> {
    let points = |node: &'a Node| {
        let shape = node.object.get("shape")?.as_object().filter(|shape| shape.class == class)?;
        let Value::Vector3s(points) = shape.get("points").or(shape.get("data"))? else { return None };
        Some((node.id, &points[..]))
    };
    node.walk().filter_map(points).collect()
}

pub fn hulls(node: &Node) -> Vec<(u64, &[Vec3])> {
    shapes(node, "ConvexPolygonShape3D")
}

/// The colliding surface, without the copy that follows each triangle of a level floor.
pub fn collision_triangles(node: &Node) -> Vec<[Vec3; 3]> {
    let shapes = shapes(node, "ConcavePolygonShape3D");
    let stored: Vec<[Vec3; 3]> = shapes.iter().flat_map(|(_, points)| points.as_chunks().0).copied().collect();
    stored.chunk_by(|a, b| a == b).flat_map(|run| run.iter().step_by(2)).copied().collect()
}

pub fn key<'a>(node: &'a Node, key: &str) -> &'a str {
    node.object.get("metadata/_td_properties").and_then(|keys| keys.get(key)?.as_text()).unwrap_or("(absent)")
}

pub fn forward(node: &Node) -> Vec3 {
    node.transform.transform_vector3(Vec3::NEG_Z)
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 1e-3), "{actual} is not {expected}");
}

#[track_caller]
pub fn assert_close(actual: f32, expected: f32) {
    assert!((actual - expected).abs() <= 1e-4 * expected.abs().max(1.0), "{actual} is not {expected}");
}

/// A one-metre cube at the origin.
pub fn cube(id: u64) -> Json {
    cuboid(id, [0; 3], [32; 3], "dev/grey")
}

/// A brush with the same `props` on each face.
pub fn with_props(mut brush: Json, props: Json) -> Json {
    brush["faces"].as_array_mut().unwrap().iter_mut().for_each(|face| face["props"] = props.clone());
    brush
}

pub fn light(id: u64, keys: Json) -> Json {
    entity(id, "light", [0; 3], keys)
}

pub fn brush_entity(id: u64, classname: &str, keys: Json, children: impl IntoIterator<Item = Json>) -> Json {
    with(entity(id, classname, [0; 3], keys), json!({"children": Vec::from_iter(children)}))
}

pub fn flat_terrain(id: u64) -> Json {
    json!({"id": id, "type": "terrain", "origin": [0, 0, 0], "resolution": [3, 2], "cell_size": 32,
        "heights": "A".repeat(32), "layers": [{"material": "dev/green"}]})
}
