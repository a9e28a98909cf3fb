//! An unattended run of Godot, and what it printed.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

use super::Display;
use crate::files;

/// Only there to end a hang: far more than any run takes on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(600);
/// Complaints about the machine, not the project: its virtual screen, and threads that fall behind when it is busy.
const HARMLESS: [&str; 2] = ["Could not set V-Sync mode", "Jolt Physics job system"];

/// Everything that one run printed, in order.
#[derive(Debug)]
#[must_use = "call `expect` to check what Godot complained of"]
pub struct Log(String);

impl Log {
    /// Runs Godot to its end, with `arguments` for its scripts. A crash, a hang or a failing exit code is an error.
    pub fn capture(command: Command, display: Display, arguments: &[&str]) -> Result<Self> {
        Self::capture_ending(command, display, arguments, 0)
    }

    /// The same for a run that must end with the exit code `code`.
    pub fn capture_ending(mut command: Command, display: Display, arguments: &[&str], code: i32) -> Result<Self> {
        // Every export goes through one temporary file of a fixed name.
        let is_export = command.get_args().any(|argument| argument.as_encoded_bytes().starts_with(b"--export-"));
        let _turn = is_export.then(|| files::locked_cache("tdm-importer-export")).transpose()?;
        let _screen = display.attach(&mut command)?;
        let (file, path) = tempfile::NamedTempFile::new()?.into_parts();
        command.arg("--").args(arguments).env("GODOT_SILENCE_ROOT_WARNING", "1");
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
        let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
        let status = child.wait_timeout(TIMEOUT)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        let log = Self(String::from_utf8_lossy(&fs::read(path)?).into_owned());
        match status {
            Some(status) if status.code() == Some(code) => Ok(log),
            Some(status) => bail!("{log}\n{command:?} should exit with {code}, but ended with {status}"),
            None => bail!("{log}\n{command:?} was stopped after {TIMEOUT:?}"),
        }
    }

    /// The rest of each line that starts with `prefix`.
    pub fn lines_after<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.lines().filter_map(move |line| line.strip_prefix(prefix))
    }

    /// The lines that report an error, a warning, a leak or a panic.
    pub fn complaints(&self) -> impl Iterator<Item = &str> {
        let mentions = |line: &str, phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
        self.0.lines().filter(move |line| {
            mentions(line, &["ERROR:", "WARNING:", "leaked", "panicked"]) && !mentions(line, &HARMLESS)
        })
    }

    /// The log without the lines that match a pattern, for complaints that are beside the point of a test.
    pub fn without(&self, pattern: &str) -> Self {
        Self(self.0.split_inclusive('\n').filter(|line| !matches(line, pattern)).collect())
    }

    /// Fails unless the complaints are exactly the expected ones: one line for each pattern, in any order.
    /// A pattern is a part of its line, in which `*` stands for any text.
    pub fn expect(&self, patterns: &[&str]) -> Result<()> {
        let mut unexpected: Vec<&str> = self.complaints().collect();
        for pattern in patterns {
            let found = unexpected.iter().position(|line| matches(line, pattern));
            unexpected.remove(found.with_context(|| format!("{self}\nGodot did not complain of `{pattern}`"))?);
        }
        ensure!(unexpected.is_empty(), "{self}\nGodot complained:\n{}", unexpected.join("\n"));
        Ok(())
    }
}

fn matches(line: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[test]
fn each_complaint_needs_a_pattern_of_its_own() {
    let log = Log("Godot Engine\nWARNING: a.tdm: no wall\n  at: here\nWARNING: b.tdm: no wall\n".to_owned());
    assert!(log.expect(&["b.tdm*wall", "a.tdm"]).is_ok());
    assert!(log.expect(&["no wall"]).is_err());
    assert!(log.expect(&["a.tdm", "wall*b.tdm"]).is_err());
    assert!(log.expect(&["a.tdm", "b.tdm", "b.tdm"]).is_err());
}
