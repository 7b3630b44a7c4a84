//! The lines of a field: its header, and then its rows or the positions of its mines.

use super::{Expect, Grammar, HeaderPlace};
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::{Header, PartialHeader, PositionFormat};
use crate::model::text::count;
use crate::read::options::Rules;
use crate::read::text::diagnose::{self, Before};
use crate::read::text::lines::Line;
use crate::read::text::mines::MineList;
use crate::read::text::syntax::{self, NotRow, Numbers};

impl Grammar {
    /// Takes a header, or its first lines, as read.
    pub fn skip_header(&mut self, partial: PartialHeader, place: HeaderPlace) {
        let (format, header) = (self.rules.format, partial.header);
        self.header = place;
        self.expect = if !format.header.next_line(partial).is_empty() {
            Expect::Header(partial)
        } else if format.positions.is_some() {
            self.mines = MineList::new(header.size, header.mines);
            Expect::Positions(header)
        } else {
            Expect::Rows { size: header.size, seen: 0 }
        };
        self.fields += u64::from(self.open_field().is_some());
    }

    /// Takes `count` rows of the open field as read.
    pub fn skip_rows(&mut self, count: u64) {
        match self.expect {
            Expect::Rows { size, seen } if seen + count == size.rows => {
                self.skip_fields(0, size.cells(), size)
            }
            Expect::Rows { size, seen } => self.expect = Expect::Rows { size, seen: seen + count },
            _ => {}
        }
    }

    /// Takes `pairs` as positions for as long as they are due and right, and returns how many were.
    #[inline]
    pub fn skip_positions(&mut self, pairs: impl Iterator<Item = [u32; 2]>) -> usize {
        let Some(format) = &self.rules.format.positions else { return 0 };
        let Expect::Positions(header) = self.expect else { return 0 };
        let due = header.mines as usize - self.mines.offsets.len();
        self.mines.extend(pairs.take(due).map(|pair| format.cell(pair.map(u64::from))))
    }

    /// Takes `count` more fields as read, with all their cells and the size of the last.
    pub fn skip_fields(&mut self, count: u64, cells: u64, last: Size) {
        (self.fields, self.cells) = (self.fields + count, self.cells.saturating_add(cells));
        (self.before, self.header) = (Before::Field(last), HeaderPlace::default());
        self.expect = Expect::Header(self.rules.format.header.start());
    }

    /// Ends the open field, and returns its size, if [`Grammar::mines`] holds all its mines.
    pub fn end_if_all_mines(&mut self) -> Option<Size> {
        let Expect::Positions(Header { size, mines }) = self.expect else { return None };
        let is_complete = self.mines.offsets.len() as u64 == mines;
        is_complete.then(|| self.skip_fields(0, size.cells(), size)).map(|()| size)
    }

    /// Reads a line of the next header. Without headers, it is the field's first row.
    pub(super) fn header_line(
        &mut self,
        line: Line,
        mut partial: PartialHeader,
    ) -> Result<Option<Size>, Error> {
        let (Rules { format, limit, .. }, field) = (self.rules, self.fields + 1);
        let (wanted, is_first) = (format.header.next_line(partial), partial.read == 0);
        let in_field = |error: Error| error.in_field(field);
        if format.header.is_on_field_line {
            return self.field_line(line).map_err(in_field);
        }
        let bad_header =
            |why| in_field(diagnose::bad_header(line, why, format, wanted, self.before));
        let numbers = match wanted.len() {
            0 => Numbers::default(),
            len => syntax::numbers(syntax::content(line), len, false).map_err(bad_header)?,
        };
        let values = &numbers.values[..wanted.len()];
        let only_zeros = partial.header == Header::default() && numbers.values == [0; 3];
        // A number too large to hold is left for the check of its range.
        if !values.is_empty() && !values.contains(&u64::MAX) {
            self.require_canonical(line, |text| syntax::write_numbers(values, text))
                .map_err(|error| error.in_field((!only_zeros).then_some(field)))?;
        }
        let earlier_fault = self.unless_terminator.take();
        let fault = earlier_fault.or_else(|| diagnose::out_of_range(line, wanted, &numbers, limit));
        if !only_zeros {
            self.require_room(line).and(fault.map_or(Ok(()), Err)).map_err(in_field)?;
        } else if partial.read + wanted.len() == format.header.numbers.len() {
            return self.terminator(line).map(|()| None);
        } else {
            self.unless_terminator = fault;
        }
        wanted.iter().zip(values).for_each(|(number, &value)| partial.push(number.quantity, value));
        let place = if is_first { HeaderPlace::of(line) } else { std::mem::take(&mut self.header) };
        self.skip_header(partial, place);
        if self.open_field().is_none() {
            return Ok(None);
        }
        diagnose::check_header(line, partial.header, limit).map_err(in_field)?;
        self.title_warning.take().map_or(Ok(()), |warning| self.warn(warning))?;
        match wanted {
            [] => self.row_line(line, partial.header.size, 0).map_err(in_field),
            _ => Ok(self.end_if_all_mines()),
        }
    }

    pub(super) fn row_line(
        &mut self,
        line: Line,
        size: Size,
        seen: u64,
    ) -> Result<Option<Size>, Error> {
        let (format, text) = (self.rules.format, syntax::content(line));
        let read = self.read_cells(line, 0, size.cols);
        if read.is_ok() {
            self.fill_with_spaces(line, size.cols)?;
        }
        let why = match read {
            Ok(()) if self.row.len() == size.cols => {
                self.require_canonical(line, |text| format.rows.write(&self.row, text))?;
                self.skip_rows(1);
                return Ok(Some(size));
            }
            Ok(()) => NotRow::TooShort,
            Err(why) => why,
        };
        if !format.has_digit_cells() && syntax::starts_header(text, format) {
            return Err(self.cut_short(Some(line.number)));
        }
        Err(diagnose::bad_row(line, why, format, size, seen))
    }

    pub(super) fn position_line(
        &mut self,
        line: Line,
        size: Size,
        format: &PositionFormat,
    ) -> Result<Option<Size>, Error> {
        let text = syntax::content(line);
        let numbers = match syntax::numbers(text, 2, true) {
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
        Ok(self.end_if_all_mines())
    }

    /// `next_header` is the line of a header that stands where the field should go on.
    pub(super) fn cut_short(&self, next_header: Option<u64>) -> Error {
        let (found, expected) = match self.expect {
            Expect::Positions(header) => {
                (count(self.mines.offsets.len(), "position"), header.mines)
            }
            Expect::Rows { size, seen } => (count(seen, "row"), size.rows),
            _ => (count(0, "row"), 0),
        };
        let stop = next_header.map(|line| format!("the header on line {line}"));
        let stop = stop.as_deref().unwrap_or("the end of the input");
        self.header.line().fault(0, format!("found {found} before {stop}, expected {expected}"))
    }
}
