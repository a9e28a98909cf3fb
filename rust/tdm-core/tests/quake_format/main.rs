//! Reading Quake-family maps.

mod conversion;
mod corpus;
mod entities;
mod faces;
mod patches;
mod projections;
mod solids;
mod support;
mod syntax;
mod tree;
