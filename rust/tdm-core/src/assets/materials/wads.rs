//! Textures from the WADs that worldspawn names.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::wad_search::{PALETTE_FILE, Search};
use crate::assets::finder::ALBEDO;
use crate::cancel::Cancellable;
use crate::formats::wad::{self, Colors, Texture, Wad};
use crate::host::{Host, paths};
use crate::map::Map;
use crate::options::Options;
use crate::report::{self, Kind, Place, Problem, Report};
use crate::scene::Value;
use crate::{limits, threads};

/// Names that one message lists.
const LISTED: usize = 8;

/// What follows the `+` in the names of the frames of the usual sequence, and of the alternate one.
const SEQUENCES: [&str; 2] = ["0123456789", "abcdefghij"];

/// The names that the frames of both sequences would have, starting with the sequence of this lower-case name.
pub fn frame_names(name: &str) -> Option<[Vec<String>; 2]> {
    let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let (mark, stem) = file.strip_prefix('+')?.split_at_checked(1)?;
    let own = SEQUENCES.iter().position(|marks| marks.contains(mark))?;
    Some([own, 1 - own].map(|index| SEQUENCES[index].chars().map(|mark| format!("{folder}+{mark}{stem}")).collect()))
}

/// The textures still to find, each with whether a face would be left without a material for lack of it.
pub type Wanted = BTreeMap<String, bool>;

/// A texture that the scene holds.
#[derive(Clone)]
pub struct Decoded {
    /// Each with what it holds, albedo first.
    pub images: Vec<(&'static str, Value)>,
    pub size: DVec2,
}

/// The WAD textures of one build. Texture names are in lower case.
pub struct Wads<'a> {
    host: &'a dyn Host,
    search: Search<'a>,
    map_path: &'a str,
    /// Each path as written, with the map or prefab that holds it.
    named: Vec<(&'a str, &'a str)>,
    decoded: FxHashMap<String, Decoded>,
    /// The textures whose absence a message about a WAD has covered.
    explained: FxHashSet<String>,
}

impl<'a> Wads<'a> {
    pub fn new(maps: &[(&'a Map, &'a str)], host: &'a dyn Host, options: &'a Options) -> Self {
        let map_path = maps[0].1;
        let lists = maps.iter().filter_map(|&(map, path)| Some((map.properties.get("wad")?, path)));
        let references = lists.flat_map(|(list, user)| list.split(';').map(move |path| (path.trim(), user)));
        let of_settings = options.func_godot.iter().flat_map(|settings| &settings.wads);
        let references = of_settings.map(|path| (path.as_str(), map_path)).chain(references);
        let mut seen = FxHashSet::default();
        let named = references.filter(|(path, _)| !paths::file_name(path).is_empty() && seen.insert(*path));
        let (named, search) = (named.take(limits::NAMED_WADS).collect(), Search::new(host, &options.texture_folder));
        Self { host, search, map_path, named, decoded: FxHashMap::default(), explained: FxHashSet::default() }
    }

