//! Where bytes come from, before any decoding.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::escape_path;
use crate::os;

/// Room for a few reads, so that the writer at the other end seldom waits.
const PIPE_WIDTH: usize = 512 << 10;

pub(super) type BoxedReader<'a> = Box<dyn Read + Send + 'a>;

/// The formats that the inputs of a set show, the commonest first. Finding them opens every input, so
/// that waits until one of them does not show its own.
pub(crate) type FormatsOfSet = Arc<LazyLock<Vec<Format>, Box<dyn FnOnce() -> Vec<Format> + Send>>>;

/// Bytes for a job to read: a file, a slice or any reader. They may be gzip, zstd or UTF-16.
pub struct Input<'a> {
    /// Escaped, for messages.
    pub(crate) name: Option<String>,
    pub(super) origin: Origin<'a>,
    /// False for what a program printed, since a judge would not decompress that.
    pub(crate) may_be_packed: bool,
    /// The format that a manifest gives it, which spares the reader a guess.
    pub(crate) format: Option<Format>,
    pub(crate) formats_of_set: Option<FormatsOfSet>,
}

pub(super) enum Origin<'a> {
    Stored(Store<'a>),
    /// A pipe, terminal or device, which can be asked whether a read would block.
    Device(Arc<File>),
    Reader {
        reader: BoxedReader<'a>,
        can_stall: bool,
    },
}

/// Bytes of a known length that every worker can read at once. Reading consumes them from the
/// front.
#[derive(Clone)]
pub(crate) enum Store<'a> {
    File { file: Arc<File>, bytes: Range<u64> },
    Slice(&'a [u8]),
}

impl<'a> Input<'a> {
    fn new(origin: Origin<'a>) -> Self {
        Self { name: None, origin, may_be_packed: true, format: None, formats_of_set: None }
    }

    /// Opens a file, which all threads then read at once. Errors name it.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be opened.
    pub fn path(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = escape_path(path);
        let file = File::open(path).map_err(|cause| Error::io("open", cause).in_file(&*name))?;
        Self::file(file, name)
    }

    /// Reads `file` from its current position.
    pub(crate) fn file(mut file: File, name: String) -> Result<Self, Error> {
        let failed = |cause| Error::io("read", cause).in_file(&*name);
        // Files in /proc claim to be empty.
        let input = if let Some(len @ 1..) = os::regular_len(&file).map_err(failed)? {
            let start = file.stream_position().map_err(failed)?.min(len);
            os::expect_sequential_reads(&file);
            Self::stretch(file.into(), start..len)
        } else {
            os::widen_pipe(&file, PIPE_WIDTH);
            Self::new(Origin::Device(file.into()))
        };
        Ok(input.named(name))
    }

    pub(crate) fn stretch(file: Arc<File>, bytes: Range<u64>) -> Self {
        Self::new(Origin::Stored(Store::File { file, bytes }))
    }

    /// Bytes in memory.
    pub fn slice(bytes: &'a [u8]) -> Self {
        Self::new(Origin::Stored(Store::Slice(bytes)))
    }

    /// A stream, which is read only as far ahead as bounded memory allows.
    pub fn reader(reader: impl Read + Send + 'a) -> Self {
        Self::new(Origin::Reader { reader: Box::new(reader), can_stall: true })
    }

    /// A reader of stored bytes, such as an entry of a zip, which never waits for a writer.
    pub(crate) fn stored_reader(reader: impl Read + Send + 'a) -> Self {
        Self::new(Origin::Reader { reader: Box::new(reader), can_stall: false })
    }

    /// Marks this as what a program printed.
    pub(crate) fn printed(self) -> Self {
        Self { may_be_packed: false, ..self }
    }

    pub(crate) fn in_format(self, format: Option<Format>) -> Self {
        Self { format, ..self }
    }

    pub(crate) fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The length of a file or slice, as it is stored.
    pub(crate) fn stored_len(&self) -> Option<u64> {
        if let Origin::Stored(store) = &self.origin { Some(store.len()) } else { None }
    }

    /// A second input of the same bytes, if they can be read twice.
    pub(crate) fn reopen(&self) -> Option<Self> {
        let Origin::Stored(store) = &self.origin else { return None };
        Some(Self {
            name: self.name.clone(),
            origin: Origin::Stored(store.clone()),
            formats_of_set: self.formats_of_set.clone(),
            ..*self
        })
    }

    /// The bytes as they are stored.
    pub(crate) fn into_reader(self) -> BoxedReader<'a> {
        match self.origin {
            Origin::Stored(store) => Box::new(store),
            Origin::Device(file) => Box::new(file),
            Origin::Reader { reader, .. } => reader,
        }
    }
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Store<'_> {
    pub fn len(&self) -> u64 {
        match self {
            Self::File { bytes, .. } => bytes.end - bytes.start,
            Self::Slice(bytes) => bytes.len() as u64,
        }
    }

    /// Takes up to `len` bytes off the front, without reading them.
    pub fn split_off_front(&mut self, len: usize) -> Self {
        let len = self.len().min(len as u64);
        match self {
            Self::File { file, bytes } => {
                bytes.start += len;
                Self::File { file: Arc::clone(file), bytes: bytes.start - len..bytes.start }
            }
            Self::Slice(bytes) => Self::Slice(bytes.split_off(..len as usize).unwrap_or_default()),
        }
    }
}

/// A read fills its buffer, unless the end comes first.
impl Read for Store<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (file, bytes) = match self.split_off_front(buffer.len()) {
            Self::Slice(mut bytes) => return bytes.read(buffer),
            Self::File { file, bytes } => (file, bytes),
        };
        let (len, mut filled) = ((bytes.end - bytes.start) as usize, 0);
        while filled < len {
            match os::read_at(&file, &mut buffer[filled..len], bytes.start + filled as u64) {
                Ok(0) => {
                    let reason = "the file ends short of the length it had when opened";
                    return Err(io::Error::new(io::ErrorKind::UnexpectedEof, reason));
                }
                Ok(count) => filled += count,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(len)
    }
}
