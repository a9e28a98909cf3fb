//! Finding WADs and palettes by file name, wherever in the project they are.

use std::cell::OnceCell;
use std::cmp::Reverse;

use crate::assets::finder::{distance, everywhere};
use crate::assets::game_files::GameFiles;
use crate::formats::wad::{self, Colors, Wad};
use crate::host::{Host, Lookup, paths};

pub const PALETTE_FILE: &str = "palette.lmp";

pub struct Search<'a> {
    host: &'a dyn Host,
    texture_folder: Option<String>,
    everything: OnceCell<Vec<String>>,
}

impl<'a> Search<'a> {
    pub fn new(host: &'a dyn Host, texture_folder: &str) -> Self {
        Self { host, texture_folder: paths::resolve(host, paths::ROOT, texture_folder), everything: OnceCell::new() }
    }

    /// The file that `reference` names in the file at `user`. The likely places spare a walk through the project.
    pub fn find(&self, reference: &str, user: &str) -> Option<String> {
        let (name, folder) = (paths::file_name(reference), paths::folder_of(user));
        let as_written = [folder, paths::ROOT].map(|from| paths::resolve(self.host, from, reference));
        let by_name = [Some(folder), self.texture_folder.as_deref()].map(|folder| paths::join(folder?, name));
        let [from_user, from_root] = as_written;
        let [beside, with_textures] = by_name;
        let mut likely = [from_user, beside, with_textures, from_root].into_iter().flatten();
        likely.find_map(|path| paths::find_ignoring_case(self.host, &path)).or_else(|| {
            let name = name.to_lowercase();
            let named = self.everything().iter().filter(|path| paths::file_name(path).to_lowercase() == name);
            named.min_by_key(|path| distance(path, user)).cloned()
        })
    }

    /// Quake's palette for the file at `user`: a loose one, or else the one inside an archive.
    pub fn palette(&self, user: &str) -> Option<String> {
        let files = GameFiles::new(self.host, user, self.texture_folder.as_deref().unwrap_or_default());
        self.find(PALETTE_FILE, user).or_else(|| files.file("gfx/palette", &["lmp"]))
    }

    /// Every WAD: first those whose names begin most like one of `names`, then those nearest to the file at `user`.
    pub fn wads_like(&self, names: &[&str], user: &str) -> Vec<String> {
        let mut wads: Vec<_> = self.everything().iter().filter(|path| is_wad(path)).cloned().collect();
        wads.sort_by_cached_key(|path| {
            let own = paths::file_name(path).as_bytes();
            let shared = |name: &&str| name.bytes().zip(own).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
            (Reverse(names.iter().map(shared).max()), distance(path, user))
        });
        wads
    }

    fn everything(&self) -> &[String] {
        self.everything.get_or_init(|| all_wads(self.host))
    }
}

/// All WADs and palettes outside hidden folders, shallowest first.
pub fn all_wads(host: &dyn Host) -> Vec<String> {
    Lookup::Wads.answer(host, || {
        let mut found = everywhere(host, &["wad", "lmp"]);
        found.retain(|path| is_wad(path) || paths::file_name(path).eq_ignore_ascii_case(PALETTE_FILE));
        found
    })
}

/// The project's first palette file, or else the first palette inside a WAD, or else greys.
pub fn any_palette(host: &dyn Host) -> Colors {
    let (wads, files): (Vec<String>, _) = all_wads(host).into_iter().partition(|path| is_wad(path));
    let of_file = files.iter().find_map(|path| wad::palette_file(&host.read(path).ok()?).ok());
    let of_wad = || wads.iter().find_map(|path| Wad::parse(&host.read(path).ok()?).ok()?.colors);
    of_file.or_else(of_wad).unwrap_or_else(wad::greys)
}

fn is_wad(path: &str) -> bool {
    paths::has_extension(path, &["wad"])
}
