//! How a definition is shown in a map editor.

use smol_str::format_smolstr;

use super::resources::Resource;
use crate::definitions::script::as_key;
use crate::map::Text;
use crate::scene::{Object, Reals, Value};

/// func_godot keeps the two corners of a box, in the map editor's axes, as the position and size of an `AABB`.
pub fn corners(size: &Value) -> Option<[[f64; 3]; 2]> {
    let Value::Reals(Reals::Aabb, parts) = size else { return None };
    Some([0, 3].map(|corner| [1, 2, 0].map(|axis| parts[corner + axis].into())))
}

/// The `model(...)` of a class, from its display descriptors, or else from what its `meta_properties` have as `stated`.
pub fn model(class: &Resource, stated: Option<&Value>) -> Option<Text> {
    let mut cases = Vec::from_iter(class.items("display_descriptors").filter_map(Value::as_object).filter_map(case));
    // TrenchBroom takes the first case that holds.
    cases.sort_by_key(|(condition, _)| condition.is_none());
    let arm =
        |(condition, model): &(Option<&str>, String)| condition.map_or(model.clone(), |it| format!("{it} -> {model}"));
    let expression = match stated {
        _ if !cases.is_empty() => format!("{{{{ {} }}}}", Vec::from_iter(cases.iter().map(arm)).join(", ")),
        Some(Value::Dictionary(entries)) => fields(entries.iter().map(|(name, value)| (as_key(name), literal(value)))),
        _ => stated?.as_text()?.into(),
    };
    Some(format_smolstr!("model({expression})"))
}

/// The condition and the model of a display descriptor, whose properties are expressions already.
fn case(descriptor: &Object) -> Option<(Option<&str>, String)> {
    let text = |name: &str| descriptor.get(name).and_then(Value::as_text).filter(|text| !text.is_empty());
    let others = ["skin", "frame", "scale"].into_iter().filter_map(|name| Some((name, text(name)?)));
    let all = [("path", text("display_asset_path")?)].into_iter().chain(others);
    Some((text("conditional"), fields(all.map(|(name, value)| (name.into(), value.into())))))
}

fn literal(value: &Value) -> Text {
    value.as_text().map_or_else(|| as_key(value), |text| serde_json::Value::from(text).to_string().into())
}

fn fields(all: impl Iterator<Item = (Text, Text)>) -> String {
    format!("{{ {} }}", Vec::from_iter(all.map(|(name, value)| format!("\"{name}\": {value}"))).join(", "))
}
