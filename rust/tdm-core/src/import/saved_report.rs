//! The report that is kept beside an imported scene, and what it says of whether that scene may ship.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::host::write_promptly;
use crate::report::{Kind, Place, Problem, Report};

const EXTENSION: &str = "report.json";

pub(super) fn save(report: &Report, took: Duration, save_path: &Path) -> io::Result<()> {
    #[derive(Serialize)]
    struct Saved<'a> {
        /// From the map file to the saved scene, with what lies between the stages.
        ms: f64,
        #[serde(flatten)]
        report: &'a Report,
    }
    let bytes = serde_json::to_vec(&Saved { ms: took.as_secs_f64() * 1000.0, report })?;
    write_promptly(&save_path.with_added_extension(EXTENSION), &bytes)
}

/// The problems of the import that saved to `save_path`.
fn saved_problems(save_path: &Path) -> Option<Vec<Problem>> {
    read(save_path).map(|(problems, _)| problems)
}

/// Those problems, and the classes that it missed.
pub(crate) fn saved_report(save_path: &Path) -> Option<Report> {
    let ((problems, missing_classes), mut report) = (read(save_path)?, Report::default());
    report.extend(problems);
    report.missing_classes = missing_classes;
    Some(report)
}

fn read(save_path: &Path) -> Option<(Vec<Problem>, Vec<String>)> {
    #[derive(Deserialize)]
    struct Saved {
        problems: Vec<Entry>,
        #[serde(default)]
        missing_classes: Vec<String>,
    }
    #[derive(Deserialize)]
    struct Entry {
        kind: Kind,
        file: String,
        place: Place,
        id: Option<u64>,
        cause: String,
        count: u64,
    }
    let saved: Saved = serde_json::from_slice(&fs::read(save_path.with_added_extension(EXTENSION)).ok()?).ok()?;
    let problem = |Entry { kind, file, place, id, cause, count }| Problem {
        id,
        count,
        ..Problem::new(kind, &file, place, cause)
    };
    Some((saved.problems.into_iter().map(problem).collect(), saved.missing_classes))
}

/// The problems of the map at `path`, with an error if its scene is missing, out of date or built from part of a file.
/// `save_path` is none for a map that was never imported.
pub fn audit(path: &str, save_path: Option<&Path>, is_stale: bool) -> Report {
    let problem = |kind, cause| Problem::new(kind, path, Place::File, cause);
    let mut report = Report::default();
    match save_path.and_then(saved_problems) {
        None => {
            report.add(problem(Kind::Stale, "it has no scene, since its .import file is broken or its import failed"))
        }
        Some(problems) if is_stale => {
            report.add(problem(Kind::Stale, "its scene is out of date, damaged or missing"));
            report.extend(problems.into_iter().filter(|problem| problem.kind == Kind::Unwritable));
        }
        Some(problems) => report.extend(problems),
    }
    // Damage is only a warning where no good scene was there to keep, as in a fresh clone.
    if report.has(Kind::Damaged) && !report.has_errors() {
        report.add(problem(Kind::Incomplete, "its scene holds only what is intact"));
    }
    report
}
