//! Ids that last from one save to the next.

mod editor;
mod edits;
mod on_disk;
mod sequences;
