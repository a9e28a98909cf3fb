//! The probes that light moving things. Godot follows their indices unchecked, so every one is checked here.

use glam::Vec3;

use crate::limits;
use crate::map::Lightmap;
use crate::options::Options;
use crate::scene::Value;

pub const EMPTY_LEAF: i32 = i32::MIN;
const COLORS_PER_PROBE: usize = 9;

/// Probes in metres, in the layout of `LightmapGIData`.
#[derive(Clone, Default)]
pub struct Probes {
    points: Vec<Vec3>,
    harmonics: Vec<[f32; 4]>,
    pub tetrahedra: Vec<i32>,
    /// The bits of a plane, then the children over and under it.
    pub tree: Vec<[i32; 6]>,
}

impl Probes {
    pub fn new(stored: &Lightmap, options: &Options) -> Result<Self, String> {
        check(stored)?;
        let points = stored.probe_points.chunks_exact(3);
        let mut probes = Self {
            points: points.map(|point| options.meters(Vec3::from_slice(point).as_dvec3())).collect(),
            harmonics: stored.probe_sh.chunks_exact(3).map(|color| [color[0], color[1], color[2], 1.0]).collect(),
            tetrahedra: stored.probe_tetrahedra.clone(),
            tree: Vec::new(),
        };
        for (plane, children) in stored.probe_bsp_planes.chunks_exact(4).zip(stored.probe_bsp_children.as_chunks().0) {
            probes.add_plane(
                Vec3::from_slice(plane),
                (f64::from(plane[3]) / options.units_per_meter) as f32,
                *children,
            );
        }
        Ok(probes)
    }

    /// Adds a probe that gives these lights to surfaces that face +X, -X, +Y, -Y, +Z and -Z.
    pub fn add(&mut self, point: Vec3, sides: [Vec3; 6]) {
        /// What Godot multiplies the harmonics by: 1, each of y, z and x, 3z² - 1, and x² - y².
        const FACTORS: [f32; 4] = [0.886_227, 1.023_327, 0.247_708, 0.429_043];
        let [x, y, z] = [0, 2, 4].map(|side| sides[side].midpoint(sides[side + 1]));
        let [along_x, along_y, along_z] = [0, 2, 4].map(|side| (sides[side] - sides[side + 1]) / 2.0 / FACTORS[1]);
        let (mean, none) = ((x + y + z) / 3.0, Vec3::ZERO);
        let (polar, crossed) = ((z - mean) / 2.0 / FACTORS[2], (x - y) / 2.0 / FACTORS[3]);
        let harmonics: [Vec3; COLORS_PER_PROBE] =
            [mean / FACTORS[0], along_y, along_z, along_x, none, none, polar, none, crossed];
        self.points.push(point);
        self.harmonics.extend(harmonics.map(|color| color.extend(1.0).to_array()));
    }

    /// Adds a node to the tree, with the children over and under its plane.
    pub fn add_plane(&mut self, normal: Vec3, distance: f32, [over, under]: [i32; 2]) {
        let [x, y, z, distance] = normal.extend(distance).to_array().map(|part| part.to_bits() as i32);
        self.tree.push([x, y, z, distance, over, under]);
    }

    /// The `probe_data` for baked meshes between `min` and `max`. None if there are neither meshes nor probes.
    ///
    /// Godot uses a lightmap only while the bounds of its probes are in view, so they must hold the meshes too. What
    /// moves within them but outside the probes would be black: a tetrahedron around it all gives it `fallback`.
    pub fn into_value(mut self, min: Vec3, max: Vec3, fallback: Vec3) -> Option<Value> {
        const MARGIN: f32 = 1.0;
        let min = self.points.iter().copied().fold(min, Vec3::min) - MARGIN;
        let max = self.points.iter().copied().fold(max, Vec3::max) + MARGIN;
        if !min.is_finite() {
            return None;
        }
        let outside = -1 - self.tetrahedra.len() as i32 / 4;
        for corner in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z] {
            self.tetrahedra.push(self.points.len() as i32);
            self.add(min + corner * (max - min) * 3.0, [fallback; 6]);
        }
        if self.tree.is_empty() {
            self.tree.push([0, 0, 0, 0, EMPTY_LEAF, EMPTY_LEAF]);
        }
        let children = self.tree.iter_mut().flat_map(|node| &mut node[4..]);
        children.filter(|child| **child == EMPTY_LEAF).for_each(|child| *child = outside);
        Some(Value::dictionary([
            ("bounds", Value::aabb(min, max)),
            ("points", self.points.into()),
            ("sh", Value::Colors(self.harmonics)),
            ("tetrahedra", Value::Ints(self.tetrahedra)),
            ("bsp", Value::Ints(self.tree.into_flattened())),
            ("interior", false.into()),
            ("baked_exposure", 1.0.into()),
        ]))
    }
}

fn check(stored: &Lightmap) -> Result<(), String> {
    let Lightmap { probe_points, probe_sh, probe_tetrahedra, probe_bsp_planes, probe_bsp_children, .. } = stored;
    let (points, tetrahedra, nodes) = (probe_points.len() / 3, probe_tetrahedra.len() / 4, probe_bsp_planes.len() / 4);
    let sizes = [
        ("probe_points", probe_points.len(), points * 3),
        ("probe_sh", probe_sh.len(), points * 3 * COLORS_PER_PROBE),
        ("probe_tetrahedra", probe_tetrahedra.len(), tetrahedra * 4),
        ("probe_bsp_planes", probe_bsp_planes.len(), nodes * 4),
        ("probe_bsp_children", probe_bsp_children.len(), nodes * 2),
    ];
    if let Some((name, length, wanted)) = sizes.into_iter().find(|(_, length, wanted)| length != wanted) {
        return Err(format!("{name} has {length} numbers instead of {wanted}"));
    }
    let far = probe_points.iter().find(|&&part| f64::from(part).abs() > limits::COORDINATE);
    let mut numbers = [probe_points, probe_sh, probe_bsp_planes].into_iter().flatten();
    if let Some(number) = numbers.find(|number| !number.is_finite()).or(far) {
        return Err(format!("they hold the number {number}"));
    }
    if let Some(probe) = probe_tetrahedra.iter().find(|&&probe| !usize::try_from(probe).is_ok_and(|at| at < points)) {
        return Err(format!("a tetrahedron uses probe {probe}, and there are {points}"));
    }
    let is_sound = |node: usize, child: i32| match child {
        EMPTY_LEAF => true,
        0.. => (node + 1..nodes).contains(&(child as usize)),
        _ => child.unsigned_abs() as usize <= tetrahedra,
    };
    match probe_bsp_children.iter().enumerate().find(|&(index, &child)| !is_sound(index / 2, child)) {
        Some((index, child)) => Err(format!("BSP node {} leads to {child}, which is no later node or leaf", index / 2)),
        None => Ok(()),
    }
}
