//! The files that one command reads and writes, so that no output replaces one of them.
//!
//! Files are compared by identity, not by name. Reads and writes may be recorded in any order: the
//! second of two that clash is refused, and no output is put in place before the work is done.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::endpoint::{Endpoint, Identity, descriptor_named};
use crate::model::error::Error;

/// The record of one command's files. Clones share one record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger(Arc<Mutex<FileUses>>);

#[derive(Debug, Default)]
struct FileUses {
    /// How each regular file was first used.
    files: HashMap<Identity, Access>,
    reads_stdin: bool,
    /// Whether standard output is a regular file, which therefore may not be read.
    prints_to_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Access {
    Read,
    Write,
}

impl FileUses {
    /// Returns how the regular file at `path` has been used before. If it has not, this records
    /// `access` as its first use.
    fn record(&mut self, path: &Path, access: Access) -> Option<Access> {
        let file = Identity::of(path)?;
        let earlier = self.files.get(&file).copied();
        if earlier.is_none() {
            self.files.insert(file, access);
        }
        earlier
    }
}

impl Ledger {
    /// A ledger for a command that may print, and so must not read the file that it prints to.
    pub fn with_stdout() -> Self {
        let prints_to_file = Endpoint::Stdout.is_regular_file();
        Self(Arc::new(Mutex::new(FileUses { prints_to_file, ..FileUses::default() })))
    }

    fn lock(&self) -> MutexGuard<'_, FileUses> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records a file that no output may replace, such as an input. Fails if it is already an
    /// output.
    pub fn record_read(&self, source: Endpoint) -> Result<(), Error> {
        let mut uses = self.lock();
        if uses.prints_to_file && source.is_same_file(Endpoint::Stdout) {
            return Err(replaces_input(source));
        }
        let Endpoint::Path(path) = source else {
            uses.reads_stdin = true;
            return Ok(());
        };
        match uses.record(path, Access::Read) {
            Some(Access::Write) => Err(replaces_input(source)),
            Some(Access::Read) | None => Ok(()),
        }
    }

    /// Calls [`Self::record_read`] on each path.
    pub fn record_reads(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), Error> {
        for path in paths {
            self.record_read(Endpoint::Path(path.as_ref()))?;
        }
        Ok(())
    }

    /// Records an output. Fails if it is an input, or another output.
    ///
    /// Any read of standard input must have been recorded before.
    pub fn record_write(&self, target: Endpoint) -> Result<(), Error> {
        let Endpoint::Path(path) = target else { return Ok(()) };
        let mut uses = self.lock();
        if uses.reads_stdin && Endpoint::Stdin.is_same_file(target) {
            return Err(replaces_input(target));
        }
        match uses.record(path, Access::Write) {
            None => Ok(()),
            Some(Access::Read) => Err(replaces_input(target)),
            // A descriptor is appended to, so several outputs can share it.
            Some(Access::Write) if descriptor_named(path).is_some() => Ok(()),
            Some(Access::Write) => Err(clash(target, "two results would share this output")),
        }
    }

    /// Records a file that is deleted when its folder is replaced. Fails if it is an input.
    pub fn record_removal(&self, path: &Path) -> Result<(), Error> {
        match self.lock().record(path, Access::Write) {
            Some(Access::Read) => Err(replaces_input(Endpoint::Path(path))),
            Some(Access::Write) | None => Ok(()),
        }
    }

    /// Like [`Self::record_write`], for a command that also prints a report. Also fails if the
    /// output would replace the file that the report is printed to.
    pub fn record_write_beside_report(&self, target: Endpoint) -> Result<(), Error> {
        if let Endpoint::Path(path) = target
            && self.lock().prints_to_file
            && target.is_same_file(Endpoint::Stdout)
            && descriptor_named(path).is_none()
        {
            return Err(clash(target, "standard output goes to this file too"));
        }
        self.record_write(target)
    }
}

fn replaces_input(file: Endpoint) -> Error {
    clash(file, "the output is the same file as an input")
}

fn clash(file: Endpoint, message: &str) -> Error {
    Error::usage(message).in_file(&*file.name())
}
