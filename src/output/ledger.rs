//! The files that one command reads and writes, so that no output replaces one of them.
//!
//! Files are compared by identity, not by name. Reads and writes may be entered in any order: the
//! second of two that clash is refused, and no output is put in place before the work is done.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::endpoint::{Endpoint, Identity, descriptor_named};
use crate::model::error::Error;

/// Clones share one list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger(Arc<Mutex<Uses>>);

#[derive(Debug, Default)]
struct Uses {
    files: HashMap<Identity, Use>,
    reads_stdin: bool,
    /// Standard output is a regular file, which therefore may not be read.
    prints_to_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Use {
    Read,
    Written,
}

fn replaces_input(output: Endpoint) -> Error {
    Error::usage("the output is the same file as an input").in_file(&*output.name())
}

impl Ledger {
    /// A ledger for a command, any of which may print.
    pub fn with_stdout() -> Self {
        let ledger = Self::default();
        ledger.uses().prints_to_file = Endpoint::Stdout.is_same_file(Endpoint::Stdout);
        ledger
    }

    fn uses(&self) -> MutexGuard<'_, Uses> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Enters a file that is read, or that belongs to something that is.
    pub fn read(&self, source: Endpoint) -> Result<(), Error> {
        let mut uses = self.uses();
        if uses.prints_to_file && source.is_same_file(Endpoint::Stdout) {
            return Err(replaces_input(source));
        }
        let Endpoint::Path(path) = source else {
            uses.reads_stdin = true;
            return Ok(());
        };
        match Identity::of(path).map(|file| *uses.files.entry(file).or_insert(Use::Read)) {
            Some(Use::Written) => Err(replaces_input(source)),
            _ => Ok(()),
        }
    }

    pub fn read_all(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
        paths.into_iter().try_for_each(|path| self.read(Endpoint::Path(path.as_ref())))
    }

    /// Enters an output. It must come after any read of standard input.
    pub fn write(&self, target: Endpoint) -> Result<(), Error> {
        let mut uses = self.uses();
        let Endpoint::Path(path) = target else { return Ok(()) };
        if uses.reads_stdin && Endpoint::Stdin.is_same_file(target) {
            return Err(replaces_input(target));
        }
        match Identity::of(path).map(|file| uses.files.entry(file)) {
            Some(Entry::Vacant(free)) => _ = free.insert(Use::Written),
            Some(Entry::Occupied(used)) if *used.get() == Use::Read => {
                return Err(replaces_input(target));
            }
            // A descriptor is appended to, so several outputs can share it.
            Some(Entry::Occupied(_)) if descriptor_named(path).is_none() => {
                return Err(
                    Error::usage("two results would share this output").in_file(&*target.name())
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Enters a file that goes when its folder is replaced.
    pub fn remove(&self, path: &Path) -> Result<(), Error> {
        match Identity::of(path).map(|file| *self.uses().files.entry(file).or_insert(Use::Written))
        {
            Some(Use::Read) => Err(replaces_input(Endpoint::Path(path))),
            _ => Ok(()),
        }
    }

    /// Enters an output of a command that also prints a report, which replacing its file would lose.
    pub fn write_beside_report(&self, target: Endpoint) -> Result<(), Error> {
        if let Endpoint::Path(path) = target
            && self.uses().prints_to_file
            && target.is_same_file(Endpoint::Stdout)
            && descriptor_named(path).is_none()
        {
            return Err(
                Error::usage("standard output goes to this file too").in_file(&*target.name())
            );
        }
        self.write(target)
    }
}
