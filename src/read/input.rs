//! Where bytes come from, before any decoding.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use crate::error::Error;
use crate::text::escape_path;

/// Room for a few reads, so that the writer at the other end seldom waits.
const PIPE_WIDTH: usize = 512 << 10;

pub(crate) struct Input<'a> {
    /// Escaped, for messages.
    pub name: Option<String>,
    pub(super) origin: Origin<'a>,
}

pub(super) enum Origin<'a> {
    Stored(Store<'a>),
    /// A pipe, terminal or device, which can be asked whether a read would block.
    Device(File),
    Reader(Box<dyn Read + Send + 'a>),
    /// A reader of stored bytes, which never makes anyone wait.
    StoredReader(Box<dyn Read + Send + 'a>),
    /// What a program printed. A judge would not decompress it.
    Printed(Box<dyn Read + Send + 'a>),
}

/// Bytes of a known length that every worker can read at once.
pub(super) enum Store<'a> {
    File { file: File, start: u64, len: u64 },
    Slice(&'a [u8]),
}

impl<'a> Input<'a> {
    pub fn path(path: &Path) -> Result<Self, Error> {
        let name = escape_path(path);
        match File::open(path) {
            Ok(file) => Self::file(file, name),
            Err(cause) => Err(Error::io("open", cause).in_file(&*name)),
        }
    }

    /// Reads `file` from its current position.
    pub fn file(mut file: File, name: String) -> Result<Self, Error> {
        let failed = |cause| Error::io("read", cause).in_file(&*name);
        let metadata = file.metadata().map_err(failed)?;
        // Files in /proc claim to be empty.
        let origin = if metadata.is_file() && metadata.len() > 0 {
            let start = file.stream_position().map_err(failed)?;
            Origin::Stored(Store::File { file, start, len: metadata.len().saturating_sub(start) })
        } else {
            crate::io::os::widen_pipe(&file, PIPE_WIDTH);
            Origin::Device(file)
        };
        Ok(Self { name: Some(name), origin })
    }

    pub fn slice(bytes: &'a [u8]) -> Self {
        Self { name: None, origin: Origin::Stored(Store::Slice(bytes)) }
    }

    pub fn reader(reader: impl Read + Send + 'a) -> Self {
        Self { name: None, origin: Origin::Reader(Box::new(reader)) }
    }

    pub fn stored_reader(reader: impl Read + Send + 'a) -> Self {
        Self { name: None, origin: Origin::StoredReader(Box::new(reader)) }
    }

    pub fn printed(reader: impl Read + Send + 'a) -> Self {
        Self { name: None, origin: Origin::Printed(Box::new(reader)) }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

impl<'a> Store<'a> {
    pub fn len(&self) -> u64 {
        match self {
            Self::File { len, .. } => *len,
            Self::Slice(bytes) => bytes.len() as u64,
        }
    }

    /// Fills as much of `buffer` as lies before the end, and returns how much that is.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len().saturating_sub(offset).min(buffer.len() as u64) as usize;
        match self {
            Self::Slice(bytes) => {
                buffer[..wanted].copy_from_slice(&bytes[offset as usize..][..wanted])
            }
            Self::File { file, start, len } => {
                let mut filled = 0;
                while filled < wanted {
                    match crate::io::os::read_at(
                        file,
                        &mut buffer[filled..wanted],
                        start + offset + filled as u64,
                    ) {
                        Ok(0) => {
                            let reason = format!(
                                "the file ends short of the {len} bytes it had when opened"
                            );
                            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, reason));
                        }
                        Ok(count) => filled += count,
                        Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                        Err(cause) => return Err(cause),
                    }
                }
            }
        }
        Ok(wanted)
    }

    pub fn into_reader(self) -> impl Read + Send + 'a {
        StoreReader { store: self, offset: 0 }
    }
}

struct StoreReader<'a> {
    store: Store<'a>,
    offset: u64,
}

impl Read for StoreReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.store.read_at(self.offset, buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
