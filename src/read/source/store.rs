//! Bytes of a known length, which every worker can read at once.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use crate::os;

/// A range of a regular file, or a slice. Reading consumes the bytes from the front.
#[derive(Clone)]
pub(crate) enum Store<'a> {
    File { file: Arc<File>, range: Range<u64> },
    Slice(&'a [u8]),
}

impl Store<'_> {
    pub fn len(&self) -> u64 {
        match self {
            Self::File { range, .. } => range.end - range.start,
            Self::Slice(bytes) => bytes.len() as u64,
        }
    }

    /// Takes up to `max_len` bytes off the front, without reading them.
    pub fn split_off_front(&mut self, max_len: usize) -> Self {
        let len = self.len().min(max_len as u64);
        match self {
            Self::File { file, range } => {
                let front = range.start..range.start + len;
                range.start = front.end;
                Self::File { file: Arc::clone(file), range: front }
            }
            Self::Slice(bytes) => {
                let (front, rest) = bytes.split_at(len as usize);
                *bytes = rest;
                Self::Slice(front)
            }
        }
    }
}

/// A read fills its buffer, unless the end comes first.
impl Read for Store<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let front = self.split_off_front(buffer.len());
        let buffer = &mut buffer[..front.len() as usize];
        match front {
            Self::File { file, range } => read_exact_at(&file, buffer, range.start)?,
            Self::Slice(bytes) => buffer.copy_from_slice(bytes),
        }
        Ok(buffer.len())
    }
}

/// Fills `buffer` with the bytes of `file` from `offset` on.
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut filled = 0;
    while filled < buffer.len() {
        match os::read_at(file, &mut buffer[filled..], offset + filled as u64) {
            Ok(0) => {
                let reason = "the file ends short of the length it had when opened";
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, reason));
            }
            Ok(count) => filled += count,
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}
