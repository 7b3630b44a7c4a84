//! Where bytes come from, before any decoding.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::store::Store;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::escape_path;
use crate::os;

/// The capacity that is asked for an input pipe. It is room for a few reads, so that the writer at
/// the other end seldom waits.
const PIPE_CAPACITY: usize = 512 << 10;

pub(super) type BoxedReader<'a> = Box<dyn Read + Send + 'a>;

/// The formats that the inputs of a set show, the commonest first. Finding them opens every input,
/// so that waits until one of them does not show its own.
pub(crate) type FormatsOfSet = Arc<LazyLock<Vec<Format>, Box<dyn FnOnce() -> Vec<Format> + Send>>>;

/// Bytes for a job to read: a file, a slice or any reader. They may be gzip, zstd or UTF-16.
pub struct Input<'a> {
    /// The name for messages, already escaped.
    pub(crate) name: Option<String>,
    pub(super) bytes: RawBytes<'a>,
    /// Whether the bytes are decompressed if they look compressed. It is false for what a program
    /// printed, since a judge would not decompress that.
    pub(crate) may_be_compressed: bool,
    /// The format that a manifest gives the input, which spares the reader a guess.
    pub(crate) format: Option<Format>,
    /// If the input is one of a set of tests, the others can settle a doubt about its format.
    pub(crate) formats_of_set: Option<FormatsOfSet>,
}

/// The bytes of an [`Input`], by the way in which they can be read.
pub(super) enum RawBytes<'a> {
    Stored(Store<'a>),
    /// A pipe, terminal or device, which can be asked whether a read would block.
    Device(Arc<File>),
    Reader {
        reader: BoxedReader<'a>,
        /// Whether a read may have to wait for a writer.
        can_stall: bool,
    },
}

impl<'a> Input<'a> {
    fn new(bytes: RawBytes<'a>) -> Self {
        Self { name: None, bytes, may_be_compressed: true, format: None, formats_of_set: None }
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
        let read_failed = |cause| Error::io("read", cause).in_file(&*name);
        let input = match os::regular_len(&file).map_err(read_failed)? {
            // Files in /proc claim to be empty, so an empty file is read as a stream too.
            None | Some(0) => {
                os::widen_pipe(&file, PIPE_CAPACITY);
                Self::new(RawBytes::Device(file.into()))
            }
            Some(len) => {
                let start = file.stream_position().map_err(read_failed)?.min(len);
                os::expect_sequential_reads(&file);
                Self::file_range(file.into(), start..len)
            }
        };
        Ok(input.named(name))
    }

    /// A range of the bytes of a regular file.
    pub(crate) fn file_range(file: Arc<File>, range: Range<u64>) -> Self {
        Self::new(RawBytes::Stored(Store::File { file, range }))
    }

    /// Bytes in memory.
    pub fn slice(bytes: &'a [u8]) -> Self {
        Self::new(RawBytes::Stored(Store::Slice(bytes)))
    }

    /// A stream, which is read only as far ahead as bounded memory allows.
    pub fn reader(reader: impl Read + Send + 'a) -> Self {
        Self::new(RawBytes::Reader { reader: Box::new(reader), can_stall: true })
    }

    /// A reader of stored bytes, such as an entry of a zip, which never waits for a writer.
    pub(crate) fn stored_reader(reader: impl Read + Send + 'a) -> Self {
        Self::new(RawBytes::Reader { reader: Box::new(reader), can_stall: false })
    }

    /// Marks this as what a program printed, which is never decompressed.
    pub(crate) fn printed(self) -> Self {
        Self { may_be_compressed: false, ..self }
    }

    pub(crate) fn in_format(self, format: Option<Format>) -> Self {
        Self { format, ..self }
    }

    /// Sets the name for messages, which must be escaped.
    pub(crate) fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The length of a file or slice, before any decoding.
    pub(crate) fn stored_len(&self) -> Option<u64> {
        match &self.bytes {
            RawBytes::Stored(store) => Some(store.len()),
            RawBytes::Device(_) | RawBytes::Reader { .. } => None,
        }
    }

    /// A second input of the same bytes, if they can be read twice.
    pub(crate) fn reopen(&self) -> Option<Self> {
        let RawBytes::Stored(store) = &self.bytes else { return None };
        Some(Self {
            name: self.name.clone(),
            bytes: RawBytes::Stored(store.clone()),
            may_be_compressed: self.may_be_compressed,
            format: self.format,
            formats_of_set: self.formats_of_set.clone(),
        })
    }

    /// The bytes, without any decoding.
    pub(crate) fn into_reader(self) -> BoxedReader<'a> {
        match self.bytes {
            RawBytes::Stored(store) => Box::new(store),
            RawBytes::Device(file) => Box::new(file),
            RawBytes::Reader { reader, .. } => reader,
        }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
