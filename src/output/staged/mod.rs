//! Files and folders that take their names only when they are complete.
//!
//! This file creates them, out of sight in the folder where they will stand. [`commit`] puts them
//! in place.

mod commit;

use std::fs::{self, File, Metadata};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cleanup::{self, Temporary};
use super::endpoint::{folder_of, follow_links};
use crate::os;

/// The name of a staged folder within its temporary folder.
const NEW_FOLDER: &str = "new";

/// A file or folder that will stand at a path. Dropping it leaves that path as it was.
pub(crate) struct Staged {
    /// The path as the caller gave it, for messages.
    path: PathBuf,
    /// Where the file or folder will stand, which may be where the links at `path` lead.
    target: PathBuf,
    /// Whether something was at `target` when staging began.
    replaces_existing: bool,
    /// If set, committing fails and does not replace a file that has appeared at `target`.
    must_be_new: bool,
    storage: Storage,
}

/// Where a staged file or folder is until it is put in place.
enum Storage {
    /// A file without a name, of which nothing is left however the process ends.
    UnnamedFile(Arc<File>),
    NamedFile(Temporary),
    /// A temporary folder that holds [`NEW_FOLDER`]. The folder that is replaced ends up in there
    /// too, and is removed with it.
    Folder(Temporary),
}

impl Staged {
    /// Stages a file for `path`, or for where the links there lead. Also returns it open for
    /// writing.
    pub fn file(path: &Path) -> io::Result<(Arc<File>, Self)> {
        Self::file_at(path, follow_links(path)?)
    }

    /// Stages a file that replaces what is at `path`, even if that is a link.
    pub(super) fn file_in_place_of(path: &Path) -> io::Result<(Arc<File>, Self)> {
        Self::file_at(path, path.to_owned())
    }

    /// Stages a file that replaces nothing.
    pub(super) fn new_file(path: &Path) -> io::Result<(Arc<File>, Self)> {
        let (file, mut staged) = Self::file_in_place_of(path)?;
        staged.must_be_new = true;
        Ok((file, staged))
    }

    /// The file takes the owner and permissions of the one it will replace, or follows the umask.
    fn file_at(path: &Path, target: PathBuf) -> io::Result<(Arc<File>, Self)> {
        let existing = fs::symlink_metadata(&target).ok();
        let replaces_existing = existing.is_some();
        let old_file = existing.filter(Metadata::is_file);
        if old_file.is_some() {
            require_writable(&target)?;
        }
        if is_spelled_as_folder(&target) {
            return Err(io::Error::new(
                io::ErrorKind::IsADirectory,
                "that is the name of a folder",
            ));
        }

        let (file, storage) = create_hidden_file(folder_of(&target))?;
        if let Some(old_file) = old_file {
            #[cfg(unix)]
            copy_owner(&old_file, &file);
            file.set_permissions(old_file.permissions())?;
        }

        let path = path.to_owned();
        Ok((file, Self { path, target, replaces_existing, must_be_new: false, storage }))
    }

    /// Stages a folder. Each of `files` is a path within it, and a function that fills that file.
    pub fn folder<'a>(
        path: &Path,
        files: impl IntoIterator<Item = (&'a str, impl FnOnce(&mut File) -> io::Result<()>)>,
    ) -> io::Result<Self> {
        let target = follow_links(path)?;
        let temporary = Temporary::folder(folder_of(&target))?;
        let new_folder = temporary.path().join(NEW_FOLDER);
        for (name, fill) in files {
            let mut file = create_with_folders(&new_folder.join(name))?;
            fill(&mut file)?;
        }

        let existing = target.metadata().ok();
        if let Some(existing) = &existing {
            fs::set_permissions(&new_folder, existing.permissions())?;
        }
        Ok(Self {
            path: path.to_owned(),
            target,
            replaces_existing: existing.is_some(),
            must_be_new: false,
            storage: Storage::Folder(temporary),
        })
    }

    pub(super) fn replaces_existing(&self) -> bool {
        self.replaces_existing
    }

    /// Opens a complete file, to read it from its start.
    pub fn reopen(&self) -> io::Result<File> {
        let mut file = match &self.storage {
            Storage::UnnamedFile(file) => file.try_clone()?,
            Storage::NamedFile(temporary) | Storage::Folder(temporary) => {
                File::open(temporary.path())?
            }
        };
        file.rewind()?;
        Ok(file)
    }

    /// Closes a complete file, for jobs with more files than a process may hold open. It then has a
    /// temporary name in the target's folder until it is put in place.
    pub fn close(mut self) -> io::Result<Self> {
        if let Storage::UnnamedFile(file) = &self.storage {
            let folder = folder_of(&self.target);
            let ((), temporary) = Temporary::create(folder, |path| os::link(file, path))?;
            self.storage = Storage::NamedFile(temporary);
        }
        Ok(self)
    }
}

/// Fails if the file at `path` is read-only. A rename would replace such a file regardless, so this
/// tries to open it for writing.
pub(super) fn require_writable(path: &Path) -> io::Result<()> {
    match File::options().write(true).open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            Err(io::Error::new(cause.kind(), "the file is read-only"))
        }
        _ => Ok(()),
    }
}

/// Whether `path` ends in a separator, `.` or `..`. The methods of `Path` would hide the first two.
fn is_spelled_as_folder(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let last_part = bytes.rsplit(|&byte| std::path::is_separator(char::from(byte))).next();
    matches!(last_part, Some(b"" | b"." | b".."))
}

/// Creates a file in `folder`: without a name where the system can, and otherwise with a temporary
/// one.
fn create_hidden_file(folder: &Path) -> io::Result<(Arc<File>, Storage)> {
    if let Some(file) = os::create_unnamed(folder) {
        let file = Arc::new(file);
        return Ok((Arc::clone(&file), Storage::UnnamedFile(file)));
    }
    let (file, temporary) = Temporary::create(folder, |path| File::create_new(path))?;
    Ok((Arc::new(file), Storage::NamedFile(temporary)))
}

/// Gives `file` the owner and group of `old_file`, as far as the system allows.
#[cfg(unix)]
fn copy_owner(old_file: &Metadata, file: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};

    // Only root may give a file away, but another user may still be able to set its group.
    if fchown(file, Some(old_file.uid()), Some(old_file.gid())).is_err() {
        let _ = fchown(file, None, Some(old_file.gid()));
    }
}

/// Creates a file within a temporary folder, and any folders on the way to it.
fn create_with_folders(path: &Path) -> io::Result<File> {
    // Without this guard, the temporary folder could be made again just after a signal removed it.
    cleanup::uninterrupted(|| {
        fs::create_dir_all(folder_of(path))?;
        File::create(path)
    })
}
