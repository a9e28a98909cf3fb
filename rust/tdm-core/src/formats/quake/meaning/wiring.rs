//! `target` and `killtarget` as outputs.

use super::context::{Context, managed};
use crate::formats::quake::syntax::SourceEntity;
use crate::map::{Output, Text};

/// The input by which one entity sets off another, whatever the class.
const TRIGGER: &str = "trigger";

pub fn connection(output: &str, target: &str, input: &str, delay: f64) -> Output {
    let (output, target, input) = (output.into(), target.into(), input.into());
    Output { output, target, input, parameter: Text::default(), delay, times: -1 }
}

/// Sets off what a key other than `target` names.
pub fn by_key(output: &str, key: &str, entity: &SourceEntity, context: &Context) -> Option<Output> {
    let target = entity.text(key).filter(|name| context.by_name.contains_key(name))?;
    Some(connection(output, target, TRIGGER, entity.number("delay").unwrap_or(0.0).max(0.0)))
}

pub fn manager_outputs(entity: &SourceEntity, context: &Context) -> Vec<Output> {
    let known = managed(entity).filter(|(name, _)| context.by_name.contains_key(name));
    known.map(|(name, delay)| connection("triggered", name, TRIGGER, delay)).collect()
}

/// What the entity does to its targets when it fires `output`. As in the games, a name that nothing has is ignored.
pub fn outputs(output: &str, entity: &SourceEntity, context: &Context) -> Vec<Output> {
    let is_timer = entity.is("target_delay");
    let delay = entity.number("delay").or_else(|| is_timer.then(|| entity.number("wait").unwrap_or(1.0)));
    let keys =
        [("killtarget", "kill"), ("target", TRIGGER), ("target2", TRIGGER), ("target3", TRIGGER), ("target4", TRIGGER)];
    let wire = |(key, input)| {
        let target = entity.text(key).filter(|name| context.by_name.contains_key(name))?;
        Some(connection(output, target, input, delay.unwrap_or(0.0).max(0.0)))
    };
    keys.into_iter().filter_map(wire).collect()
}
