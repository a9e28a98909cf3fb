//! Vectors and axes as an editor with Z up shows them.
//!
//! They have keys of their own, such as `travel_xyz` for `travel`, so that a value means the same in every map.

use smol_str::format_smolstr;

use super::{Choice, Definition, Property, PropertyKind};
use crate::map::{Properties, Text};
use crate::text::parse;

/// Ends the name of such a key.
pub const SUFFIX: &str = "_xyz";

impl Definition {
    /// Each key in Godot's axes for which `keys` has one with Z up, with the value that this gives it.
    pub(crate) fn keys_from_z_up(&self, keys: &Properties) -> Properties {
        let given = |name: &Text| keys.get(&format_smolstr!("{name}{SUFFIX}")).filter(|text| !text.trim().is_empty());
        self.spatial.iter().filter_map(|name| Some((name.clone(), cycled(given(name)?, 1)))).collect()
    }

    /// The key to offer for `key` where Z is up.
    pub(crate) fn with_z_up(&self, key: &Property) -> Property {
        if !self.spatial.contains(&key.name) {
            return key.clone();
        }
        let mut kind = key.kind.clone();
        if let PropertyKind::Choices { options, .. } = &mut kind {
            let turned = |option: &Choice| Choice { label: cycled(&option.label, 2), value: cycled(&option.value, 2) };
            *options = options.iter().map(turned).collect();
        }
        Property {
            name: format_smolstr!("{}{SUFFIX}", key.name),
            kind,
            default: cycled(&key.default, 2),
            description: format!("{} Z is up.", key.description).trim().into(),
            delivery: key.delivery,
            spelled: None,
        }
    }
}

/// Three numbers, or the letter of an axis. One step leads from Z up to Godot's axes, and two lead back.
fn cycled(text: &str, steps: usize) -> Text {
    const AXES: [&str; 3] = ["x", "y", "z"];
    let mut parts = Vec::from_iter(text.split_whitespace().take(3));
    match AXES.iter().position(|axis| text.trim().eq_ignore_ascii_case(axis)) {
        Some(axis) => AXES[(axis + 3 - steps) % 3].into(),
        None if parse::vector(text).is_some() => {
            parts.rotate_left(steps);
            parts.join(" ").into()
        }
        None => text.into(),
    }
}
