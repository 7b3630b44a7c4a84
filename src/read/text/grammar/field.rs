//! The lines of a field: its header, and then its rows or the positions of its mines.

use super::{Completed, Expect, Grammar, HeaderPlace};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Header, HeaderNumber, PartialHeader};
use crate::model::text::count;
use crate::read::text::diagnose;
use crate::read::text::lines::Line;
use crate::read::text::syntax::{self, NotRow, Numbers};

impl Grammar {
    /// Reads a line of the next header, of which `partial` has been read. In a format whose fields
    /// have a fixed size and no header, the line is the field's first row.
    pub(super) fn read_header_line(
        &mut self,
        line: Line,
        mut partial: PartialHeader,
    ) -> Result<Option<Completed>, Error> {
        let format = self.rules.format;
        let field = self.fields_begun + 1;
        let in_field = |error: Error| error.in_field(field);
        if format.header.is_on_field_line {
            return self.read_one_line_field(line);
        }

        let wanted = format.header.next_line(partial);
        let numbers = self.read_header_numbers(line, wanted).map_err(in_field)?;
        let may_be_terminator = partial.header == Header::default() && numbers.are_all_zero();
        if may_be_terminator {
            self.require_canonical_numbers(line, &numbers.values[..wanted.len()])?;
            let fault = self.take_range_fault(line, wanted, &numbers);
            let is_last_line = partial.read + wanted.len() == format.header.numbers.len();
            if is_last_line {
                self.read_terminator(line)?;
                return Ok(None);
            }
            self.fault_unless_terminator = fault;
        } else {
            self.check_header_line(line, wanted, &numbers).map_err(in_field)?;
        }

        let is_first_line = partial.read == 0;
        let place = if is_first_line {
            HeaderPlace::of(line)
        } else {
            std::mem::take(&mut self.header_place)
        };
        for (number, value) in wanted.iter().zip(numbers.values) {
            partial.push(number.quantity, value);
        }
        self.accept_header(partial, place);
        if self.open_field().is_none() {
            return Ok(None);
        }
        self.begin_field(line, partial.header)
    }

    fn read_header_numbers(&self, line: Line, wanted: &[HeaderNumber]) -> Result<Numbers, Error> {
        if wanted.is_empty() {
            return Ok(Numbers::default());
        }
        syntax::read_numbers(syntax::content(line), wanted.len()).map_err(|why| {
            diagnose::bad_header(line, why, self.rules.format, wanted, self.preceding)
        })
    }

    /// Checks a line of a header that is not the terminator.
    fn check_header_line(
        &mut self,
        line: Line,
        wanted: &[HeaderNumber],
        numbers: &Numbers,
    ) -> Result<(), Error> {
        self.require_canonical_numbers(line, &numbers.values[..wanted.len()])?;
        self.require_room(line)?;
        match self.take_range_fault(line, wanted, numbers) {
            Some(fault) => Err(fault),
            None => Ok(()),
        }
    }

    fn require_canonical_numbers(&self, line: Line, values: &[u64]) -> Result<(), Error> {
        // A number that is too large to hold is left for the check of its range.
        if values.is_empty() || values.contains(&u64::MAX) {
            return Ok(());
        }
        self.require_canonical(line, |text| syntax::write_numbers(values, text))
    }

    /// The error for the header's first number that is out of range, on this line or an earlier.
    fn take_range_fault(
        &mut self,
        line: Line,
        wanted: &[HeaderNumber],
        numbers: &Numbers,
    ) -> Option<Error> {
        let earlier_fault = self.fault_unless_terminator.take();
        earlier_fault.or_else(|| diagnose::out_of_range(line, wanted, numbers, self.rules.limit))
    }

    /// Checks the whole header that `line` has completed, and reads any cells that come with it.
    fn begin_field(&mut self, line: Line, header: Header) -> Result<Option<Completed>, Error> {
        let field = self.fields_begun;
        let in_field = |error: Error| error.in_field(field);
        diagnose::check_header(line, header, self.rules.limit).map_err(in_field)?;
        if let Some(warning) = self.title_warning.take() {
            self.warn(warning)?;
        }

        if self.rules.format.header.is_empty() {
            self.read_row(line, header.size, 0).map_err(in_field)?;
            return Ok(Some(Completed::Row(header.size)));
        }
        // A field that is given by positions may have no mines, and then ends with its header.
        Ok(self.end_field_if_all_mines())
    }

    /// Reads a row into [`Grammar::new_cells`]. `seen` rows of its field have come before it.
    pub(super) fn read_row(&mut self, line: Line, size: Size, seen: u64) -> Result<(), Error> {
        if let Err(why) = self.read_cells(line, 0, size.cols) {
            return Err(self.explain_bad_row(line, why, size, seen));
        }
        self.fill_with_spaces(line, size.cols)?;
        if self.new_cells.len() < size.cols {
            return Err(self.explain_bad_row(line, NotRow::TooShort, size, seen));
        }
        self.require_canonical(line, |text| self.rules.format.rows.write(&self.new_cells, text))?;
        self.accept_rows(1);
        Ok(())
    }

    /// If the line is clearly the next header, the fault is that the field has too few rows.
    fn explain_bad_row(&self, line: Line, why: NotRow, size: Size, seen: u64) -> Error {
        let format = self.rules.format;
        if !format.has_digit_cells() && syntax::starts_header(syntax::content(line), format) {
            return self.cut_short(Some(line.number));
        }
        diagnose::bad_row(line, why, format, size, seen)
    }

    /// Reads the position of a mine in a field of `size`.
    pub(super) fn read_position(
        &mut self,
        line: Line,
        size: Size,
    ) -> Result<Option<Completed>, Error> {
        let Some(format) = &self.rules.format.positions else { return Ok(None) };
        let text = syntax::content(line);
        let numbers = match syntax::read_position(text) {
            Ok(numbers) => numbers,
            Err(_) if syntax::starts_header(text, self.rules.format) => {
                return Err(self.cut_short(Some(line.number)));
            }
            Err(why) => return Err(diagnose::bad_position(line, why, format)),
        };

        let cell = format.cell([numbers.values[0], numbers.values[1]]);
        if !self.mines.push(cell) {
            return Err(diagnose::refused_position(line, &numbers, format, size));
        }
        self.require_canonical(line, |text| format.write(cell, text))?;
        Ok(self.end_field_if_all_mines())
    }

    /// The error for an open field that lacks rows or positions. It points at the field's header.
    /// The field is cut short by a header on `next_header_line`, or else by the end of the input.
    pub(super) fn cut_short(&self, next_header_line: Option<u64>) -> Error {
        let (found, expected) = match self.expect {
            Expect::Positions(header) => {
                (count(self.mines.offsets.len(), "position"), header.mines)
            }
            Expect::Rows { size, seen } => (count(seen, "row"), size.rows),
            _ => (count(0, "row"), 0),
        };
        let stop = match next_header_line {
            Some(line_number) => format!("the header on line {line_number}"),
            None => "the end of the input".to_owned(),
        };
        let message = format!("found {found} before {stop}, expected {expected}");
        self.header_place.line().fault(0, message)
    }
}
