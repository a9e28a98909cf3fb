//! The keys and inputs that no class declares, because the build and the runtime give them to all.

use crate::definitions::Physics;
use crate::definitions::{Choice, Connector, Definition, Property, PropertyKind};

const BUILT_IN_INPUTS: [(&str, &str); 6] = [
    ("kill", "Removes the entity."),
    ("show", "Makes it visible and lets it run."),
    ("hide", "Makes it invisible and stops it."),
    ("enable", "As show."),
    ("disable", "As hide."),
    ("toggle", "Switches between visible and invisible."),
];

const COLLISIONS: [&str; 6] = ["default", "none", "box", "convex", "decomposition", "trimesh"];

/// The class with those that apply to it.
pub fn complete(mut class: Definition) -> Definition {
    let is_world = class.classname.eq_ignore_ascii_case("worldspawn");
    let is_body = Physics::of(&class.node_class) != Physics::None || class.solid && class.node_class.is_empty();
    let has_shapes = is_body && (class.solid || class.shows_model);
    let key = |name: &str, kind, default: &str, description: &str| Property {
        name: name.into(),
        kind,
        default: default.into(),
        description: description.into(),
        ..Property::default()
    };
    if !is_world && class.property("targetname").is_none() {
        let name = key("targetname", PropertyKind::TargetSource, "", "The name by which other entities reach it.");
        class.properties.insert(0, name);
    }
    let options = COLLISIONS.map(|name| Choice { label: name.into(), value: name.into() }).into();
    let layers = |name, role| {
        key(name, PropertyKind::Text, "", &format!("The physics layers that it {role}: `1, 3` or `none`."))
    };
    for (applies, key) in [
        (
            has_shapes,
            key("collision", PropertyKind::Choices { options, numeric: false }, "default", "Its collision shape."),
        ),
        (is_body, layers("collision_layer", "is on")),
        (is_body, layers("collision_mask", "looks at")),
    ] {
        if applies && class.property(&key.name).is_none() {
            class.properties.push(key);
        }
    }
    for (name, description) in BUILT_IN_INPUTS {
        if !is_world && !class.inputs.iter().any(|input| input.name.eq_ignore_ascii_case(name)) {
            class.inputs.push(Connector { name: name.into(), description: description.into(), parameters: Vec::new() });
        }
    }
    class
}
