//! A project at each limit, and one just past it.

mod assets;
mod maps;
mod models;
mod running;
mod worlds;

use std::path::Path;
use std::{fs, io};

/// The files of a project. The first is the map or model, and a path that ends in `/` is a folder.
pub type Files = Vec<(String, Vec<u8>)>;

/// One limit.
#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    /// A part of the message past it.
    pub refusal: &'static str,
    /// Given 0 it is at the limit, and given 1 past it.
    pub files: fn(usize) -> Files,
    pub way: Way,
    /// Nothing is said past it. So the last thing that fits has a fault, and `refusal` is a part of that message.
    pub is_silent: bool,
    /// It shows only once the work is done, or what fits is still built. So passing it costs as much as reaching it.
    pub is_partial: bool,
    /// The arguments of `files` for which a build is quick enough for the tests.
    pub tested: &'static [usize],
}

/// What reads the project.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// `tdm check`.
    Check,
    /// A build that has the meshes of `models/rock.tscn`, as one in Godot does.
    Import,
    /// The loader of a running game.
    Load,
    /// The live link. Each `.jsonl` file is sent over a connection of its own, with the project's folder for `$ROOT`.
    Link,
}

/// Every case.
pub fn cases() -> impl Iterator<Item = &'static Case> {
    [maps::CASES, assets::CASES, models::CASES, worlds::CASES, running::CASES].into_iter().flatten()
}

const fn case(name: &'static str, refusal: &'static str, files: fn(usize) -> Files) -> Case {
    Case { name, refusal, files, way: Way::Check, is_silent: false, is_partial: false, tested: &[] }
}

impl Case {
    const fn through(self, way: Way) -> Self {
        Self { way, ..self }
    }

    const fn silent(self) -> Self {
        Self { is_silent: true, ..self }
    }

    const fn partial(self) -> Self {
        Self { is_partial: true, ..self }
    }

    const fn quick(self) -> Self {
        Self { tested: &[0, 1], ..self }
    }

    const fn quick_to_refuse(self) -> Self {
        Self { tested: &[1], ..self }
    }

    /// Writes the project into `folder`, and returns the name of its first file.
    pub fn write(&self, past: usize, folder: &Path) -> io::Result<String> {
        let files = (self.files)(past);
        for (path, content) in &files {
            let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
            fs::create_dir_all(folder.join(parent))?;
            if !name.is_empty() {
                fs::write(folder.join(path), content)?;
            }
        }
        Ok(files[0].0.clone())
    }

    /// Whether `report` is what the project should give.
    pub fn expects(&self, past: usize, report: &str) -> bool {
        report.contains(self.refusal) == ((past == 1) != self.is_silent)
    }
}

fn project<const N: usize>(files: [(&str, Vec<u8>); N]) -> Files {
    files.map(|(path, content)| (path.into(), content)).into()
}

/// `content`, with spaces after it up to `length` bytes.
fn padded(content: impl Into<Vec<u8>>, length: usize) -> Vec<u8> {
    let mut bytes = content.into();
    assert!(bytes.len() <= length);
    bytes.resize(length, b' ');
    bytes
}
