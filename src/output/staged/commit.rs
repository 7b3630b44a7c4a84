//! Putting staged files and folders in place: all of them, or none.
//!
//! Each is renamed over its target in turn. What it replaces is kept as a backup until all have
//! succeeded, so that a late failure can be undone.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{NEW_FOLDER, Staged, Storage};
use crate::model::error::Error;
use crate::model::text::escape_path;
use crate::os;
use crate::output::cleanup;
use crate::output::endpoint::folder_of;

/// Where a replaced folder is kept within the temporary folder, if the system cannot swap the two.
const OLD_FOLDER: &str = "old";
/// Where a new folder is moved within the temporary folder, when putting it in place is undone.
const UNDONE_FOLDER: &str = "refused";

/// Whether the file that is replaced has to be kept, for undoing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OldFile {
    Keep,
    Discard,
}

impl Staged {
    /// Puts all in place, or none: after a failure, those already replaced are put back.
    pub fn commit(all: &[Self]) -> Result<(), Error> {
        // One link is one step, so it needs no guard against signals, and threads need not take
        // turns.
        if let [only] = all
            && !only.replaces_existing
            && let Storage::UnnamedFile(file) = &only.storage
            && os::link(file, &only.target).is_ok()
        {
            return Ok(());
        }
        cleanup::uninterrupted(|| Self::put_all_in_place(all))
    }

    fn put_all_in_place(all: &[Self]) -> Result<(), Error> {
        let mut backups = Vec::new();
        for (index, staged) in all.iter().enumerate() {
            // Nothing can fail after the last one, so that is never undone.
            let is_last = index + 1 == all.len();
            let old_file = if is_last { OldFile::Discard } else { OldFile::Keep };
            match staged.put_in_place(old_file) {
                Ok(backup) => backups.push(backup),
                Err(cause) => {
                    for (placed, backup) in all.iter().zip(&backups) {
                        let _ = placed.undo(backup.as_deref());
                    }
                    return Err(Error::io("write", cause).in_file(&*escape_path(&staged.path)));
                }
            }
        }

        // This fails for the backup of a folder, which is removed with its temporary folder.
        for backup in backups.into_iter().flatten() {
            let _ = fs::remove_file(backup);
        }
        Ok(())
    }

    /// Returns the path of the backup, if the old file or folder has been kept.
    fn put_in_place(&self, old_file: OldFile) -> io::Result<Option<PathBuf>> {
        let target = &self.target;
        if self.must_be_new && target.symlink_metadata().is_ok() {
            let reason = "another file has appeared under this name, and is left alone";
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, reason));
        }

        let needs_backup = old_file == OldFile::Keep && target.is_file();
        let backup = if needs_backup { Some(back_up_file(target)?) } else { None };
        let placed = match &self.storage {
            Storage::Folder(temporary) => return swap_folder(temporary.path(), target),
            Storage::NamedFile(temporary) => fs::rename(temporary.path(), target),
            Storage::UnnamedFile(file) => link_over(file, target),
        };

        if let Err(cause) = placed {
            if let Some(backup) = &backup {
                let _ = restore(backup, target);
            }
            return Err(cause);
        }
        Ok(backup)
    }

    /// Reverses [`Self::put_in_place`], which returned `backup`.
    fn undo(&self, backup: Option<&Path>) -> io::Result<()> {
        if let Storage::Folder(temporary) = &self.storage {
            fs::rename(&self.target, temporary.path().join(UNDONE_FOLDER))?;
        } else if backup.is_none() {
            fs::remove_file(&self.target)?;
        }
        match backup {
            Some(backup) => restore(backup, &self.target),
            None => Ok(()),
        }
    }
}

/// Gives the file at `target` a second, hidden name, and returns that.
fn back_up_file(target: &Path) -> io::Result<PathBuf> {
    let link_or_move = |backup: &Path| match fs::hard_link(target, backup) {
        // Some file systems have no hard links.
        Err(_) if !backup.exists() => fs::rename(target, backup),
        linked => linked,
    };
    let ((), backup) = cleanup::create_hidden(folder_of(target), link_or_move)?;
    Ok(backup)
}

/// Moves a backup to where it came from.
fn restore(backup: &Path, target: &Path) -> io::Result<()> {
    fs::rename(backup, target)?;
    // Renaming a hard link over another link to the same file does nothing, and leaves both.
    let _ = fs::remove_file(backup);
    Ok(())
}

/// Names an unnamed `file` `target`. A link cannot replace a file, so it has a hidden name first.
fn link_over(file: &File, target: &Path) -> io::Result<()> {
    let ((), hidden) = cleanup::create_hidden(folder_of(target), |path| os::link(file, path))?;
    let renamed = fs::rename(&hidden, target);
    if renamed.is_err() {
        let _ = fs::remove_file(&hidden);
    }
    renamed
}

/// Moves the new folder out of `temporary` to `target`. Returns where any old folder now is.
fn swap_folder(temporary: &Path, target: &Path) -> io::Result<Option<PathBuf>> {
    let new = temporary.join(NEW_FOLDER);
    if !target.exists() {
        fs::rename(new, target)?;
        return Ok(None);
    }
    if os::exchange(&new, target) {
        // The old folder now has the name that the new one had.
        return Ok(Some(new));
    }

    let old = temporary.join(OLD_FOLDER);
    fs::rename(target, &old)?;
    if let Err(cause) = fs::rename(new, target) {
        let _ = fs::rename(&old, target);
        return Err(cause);
    }
    Ok(Some(old))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn stage_file(path: &Path) -> Staged {
        let (mut file, staged) = Staged::file(path).unwrap();
        file.write_all(b"new").unwrap();
        staged
    }

    fn stage_folder(path: &Path) -> Staged {
        let fill = |file: &mut File| file.write_all(b"new");
        Staged::folder(path, [("b", fill)]).unwrap()
    }

    #[test]
    fn a_late_failure_puts_every_old_file_and_folder_back() {
        let top = tempfile::tempdir().unwrap();
        let path = |name: &str| top.path().join(name);
        fs::write(path("file"), "old").unwrap();
        fs::create_dir(path("folder")).unwrap();
        fs::write(path("folder/a"), "old").unwrap();

        let all = [
            stage_file(&path("file")),
            stage_file(&path("fresh")),
            stage_folder(&path("folder")),
            stage_file(&path("blocked")),
        ];
        // A file cannot be renamed over a folder, so the last step fails.
        fs::create_dir(path("blocked")).unwrap();
        assert!(Staged::commit(&all).unwrap_err().to_string().contains("blocked"));
        drop(all);

        assert_eq!(fs::read(path("file")).unwrap(), b"old");
        assert_eq!(fs::read(path("folder/a")).unwrap(), b"old");
        // Only `file`, `folder` and `blocked` are left.
        assert_eq!(top.path().read_dir().unwrap().count(), 3);
    }
}