    pub fn any_named(&self) -> bool {
        !self.named.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<Decoded> {
        self.decoded.get(name).cloned()
    }

    pub fn explains(&self, name: &str) -> bool {
        self.explained.contains(name)
    }

    /// Decodes the `wanted` textures, each from the first WAD that has it.
    pub fn load(&mut self, mut wanted: Wanted, report: &mut Report) {
        let (mut absent, mut opened, mut all_usable) = (Vec::new(), FxHashSet::default(), true);
        for (reference, user) in self.named.clone() {
            if wanted.is_empty() {
                return;
            }
            match self.search.find(reference, user) {
                None => absent.push(paths::file_name(reference)),
                Some(path) if opened.insert(path.clone()) => {
                    if let Err(cause) = self.open(&path, &mut wanted, report) {
                        report.add(Problem::new(
                            Kind::BadWad,
                            &path,
                            Place::File,
                            format!("not a usable WAD: {cause}"),
                        ));
                        all_usable = false;
                    }
                }
                Some(_) => {}
            }
        }
        if !absent.is_empty() && !wanted.is_empty() {
            for path in self.search.wads_like(&absent, self.map_path) {
                if !wanted.is_empty() && !opened.contains(&path) {
                    // The map does not name this file, which may well be another game's kind of WAD.
                    _ = self.open(&path, &mut wanted, report);
                }
            }
            wanted.retain(|_, needed| *needed);
            if !wanted.is_empty() {
                let textures = report::first_few(&Vec::from_iter(wanted.keys().map(String::as_str)), LISTED);
                let cause = format!(
                    "the project has no {}, so these textures are missing: {textures}",
                    report::first_few(&absent, LISTED)
                );
                report.add(Problem::new(Kind::MissingWad, self.map_path, Place::File, cause));
            }
        }
        if !absent.is_empty() || !all_usable {
            self.explained.extend(wanted.into_keys());
        }
    }

    /// Decodes what the WAD at `path` has of `wanted`, and removes that from it.
    fn open(&mut self, path: &str, wanted: &mut Wanted, report: &mut Report) -> Result<(), String> {
        let bytes = self.host.read(path).map_err(|error| error.to_string())?;
        let wad = Wad::parse(&bytes)?;
        let mut pixels_left = bytes.len().saturating_mul(limits::WAD_PIXELS_PER_BYTE);
        let mut within_budget = |texture: &Texture| {
            pixels_left.checked_sub(texture.width * texture.height).map(|left| pixels_left = left).is_some()
        };
        let mut textures = Vec::new();
        // A frame brings the others of its sequences.
        let listed = wanted.keys().filter(|name| name.contains('+') && wad.texture(name).is_some());
        let frames = listed.filter_map(|name| frame_names(name)).flatten().flatten();
        let frames: BTreeSet<String> =
            frames.filter(|name| !wanted.contains_key(name) && !self.decoded.contains_key(name)).collect();
        for name in wanted.keys().chain(&frames) {
            let cause = match wad.texture(name) {
                None => continue,
                Some(Ok(texture)) if within_budget(&texture) => {
                    textures.push((name.clone(), texture));
                    continue;
                }
                Some(Ok(_)) => "overlaps too many others".to_owned(),
                Some(Err(cause)) => cause,
            };
            report.add(Problem::new(Kind::BadWad, path, Place::File, format!("the texture \"{name}\" {cause}")));
            self.explained.insert(name.clone());
        }
        textures.iter().for_each(|(name, _)| _ = wanted.remove(name));
        let needs_palette = textures.iter().any(|(_, texture)| texture.colors.is_none());
        let shared = needs_palette.then(|| self.palette(path, &wad, report)).flatten();
        let decode = |(name, texture): (String, Texture)| (name, decode(&texture, shared.as_ref()));
        self.decoded.extend(threads::run(|| textures.into_par_iter().cancellable().map(decode).collect::<Vec<_>>()));
        Ok(())
    }

    fn palette(&self, wad_path: &str, wad: &Wad, report: &mut Report) -> Option<Colors> {
        let read = |path: String| {
            let colors =
                self.host.read(&path).map_err(|error| error.to_string()).and_then(|bytes| wad::palette_file(&bytes));
            colors.map_err(|cause| format!("{path} is not a usable palette: {cause}"))
        };
        let found = self.search.palette(wad_path).ok_or(format!("the project has no {PALETTE_FILE}"));
        let explain = |cause| {
            let cause = format!("its textures are grey, because {cause}");
            report.add(Problem::new(Kind::MissingPalette, wad_path, Place::File, cause));
        };
        found.and_then(read).or_else(|cause| wad.colors.ok_or(cause)).map_err(explain).ok()
    }
}

fn decode(texture: &Texture, shared: Option<&Colors>) -> Decoded {
    let colors = texture.colors.as_ref().or(shared);
    let albedo = (ALBEDO, texture.albedo(&colors.copied().unwrap_or_else(wad::greys)));
    let emission = colors.and_then(|colors| Some(("emission", texture.emission(colors)?)));
    let images = [albedo].into_iter().chain(emission).map(|(map, image)| (map, image.into_shared_texture())).collect();
    Decoded { images, size: DVec2::new(texture.width as f64, texture.height as f64) }
}
