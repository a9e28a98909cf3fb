//! Finding the targets, inputs and outputs that resolve to nothing, by the rules of the runtime's `io` scripts.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::class::Class;
use super::{Entity, typos};
use crate::definitions::common::PARENT;
use crate::definitions::connections::TRIGGER;
use crate::definitions::{Definition, Delivery, PropertyKind, engine};
use crate::map::{Output, Text};
use crate::report::{Kind, Problem, Report};
use crate::text::spelling::{camel_case, pascal_case, snake_case};

/// What a node accepts besides its script's own members, if its class has them. The runtime reads the same file.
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

/// Each connection, and each key that names an entity, which cannot work. Nodes from Godot have the names `added`.
pub fn check(entities: &[Entity], added: &BTreeSet<String>) -> Vec<Problem> {
    let mut report = Report::default();
    let is_added = |target: &str| match target.strip_suffix('*') {
        Some(prefix) => added.range(prefix.to_owned()..).next().is_some_and(|name| name.starts_with(prefix)),
        None => added.contains(target),
    };
    let named = LazyCell::new(|| {
        let mut named: BTreeMap<&str, Vec<&Entity>> = BTreeMap::new();
        for entity in entities {
            entity.targetname().inspect(|name| named.entry(name).or_default().push(entity));
        }
        named
    });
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
                && !is_added(target)
                && resolved.entry(target).or_insert_with(|| one_of_each_class(&named, target)).is_empty()
            {
                complain(format!("`{key}` names \"{target}\", and no entity has that name"));
            }
        }
        if let Some(parent) = entity.parent()
            && resolved.entry(parent).or_insert_with(|| one_of_each_class(&named, parent)).is_empty()
        {
            complain(format!("`{PARENT}` names \"{parent}\", and no entity has that name"));
        }
        for Output { output, target, input, parameter, .. } in &entity.outputs {
            let signal = signal(&entity.class, output);
            if signal.is_none() {
                let meant = typos::nearest(output, &typos::output_keys(definition));
                let hint = meant.map(|key| format!(", but it has `{key}`")).unwrap_or_default();
                complain(format!("{} has no output `{output}`{hint}", entity.classname));
            }
            let Signal { has_activator, has_value } = signal.unwrap_or(Signal::UNKNOWN);
            let receivers = match target.as_str() {
                "!self" => &[entity][..],
                "!activator" | "!caller" if !has_activator => {
                    complain(format!("`{output}` goes to \"{target}\", and that output has no activator"));
                    continue;
                }
                target if is_a_name(target) => {
                    resolved.entry(target).or_insert_with(|| one_of_each_class(&named, target))
                }
                target if may_find_a_node(target) => continue,
                _ => &[],
            };
            if receivers.is_empty() && !is_added(target) {
                complain(format!("an output goes to \"{target}\", and no entity has that name"));
            }
            for Entity { class, classname, .. } in receivers {
                if !has_input(class, input, has_value || !parameter.is_empty()) {
                    let lack = if has_input(class, input, true) { "needs a value for" } else { "has no input" };
                    complain(format!("`{output}` goes to \"{target}\", and {classname} {lack} `{input}`"));
                }
            }
        }
    }
    report.problems().to_vec()
}

/// Whether a target that is no name has one of the forms that the game knows, or is left blank.
fn may_find_a_node(target: &str) -> bool {
    matches!(target, "!activator" | "!caller" | "!player")
        || target.trim().is_empty()
        || target.starts_with("/root/")
        || target.starts_with('@') && !target.starts_with("@_")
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

/// What an output may bring along.
#[derive(Clone, Copy)]
struct Signal {
    has_activator: bool,
    has_value: bool,
}

impl Signal {
    const UNKNOWN: Self = Self { has_activator: true, has_value: true };

    fn with<'a>(types: impl Iterator<Item = &'a Text>) -> Self {
        let types: Vec<&str> = types.map(Text::as_str).collect();
        let has_activator = types.iter().any(|kind| matches!(*kind, "node" | "variant"));
        Self { has_activator, has_value: !matches!(types[..], [] | ["node"]) }
    }
}

/// The signal that the game takes `output` for.
fn signal(class: &Class, output: &str) -> Option<Signal> {
    let Definition { outputs, engine_signals, node_class, fires_by_name, .. } = &class.definition;
    let named = |name: &str| {
        let own = outputs.iter().find(|known| known.name == name);
        let inherited = || engine::lineage(node_class).find_map(|(_, class)| class.signals.get(name));
        own.map(|own| Signal::with(own.parameters.iter().map(|(_, kind)| kind)))
            .or_else(|| inherited().map(|types| Signal::with(types.iter())))
            .or_else(|| engine_signals.iter().any(|known| known == name).then_some(Signal::UNKNOWN))
    };
    named(output)
        .or_else(|| [pascal_case, snake_case].iter().find_map(|respell| named(&respell(output))))
        .or((!class.members_are_known || *fires_by_name).then_some(Signal::UNKNOWN))
}

fn has_input(class: &Class, input: &str, has_value: bool) -> bool {
    let Definition { inputs, properties, variables, withheld, node_class, .. } = &class.definition;
    let inherits = |name: &str, any: &[Text], own: fn(&engine::NodeClass) -> &[Text]| {
        any.iter().any(|known| known == name)
            && (engine::class(node_class).is_none()
                || engine::lineage(node_class).flat_map(|(_, class)| own(class)).any(|known| known == name))
    };
    let is_open = |name: &str| withheld.iter().all(|known| known != name);
    let is_method = |name: &str| {
        is_open(name)
            && (inputs.iter().any(|known| known.name == name)
                || inherits(name, &ENGINE_INPUTS.methods, |class| &class.methods))
    };
    let keys =
        properties.iter().filter(|key| matches!(key.delivery, Delivery::Variable | Delivery::Node | Delivery::Hook));
    let is_variable =
        keys.map(|key| key.variable()).chain(variables.iter().map(Text::as_str)).any(|name| name == input)
            || inherits(input, &ENGINE_INPUTS.properties, |class| &class.properties);
    !class.members_are_known
        || is_method(input)
        || has_value && is_variable && is_open(input)
        || ENGINE_INPUTS.built_in.iter().any(|name| name.eq_ignore_ascii_case(input))
        || [snake_case, pascal_case, camel_case].iter().any(|respell| is_method(&respell(input)))
        || input.eq_ignore_ascii_case(TRIGGER)
            && class.stand_in_for_trigger().is_some_and(|main| has_input(class, main, has_value))
}
