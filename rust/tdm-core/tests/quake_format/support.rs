//! Writing small maps and looking into them.

use std::collections::HashSet;

use tdm_core::formats;
use tdm_core::glam::{DVec3, dvec3};
use tdm_core::map::{Entity, Map, Node, NodeKind, Polyhedron};
use tdm_core::options::Options;
use tdm_core::report::{Kind, Report};

/// From the file's axes.
pub fn godot(point: DVec3) -> DVec3 {
    dvec3(point.y, point.z, point.x)
}

/// The three points of a side through `point` that faces along `normal`.
pub fn plane(normal: DVec3, point: DVec3) -> String {
    let (u, v) = normal.normalize().any_orthonormal_pair();
    let (u, v) = if u.cross(v).dot(normal) > 0.0 { (u, v) } else { (v, u) };
    [point + u * 64.0, point, point + v * 64.0].map(|p| format!("( {} {} {} )", p.x, p.y, p.z)).join(" ")
}

/// A cube of 64 units from `x` on, with `top` after the points of its upper side and `rest` after the others'.
pub fn cube_at(x: f64, top: &str, rest: &str) -> String {
    let (low, high) = (dvec3(x, 0.0, 0.0), dvec3(x + 64.0, 64.0, 64.0));
    let others = [(DVec3::X, high), (DVec3::Y, high), (-DVec3::X, low), (-DVec3::Y, low), (-DVec3::Z, low)];
    let others = others.map(|(normal, point)| format!("{} {rest}\n", plane(normal, point))).concat();
    format!("{{\n{} {top}\n{others}}}\n", plane(DVec3::Z, high))
}

pub fn cube(side: &str) -> String {
    cube_at(0.0, side, side)
}

pub fn stone(x: f64) -> String {
    cube_at(x, "stone 0 0 0 1 1", "stone 0 0 0 1 1")
}

/// `keys` is like `origin=1 2 3|light=200`.
pub fn entity(class: &str, keys: &str, shapes: &str) -> String {
    let pairs = keys.split('|').filter_map(|pair| pair.split_once('='));
    let pairs: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{pairs}{shapes}}}\n")
}

pub fn world(shapes: &str) -> String {
    entity("worldspawn", "", shapes)
}

/// A patch whose texture coordinates run from 0 to 1.
pub fn patch(lines: &[&[[f64; 3]]]) -> String {
    let (width, height) = (lines.len(), lines[0].len());
    let mut text = format!("{{\npatchDef2\n{{\nbase/pipe\n( {width} {height} 0 0 0 )\n(\n");
    for (i, line) in lines.iter().enumerate() {
        let uv = |j| format!("{} {}", i as f64 / (width - 1) as f64, j as f64 / (height - 1) as f64);
        let points: String =
            line.iter().enumerate().map(|(j, [x, y, z])| format!("( {x} {y} {z} {} ) ", uv(j))).collect();
        text += &format!("( {points})\n");
    }
    text + ")\n}\n}\n"
}

pub fn read_with(text: &str, options: &Options) -> (Map, Report) {
    let mut report = Report::default();
    (formats::read_with(text.as_bytes(), "level.map", options, &mut report).unwrap(), report)
}

/// A map that has no problems, other than the notes of guesses.
pub fn read(text: &str) -> Map {
    let (map, report) = read_with(text, &Options::default());
    assert!(report.problems().iter().all(|problem| problem.kind == Kind::Guessed), "{:?} in {text}", report.problems());
    map
}

pub fn nodes(map: &Map) -> Vec<&Node> {
    let mut all = Vec::new();
    map.layers.iter().for_each(|layer| layer.walk(&mut |node| all.push(node)));
    all
}

pub fn shapes(map: &Map) -> Vec<&Polyhedron> {
    nodes(map).into_iter().flat_map(Node::polyhedra).collect()
}

pub fn entities(map: &Map) -> Vec<&Entity> {
    nodes(map)
        .into_iter()
        .filter_map(|node| if let NodeKind::Entity(it) = &node.kind { Some(&**it) } else { None })
        .collect()
}

/// Twice its area, along its normal.
pub fn area_vector(shape: &Polyhedron, indices: &[u32]) -> DVec3 {
    let corner = |at: usize| shape.vertices[indices[at] as usize] - shape.vertices[indices[0] as usize];
    (2..indices.len()).map(|last| corner(last - 1).cross(corner(last))).sum()
}

/// The edges that no other face runs back along, or that two faces run along the same way.
pub fn open_edges(shape: &Polyhedron) -> Vec<(u32, u32)> {
    let (mut edges, mut open) = (HashSet::new(), Vec::new());
    for face in &shape.faces {
        let pairs = face.indices.iter().copied().zip(face.indices.iter().copied().cycle().skip(1));
        open.extend(pairs.filter(|&edge| !edges.insert(edge)));
    }
    open.extend(edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from))));
    open
}
