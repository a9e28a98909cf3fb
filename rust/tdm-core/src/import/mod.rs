//! One import: building a map and deciding whether the result replaces the scene on disk.

mod backlog;
mod burst;
mod cell_files;
mod changes;
mod dependencies;
mod godot_bake;
mod id_files;
mod post_import;
mod record;
mod saved_report;
mod script_files;
mod shared_images;
mod survey;
mod upgrade;
mod vanished;

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::Instant;

use crate::host::{Folder, Host, paths, write_promptly};
use crate::map::Text;
use crate::options::Options;
use crate::pipeline::{self, Built};
use crate::report::{self, Kind, Place, Problem, Report};
use dependencies::Recorder;
use id_files::IdFileOnDisk;
use post_import::Script;

pub use crate::lighting::bake::{Oven, Patience, Turn};
pub use backlog::{Backlog, Share};
pub use burst::Burst;
pub use changes::{Change, Changes};
pub use record::{Record, addon_digest};
pub use saved_report::audit;
pub(crate) use saved_report::saved_report;
pub use script_files::script_files;
pub use survey::Survey;
pub use upgrade::default_options;

/// One map to import.
///
/// ```
/// use tdm_core::options::Options;
/// use tdm_core::host::Folder;
/// use tdm_core::import::{Import, Survey};
///
/// let root = tempfile::tempdir()?;
/// let (path, options) = ("res://level.map", Ok(Options::default()));
/// let (project, save_path) = (&Folder::new(root.path()), &root.path().join("level"));
/// std::fs::write(project.locate(path), r#"{ "classname" "worldspawn" }"#)?;
/// let import = Import { path, save_path, host: project, project, addon: 0, options: options.clone() };
/// let (report, mut record) = import.run();
/// assert!(!report.has_errors() && root.path().join("level.scn").is_file());
///
/// std::fs::write(project.locate(path), r#"{ "classname" "worldspawn" } { "classname" "light" }"#)?;
/// let project = &Folder::new(root.path());
/// assert!(Survey::new(project, project, 0).is_stale(&mut record, &options));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Import<'a> {
    /// The map's project path.
    pub path: &'a str,
    /// The scene goes to `<save_path>.scn`, its report to `<save_path>.report.json` and its [`Record`] beside them.
    pub save_path: &'a Path,
    pub host: &'a dyn Host,
    /// The project's files on disk.
    pub project: &'a Folder,
    /// The [`addon_digest`] from when the running code was loaded. Its file may have been replaced since.
    pub addon: u64,
    /// The options, or why they cannot be read, which is then reported.
    pub options: Result<Options, String>,
}

