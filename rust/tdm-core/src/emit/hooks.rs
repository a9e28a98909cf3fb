//! What the engine needs to run the `@tool` scripts of func_godot's classes, and what the baker learns from them.

use glam::{Affine3A, Mat3, Vec3};

use super::{Emitter, root, tree};
use crate::compile::body::Body;
use crate::expand::entities::{Entities, Entity};
use crate::expand::level::Level;
use crate::expand::lights::{BakeMode, Beam, Light, LightKind};
use crate::report::Report;
use crate::scene::{Node, Object, Reals, Scene, Value};

/// Set on an entity whose script is run at import. It lists the properties that func_godot sets once a node is in the tree.
pub(crate) const MARK: &str = "metadata/_td_hooked";

/// Takes the properties that [`MARK`] lists off their nodes, so that no setter runs before its time.
pub(crate) fn withhold(node: &mut Node) {
    if let Some(Value::Texts(names)) = node.object.get(MARK).cloned() {
        node.object.properties.retain(|(name, _)| !names.contains(name));
    }
    node.children.iter_mut().for_each(withhold);
}

impl Emitter<'_, '_> {
    /// Gives each lamp that func_godot defines the light that its node has once its hooks have run.
    ///
    /// They run on a scene of the entities without their brushes, and again on the finished one.
    pub(crate) fn learn_lamps(&mut self, level: &Level, entities: &mut Entities) {
        let is_lamp = |entity: &Entity| {
            entity.class.func_godot.is_some()
                && entity.light.as_ref().is_some_and(|light| light.kind != LightKind::Directional)
        };
        let ids = Vec::from_iter(entities.all().iter().filter(|entity| is_lamp(entity)).map(|lamp| lamp.placed.id()));
        if ids.is_empty() {
            return;
        }
        let mut nodes = entities.all().iter().map(|entity| {
            let center = entity.placed.node.shape_bounds().map(|(low, high)| low.midpoint(high));
            let center = center.map(|center| entity.placed.placement.transform.transform_point3(center));
            let body = Body { pivot: entity.func_godot_pivot().or(center).unwrap_or_default(), ..Body::default() };
            (entity.item, self.entity(entity, body, None, &mut Report::default()))
        });
        let (_, world) = nodes.next().expect("worldspawn is always there");
        let items = nodes.filter_map(|(item, node)| Some((item?, node))).collect();
        let children = tree::assemble(level, tree::Nodes { world, items }, Vec::new(), self.options);
        let mut root = root::node(self.path, self.options, children);
        withhold(&mut root);
        let found = self.host.lamps_after_hooks(&Scene { root }, &ids);
        for (entity, lamp) in entities.all_mut().iter_mut().filter(|entity| is_lamp(entity)).zip(found) {
            if let Some((light, lamp)) = entity.light.as_deref_mut().zip(lamp) {
                take_on(light, &lamp);
            }
        }
    }
}

fn take_on(light: &mut Light, lamp: &Object) {
    let stated = |name: &str| lamp.get(name).and_then(Value::as_number);
    let number = |name: &str| stated(name).filter(|number| number.is_finite()).unwrap_or_default();
    let prefix = if light.kind == LightKind::Spot { "spot" } else { "omni" };
    light.beam = Some(Beam {
        energy: number("light_energy"),
        range: number(&format!("{prefix}_range")),
        attenuation: number(&format!("{prefix}_attenuation")),
        cone: stated("spot_angle").zip(stated("spot_angle_attenuation")),
        color: if let Some(Value::Color(color)) = lamp.get("light_color") {
            Some(Vec3::from_slice(color))
        } else {
            None
        },
        size: stated("light_size"),
        indirect_energy: stated("light_indirect_energy"),
        casts_shadows: Some(number("shadow_enabled") != 0.0),
    });
    let modes = [BakeMode::Disabled, BakeMode::Static, BakeMode::Dynamic];
    light.stated_bake_mode = light.stated_bake_mode.or(modes.get(number("light_bake_mode") as usize).copied());
    light.starts_on = Some(number("visible") != 0.0);
    light.is_switched |= light.starts_on == Some(false);
    if let Some(Value::Reals(Reals::Transform3D, parts)) = lamp.get("global_transform") {
        let pose =
            Affine3A::from_mat3_translation(Mat3::from_cols_slice(parts).transpose(), Vec3::from_slice(&parts[9..]));
        light.pose = pose.is_finite().then_some(pose);
    }
}
