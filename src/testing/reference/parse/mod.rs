//! Which line may follow which, and where each fault is reported.
//!
//! ```text
//! input = [count] {header (rows | positions)} [terminator {note}]
//! ```
//!
//! A field may also be [bare, or stand on one line](whole_fields).

mod whole_fields;

use std::ops::RangeInclusive;

use super::lines::{Line, Number};
use super::other_files::may_hide_fields;
use super::{Grid, Place, Position};
use crate::model::field::MAX_POSITIONS;
use crate::model::format::{Description, Framing, HeaderNumber, PositionFormat, Quantity};

const MAX_ROWS: u64 = 1_000_000_000_000;
const MAX_COLS: u64 = 10_000_000;
/// A header of a few bytes can describe a field of positions, or of missing spaces, that takes
/// hours to answer, so the reference gives up on a field with more cells than this.
const MAX_PAINTED_CELLS: u64 = 100_000;

#[derive(Clone, Copy)]
struct Header {
    rows: u64,
    cols: u64,
    mines: u64,
    /// The start of its first line, which is where a field that is cut short is reported.
    place: Place,
}

impl Header {
    fn set(&mut self, quantity: Quantity, value: u64) {
        match quantity {
            Quantity::Rows => self.rows = value,
            Quantity::Cols => self.cols = value,
            Quantity::Size => (self.rows, self.cols) = (value, value),
            Quantity::Mines => self.mines = value,
        }
    }

    fn cells(self) -> u64 {
        self.rows.saturating_mul(self.cols)
    }
}

fn allowed_values(quantity: Quantity) -> RangeInclusive<u64> {
    match quantity {
        Quantity::Rows => 1..=MAX_ROWS,
        Quantity::Cols | Quantity::Size => 1..=MAX_COLS,
        Quantity::Mines => 0..=MAX_POSITIONS,
    }
}

/// The line that says how many fields follow.
#[derive(Clone, Copy)]
struct Count {
    fields: u64,
    place: Place,
}

/// Reads lines from first to last. Each method fails with the place of the first fault.
pub(super) struct Parser<'a> {
    format: &'static Description,
    unread: &'a [Line],
    /// The first title, until a header has followed it.
    lone_title: Option<&'a Line>,
    count: Option<Count>,
    pub fields: Vec<Grid>,
    pub mine_lists: Vec<Vec<Position>>,
    pub warnings: usize,
    has_filled_row: bool,
    pub is_too_large: bool,
}

impl<'a> Parser<'a> {
    /// `lines` start after the titles.
    pub fn new(format: &'static Description, lines: &'a [Line], title: Option<&'a Line>) -> Self {
        Self {
            format,
            unread: lines,
            lone_title: title,
            count: None,
            fields: Vec::new(),
            mine_lists: Vec::new(),
            warnings: 0,
            has_filled_row: false,
            is_too_large: false,
        }
    }

    pub fn parse_input(&mut self) -> Result<(), Place> {
        if self.format.framing == Framing::Count
            && let Some(line) = self.next_line()
        {
            self.count = Some(Count { fields: line.numbers(1)?[0].value, place: line.start() });
        }

        while let Some(first_line) = self.start_of_next_field()? {
            if self.format.header.is_bare() {
                self.parse_bare_field(first_line)?;
                continue;
            }
            let Some(header) = self.parse_header(first_line)? else {
                self.check_end_of_fields()?;
                return self.parse_after_terminator();
            };
            // Titles above a field draw one warning.
            if self.lone_title.is_some() {
                self.lone_title = None;
                self.warnings += 1;
            }
            let grid = match &self.format.positions {
                Some(position_format) => self.parse_positions(header, position_format)?,
                None if self.format.header.is_on_field_line => {
                    self.parse_cells_on_line(header, first_line)?
                }
                None => self.parse_rows(header)?,
            };
            self.fields.push(grid);
        }

        self.check_end_of_fields()?;
        if self.fields.is_empty() && self.count.is_none() {
            // Only bare fields may be missing altogether, which draws a warning.
            if !self.format.header.is_bare() {
                return Err(Place::WHOLE_INPUT);
            }
            self.warnings += 1;
        }
        // A missing terminator draws a warning.
        if self.format.framing == Framing::Zeros {
            self.warnings += 1;
        }
        Ok(())
    }

