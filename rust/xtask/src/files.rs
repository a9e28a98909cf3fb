//! The folders that the tasks use, and copying between them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// The root of the checkout.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lives in rust/xtask").to_owned()
}

/// A folder below `target/` for things that people look at, made if need be.
pub fn output(name: &str) -> Result<PathBuf> {
    let folder = repository().join("target").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A folder in the user's cache, and a lock that keeps other processes from filling it at the same time.
pub fn locked_cache(name: &str) -> Result<(PathBuf, File)> {
    let folder = dirs::cache_dir().context("this user has no cache folder")?.join(name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    Ok((folder, lock))
}

/// Writes a file and the folders that lead to it.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file needs a folder")?)?;
    fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
}

/// Fails unless a generated file of the checkout holds `content`. With `TDM_UPDATE=1` it is written instead.
pub fn keep_current(path: &Path, content: &str) -> Result<()> {
    let file = repository().join(path);
    if fs::read_to_string(&file).is_ok_and(|text| text == content) {
        return Ok(());
    }
    let may_update = std::env::var("TDM_UPDATE").is_ok_and(|on| on == "1");
    ensure!(may_update, "{} is missing or out of date: run this again with TDM_UPDATE=1", path.display());
    write(&file, content)
}

/// Every file at or below `root`, in order, without the folders that builds and imports fill.
pub fn sources(root: &Path) -> Result<Vec<PathBuf>> {
    const GENERATED: [&str; 5] = [".git", ".godot", "target", "addons/tdm_importer/bin", "demo_project/addons"];
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| !GENERATED.iter().any(|folder| entry.path().ends_with(folder)));
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    Ok(entries.into_iter().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect())
}

/// Copies a file, or the [`sources`] in a folder. The copies are writable whatever the originals are.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    for source in sources(from)? {
        let target: PathBuf = to.components().chain(source.strip_prefix(from)?.components()).collect();
        write(&target, fs::read(&source)?)?;
    }
    Ok(())
}

/// Where the sample maps lie, if this machine has them.
pub fn corpus_root() -> PathBuf {
    repository().join("../shared/corpus")
}

/// A file or folder of the sample maps. Without it the running test counts as skipped.
pub fn corpus(name: &str) -> Option<PathBuf> {
    let path = corpus_root().join(name);
    if path.exists() { Some(path) } else { skipped(&format!("{LACKS_CORPUS} {name}")) }
}

/// How the reason for a skip starts when a sample map is absent.
pub const LACKS_CORPUS: &str = "the corpus has no";
/// The environment variable that names a file, to which each skip adds a line: the test, a tab and the reason.
pub const SKIP_LOG: &str = "TDM_SKIP_LOG";

/// Says that the running test is skipped, and why.
pub fn skipped<T>(reason: &str) -> Option<T> {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Unlike `eprintln!`, this is not swallowed when the test passes.
    writeln!(std::io::stderr(), "skipped in {test}: {reason}").ok();
    if let Some(log) = std::env::var_os(SKIP_LOG) {
        // One write, so that the lines of tests that run together do not mix.
        let line = format!("{test}\t{reason}\n");
        let written = File::options().append(true).open(log).and_then(|mut log| log.write_all(line.as_bytes()));
        written.expect("a skip must not go uncounted");
    }
    None
}
