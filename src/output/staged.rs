//! Files and folders that take their names only when they are complete.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::endpoint::{folder_of, follow_links};
use crate::model::error::Error;
use crate::model::text::escape_path;
use crate::os;
use crate::output::cleanup::{self, Temporary};

/// What will stand at a path. Dropping it leaves that path as it was.
pub(crate) struct Staged {
    path: PathBuf,
    /// Where the links in `path` lead.
    target: PathBuf,
    pub(super) replaces: bool,
    /// It fails, and does not replace a file that has appeared at the path since it was begun.
    must_be_new: bool,
    content: StagedContent,
}

enum StagedContent {
    /// A file without a name, of which nothing is left however the process ends.
    Unnamed(Arc<File>),
    Named(Temporary),
    /// The folder `new` within a temporary one. The old folder ends up there, and goes with it.
    Folder(Temporary),
}

/// Renaming would replace a read-only file too, so this first asks what writing into it would.
pub(super) fn require_writable(path: &Path) -> io::Result<()> {
    match File::options().write(true).open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            Err(io::Error::new(cause.kind(), "the file is read-only"))
        }
        _ => Ok(()),
    }
}

impl Staged {
    /// A file for `path`, or for where the links there lead.
    pub fn file(path: &Path) -> io::Result<(Arc<File>, Self)> {
        Self::file_at(path, follow_links(path)?)
    }

    /// A file that replaces what is at `path`, even if that is a link.
    pub(super) fn file_in_place_of(path: &Path) -> io::Result<(Arc<File>, Self)> {
        Self::file_at(path, path.to_owned())
    }

    /// A file that replaces nothing.
    pub(super) fn new_file(path: &Path) -> io::Result<(Arc<File>, Self)> {
        let (file, staged) = Self::file_in_place_of(path)?;
        Ok((file, Self { must_be_new: true, ..staged }))
    }

