//! The tables from which `TdmMap.source_of` finds the face under a hit. `tdm_sources.gd` reads them.
//!
//! A body's table is a tree of boxes. Each leaf is a brush, or a few triangles of anything else, and has a record:
//! a word with its precedence and length, then a brush's sides, or a surface and three vertices for each triangle.

use glam::{DVec3, Vec3};

use super::Frame;
use super::solid::{Facet, Form, Solid};
use crate::cancel;
use crate::geom::Aabb;
use crate::geom::numbering::Numbered;
use crate::map::{Role, Terrain, Text};
use crate::scene::Value;

const BRANCHES: usize = 4;
const TRIANGLES_IN_A_LEAF: usize = 8;

/// Of coplanar faces, the one with the lowest is drawn.
#[derive(Clone, Copy)]
enum Precedence {
    OpenMesh,
    Brush,
    Displaced,
    ClosedMesh,
}

/// The table of a body that is made of these solids, if there are any.
pub fn of_solids<'a>(solids: impl Iterator<Item = &'a Solid<'a>>, frame: Frame) -> Option<Value> {
    let mut table = Table::default();
    for solid in solids {
        match solid.form {
            Form::Brush => table.add_brush(solid, frame),
            Form::Displaced => table.add_triangles(solid, Precedence::Displaced, frame),
            _ if solid.is_closed() && !solid.is_decal() => table.add_triangles(solid, Precedence::ClosedMesh, frame),
            _ => table.add_triangles(solid, Precedence::OpenMesh, frame),
        }
    }
    table.finish(frame)
}

/// The materials of a terrain's layers, and which of them is the strongest at each vertex.
pub fn of_terrain(terrain: &Terrain, weights: impl Fn(usize) -> [u8; 4]) -> Value {
    let strongest = |weights: [u8; 4]| (0..4u8).rev().max_by_key(|&layer| weights[usize::from(layer)]).unwrap_or(0);
    Value::Array(vec![
        Value::Texts(terrain.layers.iter().map(|layer| layer.material.clone()).collect()),
        Value::Bytes((0..terrain.splat.len() / 4).map(weights).map(strongest).collect()),
    ])
}

#[derive(Default)]
struct Table<'a> {
    leaves: Vec<Leaf>,
    records: Vec<i32>,
    materials: Numbered<&'a Text>,
    /// The bits of a normal and a distance, and a surface.
    sides: Numbered<[u32; 5]>,
    vertices: Numbered<[u32; 3]>,
}

struct Leaf {
    bounds: Aabb,
    id: u64,
    record: usize,
}

impl<'a> Table<'a> {
    /// Twice the number of the material, plus one if the face is not drawn.
    fn surface(&mut self, facet: &Facet<'a>) -> i32 {
        self.materials.number(&facet.face.material) as i32 * 2 + i32::from(facet.face.traits.role != Role::Drawn)
    }

    fn start_leaf(&mut self, solid: &Solid, bounds: Aabb, precedence: Precedence, length: usize) {
        cancel::check();
        self.leaves.push(Leaf { bounds, id: solid.placed.id(), record: self.records.len() });
        self.records.push((length as i32) << 2 | precedence as i32);
    }

    fn add_brush(&mut self, solid: &Solid<'a>, frame: Frame) {
        self.start_leaf(solid, solid.bounds, Precedence::Brush, solid.facets.len());
        for facet in &solid.facets {
            let corner = solid.vertices[facet.face.indices[0] as usize];
            let outermost = DVec3::select(facet.normal.cmpgt(DVec3::ZERO), solid.bounds.max, solid.bounds.min);
            let normal = facet.normal.as_vec3() + Vec3::ZERO;
            // Most sides lie on the box. Leaving their distance to it lets all brushes share them.
            let is_on_box = facet.normal.dot(outermost - corner) == 0.0;
            let distance = if is_on_box { f32::INFINITY } else { normal.dot(frame.local(corner)) };
            let [x, y, z, distance] = normal.extend(distance).to_array().map(f32::to_bits);
            let surface = self.surface(facet) as u32;
            self.records.push(self.sides.number([x, y, z, distance, surface]) as i32);
        }
    }

