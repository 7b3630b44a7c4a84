//! The list of temporary files and folders, so that whoever handles a signal can remove them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

/// A temporary name is this prefix, and then [`RANDOM_LEN`] random letters and digits.
const PREFIX: &str = ".fieldsweep-";
const RANDOM_LEN: usize = 6;

/// Every [`Temporary`] that exists. The handler of a signal needs this lock, so holding it also
/// keeps the process from being ended that way.
static TEMPORARY_PATHS: LazyLock<Mutex<HashSet<PathBuf>>> = LazyLock::new(Mutex::default);

fn lock_paths() -> MutexGuard<'static, HashSet<PathBuf>> {
    TEMPORARY_PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes a file or a folder. Failures are ignored, since the usual cause is that it has gone
/// already.
fn remove(path: &Path) {
    if fs::remove_file(path).is_err() {
        let _ = fs::remove_dir_all(path);
    }
}

/// A file or folder that is removed when this is dropped, or by [`remove_all_and`].
#[derive(Debug)]
pub(crate) struct Temporary(PathBuf);

impl Temporary {
    /// Calls `create` with a new name in `folder`, and also returns what it returns. `create` must
    /// fail if something has that name.
    pub fn create<T>(
        folder: &Path,
        create: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        // The lock keeps a signal from coming between the creation and the listing.
        let mut listed = lock_paths();
        let (value, path) = create_hidden(folder, create)?;
        listed.insert(path.clone());
        Ok((value, Self(path)))
    }

    /// A new folder within `parent`, which only its owner can enter.
    pub fn folder(parent: &Path) -> io::Result<Self> {
        let builder = &mut fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        let ((), folder) = Self::create(parent, |path| builder.create(path))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        remove(&self.0);
        lock_paths().remove(&self.0);
    }
}

/// Like [`Temporary::create`], for use within [`uninterrupted`]. The path is not listed, so the
/// caller must remove it.
pub(super) fn create_hidden<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, PathBuf)> {
    let made = tempfile::Builder::new()
        .prefix(PREFIX)
        .rand_bytes(RANDOM_LEN)
        .disable_cleanup(true)
        .make_in(folder, create)?;
    let (value, path) = made.into_parts();
    Ok((value, path.to_path_buf()))
}

/// Removes the temporary files that a process which was killed has left in `folder`. The caller
/// must know that no other process is writing there.
pub(crate) fn remove_leftovers_in(folder: &Path) {
    let Ok(entries) = folder.read_dir() else { return };
    for entry in entries.flatten() {
        if is_temporary_name(&entry.file_name()) {
            // A file that cannot be removed only takes up space.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary_name(name: &OsStr) -> bool {
    let Some(random) = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes()) else {
        return false;
    };
    random.len() == RANDOM_LEN && random.iter().all(u8::is_ascii_alphanumeric)
}

/// Runs steps that a signal must not separate, such as the renames that put results in place.
/// They must not create or drop a [`Temporary`].
pub(crate) fn uninterrupted<T>(steps: impl FnOnce() -> T) -> T {
    let _lock = lock_paths();
    steps()
}

/// Removes every temporary path, and then calls `end`, which should end the process. Until it
/// returns, nothing new is created or put in place.
pub(crate) fn remove_all_and(end: impl FnOnce()) {
    let listed = lock_paths();
    for path in listed.iter() {
        remove(path);
    }
    end();
}
