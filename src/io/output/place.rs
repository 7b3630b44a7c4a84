//! Which file a name stands for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use same_file::Handle;

use crate::text::escape_path;

/// As in Linux.
const MAX_LINKS: usize = 40;

/// A file that is read or written, or the standard stream for that.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Endpoint<'a> {
    Stdin,
    Stdout,
    Path(&'a Path),
}

impl Endpoint<'_> {
    pub fn name(self) -> String {
        match self {
            Self::Stdin => "<stdin>".to_owned(),
            Self::Stdout => "<stdout>".to_owned(),
            Self::Path(path) => escape_path(path),
        }
    }

    fn regular_file(self) -> Option<Handle> {
        let handle = match self {
            Self::Stdin => Handle::stdin(),
            Self::Stdout => Handle::stdout(),
            // Opening a FIFO would block.
            Self::Path(path) => path.is_file().then(|| Handle::from_path(path))?,
        };
        handle
            .ok()
            .filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
    }

    /// Whether both are one regular file, or would be once written.
    pub fn is_same_file(self, other: Self) -> bool {
        let future = |path: &Path| {
            let target = follow_links(path).ok().filter(|target| !target.exists())?;
            Some(folder_of(&target).canonicalize().ok()?.join(target.file_name()?))
        };
        match (self.regular_file(), self, other) {
            (Some(file), ..) => Some(file) == other.regular_file(),
            (None, Self::Path(a), Self::Path(b)) => future(a).is_some_and(|a| Some(a) == future(b)),
            _ => false,
        }
    }
}

/// Where a chain of symlinks leads, even if nothing is there yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
