//! Choosing the writer that suits an output's destination.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use super::blocks::BlockWriter;
use super::comparer::Comparer;
use super::pipe::PipeWriter;
use super::staged::Staged;
use crate::compress::{Compression, Compressor, Effort};
use crate::os;

/// The writer behind an output.
pub(super) enum Sink {
    /// Writes to a pipe, a terminal or a device.
    Pipe(PipeWriter),
    RegularFile(BlockWriter),
    /// Compresses into a file of any kind, or into a [`Comparer`].
    Compressed(Box<Compressor>),
    Compared(Comparer),
}

impl Sink {
    /// A sink that writes to `file`, which is that of `staged` if the output is staged.
    pub fn to_file(
        file: Arc<File>,
        staged: Option<&Staged>,
        compression: Option<Compression>,
        effort: Effort,
    ) -> io::Result<Self> {
        if let Some(kind) = compression {
            let compressor = Compressor::new(kind, effort, Box::new(file));
            return Ok(Self::Compressed(Box::new(compressor)));
        }
        let sink = match staged {
            Some(staged) if staged.replaces_existing() => Self::RegularFile(BlockWriter::new(file)),
            Some(_) => Self::RegularFile(BlockWriter::reserving(file)),
            None if os::regular_len(&file)?.is_some() => Self::RegularFile(BlockWriter::new(file)),
            None => Self::Pipe(PipeWriter::new(file)),
        };
        Ok(sink)
    }

    /// A sink that writes nothing, and compares the bytes that it would write with a file.
    pub fn to_comparer(
        comparer: Comparer,
        compression: Option<Compression>,
        effort: Effort,
    ) -> Self {
        match compression {
            Some(kind) => {
                let compressor = Compressor::new(kind, effort, Box::new(comparer));
                Self::Compressed(Box::new(compressor))
            }
            None => Self::Compared(comparer),
        }
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Pipe(writer) => writer,
            Self::RegularFile(writer) => writer,
            Self::Compressed(writer) => writer,
            Self::Compared(writer) => writer,
        }
    }

    /// Writes whatever is still buffered.
    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Pipe(_) | Self::Compared(_) => Ok(()),
            Self::RegularFile(writer) => writer.finish(),
            Self::Compressed(writer) => writer.finish(),
        }
    }
}
