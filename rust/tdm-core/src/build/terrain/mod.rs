//! Terrain as chunks of mesh and collision.

mod lod;
mod material;

use glam::{Affine3A, DVec3, IVec2, UVec2, Vec2, Vec3};
use rayon::prelude::*;
use smol_str::format_smolstr;

use super::baked::ChartId;
use super::level::Level;
use super::materials::Palette;
use super::placement::Placed;
use super::{Context, collision, scripted, sources, tree, uv2, visuals};
use crate::cancel::{self, Cancellable};
use crate::map::{NodeKind, Terrain};
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{Direction, Mesh, Node, Surface, Value, Vertex};
use crate::{limits, threads};
use lod::Patch;

/// Collision takes 72 bytes a cell to store, so a terrain with more cells makes its own from its heights.
const MOST_CELLS_WITH_STORED_SHAPES: u32 = 256 * 256;
const MOST_CHUNKS: usize = limits::SCENE_NODES / 3;

/// The node of each sound terrain, with the index of its item in the level.
pub fn nodes(
    level: &Level,
    palette: &mut Palette,
    context: Context,
    report: &mut Report,
) -> Result<Vec<(usize, Node)>, Problem> {
    let mut shaders = material::Shaders::default();
    let mut grids = Vec::new();
    for (index, placed) in level.items.iter().map(|item| &item.placed).enumerate() {
        cancel::check();
        let NodeKind::Terrain(terrain) = &placed.node.kind else { continue };
        if let Err(cause) = check(terrain) {
            report.add(placed.problem(Kind::BadTerrain, format!("the terrain {cause}")));
            continue;
        }
        let cells = UVec2::from(terrain.resolution) - 1;
        let half = DVec3::new(cells.x.into(), 0.0, cells.y.into()) * terrain.cell_size / 2.0;
        let origin = context.options.meters(placed.placement.transform.transform_point3(terrain.origin + half) - half);
        let material = material::build(terrain, origin, placed, palette, &mut shaders, report);
        let chart = context.charts.map(|charts| charts.find(placed, 0)).filter(|&chart| chart != ChartId::FALLBACK);
        grids.push((index, placed, Grid { terrain, cells, origin, material, chart, context }));
    }
    check_total(&Vec::from_iter(grids.iter().map(|(.., grid)| grid.terrain)))
        .map_err(|cause| Problem::new(Kind::OverLimit, &level.root.file, Place::File, cause))?;
    Ok(threads::run(|| grids.par_iter().map(|(index, placed, grid)| (*index, node(grid, placed))).collect()))
}

/// The terrain's body with its chunks.
fn node(grid: &Grid, placed: &Placed) -> Node {
    let Grid { terrain, context, .. } = *grid;
    let meters = |height: &f32| (f64::from(*height) / context.options.units_per_meter) as f32;
    let mut body = scripted("StaticBody3D", "tdm_terrain")
        .with("collision_mask", 0)
        .with("resolution", Value::Vector2i(UVec2::from(terrain.resolution).as_ivec2()))
        .with("cell_size", terrain.cell_size / context.options.units_per_meter)
        .with(sources::PROPERTY, sources::of_terrain(terrain, |vertex| grid.weights(vertex)))
        .with("heights", Value::Floats(terrain.heights.iter().map(meters).collect()));
    let name = match placed.node.label.as_deref() {
        Some(label) => format!("terrain_{}_{}", placed.id(), label.trim().replace(' ', "_")),
        None => format!("terrain_{}", placed.id()),
    };

    let stores_shapes = grid.cells.element_product() <= MOST_CELLS_WITH_STORED_SHAPES;
    if !stores_shapes {
        body.set("makes_shapes", true).set("holes", Value::Bytes(terrain.holes.clone()));
    }

    let (side, chunks) = chunking(terrain);
    let children = (0..chunks.element_product()).into_par_iter().cancellable().flat_map_iter(|index| {
        let chunk = UVec2::new(index % chunks.x, index / chunks.x);
        let name = |stem: &str| format_smolstr!("{stem}_{}_{}", chunk.x, chunk.y);
        let mesh = grid.mesh(chunk * side, ((chunk + 1) * side).min(grid.cells));
        let shape = mesh.as_ref().filter(|_| stores_shapes).map(|mesh| {
            let shape = collision::triangle_shape(mesh.surfaces[0].corners().flatten().collect());
            collision::shape_node(name("collision"), shape, placed.id())
        });
        mesh.map(|mesh| visuals::mesh_node(name("chunk"), mesh, placed.id())).into_iter().chain(shape)
    });
    let transform = Affine3A::from_translation(grid.origin);
    Node { transform, children: children.collect(), ..Node::new(tree::node_name(&name, ""), body, placed.id()) }
}