    /// Passes over the lines that are not `is_wanted`, and returns the next without taking it.
    fn skip_to(&mut self, is_wanted: fn(&Line) -> bool) -> Option<&'a Line> {
        let skipped = self.unread.iter().take_while(|line| !is_wanted(line)).count();
        self.unread = &self.unread[skipped..];
        self.unread.first()
    }

    /// Takes the next line that is not blank.
    fn next_line(&mut self) -> Option<&'a Line> {
        self.skip_to(|line| !line.is_blank());
        self.unread.split_off_first()
    }

    /// Takes the next line where a row is due. If a space is a cell, that may be a blank one.
    fn next_row_line(&mut self) -> Option<&'a Line> {
        if !self.format.has_space_cell() {
            return self.next_line();
        }
        self.skip_to(Line::counts_as_row);
        self.unread.split_off_first()
    }

    /// The line on which the next field starts, which is not taken.
    fn start_of_next_field(&mut self) -> Result<Option<&'a Line>, Place> {
        let is_row_due = self.format.header.is_empty() && self.may_have_another_field();
        if is_row_due && self.format.has_space_cell() {
            return Ok(self.skip_to(Line::counts_as_row));
        }
        let mut blank_lines = self.unread.iter().take_while(|line| line.is_blank());
        if let Some(line) = blank_lines.find(|line| self.is_surplus_row_of_spaces(line)) {
            return Err(line.start());
        }
        Ok(self.skip_to(|line| !line.is_blank()))
    }

    /// Whether a blank line between fields could be one more row of the last.
    fn is_surplus_row_of_spaces(&self, line: &Line) -> bool {
        let Some(last_field) = self.fields.last() else { return false };
        let header = &self.format.header;
        if !self.format.has_space_cell() || (header.is_on_field_line && !header.is_empty()) {
            return false;
        }
        let rows_on_line = if header.is_on_field_line { last_field.len() } else { 1 };
        let len = rows_on_line * last_field[0].len();
        line.cells(&self.format.rows.kinds(), len + 1).is_ok_and(|cells| cells.len() == len)
    }

    /// Fills `cells` up to `len` with spaces. The first time that any are missing draws a warning.
    fn fill_with_spaces(&mut self, cells: &mut Vec<u8>, len: usize) {
        if cells.len() < len && !self.has_filled_row {
            self.has_filled_row = true;
            self.warnings += 1;
        }
        cells.resize(len, b' ');
    }

    /// Gives up on a field that a few bytes describe, but that would take long to answer.
    fn refuse_if_too_large(&mut self, header: Header) -> Result<(), Place> {
        self.is_too_large = header.cells() > MAX_PAINTED_CELLS;
        if self.is_too_large { Err(header.place) } else { Ok(()) }
    }

    /// The number of the field that is being read.
    fn field_number(&self) -> u64 {
        self.fields.len() as u64 + 1
    }

    /// The numbers on each line of a header.
    fn header_lines(&self) -> Vec<&'static [HeaderNumber]> {
        self.format.header.numbers.split_inclusive(|number| number.ends_line).collect()
    }

    /// Reads a line as the first line of a header. Returns `None` if it is not one.
    fn as_start_of_header(&self, line: &Line) -> Option<Vec<Number>> {
        let count = self.header_lines().first().map_or(0, |numbers| numbers.len());
        self.header_part(line).numbers(count).ok()
    }

    /// A title needs a field below it, and a count needs all its fields.
    fn check_end_of_fields(&self) -> Result<(), Place> {
        if let Some(title) = self.lone_title {
            return Err(title.start());
        }
        match self.count {
            Some(count) if count.fields > self.fields.len() as u64 => Err(count.place),
            _ => Ok(()),
        }
    }

    fn may_have_another_field(&self) -> bool {
        match self.count {
            Some(count) => (self.fields.len() as u64) < count.fields,
            None => self.format.framing != Framing::One || self.fields.is_empty(),
        }
    }

    /// Reads the header that starts on the next line, which is `first_line`. In a format without
    /// headers, it reads nothing. Returns `None` for the terminator, which is a header of zeros.
    fn parse_header(&mut self, first_line: &'a Line) -> Result<Option<Header>, Place> {
        let field = self.field_number();
        let fixed_size = self.format.header.fixed_size;
        let size = fixed_size.unwrap_or_default();
        let place = first_line.start().in_field(field);
        let mut header = Header { rows: size.rows, cols: size.cols as u64, mines: 0, place };

        // While the numbers are all zeros this may be the terminator, so a fault has to wait.
        let mut may_be_terminator = fixed_size.is_none();
        let mut out_of_range = None;
        let mut last_line = first_line;
        for wanted in self.header_lines() {
            let Some(line) = self.next_line() else {
                return Err(self.lone_title.map_or(header.place, Line::start));
            };
            last_line = line;
            let numbers = self.header_part(line).numbers(wanted.len());
            let numbers = numbers.map_err(|place| place.in_field(field))?;
            may_be_terminator &= !self.has_cells_after_header(line);
            for (&HeaderNumber { quantity, .. }, number) in wanted.iter().zip(numbers) {
                header.set(quantity, number.value);
                may_be_terminator &= number.value == 0;
                if out_of_range.is_none() && !allowed_values(quantity).contains(&number.value) {
                    out_of_range = Some(line.at(number.column).in_field(field));
                }
            }

            if may_be_terminator {
                continue;
            }
            if !self.may_have_another_field() {
                return Err(line.start().in_field(field));
            }
            if let Some(place) = out_of_range {
                return Err(place);
            }
        }

        if may_be_terminator {
            return Ok(None);
        }
        if !self.may_have_another_field() || header.mines > header.cells() {
            return Err(last_line.start().in_field(field));
        }
        Ok(Some(header))
    }

    fn parse_rows(&mut self, header: Header) -> Result<Grid, Place> {
        if self.format.has_space_cell() {
            self.refuse_if_too_large(header)?;
        }
        let has_digit_cells = self.format.rows.kinds().iter().any(u8::is_ascii_digit);
        let mut grid = Grid::new();
        for _ in 0..header.rows {
            let line = self.next_row_line().ok_or(header.place)?;
            match self.parse_row(line, header.cols as usize) {
                Ok(row) => grid.push(row),
                // The next header has come too soon, so this field is cut short.
                Err(_) if !has_digit_cells && self.as_start_of_header(line).is_some() => {
                    return Err(header.place);
                }
                Err(place) => return Err(place.in_field(self.field_number())),
            }
        }
        Ok(grid)
    }

    fn parse_row(&mut self, line: &Line, cols: usize) -> Result<Vec<u8>, Place> {
        let kinds = self.format.rows.kinds();
        if !self.format.has_space_cell() {
            return line.row(&kinds, cols);
        }
        let mut row = line.cells(&kinds, cols)?;
        self.fill_with_spaces(&mut row, cols);
        Ok(row)
    }

    fn parse_positions(&mut self, header: Header, format: &PositionFormat) -> Result<Grid, Place> {
        self.refuse_if_too_large(header)?;
        let field = self.field_number();
        let cells = self.format.rows;
        let mut grid = vec![vec![cells.safe; header.cols as usize]; header.rows as usize];
        let mut mines = Vec::new();
        for _ in 0..header.mines {
            let line = self.next_line().ok_or(header.place)?;
            let numbers = match line.position() {
                Ok(numbers) => numbers,
                // The next header has come too soon, so this field is cut short.
                Err(_) if self.as_start_of_header(line).is_some() => return Err(header.place),
                Err(place) => return Err(place.in_field(field)),
            };

            let fault_at = |number: Number| line.at(number.column).in_field(field);
            let (row, col) = position_in_field(&numbers, header, format).map_err(fault_at)?;
            if grid[row][col] == cells.mine {
                return Err(fault_at(numbers[0]));
            }
            grid[row][col] = cells.mine;
            mines.push((row, col));
        }
        self.mine_lists.push(mines);
        Ok(grid)
    }

    /// Notes may follow the terminator, and draw one warning. A header, a row or another file may
    /// not. Nothing may, if the terminator could itself be a row.
    fn parse_after_terminator(&mut self) -> Result<(), Place> {
        let format = self.format;
        let terminator_may_be_row = format.positions.is_none()
            && format.rows.kinds().contains(&b'0')
            && format.framing != Framing::Zeros;

        let mut has_warned = false;
        while let Some(line) = self.next_line() {
            if terminator_may_be_row || self.belongs_to_field(line) || may_hide_fields(&line.bytes)
            {
                return Err(line.start());
            }
            if !has_warned {
                has_warned = true;
                self.warnings += 1;
            }
        }
        Ok(())
    }

    /// Whether a line is a header other than the terminator, or a row that has a safe cell.
    fn belongs_to_field(&self, line: &Line) -> bool {
        if let Some(numbers) = self.as_start_of_header(line) {
            let is_whole_header = self.header_lines().len() == 1;
            let is_terminator = is_whole_header && numbers.iter().all(|number| number.value == 0);
            return !is_terminator;
        }
        // No row of spaces and mines is told from a note.
        if self.format.has_space_cell() {
            return false;
        }
        let cells = self.format.rows;
        let row = line.row(&cells.kinds(), line.letters().len());
        row.is_ok_and(|row| row.contains(&cells.safe))
    }
}

/// The cell that the two `numbers` of a line give, or else the first that is outside the field.
fn position_in_field(
    numbers: &[Number],
    header: Header,
    format: &PositionFormat,
) -> Result<Position, Number> {
    let index = |number: Number, len: u64| match number.value.checked_sub(format.origin) {
        Some(index) if index < len => Ok(index as usize),
        _ => Err(number),
    };
    if format.col_first {
        let col = index(numbers[0], header.cols)?;
        let row = index(numbers[1], header.rows)?;
        Ok((row, col))
    } else {
        let row = index(numbers[0], header.rows)?;
        let col = index(numbers[1], header.cols)?;
        Ok((row, col))
    }
}
