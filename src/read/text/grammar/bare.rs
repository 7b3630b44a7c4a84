//! Bare fields, which have no header. The size of one is known only at its end, which is a blank
//! line or the end of the input. Until then, the grammar's caller holds its rows.

use super::{Completed, Grammar};
use crate::model::error::Error;
use crate::model::field::{MAX_LINE, Size};
use crate::model::format::Framing;
use crate::model::text::count;
use crate::read::text::diagnose;
use crate::read::text::lines::{Line, LineEnd};
use crate::read::text::syntax::NotRow;

/// What is known of the open bare field.
#[derive(Clone, Copy, Default)]
pub(super) struct BareField {
    /// The number of rows so far, and the width of the widest.
    size: Size,
    first_line: u64,
    /// The line number of the first row that is narrower than the field. There can be one only
    /// where a space is a cell.
    first_short_row: Option<u64>,
    /// The number of the last blank line, if no row has come after it.
    trailing_blank_line: Option<u64>,
}

impl BareField {
    pub fn has_rows(&self) -> bool {
        self.size.rows > 0
    }

    /// The size that the field would have with the `added` rows too.
    fn size_with(&self, added: Size) -> Size {
        Size::new(self.size.rows + added.rows, self.size.cols.max(added.cols))
    }
}

impl Grammar {
    /// Reads a row of the open bare field, or the first of a new one, into [`Grammar::new_cells`].
    pub(super) fn read_bare_row(&mut self, line: Line) -> Result<(), Error> {
        let format = self.rules.format;
        if !self.bare_field.has_rows() {
            self.require_room(line)?;
        }

        self.read_bare_cells(line)?;
        let max_rows = self.rules.limit.rows;
        if self.bare_field.size.rows == max_rows {
            return Err(line.fault(0, format!("found more than {}", count(max_rows, "row"))));
        }
        self.require_canonical(line, |text| format.rows.write(&self.new_cells, text))?;

        self.accept_bare_rows(Size::new(1, self.new_cells.len()), line.number);
        if self.is_too_large_to_hold(self.bare_field.size) {
            return Err(diagnose::field_too_large(line.number));
        }
        Ok(())
    }

    fn is_too_large_to_hold(&self, size: Size) -> bool {
        size.rows * self.rules.format.stride(size.cols) as u64 > MAX_LINE as u64
    }

    /// Whether the canonical `added` rows would be no fault as the next of the open bare field,
    /// or as the first of a new one. The caller checks that the input has room for that field.
    pub fn can_accept_bare_rows(&self, added: Size) -> bool {
        let field = self.bare_field;
        let changes_width = field.has_rows() && added.rows > 0 && added.cols != field.size.cols;
        let size = field.size_with(added);
        !changes_width && size.fits(self.rules.limit) && !self.is_too_large_to_hold(size)
    }

    /// Accepts the `added` rows, which start on `first_line`, as the next of the open bare field,
    /// or as the first of a new one.
    pub fn accept_bare_rows(&mut self, added: Size, first_line: u64) {
        if added.rows == 0 {
            return;
        }
        let field = &mut self.bare_field;
        if !field.has_rows() {
            field.first_line = first_line;
        } else if added.cols > field.size.cols {
            field.first_short_row = Some(field.first_line);
        } else if added.cols < field.size.cols {
            field.first_short_row.get_or_insert(first_line);
        }
        field.size = field.size_with(added);
        field.trailing_blank_line = None;
    }

    /// Accepts a blank line, and the `added` rows below it, which start on `first_line`. The bare
    /// field above it must have been ended.
    pub fn accept_bare_rows_after_blank_line(&mut self, added: Size, first_line: u64) {
        self.bare_field.trailing_blank_line = Some(first_line - 1);
        self.accept_bare_rows(added, first_line);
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
    ) -> Result<Option<Completed>, Error> {
        let is_canonical_gap = self.rules.format.framing == Framing::Blank
            && self.bare_field.has_rows()
            && line.text.is_empty()
            && line.end == LineEnd::Lf;
        if !is_canonical_gap {
            self.check_blank_line(line)?;
        }
        let size = self.end_bare_field()?;
        self.bare_field.trailing_blank_line = Some(line.number);
        Ok(size.map(Completed::BareField))
    }

    /// Ends any open bare field, and returns its size. Call this at the end of the input, before
    /// [`Grammar::finish`].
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

        if let Some(line_number) = field.first_short_row {
            self.warn_of_short_row(line_number)?;
        }
        self.accept_fields(1, size.cells(), size);
        Ok(Some(size))
    }
}
