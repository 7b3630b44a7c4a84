//! Which file a name stands for, through links, descriptors and the standard streams.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use file_id::FileId;
use same_file::Handle;

use crate::model::error::Error;
use crate::model::text::escape_path;
use crate::os;

/// Maximum length of a chain of symbolic links, which is that of Linux.
const MAX_LINKS: usize = 40;

/// A file that is read or written, or a standard stream in its place.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Endpoint<'a> {
    Stdin,
    Stdout,
    Path(&'a Path),
}

impl Endpoint<'_> {
    /// The name for messages, escaped.
    pub fn name(self) -> String {
        match self {
            Self::Stdin => "<stdin>".to_owned(),
            Self::Stdout => "<stdout>".to_owned(),
            Self::Path(path) => escape_path(path),
        }
    }

    /// Opens the file at the path. Either stream opens standard input.
    pub fn open_to_read(self) -> Result<fs::File, Error> {
        let file = match self {
            Self::Path(path) => fs::File::open(path),
            Self::Stdin | Self::Stdout => os::duplicate(io::stdin()),
        };
        file.map_err(|cause| Error::io("open", cause).in_file(&*self.name()))
    }

    /// Whether both are one regular file, or would be once written.
    pub fn is_same_file(self, other: Self) -> bool {
        if let (Self::Path(path), Self::Path(other_path)) = (self, other) {
            let Some(identity) = Identity::of(path) else { return false };
            return Identity::of(other_path) == Some(identity);
        }
        let Some(handle) = self.regular_file_handle() else { return false };
        other.regular_file_handle() == Some(handle)
    }

    /// Whether this is a regular file that can be opened, and not a pipe or a terminal.
    pub(super) fn is_regular_file(self) -> bool {
        self.regular_file_handle().is_some()
    }

    /// A handle to compare with others, if this is a regular file that can be opened.
    fn regular_file_handle(self) -> Option<Handle> {
        let handle = match self {
            Self::Stdin => Handle::stdin().ok()?,
            Self::Stdout => Handle::stdout().ok()?,
            Self::Path(path) if path.is_file() => Handle::from_path(path).ok()?,
            // Opening a FIFO would block.
            Self::Path(_) => return None,
        };
        match os::regular_len(handle.as_file()) {
            Ok(Some(_)) => Some(handle),
            Ok(None) | Err(_) => None,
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
    /// Returns `None` for what is not a regular file, and for a path whose folder does not exist.
    pub fn of(path: &Path) -> Option<Self> {
        if os::is_device_name(path) {
            return None;
        }
        match path.metadata() {
            Ok(metadata) if metadata.is_file() => id_of_file(path, &metadata).map(Self::Existing),
            Ok(_) => None,
            Err(_) => {
                let target = follow_links(path).ok()?;
                let folder = folder_of(&target).canonicalize().ok()?;
                Some(Self::Future(folder.join(target.file_name()?)))
            }
        }
    }
}

/// On Unix the metadata holds the ID, which saves a system call.
#[cfg(unix)]
fn id_of_file(_path: &Path, metadata: &fs::Metadata) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;
    Some(FileId::new_inode(metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn id_of_file(path: &Path, _metadata: &fs::Metadata) -> Option<FileId> {
    file_id::get_file_id(path).ok()
}

/// The number of the open file descriptor that `path` stands for, as `/dev/stderr` does for 2.
pub(super) fn descriptor_named(path: &Path) -> Option<u32> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path).canonicalize().ok()?;
        let is_system_folder = folder.starts_with("/proc") || folder.starts_with("/dev");
        if is_system_folder && folder.ends_with("fd") {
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

/// The folder that holds `path`. For a bare file name it is `.`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Whether `path` holds only names, with no root and no `..`. Links are not looked at.
pub(crate) fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// Makes `folder` and all above it that are missing.
pub(crate) fn make_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|cause| Error::io("make the folder", cause).in_file(&*escape_path(folder)))
}
