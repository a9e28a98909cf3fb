//! The small project in `fixtures/`, with one of its files replaced.

use std::sync::LazyLock;
use std::{fs, io};

use tdm_core::glam::{Affine3A, UVec2, Vec3};
use tdm_core::host::{Folder, Host, Listings, Model, ModelPart, ModelSurface, Pattern, paths};
use tdm_core::map::Collision;
use tdm_core::options::Options;
use tdm_core::pipeline::{Built, build_file};
use tdm_core::scene::Object;

/// The project as it is on disk.
pub static FOLDER: LazyLock<Folder> = LazyLock::new(|| Folder::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures")));

/// The paths of the files in the project's root that have this extension.
pub fn paths_of(extension: &str) -> Vec<String> {
    let names = FOLDER.find(paths::ROOT, &Pattern::types(&[extension])).into_iter();
    names.filter(|name| !name.ends_with('/')).map(|name| paths::child(paths::ROOT, &name)).collect()
}

/// The contents of those files.
pub fn fixtures(extension: &str) -> Vec<Vec<u8>> {
    paths_of(extension).iter().map(|path| fixture(path)).collect()
}

/// The content of one file.
pub fn fixture(path: &str) -> Vec<u8> {
    fs::read(FOLDER.locate(path)).expect("the fixture exists")
}

/// The project with `content` at `path`.
pub struct Replaced<'a> {
    pub path: &'a str,
    pub content: &'a [u8],
}

impl Replaced<'_> {
    /// Builds a map with the project's FGD.
    pub fn build(&self, map: &str, options: Options) -> Built {
        build_file(map, self, &Options { fgd_files: vec!["res://classes.fgd".into()], ..options })
    }
}

impl Host for Replaced<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path == self.path { Ok(self.content.to_vec()) } else { FOLDER.read(path) }
    }

    fn find(&self, folder: &str, pattern: &Pattern) -> Vec<String> {
        FOLDER.find(folder, pattern)
    }

    fn image_size(&self, path: &str) -> Result<UVec2, String> {
        FOLDER.image_size(path)
    }

    fn localize(&self, _: &str) -> Option<String> {
        None
    }

    /// Every model is a tetrahedron, so that scatter is built.
    fn model(&self, _: &str, _: Collision) -> Option<Result<Model, String>> {
        let part = ModelPart {
            name: "rock".into(),
            mesh: Object::new("ArrayMesh").into(),
            bounds: [Vec3::ZERO, Vec3::ONE],
            transform: Affine3A::IDENTITY,
            material: None,
            casts_shadows: true,
            surfaces: vec![ModelSurface {
                corners: Vec3::AXES.map(|corner| (corner, corner.truncate())).into(),
                material: None,
            }],
        };
        Some(Ok(Model {
            parts: vec![part],
            scripted: false,
            solids: vec![vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]],
        }))
    }
}

/// A project of just these files in its root. Of two with one name, the first counts.
pub(crate) struct Files<'a>(pub &'a [(&'a str, Vec<u8>)]);

impl Host for Files<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|(name, _)| path.strip_prefix(paths::ROOT) == Some(name));
        file.map(|(_, content)| content.clone()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn find(&self, folder: &str, pattern: &Pattern) -> Vec<String> {
        let names = self.0.iter().filter(|_| folder == paths::ROOT).map(|(name, _)| name.to_string());
        Listings::default().find(folder, pattern, || names.collect())
    }

    fn image_size(&self, _: &str) -> Result<UVec2, String> {
        Ok(UVec2::ONE)
    }

    fn localize(&self, _: &str) -> Option<String> {
        None
    }
}
