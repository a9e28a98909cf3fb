//! Reading and writing `.tdm` files.

mod container;
mod conversion;
mod corpus;
mod damage;
mod nodes;
mod random;
mod refusals;
mod support;
