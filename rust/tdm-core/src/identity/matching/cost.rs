//! How unlikely it is that one entity is an edit of another. An ordinary edit costs about 2.

use glam::IVec3;

use crate::identity::fingerprint::{Fingerprint, STEPS_PER_UNIT, VALUE_BITS};

/// What it costs to say that one entity was deleted and the other is new. No pair may cost as much.
pub const UNRELATED: f32 = 5.5;
/// A deleted entity that is back as it was. It beats a move out of order, and loses to one in order.
pub const UNDONE: f32 = 3.3;
/// Of two explanations that differ by less, neither is believed.
pub const DOUBT: f32 = 0.25;

/// Between the same neighbours, where an editor adds nothing.
pub const IN_SLOT: f32 = -3.0;
/// Between the same neighbours, at the end of its group.
pub const IN_LAST_SLOT: f32 = 0.0;
/// In a file whose order says nothing.
pub const UNORDERED: f32 = 0.5;
/// Out of order, but not where an editor adds entities.
pub const DISPLACED: f32 = 1.5;
/// At the end of a group that is new itself.
pub const NEWLY_GROUPED: f32 = 1.0;
/// At the end of a group, as a new entity would be.
pub const APPENDED: f32 = 3.25;
/// The entity has keys or brushes, and was the only one that looked like this.
pub const ONE_OF_A_KIND: f32 = -1.5;

const SAME_PLACE: f32 = -3.0;
const MOVED: f32 = 2.0;
const MOVED_WITH_OTHERS: f32 = 1.0;
/// For each doubling of the distance, from a grid step of 16 units on.
const FURTHER: f32 = 0.15;
const RESIZED: f32 = 1.5;
const SAME_NAME: f32 = -2.0;
const RENAMED: f32 = 2.0;
const KEY_CHANGED: f32 = 1.5;
const NEXT_KEY_CHANGED: f32 = 0.5;
const REGROUPED: f32 = 0.25;
const RECLASSED: f32 = 5.0;

/// The cost of the edits that make `new` of `old`. `shifts` are the offsets by which several entities moved.
pub fn of_edits(old: &Fingerprint, new: &Fingerprint, shifts: &[IVec3]) -> f32 {
    if (old.size == IVec3::ZERO) != (new.size == IVec3::ZERO) {
        return f32::INFINITY;
    }
    let when = |holds: bool, cost: f32| if holds { cost } else { 0.0 };
    let shift = new.place.wrapping_sub(old.place);
    // Dragging one side moves the middle by half of the growth.
    let travel = shift.as_vec3().abs() - (new.size.as_vec3() - old.size.as_vec3()).abs() / 2.0;
    let travel = travel.max_element() / STEPS_PER_UNIT as f32;
    let motion = match shift {
        IVec3::ZERO => SAME_PLACE,
        _ if shifts.contains(&shift) => MOVED_WITH_OTHERS,
        _ => when(travel > 0.1, MOVED + FURTHER * (1.0 + travel.max(0.0) / 16.0).log2()),
    };
    let keys = changed_keys(&old.keys, &new.keys);
    motion
        + when(old.size != new.size, RESIZED)
        + if old.name == new.name { when(old.name != 0, SAME_NAME) } else { RENAMED }
        + when(keys > 0, KEY_CHANGED + NEXT_KEY_CHANGED * (keys.clamp(1, 6) - 1) as f32)
        + when(old.group != new.group, REGROUPED)
        + when(old.class != new.class, RECLASSED)
}

/// How many keys were added, removed or given another value.
fn changed_keys(old: &[u32], new: &[u32]) -> usize {
    let changed = old.iter().filter(|key| new.binary_search(key).is_err()).count();
    let is_added = |key: &&u32| old.binary_search_by_key(&(*key >> VALUE_BITS), |known| known >> VALUE_BITS).is_err();
    changed + new.iter().filter(is_added).count()
}
