//! The constrained Delaunay triangulation of a boundary with holes or many corners.

use glam::DVec2;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::triangulate::TriangleList;
use crate::cancel;
use crate::geom::Bvh;

/// Loading all points at once is quickest, but takes quadratic time where they lie in a long row.
const MOST_POINTS_AT_ONCE: usize = 1024;

type Mesh = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// The triangles to the left of `edges`. None if any of those cross, touch or run the wrong way.
pub fn inside(points: &[DVec2], edges: &[[u32; 2]]) -> Option<TriangleList> {
    let (mesh, order) =
        if points.len() <= MOST_POINTS_AT_ONCE { at_once(points, edges) } else { in_rounds(points, edges) }?;
    let handles = handles(&order);
    let find = |edge: &[u32; 2]| {
        let [from, to] = edge.map(|vertex| handles[vertex as usize]);
        mesh.get_edge_from_neighbors(from, to).filter(|edge| edge.is_constraint_edge())
    };
    let borders: Vec<_> = edges.iter().map(find).collect::<Option<_>>()?;
    let (mut inside, mut triangles) = (vec![false; mesh.num_all_faces()], TriangleList::with_capacity(edges.len()));
    let mut pending: Vec<_> = borders.iter().map(|edge| edge.face()).collect();
    let mut border_count = 0;
    while let Some(face) = pending.pop() {
        let face = face.as_inner()?;
        if !std::mem::replace(&mut inside[face.index()], true) {
            triangles.push(face.vertices().map(|vertex| order[vertex.index()]));
            for edge in face.adjacent_edges() {
                match edge.is_constraint_edge() {
                    true => border_count += 1,
                    false => pending.push(edge.rev().face()),
                }
            }
        }
    }
    let is_sound = border_count == borders.len() && borders.iter().all(|edge| !inside[edge.rev().face().index()]);
    is_sound.then_some(triangles)
}

/// The mesh, and which point each of its vertices is. None if two points are the same.
fn at_once(points: &[DVec2], edges: &[[u32; 2]]) -> Option<(Mesh, Vec<u32>)> {
    let vertices = points.iter().map(|point| Point2::new(point.x, point.y)).collect();
    let constraints = edges.iter().map(|edge| edge.map(|vertex| vertex as usize)).collect();
    let mesh = Mesh::try_bulk_load_cdt(vertices, constraints, |_| ()).ok()?;
    (mesh.num_vertices() == points.len()).then(|| (mesh, (0..points.len() as u32).collect()))
}

/// Each round spreads its points evenly between those before, so an insertion flips few edges and is near the last.
fn in_rounds(points: &[DVec2], edges: &[[u32; 2]]) -> Option<(Mesh, Vec<u32>)> {
    let by_place = Bvh::order_of(points.iter().map(|point| point.extend(0.0).as_vec3()));
    let mut order: Vec<(u32, u32)> = (0..).zip(by_place).collect();
    // Multiples of the golden ratio pick a round's points evenly, yet never in step with a row of equal posts.
    order.sort_by_cached_key(|&(place, _)| !(place.wrapping_mul(0x9E37_79B9).leading_zeros() / 2));
    let order: Vec<u32> = order.into_iter().map(|(_, point)| point).collect();
    let mut mesh = Mesh::with_capacity(points.len(), points.len() * 3, points.len() * 2);
    for point in order.iter().map(|&point| points[point as usize]) {
        cancel::check();
        mesh.insert(Point2::new(point.x, point.y)).ok()?;
    }
    let handles = (mesh.num_vertices() == points.len()).then(|| handles(&order))?;
    for &[from, to] in edges {
        cancel::check();
        mesh.try_add_constraint(handles[from as usize], handles[to as usize]);
    }
    Some((mesh, order))
}

/// The vertex of each point.
fn handles(order: &[u32]) -> Vec<FixedVertexHandle> {
    let mut handles = vec![FixedVertexHandle::from_index(0); order.len()];
    order.iter().enumerate().for_each(|(index, &point)| handles[point as usize] = FixedVertexHandle::from_index(index));
    handles
}