/// The cells along a chunk's side, and the chunks along X and Z.
fn chunking(terrain: &Terrain) -> (u32, UVec2) {
    let cells = UVec2::from(terrain.resolution) - 1;
    let side = terrain.chunk_cells.clamp(1, cells.max_element());
    (side, (cells + side - 1) / side)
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
    let (side, chunks) = chunking(terrain);
    if chunks.element_product() as usize > MOST_CHUNKS {
        return Err(format!("has a chunk_cells of {side}, which makes too many nodes"));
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
    let far = terrain.origin + DVec3::new((nx - 1) as f64, 0.0, (nz - 1) as f64) * terrain.cell_size;
    let corners = terrain.origin.to_array().into_iter().chain(far.to_array());
    let mut numbers = terrain.heights.iter().map(|&height| f64::from(height)).chain(corners);
    match numbers.find(|number| number.is_nan() || number.abs() > limits::COORDINATE) {
        Some(number) => {
            Err(format!("has the height or position {number}, which is not within ±{}", limits::COORDINATE))
        }
        None => Ok(()),
    }
}

/// Why the terrains are too much for one scene, if they are.
fn check_total(terrains: &[&Terrain]) -> Result<(), String> {
    let vertices: usize = terrains.iter().map(|terrain| terrain.heights.len()).sum();
    let chunks: usize = terrains.iter().map(|terrain| chunking(terrain).1.element_product() as usize).sum();
    let totals = [(vertices, limits::TERRAIN_VERTICES as usize, "vertices"), (chunks, MOST_CHUNKS, "chunks")];
    match totals.into_iter().find(|(total, limit, _)| total > limit) {
        Some((total, limit, what)) => {
            Err(format!("all terrains together have {total} {what}, and the limit is {limit}"))
        }
        None => Ok(()),
    }
}

struct Grid<'a> {
    terrain: &'a Terrain,
    cells: UVec2,
    /// In metres.
    origin: Vec3,
    material: Value,
    /// None unless it is baked.
    chart: Option<ChartId>,
    context: Context<'a>,
}

impl Grid<'_> {
    /// The cells between two vertices, unless all are holes.
    fn mesh(&self, from: UVec2, to: UVec2) -> Option<Mesh> {
        let points = |to: UVec2| lod::points(from.as_ivec2(), to.as_ivec2()).map(|point| point.as_uvec2());
        let is_hole = |cell: UVec2| self.terrain.holes.get((cell.y * self.cells.x + cell.x) as usize) > Some(&0);
        let holes: Vec<bool> = points(to).map(is_hole).collect();
        let mut vertices = Vec::with_capacity((to - from + 1).element_product() as usize);
        vertices.extend(points(to + 1).map(|point| self.vertex(point)));
        let (cells, starts_even) = ((to - from).as_ivec2(), from.element_sum().is_multiple_of(2));
        let patch = Patch { cells, vertices: &vertices, holes: &holes, starts_even };
        let triangles = Some(patch.triangles()).filter(|triangles| !triangles.is_empty())?;
        let mut lods = patch.levels(triangles.len());

        let whole = [(triangles.len(), uv2::Shape::Heights)];
        let surface = Surface {
            name: self.terrain.layers.first().map(|layer| layer.material.clone()).unwrap_or_default(),
            material: self.material.clone(),
            vertices,
            triangles,
            lods: Vec::new(),
            has_colors: true,
            has_uv2: self.chart.is_some(),
        };
        let mut mesh = Mesh { surfaces: vec![surface], lightmap_size: None };
        uv2::unwrap(&mut mesh, self.context.options, |_| whole);

        // Unwrapping numbers the vertices anew.
        let mut numbers = vec![0; (cells + 1).element_product() as usize];
        for (vertex, number) in mesh.surfaces[0].vertices.iter().zip(0..) {
            let IVec2 { x, y } = (vertex.uv * self.cells.as_vec2()).round().as_ivec2() - from.as_ivec2();
            numbers[(y * (cells.x + 1) + x) as usize] = number;
        }
        let indices = lods.iter_mut().flat_map(|level| level.triangles.as_flattened_mut());
        indices.for_each(|index| *index = numbers[*index as usize]);
        mesh.surfaces[0].lods = lods;
        Some(mesh)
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
        let local = DVec3::new(f64::from(i) * size, height(i, j).into(), f64::from(j) * size);
        let baked = self.context.charts.zip(self.chart);
        Vertex {
            position: self.context.options.meters(local),
            normal: Direction::normal(normal),
            tangent: Direction::tangent(Vec3::new(normal.y, -normal.x, 0.0), 1.0),
            uv: point.as_vec2() / self.cells.as_vec2(),
            uv2: baked.map_or(Vec2::ZERO, |(charts, chart)| charts.uv2(chart, self.terrain.origin + local)),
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
