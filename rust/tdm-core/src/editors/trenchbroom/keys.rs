//! The keys of a class where Z is up and connections are keys.

use crate::definitions::connections::{DELAY, FIELDS, key_of};
use crate::definitions::{Definition, Property, PropertyKind};
use crate::editors::offered::key;
use crate::map::orientation;

/// Those of a class that only an FGD defines stay as they are.
pub fn of(class: &Definition) -> Vec<Property> {
    let mut keys = Vec::from_iter(class.properties.iter().map(|key| class.with_z_up(key)));
    if class.node_class.is_empty() {
        return keys;
    }
    // The rotate tool sets only the yaw of a class that has no `angles`.
    if !class.solid && orientation::KEYS.iter().all(|key| class.property(key).is_none()) {
        let kind = PropertyKind::Vector { size: 3, whole: false };
        keys.push(key("angles", kind, "0 0 0", "Pitch, yaw and roll in degrees."));
    }
    let mut added = Vec::new();
    if class.shows_model || class.scene.is_some() && !class.solid {
        added.push(key("scale", PropertyKind::Text, "1", "One factor on its size, or one for each axis."));
    }
    if let Some(main) = class.main_output() {
        let link = |name, verb| key(name, PropertyKind::TargetDestination, "", &format!("What it {verb} on {main}."));
        let delay = key(DELAY, PropertyKind::Float, "0", "Seconds before it acts on its target and killtarget.");
        added.extend([link("target", "triggers"), link("killtarget", "removes"), delay]);
    }
    added.extend(class.outputs.iter().map(|output| {
        let name = key_of(&output.name);
        let description = format!("{} Write {FIELDS}. For a second one, add {name}#2.", output.description);
        key(&name, PropertyKind::Text, "", description.trim())
    }));
    for key in added.into_iter().filter(|key| !class.has_variable(&key.name)) {
        match keys.iter_mut().find(|known| known.name == key.name) {
            // Only a key of this type is drawn as a link.
            Some(known) if key.kind == PropertyKind::TargetDestination => known.kind = key.kind,
            Some(_) => {}
            None => keys.push(key),
        }
    }
    keys
}
