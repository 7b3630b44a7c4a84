//! The file in which a running recipe records each test that it makes, and which locks its folder.
//!
//! Writing the whole manifest after each test would take quadratic time. So a line of JSON is added
//! here before a test is put in place, and the manifest is written only at the start and the end.
//! A run that is stopped leaves its journal, and the next run reads it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::corpus::manifest::{JOURNAL_NAME, TestRecord};
use crate::model::error::Error;
use crate::model::text::escape_path;

/// How every line of a journal starts.
const LINE_START: &[u8] = b"{\"name\":";

/// An open journal, on which this process holds the lock.
pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Locks `folder` until this is dropped or the process ends.
    pub fn lock(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(JOURNAL_NAME);
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(not_a_journal(&path));
        }

        let write_error = |cause| io_error("write", &path, cause);
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(&path).map_err(write_error)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(folder_is_busy(folder)),
            Err(TryLockError::Error(cause)) => return Err(io_error("lock", &path, cause)),
        }

        // Another run may have removed the file after it was opened here, and before it was locked.
        // A lock on a file that has no name keeps nobody out.
        let locked = file.try_clone().and_then(Handle::from_file).map_err(write_error)?;
        let is_still_in_place = Handle::from_path(&path).is_ok_and(|named| named == locked);
        if !is_still_in_place {
            return Err(folder_is_busy(folder));
        }
        Ok(Self { path, file })
    }

    /// The tests that an interrupted run has recorded, in order.
    pub fn read(&mut self) -> Result<Vec<TestRecord>, Error> {
        let mut text = Vec::new();
        self.file.read_to_end(&mut text).map_err(|cause| io_error("read", &self.path, cause))?;
        // The file may be empty, or end within the start of its first line.
        let is_journal = text.starts_with(LINE_START) || LINE_START.starts_with(&text);
        if !is_journal {
            return Err(not_a_journal(&self.path));
        }
        // The last line may have been cut short. Its test was then not put in place.
        let lines = text.split(|&byte| byte == b'\n');
        Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// Adds a line for a test that is about to be put in place.
    pub fn record(&mut self, test: &TestRecord) -> Result<(), Error> {
        let mut line = serde_json::to_vec(test).map_err(|cause| Error::write(cause.into()))?;
        line.push(b'\n');
        self.file.write_all(&line).map_err(|cause| io_error("write", &self.path, cause))
    }

    /// Empties the journal. Call this once the manifest holds all of its tests.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.file.set_len(0).map_err(|cause| io_error("write", &self.path, cause))?;
        self.file.rewind().map_err(|cause| io_error("write", &self.path, cause))
    }
}

impl Drop for Journal {
    /// An empty journal is only a lock. If it cannot be removed, it does no harm.
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn io_error(action: &str, path: &Path, cause: io::Error) -> Error {
    Error::io(action, cause).in_file(&*escape_path(path))
}

fn folder_is_busy(folder: &Path) -> Error {
    Error::usage("another recipe is being made in this folder")
        .in_file(&*escape_path(folder))
        .with_help(
            "wait for it to end, or write somewhere else; \
             parts that are made at the same time need a folder each",
        )
}

fn not_a_journal(path: &Path) -> Error {
    Error::usage("a recipe needs this name for its journal, and it holds something else")
        .in_file(&*escape_path(path))
        .with_help("move it away")
}
