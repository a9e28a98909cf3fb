//! A report as a check prints and judges it.

use super::{Report, Severity};

impl Report {
    /// Whether there is no error, and if `strict` no warning either.
    pub fn passes(&self, strict: bool) -> bool {
        let failing = if strict { Severity::Warning } else { Severity::Error };
        self.problems.iter().all(|problem| problem.severity < failing)
    }

    /// A line for each problem, and one that sums them up for the map called `name`.
    pub fn listing(&self, name: &str) -> String {
        let lines = self.problems.iter().map(|problem| format!("{}: {problem}\n", word(problem.severity)));
        let count = |severity| match self.problems.iter().filter(|problem| problem.severity == severity).count() {
            1 => format!("1 {}", word(severity)),
            count => format!("{count} {}s", word(severity)),
        };
        let reading =
            self.reading.iter().map(|it| format!("note: {name}: read as {}, because {}.\n", it.dialect, it.reason));
        reading
            .chain(lines)
            .chain([format!("{name}: {}, {}\n", count(Severity::Error), count(Severity::Warning))])
            .collect()
    }
}

fn word(severity: Severity) -> &'static str {
    match severity {
        Severity::Note => "note",
        Severity::Warning => "warning",
        Severity::Error => "error",
    }
}
