//! The node of one entity: its name, place, metadata and physics layers.

use glam::{Affine3A, DMat3};

use super::{Emitter, body, func_godot, lights, model, rendering, root, tree, values};
use crate::cancel;
use crate::compile::body::Body;
use crate::definitions::Physics;
use crate::expand::entities::Entity;
use crate::expand::keys::Keys;
use crate::lighting::Lighting;
use crate::map::{NAME_STEM, Output};
use crate::report::Report;
use crate::scene::{Node, Object, Reals, Value};
use crate::text::parse;

impl Emitter<'_, '_> {
    /// The node of an entity, holding its body. With `lighting` comes the entity's index, by which that knows it.
    pub(super) fn entity(
        &mut self,
        entity: &Entity,
        body: Body,
        lighting: Option<(usize, &Lighting)>,
        report: &mut Report,
    ) -> Node {
        cancel::check();
        let keys = entity.keys();
        let mut object = Object::new(entity.class.definition.node_class.clone());
        let definition = &entity.class.definition;
        if let Some(class) = &entity.class.func_godot {
            func_godot::configure(&mut object, entity, class, &body, &keys);
        } else if !is_plain_light(entity, &keys) {
            definition.script.as_ref().map(|script| object.set("script", Value::file("Script", script)));
            values::deliver(&mut object, entity, &keys, self.host);
        }
        if definition.has_func_godot_hooks {
            object.set(root::FUNC_GODOT_MARK, true);
        }
        if entity.class.is_stock {
            self.configure_stock(&mut object, entity, &keys, &body, report);
        }
        if let Some(light) = &entity.light {
            if entity.class.func_godot.is_none() {
                lights::configure(&mut object, light);
            }
            let lighting = lighting.map(|(_, lighting)| lighting);
            if let Some(plan) = lighting.and_then(|lighting| lighting.plan.as_ref()) {
                lights::set_baked(&mut object, plan.mode_of(light));
            } else if light.stated_bake_mode.is_some() || lighting.is_some_and(|lighting| lighting.lightmap.is_some()) {
                object.set("light_bake_mode", light.bake_mode() as i32);
            }
        }
        set_layers(&mut object, entity, &keys);
        body::limit_to_views(&mut object, entity.views);
        let turn = entity.placed.placement.transform.matrix3;
        if entity.position().is_none() && turn != DMat3::IDENTITY {
            object.set(
                "metadata/_td_basis",
                Value::Reals(Reals::Basis, turn.as_mat3().transpose().to_cols_array().into()),
            );
        }
        let transform = entity.pose.unwrap_or(Affine3A::from_translation(self.options.meters(body.pivot)));
        let fade_of = |glow| lighting.and_then(|(index, lighting)| lighting.fades.of((index, glow)));
        let is_baked = lighting.is_some_and(|(_, lighting)| lighting.plan.is_some());
        let glow_node =
            |index, glow: &_| lights::glow_node(glow, index, fade_of(Some(index)), is_baked, entity.placed.id());
        let mut children = body::nodes(body, entity, &mut object, glow_node, self.options);
        if definition.scene.is_some() {
            // The scene's own children may have any plain name.
            children.iter_mut().for_each(|child| child.name = format!("_td_{}", child.name).into());
        }
        children.extend(model::nodes(entity, &keys, self.host));

        let stem = entity.properties.get(NAME_STEM).unwrap_or(&entity.classname);
        let mut name = tree::name_with_id(stem, &entity.placed);
        if entity.is_world() {
            name = entity.classname.clone();
        } else if let Some(targetname) = entity.targetname() {
            name = tree::unique_name(targetname, &name);
            object.set("unique_name_in_owner", true).set("metadata/td_targetname", targetname.clone());
        }
        let properties = entity.properties.iter().map(|(key, value)| (key.clone(), value.clone().into()));
        object
            .set("metadata/_td_classname", entity.classname.clone())
            .set("metadata/_td_properties", Value::dictionary(properties));
        entity.class.stand_in_for_trigger().map(|input| object.set("metadata/_td_main_input", input.clone()));
        entity.parent().map(|name| object.set(root::PARENT_MARK, name));
        if !entity.outputs.is_empty() {
            object.set("metadata/_td_outputs", Value::Array(entity.outputs.iter().map(output_value).collect()));
        }

        if let Some((light, distance)) = entity.light.as_ref().zip(fade_of(None)) {
            lights::fade(&mut object, light.kind, distance);
        }
        report.extend(keys.take_problems());
        let (instance, groups) = (definition.scene.clone(), entity.groups.clone());
        let mut node = Node { transform, instance, groups, children, ..Node::new(name, object, entity.placed.id()) };
        rendering::apply(&mut node, entity.rendering);
        if let Some(class) = &entity.class.func_godot {
            func_godot::finish(&mut node, entity, class);
        }
        node
    }
}

/// Whether it is a stock light that nothing can switch, and so needs no script. Maps hold them by the hundred.
fn is_plain_light(entity: &Entity, keys: &Keys) -> bool {
    let class = &entity.class;
    class.is_stock
        && !class.has_fgd
        && class.light.is_some()
        && entity.targetname().is_none()
        && entity.outputs.is_empty()
        && entity.groups.is_empty()
        && keys.text("fixture").is_none()
}

fn set_layers(object: &mut Object, entity: &Entity, keys: &Keys) {
    if entity.class.physics == Physics::Static && entity.class.is_stock {
        object.set("collision_mask", 0);
    }
    for key in ["collision_layer", "collision_mask"].into_iter().filter(|_| entity.class.physics != Physics::None) {
        if keys.text(key).is_some_and(|text| !text.eq_ignore_ascii_case("default"))
            && let Some(bits) = keys.parsed(key, "a list of layers from 1 to 32", parse::layers)
        {
            object.set(key, bits);
        }
    }
}

fn output_value(output: &Output) -> Value {
    Value::dictionary([
        ("output", output.output.clone().into()),
        ("target", output.target.clone().into()),
        ("input", output.input.clone().into()),
        ("parameter", output.parameter.clone().into()),
        ("delay", output.delay.into()),
        ("times", output.times.into()),
    ])
}
