//! A file that takes its name only when it is complete.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::place::{folder_of, follow_links};
use crate::io::cleanup::{Litter, Made, Sweeper};

pub(crate) const TEMPORARY_PREFIX: &str = ".fieldsweep-";

/// A temporary file beside its target. Dropping it removes it.
pub(crate) struct Staged {
    temporary: PathBuf,
    target: PathBuf,
    _sweeper: Sweeper,
}

impl Staged {
    /// The file takes the owner and permissions of the one it will replace, or follows the umask.
    pub fn create(path: &Path) -> io::Result<(File, Self)> {
        let target = follow_links(path)?;
        let old = fs::metadata(&target).ok();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        if old.is_none() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let ((file, temporary), _sweeper) = Sweeper::watch(|| {
            let made = builder.prefix(TEMPORARY_PREFIX).tempfile_in(folder_of(&target));
            // The temporary name would only confuse.
            let value = made.map_err(|cause| io::Error::from(cause.kind()))?.keep()?;
            Ok(Made { litter: Litter::File(value.1.clone()), value })
        })?;
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away.
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(&file, None, Some(old.gid())));
            }
            file.set_permissions(old.permissions())?;
        }
        Ok((file, Self { temporary, target, _sweeper }))
    }

    pub fn put_in_place(&self) -> io::Result<()> {
        fs::rename(&self.temporary, &self.target)
    }
}
