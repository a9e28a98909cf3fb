//! Filling a boundary with triangles that use every one of its edges and vertices.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::delaunay;
use super::stitch::{self, Boundary, Repair};
use crate::geom::{Aabb, Bvh};

/// Up to this many corners, clipping ears is quicker than a Delaunay triangulation.
const MOST_EAR_CORNERS: usize = 48;

pub type TriangleList = SmallVec<[[u32; 3]; 4]>;

/// A filled boundary.
#[derive(Default)]
pub struct Triangles {
    /// Vertex numbers.
    pub vertices: SmallVec<[u32; 8]>,
    /// Counter-clockwise, as indices of `vertices`.
    pub triangles: TriangleList,
    /// What would rid it of slivers.
    pub wanted: Vec<Repair>,
}

/// Whatever the geometry, the edges of the triangles cancel out to exactly `boundary`.
pub fn fill(boundary: &Boundary, normal: DVec3, positions: &[DVec3], smallest: f64) -> Triangles {
    let mut vertices: SmallVec<[u32; 8]> = boundary.iter().map(|edge| edge[0]).collect();
    if let Some(triangles) = fill_plain(boundary, normal, positions, smallest) {
        return Triangles { vertices, triangles, wanted: Vec::new() };
    }
    vertices.sort_unstable();
    vertices.dedup();
    let local = |vertex: u32| vertices.partition_point(|&other| other < vertex) as u32;
    let (right, up) = normal.normalize().any_orthonormal_pair();
    let flatten = |position: DVec3| {
        DVec2::new(position.dot(right), position.dot(up))
            .map(|part| if part.abs() < spade::MIN_ALLOWED_VALUE { 0.0 } else { part })
    };
    let shape = Shape {
        points: vertices.iter().map(|&vertex| flatten(positions[vertex as usize])).collect(),
        edges: boundary.iter().map(|edge| edge.map(local)).collect(),
        thin: smallest / 4.0,
    };
    if let Some(triangles) = shape.single_loop().and_then(|ring| shape.clip_ears(ring)) {
        return Triangles { vertices, triangles, wanted: Vec::new() };
    }
    // A solid that only touches the face leaves a slit, on its rim or on its own.
    let single = stitch::without_doubles(boundary.iter().copied());
    if single.is_empty() {
        return Triangles::default();
    } else if single.len() < boundary.len() {
        return fill(&single, normal, positions, smallest);
    }
    let filled = delaunay::inside(&shape.points, &shape.edges);
    let is_sound = filled.as_ref().is_some_and(|triangles| !triangles.iter().any(|&triangle| shape.is_thin(triangle)));
    let wanted = if is_sound { Vec::new() } else { shape.repairs(&vertices, smallest) };
    Triangles { vertices, triangles: filled.unwrap_or_else(|| shape.fans()), wanted }
}

/// Most boundaries are one triangle or convex quadrilateral, with their edges in order.
fn fill_plain(boundary: &Boundary, normal: DVec3, positions: &[DVec3], smallest: f64) -> Option<TriangleList> {
    let at = |edge: u32| positions[boundary[edge as usize][0] as usize];
    let triangles: &[[u32; 3]] = match boundary[..] {
        [a, b, c] if [a[1], b[1], c[1]] == [b[0], c[0], a[0]] => &[[0, 1, 2]],
        [a, b, c, d] if [a[1], b[1], c[1], d[1]] == [b[0], c[0], d[0], a[0]] => {
            match at(0).distance_squared(at(2)) <= at(1).distance_squared(at(3)) {
                true => &[[0, 1, 2], [0, 2, 3]],
                false => &[[0, 1, 3], [1, 2, 3]],
            }
        }
        _ => return None,
    };
    let is_sound = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(at);
        let (turn, rim) =
            ((b - a).cross(c - a).dot(normal), a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a));
        turn > 0.0 && turn * turn > smallest * smallest * rim * normal.length_squared()
    };
    triangles.iter().all(is_sound).then(|| triangles.into())
}

struct Shape {
    points: SmallVec<[DVec2; 8]>,
    edges: Boundary,
    /// A triangle lower than this could turn over when its corners are rounded to 32 bits.
    thin: f64,
}

impl Shape {
    fn at(&self, vertex: u32) -> DVec2 {
        self.points[vertex as usize]
    }

