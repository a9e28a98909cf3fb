//! Replacing files, and waiting for those that another program has open, which on Windows keeps everyone else out.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use crate::threads;

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const PAUSE: Duration = Duration::from_millis(10);

/// Replaces `file` in one step, so that a reader never sees half of it.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new().make_in(file.parent().unwrap_or(Path::new(".")), create)?;
    temporary.write_all(bytes)?;
    replace(file, temporary.into_temp_path())
}

/// The same, and leaves it to a worker to free the old file's space, which takes as long as writing the new one.
pub(crate) fn write_promptly(file: &Path, bytes: &[u8]) -> io::Result<()> {
    // Some file systems of Windows replace no file that is open.
    let old = cfg!(unix).then(|| fs::File::open(file));
    write_atomically(file, bytes).inspect(|()| threads::discard(old))
}

/// Gives a temporary file the name of `file`. It waits up to a second for a game or a virus scanner to close either.
pub fn replace(file: &Path, mut temporary: tempfile::TempPath) -> io::Result<()> {
    // On Windows, tempfile's own `persist` takes no path of more than 260 characters, and replaces no open file.
    retry(100, &[ACCESS_DENIED, SHARING_VIOLATION], || fs::rename(&temporary, file))?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// Reads a file, and waits a moment for a map editor that is still writing it.
pub(super) fn read(file: &Path) -> io::Result<Vec<u8>> {
    retry(20, &[SHARING_VIOLATION], || fs::read(file))
}

/// Repeats `attempt` while it fails with one of these error codes of Windows.
fn retry<T>(pauses: u32, codes: &[i32], attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..pauses {
        match attempt() {
            Err(error) if cfg!(windows) && error.raw_os_error().is_some_and(|code| codes.contains(&code)) => {
                thread::sleep(PAUSE)
            }
            outcome => return outcome,
        }
    }
    attempt()
}
