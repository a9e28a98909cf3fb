//! Terrain as chunks of mesh and collision.

use glam::{Affine3A, DVec3, UVec2, Vec2, Vec3};
use rayon::prelude::*;
use smol_str::format_smolstr;

use super::geometry::grid_triangles;
use super::placement::Placed;
use super::{Context, collision, scripted, sources, tree, uv2, visuals};
use crate::limits;
use crate::map::Terrain;
use crate::report::{Kind, Problem};
use crate::scene::{Direction, Mesh, Node, Surface, Value, Vertex};

/// The terrain's body with its chunks.
pub fn node(terrain: &Terrain, placed: &Placed, context: Context) -> Result<Node, Problem> {
    check(terrain).map_err(|cause| placed.problem(Kind::BadTerrain, format!("the terrain {cause}")))?;
    let grid = Grid { terrain, cells: UVec2::from(terrain.resolution) - 1, context };
    let half = DVec3::new(grid.cells.x.into(), 0.0, grid.cells.y.into()) * terrain.cell_size / 2.0;
    let origin = placed.placement.transform.transform_point3(terrain.origin + half) - half;
    let meters = |height: &f32| (f64::from(*height) / context.options.units_per_meter) as f32;
    let body = scripted("StaticBody3D", "tdm_terrain")
        .with("collision_mask", 0)
        .with("resolution", Value::Vector2i(UVec2::from(terrain.resolution).as_ivec2()))
        .with("cell_size", terrain.cell_size / context.options.units_per_meter)
        .with(sources::PROPERTY, sources::of_terrain(terrain, |vertex| grid.weights(vertex)))
        .with("heights", Value::Floats(terrain.heights.iter().map(meters).collect()));
    let name = match placed.node.label.as_deref() {
        Some(label) => format!("terrain_{}_{}", placed.id(), label.trim().replace(' ', "_")),
        None => format!("terrain_{}", placed.id()),
    };

    let side = terrain.chunk_cells.clamp(1, grid.cells.max_element());
    let chunks = (grid.cells + side - 1) / side;
    if chunks.element_product() as usize > limits::SCENE_NODES / 2 {
        return Err(
            placed.problem(Kind::BadTerrain, format!("the terrain's chunk_cells of {side} makes too many nodes"))
        );
    }
    let children = (0..chunks.element_product()).into_par_iter().flat_map_iter(|index| {
        let chunk = UVec2::new(index % chunks.x, index / chunks.x);
        let surface = grid.surface(chunk * side, ((chunk + 1) * side).min(grid.cells));
        let nodes = (!surface.triangles.is_empty()).then(|| {
            let shape = collision::triangle_shape(surface.corners().flatten().collect());
            let whole = [(surface.triangles.len(), uv2::Shape::Heights)];
            let mut mesh = Mesh { surfaces: vec![surface], lightmap_size: None };
            uv2::unwrap(&mut mesh, context.options, |_| whole);
            [
                visuals::mesh_node(format_smolstr!("chunk_{}_{}", chunk.x, chunk.y), mesh, placed.id()),
                collision::shape_node(format_smolstr!("collision_{}_{}", chunk.x, chunk.y), shape, placed.id()),
            ]
        });
        nodes.into_iter().flatten()
    });
    let transform = Affine3A::from_translation(context.options.meters(origin));
    Ok(Node { transform, children: children.collect(), ..Node::new(tree::node_name(&name, ""), body, placed.id()) })
}

fn check(terrain: &Terrain) -> Result<(), String> {
    let [nx, nz] = terrain.resolution.map(u64::from);
    if nx < 2 || nz < 2 || nx * nz > limits::TERRAIN_VERTICES {
        return Err(format!(
            "is {nx} x {nz}, but needs 2 vertices a side and at most {} in all",
            limits::TERRAIN_VERTICES
        ));
    }
    if !(0.001..=100_000.0).contains(&terrain.cell_size) {
        return Err(format!("has a cell_size of {}, which is not within 0.001 to 100000", terrain.cell_size));
    }
    let arrays = [
        ("heights", terrain.heights.len(), nx * nz, true),
        ("splat bytes", terrain.splat.len(), nx * nz * 4, false),
        ("hole bytes", terrain.holes.len(), (nx - 1) * (nz - 1), false),
    ];
    for (name, length, wanted, required) in arrays {
        if length as u64 != wanted && (required || length > 0) {
            return Err(format!("has {length} {name}, but needs {wanted}"));
        }
    }
    let mut numbers = terrain.heights.iter().map(|&height| f64::from(height)).chain(terrain.origin.to_array());
    match numbers.find(|number| number.is_nan() || number.abs() > limits::COORDINATE) {
        Some(number) => {
            Err(format!("has the height or position {number}, which is not within ±{}", limits::COORDINATE))
        }
        None => Ok(()),
    }
}

struct Grid<'a> {
    terrain: &'a Terrain,
    cells: UVec2,
    context: Context<'a>,
}

impl Grid<'_> {
    /// The cells between two vertices.
    fn surface(&self, from: UVec2, to: UVec2) -> Surface {
        let points = |to: UVec2| (from.y..to.y).flat_map(move |j| (from.x..to.x).map(move |i| UVec2::new(i, j)));
        let row = to.x - from.x + 1;
        let is_hole = |cell: UVec2| self.terrain.holes.get((cell.y * self.cells.x + cell.x) as usize) > Some(&0);
        let triangles = points(to).filter(|&cell| !is_hole(cell)).flat_map(|cell| {
            grid_triangles((cell.y - from.y) * row + cell.x - from.x, row, cell.element_sum() % 2 == 0)
        });
        let look = self.context.looks.of_terrain(self.terrain);
        Surface {
            name: look.name.clone(),
            material: look.material.clone(),
            vertices: points(to + 1).map(|point| self.vertex(point)).collect(),
            triangles: triangles.collect(),
            has_colors: true,
            has_uv2: false,
        }
    }

    fn vertex(&self, point: UVec2) -> Vertex {
        let index = |i: u32, j: u32| (j.min(self.cells.y) * (self.cells.x + 1) + i.min(self.cells.x)) as usize;
        let height = |i, j| self.terrain.heights[index(i, j)];
        let (UVec2 { x: i, y: j }, size) = (point, self.terrain.cell_size);
        let normal = Vec3::new(
            height(i.saturating_sub(1), j) - height(i + 1, j),
            2.0 * size as f32,
            height(i, j.saturating_sub(1)) - height(i, j + 1),
        );
        Vertex {
            position: self.context.options.meters(DVec3::new(
                f64::from(i) * size,
                height(i, j).into(),
                f64::from(j) * size,
            )),
            normal: Direction::normal(normal),
            tangent: Direction::tangent(Vec3::new(normal.y, -normal.x, 0.0), 1.0),
            uv: point.as_vec2() / self.cells.as_vec2(),
            uv2: Vec2::ZERO,
            color: self.weights(index(i, j)),
        }
    }

    /// Weight on a slot with no layer, or on none at all, goes to the first layer.
    fn weights(&self, vertex: usize) -> [u8; 4] {
        let mut weights = [0u32; 4];
        for (slot, &weight) in self.terrain.splat.iter().skip(vertex * 4).take(4).enumerate() {
            weights[if slot < self.terrain.layers.len() { slot } else { 0 }] += u32::from(weight);
        }
        match weights.iter().sum::<u32>() {
            0 => [255, 0, 0, 0],
            sum => weights.map(|weight| ((weight * 255 + sum / 2) / sum) as u8),
        }
    }
}
