//! What the engine runs on a built scene: func_godot's hooks, then the script that `scene/post_import_script` names.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::dependencies::Recorder;
use crate::emit::hooks;
use crate::host::{Host, paths};
use crate::options::Options;
use crate::report::{Kind, Place, Problem, Report};
use crate::scene::{Resource, Scene, Value};

pub enum Script {
    /// Its project path.
    At(String),
    /// Why it cannot be run.
    Unusable(String),
    /// There is none, but some entities have hooks.
    OnlyHooks,
}

impl Script {
    /// The script of the map at `map`, if it has one. `recorder` learns of its files.
    pub fn find(options: &Options, map: &str, host: &dyn Host, recorder: &Recorder) -> Option<Self> {
        let named = Some(options.post_import_script.trim()).filter(|named| !named.is_empty())?;
        let Some(path) = paths::resolve(recorder, paths::folder_of(map), named) else {
            return Some(Self::Unusable(format!("the post-import script \"{named}\" is not inside the project")));
        };
        if let Err(error) = recorder.read(&path) {
            return Some(Self::Unusable(format!("the post-import script {path} cannot be read: {error}")));
        }
        host.script_files(&path).iter().for_each(|file| drop(recorder.read(file)));
        Some(Self::At(path))
    }

    /// [`Script::OnlyHooks`] if `scene` has hooks to run. `recorder` learns of their files.
    pub fn hooks_of(scene: &Scene, host: &dyn Host, recorder: &Recorder) -> Option<Self> {
        let hooked = scene.root.walk().filter(|node| node.object.get(hooks::MARK).is_some());
        let files =
            hooked.flat_map(|node| [node.instance.as_deref(), node.object.get("script").and_then(Value::as_path)]);
        let definitions =
            BTreeSet::from_iter(files.flatten()).into_iter().filter_map(|path| host.definition(path).ok());
        let sources = BTreeSet::from_iter(definitions.flat_map(|definition| definition.sources));
        sources.iter().flat_map(|source| host.script_files(source)).for_each(|file| drop(recorder.read(&file)));
        (!sources.is_empty()).then_some(Self::OnlyHooks)
    }

    /// The `.scn` file of `scene` as the hooks and the script leave it. A hook that fails costs only a warning.
    pub fn run(&self, scene: &Scene, map: &str, host: &dyn Host, report: &mut Report) -> Result<Vec<u8>, Problem> {
        let run = |script| host.post_import(script, map, &for_engine(scene).to_scn());
        let result = match self {
            Self::At(path) => run(Some(path)).map_err(|cause| format!("the post-import script {path} failed: {cause}")),
            Self::OnlyHooks => run(None).map_err(|cause| format!("func_godot's hooks cannot be run: {cause}")),
            Self::Unusable(cause) => Err(cause.clone()),
        };
        let (scn, faults) = result.map_err(|cause| Problem::new(Kind::PostImport, map, Place::File, cause))?;
        report.extend(faults.into_iter().map(|fault| Problem::new(Kind::NotHonoured, map, Place::File, fault)));
        Ok(scn)
    }
}

/// A headless engine forgets what a `Texture2DArray` or a `LightmapGIData` holds, so the root lists that for it to save again.
fn for_engine(scene: &Scene) -> Scene {
    let mut layers = Layers::default();
    scene.root.walk().flat_map(|node| &node.object.properties).for_each(|(_, value)| layers.search(value));
    let mut scene = scene.clone();
    hooks::withhold(&mut scene.root);
    scene.root.object.set("metadata/_td_layers", Value::Dictionary(layers.found));
    scene
}

#[derive(Default)]
struct Layers {
    seen: FxHashSet<*const Resource>,
    /// Each such resource with its properties, after those that it holds.
    found: Vec<(Value, Value)>,
}

impl Layers {
    fn search(&mut self, value: &Value) {
        match value {
            Value::Resource(resource) if self.seen.insert(Arc::as_ptr(resource)) => match &**resource {
                Resource::Object(object) => {
                    object.properties.iter().for_each(|(_, value)| self.search(value));
                    if object.get("_images").is_some() || object.class == "LightmapGIData" {
                        self.found.push((value.clone(), Value::dictionary(object.properties.iter().cloned())));
                    }
                }
                Resource::Mesh(mesh) => mesh.surfaces.iter().for_each(|surface| self.search(&surface.material)),
                Resource::File { .. } => {}
            },
            Value::Array(items) => items.iter().for_each(|item| self.search(item)),
            _ => {}
        }
    }
}
