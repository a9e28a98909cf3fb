//! Reading Quake-family maps.

mod compilers;
mod conversion;
mod corpus;
mod dialects;
mod entities;
mod faces;
mod gameplay;
mod patches;
mod projections;
mod solids;
mod support;
mod syntax;
mod tree;
