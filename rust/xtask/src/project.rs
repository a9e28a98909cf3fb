//! A throwaway Godot project that holds the addon.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::addon::{self, Profile};
use crate::files;
use crate::godot::{self, Display, Log};

/// A project in a temporary folder, which is deleted with it. Paths are relative to `res://`.
pub struct Project(TempDir);

impl Project {
    /// A project with the addon and nothing else, which Godot has never opened.
    pub fn new(profile: Profile) -> Result<Self> {
        let project = Self::empty()?;
        addon::install(profile, &project.path(""))?;
        Ok(project)
    }

    /// The same without the addon.
    pub fn empty() -> Result<Self> {
        // The space catches code that mishandles paths with one.
        let project = Self(TempDir::with_prefix("tdm project ")?);
        project.write("project.godot", "config_version=5\n")?;
        Ok(project)
    }

    /// Where a file of the project is on disk.
    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("project").join(path)
    }

    /// Leaves the project on disk, for someone to look at.
    pub fn keep(&mut self) {
        self.0.disable_cleanup(true);
    }

    /// Writes a file.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        files::write(&self.path(path), content)
    }

    /// Copies in a file or a folder. `from` is absolute, or relative to the checkout.
    pub fn copy(&self, from: impl AsRef<Path>, to: &str) -> Result<()> {
        files::copy(&files::repository().join(from), &self.path(to))
    }

    /// Writes a PNG of one colour.
    pub fn png(&self, path: &str, [width, height]: [u32; 2], rgba: [u8; 4]) -> Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(&rgba.repeat((width * height) as usize))?;
        self.write(path, bytes)
    }

    /// Sets a project setting. The value is in Godot's own syntax, so text needs its quotes.
    pub fn setting(&self, name: &str, value: &str) -> Result<()> {
        let (section, key) = name.split_once('/').context("a setting's name starts with its section")?;
        let settings = fs::read_to_string(self.path("project.godot"))?;
        self.write("project.godot", format!("{settings}\n[{section}]\n{key}={value}\n"))
    }

    /// Sets the import options of a map, each as `name=value` in Godot's own syntax.
    pub fn import_options(&self, map: &str, options: &[&str]) -> Result<()> {
        // Without a type and a path, Godot would not put the map after its textures and models.
        let head = "[remap]\nimporter=\"tdm.scene\"\ntype=\"PackedScene\"\npath=\"res://none.scn\"\n\n[params]";
        self.write(&format!("{map}.import"), format!("{head}\n{}\n", options.join("\n")))
    }

    /// Imports everything that is new or has changed.
    pub fn import(&self) -> Result<Log> {
        self.capture(godot::import_command(&self.path(""))?, Display::Headless, &[])
    }

    /// Runs Godot on the project, with `options` for the engine and `arguments` for scripts.
    pub fn godot(&self, display: Display, options: &[&str], arguments: &[&str]) -> Result<Log> {
        let mut command = godot::command(&self.path(""))?;
        command.args(options);
        self.capture(command, display, arguments)
    }

    /// Runs Godot or an exported game [`at_home`](Self::at_home).
    pub fn capture(&self, command: Command, display: Display, arguments: &[&str]) -> Result<Log> {
        Log::capture(self.at_home(command)?, display, arguments)
    }

    /// Runs headless Godot in the project's folder as a user would type it. It must exit with `code`.
    pub fn command_line(&self, words: &[impl AsRef<str>], code: i32) -> Result<Log> {
        let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
        let mut parts = words.splitn(2, |word| *word == "--");
        let mut command = Command::new(godot::editor()?);
        command.current_dir(self.path("")).args(parts.next().unwrap_or_default());
        Log::capture_ending(self.at_home(command)?, Display::Headless, parts.next().unwrap_or_default(), code)
    }

    /// The command with editor settings and a `user://` that belong to this project alone.
    pub fn at_home(&self, mut command: Command) -> Result<Command> {
        let home = self.0.path().join("home");
        fs::create_dir_all(&home)?;
        command.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA"].map(|name| (name, &home)));
        Ok(command)
    }
}
