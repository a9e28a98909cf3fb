//! The ground around a level as triangles, for the bakes. All of a world's would not fit in memory.

use glam::{DVec2, I64Vec2, Vec2, Vec3, Vec3Swizzles};

use super::{Grid, Ground};
use crate::compile::body::Body;
use crate::compile::props::{PropSurface, Props};
use crate::geom::Aabb;
use crate::host::Host;
use crate::options::Options;
use crate::report::{Kind, Report};

/// The vertices along a side of the square that casts baked shadows.
const SHADING_SIDE: i64 = 512;
/// The most vertices, and the most metres, along a side of the square that is walked on.
const WALKED_SIDE: i64 = 1024;

impl Ground<'_> {
    /// The ground as what casts a shadow into a light bake.
    pub fn caster(&self, bodies: &[Body], host: &dyn Host, options: &Options, report: &mut Report) -> Option<Props> {
        let (corners, _) = self.patch(self.grid?, SHADING_SIDE, bodies, host, options, report)?;
        let corners = corners.into_iter().map(|corner| (corner, Vec2::ZERO)).collect();
        let surface = PropSurface { corners, swatch: Default::default(), has_holes: false };
        Some(Props { surfaces: vec![surface], places: vec![Default::default()] })
    }

    /// The corners of the triangles that a navigation bake takes.
    pub fn walked(
        &self,
        bodies: &[Body],
        host: &dyn Host,
        options: &Options,
        report: &mut Report,
    ) -> Option<Vec<Vec3>> {
        let grid = self.grid?;
        let side = (WALKED_SIDE as f32 / grid.spacing.max(1.0)) as i64;
        let (corners, is_whole) = self.patch(grid, side, bodies, host, options, report)?;
        if !is_whole {
            let meters = side as f32 * grid.spacing;
            let cause =
                format!("navigation covers {meters} by {meters} m of the Terrain3D ground, around the map's brushes");
            report.add(self.placed.problem(Kind::GroundLeftOut, cause));
        }
        Some(corners)
    }

    /// The clockwise triangles, in metres, of a square of `side` vertices, and whether that is all of the ground.
    /// The square is as near to the middle of the bodies as it can be without leaving the ground.
    fn patch(
        &self,
        grid: Grid,
        side: i64,
        bodies: &[Body],
        host: &dyn Host,
        options: &Options,
        report: &mut Report,
    ) -> Option<(Vec<Vec3>, bool)> {
        let (size, spacing) = (grid.region_size as i64, f64::from(grid.spacing));
        let starts = || self.regions.keys().map(|&region| I64Vec2::from(region) * size);
        let (low, high) = (starts().reduce(I64Vec2::min)?, starts().reduce(I64Vec2::max)? + size);
        let bounds = bodies.iter().filter_map(|body| body.bounds).reduce(Aabb::union);
        let middle = bounds.map_or(DVec2::ZERO, |bounds| bounds.center().xz()) / options.units_per_meter / spacing;
        let count = (high - low).min(I64Vec2::splat(side.max(2)));
        let first = (middle.as_i64vec2() - count / 2).clamp(low, high - count);

        let vertices = (0..count.y).flat_map(|z| (0..count.x).map(move |x| first + I64Vec2::new(x, z)));
        let points = Vec::from_iter(vertices.map(|vertex| vertex.as_dvec2() * spacing));
        let heights = self.heights(&points, grid, host, report);
        let corner = |at: usize| Some(Vec3::new(points[at].x as f32, heights[at]? as f32, points[at].y as f32));
        let row = count.x as usize;
        // As in Terrain3D's collision, a hole takes each quad around its vertex.
        let quad = |at: usize| {
            let [a, b, c, d] = [corner(at)?, corner(at + 1)?, corner(at + row)?, corner(at + row + 1)?];
            Some([a, b, d, a, d, c])
        };
        let quads = (0..points.len() - row).filter(|at| at % row != row - 1).filter_map(quad);
        let corners = Vec::from_iter(quads.flatten());
        (!corners.is_empty()).then_some((corners, count == high - low))
    }
}
