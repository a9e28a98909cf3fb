//! How a build reaches the world outside the map.
//!
//! [`Folder`] is the [`Host`] for a project on disk. Inside Godot the extension has one that asks the engine.

mod archive;
mod folder;
mod image_source;
mod listing;
mod lookup;
mod model;
pub mod paths;
mod replace;
mod terrain3d;
pub mod text_resource;

use std::io;

use glam::UVec2;

use crate::definitions::{self, Definition};
use crate::map::Collision;
use crate::scene::{Object, Scene};

pub use archive::Archive;
pub use folder::Folder;
pub use image_source::ImageSource;
pub(crate) use image_source::stamp;
pub use listing::{Listings, Pattern};
pub use lookup::{Lookup, Usage};
pub(crate) use lookup::{digest, digest_of_debug};
pub use model::{Model, ModelPart, ModelSurface};
pub(crate) use replace::write_promptly;
pub use replace::{replace, write_atomically};
pub use terrain3d::Region;

/// The files and classes of a project. Paths start with `res://` and hold no `..`.
///
/// A path may lead into an archive, as `res://pak0.pk3/textures/wall.tga` does. Godot cannot load such a file.
/// Reading `res://pak0.pk3/` gives nothing, or the fault that makes the whole archive unusable.
///
/// A build calls it only from the thread that started the build.
pub trait Host {
    /// The content of a file.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names in a folder that match, as [`Listings::find`] gives them. A missing folder is empty.
    fn find(&self, folder: &str, pattern: &Pattern) -> Vec<String>;

    /// The pixel size of an image.
    fn image_size(&self, path: &str) -> Result<UVec2, String>;

    /// Where the pixels of an image are, for a bake that needs its colour or its holes.
    fn image_source(&self, path: &str) -> Option<ImageSource> {
        Some(ImageSource::Encoded(path.into(), self.read(path).ok()?.into()))
    }

    /// The project path that a `uid://` or an absolute path stands for, if it is inside the project.
    fn localize(&self, reference: &str) -> Option<String>;

    /// Why a map may not name the file at `path`, if it may not.
    fn permit(&self, _path: &str) -> Result<(), String> {
        Ok(())
    }

    /// What is asked from here to [`Host::end_lookup`] matters only through the result of one [`Lookup`].
    fn begin_lookup(&self) {}

    /// `used` gives a digest of that result.
    fn end_lookup(&self, _lookup: Lookup, _used: &dyn Fn() -> u64) {}

    /// Hears of something that the build made use of.
    fn note_usage(&self, _usage: Usage) {}

    /// The class and properties of a material or another resource file.
    fn resource(&self, path: &str) -> Result<Object, String> {
        text_resource::load(self, path)
    }

    /// Whether a scene may refer to this existing file. One reference that Godot cannot load fails the whole scene.
    fn check_loadable(&self, _path: &str) -> Result<(), String> {
        Ok(())
    }

    /// The extensions of the scripts that the engine can load.
    fn script_extensions(&self) -> Vec<String> {
        vec!["gd".into()]
    }

    /// The entity class that a script or a scene defines.
    ///
    /// `path` may also be the name of a class. An engine class has its stored properties as keys.
    fn definition(&self, path: &str) -> Result<Definition, String> {
        Ok(definitions::without_engine(path))
    }

    /// The meshes of a scene or a mesh file, with the solids that `collision` needs. It takes the engine.
    fn model(&self, _path: &str, _collision: Collision) -> Option<Result<Model, String>> {
        None
    }

    /// Whether the Terrain3D addon is installed. Without the engine, its folder has to tell.
    fn has_terrain3d(&self) -> bool {
        paths::find_ignoring_case(self, paths::TERRAIN3D).is_some()
    }

    /// The region in a file of Terrain3D's. It takes the engine.
    fn terrain3d_region(&self, _path: &str) -> Option<Result<Region, String>> {
        None
    }

    /// A post-import script and the files that it brings in.
    fn script_files(&self, script: &str) -> Vec<String> {
        vec![script.into()]
    }

    /// The `.scn` file that func_godot's hooks and then a post-import script make of the one given, and what went
    /// wrong in the hooks. It takes the engine.
    fn post_import(&self, _script: Option<&str>, _map: &str, _scn: &[u8]) -> Result<(Vec<u8>, Vec<String>), String> {
        Err("only Godot can run it".into())
    }

    /// The properties and `global_transform` of the lights with these ids, after their hooks. It takes the engine.
    fn lamps_after_hooks(&self, _entities: &Scene, _ids: &[u64]) -> Vec<Option<Object>> {
        Vec::new()
    }

    /// The `NavigationMesh` for the static bodies of a scene. It takes the engine.
    fn bake_navigation(&self, _obstacles: &Scene) -> Option<Object> {
        None
    }
}
