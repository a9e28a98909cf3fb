//! Brush CSG, held against oracles that know only the raw brushes.

mod corpus;
mod oracle;
mod random;
mod rules;
mod surface;
mod void;
