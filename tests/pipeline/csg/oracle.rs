//! Compares a built scene with the raw faces of its map, by rays and by points on the surface.

use tdm_core::glam::DVec3;
use tdm_core::map::{Map, NodeKind, Role};

use super::collision::Collision;
use super::owners;
use super::surface::{self, Triangle};
use crate::project::Built;

/// In map units. A sample is excused only this close to an edge, or between two planes that did not snap.
pub const TOLERANCE: f64 = 0.05;
/// How far the manual lets a face move onto another plane.
pub const SNAP: f64 = 1.0 / 512.0;

struct Brush {
    id: u64,
    owner: u64,
    /// Unit normals and distances. A mesh has none.
    planes: Vec<(DVec3, f64)>,
    bounds: [DVec3; 2],
    opaque: bool,
    /// Whether it is scenery that is always there and cannot be walked through.
    permanent: bool,
    views: u8,
}

impl Brush {
    fn holds(&self, point: DVec3, depth: f64) -> bool {
        point.cmpge(self.bounds[0]).all()
            && point.cmple(self.bounds[1]).all()
            && !self.planes.is_empty()
            && self.planes.iter().all(|(normal, distance)| normal.dot(point) - distance < -depth)
    }
}

/// Triangles in runs with a box around each.
pub struct Target(Vec<([DVec3; 2], Vec<Triangle>)>);

impl Target {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        triangles.sort_by_cached_key(|triangle| (triangle.corners[0] / 256.0).floor().as_ivec3().to_array());
        Self(
            triangles
                .chunks(64)
                .map(|run| (bounds(run.iter().flat_map(|triangle| triangle.corners)), run.to_vec()))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn all(&self) -> impl Iterator<Item = &Triangle> {
        self.0.iter().flat_map(|(_, run)| run)
    }

    pub fn has_edge_near(&self, point: DVec3) -> bool {
        self.all().any(|triangle| triangle.edge_distance(point) <= TOLERANCE)
    }

    /// Every front face that the ray meets in this view, nearest first.
    pub fn hits(&self, from: DVec3, direction: DVec3, view: u8) -> Vec<(f64, &Triangle)> {
        let crossed = self.0.iter().filter(|(bounds, _)| {
            let [a, b] = bounds.map(|corner| (corner - from) / direction);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element()
        });
        let shown = crossed.flat_map(|(_, run)| run).filter(|triangle| triangle.views & view != 0);
        let mut hits: Vec<_> = shown.filter_map(|triangle| Some((triangle.hit(from, direction)?, triangle))).collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        hits
    }
}

fn bounds(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points.into_iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[min, max], point| {
        [min.min(point - 1e-6), max.max(point + 1e-6)]
    })
}

#[derive(Debug, Default)]
pub struct Tally {
    pub rays: usize,
    pub points: usize,
    pub collisions: usize,
    pub excused: usize,
    pub disagreements: Vec<String>,
}

/// Raw faces that are not drawn have these in place of a material.
const CAULK: &str = "(caulk)";

pub struct Oracle {
    brushes: Vec<Brush>,
    raw: Target,
    built: Target,
    collision: Collision,
    triggers: Vec<u64>,
}

