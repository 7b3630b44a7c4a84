//! The rule for files whose names fieldsweep chose, such as the parts of a split or the tests of a
//! recipe.
//!
//! The user has not seen such a name, and may keep something else under it. So the file there is
//! replaced only by force, or where a checksum shows that fieldsweep made it. One that already has
//! the right bytes is kept. A link is never followed.

use std::path::{Path, PathBuf};

use super::staged::require_writable;
use crate::model::error::{Advice, Error};
use crate::model::text::{escape_path, first_few};

/// Which existing files may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overwrite {
    /// Only files that fieldsweep is known to have made.
    OnlyOwn,
    /// Any file, as the user has asked.
    Any,
}

impl Overwrite {
    /// `force` is the value of the `--force` flag.
    pub fn from_force(force: bool) -> Self {
        if force { Self::Any } else { Self::OnlyOwn }
    }
}

/// A name that fieldsweep chose, and what may be done there.
#[derive(Clone, Debug)]
pub(crate) struct ChosenFile {
    pub path: PathBuf,
    pub(super) permission: Permission,
}

/// What an output may do at its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Permission {
    /// Nothing is there. A file that appears in the meantime is left alone.
    Create,
    /// Whatever is there may be replaced.
    Replace,
    /// A pipe or a device is there, which is written to and not replaced.
    WriteInto,
    /// Somebody else's file is there. The output can only be compared with it.
    Compare,
    /// A link is there, which is neither followed nor replaced.
    Denied,
}

impl ChosenFile {
    /// Looks at what stands at `path`. If that is a regular file, `is_safe_to_replace` says whether
    /// nothing would be lost with it, as when a checksum shows that fieldsweep made it.
    pub fn inspect(
        path: PathBuf,
        overwrite: Overwrite,
        is_safe_to_replace: impl FnOnce() -> bool,
    ) -> Self {
        let permission = match path.symlink_metadata() {
            // The system shows an open descriptor as a link, but it is written to like a pipe.
            Ok(_) if path.starts_with("/dev/fd") => Permission::WriteInto,
            Ok(found) if !found.is_symlink() && !found.is_file() => Permission::WriteInto,
            _ if overwrite == Overwrite::Any => Permission::Replace,
            Err(_) => Permission::Create,
            Ok(found) if found.is_symlink() => Permission::Denied,
            Ok(_) if is_safe_to_replace() => Permission::Replace,
            Ok(_) => Permission::Compare,
        };
        Self { path, permission }
    }

    /// Whether an output may be written at the path, whatever its bytes are.
    pub fn may_be_written(&self) -> bool {
        !matches!(self.permission, Permission::Compare | Permission::Denied)
    }

    /// Fails if the file that would be replaced is read-only. A job can ask this before its work.
    pub fn require_not_read_only(&self) -> Result<(), Error> {
        if self.permission == Permission::Replace && !self.path.is_symlink() {
            require_writable(&self.path)
                .map_err(|cause| Error::io("write", cause).in_file(&*escape_path(&self.path)))?;
        }
        Ok(())
    }
}

/// Fails if a link between `top`, which the user named, and `folder` within it leads out of `top`.
pub(crate) fn require_inside(top: &Path, folder: &Path) -> Result<(), Error> {
    let steps_below_top =
        folder.ancestors().take_while(|&step| step != top && step.starts_with(top));
    for step in steps_below_top {
        if step.is_symlink() && !leads_inside(step, top) {
            let message = format!("it is a link that leads out of {}", escape_path(top));
            let help = "remove the link, which not even --force follows";
            return Err(Error::usage(message).in_file(&*escape_path(step)).with_help(help));
        }
    }
    Ok(())
}

/// Whether `link` leads to something that exists within `top`.
fn leads_inside(link: &Path, top: &Path) -> bool {
    let Ok(target) = link.canonicalize() else { return false };
    let Ok(top) = top.canonicalize() else { return false };
    target.starts_with(top)
}

/// The error for existing files that an output may not replace.
pub(crate) fn in_the_way_error(paths: &[PathBuf]) -> Error {
    let names: Vec<String> = paths.iter().map(|path| escape_path(path)).collect();
    let error = if let [name] = names.as_slice() {
        let message =
            "the file exists with other contents: it was edited, or this command did not make it";
        Error::usage(message).in_file(name.as_str())
    } else {
        Error::usage(format_args!(
            "{} files exist that were edited, or that this command did not make: {}",
            names.len(),
            first_few(&names)
        ))
    };
    error.with_advice(Advice::Force)
}
