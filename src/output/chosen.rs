//! The rule for files whose names fieldsweep chose, such as the parts of a split or the tests of a
//! recipe.
//!
//! The user has not seen such a name, and may keep something else under it. So the file there is
//! replaced only by force, or where a checksum shows that fieldsweep made it. One that already has the
//! right bytes is kept. A link is never followed.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::staged::require_writable;
use crate::model::error::{Advice, Error};
use crate::model::text::{escape_path, first_few};

/// Which files may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overwrite {
    OnlyOwn,
    /// The user has said that any may.
    Any,
}

impl Overwrite {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Permission {
    /// Nothing is there. A file that appears in the meantime is left alone.
    Create,
    Replace,
    /// A pipe or a device is there, which is written to and not replaced.
    WriteInto,
    /// Somebody else's file is there. The output can only be compared with it.
    Compare,
    /// A link is there.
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
            // These are links only in how the system shows an open descriptor.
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

    /// Whether any bytes may be written there.
    pub fn may_be_written(&self) -> bool {
        !matches!(self.permission, Permission::Compare | Permission::Denied)
    }

    /// Fails if the file that would be replaced is read-only, for a job that wants to know before its work.
    pub fn require_not_read_only(&self) -> Result<(), Error> {
        if self.permission == Permission::Replace && !self.path.is_symlink() {
            require_writable(&self.path)
                .map_err(|cause| Error::io("write", cause).in_file(&*escape_path(&self.path)))?;
        }
        Ok(())
    }
}

/// Fails if the way from `top`, which the user named, to `folder` within it leads out through a link.
pub(crate) fn require_inside(top: &Path, folder: &Path) -> Result<(), Error> {
    let mut steps = folder.ancestors().take_while(|&step| step != top && step.starts_with(top));
    let stays_inside = |link: &Path| match (link.canonicalize(), top.canonicalize()) {
        (Ok(target), Ok(top)) => target.starts_with(top),
        _ => false,
    };
    match steps.find(|step| step.is_symlink() && !stays_inside(step)) {
        Some(link) => {
            let error =
                Error::usage(format_args!("it is a link that leads out of {}", escape_path(top)));
            let help = "remove the link, which not even --force follows";
            Err(error.in_file(&*escape_path(link)).with_help(help))
        }
        None => Ok(()),
    }
}

/// The error for files that are in the way.
pub(crate) fn in_the_way(paths: &[PathBuf]) -> Error {
    let names: Vec<String> = paths.iter().map(|path| escape_path(path)).collect();
    let error = match &names[..] {
        [only] => Error::usage(
            "the file exists with other contents: it was edited, or this command did not make it",
        )
        .in_file(&**only),
        _ => Error::usage(format_args!(
            "{} files exist that were edited, or that this command did not make: {}",
            names.len(),
            first_few(&names)
        )),
    };
    error.with_advice(Advice::Force)
}

/// A writer that writes nothing, and fails at the first byte that differs from those of a file.
/// Clones share their place in the file.
#[derive(Clone)]
pub(super) struct Comparer {
    path: PathBuf,
    file: Arc<File>,
    differs: Arc<AtomicBool>,
    buffer: Vec<u8>,
}

impl Comparer {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = Arc::new(File::open(path)?);
        Ok(Self { path: path.to_owned(), file, differs: Arc::default(), buffer: Vec::new() })
    }

    /// The error to report, if a difference has been found.
    pub fn refusal(&self) -> Option<Error> {
        self.differs.load(Relaxed).then(|| in_the_way(std::slice::from_ref(&self.path)))
    }

    /// Fails unless the file ends where the output has.
    pub fn require_end(&self) -> io::Result<()> {
        match (&*self.file).read(&mut [0])? {
            0 => Ok(()),
            _ => Err(self.found_difference()),
        }
    }

    fn found_difference(&self) -> io::Error {
        self.differs.store(true, Relaxed);
        io::ErrorKind::AlreadyExists.into()
    }
}

impl Write for Comparer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.resize(bytes.len(), 0);
        match self.file.read_exact(&mut self.buffer) {
            Ok(()) if self.buffer == bytes => Ok(bytes.len()),
            Err(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => Err(cause),
            _ => Err(self.found_difference()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