impl Oracle {
    pub fn new(map: &Map, built: &Built) -> Self {
        let (mut brushes, mut raw) = (Vec::new(), Vec::new());
        for (node, entity) in owners::shapes_of(map).into_iter().filter(|(_, entity)| !entity.is_trigger) {
            let (owner, levels, permanent) = (entity.id, entity.views, entity.is_permanent);
            for shape in node.polyhedra() {
                let (mut planes, mut opaque) =
                    (Vec::new(), shape.faces.iter().any(|face| face.traits.role == Role::Drawn));
                for face in &shape.faces {
                    let corner = |index: usize| shape.vertices[face.indices[index] as usize];
                    let is_clear = face.traits.opacity < 100 || face.traits.cutout || face.traits.liquid.is_some();
                    let material =
                        if face.traits.role == Role::Drawn { face.material.to_lowercase() } else { CAULK.into() };
                    let fan: Vec<Triangle> = (2..face.indices.len())
                        .map(|last| [0, last - 1, last].map(corner))
                        .map(|corners| Triangle {
                            corners,
                            material: material.clone(),
                            owner,
                            views: face.traits.views.0 & levels,
                            clear: is_clear,
                            source: brushes.len(),
                        })
                        .collect();
                    let normal = fan.iter().map(Triangle::normal).sum::<DVec3>().normalize();
                    planes.extend(matches!(node.kind, NodeKind::Brush(_)).then(|| (normal, normal.dot(corner(0)))));
                    opaque &= !is_clear
                        && !face.traits.blocks.is_empty()
                        && matches!(face.traits.role, Role::Drawn | Role::Caulk);

                    raw.extend(fan.into_iter().filter(|_| matches!(face.traits.role, Role::Drawn | Role::Caulk)));
                }
                let (bounds, views) = (bounds(shape.vertices.iter().copied()), shape.faces[0].traits.views.0);
                brushes.push(Brush { id: node.id, owner, planes, bounds, opaque, permanent, views });
            }
        }
        raw.retain(|triangle| triangle.material != CAULK || brushes[triangle.source].opaque);

        let triggers =
            owners::shapes_of(map).into_iter().filter(|(_, owner)| owner.is_trigger).map(|(_, owner)| owner.id);
        Self {
            triggers: triggers.collect(),
            collision: Collision::new(map, built),
            brushes,
            raw: Target::new(raw),
            built: Target::new(surface::drawn(&built.root)),
        }
    }

    /// Takes `samples` rays and as many points, spread over the eight view levels.
    pub fn check(&self, samples: usize, seed: u64, tally: &mut Tally) {
        let mut random = fastrand::Rng::with_seed(seed);
        for sample in (0..samples).filter(|_| !self.raw.is_empty()) {
            self.check_ray(&mut random, 1 << (sample % 8), tally);
            if !self.built.is_empty() {
                self.check_point(&mut random, tally);
            }
        }
        let shown = self.built.all().find(|triangle| self.triggers.contains(&triangle.owner));
        tally.disagreements.extend(shown.map(|triangle| format!("the trigger {} is drawn", triangle.owner)));
        self.collision.check(samples, &mut random, tally);
    }

    fn check_ray(&self, random: &mut fastrand::Rng, view: u8, tally: &mut Tally) {
        // Aim at a raw face, hidden or not, from a little way off.
        let direction = DVec3::from([(); 3].map(|_| random.f64() - 0.5)).normalize();
        let start =
            |random: &mut fastrand::Rng| pick(&self.raw, random).1 - direction * (1.0 + random.f64().powi(2) * 400.0);
        let is_empty =
            |from: &DVec3| !self.brushes.iter().any(|brush| brush.views & view != 0 && brush.holds(*from, -TOLERANCE));
        let Some(from) = std::iter::repeat_with(|| start(random)).take(50).find(is_empty) else { return };
        let (raw, built) = (self.raw.hits(from, direction, view), self.built.hits(from, direction, view));
        tally.rays += 1;
        // Once for the first thing hit, and once for what is seen through glass and water.
        for through_clear in [false, true] {
            let counts = |(_, triangle): &&(f64, &Triangle)| !(through_clear && triangle.clear);
            let (expected, found) = (raw.iter().find(counts), built.iter().find(counts));
            let reach = expected.map_or(f64::INFINITY, |hit| hit.0);
            if raw.iter().any(|(distance, triangle)| triangle.material == CAULK && *distance <= reach)
                && !self.is_tied(&raw, reach, direction)
            {
                break;
            }
            let agrees = match (expected, found) {
                (Some(expected), Some(found)) => {
                    let ties: Vec<&Triangle> = raw
                        .iter()
                        .filter(|hit| gap(hit, expected, direction) < 0.005 && hit.1.material != CAULK)
                        .map(|hit| hit.1)
                        .collect();
                    gap(expected, found, direction) <= TOLERANCE
                        && self.may_win(&ties).any(|triangle| triangle.material == found.1.material)
                }
                (expected, found) => expected.is_none() && found.is_none(),
            };
            if !agrees {
                let near_edge = [expected, found].into_iter().flatten().any(|(distance, _)| {
                    let point = from + direction * *distance;
                    self.raw.has_edge_near(point)
                        || raw.iter().any(|other| {
                            (other.0 - distance).abs() <= TOLERANCE
                                && other.1.normal().normalize().dot(expected.unwrap_or(other).1.normal().normalize())
                                    < 0.999_999_9
                        })
                });
                let show = |hit: Option<&(f64, &Triangle)>| {
                    hit.map(|(distance, triangle)| {
                        (from + direction * *distance, triangle.material.clone(), triangle.owner)
                    })
                };
                record(tally, near_edge, || {
                    format!("a ray along {direction} hits {:?}, not {:?}", show(found), show(expected))
                });
                break;
            }
        }
    }

