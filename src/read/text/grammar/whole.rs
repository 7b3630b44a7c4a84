//! Fields that are read whole: a grid without a header, and a field on one line. Also rows in which a space is
//! a cell.

use super::Grammar;
use crate::model::error::Error;
use crate::model::field::{MAX_LINE, Size};
use crate::model::format::{Framing, Header};
use crate::model::text::count;
use crate::read::options::Rules;
use crate::read::text::diagnose;
use crate::read::text::lines::{Line, LineEnd};
use crate::read::text::syntax::{self, NotRow, end_of_numbers};

/// The rows so far of a field without a header.
#[derive(Default)]
pub(super) struct BareField {
    cells: Vec<u8>,
    pub rows: u64,
    cols: usize,
    /// The length of each row, where a space is a cell and so they may differ.
    lengths: Vec<u32>,
    first_line: u64,
    /// The last empty line, if no row has come after it.
    open_blank: Option<u64>,
}

impl Grammar {
    /// Reads up to `most` cells, from the offset `start` of a line on, into [`Grammar::row`].
    pub(super) fn read_cells(
        &mut self,
        line: Line,
        start: usize,
        most: usize,
    ) -> Result<(), NotRow> {
        let text = &syntax::content(line)[start..];
        syntax::read_cells(text, self.rules.format, most, &mut self.row)
            .map_err(|why| why.moved_by(start))
    }

    /// Fills a short row with spaces, where those are cells. Editors remove them from the ends of lines.
    pub(super) fn fill_with_spaces(&mut self, line: Line, len: usize) -> Result<(), Error> {
        if self.rules.format.has_space_cell() && self.row.len() < len {
            if len > MAX_LINE {
                return Err(too_large(line.number));
            }
            self.row.resize(len, b' ');
            self.warn_of_short_row(line.number)?;
        }
        Ok(())
    }

    fn warn_of_short_row(&mut self, line: u64) -> Result<(), Error> {
        if std::mem::replace(&mut self.warned_of_short_row, true) {
            return Ok(());
        }
        self.warn(
            Error::input("a short row is filled with spaces, which are safe cells").on_line(line),
        )
    }

    /// Reads a row of a field without a header.
    pub(super) fn bare_row(&mut self, line: Line) -> Result<(), Error> {
        let (Rules { format, limit, .. }, BareField { rows, cols, .. }) = (self.rules, &self.bare);
        let (size, is_ragged) = (Size::new(*rows, *cols), format.has_space_cell());
        if size.rows == 0 {
            self.require_room(line)?;
            self.bare.first_line = line.number;
        }
        let is_open = size.rows == 0 || is_ragged;
        let why = match self.read_cells(line, 0, if is_open { limit.cols } else { size.cols }) {
            Err(NotRow::TooLong { at }) if is_open => {
                return Err(line.fault(at, format!("found more than {} columns", limit.cols)));
            }
            Ok(()) => (!is_open && self.row.len() < size.cols).then_some(NotRow::TooShort),
            Err(why) => Some(why),
        };
        if let Some(why) = why {
            return Err(diagnose::bad_row(line, why, format, size, size.rows));
        } else if size.rows == limit.rows {
            return Err(line.fault(0, format!("found more than {}", count(limit.rows, "row"))));
        }
        self.require_canonical(line, |text| format.rows.write(&self.row, text))?;
        let bare = &mut self.bare;
        (bare.rows, bare.cols, bare.open_blank) =
            (bare.rows + 1, bare.cols.max(self.row.len()), None);
        if bare.rows * format.stride(bare.cols) as u64 > MAX_LINE as u64 {
            return Err(too_large(line.number));
        }
        bare.lengths.extend(is_ragged.then_some(self.row.len() as u32));
        bare.cells.extend_from_slice(&self.row);
        Ok(())
    }

