//! The node of one entity: its name, place, metadata and physics layers.

use glam::{Affine3A, DMat3, DVec3};

use super::class::Physics;
use super::{Entity, model, stock, values};
use crate::build::geometry::Body;
use crate::build::keys::Keys;
use crate::build::materials::Palette;
use crate::build::placement::rotation;
use crate::build::{Options, baked, root, sources, tree, visuals};
use crate::cancel;
use crate::definitions::parse;
use crate::limits;
use crate::map::orientation;
use crate::map::{NAME_STEM, NodeKind, Output};
use crate::report::{Kind, Report};
use crate::scene::{Node, Object, Reals, Value};

pub fn build(entity: &Entity, mut body: Body, palette: &mut Palette, is_baked: bool, report: &mut Report) -> Node {
    cancel::check();
    let keys = entity.keys();
    let mut object = Object::new(entity.class.definition.node_class.clone());
    let definition = &entity.class.definition;
    if !is_plain_light(entity, &keys) {
        definition.script.as_ref().map(|script| object.set("script", Value::file("Script", script)));
        values::deliver(&mut object, entity, &keys, palette.host);
    }
    if definition.has_func_godot_hooks {
        object.set(root::FUNC_GODOT_MARK, true);
    }
    if entity.class.is_stock {
        stock::configure(&mut object, entity, &keys, &body, palette, report);
    }
    if is_baked && object.class.ends_with("Light3D") {
        let is_switched =
            entity.targetname().is_some() || keys.text("start_on").and_then(parse::boolean) == Some(false);
        object.set("light_bake_mode", baked::light_mode(&keys, "bake_mode", is_switched));
    }
    set_layers(&mut object, entity, &keys);
    visuals::limit_to_views(&mut object, entity.views);
    let turn = entity.placed.placement.transform.matrix3;
    if entity.position().is_none() && turn != DMat3::IDENTITY {
        object.set("metadata/_td_basis", Value::Reals(Reals::Basis, turn.as_mat3().transpose().to_cols_array().into()));
    }
    if definition.scene.is_some() {
        // The scene's own children may have any plain name.
        body.nodes.iter_mut().for_each(|child| child.name = format!("_td_{}", child.name).into());
    }
    let model = match entity.classname.to_ascii_lowercase().as_str() {
        "misc_model" if entity.class.is_stock => model::find_by_name(&keys, palette),
        _ if definition.shows_model => keys.file("model", &model::MODEL_EXTENSIONS, palette.host),
        _ => None,
    };
    body.nodes.extend(model.map(|path| model::node("model", &path, entity.placed.id())));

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
    if !entity.outputs.is_empty() {
        object.set("metadata/_td_outputs", Value::Array(entity.outputs.iter().map(output_value).collect()));
    }

    if let Some(table) = body.sources {
        object.set(sources::PROPERTY, table);
    }

    let transform = match (&entity.placed.node.kind, entity.position()) {
        (NodeKind::Entity(stored), Some(position)) => {
            point_transform(entity, position, stored.angles, &keys, palette.options)
        }
        _ => Affine3A::from_translation(palette.options.meters(body.pivot)),
    };
    report.extend(keys.take_problems());
    Node {
        transform,
        instance: definition.scene.clone(),
        children: body.nodes,
        ..Node::new(name, object, entity.placed.id())
    }
}

/// Whether it is a stock light that nothing can switch, and so needs no script. Maps hold them by the hundred.
fn is_plain_light(entity: &Entity, keys: &Keys) -> bool {
    let class = &entity.class;
    class.is_stock
        && !class.has_fgd
        && class.definition.node_class.ends_with("Light3D")
        && entity.targetname().is_none()
        && entity.outputs.is_empty()
        && keys.text("fixture").is_none()
}

fn point_transform(entity: &Entity, position: DVec3, angles: DVec3, keys: &Keys, options: &Options) -> Affine3A {
    let placement = &entity.placed.placement.transform;
    let angles = orientation::from_keys(&entity.classname, entity.build_keys()).unwrap_or(angles);
    let scale_key = ["modelscale_vec", "modelscale"].into_iter().find(|key| keys.text(key).is_some());
    let scale = keys.parsed(scale_key.unwrap_or("scale"), "one or three numbers other than 0", |text| {
        let quake_axes = parse::numbers(text).map(|[x, y, z]| DVec3::new(y, z, x));
        quake_axes.or_else(|| parse::number(text).map(DVec3::splat)).filter(|scale| scale.abs().min_element() > 1e-4)
    });
    let basis = (placement.matrix3 * rotation(angles) * DMat3::from_diagonal(scale.unwrap_or(DVec3::ONE))).as_mat3();

    if !basis.is_finite() || !limits::is_in_reach(position) {
        let cause = format!(
            "the entity is at {position}, not within ±{} units, so it is put at the origin",
            limits::COORDINATE
        );
        keys.complain(Kind::BadValue, cause);
        return Affine3A::IDENTITY;
    }
    Affine3A::from_mat3_translation(basis, options.meters(position))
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
