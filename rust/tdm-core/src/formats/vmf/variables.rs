//! The `$variables` of an instance, where their values must be known before a connection or a key means anything.

use smol_str::StrExt;

use super::entity::{left_out, timed};
use super::meaning::{environment_in, scripted, translate_again};
use crate::definitions::common;
use crate::map::placement::{Placement, variables};
use crate::map::{Entity, Map, Node, NodeKind, Output, Text};
use crate::options::Options;

/// `outputs` with the delays and times that their variables give them. `complain` hears of those that are left out.
pub fn settled(
    outputs: &[Output],
    placement: &Placement,
    mut complain: impl FnMut(String),
) -> impl Iterator<Item = Output> {
    outputs.iter().filter_map(move |output| {
        let Some(timing) = &output.open_timing else { return Some(output.clone()) };
        let timing = timing.each_ref().map(|text| placement.substitute(text).trim().into());
        timed(output.clone(), &timing).map_err(|cause| complain(left_out(&output.output, &cause))).ok()
    })
}

/// The values that the variables of `map` have where no instance sets them.
pub fn defaults_of(map: &Map) -> Placement {
    Placement::default().with_defaults(&variables(&map.properties, |_| {}))
}

/// `entity` with the values of the variables in those keys that `is_read`, and translated anew.
pub fn with_values(
    entity: &Entity,
    shapes: &[Node],
    values: &Placement,
    options: &Options,
    is_read: impl Fn(&Text) -> bool,
) -> Entity {
    let known = |(key, value): (&Text, &Text)| {
        (key.clone(), if is_read(key) { values.substitute(value) } else { value.clone() })
    };
    let seen = Entity { properties: entity.properties.iter().map(known).collect(), ..entity.clone() };
    Entity { translation: Some(Box::new(translate_again(&seen, shapes, options))), ..seen }
}

/// Gives the map's own defaults to the variables that a `.tdm` cannot keep open, and lists each as a loss.
pub fn freeze_variables(map: &mut Map, options: &Options, overrides: &dyn Fn(&str) -> bool) -> Vec<String> {
    let (defaults, mut losses) = (defaults_of(map), Vec::new());
    for layer in &mut map.layers {
        layer.walk_mut(&mut |node| {
            let (is_sun, line) = (environment_in(node).is_some(), node.line.unwrap_or_default());
            let NodeKind::Entity(entity) = &mut node.kind else { return };
            let class = entity.classname.clone();
            let mut lose = |cause: String| losses.push(format!("the {class} on line {line}: {cause}"));
            let fixed =
                |value: &str| format!("is fixed at \"{}\", which no instance can change", defaults.substitute(value));
            for output in &entity.outputs {
                let fields = ["delay", "limit"].into_iter().zip(output.open_timing.iter().flat_map(|both| &**both));
                for (field, value) in fields.filter(|(_, value)| value.contains('$')) {
                    lose(format!("the {field} of `{}` {}", output.output, fixed(value)));
                }
            }
            let frozen = Vec::from_iter(entity.properties.iter().filter(|(key, value)| {
                value.contains('$') && is_translated(entity, key, is_sun) && !overrides(&class.to_lowercase())
            }));
            frozen.iter().for_each(|(key, value)| lose(format!("`{key}` {}", fixed(value))));
            let is_frozen = |key: &Text| frozen.binary_search_by_key(&key, |(key, _)| *key).is_ok();
            if !frozen.is_empty() {
                entity.translation = with_values(entity, &node.children, &defaults, options, is_frozen).translation;
            }
            entity.outputs = settled(&entity.outputs, &defaults, lose).collect();
        });
    }
    losses
}

/// Whether a key has its effect only through the translation, and not as the text that a `.tdm` would keep.
fn is_translated(entity: &Entity, key: &str, is_sun: bool) -> bool {
    let Some(translation) = entity.translation.as_ref().filter(|it| it.terms.is_some()) else { return false };
    let (class, lower) = (&translation.classname, key.to_ascii_lowercase_smolstr());
    let stock = scripted(class);
    let is_read = is_sun || stock.is_some() || class == "misc_model";
    let is_text = lower.starts_with("case") || lower == "message" && class == "game_text";
    let is_ours = common::OTHERS.contains(&key) || stock.is_some_and(|stock| stock.property(key).is_some());
    let is_kept = matches!(key, "target" | common::PARENT) || is_ours && !translation.properties.contains_key(key);
    is_read && !is_text && !is_kept
}
