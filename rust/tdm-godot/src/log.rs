//! Problems in Godot's output.

use godot::global::{print, push_error, push_warning};
use godot::prelude::*;
use tdm_core::report::{Report, Severity};

/// More lines than this would bury the rest of the log; the report keeps them all.
const LINES_PER_MAP: usize = 20;

pub fn problems(report: &Report) {
    let mut problems: Vec<_> = report.problems().iter().collect();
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
