//! A project that is a folder on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use glam::UVec2;
use parking_lot::Mutex;
use rawzip::FileReader;

use super::{Archive, Host, ImageSource, Listings, Pattern, paths, replace, stamp, text_resource};
use crate::{limits, text};

const KEEP: &str = "importer=\"keep\"";
const SKIP: &str = "importer=\"skip\"";

/// An archive, or what is wrong with it.
type Opened = Result<Arc<Archive<FileReader>>, String>;

/// The files below one folder, which is `res://`. It lists each folder once, so make a new one for each build.
#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    listings: Listings,
    archives: Mutex<HashMap<String, Opened>>,
    paths_by_uid: OnceLock<HashMap<String, String>>,
}

impl Folder {
    /// The project whose root is `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            listings: Listings::default(),
            archives: Mutex::default(),
            paths_by_uid: OnceLock::new(),
        }
    }

    /// Where a project path is on disk.
    pub fn locate(&self, path: &str) -> PathBuf {
        self.root.join(path.strip_prefix(paths::ROOT).unwrap_or(path))
    }

    /// The file on disk that holds what is at `path`, which for the content of an archive is that archive.
    pub fn holder(&self, path: &str) -> PathBuf {
        self.locate(self.split_archive(path).map_or(path, |(archive, _)| archive))
    }

    /// A folder may be named like an archive too.
    fn split_archive<'p>(&self, path: &'p str) -> Option<(&'p str, &'p str)> {
        paths::split_archive(path).filter(|(archive, _)| self.locate(archive).is_file())
    }

    fn archive(&self, path: &str) -> Opened {
        let open = || {
            let file = fs::File::open(self.locate(path))?;
            let length = file.metadata()?.len();
            Archive::open(file.into(), length).map(Arc::new)
        };
        self.archives.lock().entry(path.into()).or_insert_with(|| open().map_err(|error| error.to_string())).clone()
    }

    /// The project path of a file on disk, if it is inside the project. The file need not exist.
    pub fn project_path(&self, file: &Path) -> Option<String> {
        below(&self.root, file).or_else(|| {
            let (known, real) = file.ancestors().find_map(|known| Some((known, known.canonicalize().ok()?)))?;
            below(&self.root.canonicalize().ok()?, &real.join(file.strip_prefix(known).ok()?))
        })
    }

    /// The same for a path that a user or another program wrote, in the letter case that the file has now.
    pub fn spelled_path(&self, file: &Path) -> Option<String> {
        self.project_path(file).map(|path| paths::spelled(&self.afresh(), path))
    }

    /// Whether there is a file of exactly this name. Windows and macOS would open it in any letter case.
    pub fn has_file(&self, path: &str) -> bool {
        self.locate(path).is_file() && (cfg!(target_os = "linux") || paths::spelled(self, path.into()) == path)
    }

    /// The same project, with no folder listed yet.
    pub fn afresh(&self) -> Self {
        Self::new(&self.root)
    }

    /// Whether Godot passes over this path: it is hidden, or below a folder that holds a `.gdignore`.
    pub fn is_ignored(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').skip(2).map(|(end, _)| &path[..end]);
        path.contains("/.") || folders.any(|folder| self.locate(folder).join(".gdignore").exists())
    }

    /// Whether the user chose Keep File or Skip File for it in the Import dock.
    pub fn is_left_alone(&self, path: &str) -> bool {
        self.import_file_has(path, &[KEEP, SKIP])
    }

    /// The files in and below `folder` that are not hidden.
    pub fn files_below(&self, folder: &str) -> impl Iterator<Item = String> {
        let visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = walkdir::WalkDir::new(self.locate(folder)).into_iter().filter_entry(visible).flatten();
        entries.filter(|entry| !entry.file_type().is_dir()).filter_map(|entry| self.project_path(entry.path()))
    }

    fn import_file_has(&self, path: &str, lines: &[&str]) -> bool {
        text::decode(&self.read(&format!("{path}.import")).unwrap_or_default())
            .lines()
            .any(|line| lines.contains(&line))
    }

    /// Godot keeps a uid in the first line of a text resource, and in the `.import` file beside an imported one.
    fn find_uids(&self) -> HashMap<String, String> {
        let uid_and_path = |file: String| {
            let bytes = self.read(&file).ok()?;
            let content = text::decode(&bytes);
            let imported = file.strip_suffix(".import");
            let sections = text_resource::sections(imported.map_or(content.lines().next()?, |_| &content)).ok()?;
            let uid = sections.iter().find_map(|section| section.heading.get("uid").or(section.body.get("uid")))?;
            Some((uid.as_text()?.to_owned(), imported.unwrap_or(&file).to_owned()))
        };
        let files = self.files_below(paths::ROOT);
        files.filter(|file| paths::has_extension(file, &["import", "tres", "tscn"])).filter_map(uid_and_path).collect()
    }
}

impl Host for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if let Some((archive, inside)) = self.split_archive(path) {
            let archive = self.archive(archive).map_err(io::Error::other)?;
            return if inside.is_empty() { Ok(Vec::new()) } else { archive.read(inside) };
        }
        let file = self.locate(path);
        let metadata = fs::metadata(&file)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > limits::FILE_BYTES {
            let cause = format!("it is larger than {} MiB", limits::FILE_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        replace::read(&file)
    }

    fn find(&self, folder: &str, pattern: &Pattern) -> Vec<String> {
        let name = |entry: fs::DirEntry| {
            let kind = entry.file_type().ok()?;
            let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
            Some(entry.file_name().into_string().ok()? + if is_folder { "/" } else { "" })
        };
        self.listings.find(folder, pattern, || match self.split_archive(&paths::child(folder, "")) {
            Some((archive, inside)) => self.archive(archive).map(|it| it.list(inside)).unwrap_or_default(),
            None => fs::read_dir(self.locate(folder)).into_iter().flatten().flatten().filter_map(name).collect(),
        })
    }

    fn image_size(&self, path: &str) -> Result<UVec2, String> {
        let size = imagesize::size(self.locate(path)).map_err(|error| error.to_string())?;
        Ok(UVec2::new(size.width as u32, size.height as u32))
    }

    fn image_source(&self, path: &str) -> Option<ImageSource> {
        let file = self.locate(path);
        let stamp = stamp(&file);
        Some(ImageSource::File(file, stamp))
    }

    fn check_loadable(&self, path: &str) -> Result<(), String> {
        if self.split_archive(path).is_some() {
            Err("it is inside an archive".into())
        } else if self.is_ignored(path) {
            Err("it is in a folder that Godot ignores".into())
        } else if self.import_file_has(path, &[KEEP, SKIP, "valid=false"]) {
            Err("Godot has not imported it".into())
        } else {
            Ok(())
        }
    }

    fn localize(&self, reference: &str) -> Option<String> {
        let reference = reference.strip_prefix("//?/").unwrap_or(reference);
        let file = Path::new(reference);
        match reference {
            _ if reference.starts_with("uid://") => {
                self.paths_by_uid.get_or_init(|| self.find_uids()).get(reference).cloned()
            }
            // Old maps name WADs on their makers' servers. Windows would wait for each, and try to log in.
            _ if reference.starts_with("//") => below(&self.root, file),
            _ => file.has_root().then(|| self.project_path(file))?,
        }
    }
}

/// The project path of `file`, going by the two paths alone.
fn below(root: &Path, file: &Path) -> Option<String> {
    paths::join(paths::ROOT, file.strip_prefix(root).ok()?.to_str()?)
}
