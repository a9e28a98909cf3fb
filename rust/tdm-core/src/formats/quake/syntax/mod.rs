//! The text of a map. One pass finds the entities and where their shapes are, so that all cores can parse those.

mod lexer;
mod outline;
mod shape;
mod spaced;

pub use lexer::{Fault, Lexer};
pub use outline::{Outline, Pace, SourceEntity, Span};
pub use shape::{Alignment, ControlPoint, Flags, Form, Side, SourcePatch};
