//! Finding the targets, inputs and outputs that resolve to nothing.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, LazyLock};

use heck::{ToLowerCamelCase, ToPascalCase, ToSnakeCase};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Entity;
use super::class::Class;
use crate::definitions::{Definition, Delivery, PropertyKind};
use crate::map::{NodeKind, Output, Text};
use crate::report::{Kind, Report};

/// What every node accepts besides its script's own members. The runtime reads the same file.
#[derive(Deserialize)]
struct EngineInputs {
    built_in: Vec<Text>,
    methods: Vec<Text>,
    properties: Vec<Text>,
}

static ENGINE_INPUTS: LazyLock<EngineInputs> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../../addons/tdm_importer/runtime/engine_inputs.json"))
        .expect("the tests read this file")
});

/// Reports each connection, and each key that names an entity, which cannot work.
pub fn check(entities: &[Entity], report: &mut Report) {
    let mut named: BTreeMap<&str, Vec<&Entity>> = BTreeMap::new();
    for entity in entities {
        entity.targetname().inspect(|name| named.entry(name).or_default().push(entity));
    }
    let mut resolved: FxHashMap<&str, Vec<&Entity>> = FxHashMap::default();
    for entity in entities {
        let mut complain = |cause: String| report.add(entity.placed.problem(Kind::Unresolved, cause));
        let definition = &entity.class.definition;
        let naming_keys = definition
            .properties
            .iter()
            .filter(|key| key.kind == PropertyKind::TargetDestination && key.delivery != Delivery::Metadata);
        for (key, target) in naming_keys.filter_map(|key| entity.build_keys().get_key_value(&key.name)) {
            if is_a_name(target)
                && resolved.entry(target).or_insert_with(|| one_of_each_class(&named, target)).is_empty()
            {
                complain(format!("`{key}` names \"{target}\", and no entity has that name"));
            }
        }
        // The rest were translated from another game's keys, and are sent in the hope that the target takes them.
        let authored = if let NodeKind::Entity(stored) = &entity.placed.node.kind { stored.outputs.len() } else { 0 };
        for (index, Output { output, target, input, .. }) in entity.outputs.iter().enumerate() {
            if index < authored && !has_output(&entity.class, output) {
                complain(format!("{} has no output `{output}`", entity.classname));
            }
            let receivers = match target.as_str() {
                "!self" => &[entity][..],
                target if is_a_name(target) => {
                    resolved.entry(target).or_insert_with(|| one_of_each_class(&named, target))
                }
                _ => continue,
            };
            if receivers.is_empty() {
                complain(format!("an output goes to \"{target}\", and no entity has that name"));
            } else if index < authored && !receivers.iter().any(|receiver| has_input(&receiver.class, input)) {
                complain(format!(
                    "`{output}` goes to \"{target}\", and {} has no input `{input}`",
                    receivers[0].classname
                ));
            }
        }
    }
}

/// Whether a target can be looked up without the running game.
fn is_a_name(target: &str) -> bool {
    !target.trim().is_empty() && !target.starts_with(['!', '@', '/'])
}

fn one_of_each_class<'e, 'a>(named: &BTreeMap<&str, Vec<&'e Entity<'a>>>, target: &str) -> Vec<&'e Entity<'a>> {
    let prefix = target.strip_suffix('*');
    let from = named.range::<str, _>((Bound::Included(prefix.unwrap_or(target)), Bound::Unbounded));
    let matching = from.take_while(|(name, _)| prefix.map_or(**name == target, |prefix| name.starts_with(prefix)));
    let mut found: Vec<&Entity> = Vec::new();
    for &entity in matching.flat_map(|(_, entities)| entities) {
        if found.iter().all(|known| !Arc::ptr_eq(&known.class, &entity.class)) {
            found.push(entity);
        }
    }
    found
}

/// Whether the running game takes `written` for the method or signal `name`.
fn same(name: &str, written: &str) -> bool {
    name == written
        || [written.to_snake_case(), written.to_pascal_case(), written.to_lower_camel_case()]
            .iter()
            .any(|spelling| spelling == name)
}

fn has_output(class: &Class, output: &str) -> bool {
    let Definition { outputs, engine_signals, .. } = &class.definition;
    !class.members_are_known
        || outputs.iter().map(|known| &known.name).chain(engine_signals).any(|name| same(name, output))
}

fn has_input(class: &Class, input: &str) -> bool {
    let (Definition { inputs, properties, variables, .. }, engine) = (&class.definition, &*ENGINE_INPUTS);
    let settable =
        properties.iter().filter(|key| key.delivery != Delivery::Metadata).map(|key| &key.name).chain(variables);
    !class.members_are_known
        || inputs.iter().map(|known| &known.name).chain(&engine.methods).any(|name| same(name, input))
        || settable.chain(&engine.properties).any(|name| name == input)
        || engine.built_in.iter().any(|name| name.eq_ignore_ascii_case(input))
}
