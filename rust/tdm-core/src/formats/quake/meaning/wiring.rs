//! `target` and `killtarget` as outputs.

use super::context::managed;
use crate::definitions::connections::{DELAY, TARGET_KEYS, TRIGGER};
use crate::formats::quake::syntax::SourceEntity;
use crate::map::Output;

/// Sets off what a key other than `target` names.
pub fn by_key(output: &str, key: &str, entity: &SourceEntity) -> Option<Output> {
    Some(Output::always(output, entity.text(key)?, TRIGGER, entity.number(DELAY).unwrap_or(0.0).max(0.0)))
}

pub fn manager_outputs(entity: &SourceEntity) -> Vec<Output> {
    managed(entity).map(|(name, delay)| Output::always("triggered", name, TRIGGER, delay)).collect()
}

/// What the entity does to its targets when it fires `output`.
pub fn outputs(output: &str, entity: &SourceEntity) -> Vec<Output> {
    let is_timer = entity.is("target_delay");
    let delay = entity.number(DELAY).or_else(|| is_timer.then(|| entity.number("wait").unwrap_or(1.0)));
    let wire = |(key, input)| Some(Output::always(output, entity.text(key)?, input, delay.unwrap_or(0.0).max(0.0)));
    TARGET_KEYS.into_iter().filter_map(wire).collect()
}
