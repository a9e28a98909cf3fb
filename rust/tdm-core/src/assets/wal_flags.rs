//! The flags that Quake 2's textures give the faces which state none.

use super::finder::Finder;
use super::game_files::GameFiles;
use crate::cancel;
use crate::formats::quake::FlagsByTexture;
use crate::formats::wal::Wal;
use crate::host::Host;
use crate::map::{Script, Text};

/// The flags of those of `names` whose `.wal` has any. They hold even where another image is drawn in its place.
pub fn find<'n>(
    names: impl IntoIterator<Item = &'n Text>,
    files: &GameFiles,
    texture_folder: &str,
    host: &dyn Host,
) -> FlagsByTexture {
    let flags_of = |name: &Text| {
        cancel::check();
        let loose = Finder::new(host).file(texture_folder, name, &["wal"]);
        let path = loose.or_else(|| files.file(&format!("textures/{name}"), &["wal"]))?;
        // A damaged file is reported when its pixels are wanted.
        let flags = Wal::parse(&host.read(&path).ok()?).ok()?.flags;
        (flags != [0; 3]).then(|| (Script::key(name), flags))
    };
    names.into_iter().filter_map(flags_of).collect()
}