    /// Reads a blank line where fields have no header, which ends any field above it.
    pub(super) fn bare_blank(&mut self, line: Line) -> Result<Option<Size>, Error> {
        let is_between = self.rules.format.framing == Framing::Blank;
        if !(is_between && self.bare.rows > 0 && line.text.is_empty() && line.end == LineEnd::Lf) {
            self.blank(line)?;
        }
        let size = self.end_bare_field()?;
        self.bare.open_blank = Some(line.number);
        Ok(size)
    }

    /// Ends any open field without a header, and returns its size. Its cells are then in [`Grammar::row`].
    pub fn end_bare_field(&mut self) -> Result<Option<Size>, Error> {
        let BareField { mut cells, rows, cols, lengths, first_line, open_blank } =
            std::mem::take(&mut self.bare);
        if let Some(line) = open_blank.filter(|_| self.rules.is_canonical()) {
            return Err(
                Error::input("found a blank line, expected the end of the input").on_line(line)
            );
        } else if cols == 0 {
            return Ok(None);
        } else if let Some(short) = lengths.iter().position(|&len| len as usize != cols) {
            self.warn_of_short_row(first_line + short as u64)?;
            let (ragged, mut start) =
                (std::mem::replace(&mut cells, vec![b' '; rows as usize * cols]), 0);
            for (row, len) in
                cells.chunks_mut(cols).zip(lengths.into_iter().map(|len| len as usize))
            {
                row[..len].copy_from_slice(&ragged[start..][..len]);
                start += len;
            }
        }
        let size = Size::new(rows, cols);
        self.row = cells;
        self.skip_fields(1, size.cells(), size);
        Ok(Some(size))
    }

    /// Reads a header and all its cells from one line.
    pub(super) fn field_line(&mut self, line: Line) -> Result<Option<Size>, Error> {
        let (Rules { format, limit, .. }, text) = (self.rules, syntax::content(line));
        let wanted = &format.header.numbers[..];
        let end = end_of_numbers(text, wanted.len());
        let numbers = syntax::numbers(&text[..end], wanted.len(), false)
            .map_err(|why| diagnose::bad_header(line, why, format, wanted, self.before))?;
        if !wanted.is_empty() && numbers.values == [0; 3] && syntax::is_blank(&text[end..]) {
            // It has no cells, and so may come without a line end.
            let ended = Line {
                end: if line.end == LineEnd::None { LineEnd::Lf } else { line.end },
                ..line
            };
            self.require_canonical(ended, |text| {
                text.extend(format.header.terminator().into_iter().flatten().chain([b'\n']))
            })?;
            return self.terminator(line).map(|()| None);
        }
        self.require_room(line)
            .and(diagnose::out_of_range(line, wanted, &numbers, limit).map_or(Ok(()), Err))?;
        let mut partial = format.header.start();
        wanted
            .iter()
            .zip(numbers.values)
            .for_each(|(number, value)| partial.push(number.quantity, value));
        let Header { size, .. } = partial.header;
        diagnose::check_header(line, partial.header, limit)?;

        let start = syntax::start_of_cells(text, format);
        let cells = usize::try_from(size.cells()).unwrap_or(usize::MAX);
        match self.read_cells(line, start, cells) {
            Ok(()) => self.fill_with_spaces(line, cells)?,
            Err(NotRow::TooLong { at }) => {
                return Err(line.fault(
                    at,
                    format!("found more than the {} of a field of {size}", count(cells, "cell")),
                ));
            }
            Err(why) => return Err(diagnose::bad_row(line, why, format, size, 0)),
        }
        if self.row.len() < cells {
            return Err(line.fault(
                text.len(),
                format!(
                    "found {}, expected {cells} for a field of {size}",
                    count(self.row.len(), "cell")
                ),
            ));
        }
        self.require_canonical(line, |text| {
            format.header.write(partial.header, text);
            format.rows.write(&self.row, text);
        })?;

        self.skip_fields(1, size.cells(), size);
        Ok(Some(size))
    }
}

fn too_large(line: u64) -> Error {
    Error::input(format_args!(
        "found a field of more than {} MiB, which is the most in this format",
        MAX_LINE >> 20
    ))
    .on_line(line)
}
