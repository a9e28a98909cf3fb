//! One import: building a map and deciding whether the result replaces the scene on disk.

use std::fs;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::Instant;

use serde::Serialize;

use crate::build::{self, Built, Options};
use crate::host::{Host, paths};
use crate::report::{Kind, Place, Problem, Report};

/// What is kept beside an imported scene.
#[derive(Serialize)]
struct Record<'a> {
    /// Whether the scene on disk was built from a whole file.
    good: bool,
    /// From the map file to the saved scene, with what lies between the stages.
    ms: f64,
    #[serde(flatten)]
    report: &'a Report,
}

/// Builds the map at the project path `path` into `<save_path>.scn`, with its report in `<save_path>.report.json`.
///
/// A file that is empty, cut off or damaged never replaces a good scene. With none there, what is intact is built.
/// An editor's backup gets an empty scene and no message.
pub fn import(path: &str, save_path: &Path, host: &dyn Host, options: Result<Options, String>) -> Report {
    let start = Instant::now();
    let Built { scene, mut report } = match &options {
        _ if is_autosave(path) => Built { scene: None, report: Report::default() },
        Ok(options) => guarded(path, || build::build_file(path, host, options)),
        Err(cause) => failed(Problem::new(Kind::BadOption, path, Place::File, cause)),
    };
    let [scene_file, record_file] = ["scn", "report.json"].map(|extension| save_path.with_added_extension(extension));
    let whole = scene.is_some() && !report.has(Kind::Damaged) && !report.has(Kind::Syntax);
    let keep = !whole && scene_file.exists() && was_good(&record_file);
    if keep {
        report.add(Problem::new(Kind::SceneKept, path, Place::File, "the last good scene is kept"));
    } else {
        let scene = scene.unwrap_or_else(|| build::empty_scene(path, &Options::default(), &report));
        if let Err(error) = report.stage("save", |_| write_atomically(&scene_file, &scene.to_scn())) {
            let cause = format!("{} cannot be written: {error}", scene_file.display());
            report.add(Problem::new(Kind::Unwritable, path, Place::File, cause));
        }
    }
    let ms = start.elapsed().as_secs_f64() * 1000.0;
    let record =
        serde_json::to_vec(&Record { good: whole || keep, ms, report: &report }).expect("a report is plain data");
    if let Err(error) = write_atomically(&record_file, &record) {
        let cause = format!("{} cannot be written: {error}", record_file.display());
        report.add(Problem::new(Kind::Unwritable, path, Place::File, cause));
    }
    report
}

/// Whether `path` is one of the backups that TrenchBroom writes as `autosave/<name>.<number>.map`.
fn is_autosave(path: &str) -> bool {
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
    Built { scene: None, report }
}

fn was_good(record_file: &Path) -> bool {
    let record = fs::read(record_file).ok().and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
    record.is_some_and(|record| record["good"] == true)
}

/// Replaces `file` in one step, so that a reader never sees half of it.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new().make_in(file.parent().unwrap_or(Path::new(".")), create)?;
    temporary.write_all(bytes)?;
    temporary.persist(file)?;
    Ok(())
}
