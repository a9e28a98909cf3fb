//! A Godot that stays open and takes one time whenever it is asked, so that several can take turns.

use std::io::{BufRead, BufReader, PipeReader, Write};
use std::process::{Child, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use xtask::godot;
use xtask::project::Project;

/// Its script waits for a line of input before each run, and then prints `timed` and the result.
pub struct Contender {
    godot: Child,
    output: BufReader<PipeReader>,
}

impl Contender {
    pub fn start(project: &Project, options: &[&str], arguments: &[&str]) -> Result<Self> {
        let (output, writer) = std::io::pipe()?;
        let mut command = project.at_home(godot::command(&project.path(""))?)?;
        command.arg("--headless").args(options).arg("--").args(arguments);
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        Ok(Self { godot: command.spawn()?, output: BufReader::new(output) })
    }

    pub fn turn<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.godot.stdin.as_mut().context("it has ended")?.write_all(b"go\n")?;
        let mut log = String::new();
        for line in (&mut self.output).lines() {
            let line = line?;
            if let Some(timed) = line.strip_prefix("timed ") {
                return Ok(serde_json::from_str(timed)?);
            }
            log = log + &line + "\n";
            // After a script error GDScript carries on with the work half done.
            ensure!(!line.starts_with("SCRIPT ERROR:"), log);
        }
        bail!("{log}Godot quit in the middle of a run")
    }
}

impl Drop for Contender {
    fn drop(&mut self) {
        _ = self.godot.kill();
        _ = self.godot.wait();
    }
}
