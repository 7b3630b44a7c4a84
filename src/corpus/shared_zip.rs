//! A zip archive whose entries can be read by several threads at once.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use zip::ZipArchive;

pub(super) type ZipReader = ZipArchive<BufReader<File>>;

/// A pool of readers of one zip.
#[derive(Debug)]
pub(super) struct SharedZip {
    path: PathBuf,
    /// Readers are reused, since opening one reads the zip's whole directory, which is too slow to
    /// do for each entry.
    idle_readers: Mutex<Vec<ZipReader>>,
}

impl SharedZip {
    pub fn new(path: PathBuf) -> Arc<Self> {
        Arc::new(Self { path, idle_readers: Mutex::default() })
    }

    /// Lends an idle reader to `job`, or a new one if none is idle.
    pub fn with_reader<T>(
        &self,
        job: impl FnOnce(&mut ZipReader) -> io::Result<T>,
    ) -> io::Result<T> {
        // This is a statement of its own, so that the lock is released before a reader is opened.
        let idle_reader = self.lock_idle_readers().pop();
        let mut reader = match idle_reader {
            Some(reader) => reader,
            None => ZipArchive::new(BufReader::new(File::open(&self.path)?))?,
        };
        let result = job(&mut reader);
        self.lock_idle_readers().push(reader);
        result
    }

    fn lock_idle_readers(&self) -> MutexGuard<'_, Vec<ZipReader>> {
        self.idle_readers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
