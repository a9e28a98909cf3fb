//! The only lengths below which geometry is changed, in map units. No decision about closure depends on them.

/// A corner of a brush made from planes snaps to a whole number, or to another of its corners, this close to it.
pub const SNAP: f64 = 1.0 / 1024.0;
