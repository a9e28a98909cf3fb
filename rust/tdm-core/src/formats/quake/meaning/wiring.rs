//! `target` and `killtarget` as outputs.

use rustc_hash::FxHashMap;

use super::entities::Translator;
use crate::formats::quake::syntax::SourceEntity;
use crate::map::{Output, Text};

/// The input by which one entity sets off another, whatever the class.
const TRIGGER: &str = "trigger";

pub fn connection(output: &str, target: &str, input: &str, delay: f64) -> Output {
    let (output, target, input) = (output.into(), target.into(), input.into());
    Output { output, target, input, parameter: Text::default(), delay, times: -1 }
}

/// Sets off what a key other than `target` names.
pub fn by_key(output: &str, key: &str, entity: &SourceEntity, translator: &Translator) -> Option<Output> {
    let target = entity.text(key).filter(|name| translator.by_name.contains_key(name))?;
    Some(connection(output, target, TRIGGER, entity.number("delay").unwrap_or(0.0).max(0.0)))
}

/// The names that Half-Life's `multi_manager` sets off, each with its delay. A repeated one ends in `#` and a number.
pub fn managed(entity: &SourceEntity) -> impl Iterator<Item = (&str, f64)> {
    let keys = entity.keys.keys().filter(|key| !["classname", "targetname", "origin", "wait"].contains(&key.as_str()));
    keys.filter_map(|key| Some((key.split('#').next()?, entity.number(key)?.max(0.0))))
}

pub fn manager_outputs(entity: &SourceEntity, translator: &Translator) -> Vec<Output> {
    let known = managed(entity).filter(|(name, _)| translator.by_name.contains_key(name));
    known.map(|(name, delay)| connection("triggered", name, TRIGGER, delay)).collect()
}

/// How many entities set off each name.
pub fn callers(entities: &[SourceEntity]) -> FxHashMap<&str, usize> {
    let mut counts = FxHashMap::default();
    let managers = entities.iter().filter(|entity| entity.is("multi_manager"));
    let targets = entities.iter().filter_map(|entity| entity.text("target"));
    for name in targets.chain(managers.flat_map(managed).map(|(name, _)| name)) {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

/// What the entity does to its targets when it fires `output`. As in the games, a name that nothing has is ignored.
pub fn outputs(output: &str, entity: &SourceEntity, translator: &Translator) -> Vec<Output> {
    let is_timer = entity.is("target_delay");
    let delay = entity.number("delay").or_else(|| is_timer.then(|| entity.number("wait").unwrap_or(1.0)));
    let keys =
        [("killtarget", "kill"), ("target", TRIGGER), ("target2", TRIGGER), ("target3", TRIGGER), ("target4", TRIGGER)];
    let wire = |(key, input)| {
        let target = entity.text(key).filter(|name| translator.by_name.contains_key(name))?;
        Some(connection(output, target, input, delay.unwrap_or(0.0).max(0.0)))
    };
    keys.into_iter().filter_map(wire).collect()
}
