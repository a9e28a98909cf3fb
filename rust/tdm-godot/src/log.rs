//! Problems in Godot's output.

use std::collections::BTreeMap;

use godot::global::{print, push_error, push_warning};
use godot::prelude::*;
use parking_lot::Mutex;
use tdm_core::report::{Kind, Problem, Report, Severity};

/// More lines than this would bury the rest of the log; the report keeps them all.
const LINES_PER_MAP: usize = 20;

/// By map, the problems of an import that saved a draft.
static OF_DRAFTS: Mutex<BTreeMap<String, Vec<Problem>>> = Mutex::new(BTreeMap::new());

/// The import that follows a draft does not repeat what that said.
pub fn import(path: &str, report: &Report) {
    let said = match report.has(Kind::LightPending) {
        true => OF_DRAFTS.lock().insert(path.into(), report.problems().to_vec()).and(None),
        false => OF_DRAFTS.lock().remove(path),
    };
    let is_news =
        |problem: &&Problem| problem.kind != Kind::LightPending && !said.iter().flatten().any(|it| it == *problem);
    lines(report.problems().iter().filter(is_news).collect());
}

pub fn problems(report: &Report) {
    lines(report.problems().iter().collect());
}

fn lines(mut problems: Vec<&Problem>) {
    problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
    for problem in problems.iter().take(LINES_PER_MAP) {
        line(problem.severity, &problem.to_string());
    }
    if let Some(next) = problems.get(LINES_PER_MAP) {
        line(next.severity, &format!("{} more problems are in the map's report.", problems.len() - LINES_PER_MAP));
    }
}

fn line(severity: Severity, text: &str) {
    let write = match severity {
        Severity::Note => print,
        Severity::Warning => push_warning,
        Severity::Error => push_error,
    };
    write(&[text.to_variant()]);
}
