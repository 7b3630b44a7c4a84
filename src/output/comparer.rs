//! Comparing an output with a file that may not be replaced, in place of writing it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::chosen::in_the_way_error;
use crate::model::error::Error;

/// A writer that writes nothing, and fails at the first byte that differs from those of a file.
///
/// Clones share their offset in the file and their findings, so one can be handed to a compressor
/// while another reports.
#[derive(Clone)]
pub(super) struct Comparer {
    path: PathBuf,
    file: Arc<File>,
    differs: Arc<AtomicBool>,
    /// The bytes of the file that the latest write is compared with.
    existing_bytes: Vec<u8>,
}

impl Comparer {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            file: Arc::new(File::open(path)?),
            differs: Arc::default(),
            existing_bytes: Vec::new(),
        })
    }

    /// The error to report, if a difference has been found.
    pub fn refusal(&self) -> Option<Error> {
        if !self.differs.load(Relaxed) {
            return None;
        }
        Some(in_the_way_error(std::slice::from_ref(&self.path)))
    }

    /// Fails unless the file ends where the output has ended.
    pub fn require_end(&self) -> io::Result<()> {
        let extra_bytes = self.file.as_ref().read(&mut [0])?;
        if extra_bytes > 0 {
            return Err(self.record_difference());
        }
        Ok(())
    }

    /// Returns an error that only stops the writing. [`Self::refusal`] gives the one to report.
    fn record_difference(&self) -> io::Error {
        self.differs.store(true, Relaxed);
        io::ErrorKind::AlreadyExists.into()
    }
}

impl Write for Comparer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.existing_bytes.resize(bytes.len(), 0);
        let is_same = match self.file.read_exact(&mut self.existing_bytes) {
            Ok(()) => self.existing_bytes == bytes,
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => false,
            Err(cause) => return Err(cause),
        };
        if is_same { Ok(bytes.len()) } else { Err(self.record_difference()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
