//! Brush CSG, held against oracles that know only the raw brushes.

mod collision;
mod corpus;
mod limits;
mod oracle;
mod owners;
mod random;
mod rules;
mod surface;
mod void;
