//! Bare fields, which have no header. The size of one is known only at its end, so its rows are
//! held until a blank line or the end of the input.

use super::Grammar;
use crate::model::error::Error;
use crate::model::field::{MAX_LINE, Size};
use crate::model::format::Framing;
use crate::model::text::count;
use crate::read::text::diagnose;
use crate::read::text::lines::{Line, LineEnd};
use crate::read::text::syntax::NotRow;

/// The rows so far of a bare field.
#[derive(Default)]
pub(super) struct BareField {
    cells: Vec<u8>,
    /// The number of rows, and the width of the widest.
    size: Size,
    /// The width of each row. It is only kept where a space is a cell, since only there may the
    /// widths differ.
    widths: Vec<u32>,
    first_line: u64,
    /// The number of the last blank line, if no row has come after it.
    trailing_blank_line: Option<u64>,
}

impl BareField {
    pub fn has_rows(&self) -> bool {
        self.size.rows > 0
    }

    /// The line number of the first row that is narrower than the field.
    fn first_short_row(&self) -> Option<u64> {
        let index = self.widths.iter().position(|&width| width as usize != self.size.cols)?;
        Some(self.first_line + index as u64)
    }

    /// The cells, with each short row filled up with spaces.
    fn filled_cells(&self) -> Vec<u8> {
        let mut filled = vec![b' '; self.size.cells() as usize];
        let mut start = 0;
        for (row, &width) in filled.chunks_mut(self.size.cols).zip(&self.widths) {
            let width = width as usize;
            row[..width].copy_from_slice(&self.cells[start..start + width]);
            start += width;
        }
        filled
    }
}

impl Grammar {
    /// Adds a row to the open bare field, or begins one.
    pub(super) fn read_bare_row(&mut self, line: Line) -> Result<(), Error> {
        let format = self.rules.format;
        if !self.bare_field.has_rows() {
            self.require_room(line)?;
            self.bare_field.first_line = line.number;
        }

        self.read_bare_cells(line)?;
        let max_rows = self.rules.limit.rows;
        if self.bare_field.size.rows == max_rows {
            return Err(line.fault(0, format!("found more than {}", count(max_rows, "row"))));
        }
        self.require_canonical(line, |text| format.rows.write(&self.new_cells, text))?;

        let width = self.new_cells.len();
        let field = &mut self.bare_field;
        field.size.rows += 1;
        field.size.cols = field.size.cols.max(width);
        field.trailing_blank_line = None;
        let field_bytes = field.size.rows * format.stride(field.size.cols) as u64;
        if field_bytes > MAX_LINE as u64 {
            return Err(diagnose::field_too_large(line.number));
        }
        if format.has_space_cell() {
            field.widths.push(width as u32);
        }
        field.cells.extend_from_slice(&self.new_cells);
        Ok(())
    }

    /// Reads a row into [`Grammar::new_cells`], and checks its width.
    fn read_bare_cells(&mut self, line: Line) -> Result<(), Error> {
        let format = self.rules.format;
        let size = self.bare_field.size;
        // The first row sets the width, unless spaces are cells: those may have been trimmed.
        let may_have_any_width = size.rows == 0 || format.has_space_cell();
        let max_cells = if may_have_any_width { self.rules.limit.cols } else { size.cols };

        let why = match self.read_cells(line, 0, max_cells) {
            Ok(()) if may_have_any_width || self.new_cells.len() == size.cols => return Ok(()),
            Ok(()) => NotRow::TooShort,
            Err(NotRow::TooLong { at }) if may_have_any_width => {
                return Err(line.fault(at, format!("found more than {max_cells} columns")));
            }
            Err(why) => why,
        };
        Err(diagnose::bad_row(line, why, format, size, size.rows))
    }

    /// Reads a blank line, which ends any bare field above it.
    pub(super) fn read_blank_between_bare_fields(
        &mut self,
        line: Line,
    ) -> Result<Option<Size>, Error> {
        let is_canonical_gap = self.rules.format.framing == Framing::Blank
            && self.bare_field.has_rows()
            && line.text.is_empty()
            && line.end == LineEnd::Lf;
        if !is_canonical_gap {
            self.check_blank_line(line)?;
        }
        let size = self.end_bare_field()?;
        self.bare_field.trailing_blank_line = Some(line.number);
        Ok(size)
    }

    /// Ends any open bare field, and returns its size. Its cells are then in
    /// [`Grammar::new_cells`]. Call this at the end of the input, before [`Grammar::finish`].
    pub fn end_bare_field(&mut self) -> Result<Option<Size>, Error> {
        let field = std::mem::take(&mut self.bare_field);
        if self.rules.is_canonical()
            && let Some(line_number) = field.trailing_blank_line
        {
            let error = Error::input("found a blank line, expected the end of the input");
            return Err(error.on_line(line_number));
        }
        let size = field.size;
        if size.cols == 0 {
            return Ok(None);
        }

        if let Some(line_number) = field.first_short_row() {
            self.warn_of_short_row(line_number)?;
            self.new_cells = field.filled_cells();
        } else {
            self.new_cells = field.cells;
        }
        self.accept_fields(1, size.cells(), size);
        Ok(Some(size))
    }
}
