use std::collections::BTreeSet;

use tdm_core::glam::{DVec3, dvec3};
use tdm_core::map::Polyhedron;
use tdm_core::options::Options;
use tdm_core::report::Kind;

use crate::support::*;

const RING: [[f64; 2]; 9] =
    [[1., 0.], [1., 1.], [0., 1.], [-1., 1.], [-1., 0.], [-1., -1.], [0., -1.], [1., -1.], [1., 0.]];

/// A surface around the Z axis through three rings, each a radius and a height.
fn lathe(rings: [(f64, f64); 3]) -> String {
    let lines = RING.map(|[x, y]| rings.map(|(radius, z)| [x * radius, y * radius, z]));
    patch(&lines.each_ref().map(|line| &line[..]))
}

#[test]
fn a_flat_patch_is_two_triangles_with_its_own_uvs() {
    let line = |x| [[x, 0.0, 0.0], [x, 32.0, 0.0], [x, 64.0, 0.0]];
    let map = read(&world(&patch(&[&line(0.0), &line(64.0), &line(128.0)])));
    let shape = shapes(&map)[0];
    assert_eq!(shape.faces.len(), 2);
    for face in &shape.faces {
        assert_eq!(area_vector(shape, &face.indices), dvec3(0.0, 64.0 * 128.0, 0.0));
        let corners = face.indices.iter().map(|&index| shape.vertices[index as usize]);
        let expected: Vec<_> = corners.map(|corner| [corner.z as f32 / 128.0, corner.x as f32 / 64.0]).collect();
        assert_eq!(face.detail.as_ref().unwrap().uvs, expected);
    }
}

#[test]
fn steps_follow_the_curvature_and_seams_close() {
    // A quarter sags by 0.354 of the radius in one step, and by a quarter of that each time the steps double.
    for (radius, sides) in [(4.0, 8), (64.0, 16), (256.0, 32)] {
        let map = read(&world(&lathe([(radius, 0.0), (radius, 50.0), (radius, 100.0)])));
        let shape = shapes(&map)[0];
        assert_eq!((shape.faces.len(), open_edges(shape).len()), (2 * sides, 2 * sides));
        let outward = |indices: &[u32]| area_vector(shape, indices).dot(shape.vertices[indices[0] as usize]) > 0.0;
        assert!(shape.faces.iter().all(|face| outward(&face.indices)));
    }
}

#[test]
fn a_cone_has_no_degenerate_triangles() {
    let map = read(&world(&lathe([(64.0, 0.0), (32.0, 50.0), (0.0, 100.0)])));
    assert_eq!((shapes(&map)[0].faces.len(), shapes(&map)[0].vertices.len()), (16, 17));
}

#[test]
fn neighbours_share_every_vertex_of_their_border() {
    // The second is far more bent. The mirrored one runs along the border the other way.
    let (gentle, flared) =
        (lathe([(10.3, -40.0), (10.3, -20.0), (10.3, 0.0)]), lathe([(300.0, -9.0), (99.0, -5.0), (10.3, 0.0)]));
    let map = read(&world(&(gentle + &flared)));
    let mirrored =
        RING.map(|[x, y]| [(300.0, 9.0), (99.0, 5.0), (10.3, 0.0)].map(|(radius, z)| [x * radius, -y * radius, z]));
    let other = read(&world(&patch(&mirrored.each_ref().map(|line| &line[..]))));
    let border = |shape: &Polyhedron| -> BTreeSet<_> {
        shape
            .vertices
            .iter()
            .filter(|vertex| vertex.y == 0.0)
            .map(|vertex: &DVec3| (*vertex + 0.0).to_array().map(f64::to_bits))
            .collect()
    };
    assert_eq!(border(shapes(&map)[0]).len(), 32);
    assert_eq!(border(shapes(&map)[0]), border(shapes(&map)[1]));
    assert_eq!(border(shapes(&map)[0]), border(shapes(&other)[0]));
}

#[test]
fn unusable_patches_are_reported() {
    let line = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 2.0, 0.0]];
    let flat = patch(&[&line, &line, &line]);
    for bad in [patch(&[&line, &line]), flat.replace("( 3 3 ", "( 99999999999 3 "), flat] {
        let (map, report) = read_with(&world(&bad), &Options::default());
        assert!(shapes(&map).is_empty() && report.has(Kind::BadBrush), "{bad}");
    }
}
