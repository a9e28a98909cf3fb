//! What an entity's keys mean when one of func_godot's definitions has its class.

use std::collections::BTreeSet;

use glam::DVec3;
use smol_str::format_smolstr;

use super::Entity;
use super::rendering::{CastShadow, GiMode};
use crate::definitions::Physics;
use crate::func_godot::{Class, Origin};
use crate::map::{self, Properties, Role, Text, orientation};
use crate::scene::Value;
use crate::text::parse;

/// The keys that func_godot reads in its own way or not at all, whether or not the class declares them.
const NOT_OURS: [&str; 7] = ["angles", "mangle", "angle", "scale", "modelscale", "modelscale_vec", "_phong"];
/// The `angles` at which a node is not turned.
const UNTURNED: &str = "0 180 0";

/// The keys that the build reads, given the author's. Those that the class declares belong to its script.
pub fn build_keys(class: &Class, stored: &map::Entity, properties: &Properties) -> Properties {
    let mut keys = properties.clone();
    keys.retain(|key, _| key == "targetname" || !class.keys.contains_key(key) && !NOT_OURS.contains(&key.as_str()));
    let text = |key: &str| class.text(key, properties).cloned();
    let [smooths, angle] = &class.smoothing_keys;
    let translated = [("_phong", text(smooths)), ("_phong_angle", text(angle)), ("scale", scale(class, properties))];
    let translated = translated.into_iter().chain(turn(class, stored, properties).map(|(key, text)| (key, Some(text))));
    keys.extend(translated.filter_map(|(key, text)| Some((key.into(), text?))));
    keys
}

/// The key that turns a point entity. None where the map stores its angles apart from the keys.
fn turn(class: &Class, stored: &map::Entity, properties: &Properties) -> Option<(&'static str, Text)> {
    if !class.applies_rotation {
        return Some(("angles", UNTURNED.into()));
    }
    let has_own_angles = orientation::from_keys("", properties).is_none() && stored.angles != DVec3::Y * 180.0;
    let mut keys = orientation::KEYS.into_iter().filter(|_| !has_own_angles);
    let (key, text) = keys.find_map(|key| Some((key, class.text(key, properties).filter(|text| !text.is_empty())?)))?;
    match parse::vector(text).filter(|_| key == "mangle" && stored.classname == "info_intermission") {
        Some(DVec3 { x: pitch, y: yaw, z: roll }) => Some(("angles", format_smolstr!("{} {yaw} {roll}", -pitch))),
        None => Some((key, text.clone())),
    }
}

/// A scale that is declared as a vector is in Godot's axes, and any other in the map editor's.
fn scale(class: &Class, properties: &Properties) -> Option<Text> {
    let text = class.text("scale", properties).filter(|_| class.applies_scale)?;
    let is_vector =
        class.keys.get("scale").is_some_and(|key| matches!(key.default, Value::Vector3(_) | Value::Vector3i(_)));
    Some(
        parse::vector(text)
            .filter(|_| is_vector)
            .map_or(text.clone(), |by| format_smolstr!("{} {} {}", by.z, by.x, by.y)),
    )
}

impl Entity<'_> {
    /// Whether its class has its brushes merged into worldspawn.
    pub(super) fn joins_world(&self) -> bool {
        self.class.func_godot.as_ref().and_then(|class| class.solid.as_ref()).is_some_and(|solid| solid.joins_world)
    }

    /// Adds the groups of its class, and takes from that how it is drawn where no key says so.
    pub(super) fn add_func_godot_defaults(&mut self) {
        use CastShadow::*;
        let Some(class) = &self.class.func_godot else { return };
        self.groups = Vec::from_iter(BTreeSet::from_iter(self.groups.iter().chain(&class.groups).cloned()));
        let (Some(solid), own) = (&class.solid, &mut self.rendering) else { return };
        let shadow = [Off, On, DoubleSided, ShadowsOnly][usize::from(solid.cast_shadow)];
        let gi_mode = [GiMode::Disabled, GiMode::Static, GiMode::Dynamic][usize::from(solid.gi_mode)];
        own.cast_shadow = own.cast_shadow.or(Some(shadow).filter(|&shadow| shadow != On));
        own.gi_mode = own.gi_mode.or(Some(gi_mode).filter(|&mode| mode != GiMode::Static));
        own.layers = own.layers.or(Some(solid.render_layers).filter(|&layers| layers != 1));
        // A `LightmapGI` would bake the shadow of such a body, so our baker does too.
        let stands_still = self.class.physics == Physics::Static && self.class.definition.sources.is_empty();
        if stands_still && own.cast_shadow != Some(Off) && own.gi_mode.is_none_or(|mode| mode == GiMode::Static) {
            self.translated.get_or_insert_default().entry("_shadow".into()).or_insert("1".into());
        }
    }

    /// Where the `origin_type` of its class puts a brush entity, in map units.
    pub fn func_godot_pivot(&self) -> Option<DVec3> {
        let class = self.class.func_godot.as_ref().filter(|_| !self.is_world())?;
        let transform = self.placed.placement.transform;
        let corners = |only_origin: bool| {
            let solids =
                self.shapes.iter().flat_map(|shape| shape.node.polyhedra().iter().map(move |solid| (shape, solid)));
            solids.flat_map(move |(shape, solid)| {
                let transform = shape.placement.transform;
                let faces = solid.faces.iter().filter(move |face| !only_origin || face.traits.role == Role::Origin);
                let indices = faces.flat_map(|face| face.indices.iter());
                indices.filter_map(move |&index| Some(transform.transform_point3(*solid.vertices.get(index as usize)?)))
            })
        };
        let bounds = |only_origin| corners(only_origin).map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = bounds(false)?;
        let stated = class.text("origin", &self.properties).and_then(|text| parse::vector(text));
        let pivot = match (class.solid.as_ref()?.origin, stated.map(|at| DVec3::new(at.y, at.z, at.x))) {
            (Origin::Averaged, _) => corners(false).sum::<DVec3>() / corners(false).count() as f64,
            (Origin::Absolute, Some(at)) => transform.transform_point3(at),
            (Origin::Relative, Some(by)) => low.midpoint(high) + transform.transform_vector3(by),
            (Origin::Brush, _) => bounds(true).map_or(low.midpoint(high), |(low, high)| low.midpoint(high)),
            (Origin::Lowest, _) => low,
            (Origin::Highest, _) => high,
            (Origin::Absolute | Origin::Relative | Origin::Center, _) => low.midpoint(high),
        };
        crate::limits::is_in_reach(pivot).then_some(pivot)
    }
}
