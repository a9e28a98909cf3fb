//! Convex geometry in which every decision is exact.
//!
//! A plane has integer coefficients, and a corner is the meeting point of three planes. Which side of a fourth plane
//! a corner lies on is then a question about integers, so two faces can never disagree about it.

mod keys;
mod plane;
mod polygon;
mod polytope;
pub mod tolerance;

pub use keys::Line;
pub use plane::Plane;
pub use polygon::{Corner, Polygon, Split};
pub use polytope::{Degenerate, Polytope, faces_of};
