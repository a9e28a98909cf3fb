//! The live link with the TrenchDot editor: its protocol, the maps being edited, and previews of them.

mod edits;
mod preview;
mod protocol;
mod server;
mod sessions;

pub use preview::{Change, Preview, changes};
pub use protocol::{Conversation, Question, Reply, saved_warnings};
pub use server::{Request, Server};
pub use sessions::{Draft, Drafts, Sessions};
