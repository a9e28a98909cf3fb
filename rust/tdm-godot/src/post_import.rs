//! Handing a scene to `editor/post_import.gd`, which runs the user's script on it.

use std::fs;

use godot::classes::Script;
use godot::prelude::*;
use tdm_core::host::Folder;
use tdm_core::map::Text;

use crate::{host, workarounds};

/// `script` and those it extends, each as it is on disk now.
pub fn script_files(script: &str, project: &Folder) -> Vec<String> {
    let chain = || {
        let bases = std::iter::successors(host::load(script).and_then(|it| it.try_cast::<Script>().ok()), |script| {
            script.get_base_script()
        });
        let files = bases.skip(1).filter(|base| !base.is_built_in()).map(|base| base.get_path().to_string());
        Vec::from_iter([script.to_owned()].into_iter().chain(files))
    };
    let files = chain();
    let bases_first: Vec<Text> = files.iter().rev().map(Text::from).collect();
    if workarounds::reload_changed(&bases_first, project) { chain() } else { files }
}

/// The scene goes through a file because nodes made any other way lack the ids that inheriting scenes find them by.
pub fn run(script: &str, map: &str, scn: &[u8]) -> Result<Vec<u8>, String> {
    let runner = host::editor_script("post_import").ok_or("the addon's editor folder is missing")?;
    let path = host::data_file(&format!("tdm-post-import-{}.scn", std::process::id()));
    let file = host::on_disk(&GString::from(&path));
    let in_words = |error: std::io::Error| format!("{}: {error}", file.display());
    fs::write(&file, scn).map_err(in_words)?;
    let failure = runner.call("run", vslice![script, map, path.as_str()]).to_string();
    let result = if failure.is_empty() { fs::read(&file).map_err(in_words) } else { Err(failure) };
    fs::remove_file(&file).map_err(in_words)?;
    result
}
