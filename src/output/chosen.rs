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

use super::endpoint::descriptor_named;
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
    /// Looks at what stands at `path`. If that is a regular file, `is_own` says whether a checksum
    /// shows that fieldsweep made it.
    pub fn inspect(path: PathBuf, overwrite: Overwrite, is_own: impl FnOnce() -> bool) -> Self {
        let permission = match path.symlink_metadata() {
            Ok(found) if found.is_symlink() && descriptor_named(&path).is_some() => {
                Permission::WriteInto
            }
            Ok(found) if !found.is_symlink() && !found.is_file() => Permission::WriteInto,
            _ if overwrite == Overwrite::Any => Permission::Replace,
            Err(_) => Permission::Create,
            Ok(found) if found.is_symlink() => Permission::Denied,
            Ok(_) if is_own() => Permission::Replace,
            Ok(_) => Permission::Compare,
        };
        Self { path, permission }
    }

    /// Whether any bytes may be written there.
    pub fn is_writable(&self) -> bool {
        !matches!(self.permission, Permission::Compare | Permission::Denied)
    }
}

/// The error for files that are in the way.
pub(crate) fn in_the_way(paths: &[PathBuf]) -> Error {
    let names: Vec<String> = paths.iter().map(|path| escape_path(path)).collect();
    let error = match &names[..] {
        [only] => Error::usage("the file exists, and was changed or this command did not make it")
            .in_file(&**only),
        _ => Error::usage(format_args!(
            "{} files exist that were changed or that this command did not make: {}",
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