    /// The file takes the owner and permissions of the one it will replace, or follows the umask.
    fn file_at(path: &Path, target: PathBuf) -> io::Result<(Arc<File>, Self)> {
        let found = fs::symlink_metadata(&target).ok();
        let replaces = found.is_some();
        let old = found.filter(|found| found.is_file());
        if old.is_some() {
            require_writable(&target)?;
        }
        let last = target
            .as_os_str()
            .as_encoded_bytes()
            .rsplit(|&byte| std::path::is_separator(byte.into()))
            .next();
        if matches!(last, Some(b"" | b"." | b"..")) {
            return Err(io::Error::new(
                io::ErrorKind::IsADirectory,
                "that is the name of a folder",
            ));
        }
        let (file, content) = match os::create_unnamed(folder_of(&target)).map(Arc::new) {
            Some(file) => (Arc::clone(&file), StagedContent::Unnamed(file)),
            None => Temporary::create(folder_of(&target), |path| File::create_new(path))
                .map(|(file, temporary)| (Arc::new(file), StagedContent::Named(temporary)))?,
        };
        if let Some(old) = &old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away.
                let _ = fchown(&*file, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(&*file, None, Some(old.gid())));
            }
            file.set_permissions(old.permissions())?;
        }
        Ok((file, Self { path: path.to_owned(), target, replaces, must_be_new: false, content }))
    }

    /// Opens a complete file, to read it from its start.
    pub fn reopen(&self) -> io::Result<File> {
        let mut file = match &self.content {
            StagedContent::Unnamed(file) => file.try_clone()?,
            StagedContent::Named(temporary) | StagedContent::Folder(temporary) => {
                File::open(temporary.path())?
            }
        };
        io::Seek::rewind(&mut file)?;
        Ok(file)
    }

    /// A folder that holds `files`, each given by its path within the folder and a function that fills it.
    pub fn folder<'a>(
        path: &Path,
        files: impl IntoIterator<Item = (&'a str, impl FnOnce(&mut File) -> io::Result<()>)>,
    ) -> io::Result<Self> {
        let target = follow_links(path)?;
        let temporary = Temporary::folder(folder_of(&target))?;
        let new = temporary.path().join("new");
        for (name, fill) in files {
            let path = new.join(name);
            // Otherwise a folder could be made again just after a signal has removed it.
            let create = || fs::create_dir_all(folder_of(&path)).and_then(|()| File::create(&path));
            fill(&mut cleanup::uninterrupted(create)?)?;
        }
        let old = target.metadata().ok();
        old.iter().try_for_each(|old| fs::set_permissions(&new, old.permissions()))?;
        let content = StagedContent::Folder(temporary);
        Ok(Self {
            path: path.to_owned(),
            target,
            replaces: old.is_some(),
            must_be_new: false,
            content,
        })
    }

    /// Gives a file a name of its own in the target's folder, and keeps it there until it is put
    /// in place. This closes it, for jobs with more files than a process may hold open.
    pub fn close(mut self) -> io::Result<Self> {
        if let StagedContent::Unnamed(file) = &self.content {
            let link = |path: &Path| os::link(file, path);
            self.content =
                StagedContent::Named(Temporary::create(folder_of(&self.target), link)?.1);
        }
        Ok(self)
    }

    /// Puts all in place, or none: after a failure, those already replaced are put back.
    pub fn commit(all: &[Self]) -> Result<(), Error> {
        let failed =
            |staged: &Self, cause| Error::io("write", cause).in_file(&*escape_path(&staged.path));
        if let [only @ Self { content: StagedContent::Unnamed(file), replaces: false, .. }] = all
            && os::link(file, &only.target).is_ok()
        {
            // One step needs no guard against signals, so threads need not take turns.
            return Ok(());
        }
        cleanup::uninterrupted(|| {
            let mut backups = Vec::new();
            let mut outcome = Ok(());
            for (index, staged) in all.iter().enumerate() {
                match staged.put_in_place(index + 1 < all.len()) {
                    Ok(backup) => backups.push(backup),
                    Err(cause) => {
                        outcome = Err(failed(staged, cause));
                        break;
                    }
                }
            }
            for (staged, backup) in all.iter().zip(backups) {
                match outcome {
                    Ok(()) => drop(backup.map(fs::remove_file)),
                    Err(_) => drop(staged.put_back(backup)),
                }
            }
            outcome
        })
    }

    /// Returns where the old file or folder now is, if it is kept.
    fn put_in_place(&self, keep_old: bool) -> io::Result<Option<PathBuf>> {
        let (target, folder) = (&self.target, folder_of(&self.target));
        if self.must_be_new && target.symlink_metadata().is_ok() {
            let reason = "another file has appeared under this name, and is left alone";
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, reason));
        }
        let backup = if keep_old && target.is_file() {
            // Some file systems have no hard links.
            let keep = |path: &Path| match fs::hard_link(target, path) {
                Err(_) if !path.exists() => fs::rename(target, path),
                linked => linked,
            };
            Some(cleanup::create_hidden(folder, keep)?.1)
        } else {
            None
        };
        let placed = match &self.content {
            StagedContent::Folder(temporary) => return self.swap_folder(temporary.path()),
            StagedContent::Named(temporary) => fs::rename(temporary.path(), target),
            // A link cannot replace a file, so the new file has a hidden name for a moment.
            StagedContent::Unnamed(file) => {
                cleanup::create_hidden(folder, |path| os::link(file, path)).and_then(
                    |((), path)| {
                        fs::rename(&path, target).inspect_err(|_| drop(fs::remove_file(&path)))
                    },
                )
            }
        };
        if placed.is_err() && backup.is_some() {
            let _ = self.put_back(backup.clone());
        }
        placed.map(|()| backup)
    }

    fn swap_folder(&self, temporary: &Path) -> io::Result<Option<PathBuf>> {
        let (new, old) = (temporary.join("new"), temporary.join("old"));
        if !self.target.exists() {
            return fs::rename(new, &self.target).map(|()| None);
        } else if os::exchange(&new, &self.target) {
            return Ok(Some(new));
        }
        fs::rename(&self.target, &old)?;
        fs::rename(new, &self.target).inspect_err(|_| drop(fs::rename(&old, &self.target)))?;
        Ok(Some(old))
    }

    fn put_back(&self, backup: Option<PathBuf>) -> io::Result<()> {
        if let StagedContent::Folder(temporary) = &self.content {
            fs::rename(&self.target, temporary.path().join("refused"))?;
        } else if backup.is_none() {
            fs::remove_file(&self.target)?;
        }
        // Renaming a hard link over another link to the same file does nothing, so the old one is
        // removed too.
        backup.map_or(Ok(()), |old| {
            fs::rename(&old, &self.target).map(|()| drop(fs::remove_file(old)))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_late_failure_puts_every_old_file_and_folder_back() {
        let top = tempfile::tempdir().unwrap();
        let path = |name: &str| top.path().join(name);
        fs::create_dir(path("folder")).unwrap();
        ["file", "folder/a"].iter().for_each(|name| fs::write(path(name), "old").unwrap());
        let file = |name: &str| {
            let (mut file, staged) = Staged::file(&path(name)).unwrap();
            file.write_all(b"new").map(|()| staged).unwrap()
        };
        let folder =
            Staged::folder(&path("folder"), [("b", |file: &mut File| file.write_all(b"new"))])
                .unwrap();
        let all = [file("file"), file("fresh"), folder, file("blocked")];
        fs::create_dir(path("blocked")).unwrap();
        assert!(Staged::commit(&all).unwrap_err().to_string().contains("blocked"));
        drop(all);
        assert_eq!(["file", "folder/a"].map(|name| fs::read(path(name)).unwrap()), [b"old"; 2]);
        assert_eq!(top.path().read_dir().unwrap().count(), 3);
    }
}
