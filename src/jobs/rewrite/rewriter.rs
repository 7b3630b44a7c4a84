//! The serial stage of rewriting: handing the text of each batch to a sink, in order.

use super::batch::{DeferredBand, RewrittenBatch};
use super::lists::ListWriter;
use crate::model::batch::Extent;
use crate::model::error::Error;
use crate::model::field::{MAX_LINE, MAX_POSITIONS};
use crate::model::format::Description;
use crate::pipeline::buffer::Pool;
use crate::read::Delivery;

/// Where rewritten fields go.
pub(in crate::jobs) trait FieldSink {
    /// How many more bytes it wants. The next write has no more than that, unless it holds text of
    /// only one field.
    fn room(&self) -> u64;

    fn write(&mut self, fields: FieldText) -> Result<(), Error>;
}

/// Some canonical text, which may begin in the middle of a field. It either ends where a field
/// does, or lies within one.
#[derive(Clone, Copy)]
pub(in crate::jobs) struct FieldText<'a> {
    pub text: &'a [u8],
    /// The number of fields that end within it.
    pub ended_fields: u64,
    /// If the text begins a field, this is its length together with any rest of that field.
    pub completed_len: u64,
}

impl FieldText<'_> {
    pub fn ends_with_field(&self) -> bool {
        self.ended_fields > 0
    }
}

/// Writes rewritten batches in order, and finds the errors that a single batch cannot show.
pub(in crate::jobs) struct Rewriter {
    to: &'static Description,
    /// The mines so far of a field whose bands are being gathered into one list.
    mines: Vec<u64>,
    lists: ListWriter,
    /// The number of fields that have been written in full.
    pub fields: u64,
    /// The number of cells in the batches that have been written.
    pub cells: u64,
}

impl Rewriter {
    pub fn new(to: &'static Description) -> Self {
        Self { to, mines: Vec::new(), lists: ListWriter::default(), fields: 0, cells: 0 }
    }

    /// How the reader must deliver fields that go `from` one format `to` another. It fails if the
    /// formats are different puzzles.
    pub fn delivery(from: &Description, to: &Description) -> Result<Delivery, Error> {
        if from.puzzle != to.puzzle {
            return Err(Error::usage(format_args!(
                "{} is another puzzle than {}, and cannot be written in it",
                from.name, to.name
            )));
        }
        Ok(if to.positions.is_some() { Delivery::AsGiven } else { Delivery::Rows })
    }

    pub fn write(&mut self, batch: RewrittenBatch, sink: &mut dyn FieldSink) -> Result<(), Error> {
        let mut unwritten = Unwritten {
            open_field_len: batch.open_field_len,
            ..Unwritten::new(&batch.text, &batch.field_ends)
        };
        for band in batch.deferred_bands {
            self.write_text(unwritten.take_up_to(band.text_offset), sink)?;
            self.add_band(band, sink)?;
        }
        self.write_text(unwritten, sink)?;
        self.cells = self.cells.saturating_add(batch.cells);

        match batch.misfit {
            Some(extent) => Err(self.refuse_size(&extent)),
            None => Ok(()),
        }
    }

    /// Checks that the output may end here.
    pub fn check_end(&self) -> Result<(), Error> {
        if self.fields == 0 && !self.to.can_hold_no_fields() {
            return Err(self.cannot_hold("an input without fields"));
        }
        Ok(())
    }

    /// Gathers the mines of `band`, and writes the list of its field if it is the last.
    fn add_band(&mut self, band: DeferredBand, sink: &mut dyn FieldSink) -> Result<(), Error> {
        self.mines.extend(band.mines);
        if self.mines.len() as u64 > MAX_POSITIONS {
            let error = self.cannot_hold(&format!("more than {MAX_POSITIONS} mines in a field"));
            return Err(error.in_field(band.extent.number));
        }
        if !band.extent.ends_field() {
            return Ok(());
        }

        let mut list = Pool::default().take();
        self.lists.push(self.to, band.extent.size, &self.mines, &mut list);
        self.mines = Vec::new();
        self.write_text(Unwritten::new(&list, &[list.len() as u32]), sink)
    }

    /// Writes all of `unwritten`, in as few calls as the sink's room allows.
    fn write_text(
        &mut self,
        mut unwritten: Unwritten,
        sink: &mut dyn FieldSink,
    ) -> Result<(), Error> {
        while !unwritten.is_empty() {
            let next = unwritten.take_fields(sink.room());
            // Text in which no field ends is still a part of one.
            let touched_fields = next.ended_fields.max(1);
            if self.to.holds_one_field() && self.fields + touched_fields > 1 {
                return Err(self.cannot_hold("a second field"));
            }
            sink.write(next)?;
            self.fields += next.ended_fields;
        }
        Ok(())
    }

    /// The error for a field whose size the target format cannot hold.
    fn refuse_size(&self, extent: &Extent) -> Error {
        let header = &self.to.header;
        let allowed = if let Some(fixed_size) = header.fixed_size {
            fixed_size.to_string()
        } else if header.allows_size(extent.size) {
            format!("those of up to {} MiB", MAX_LINE >> 20)
        } else {
            "squares".to_owned()
        };
        let error = self.cannot_hold(&format!("a field of {}, only {allowed}", extent.size));
        error.in_field(extent.number)
    }

    fn cannot_hold(&self, what: &str) -> Error {
        Error::input(format_args!("{} cannot hold {what}", self.to.name))
    }
}

/// The part of a text that is still to be written, which is `text[start..]`.
struct Unwritten<'a> {
    text: &'a [u8],
    start: usize,
    /// The offsets in `text` at which the remaining fields end.
    field_ends: &'a [u32],
    /// See [`RewrittenBatch::open_field_len`].
    open_field_len: u64,
}

impl<'a> Unwritten<'a> {
    fn new(text: &'a [u8], field_ends: &'a [u32]) -> Self {
        Self { text, start: 0, field_ends, open_field_len: 0 }
    }

    fn is_empty(&self) -> bool {
        self.start >= self.text.len()
    }

    /// Splits off the part that comes before `offset`.
    fn take_up_to(&mut self, offset: usize) -> Self {
        let count = self.field_ends.partition_point(|&end| end as usize <= offset);
        let (taken_ends, later_ends) = self.field_ends.split_at(count);
        let taken = Self { text: &self.text[..offset], field_ends: taken_ends, ..*self };
        self.start = offset;
        self.field_ends = later_ends;
        taken
    }

    /// Takes as many fields as fit into `max_len` bytes, and at least one. If no field ends in the
    /// text, it takes all of that.
    fn take_fields(&mut self, max_len: u64) -> FieldText<'a> {
        let rest = &self.text[self.start..];
        if self.field_ends.is_empty() {
            self.start = self.text.len();
            return FieldText { text: rest, ended_fields: 0, completed_len: self.open_field_len };
        }

        let fits = |&end: &u32| (end as usize - self.start) as u64 <= max_len;
        let count = self.field_ends.partition_point(fits).max(1);
        let len = self.field_ends[count - 1] as usize - self.start;
        self.start += len;
        self.field_ends = &self.field_ends[count..];
        FieldText { text: &rest[..len], ended_fields: count as u64, completed_len: len as u64 }
    }
}