impl Import<'_> {
    /// Builds and saves the scene.
    ///
    /// A file that is empty, cut off or damaged, the loss of a prefab that is still wanted, or an entity script with an
    /// error never replaces a good scene. With none there, what is intact is built. An editor's backup gets an empty
    /// scene and no message.
    pub fn run(self) -> (Report, Record) {
        self.run_with(None)
    }

    /// The same, with the light from an oven, which redoes only what has changed since its last bake of the map.
    pub fn run_with(self, oven: Option<(&Oven, Patience)>) -> (Report, Record) {
        let Self { path, save_path, host, project, addon, options } = self;
        let (start, recorder) = (Instant::now(), Recorder::new(host, project));
        let id_file = IdFileOnDisk { map: path, save_path, project };
        let turn = oven.map(|(oven, patience)| Turn { oven, map: path, patience });
        let left_behind = id_file.follow_map();
        let Built { mut scene, mut report, ids } = match &options {
            _ if is_autosave(path) => Built::default(),
            Ok(options) => guarded(path, || pipeline::build_file_with(path, &recorder, options, turn)),
            Err(cause) => failed(Problem::new(Kind::BadOption, path, Place::File, cause)),
        };
        let last = Record::load(save_path).unwrap_or_default();
        let lost = recorder.lost_prefabs(&last.held);
        report.extend(left_behind);
        let is_intact =
            scene.is_some() && ![Kind::Damaged, Kind::Syntax, Kind::Corrupt].iter().any(|&kind| report.has(kind));
        let has_ids = is_intact && report.stage("id file", |report| id_file.save(&ids, &recorder, report));
        crate::threads::discard(ids);
        let mut whole = has_ids && lost.is_empty() && !report.has(Kind::BadDefinition);
        let unwritable = |what: &str, error: io::Error| {
            let cause = format!(
                "its {what} cannot be written to {}: {error}",
                save_path.parent().unwrap_or(save_path).display()
            );
            Problem::new(Kind::Unwritable, path, Place::File, cause)
        };
        let mut cells = Vec::new();
        if let Some(streamed) = scene.as_mut().filter(|_| report.counts.contains_key("cells"))
            && (whole || last.good_scene().is_none())
        {
            match report.stage("cells", |_| cell_files::store(streamed, save_path, project)) {
                Ok(files) => cells = files,
                Err(error) => {
                    report.add(unwritable("cells", error));
                    (scene, whole) = (None, false);
                }
            }
        }
        // A game that is running may still ask for these.
        let last_cells = last.cells.clone();
        let script = options.as_ref().ok().and_then(|options| Script::find(options, path, host, &recorder));
        let hooks = scene.as_ref().and_then(|scene| Script::hooks_of(scene, host, &recorder));
        let script = script.or(hooks);
        let mut scripted = None;
        if let (Some(script), Some(scene)) = (&script, &scene)
            && (whole || last.good_scene().is_none())
        {
            let result = report.stage("script", |report| script.run(scene, path, host, report));
            scripted = result.map_err(|problem| report.add(problem)).ok();
            whole &= scripted.is_some();
        }
        let mut record = Record::new(path, save_path, recorder, addon, &options, scene.as_ref());
        if let Some(kept) = (!whole).then(|| last.good_scene()).flatten() {
            record.keep_scene_of(last);
            record.set_scene(&kept);
            report.add(scene_kept(path, &lost));
        } else {
            let scene = scene.unwrap_or_else(|| crate::emit::empty_scene(path, &Options::default(), &report));
            (record.good, record.named) = (whole, vanished::named_nodes(&scene));
            record.is_draft = report.has(Kind::LightPending);
            record.lightmapped = options.as_ref().ok().and_then(|options| godot_bake::digest_of(&scene, options));
            record.outdates_bakes = last.lightmapped.is_some() && last.lightmapped != record.lightmapped;
            report.extend(vanished::note(path, &last.named, &record.named).filter(|_| last.good));
            report.stage("save", |report| {
                let made = scripted
                    .map_or_else(|| shared_images::store(&scene, save_path, project), |scn| Ok((scn, Vec::new())));
                crate::threads::discard(scene);
                match made
                    .and_then(|made| write_promptly(&save_path.with_added_extension("scn"), &made.0).map(|()| made))
                {
                    Ok((bytes, images)) => {
                        record.set_scene(&bytes);
                        (record.images, record.cells) = (images, cells);
                    }
                    Err(error) => {
                        record.keep_scene_of(last);
                        report.add(unwritable("scene", error));
                    }
                }
            });
        }
        cell_files::sweep(record.cells.iter().chain(&last_cells), save_path, project);
        record.took = start.elapsed();
        report
            .extend(saved_report::save(&report, record.took, save_path).err().map(|error| unwritable("report", error)));
        // The record comes last, so that it never vouches for a file that was not written.
        record.unwritten = report.has(Kind::Unwritable) || !has_ids && report.has(Kind::IdsNotSaved);
        if let Err(error) = record.save() {
            record.unwritten = true;
            report.add(unwritable("record", error));
        }
        (report, record)
    }
}

fn scene_kept(path: &str, lost_prefabs: &[Text]) -> Problem {
    const LISTED: usize = 5;
    let mut cause = "the last good scene is kept".to_owned();
    if !lost_prefabs.is_empty() {
        let lost = report::first_few(&Vec::from_iter(lost_prefabs.iter().map(Text::as_str)), LISTED);
        cause += &format!(
            ", since it holds {lost}. If that is gone for good, delete or correct the instances that are reported"
        );
    }
    Problem::new(Kind::SceneKept, path, Place::File, cause)
}

/// Whether `path` is one of the backups that TrenchBroom writes as `autosave/<name>.<number>.map`.
pub fn is_autosave(path: &str) -> bool {
    let folder = paths::file_name(paths::folder_of(path).trim_end_matches('/'));
    let numbered = paths::stem(path).rsplit_once('.').is_some_and(|(_, number)| number.parse::<u32>().is_ok());
    folder.eq_ignore_ascii_case("autosave") && numbered && paths::has_extension(path, &["map"])
}

/// Runs a build, turning a panic into a problem so that it never reaches the engine.
pub fn guarded(path: &str, build: impl FnOnce() -> Built) -> Built {
    panic::catch_unwind(AssertUnwindSafe(build)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        failed(Problem::new(
            Kind::Internal,
            path,
            Place::File,
            format!("the build stopped: {}", message.unwrap_or("no message")),
        ))
    })
}

fn failed(problem: Problem) -> Built {
    let mut report = Report::default();
    report.add(problem);
    Built { report, ..Built::default() }
}
