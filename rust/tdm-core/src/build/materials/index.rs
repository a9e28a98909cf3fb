//! Finding files by name in any letter case. Each folder is listed once, and only if a name leads there.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::host::{Host, paths};

/// The images that a texture can be, best first.
pub const IMAGE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "tga", "bmp"];
pub const ALBEDO: &str = "albedo";
/// The suffixes of the images that belong to a texture.
const MAPS: [&str; 8] = [ALBEDO, "normal", "metallic", "roughness", "emission", "ao", "height", "orm"];

/// The names in one folder by their lower-case form; those of folders end in `/`.
type Listing = FxHashMap<String, Vec<String>>;

pub struct Index<'a> {
    host: &'a dyn Host,
    listings: FxHashMap<String, Rc<Listing>>,
}

impl<'a> Index<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, listings: FxHashMap::default() }
    }

    /// The file `<root>/<name>.<extension>` with the first extension that exists.
    pub fn file(&mut self, root: &str, name: &str, extensions: &[&str]) -> Option<String> {
        let (folders, stems) = self.candidates(root, name);
        stems.iter().find_map(|stem| self.first_in(&folders, stem, extensions))
    }

    /// The images of the texture `name` by what they hold, albedo first. None are given without an albedo.
    pub fn images(&mut self, root: &str, name: &str) -> Vec<(&'static str, String)> {
        let (beside, stems) = self.candidates(root, name);
        for stem in stems {
            for folders in [beside.clone(), self.subfolders(&beside, &stem)] {
                let mut find = |suffix: &str| self.first_in(&folders, &format!("{stem}{suffix}"), &IMAGE_EXTENSIONS);
                if let Some(albedo) = find("").or_else(|| find("_albedo")) {
                    let others = MAPS[1..].iter().filter_map(|map| Some((*map, find(&format!("_{map}"))?)));
                    return [(ALBEDO, albedo)].into_iter().chain(others).collect();
                }
            }
        }
        Vec::new()
    }

    /// The folders that may hold `name`, and the file stems it may have there.
    fn candidates(&mut self, root: &str, name: &str) -> (Vec<String>, Vec<String>) {
        let root = paths::resolve(self.host, paths::ROOT, root);
        let parts = paths::folder_of(name).split(['/', '\\']).filter(|part| !part.is_empty());
        let folders = parts.fold(Vec::from_iter(root), |folders, part| self.subfolders(&folders, part));
        // Windows forbids `*` in a file name, so the tools that unpack Quake's liquids drop or replace it.
        let stem = paths::file_name(name);
        let mut stems = ["*", "", "#", "star_"].map(|star| stem.replace('*', star)).to_vec();
        stems.dedup();
        (folders, stems)
    }

    fn subfolders(&mut self, folders: &[String], name: &str) -> Vec<String> {
        let name = format!("{name}/");
        folders.iter().flat_map(|folder| self.matches(folder, &name)).collect()
    }

    fn first_in(&mut self, folders: &[String], stem: &str, extensions: &[&str]) -> Option<String> {
        extensions.iter().find_map(|extension| {
            let name = format!("{stem}.{extension}");
            folders.iter().find_map(|folder| self.matches(folder, &name).into_iter().next())
        })
    }

    /// The paths of the entries called `name`, one spelled exactly so first.
    fn matches(&mut self, folder: &str, name: &str) -> Vec<String> {
        let mut names = self.listing(folder).get(&name.to_lowercase()).cloned().unwrap_or_default();
        names.sort_by(|a, b| (a != name, a).cmp(&(b != name, b)));
        names.iter().map(|name| paths::child(folder, name)).collect()
    }

    fn listing(&mut self, folder: &str) -> Rc<Listing> {
        if let Some(known) = self.listings.get(folder) {
            return known.clone();
        }
        let mut listing = Listing::default();
        for name in self.host.list(folder).into_iter().filter(|name| !name.ends_with(".import")) {
            listing.entry(name.to_lowercase()).or_default().push(name);
        }
        self.listings.entry(folder.to_owned()).or_insert(Rc::new(listing)).clone()
    }
}