    fn add_triangles(&mut self, solid: &Solid<'a>, precedence: Precedence, frame: Frame) {
        let mut triangles = Vec::with_capacity(solid.facets.len() * 2);
        for facet in &solid.facets {
            let surface = self.surface(facet);
            solid.for_each_triangle_of(facet, |corners| triangles.push((surface, corners)));
        }
        for run in triangles.chunk_by(|a, b| a.0 == b.0).flat_map(|run| run.chunks(TRIANGLES_IN_A_LEAF)) {
            let corners = run.iter().flat_map(|(_, corners)| *corners);
            self.start_leaf(solid, Aabb::around(corners.clone()), precedence, 1 + run.len() * 3);
            self.records.push(run[0].0);
            let number = |corner| self.vertices.number(frame.local(corner).to_array().map(f32::to_bits)) as i32;
            self.records.extend(corners.map(number));
        }
    }

    fn finish(self, frame: Frame) -> Option<Value> {
        let whole = self.leaves.iter().map(|leaf| leaf.bounds).reduce(Aabb::union)?;
        let key = |(leaf, index): (&Leaf, u64)| u64::from(place_in_order(leaf.bounds, whole)) << 32 | index;
        let mut order: Vec<u64> = self.leaves.iter().zip(0..).map(key).collect();
        order.sort_unstable();
        let leaves = order.iter().map(|&key| &self.leaves[key as u32 as usize]);

        // A heap: the children of a box follow from its index, and the leaves come last.
        let inner = (order.len() - 1).div_ceil(BRANCHES - 1);
        let mut boxes = vec![[Vec3::ZERO; 2]; inner];
        boxes.extend(leaves.clone().map(|leaf| [leaf.bounds.min, leaf.bounds.max].map(|corner| frame.local(corner))));
        for parent in (0..inner).rev() {
            let children = boxes[parent * BRANCHES + 1..].iter().take(BRANCHES);
            boxes[parent] = children
                .fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], [low, high]| [min.min(*low), max.max(*high)]);
        }
        let vector = |bits: &[u32]| Vec3::from_array(std::array::from_fn(|axis| f32::from_bits(bits[axis])));
        let sides = self.sides.items.iter();
        Some(Value::Array(vec![
            Value::Vector3s(boxes.into_iter().flat_map(|[min, max]| [min, max - min]).collect()),
            Value::Longs(leaves.clone().map(|leaf| leaf.id as i64).collect()),
            Value::Ints(leaves.map(|leaf| leaf.record as i32).collect()),
            Value::Ints(self.records),
            Value::Vector3s(sides.clone().map(|side| vector(side)).collect()),
            Value::Floats(sides.clone().map(|side| f32::from_bits(side[3])).collect()),
            Value::Ints(sides.map(|side| side[4] as i32).collect()),
            Value::Vector3s(self.vertices.items.iter().map(|bits| vector(bits)).collect()),
            Value::Texts(self.materials.items.into_iter().cloned().collect()),
        ]))
    }
}

/// Morton order, with the large boxes apart so that they do not swell the parents of small ones.
fn place_in_order(bounds: Aabb, whole: Aabb) -> u32 {
    let extent = whole.size().max_element();
    let cell = ((bounds.center() - whole.min) * (1023.0 / extent)).as_uvec3();
    let steps = [(16, 0x0300_00FF), (8, 0x0300_F00F), (4, 0x030C_30C3), (2, 0x0924_9249)];
    let spread = |bits: u32| steps.iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask);
    let is_large = bounds.size().max_element() > extent / 16.0;
    u32::from(is_large) << 30 | spread(cell.x) << 2 | spread(cell.z) << 1 | spread(cell.y)
}
