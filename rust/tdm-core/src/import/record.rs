//! What is kept beside an imported scene: what it was built from, and how to know it again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::dependencies::{Asked, Question, Recorder};
use crate::formats;
use crate::host::{Folder, Host, Pattern, digest, digest_of_debug, paths, stamp, write_promptly};
use crate::map::Text;
use crate::options::Options;
use crate::scene::Scene;

const EXTENSION: &str = "inputs.json";

/// All that one import of one map depended on.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The map's project path.
    pub path: String,
    /// Whether the scene on disk was built from a whole file.
    pub good: bool,
    /// Whether the import could not write all its files, and so has to be repeated.
    pub unwritten: bool,
    /// Whether the scene's light is only a stand-in for one that was still being baked.
    pub is_draft: bool,
    /// Whether the import changed what a lightmap that was baked in Godot depends on, and a digest of that.
    #[serde(skip)]
    pub outdates_bakes: bool,
    pub(super) lightmapped: Option<u64>,
    /// How long the import took.
    pub took: Duration,
    /// The named nodes of the scene on disk.
    pub(super) named: BTreeSet<Text>,
    /// The prefabs that are in the scene on disk.
    pub(super) held: BTreeSet<Text>,
    /// The shared images that the scene on disk refers to, each with the size of its file.
    pub images: Vec<(Text, u64)>,
    /// The same for the cells of a large world.
    pub cells: Vec<(Text, u64)>,
    pub(super) asked: Vec<Asked>,
    pub(super) classes: BTreeMap<Text, u64>,
    /// Digests of the addon, of the options that mattered, and of the scene on disk.
    addon: u64,
    options: u64,
    scene: u64,
    ignores_clip_layers: bool,
    ignores_default_material: bool,
    /// The scene file's stamp when this process last saw it whole. A crash can change a file and leave its stamp.
    #[serde(skip)]
    scene_stamp: Option<u64>,
    #[serde(skip)]
    save_path: PathBuf,
}

impl Record {
    pub(super) fn new(
        path: &str,
        save_path: &Path,
        recorder: Recorder,
        addon: u64,
        options: &Result<Options, String>,
        scene: Option<&Scene>,
    ) -> Self {
        let (asked, used) = recorder.finish();
        let has_layers = |scene: &Scene| scene.root.walk().any(|node| node.object.get("collision_layer").is_some());
        let mut record = Self {
            path: path.into(),
            held: used.prefabs,
            asked,
            classes: used.classes,
            addon,
            ignores_clip_layers: scene.is_some_and(|scene| !has_layers(scene)),
            ignores_default_material: !used.default_material,
            save_path: save_path.into(),
            ..Self::default()
        };
        record.options = record.digest_of(options);
        record
    }

    /// The prefabs that the import read, at any depth.
    pub fn prefabs(&self) -> impl Iterator<Item = &str> {
        self.asked.iter().filter_map(|Asked(question, ..)| match question {
            Question::Read(path) if *path != self.path && formats::is_map(path) => Some(path.as_str()),
            _ => None,
        })
    }

    /// The record of the import that saved to `save_path`.
    pub fn load(save_path: &Path) -> Option<Self> {
        let bytes = fs::read(save_path.with_added_extension(EXTENSION)).ok()?;
        Some(Self { save_path: save_path.into(), ..serde_json::from_slice(&bytes).ok()? })
    }

    pub(super) fn save(&self) -> io::Result<()> {
        write_promptly(&self.save_path.with_added_extension(EXTENSION), &serde_json::to_vec(self)?)
    }

    /// Whether the import was made by this addon, with options that give the same scene.
    pub(super) fn is_for(&self, addon: u64, options: &Result<Options, String>) -> bool {
        self.addon == addon && self.options == self.digest_of(options)
    }

    fn digest_of(&self, options: &Result<Options, String>) -> u64 {
        let mut options = options.clone();
        if let Some(options) = options.as_mut().ok().filter(|options| options.check().is_ok()) {
            let defaults = Options::default();
            options.allow_map_scripts = defaults.allow_map_scripts;
            if self.ignores_clip_layers {
                options.clip_layers = defaults.clip_layers;
                (options.scatter_layers, options.scatter_mask) = (defaults.scatter_layers, defaults.scatter_mask);
            }
            if self.ignores_default_material {
                options.default_material = defaults.default_material;
            }
        }
        digest_of_debug(&options)
    }

    fn scene_file(&self) -> PathBuf {
        self.save_path.with_added_extension("scn")
    }

    /// The scene file's content, if it is a good scene and not cut off.
    pub(super) fn good_scene(&self) -> Option<Vec<u8>> {
        let is_whole = |bytes: &Vec<u8>| bytes.len() > 4 && bytes.starts_with(b"RSRC") && bytes.ends_with(b"RSRC");
        self.good.then(|| fs::read(self.scene_file()).ok()).flatten().filter(is_whole)
    }

    /// Notes what the scene file now holds.
    pub(super) fn set_scene(&mut self, bytes: &[u8]) {
        (self.scene, self.scene_stamp) = (digest(bytes), Some(stamp(&self.scene_file())));
    }

    /// Takes over what `last` says of the scene on disk, which this import has not replaced.
    pub(super) fn keep_scene_of(&mut self, last: Self) {
        (self.good, self.named, self.held) = (last.good, last.named, last.held);
        (self.lightmapped, self.outdates_bakes) = (last.lightmapped, false);
        (self.images, self.cells) = (last.images, last.cells);
    }

    /// Whether the scene file still holds what the import left there.
    pub(super) fn has_its_scene(&mut self) -> bool {
        let stamp = Some(stamp(&self.scene_file()));
        if self.scene_stamp != stamp && fs::read(self.scene_file()).is_ok_and(|bytes| digest(&bytes[..]) == self.scene)
        {
            self.scene_stamp = stamp;
        }
        self.scene_stamp == stamp
    }
}

/// Tells the addon that is now in `project` from any other, even from another build of the same version.
pub fn addon_digest(project: &Folder) -> u64 {
    let folder = format!("{}/bin", paths::ADDON);
    let mut libraries = project.find(&folder, &Pattern::types(&["so", "dll", "dylib"]));
    // Godot on Windows loads a copy, whose name starts with `~`.
    libraries.retain(|name| !name.starts_with('~') && !name.ends_with('/'));
    let stamps: Vec<u64> = libraries.iter().map(|name| stamp(&project.locate(&paths::child(&folder, name)))).collect();
    digest((env!("CARGO_PKG_VERSION"), stamps))
}
