//! The files that tell TrenchDot and TrenchBroom about a project's classes and textures.

mod offered;
mod trenchbroom;
mod trenchdot;

use std::hash::{Hash, Hasher};
use std::{fs, io};

use crate::definitions::Definition;
use crate::host::{Folder, Host, paths, write_atomically};
use crate::options::Options;
use crate::report::{Kind, Place, Problem, Report};
use crate::text;

/// TrenchDot's game configuration.
pub const TRENCHDOT: &str = "res://trenchdot_game.json";
/// TrenchBroom's.
pub const TRENCHBROOM_CONFIG: &str = "res://trenchbroom_game/GameConfig.cfg";
/// The entity classes that TrenchBroom's refers to.
pub const TRENCHBROOM_FGD: &str = "res://trenchbroom_game/entities.fgd";

/// Only a file that holds these words is ever replaced.
const MARKER: &str = "Written by TDM Importer";
const ADVICE: &str = "which keeps it current. To edit it by hand, delete this line.";

type Writer = fn(&Game, &mut Report) -> String;

const FILES: [(&str, Writer); 3] =
    [(TRENCHDOT, trenchdot::config), (TRENCHBROOM_CONFIG, trenchbroom::config), (TRENCHBROOM_FGD, trenchbroom::fgd)];

/// Which of the files to write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// All. One that is not ours is left alone and reported.
    All,
    /// Those that we wrote before.
    Ours,
}

/// What editors are told.
pub struct Game {
    name: String,
    units_per_meter: f64,
    texture_folder: String,
    material_folder: String,
    classes: Vec<Definition>,
}

impl Game {
    /// The game called `name`, whose classes get the keys and inputs that every entity has.
    pub fn new(name: &str, classes: Vec<Definition>, options: &Options, host: &dyn Host) -> Self {
        let folder = |setting: &str| paths::resolve(host, paths::ROOT, setting).unwrap_or_else(|| setting.into());
        Self {
            name: if name.trim().is_empty() { "Godot".into() } else { name.replace(char::is_control, " ") },
            units_per_meter: options.units_per_meter,
            texture_folder: folder(&options.texture_folder),
            material_folder: folder(options.folder_of_materials()),
            classes: classes.into_iter().map(offered::complete).collect(),
        }
    }

    /// Brings the files up to date, and returns the paths of those that changed.
    pub fn write(&self, project: &Folder, scope: Scope, report: &mut Report) -> Vec<&'static str> {
        let mut changed = Vec::new();
        for (path, writer) in FILES {
            let problem = |kind, cause: String| Problem::new(kind, path, Place::File, cause);
            let old = match (existing(project, path), scope) {
                (Existing::Ours(old), _) => old,
                (_, Scope::Ours) => continue,
                (Existing::Nothing, _) => String::new(),
                (Existing::Foreign, _) => {
                    report.add(problem(Kind::NotOurs, format!("it does not say \"{MARKER}\", so it is left as it is")));
                    continue;
                }
            };
            let new = writer(self, report);
            if new != old {
                match save(project, path, &new) {
                    Ok(()) => changed.push(path),
                    Err(error) => report.add(problem(Kind::Unwritable, format!("it cannot be written: {error}"))),
                }
            }
        }
        changed
    }
}

enum Existing {
    Nothing,
    Foreign,
    /// With its line ends as we write them, whatever version control made of them.
    Ours(String),
}

fn existing(project: &Folder, path: &str) -> Existing {
    match project.read(path).map(|bytes| text::decode(&bytes).replace("\r\n", "\n")) {
        Ok(content) if content.contains(MARKER) => Existing::Ours(content),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Existing::Nothing,
        _ => Existing::Foreign,
    }
}

fn save(project: &Folder, path: &str, content: &str) -> io::Result<()> {
    let folder = project.locate(paths::folder_of(path));
    // A folder that was there already may hold the user's assets, which Godot must go on seeing.
    if !folder.exists() {
        fs::create_dir(&folder)?;
        fs::write(folder.join(".gdignore"), "")?;
    }
    write_atomically(&project.locate(path), content.as_bytes())
}

/// A number that changes when the files may need writing, found without loading a script. None if none is ours.
///
/// Scripts and FGDs count wherever they are, because one in the entity folder can extend or include any other.
pub fn stamp(project: &Folder, entity_folder: &str) -> Option<u64> {
    let ours =
        FILES.map(|(path, _)| if let Existing::Ours(content) = existing(project, path) { Some(content) } else { None });
    ours.iter().flatten().next()?;
    let mut hasher = std::hash::DefaultHasher::new();
    ours.hash(&mut hasher);
    let entities = paths::resolve(project, paths::ROOT, entity_folder).map(|folder| project.locate(&folder));
    let walk = walkdir::WalkDir::new(project.locate(paths::ROOT)).follow_links(true).into_iter();
    let visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in walk.filter_entry(visible).flatten() {
        let is_code = paths::has_extension(&entry.file_name().to_string_lossy(), &["gd", "cs", "fgd"]);
        if is_code || entities.as_ref().is_some_and(|folder| entry.path().starts_with(folder)) {
            let version = entry.metadata().ok().map(|file| (file.len(), file.modified().ok()));
            (entry.path(), version).hash(&mut hasher);
        }
    }
    Some(hasher.finish())
}
