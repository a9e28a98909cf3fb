//! Finding a file by the name that its game knows it by, in the project's folders or inside its archives.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::finder::{self, Finder};
use crate::host::{Host, Lookup, Pattern, paths};
use crate::report::{Kind, Place, Problem};

/// The files of a game, as one map or model sees them. Names start at the game's folder: `textures/base/wall`.
///
/// Loose files come first. The project is searched for archives only once a name has no loose file.
/// [`Host::read`] takes every path that this gives, and [`super::images::Images`] makes a texture of it.
pub struct GameFiles<'a> {
    host: &'a dyn Host,
    user: String,
    texture_folder: &'a str,
    archives: OnceCell<Vec<String>>,
    problems: RefCell<Vec<Problem>>,
}

impl<'a> GameFiles<'a> {
    /// `user` is the project path of the map or model that names the files.
    pub fn new(host: &'a dyn Host, user: &str, texture_folder: &'a str) -> Self {
        Self { host, user: user.into(), texture_folder, archives: OnceCell::new(), problems: RefCell::default() }
    }

    /// The file `<name>.<extension>`. Within one folder or archive, the first extension is the best.
    pub fn file(&self, name: &str, extensions: &[&str]) -> Option<String> {
        self.first(|root| Finder::new(self.host).file(root, name, extensions))
    }

    /// The same among the loose files alone.
    pub fn loose_file(&self, name: &str, extensions: &[&str]) -> Option<String> {
        self.folders().iter().find_map(|root| Finder::new(self.host).file(root, name, extensions))
    }

    /// The images of the skin that the model at a project path calls `name`. In UFO:AI `.name` is beside the model.
    /// A skin that is not where the model says is looked for there too.
    pub fn skin(&self, model: &str, name: &str) -> Vec<(&'static str, String)> {
        let is_beside = name.starts_with('.') && !name.starts_with("..");
        let (stem, own) = (paths::stem(&name[usize::from(is_beside)..]), paths::folder_of(model));
        let folder =
            if is_beside { paths::split_archive(own).map(|(_, inside)| inside) } else { Some(paths::folder_of(name)) };
        let stated = folder.map(|folder| self.images(&format!("{folder}{stem}"))).filter(|images| !images.is_empty());
        stated.or_else(|| self.images_in(own, stem)).unwrap_or_default()
    }

    /// The images of `name` by what they hold, albedo first.
    pub fn images(&self, name: &str) -> Vec<(&'static str, String)> {
        self.first(|root| self.images_in(root, name)).unwrap_or_default()
    }

    /// The same for a name as a script spells it. As in the games, an image of any type will do for its extension.
    pub fn named(&self, name: &str) -> Vec<(&'static str, String)> {
        let has_extension = paths::has_extension(name, &super::IMAGE_EXTENSIONS);
        let name = name.rsplit_once('.').filter(|_| has_extension).map_or(name, |(stem, _)| stem).replace('\\', "/");
        let texture = name.split_once('/').filter(|(folder, _)| folder.eq_ignore_ascii_case("textures"));
        texture
            .and_then(|(_, inside)| self.images_in(self.texture_folder, inside))
            .unwrap_or_else(|| self.images(&name))
    }

    /// The same for the texture of a face, among the archives alone.
    pub fn packed_texture(&self, name: &str) -> Vec<(&'static str, String)> {
        let name = format!("textures/{name}");
        self.archives().iter().find_map(|root| self.images_in(root, &name)).unwrap_or_default()
    }

    /// The files with one of these extensions in a folder such as `scripts`, in the order of their names.
    /// Of several with one name, only the best is given.
    pub fn list(&self, folder: &str, extensions: &[&str]) -> Vec<String> {
        let mut by_name = BTreeMap::new();
        for root in self.folders().iter().chain(self.archives()) {
            let Some(folder) = paths::find_ignoring_case(self.host, &paths::child(root, folder)) else { continue };
            for name in self.host.find(&folder, &Pattern::types(extensions)).iter().filter(|it| !it.ends_with('/')) {
                by_name.entry(name.to_lowercase()).or_insert_with(|| paths::child(&folder, name));
            }
        }
        by_name.into_values().collect()
    }

    /// The archives that have turned out to be damaged since the last call.
    pub fn take_problems(&self) -> Vec<Problem> {
        self.problems.take()
    }

    fn images_in(&self, root: &str, name: &str) -> Option<Vec<(&'static str, String)>> {
        Some(Finder::new(self.host).images(root, name)).filter(|images| !images.is_empty())
    }

    fn first<T>(&self, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        let among = |roots: &[String]| roots.iter().find_map(|root| find(root));
        among(&self.folders()).or_else(|| among(self.archives()))
    }

    /// The folders that may be the game's: the project's root, those down to the user, and that of the textures.
    fn folders(&self) -> Vec<String> {
        let ends = self.user.match_indices('/').skip(1).map(|(at, _)| at + 1);
        let mut folders: Vec<String> = ends.map(|end| self.user[..end].into()).collect();
        folders.retain(|folder| paths::split_archive(folder).is_none());
        let textures = paths::resolve(self.host, paths::ROOT, self.texture_folder);
        let of_textures = textures.map(|textures| paths::folder_of(&textures).to_owned());
        folders.extend(of_textures.filter(|folder| !folders.contains(folder)));
        folders
    }

    /// The nearest to the user come first. Within a folder a later name wins, as `pak1` does over `pak0`.
    fn archives(&self) -> &[String] {
        self.archives.get_or_init(|| {
            let mut archives = all_archives(self.host);
            archives.sort_by_cached_key(|path| {
                (finder::distance(paths::folder_of(path), &self.user), Reverse(path.to_lowercase()))
            });
            archives.retain(|path| {
                let Err(cause) = self.host.read(&paths::child(path, "")) else { return true };
                let cause = format!("not a usable archive: {cause}");
                self.problems.borrow_mut().push(Problem::new(Kind::BadArchive, path, Place::File, cause));
                false
            });
            archives
        })
    }
}

/// Every archive of the project.
pub fn all_archives(host: &dyn Host) -> Vec<String> {
    Lookup::Archives.answer(host, || finder::everywhere(host, &paths::ARCHIVE_EXTENSIONS))
}
