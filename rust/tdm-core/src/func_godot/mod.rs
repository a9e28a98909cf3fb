//! A func_godot project's map settings and entity definitions.
//!
//! They are read as text, so func_godot need not be installed and no scene is loaded that a map does not use.

mod class;
mod hints;
mod key;
mod library;
mod resources;
mod settings;
mod shipped;

pub use class::{Class, Origin, Solid};
pub use library::classes;
pub use settings::Settings;

use crate::host::{Host, paths};
use crate::report::{Kind, Place, Problem};

/// The warning for something in `file` that the build cannot do as func_godot does.
fn not_honoured(file: &str, cause: impl Into<String>) -> Problem {
    Problem::new(Kind::NotHonoured, file, Place::File, cause)
}

/// Whether the file at `path` is one of func_godot's resources, which Godot cannot load once func_godot is removed.
pub fn is_orphan(path: &str, host: &dyn Host) -> bool {
    let scripts = paths::child(shipped::FOLDER, "src");
    paths::has_extension(path, &["tres"])
        && paths::find_ignoring_case(host, &scripts).is_none()
        && host.read(path).is_ok_and(|bytes| crate::text::decode(&bytes).contains(&format!("path=\"{scripts}/")))
}
