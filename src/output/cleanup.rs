//! The list of temporary files and folders, so that whoever handles a signal can remove them.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// A temporary name is this, and then random letters and digits.
const PREFIX: &str = ".fieldsweep-";
const RANDOM_LEN: usize = 6;

static PATHS: LazyLock<Mutex<HashSet<PathBuf>>> = LazyLock::new(Mutex::default);

fn paths() -> MutexGuard<'static, HashSet<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Failures are ignored, since what cannot be removed has usually gone already.
fn remove(path: &Path) {
    let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
}

/// A file or folder that is removed when this is dropped, or by [`remove_all_and`].
#[derive(Debug)]
pub(crate) struct Temporary(PathBuf);

impl Temporary {
    /// Calls `create` with a new name in `folder`. It must fail if something has that name.
    pub fn create<T>(
        folder: &Path,
        create: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        // The lock keeps a signal from coming between the creation and the listing.
        let mut listed = paths();
        let (value, path) = create_hidden(folder, create)?;
        listed.insert(path.clone());
        Ok((value, Self(path)))
    }

    /// A new folder within `parent`, which only its owner can enter.
    pub fn folder(parent: &Path) -> io::Result<Self> {
        let builder = &mut std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        Self::create(parent, |path| builder.create(path)).map(|((), folder)| folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        remove(&self.0);
        paths().remove(&self.0);
    }
}

/// As [`Temporary::create`], for use within [`uninterrupted`]. The caller removes what it made.
pub(crate) fn create_hidden<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, PathBuf)> {
    let made = tempfile::Builder::new()
        .prefix(PREFIX)
        .rand_bytes(RANDOM_LEN)
        .disable_cleanup(true)
        .make_in(folder, create);
    made.map(|made| made.into_parts()).map(|(value, path)| (value, path.to_path_buf()))
}

/// Removes the temporary files that a process which was killed has left in `folder`. The caller must
/// know that no other process is writing there.
pub(crate) fn remove_leftovers_in(folder: &Path) {
    let is_random = |rest: &str| {
        rest.len() == RANDOM_LEN && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().and_then(|name| name.strip_prefix(PREFIX)).is_some_and(is_random) {
            // One that cannot be removed only takes up space.
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Runs steps that a signal must not separate, such as the renames that put results in place.
/// They must not create or drop a [`Temporary`].
pub(crate) fn uninterrupted<T>(steps: impl FnOnce() -> T) -> T {
    let _held = paths();
    steps()
}

/// Removes every temporary path. `end` should end the process: until it returns, nothing new is
/// created or put in place.
pub(crate) fn remove_all_and(end: impl FnOnce()) {
    let listed = paths();
    listed.iter().for_each(|path| remove(path));
    end();
}
