//! The open project, as the core sees it.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use godot::classes::{Engine, ResourceLoader};
use godot::prelude::*;
use parking_lot::Mutex;
use tdm_core::assets::classes;
use tdm_core::definitions::Definition;
use tdm_core::emit::navigation::Agent;
use tdm_core::glam::UVec2;
use tdm_core::host::{Folder, Host, ImageSource, Model, Pattern, Region, paths, text_resource};
use tdm_core::import;
use tdm_core::live::Drafts;
use tdm_core::map::Collision;
use tdm_core::scene::{Object, Scene};

use crate::main_thread::MainThread;
use crate::project;
use crate::{introspect, model, navigation, post_import, terrain3d, variant, workarounds};

/// The project's files on disk, and what only the engine knows about them.
pub struct ProjectHost {
    pub folder: Folder,
    /// Read in place of their files, for a preview.
    pub drafts: Drafts,
    /// For a build on another thread that bakes navigation, and the agent that it bakes for if not the usual one.
    pub main: MainThread,
    pub agent: Option<Agent>,
}

impl ProjectHost {
    pub fn new() -> Self {
        let folder = Folder::new(project::on_disk(&paths::ROOT.into()));
        Self { folder, drafts: Drafts::default(), main: MainThread::default(), agent: None }
    }
}

/// The addon as it was when the editor loaded it.
pub static ADDON: LazyLock<u64> = LazyLock::new(|| import::addon_digest(&ProjectHost::new().folder));

/// The definitions that could not be loaded, and whether that has been tried again.
static FAILED_SCRIPTS: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());

/// A script that preloads a map fails while that map waits for its first import, so each failure gets one more try.
pub fn retry_failed_scripts() {
    let untried: Vec<String> = FAILED_SCRIPTS
        .lock()
        .iter_mut()
        .filter_map(|(path, tried)| (!std::mem::replace(tried, true)).then(|| path.clone()))
        .collect();
    untried.iter().for_each(|path| workarounds::reload(path));
}

impl Host for ProjectHost {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.drafts.file(path).map_or_else(|| self.folder.read(path), Ok)
    }

    fn find(&self, folder: &str, pattern: &Pattern) -> Vec<String> {
        // The addon does not change without a restart, and every build lists its stock scripts.
        static ADDON_FOLDERS: LazyLock<Folder> = LazyLock::new(|| ProjectHost::new().folder);
        if folder == classes::STOCK_FOLDER { &*ADDON_FOLDERS } else { &self.folder }.find(folder, pattern)
    }

    fn image_size(&self, path: &str) -> Result<UVec2, String> {
        self.folder.image_size(path)
    }

    fn image_source(&self, path: &str) -> Option<ImageSource> {
        self.folder.image_source(path)
    }

    fn localize(&self, reference: &str) -> Option<String> {
        project::path_of_uid(reference).or_else(|| self.folder.localize(reference))
    }

    fn check_loadable(&self, path: &str) -> Result<(), String> {
        self.folder.check_loadable(path)?;
        let has_no_importer = || {
            let known = ResourceLoader::singleton().get_recognized_extensions_for_type("PackedScene");
            !known.as_slice().iter().any(|extension| paths::has_extension(path, &[&extension.to_string()]))
        };
        match paths::has_extension(path, &["bbmodel", "blend"]) && has_no_importer() {
            true => Err("the project has no importer for it".into()),
            false => Ok(()),
        }
    }

    fn script_extensions(&self) -> Vec<String> {
        introspect::script_extensions()
    }

    fn definition(&self, path: &str) -> Result<Definition, String> {
        // The stock scripts change only with the addon, and that takes a restart.
        static STOCK: Mutex<BTreeMap<String, Definition>> = Mutex::new(BTreeMap::new());
        if let Some(known) = STOCK.lock().get(path) {
            return Ok(known.clone());
        }
        let mut definition = introspect::definition(path);
        let files = definition.as_ref().map_or_else(|_| vec![path.into()], |definition| definition.sources.clone());
        if Engine::singleton().is_editor_hint()
            && !path.starts_with(paths::ADDON)
            && workarounds::reload_changed(&files, &self.folder)
        {
            definition = introspect::definition(path);
        }
        if definition.is_err() && ResourceLoader::singleton().exists(path) {
            FAILED_SCRIPTS.lock().entry(path.into()).or_insert(false);
        }
        let definition = definition?;
        if path.starts_with(paths::ADDON) {
            STOCK.lock().insert(path.into(), definition.clone());
        }
        Ok(definition)
    }

    fn model(&self, path: &str, collision: Collision) -> Option<Result<Model, String>> {
        Some(model::read(path, collision))
    }

    fn script_files(&self, script: &str) -> Vec<String> {
        post_import::script_files(script, self, &self.folder)
    }

    fn post_import(&self, script: Option<&str>, map: &str, scn: &[u8]) -> Result<(Vec<u8>, Vec<String>), String> {
        post_import::run(script, map, scn)
    }

    fn lamps_after_hooks(&self, entities: &Scene, ids: &[u64]) -> Vec<Option<Object>> {
        post_import::lamps_after_hooks(entities, ids)
    }

    fn has_terrain3d(&self) -> bool {
        terrain3d::is_installed()
    }

    fn terrain3d_region(&self, path: &str) -> Option<Result<Region, String>> {
        Some(terrain3d::region(path))
    }

    fn bake_navigation(&self, obstacles: &Scene) -> Option<Object> {
        navigation::bake_for(self.agent, obstacles, &self.main)
    }

    fn resource(&self, path: &str) -> Result<Object, String> {
        match paths::has_extension(path, &text_resource::EXTENSIONS) {
            true => text_resource::load(self, path),
            false => {
                project::load(path).map(|resource| variant::describe(&resource)).ok_or("Godot cannot load it".into())
            }
        }
    }
}
