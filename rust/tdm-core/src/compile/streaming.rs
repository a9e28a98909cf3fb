//! Whether a level streams, and whether it is large enough to be stored as cells.

use glam::{DVec3, Vec3Swizzles};

use super::body::Body;
use super::terrain::TerrainBody;
use crate::expand::entities::Entity;
use crate::expand::level::Level;
use crate::geom::Aabb;
use crate::limits;
use crate::map::NodeKind;
use crate::options::Options;
use crate::report::{Kind, Report};
use crate::text::parse;

/// Left to itself, a level is stored as cells from this many triangles and scattered copies, and this many radii across.
const LARGE: usize = 250_000;
const WIDE: f64 = 4.0;
/// In map units, as for the cells of a mesh.
const LEAST_SIZE: f64 = 64.0;

/// What worldspawn's keys ask for, in map units.
#[derive(Clone, Copy)]
pub struct Streaming {
    pub chunk_size: f64,
    pub load_radius: f64,
    /// Whether the scenery leaves the scene for cells. None until the size of the level has decided.
    in_cells: Option<bool>,
}

impl Streaming {
    /// None unless `chunk_streaming` is on.
    pub fn of(world: &Entity, options: &Options, report: &mut Report) -> Option<Self> {
        let keys = world.keys();
        let length = |key| {
            let range = LEAST_SIZE..=limits::COORDINATE;
            let expected = format!("a number from {} to {}", range.start(), range.end());
            keys.parsed(key, &expected, |text| parse::number(text).filter(|length| range.contains(length)))
        };
        // Godot's baker, a post-import script and func_godot's hooks work on the nodes of the scene.
        let needs_nodes =
            options.lightmap_uv2 || !options.post_import_script.trim().is_empty() || options.func_godot.is_some();
        let storages = [("auto", None), ("cells", Some(true)), ("scene", Some(false))];
        let streaming = (keys.boolean("chunk_streaming") == Some(true)).then(|| Self {
            chunk_size: length("chunk_size").unwrap_or(2048.0),
            load_radius: length("load_radius").unwrap_or(8192.0),
            in_cells: keys.choice("chunk_storage", &storages).flatten().or(needs_nodes.then_some(false)),
        });
        if streaming.is_some() && !options.may_stream {
            keys.complain(Kind::NotStreamed, "`chunk_streaming` is ignored, since geometry/streaming is off".into());
        }
        report.extend(keys.take_problems());
        streaming.filter(|_| options.may_stream)
    }

    /// The side to use for cells that are set to `side`, where 0 is no limit, so that none is larger than a chunk.
    pub fn at_most_a_chunk(self, side: f64) -> f64 {
        if side > 0.0 { side.min(self.chunk_size) } else { self.chunk_size }
    }

    /// Decides how the level is stored, unless its keys have.
    pub fn measured(self, level: &Level, bodies: &[Body], terrains: &[TerrainBody], options: &Options) -> Self {
        let is_large = || {
            let mut corners = Vec::from_iter(bodies.iter().filter_map(|body| body.bounds).flat_map(Aabb::corners));
            let surfaces = bodies.iter().flat_map(|body| &body.cells).flat_map(|cell| &cell.mesh.surfaces);
            let mut weight: usize = surfaces.map(|surface| surface.triangles.len()).sum();
            for TerrainBody { terrain, origin, .. } in terrains {
                let [nx, nz] = terrain.resolution.map(|vertices| f64::from(vertices - 1));
                let origin = origin.as_dvec3() * options.units_per_meter;
                corners.extend([origin, origin + DVec3::new(nx, 0.0, nz) * terrain.cell_size]);
                weight += (2.0 * nx * nz) as usize;
            }
            for placed in level.items.iter().map(|item| &item.placed) {
                let NodeKind::Scatter(set) = &placed.node.kind else { continue };
                let places = set.instances.iter().map(|instance| DVec3::from_slice(&instance[1..]));
                let places = places.filter(|&place| limits::is_in_reach(place));
                let Aabb { min, max } =
                    Aabb::around(places.map(|place| placed.placement.transform.transform_point3(place)));
                corners.extend([min, max].into_iter().filter(|corner| corner.is_finite()));
                weight += set.instances.len();
            }
            weight >= LARGE && Aabb::around(corners).size().xz().max_element() > WIDE * self.load_radius
        };
        Self { in_cells: Some(self.in_cells.unwrap_or_else(is_large)), ..self }
    }

    pub fn is_in_cells(&self) -> bool {
        self.in_cells == Some(true)
    }
}
