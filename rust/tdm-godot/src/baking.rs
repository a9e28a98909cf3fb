//! The editor's oven, and which imports may leave their light to it.

use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tdm_core::import::{Oven, Patience};

use crate::workarounds;

pub static OVEN: LazyLock<Oven> = LazyLock::new(Oven::default);
static INSISTING: AtomicUsize = AtomicUsize::new(0);

/// While one lives, a draft is out of date and an import waits for its light.
pub struct FinalLight(());

impl FinalLight {
    pub fn insist() -> Self {
        INSISTING.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for FinalLight {
    fn drop(&mut self) {
        INSISTING.fetch_sub(1, Relaxed);
    }
}

/// None where nobody waits for a next save.
pub fn oven() -> Option<(&'static Oven, Patience)> {
    let patience = if INSISTING.load(Relaxed) > 0 { Patience::Wait } else { Patience::Draft };
    (!workarounds::is_unattended()).then(|| (&*OVEN, patience))
}
