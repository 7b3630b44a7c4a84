//! Which file a name stands for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use file_id::FileId;
use same_file::Handle;

use crate::model::error::Error;
use crate::model::text::escape_path;
use crate::os;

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

    /// Opens the file, or else standard input.
    pub fn open_to_read(self) -> Result<fs::File, Error> {
        let file = match self {
            Self::Path(path) => fs::File::open(path),
            Self::Stdin | Self::Stdout => os::duplicate(io::stdin()),
        };
        file.map_err(|cause| Error::io("open", cause).in_file(&*self.name()))
    }

    fn regular_file(self) -> Option<Handle> {
        let handle = match self {
            Self::Stdin => Handle::stdin(),
            Self::Stdout => Handle::stdout(),
            // Opening a FIFO would block.
            Self::Path(path) => path.is_file().then(|| Handle::from_path(path))?,
        };
        handle.ok().filter(|handle| matches!(os::regular_len(handle.as_file()), Ok(Some(_))))
    }

    /// Whether both are one regular file, or would be once written.
    pub fn is_same_file(self, other: Self) -> bool {
        match (self, other) {
            (Self::Path(a), Self::Path(b)) => {
                Identity::of(a).is_some_and(|a| Some(a) == Identity::of(b))
            }
            _ => self.regular_file().is_some_and(|file| Some(file) == other.regular_file()),
        }
    }
}

/// What tells a regular file from every other, however its path is spelled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Existing(FileId),
    /// Nothing is there yet. This is the path without links or `..`.
    Future(PathBuf),
}

impl Identity {
    /// `None` for what is not a regular file, and for a path in a folder that does not exist.
    pub fn of(path: &Path) -> Option<Self> {
        match path.metadata() {
            _ if os::is_device_name(path) => None,
            #[cfg(unix)]
            Ok(metadata) if metadata.is_file() => {
                use std::os::unix::fs::MetadataExt;
                Some(Self::Existing(FileId::new_inode(metadata.dev(), metadata.ino())))
            }
            #[cfg(not(unix))]
            Ok(metadata) if metadata.is_file() => {
                file_id::get_file_id(path).ok().map(Self::Existing)
            }
            Ok(_) => None,
            Err(_) => {
                let target = follow_links(path).ok()?;
                Some(Self::Future(
                    folder_of(&target).canonicalize().ok()?.join(target.file_name()?),
                ))
            }
        }
    }
}

/// The number of the open file descriptor that `path` stands for, as `/dev/stderr` does for 2.
pub(super) fn descriptor_named(path: &Path) -> Option<u32> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path).canonicalize().ok()?;
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return path.file_name()?.to_str()?.parse().ok();
        }
        path = folder.join(fs::read_link(&path).ok()?);
    }
    None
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

/// Makes `folder` and all above it that are missing.
pub(crate) fn make_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|cause| Error::io("make the folder", cause).in_file(&*escape_path(folder)))
}
