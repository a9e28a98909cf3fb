//! The link to a data folder of the Terrain3D addon, and the seating of scatter on that ground.

mod patch;

use std::collections::BTreeMap;

use glam::{DVec2, I64Vec2};

use crate::cancel;
use crate::expand::level::Level;
use crate::host::{Host, Pattern, Region, paths};
use crate::map::placement::Placed;
use crate::map::{NodeKind, Scatter};
use crate::options::Options;
use crate::report::{Kind, Report};

/// The ground that a map links to.
pub struct Ground<'a> {
    pub placed: &'a Placed<'a>,
    /// The project path of the data folder.
    pub folder: String,
    /// The files of its `Terrain3DMaterial` and its `Terrain3DAssets`.
    pub material: Option<String>,
    pub assets: Option<String>,
    /// The file of each region, by its place in the grid of regions.
    regions: BTreeMap<[i64; 2], String>,
    /// It is known once a region has been read, which takes the engine.
    pub grid: Option<Grid>,
    /// The scatter sets that stand on it, with their new heights, by the index of their item in the level.
    pub seated: BTreeMap<usize, Scatter>,
}

/// What all the regions of a folder share.
#[derive(Clone, Copy)]
pub struct Grid {
    pub region_size: usize,
    pub spacing: f32,
}

impl<'a> Ground<'a> {
    /// The ground of the level's first link, unless that cannot be built.
    pub fn of(level: &'a Level<'a>, host: &dyn Host, options: &Options, report: &mut Report) -> Option<Self> {
        let (in_prefabs, own): (Vec<_>, Vec<_>) =
            level.terrain3d.iter().partition(|(link, _)| !link.placement.instances.is_empty());
        for (links, cause) in
            [(&in_prefabs[..], "it is in a prefab"), (own.get(1..).unwrap_or(&[]), "a map has only one")]
        {
            let cause = format!("the Terrain3D link is left out, since {cause}");
            links.iter().for_each(|(link, _)| report.add(link.problem(Kind::BadNode, &cause)));
        }
        let (placed, reference) = own.first()?;
        let folder = find_folder(reference, host).map_err(|(kind, cause)| {
            report.add(placed.problem(kind, format!("the Terrain3D ground is left out: {cause}")));
        });
        let mut ground = Self::in_folder(placed, folder.ok()?, host, report);
        report.count("terrain3d_regions", ground.regions.len());
        for (index, item) in level.items.iter().enumerate() {
            if let NodeKind::Scatter(set) = &item.placed.node.kind
                && item.placed.placement.instances.is_empty()
                && set.targets == [placed.node.id]
            {
                ground.seated.insert(index, Scatter::clone(set));
            }
        }
        report.stage("seating", |report| ground.seat(level, host, options, report));
        Some(ground)
    }

    fn in_folder(placed: &'a Placed<'a>, folder: String, host: &dyn Host, report: &mut Report) -> Self {
        let (regions, seated) = Default::default();
        let mut ground = Self { placed, folder, material: None, assets: None, regions, grid: None, seated };
        let names = host.find(&ground.folder, &Pattern::types(&["res", "tres"]));
        for name in names.iter().filter(|name| !name.ends_with('/')) {
            let path = paths::child(&ground.folder, name);
            if let Some(location) = location_of(name) {
                ground.regions.insert(location, path);
                continue;
            }
            let class = host.resource(&path).map(|resource| resource.class).unwrap_or_default();
            let chosen = match class.as_str() {
                "Terrain3DMaterial" => &mut ground.material,
                "Terrain3DAssets" => &mut ground.assets,
                _ => continue,
            };
            match chosen {
                Some(first) => {
                    let cause = format!("{path} is not used, since {first} is a {class} too and comes first");
                    report.add(placed.problem(Kind::Terrain3dChoice, cause));
                }
                None => *chosen = Some(path),
            }
        }
        let first = ground.regions.values().find_map(|path| ground.read(path, host, report));
        ground.grid = first.map(|region| Grid { region_size: region.size, spacing: region.spacing });
        ground
    }

    /// The vertices of all its regions.
    pub fn vertices(&self) -> usize {
        self.grid.map_or(0, |grid| grid.region_size.pow(2) * self.regions.len())
    }

    fn read(&self, path: &str, host: &dyn Host, report: &mut Report) -> Option<Region> {
        let region = host.terrain3d_region(path)?.and_then(|region| match self.grid {
            Some(Grid { region_size, .. }) if region_size != region.size => {
                Err(format!("it has {} vertices a side, and the first region has {region_size}", region.size))
            }
            _ => Ok(region),
        });
        let problem = |cause| self.placed.problem(Kind::BadTerrain3d, format!("{path} cannot be used: {cause}"));
        region.map_err(|cause| report.add(problem(cause))).ok()
    }

