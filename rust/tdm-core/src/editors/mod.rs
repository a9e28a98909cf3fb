//! The files that tell TrenchDot and TrenchBroom about a project's classes and textures.

pub mod materials;
mod offered;
mod trenchbroom;
mod trenchdot;

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::{fs, io};

use crate::definitions::Definition;
use crate::host::{Folder, Host, paths, write_atomically};
use crate::options::Options;
use crate::report::{Kind, Place, Problem, Report};
use crate::text;

pub use trenchbroom::models::copy_of as model_copy_of;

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
    /// The copies of their scenes that exist for TrenchBroom to show.
    copies: Vec<String>,
}

impl Game {
    /// The game called `name`, whose classes get the keys and inputs that every entity has.
    pub fn new(name: &str, classes: Vec<Definition>, options: &Options, host: &dyn Host) -> Self {
        let folder = |setting: &str| paths::resolve(host, paths::ROOT, setting).unwrap_or_else(|| setting.into());
        let copies = classes.iter().filter_map(|class| model_copy_of(class.scene.as_deref()?));
        Self {
            copies: copies.filter(|copy| paths::find_ignoring_case(host, copy).is_some()).collect(),
            name: if name.trim().is_empty() { "Godot".into() } else { name.replace(char::is_control, " ") },
            units_per_meter: options.units_per_meter,
            texture_folder: folder(&options.texture_folder),
            material_folder: folder(options.folder_of_materials()),
            classes: offered::without_bases(classes).into_iter().map(offered::complete).collect(),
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
        if matches!(existing(project, TRENCHBROOM_CONFIG), Existing::Ours(_)) {
            self.write_assets(project, report);
        }
        changed
    }

    fn write_assets(&self, project: &Folder, report: &mut Report) {
        let folder = paths::child(trenchbroom::FOLDER, trenchbroom::assets::FOLDER);
        let write = |(name, content): &(String, Vec<u8>)| {
            let file = project.locate(&paths::child(&folder, name));
            // The user may repaint the images.
            if file.exists() && paths::has_extension(name, &["png"]) {
                Ok(())
            } else {
                write_if_changed(&file, content)
            }
        };
        let assets = trenchbroom::assets::all(self, project);
        if let Err(error) = make_folder(project, &folder).and_then(|()| assets.iter().try_for_each(write)) {
            report.add(Problem::new(Kind::Unwritable, &folder, Place::File, format!("it cannot be written: {error}")));
        }
    }
}

/// Whether there is a configuration of ours for TrenchBroom, or `scope` will make one.
pub fn serves_trenchbroom(project: &Folder, scope: Scope) -> bool {
    matches!((existing(project, TRENCHBROOM_FGD), scope), (Existing::Ours(_), _) | (Existing::Nothing, Scope::All))
}

/// Makes the folders that [`model_copy_of`] leads into, so that Godot does not import what is put there.
pub fn make_model_folder(project: &Folder) -> io::Result<()> {
    make_folder(project, trenchbroom::FOLDER).and_then(|()| make_folder(project, &trenchbroom::models::folder()))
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
    make_folder(project, paths::folder_of(path))?;
    write_atomically(&project.locate(path), content.as_bytes())
}

fn write_if_changed(file: &Path, content: &[u8]) -> io::Result<()> {
    if fs::read(file).is_ok_and(|old| old == content) {
        return Ok(());
    }
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_atomically(file, content)
}

fn make_folder(project: &Folder, path: &str) -> io::Result<()> {
    let folder = project.locate(path);
    // A folder that was there already may hold the user's assets, which Godot must go on seeing.
    if !folder.exists() {
        fs::create_dir(&folder)?;
        fs::write(folder.join(".gdignore"), "")?;
    }
    Ok(())
}

/// A number that changes when the files may need writing, found without loading a script. None if none is ours.
///
/// Scripts and FGDs count wherever they are, because one in the entity folder can extend or include any other.
/// So do the files that may hold a palette.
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
        let is_source =
            paths::has_extension(&entry.file_name().to_string_lossy(), &["gd", "cs", "fgd", "lmp", "wad", "tres"]);
        if is_source || entities.as_ref().is_some_and(|folder| entry.path().starts_with(folder)) {
            let version = entry.metadata().ok().map(|file| (file.len(), file.modified().ok()));
            (entry.path(), version).hash(&mut hasher);
        }
    }
    Some(hasher.finish())
}
