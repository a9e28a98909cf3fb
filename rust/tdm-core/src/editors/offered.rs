//! Which classes editors offer, and the keys and inputs that the build and the runtime give to all.

use rustc_hash::FxHashSet;

use crate::definitions::common::{CAST_SHADOW, CAST_SHADOWS, GI_MODE, GI_MODES, NODE_GROUPS, PARENT, RENDER_LAYERS};
use crate::definitions::{Choice, Connector, Definition, Physics, Property, PropertyKind, SNAPSHOT, engine};
use crate::map::{EXTERNAL_MAP_CLASS, INSTANCE_CLASS};

const BUILT_IN_INPUTS: [(&str, &str); 6] = [
    ("kill", "Removes the entity."),
    ("show", "Makes it visible and lets it run."),
    ("hide", "Makes it invisible and stops it."),
    ("enable", "As show."),
    ("disable", "As hide."),
    ("toggle", "Switches between visible and invisible."),
];

const COLLISIONS: [&str; 5] = ["none", "box", "convex", "decomposition", "trimesh"];

/// A key that goes to no variable.
pub fn key(name: &str, kind: PropertyKind, default: &str, description: &str) -> Property {
    Property {
        name: name.into(),
        kind,
        default: default.into(),
        description: description.into(),
        ..Property::default()
    }
}

/// Whether it is one of the classes that stand for a prefab in a `.map`.
pub fn places_a_map(class: &Definition) -> bool {
    [INSTANCE_CLASS, EXTERNAL_MAP_CLASS].contains(&&*class.classname)
}

/// Leaves out each script of the project that another class is made from, unless it is meant to be placed too.
pub fn without_bases(mut classes: Vec<Definition>) -> Vec<Definition> {
    let used_by = |class: &Definition| {
        Vec::from_iter(class.sources.iter().filter(|file| Some(*file) != class.script.as_ref()).cloned())
    };
    let bases = FxHashSet::from_iter(classes.iter().flat_map(used_by));
    classes.retain(|class| {
        let is_base = class.scene.is_none() && class.script.as_ref().is_some_and(|script| bases.contains(script));
        !is_base || class.is_placeable || SNAPSHOT.iter().any(|stock| stock.classname == class.classname)
    });
    classes
}

/// The class with the keys and inputs that apply to it.
pub fn complete(mut class: Definition) -> Definition {
    if class.classname == INSTANCE_CLASS {
        return class;
    }
    let is_world = class.classname.eq_ignore_ascii_case("worldspawn");
    let is_body = Physics::of(&class.node_class) != Physics::None || class.solid && class.node_class.is_empty();
    let has_shapes = is_body && (class.solid || class.shows_model);
    if !is_world && class.property("targetname").is_none() {
        let name = key("targetname", PropertyKind::TargetSource, "", "The name by which other entities reach it.");
        class.properties.insert(0, name);
    }
    let has_faces = class.solid && !class.is_volume(&class.classname.to_lowercase());
    let is_drawn = has_faces || class.shows_model || class.scene.is_some() || engine::is_geometry(&class.node_class);
    let choices = |words: &[&str]| {
        let options = ["default"].iter().chain(words).map(|&word| Choice { label: word.into(), value: word.into() });
        PropertyKind::Choices { options: options.collect(), numeric: false }
    };
    let layers = |name, role| {
        key(name, PropertyKind::Text, "", &format!("The physics layers that it {role}: `1, 3` or `none`."))
    };
    for (applies, key) in [
        (has_shapes, key("collision", choices(&COLLISIONS), "default", "Its collision shape.")),
        (is_body, layers("collision_layer", "is on")),
        (is_body, layers("collision_mask", "looks at")),
        (is_drawn, key(CAST_SHADOW, choices(&CAST_SHADOWS), "default", "Whether it casts a shadow.")),
        (is_drawn, key(RENDER_LAYERS, PropertyKind::Text, "", "The render layers that it is on: `1, 3` or `none`.")),
        (is_drawn, key(GI_MODE, choices(&GI_MODES), "default", "Its part in global illumination.")),
        (!is_world, key(NODE_GROUPS, PropertyKind::Text, "", "The groups that its node joins, split by commas.")),
        (!is_world, key(PARENT, PropertyKind::TargetDestination, "", "The entity that it moves with.")),
    ] {
        if applies && class.property(&key.name).is_none() {
            class.properties.push(key);
        }
    }
    // None of those below is ever the main one.
    class.named_main_input = Some(class.main_input().cloned().unwrap_or_default());
    for (name, description) in BUILT_IN_INPUTS {
        if !is_world && !class.inputs.iter().any(|input| input.name.eq_ignore_ascii_case(name)) {
            class.inputs.push(Connector { name: name.into(), description: description.into(), parameters: Vec::new() });
        }
    }
    class
}