    fn seat(&mut self, level: &Level, host: &dyn Host, options: &Options, report: &mut Report) {
        let Some(grid) = self.grid else { return };
        let instances = self.seated.values().flat_map(|set| &set.instances);
        let points = Vec::from_iter(instances.map(|&[_, x, _, z, ..]| DVec2::new(x, z) / options.units_per_meter));
        let mut heights = self.heights(&points, grid, host, report).into_iter();
        for (&index, set) in &mut self.seated {
            let mut unseated = 0;
            for (instance, height) in set.instances.iter_mut().zip(heights.by_ref()) {
                match height {
                    Some(height) => instance[2] = height * options.units_per_meter,
                    None => unseated += 1,
                }
            }
            if unseated > 0 {
                let cause = format!(
                    "{unseated} instances of \"{}\" are over a hole or outside the Terrain3D ground, and keep their height",
                    set.name
                );
                report.add(level.items[index].placed.problem(Kind::Unseated, cause));
            }
        }
    }

    /// What `Terrain3DData.get_height` gives at each point. A world may not fit in memory, so one region is held at a time.
    fn heights(&self, points: &[DVec2], grid: Grid, host: &dyn Host, report: &mut Report) -> Vec<Option<f64>> {
        let mut touching: BTreeMap<[i64; 2], Vec<usize>> = BTreeMap::new();
        // For each point, the weighted heights so far and the number of corners that are yet to come.
        let mut sums = vec![(0.0, 0_u8); points.len()];
        for (index, &point) in points.iter().enumerate() {
            cancel::check();
            for corner in grid.corners(point) {
                sums[index].1 += 1;
                if self.regions.contains_key(&corner.region) {
                    let indices = touching.entry(corner.region).or_default();
                    indices.extend(Some(index).filter(|index| indices.last() != Some(index)));
                }
            }
        }
        for (location, indices) in touching {
            cancel::check();
            let Some(region) = self.read(&self.regions[&location], host, report) else { continue };
            for index in indices {
                for (number, corner) in grid.corners(points[index]).enumerate() {
                    if corner.region == location && !(number == 0 && region.holes[corner.vertex]) {
                        let (sum, missing) = sums[index];
                        sums[index] = (sum + corner.weight * f64::from(region.heights[corner.vertex]), missing - 1);
                    }
                }
            }
        }
        sums.into_iter().map(|(sum, missing)| (missing == 0 && sum.is_finite()).then_some(sum)).collect()
    }
}

/// A vertex of the ground, and its share in the height of some point.
struct Corner {
    region: [i64; 2],
    vertex: usize,
    weight: f64,
}

impl Grid {
    /// The corners that count of the quad around a point, the lowest one first.
    fn corners(self, point: DVec2) -> impl Iterator<Item = Corner> {
        let (at, size) = (point / f64::from(self.spacing), I64Vec2::splat(self.region_size as i64));
        let (lowest, beyond) = (at.floor().as_i64vec2(), at - at.floor());
        let corners = [I64Vec2::ZERO, I64Vec2::X, I64Vec2::Y, I64Vec2::ONE].into_iter().map(move |step| {
            let vertex = lowest.saturating_add(step);
            let inside = vertex.rem_euclid(size);
            Corner {
                region: vertex.div_euclid(size).into(),
                vertex: (inside.y * size.x + inside.x) as usize,
                weight: DVec2::select(step.cmpeq(I64Vec2::ONE), beyond, 1.0 - beyond).element_product(),
            }
        });
        corners.filter(|corner| corner.weight != 0.0)
    }
}

fn find_folder(reference: &str, host: &dyn Host) -> Result<String, (Kind, String)> {
    if !host.has_terrain3d() {
        return Err((Kind::NoTerrain3d, "the project does not have the Terrain3D addon".into()));
    }
    let path = paths::resolve(host, paths::ROOT, reference)
        .filter(|path| path != paths::ROOT)
        .ok_or_else(|| (Kind::RefusedPath, format!("\"{reference}\" is not a folder inside the project")))?;
    let folder = paths::find_ignoring_case(host, &path)
        .ok_or_else(|| (Kind::MissingFile, format!("the folder {path} does not exist")))?;
    host.permit(&paths::child(&folder, "")).map_err(|cause| (Kind::NotAllowed, cause))?;
    Ok(folder)
}

/// The place of the region that a file such as `terrain3d-01_02.res` holds.
fn location_of(name: &str) -> Option<[i64; 2]> {
    let (x, z) = name.strip_prefix("terrain3d")?.strip_suffix(".res")?.split_at_checked(3)?;
    let number = |text: &str| text.trim_start_matches('_').parse().ok();
    Some([number(x)?, number(z)?])
}
