//! Gathering the rows of a field that crosses chunks, and cutting a large one into bands.

use bytes::Bytes;

use super::rope::Rope;
use crate::model::batch::{Extent, Run};
use crate::model::field::Size;
use crate::model::format::Description;
use crate::read::options::Tuning;
use crate::read::text::grammar::Grammar;

/// Collects whole fields and the rows of the open one, and hands them on as runs.
pub(super) struct Assembler {
    format: &'static Description,
    /// A field of more than this many bytes is handed on in bands as its rows arrive.
    max_held_len: usize,
    /// The field that is being read. Its `held` rows are those in `open_text`, and its `own` rows
    /// are those that no band has answered yet.
    open_field: Option<Extent>,
    open_text: Rope,
    /// What is ready to be answered, in input order.
    runs: Vec<Run>,
}

impl Assembler {
    pub fn new(format: &'static Description, tuning: Tuning) -> Self {
        Self {
            format,
            max_held_len: tuning.max_held_len,
            open_field: None,
            open_text: Rope::new(tuning),
            runs: Vec::new(),
        }
    }

    /// Adds whole fields, which need no assembling.
    pub fn add_run(&mut self, run: Run) {
        self.runs.push(run);
    }

    /// Adds the text of `count` canonical rows to the field with this `number` and `size`.
    pub fn add_rows(
        &mut self,
        number: u64,
        size: Size,
        text: impl IntoIterator<Item = Bytes>,
        count: u64,
    ) {
        for part in text {
            self.open_text.push(part);
        }
        self.count_rows(number, size, count);
    }

    /// Adds the rows or the positions that the grammar has just read for a field of `size`.
    pub fn add_from_grammar(&mut self, size: Size, grammar: &mut Grammar) {
        let number = grammar.fields_begun;
        if self.format.positions.is_some() {
            let mines = std::mem::take(&mut grammar.mines);
            let extent = Extent::whole(number, size);
            self.runs.push(Run::Positions { extent, offsets: mines.offsets.into() });
            return;
        }

        let mut count = 0;
        for row in grammar.new_cells.chunks(size.cols) {
            self.open_text.push_row(row, self.format.rows);
            count += 1;
        }
        self.count_rows(number, size, count);
    }

    /// Records that `open_text` has gained `count` rows, and ends the field if they are its last.
    fn count_rows(&mut self, number: u64, size: Size, count: u64) {
        let no_rows_yet = || Extent::whole(number, size).band(0..0, 0);
        let open = self.open_field.get_or_insert_with(no_rows_yet);
        open.held.end += count;
        open.own.end += count;
        if let Some(extent) = self.open_field.take_if(|open| open.ends_field()) {
            self.runs.push(Run::Band { extent, parts: self.open_text.take().into() });
        }
    }

    /// All that can be answered now. That depends only on the rows read so far, and not on where
    /// the chunks were cut, so the output before an error is always the same.
    pub fn take_runs(&mut self) -> Vec<Run> {
        if let Some(band) = self.cut_band() {
            self.runs.push(band);
        }
        std::mem::take(&mut self.runs)
    }

    /// If the open field is too large to hold, cuts off the rows whose neighbours have all come.
    fn cut_band(&mut self) -> Option<Run> {
        let open = self.open_field.as_mut()?;
        let stride = self.format.stride(open.size.cols);
        let reach = self.format.reach() as u64;
        let rows_read = open.held.end;
        let band_end = rows_read.saturating_sub(reach);
        let is_too_large = rows_read * stride as u64 > self.max_held_len as u64;
        if !is_too_large || band_end <= open.own.start {
            return None;
        }

        let extent = Extent { own: open.own.start..band_end, ..open.clone() };
        // The next band needs the rows within reach above it.
        open.own.start = band_end;
        open.held.start = band_end.saturating_sub(reach);
        let parts = self.open_text.take_but_keep(open.rows_in_text() * stride);
        Some(Run::Band { extent, parts: parts.into() })
    }
}
