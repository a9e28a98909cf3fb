//! The maps that wait to be checked or imported, handed out a frame's worth at a time.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::staleness;

/// The time that a frame spends on checking maps, and the expected time of the imports that it starts.
const CHECKING: Duration = Duration::from_millis(15);
const IMPORTING: Duration = Duration::from_millis(30);
/// What Godot adds to the import of each map.
const OVERHEAD: Duration = Duration::from_millis(6);

/// How much of a [`Backlog`] to work through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Share {
    Frame,
    Urgent,
    All,
}

#[derive(Default)]
pub struct Backlog {
    pub unchecked: BTreeSet<String>,
    pub stale: BTreeSet<String>,
    /// The maps that go first: those that were just saved, and those that are open.
    pub urgent: BTreeSet<String>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.unchecked.is_empty() && self.stale.is_empty()
    }

    /// The maps to check, in order, and the time to spend on them.
    pub fn to_check(&self, share: Share) -> (Vec<String>, Duration) {
        (self.in_order(&self.unchecked, share), if share == Share::Frame { CHECKING } else { Duration::MAX })
    }

    /// Takes the stale maps to import now. A frame gets at least one.
    pub fn take_stale(&mut self, share: Share) -> Vec<String> {
        let mut maps = self.in_order(&self.stale, share);
        if share == Share::Frame {
            let mut expected = Duration::ZERO;
            let fits = |path: &&String| {
                expected += staleness::import_time(path).unwrap_or(IMPORTING) + OVERHEAD;
                expected <= IMPORTING
            };
            maps.truncate(maps.iter().take_while(fits).count().max(1));
        }
        maps.iter().for_each(|path| _ = self.stale.remove(path));
        maps
    }

    fn in_order(&self, maps: &BTreeSet<String>, share: Share) -> Vec<String> {
        let others = maps.difference(&self.urgent).filter(|_| share != Share::Urgent);
        maps.intersection(&self.urgent).chain(others).cloned().collect()
    }
}
