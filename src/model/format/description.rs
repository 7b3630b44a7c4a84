//! All that there is to know about a format, and how it writes canonical input.

use super::answer::AnswerFormat;
use super::header::{Header, HeaderFormat};
use super::neighbourhood::Neighbourhood;
use super::rows::RowFormat;
use crate::model::field::{MAX_LINE, Size, push_decimal};

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Description {
    /// Escaped, for messages.
    pub name: String,
    pub title: String,
    /// The text that this was read from.
    pub toml: String,
    pub puzzle: Puzzle,
    pub neighbours: Neighbourhood,
    pub header: HeaderFormat,
    pub framing: Framing,
    /// Where mines are given by position, these are the rows that they are painted into.
    pub rows: RowFormat,
    pub positions: Option<PositionFormat>,
    pub answer: AnswerFormat,
    /// The same, with nothing above or below the rows.
    pub answer_rows: AnswerFormat,
    /// The largest field that the judge allows.
    pub limit: Size,
    /// The judge gives one field per file, though the format may hold more.
    pub single_case: bool,
    /// False where those two are only assumed, so that input is not validated against them.
    pub limits_are_confirmed: bool,
}

/// What a format asks about a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Puzzle {
    /// Replace each safe cell by its count of neighbouring mines.
    Hints,
    /// Count the bombs that a working detector touches.
    Detector,
}

/// How a reader knows where the fields end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Framing {
    One,
    #[strum(serialize = "eof")]
    EndOfFile,
    /// A line with their number comes first.
    Count,
    /// A header of zeros, the terminator, comes last.
    Zeros,
    /// Empty lines stand between fields, which have no header.
    Blank,
}

/// The line that gives one mine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PositionFormat {
    /// The text before, between and after the two numbers.
    pub around: [String; 3],
    pub col_first: bool,
    /// The number of the first row and column.
    pub origin: u64,
}

impl PositionFormat {
    /// A line's two numbers as row and column, or the other way round.
    #[inline(always)]
    pub fn reorder<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.col_first { [second, first] } else { [first, second] }
    }

    /// The row and column, from 0, that a line's two numbers give. Below the origin they wrap around.
    #[inline(always)]
    pub fn cell(&self, numbers: [u64; 2]) -> [u64; 2] {
        self.reorder(numbers.map(|number| number.wrapping_sub(self.origin)))
    }

    /// Appends the line for a row and a column that count from 0.
    #[inline]
    pub fn write(&self, cell: [u64; 2], text: &mut Vec<u8>) {
        for (before, number) in self.around.iter().zip(self.reorder(cell)) {
            text.extend(before.bytes());
            push_decimal(number + self.origin, text);
        }
        text.extend(self.around[2].bytes().chain([b'\n']));
    }

    /// Appends a line for each mine, given by its offset in painted rows of `cols` cells.
    pub fn write_all(&self, offsets: &[u64], cols: usize, text: &mut Vec<u8>) {
        let stride = cols as u64 + 1;
        offsets.iter().for_each(|offset| self.write([offset / stride, offset % stride], text));
    }
}

impl Description {
    /// How many rows or columns away a cell can bear on another's answer.
    pub fn reach(&self) -> usize {
        match self.puzzle {
            Puzzle::Hints => self.neighbours.reach(),
            Puzzle::Detector => 2,
        }
    }

    /// The greatest hint that a safe cell can have.
    pub fn most_around_safe_cell(&self) -> usize {
        self.neighbours.offsets().iter().filter(|&&offset| offset != [0, 0]).count()
    }

    pub fn has_space_cell(&self) -> bool {
        self.rows.safe == b' ' && self.positions.is_none()
    }

    /// Whether a field has to be read whole before any of it is known to be right.
    pub fn is_read_whole(&self) -> bool {
        self.header.is_bare() || self.header.is_on_field_line
    }

    /// False for a field that would have to be read whole, and is too large for that.
    pub fn can_read_back(&self, size: Size) -> bool {
        !self.is_read_whole() || self.field_bytes(size) <= MAX_LINE as u64
    }

    /// Whether only the grammar can read it, since the fast routes know no such lines.
    pub fn needs_grammar(&self) -> bool {
        self.is_read_whole() || self.has_space_cell()
    }

    /// Appends canonical rows as the input has them. In a one-line format, only a field's last row ends its line.
    pub fn write_rows(&self, rows: &[u8], ends_field: bool, text: &mut Vec<u8>) {
        if !self.header.is_on_field_line {
            return text.extend_from_slice(rows);
        }
        for row in rows.split_inclusive(|&byte| byte == b'\n') {
            text.extend(
                row.strip_suffix(b"\n")
                    .unwrap_or(row)
                    .iter()
                    .chain(self.rows.spaced.then_some(&b' ')),
            );
        }
        if ends_field {
            text.truncate(text.len() - usize::from(self.rows.spaced));
            text.push(b'\n');
        }
    }

    /// How many bytes at the start of the first field are left out. With [`Framing::Blank`], each field is
    /// written with an empty line above it, so that no writer needs to know which is first.
    pub fn first_field_skips(&self) -> usize {
        usize::from(self.framing == Framing::Blank)
    }

    /// The bytes in a canonical row, with its line end.
    #[inline(always)]
    pub fn stride(&self, cols: usize) -> usize {
        self.rows.stride(cols)
    }

    /// The bytes in a field's header and rows. It saturates.
    #[inline]
    pub fn field_bytes(&self, size: Size) -> u64 {
        let header = self.header.len(Header { size, mines: 0 });
        let is_joined = usize::from(self.header.is_on_field_line && !self.rows.spaced);
        size.rows
            .saturating_mul((self.stride(size.cols) - is_joined) as u64)
            .saturating_add((header + is_joined) as u64)
    }

    pub fn holds_one_field(&self) -> bool {
        self.framing == Framing::One
    }

    /// What stands before the first of `fields` fields.
    pub fn opening(&self, fields: u64) -> Vec<u8> {
        if self.framing == Framing::Count { format!("{fields}\n").into_bytes() } else { Vec::new() }
    }

    /// What stands after the last field.
    pub fn closing(&self) -> Vec<u8> {
        self.header.terminator().filter(|_| self.framing == Framing::Zeros).unwrap_or_default()
    }

    /// Whether a line of digits can be a row.
    pub fn has_digit_cells(&self) -> bool {
        self.positions.is_none() && self.rows.kinds().iter().any(u8::is_ascii_digit)
    }
}
