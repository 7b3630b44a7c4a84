//! Writing what stands before and after the fields of one input: their count, or a terminator.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};

use crate::jobs::leading_blank::LeadingBlank;
use crate::model::error::Error;
use crate::model::format::{Description, Framing};

/// The size of the buffer through which a spool is copied to the output.
const COPY_BUFFER_SIZE: usize = 256 << 10;

/// Makes a whole input from the text of its fields.
pub(in crate::jobs) struct Framer {
    format: &'static Description,
    /// In a format that starts with the number of fields, they wait in this temporary file until
    /// that number is known.
    spool: Option<BufWriter<File>>,
    leading_blank: LeadingBlank,
}

impl Framer {
    pub fn new(format: &'static Description) -> Result<Self, Error> {
        let mut spool = None;
        if format.framing == Framing::Count {
            let file = tempfile::tempfile().map_err(spool_error)?;
            spool = Some(BufWriter::new(file));
        }
        Ok(Self { format, spool, leading_blank: LeadingBlank::of_input(format) })
    }

    /// Writes some text of the fields. Every call must be given the same `output`.
    pub fn write(&mut self, text: &[u8], output: &mut dyn Write) -> Result<(), Error> {
        let text = self.leading_blank.strip(text);
        match &mut self.spool {
            Some(spool) => spool.write_all(text).map_err(spool_error),
            None => output.write_all(text).map_err(Error::write),
        }
    }

    /// Completes the input, which has this many `fields`.
    pub fn finish(self, fields: u64, output: &mut dyn Write) -> Result<(), Error> {
        if let Some(spool) = self.spool {
            let mut file = spool.into_inner().map_err(|cause| spool_error(cause.into_error()))?;
            file.rewind().map_err(spool_error)?;

            output.write_all(&self.format.opening(fields)).map_err(Error::write)?;
            let mut spooled = BufReader::with_capacity(COPY_BUFFER_SIZE, file);
            io::copy(&mut spooled, output).map_err(Error::write)?;
        }
        output.write_all(&self.format.closing()).map_err(Error::write)
    }
}

pub(in crate::jobs) fn spool_error(cause: io::Error) -> Error {
    Error::io("use a temporary file", cause)
}
