//! Passing the wrong fields on to whichever of [`save`](super::save) and [`list`](super::list) are
//! asked for.

use std::io::Write;
use std::sync::mpsc::Receiver;

use super::list::ListWriter;
use super::save::FieldSaver;
use super::wrong_fields::WrongField;
use crate::jobs::rewrite::RewrittenBatch;
use crate::model::batch::Batch;
use crate::model::error::Error;
use crate::model::format::Description;

/// Where the wrong fields are written, if anywhere.
#[derive(Default)]
pub(crate) struct WrongFieldOutputs<'a> {
    /// Receives the wrong fields, written as an input.
    pub saved: Option<&'a mut (dyn Write + Send)>,
    /// Receives a table with a row for each wrong field.
    pub list: Option<&'a mut (dyn Write + Send)>,
}

impl WrongFieldOutputs<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.saved.is_none() && self.list.is_none()
    }
}

/// The writers of some [`WrongFieldOutputs`]. They need every batch, even after the comparison has
/// stopped.
pub(super) struct WrongFieldWriters<'a> {
    saver: Option<FieldSaver<'a>>,
    list: Option<ListWriter<'a>>,
}

impl<'a> WrongFieldWriters<'a> {
    /// Starts `outputs`, for an input whose first field has `first_number`. A list needs the reader
    /// to send it `input_offsets`.
    pub fn new(
        outputs: WrongFieldOutputs<'a>,
        format: &'static Description,
        first_number: u64,
        input_offsets: Receiver<Vec<u64>>,
    ) -> Result<Self, Error> {
        let saver = outputs.saved.map(|saved| FieldSaver::new(saved, format, first_number));
        let list = outputs.list.map(|list| ListWriter::new(list, input_offsets, first_number));
        Ok(Self { saver: saver.transpose()?, list: list.transpose()? })
    }

    pub fn add_wrong_fields(&mut self, wrong_fields: &[WrongField]) -> Result<(), Error> {
        if let Some(saver) = &mut self.saver {
            saver.mark_as_wrong(wrong_fields);
        }
        if let Some(list) = &mut self.list {
            list.write_rows(wrong_fields)?;
        }
        Ok(())
    }

    /// Moves past a `batch` that has been compared. `text` has its fields, if they may be saved.
    pub fn end_batch(&mut self, batch: &Batch, text: Option<RewrittenBatch>) -> Result<(), Error> {
        if let Some(saver) = &mut self.saver
            && let Some(text) = text
        {
            saver.add_batch(text)?;
        }
        if let Some(list) = &mut self.list
            && let Some(last) = batch.last_extent()
        {
            list.forget_fields_before(last.number);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Error> {
        if let Some(saver) = self.saver {
            saver.finish()?;
        }
        if let Some(list) = self.list {
            list.finish()?;
        }
        Ok(())
    }
}
