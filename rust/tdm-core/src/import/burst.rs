//! When a run of changes to a project's files is over.

use std::time::{Duration, Instant};

/// A save is over, and a burst of them too, when no file has changed for this long.
const QUIET: Duration = Duration::from_millis(60);
/// The same after a map that its writer is known to have finished. Only the next file of a burst is waited for.
const QUIET_AFTER_SAVE: Duration = Duration::from_millis(15);
/// A program that never stops writing into the project delays a reimport by no more than this.
const PATIENCE: Duration = Duration::from_secs(3);

/// The changes that wait for one import.
#[derive(Debug, Clone, Copy)]
pub struct Burst {
    /// When the first came.
    pub first: Instant,
    /// When the latest came.
    pub latest: Instant,
    /// Whether the latest was the end of a map's save.
    pub ends_in_save: bool,
}

impl Burst {
    /// Whether it is time to import.
    pub fn is_over(self, now: Instant) -> bool {
        let quiet = if self.ends_in_save { QUIET_AFTER_SAVE } else { QUIET };
        now - self.latest >= quiet || now - self.first >= PATIENCE
    }
}

#[test]
fn a_burst_is_over_after_a_pause_or_three_seconds() {
    let first = Instant::now();
    let at = |ms| first + Duration::from_millis(ms);
    let is_over = |(latest, now)| Burst { first, latest: at(latest), ends_in_save: false }.is_over(at(now));
    assert_eq!(
        [(0, 59), (0, 60), (500, 559), (2990, 2999), (2990, 3000)].map(is_over),
        [false, true, false, false, true]
    );
    let saved = Burst { first, latest: at(100), ends_in_save: true };
    assert_eq!([114, 115].map(|now| saved.is_over(at(now))), [false, true]);
}
