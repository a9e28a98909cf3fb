//! The only lengths below which geometry is changed, in map units. No decision about closure depends on them.

/// A corner of a brush made from planes snaps to a whole number, or to another of its corners, this close to it.
pub const SNAP: f64 = 1.0 / 1024.0;

/// A face whose corners all lie this close to a larger face's plane, or to a whole coordinate, is moved onto it.
pub const COPLANAR: f64 = 1.0 / 512.0;

/// A brush whose corners lie further than this outside its own faces is not convex, and is drawn as stored.
pub const CONVEX: f64 = 1.0 / 32.0;

/// An opening in the walls that is no wider than this is no leak. The Quake compilers drop portals of this width.
pub const CRACK: f64 = 0.2;

/// The smallest feature that CSG keeps in a level reaching `extent` units from the origin: shorter edges are closed.
///
/// It is 1/128 of a unit until the level is so large that 32-bit vertices could not tell the ends of such an edge apart.
pub fn smallest_feature(extent: f64) -> f64 {
    (8.0 * extent * f64::from(f32::EPSILON)).max(1.0 / 128.0)
}
