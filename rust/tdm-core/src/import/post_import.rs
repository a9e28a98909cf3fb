//! The script that `scene/post_import_script` names.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::dependencies::Recorder;
use crate::host::{Host, paths};
use crate::options::Options;
use crate::report::{Kind, Place, Problem};
use crate::scene::{Resource, Scene, Value};

pub enum Script {
    /// Its project path.
    At(String),
    /// Why it cannot be run.
    Unusable(String),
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

    /// The `.scn` file of `scene` as the script leaves it.
    pub fn run(&self, scene: &Scene, map: &str, host: &dyn Host) -> Result<Vec<u8>, Problem> {
        let result = match self {
            Self::At(path) => host
                .post_import(path, map, &with_layers_listed(scene).to_scn())
                .map_err(|cause| format!("the post-import script {path} failed: {cause}")),
            Self::Unusable(cause) => Err(cause.clone()),
        };
        result.map_err(|cause| Problem::new(Kind::PostImport, map, Place::File, cause))
    }
}

/// A headless engine forgets the images of a `Texture2DArray`, so the root lists them for it to save again.
fn with_layers_listed(scene: &Scene) -> Scene {
    let mut layers = Layers::default();
    scene.root.walk().flat_map(|node| &node.object.properties).for_each(|(_, value)| layers.search(value));
    let mut scene = scene.clone();
    scene.root.object.set("metadata/_td_layers", Value::Dictionary(layers.found));
    scene
}

#[derive(Default)]
struct Layers {
    seen: FxHashSet<*const Resource>,
    /// Each texture with its images.
    found: Vec<(Value, Value)>,
}

impl Layers {
    fn search(&mut self, value: &Value) {
        match value {
            Value::Resource(resource) if self.seen.insert(Arc::as_ptr(resource)) => match &**resource {
                Resource::Object(object) => match object.get("_images") {
                    Some(images) => self.found.push((value.clone(), images.clone())),
                    None => object.properties.iter().for_each(|(_, value)| self.search(value)),
                },
                Resource::Mesh(mesh) => mesh.surfaces.iter().for_each(|surface| self.search(&surface.material)),
                Resource::File { .. } => {}
            },
            _ => {}
        }
    }
}
