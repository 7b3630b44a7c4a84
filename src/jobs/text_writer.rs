//! Buffering a job's output, without keeping it from a peer that waits for it.

use std::io::{self, BufWriter, Write};

use crate::model::error::Error;
use crate::model::summary::Summary;
use crate::read::Reader;

/// Short texts are gathered up to this size. Longer ones are written as they are.
const BUFFER_SIZE: usize = 32 << 10;

/// Buffers the output of a job that reads an input.
pub(super) struct TextWriter<'a> {
    output: BufWriter<&'a mut (dyn Write + Send)>,
    flushes_each_write: bool,
}

impl<'a> TextWriter<'a> {
    pub fn new(output: &'a mut (dyn Write + Send)) -> Self {
        Self { output: BufWriter::with_capacity(BUFFER_SIZE, output), flushes_each_write: false }
    }

    /// Chooses when to flush, to suit `reader`. If its input can stall, every write is flushed,
    /// since the sender may wait for that output before it sends more.
    pub fn adapt_to(&mut self, reader: &Reader) {
        self.flushes_each_write = reader.can_stall();
    }

    /// Writes what is buffered, even if the job has failed. Returns the job's `result`, unless only
    /// this write fails.
    pub fn finish(mut self, result: Result<Summary, Error>) -> Result<Summary, Error> {
        let flushed = self.output.flush();
        // Taking the `BufWriter` apart keeps its `Drop` from trying a failed write again.
        drop(self.output.into_parts());
        let summary = result?;
        flushed.map_err(Error::write)?;
        Ok(summary)
    }
}

impl Write for TextWriter<'_> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.output.write_all(text)?;
        if self.flushes_each_write {
            self.output.flush()?;
        }
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
