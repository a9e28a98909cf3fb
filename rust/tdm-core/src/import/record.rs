//! What is kept beside an imported scene, and deciding from it whether the scene is out of date.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::post_import::Script;
use super::questions::{self, Asked, Question, Recorder};
use super::{guarded, write_atomically};
use crate::build::{self, Options};
use crate::host::{Folder, Host, Pattern, paths};
use crate::map::Text;

const EXTENSION: &str = "inputs.json";

/// All that one import of one map depended on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    /// The map's project path.
    pub path: String,
    /// Whether the scene on disk was built from a whole file.
    pub good: bool,
    /// The named nodes of the scene on disk.
    pub(super) named: BTreeSet<Text>,
    pub(super) script: Option<Script>,
    /// Digests of the addon, of the options, and of the scene as it was built.
    addon: u64,
    options: u64,
    scene: u64,
    asked: Vec<Asked>,
    #[serde(skip)]
    file: PathBuf,
}

impl Record {
    pub(super) fn new(
        path: &str,
        save_path: &Path,
        recorder: Recorder,
        addon: u64,
        options: &Result<Options, String>,
    ) -> Self {
        let (options, file) = (questions::digest_of_debug(options), save_path.with_added_extension(EXTENSION));
        Self {
            path: path.into(),
            good: false,
            named: BTreeSet::new(),
            script: None,
            addon,
            options,
            scene: 0,
            asked: recorder.into_asked(),
            file,
        }
    }

    /// The prefabs that the import read, at any depth.
    pub fn prefabs(&self) -> impl Iterator<Item = &str> {
        self.asked.iter().filter_map(|Asked(question, ..)| match question {
            Question::Read(path) if *path != self.path && paths::has_extension(path, &["tdm", "gtm"]) => {
                Some(path.as_str())
            }
            _ => None,
        })
    }

    pub(super) fn set_scene(&mut self, bytes: &[u8]) {
        self.scene = questions::digest(bytes);
    }

    /// The record of the import that saved to `save_path`.
    pub fn load(save_path: &Path) -> Option<Self> {
        let file = save_path.with_added_extension(EXTENSION);
        Some(Self { file: file.clone(), ..serde_json::from_slice(&fs::read(file).ok()?).ok()? })
    }

    pub(super) fn save(&self) -> io::Result<()> {
        write_atomically(&self.file, &serde_json::to_vec(self)?)
    }
}

/// One look at a project, in which any number of maps can be checked.
pub struct Survey<'a> {
    host: &'a dyn Host,
    project: &'a Folder,
    answers: Recorder<'a>,
    addon: u64,
}

impl<'a> Survey<'a> {
    /// `host` and `project` must not have looked at the files before. `addon` is as in [`super::Import`].
    pub fn new(host: &'a dyn Host, project: &'a Folder, addon: u64) -> Self {
        Self { host, project, answers: Recorder::new(host, project), addon }
    }

    /// Whether importing the map again would give another scene or report. If not, `record` is brought up to date.
    ///
    /// Only what was written since is looked at. Where an answer has changed that may not matter, such as the
    /// roughness of a material, the map is built and compared.
    pub fn is_stale(&self, record: &mut Record, options: &Result<Options, String>) -> bool {
        let options_digest = questions::digest_of_debug(options);
        let (mut touched, mut in_doubt) = (false, record.addon != self.addon || record.options != options_digest);
        let mut asked = record.asked.clone();
        for earlier in asked
            .iter_mut()
            .filter(|Asked(_, _, files)| files.iter().any(|(path, stamp)| self.answers.stamp(path) != *stamp))
        {
            let now = self.answers.ask_again(&earlier.0);
            if now.1 != earlier.1 && matches!(now.0, Question::Read(_) | Question::ImageSize(_)) && !is_fgd(&now.0) {
                return true;
            }
            (touched, in_doubt) = (true, in_doubt || now.1 != earlier.1);
            *earlier = now;
        }
        if in_doubt {
            let (Ok(options), recorder) = (options, Recorder::new(self.host, self.project)) else { return true };
            if Script::find(options, &record.path, self.host, &recorder) != record.script {
                return true;
            }
            let built = guarded(&record.path, || build::build_file(&record.path, &recorder, options));
            let scene =
                built.scene.unwrap_or_else(|| build::empty_scene(&record.path, &Options::default(), &built.report));
            if questions::digest(&scene.to_scn()[..]) != record.scene {
                return true;
            }
            asked = recorder.into_asked();
        }
        if touched || in_doubt {
            (record.asked, record.addon, record.options) = (asked, self.addon, options_digest);
            // If this fails, the same work is done again at the next start.
            let _ = record.save();
        }
        false
    }
}

/// Every map reads the FGD files, though few use the class that changed.
fn is_fgd(question: &Question) -> bool {
    matches!(question, Question::Read(path) if paths::has_extension(path, &["fgd"]))
}

/// Tells the addon that is now in `project` from any other, even from another build of the same version.
pub fn addon_digest(project: &Folder) -> u64 {
    let folder = format!("{}/bin", paths::ADDON);
    let libraries = project.find(&folder, &Pattern::types(&["so", "dll", "dylib"]));
    let stamps: Vec<u64> =
        libraries.iter().map(|name| questions::stamp(project, &paths::child(&folder, name))).collect();
    questions::digest((env!("CARGO_PKG_VERSION"), stamps))
}