    /// Whether a drawn face is level with the first caulk, and so must show.
    fn is_tied(&self, raw: &[(f64, &Triangle)], reach: f64, direction: DVec3) -> bool {
        let caulk = raw.iter().find(|hit| hit.1.material == CAULK).unwrap();
        let level =
            |hit: &&(f64, &Triangle)| hit.1.material != CAULK && !hit.1.clear && gap(hit, caulk, direction) < 1e-6;
        raw.iter().find(level).is_some_and(|hit| (hit.0 - reach).abs() < 1e-3)
    }

    /// Of coplanar faces that are all plain scenery, the lowest id wins. Otherwise any may be seen.
    fn may_win<'a>(&self, ties: &[&'a Triangle]) -> impl Iterator<Item = &'a Triangle> {
        let is_plain = |triangle: &&Triangle| {
            let brush = &self.brushes[triangle.source];
            brush.permanent
                && !brush.planes.is_empty()
                && triangle.views == ties[0].views
                && !triangle.clear
                && ties[0].normal().normalize().dot(triangle.corners[0] - ties[0].corners[0]).abs() <= SNAP
                && triangle.normal().normalize().distance(ties[0].normal().normalize()) < 1e-9
        };
        let lowest =
            ties.iter().map(|triangle| self.brushes[triangle.source].id).min().filter(|_| ties.iter().all(is_plain));
        ties.iter().copied().filter(move |triangle| lowest.is_none_or(|id| self.brushes[triangle.source].id == id))
    }

    fn check_point(&self, random: &mut fastrand::Rng, tally: &mut Tally) {
        let (triangle, point) = pick(&self.built, random);
        let normal = triangle.normal().normalize();
        let own_is_permanent = self.brushes.iter().any(|brush| brush.owner == triangle.owner && brush.permanent);
        let hides = |brush: &Brush, views: u8| {
            (brush.owner == triangle.owner || brush.permanent && own_is_permanent) && triangle.views & !views == 0
        };
        // Within the rounding of our vertices only the raw face can tell being pressed from a real, hairline gap.
        let rounding = 1e-6 + point.abs().max_element() * 2.0 * f64::from(f32::EPSILON);
        let front = point + normal * 0.01;
        let raw =
            self.raw.hits(front, -normal, 255).into_iter().filter(|(distance, _)| (distance - 0.01).abs() <= rounding);
        let raw: Vec<[DVec3; 3]> = raw.map(|(_, raw)| raw.corners).collect();
        let is_pressed_against = |brush: &Brush| {
            let holds_face = |&(normal, distance): &(DVec3, f64), corners: &[DVec3; 3]| {
                corners.iter().all(|corner| (normal.dot(*corner) - distance).abs() < 0.001)
            };
            !raw.is_empty() && raw.iter().all(|corners| brush.planes.iter().any(|plane| holds_face(plane, corners)))
        };
        let buried = self
            .brushes
            .iter()
            .find(|brush| {
                brush.opaque
                    && hides(brush, brush.views)
                    && brush.holds(front, 0.0)
                    && (brush.holds(point, rounding) || is_pressed_against(brush))
            })
            .map(|brush| (brush.id, brush.owner, brush.bounds));
        let twins = self.built.hits(front, -normal, 255).into_iter().filter(|(distance, other)| {
            let owner = self.brushes.iter().find(|brush| brush.owner == other.owner).unwrap();
            (distance - 0.01).abs() < 0.001
                && other.normal().normalize().dot(normal) > 0.999_999
                && hides(owner, other.views)
                && (other.material == triangle.material && triangle.clear || !other.clear)
        });
        let twinned = twins.count() > 1;
        tally.points += 1;
        if buried.is_some() || twinned {
            let is_deep = self
                .brushes
                .iter()
                .any(|brush| brush.opaque && hides(brush, brush.views) && brush.holds(point, 2.0 * SNAP));
            let is_snapped = !is_deep && self.is_between_planes(point, normal, buried.is_none());
            record(tally, is_snapped || triangle.edge_distance(point) <= TOLERANCE, || {
                format!(
                    "{} at {point} facing {normal}: of {} buried in {buried:?}, twin {twinned}",
                    triangle.material, triangle.owner
                )
            });
        }
    }

    /// Whether a fault at `point` may come of two faces that are a hair apart and yet rightly have different planes.
    ///
    /// Faces must share a plane if all that lie near it, and any whole coordinate there, agree to within [`SNAP`].
    /// Otherwise each may go its own way. Even then, of two like opaque brushes one buries the other's face.
    fn is_between_planes(&self, point: DVec3, normal: DVec3, is_twin: bool) -> bool {
        let height = |corner: DVec3| normal.dot(corner - point).abs();
        let is_parallel = |other: DVec3| other.normalize().dot(normal).abs() > 0.9999;
        let near =
            self.raw.all().filter(|raw| is_parallel(raw.normal()) && raw.corners.iter().any(|&at| height(at) < 0.1));
        let near: Vec<&Triangle> = near.collect();
        let planes = near.iter().map(|raw| (raw.normal().normalize(), raw.corners[0]));
        let whole = DVec3::AXES.into_iter().filter(|&axis| is_parallel(axis) && height(point.round()) < 2.0 * SNAP);
        let disagree = planes.chain(whole.map(|axis| (axis, point.round()))).any(|(across, on)| {
            near.iter().flat_map(|raw| raw.corners).any(|corner| across.dot(corner - on).abs() > SNAP)
        });
        let hits = self.raw.hits(point + normal * 2.0 * SNAP, -normal, 255);
        let here = Vec::from_iter(hits.iter().filter(|hit| hit.0 <= 4.0 * SNAP).map(|hit| &self.brushes[hit.1.source]));
        disagree && !(is_twin && here.iter().all(|brush| brush.opaque && brush.views == here[0].views))
    }
}

/// How far apart two hits are, across the surface.
pub fn gap(a: &(f64, &Triangle), b: &(f64, &Triangle), direction: DVec3) -> f64 {
    (a.0 - b.0).abs() * a.1.normal().normalize().dot(direction).abs().max(b.1.normal().normalize().dot(direction).abs())
}

pub fn record(tally: &mut Tally, excused: bool, describe: impl FnOnce() -> String) {
    if excused { tally.excused += 1 } else { tally.disagreements.push(describe()) }
}

/// Each triangle is as likely as any other, so that small ones are sampled too.
pub fn pick<'a>(target: &'a Target, random: &mut fastrand::Rng) -> (&'a Triangle, DVec3) {
    let (_, run) = random.choice(&target.0).unwrap();
    let triangle = random.choice(run).unwrap();
    let [a, b, c] = triangle.corners;
    (triangle, a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()))
}