    fn is_thin(&self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = triangle.map(|vertex| self.at(vertex));
        let (turn, longest) =
            ((b - a).perp_dot(c - a), a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)));
        turn <= 0.0 || turn * turn <= self.thin * self.thin * longest
    }

    /// The vertices in order, if they form one short loop that does not touch itself.
    fn single_loop(&self) -> Option<SmallVec<[u32; 16]>> {
        let count = Some(self.points.len())
            .filter(|&count| count == self.edges.len() && (3..=MOST_EAR_CORNERS).contains(&count))?;
        let mut next = [0; MOST_EAR_CORNERS];
        self.edges.iter().for_each(|&[from, to]| next[from as usize] = to);
        let ring = std::iter::successors(Some(0), |&vertex| Some(next[vertex as usize]).filter(|&next| next != 0));
        Some(ring.collect::<SmallVec<_>>()).filter(|ring| ring.len() == count)
    }

    /// Cuts off the ear with the shortest diagonal, again and again. None if that would leave a sliver.
    fn clip_ears(&self, mut ring: SmallVec<[u32; 16]>) -> Option<TriangleList> {
        let mut triangles = TriangleList::with_capacity(ring.len() - 2);
        let mut diagonals: SmallVec<[f64; 16]> = (0..ring.len()).map(|index| self.ear_diagonal(&ring, index)).collect();
        while ring.len() > 3 {
            let shortest = |diagonals: &[f64]| {
                (0..diagonals.len())
                    .min_by(|&a, &b| diagonals[a].total_cmp(&diagonals[b]))
                    .filter(|&index| diagonals[index].is_finite())
            };
            let index = shortest(&diagonals)?;
            triangles.push(around(&ring, index));
            ring.remove(index);
            diagonals.remove(index);
            if ring.len() > 3 {
                for neighbour in [index % ring.len(), (index + ring.len() - 1) % ring.len()] {
                    diagonals[neighbour] = self.ear_diagonal(&ring, neighbour);
                }
            }
        }
        triangles.push([ring[0], ring[1], ring[2]]);
        (!self.is_thin([ring[0], ring[1], ring[2]])).then_some(triangles)
    }

    /// The squared length of the cut that takes off a corner, or infinity if it is no ear.
    fn ear_diagonal(&self, ring: &[u32], index: usize) -> f64 {
        let ear = around(ring, index);
        let [a, b, c] = ear.map(|vertex| self.at(vertex));
        let length = a.distance_squared(c);
        let blocks = |&vertex: &u32| {
            let (point, beyond) = (self.at(vertex), (c - a).perp_dot(self.at(vertex) - a));
            (beyond <= 0.0 || beyond * beyond <= self.thin * self.thin * length)
                && (b - a).perp_dot(point - a) >= 0.0
                && (c - b).perp_dot(point - b) >= 0.0
                && !ear.contains(&vertex)
        };
        if self.is_thin(ear) || ring.iter().any(blocks) { f64::INFINITY } else { length }
    }

    /// A fan for each loop. It is only seen if the repairs run out, and keeps the surface closed then.
    fn fans(&self) -> TriangleList {
        let mut leaving = vec![Vec::new(); self.points.len()];
        self.edges.iter().for_each(|&[from, to]| leaving[from as usize].push(to));
        let mut triangles = TriangleList::new();
        for hub in 0..leaving.len() as u32 {
            let mut from = hub;
            while let Some(to) = leaving[from as usize].pop() {
                triangles.extend((from != hub && to != hub).then_some([hub, from, to]));
                from = to;
            }
        }
        triangles
    }

    /// The welds and splits for vertices that almost touch an edge.
    fn repairs(&self, numbers: &[u32], smallest: f64) -> Vec<Repair> {
        let number = |vertex: u32| numbers[vertex as usize];
        let repair = |[from, to]: [u32; 2], vertex: u32| {
            let (start, run, point) = (self.at(from), self.at(to) - self.at(from), self.at(vertex));
            let nearest =
                start + run * ((point - start).dot(run) / run.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            (vertex != from && vertex != to && nearest.distance(point) <= 2.0 * self.thin).then(|| {
                match [from, to].into_iter().find(|&end| self.at(end).distance(point) < smallest) {
                    Some(end) => Repair::Weld(number(end), number(vertex)),
                    None => Repair::Split { edge: [from, to].map(number), through: number(vertex) },
                }
            })
        };
        let around = |edge: &[u32; 2]| Aabb::around(edge.map(|vertex| self.at(vertex).extend(0.0)));
        let (index, mut repairs) = (Bvh::new(self.edges.iter().map(around)), Vec::new());
        for vertex in 0..self.points.len() as u32 {
            let reach = around(&[vertex; 2]).grown(2.0 * self.thin);
            index.near(reach, |edge| repairs.extend(repair(self.edges[edge], vertex)));
        }
        repairs
    }
}

fn around(ring: &[u32], index: usize) -> [u32; 3] {
    let last = ring.len() - 1;
    [ring[if index == 0 { last } else { index - 1 }], ring[index], ring[if index == last { 0 } else { index + 1 }]]
}
