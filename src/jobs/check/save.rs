//! Writing the wrong fields as an input of their own, in the pass that finds them.

use std::collections::VecDeque;
use std::io::{BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::wrong_fields::WrongField;
use crate::jobs::rewrite::{FieldSink, FieldText, Framer, Rewriter, RewrittenBatch, spool_error};
use crate::model::error::Error;
use crate::model::format::Description;

/// A longer field waits in a temporary file.
const MAX_FIELD_LEN_IN_MEMORY: usize = 8 << 20;
const COPY_BUFFER_LEN: usize = 64 << 10;

/// Takes the text of every field, and writes that of the wrong ones.
pub(super) struct FieldSaver<'a> {
    rewriter: Rewriter,
    filter: FieldFilter<'a>,
}

/// A field may prove wrong at its last row, or even at the start of the next field. So each one is
/// held until the text of the next comes, which is after that has been compared.
struct FieldFilter<'a> {
    output: BufWriter<&'a mut (dyn Write + Send)>,
    framer: Framer,
    held_text: SpooledTempFile,
    held_number: u64,
    is_held_field_complete: bool,
    /// The numbers of the wrong fields that have not been written yet, in order.
    wrong_numbers: VecDeque<u64>,
    fields_written: u64,
    copy_buffer: Vec<u8>,
}

impl<'a> FieldSaver<'a> {
    /// A saver for an input whose first field has `first_number`.
    pub fn new(
        output: &'a mut (dyn Write + Send),
        format: &'static Description,
        first_number: u64,
    ) -> Result<Self, Error> {
        let filter = FieldFilter {
            output: BufWriter::new(output),
            framer: Framer::new(format)?,
            held_text: SpooledTempFile::new(MAX_FIELD_LEN_IN_MEMORY),
            held_number: first_number,
            is_held_field_complete: false,
            wrong_numbers: VecDeque::new(),
            fields_written: 0,
            copy_buffer: vec![0; COPY_BUFFER_LEN],
        };
        Ok(Self { rewriter: Rewriter::new(format), filter })
    }

    pub fn mark_as_wrong(&mut self, wrong_fields: &[WrongField]) {
        self.filter.wrong_numbers.extend(wrong_fields.iter().map(|wrong| wrong.field.number));
    }

    /// Takes the text of a batch, whose wrong fields must have been marked.
    pub fn add_batch(&mut self, text: RewrittenBatch) -> Result<(), Error> {
        self.rewriter.write(text, &mut self.filter)
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.filter.release_held_field()?;
        let FieldFilter { mut output, framer, fields_written, .. } = self.filter;
        framer.finish(fields_written, &mut output)?;
        output.flush().map_err(Error::write)
    }
}

impl FieldFilter<'_> {
    /// Writes the held field if it is wrong, and makes room for the next.
    fn release_held_field(&mut self) -> Result<(), Error> {
        if self.wrong_numbers.front() == Some(&self.held_number) {
            self.wrong_numbers.pop_front();
            self.write_held_field()?;
        }
        self.held_text = SpooledTempFile::new(MAX_FIELD_LEN_IN_MEMORY);
        self.held_number += 1;
        Ok(())
    }

    fn write_held_field(&mut self) -> Result<(), Error> {
        self.fields_written += 1;
        self.held_text.rewind().map_err(spool_error)?;
        loop {
            let len = self.held_text.read(&mut self.copy_buffer).map_err(spool_error)?;
            if len == 0 {
                return Ok(());
            }
            self.framer.write(&self.copy_buffer[..len], &mut self.output)?;
        }
    }
}

impl FieldSink for FieldFilter<'_> {
    fn room(&self) -> u64 {
        // It takes one field at a time.
        0
    }

    fn write(&mut self, field: FieldText) -> Result<(), Error> {
        if self.is_held_field_complete {
            self.release_held_field()?;
        }
        self.is_held_field_complete = field.ends_with_field();
        self.held_text.write_all(field.text).map_err(spool_error)
    }
}
