//! Gathering the rows of a field that crosses chunks, and cutting a large one into bands.

use bytes::Bytes;

use super::rope::Rope;
use crate::model::batch::{Extent, Run};
use crate::model::field::Size;
use crate::model::format::Description;
use crate::model::stretches::shared_stretches;
use crate::read::options::Tuning;
use crate::read::text::grammar::{Completed, Grammar};

/// Collects whole fields and the rows of the open one, and hands them on as runs.
pub(super) struct Assembler {
    format: &'static Description,
    tuning: Tuning,
    /// The field that is being read. Its `held` rows are those in `open_text`, and its `own` rows
    /// are those that no band has answered yet. It is `None` for a bare field, whose size is not
    /// yet known.
    open_field: Option<Extent>,
    open_text: Rope,
    /// What is ready to be answered, in input order.
    runs: Vec<Run>,
}

impl Assembler {
    pub fn new(format: &'static Description, tuning: Tuning) -> Self {
        Self { format, tuning, open_field: None, open_text: Rope::new(tuning), runs: Vec::new() }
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

    /// Collects what the grammar's last line has `completed`.
    pub fn add_from_grammar(&mut self, completed: Completed, grammar: &mut Grammar) {
        let number = grammar.fields_begun;
        let row_format = self.format.rows;
        match completed {
            Completed::Row(size) => {
                self.open_text.push_row(&grammar.new_cells, row_format);
                self.count_rows(number, size, 1);
            }
            Completed::BareRow => self.open_text.push_row(&grammar.new_cells, row_format),
            Completed::BareField(size) => self.end_held_field(number, size),
            Completed::OneLineField(size) => {
                for row in grammar.new_cells.chunks(size.cols) {
                    self.open_text.push_row(row, row_format);
                }
                self.end_held_field(number, size);
            }
            Completed::Positions(size) => {
                let mines = std::mem::take(&mut grammar.mines);
                let extent = Extent::whole(number, size);
                self.runs.push(Run::Positions { extent, offsets: mines.offsets.into() });
            }
        }
    }

    /// Adds canonical rows to the open bare field. They are held until its end.
    pub fn add_bare_rows(&mut self, text: Bytes) {
        self.open_text.push(text);
    }

    /// Hands on a field whose rows have all been held. A large one is cut into bands, so that
    /// the workers can share it.
    pub fn end_held_field(&mut self, number: u64, size: Size) {
        let stride = self.format.stride(size.cols);
        let len = size.rows as usize * stride;
        let has_short_rows = self.open_text.len() < len;
        let mut parts = self.open_text.take();
        if has_short_rows {
            parts = vec![filled_with_spaces(&parts.concat(), size).into()];
        }

        let whole = Extent::whole(number, size);
        if len <= self.tuning.max_held_len {
            self.runs.push(Run::Band { extent: whole, parts: parts.into() });
            return;
        }
        let band_rows = self.format.rows_per_band(size.cols, self.tuning.chunk_len);
        for extent in whole.bands(band_rows, self.format.reach()) {
            let held_bytes = extent.held.start as usize * stride..extent.held.end as usize * stride;
            self.runs
                .push(Run::Band { extent, parts: shared_stretches(&parts, held_bytes).into() });
        }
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
        let is_too_large = rows_read * stride as u64 > self.tuning.max_held_len as u64;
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

/// The `rows` of a field of `size` in which a space is a cell, with each short row filled up.
fn filled_with_spaces(rows: &[u8], size: Size) -> Vec<u8> {
    let stride = size.cols + 1;
    let mut filled = vec![b' '; size.rows as usize * stride];
    let mut start = 0;
    for (row, end) in filled.chunks_exact_mut(stride).zip(memchr::memchr_iter(b'\n', rows)) {
        row[..end - start].copy_from_slice(&rows[start..end]);
        row[size.cols] = b'\n';
        start = end + 1;
    }
    filled
}
