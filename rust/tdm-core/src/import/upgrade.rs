//! The options that a map gets where its `.import` file has none.

use crate::formats;
use crate::host::{Host, text_resource};
use crate::options::Options;
use crate::report::Report;
use crate::text::{self, parse};

/// The defaults of the map at `path`, which Godot writes into its `.import` file at the next import.
///
/// Release 0.1.0 ignored `chunk_streaming`, so scenes made with it may override meshes and shapes that streaming would
/// divide or take away. A map that it imported with that key therefore starts with `geometry/streaming` off.
pub fn default_options(path: &str, host: &dyn Host) -> Options {
    let may_ask_to_stream = || {
        let map = host.read(path).ok().and_then(|bytes| formats::read(&bytes, path, &mut Report::default()).ok());
        map.is_none_or(|map| map.properties.get("chunk_streaming").and_then(|it| parse::boolean(it)) == Some(true))
    };
    Options { may_stream: !(predates_streaming(path, host) && may_ask_to_stream()), ..Options::default() }
}

/// Only a file that Godot has written has `deps`, and then it lists every option of the release that imported it.
fn predates_streaming(path: &str, host: &dyn Host) -> bool {
    let bytes = host.read(&format!("{path}.import")).unwrap_or_default();
    let sections = text_resource::sections(&text::decode(&bytes)).unwrap_or_default();
    let has = |section, key| sections.iter().any(|it| it.heading.class == section && it.body.get(key).is_some());
    has("deps", "source_file") && has("params", "geometry/chunk_size") && !has("params", "geometry/streaming")
}
