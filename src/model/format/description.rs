//! All that there is to know about a format, and how it writes canonical input.

use super::answer::AnswerFormat;
use super::header::{Header, HeaderFormat};
use super::neighbourhood::Neighbourhood;
use super::one_line;
use super::rows::RowFormat;
use crate::model::decimal::push_decimal;
use crate::model::field::{MAX_LINE, Size};

/// A format file that has been read and checked.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Description {
    /// The name for messages, which is already escaped.
    pub name: String,
    /// Where the problem comes from. It may be empty.
    pub title: String,
    /// The text that this was read from.
    pub toml: String,
    pub puzzle: Puzzle,
    pub neighbours: Neighbourhood,
    pub header: HeaderFormat,
    pub framing: Framing,
    /// The rows of the input. Where mines are given by position, they are painted into such rows.
    pub rows: RowFormat,
    /// It is set if the input lists the positions of its mines, in place of rows.
    pub positions: Option<PositionFormat>,
    pub answer: AnswerFormat,
    /// The same as `answer`, but without labels and blank lines.
    pub answer_rows: AnswerFormat,
    /// The largest field that the judge allows.
    pub limit: Size,
    /// Whether the judge gives one field per file, though the format may hold more.
    pub single_case: bool,
    /// It is false if `limit` and `single_case` are only assumed. Input is then not validated
    /// against them.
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
    /// The input is exactly one field.
    One,
    /// Fields follow each other until the input ends.
    #[strum(serialize = "eof")]
    EndOfFile,
    /// A line with the number of fields comes first.
    Count,
    /// A header of zeros, the terminator, comes last.
    Zeros,
    /// Empty lines stand between fields, which have no header.
    Blank,
}

/// How the line that gives the position of one mine is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PositionFormat {
    /// The text before, between and after the two numbers.
    pub around: [String; 3],
    /// Whether the column comes before the row.
    pub col_first: bool,
    /// The number of the first row and column.
    pub origin: u64,
}

impl PositionFormat {
    /// Swaps a pair if the column comes first. This turns the order of a line into `[row, col]`,
    /// and also the other way round.
    #[inline(always)]
    pub fn reorder<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.col_first { [second, first] } else { [first, second] }
    }

    /// The `[row, col]`, from 0, that a line's two numbers give. A number below the origin wraps
    /// around, and so lies outside every field.
    #[inline(always)]
    pub fn cell(&self, numbers: [u64; 2]) -> [u64; 2] {
        self.reorder(numbers.map(|number| number.wrapping_sub(self.origin)))
    }

    /// Appends the line for a `[row, col]` that counts from 0.
    pub fn write(&self, cell: [u64; 2], text: &mut Vec<u8>) {
        let [before, between, after] = &self.around;
        let [first, second] = self.reorder(cell);
        text.extend(before.bytes());
        push_decimal(first + self.origin, text);
        text.extend(between.bytes());
        push_decimal(second + self.origin, text);
        text.extend(after.bytes().chain([b'\n']));
    }
}

impl Description {
    /// How many rows or columns away a cell can affect another's answer.
    pub fn reach(&self) -> usize {
        match self.puzzle {
            Puzzle::Hints => self.neighbours.reach(),
            // A bomb depends on the detectors beside it, and each of those on its own neighbours.
            Puzzle::Detector => 2,
        }
    }

    /// The greatest hint that a safe cell can have. The offset `[0, 0]` is not counted, since it is
    /// the safe cell itself.
    pub fn max_safe_hint(&self) -> usize {
        self.neighbours.offsets().iter().filter(|&&offset| offset != [0, 0]).count()
    }

    /// Whether the input writes a safe cell as a space.
    pub fn has_space_cell(&self) -> bool {
        self.rows.safe == b' ' && self.positions.is_none()
    }

    /// Whether a field has to be held whole while it is read: it has no header to give its size, or
    /// it stands on one line.
    pub fn is_read_whole(&self) -> bool {
        self.header.is_bare() || self.header.is_on_field_line
    }

    /// Whether a field of this size could be read again once written. It could not if it has to be
    /// read whole, and is longer than [`MAX_LINE`].
    #[inline]
    pub fn can_read_back(&self, size: Size) -> bool {
        if !self.is_read_whole() {
            return true;
        }
        // The limit leaves out the line feed that ends a one-line field, or stands above a bare one.
        let has_extra_line_feed = self.header.is_on_field_line || self.framing == Framing::Blank;
        let max_bytes = if has_extra_line_feed { MAX_LINE + 1 } else { MAX_LINE };
        self.field_bytes(size) <= max_bytes as u64
    }

    /// Whether a field of this size can be written in the format.
    #[inline]
    pub fn can_hold(&self, size: Size) -> bool {
        self.header.allows_size(size) && self.can_read_back(size)
    }

    /// Whether [`Self::can_hold`] is true of every size, so that a hot loop need not ask it.
    pub fn can_hold_any_size(&self) -> bool {
        self.header.fixed_size.is_none() && !self.header.is_square && !self.is_read_whole()
    }

    /// Whether an input without fields can be written so that it is read again. Only bare fields may
    /// leave the input empty.
    pub fn can_hold_no_fields(&self) -> bool {
        matches!(self.framing, Framing::Count | Framing::Zeros) || self.header.is_bare()
    }

    /// How many bytes to leave out at the start of the first field.
    ///
    /// With [`Framing::Blank`], every field is written with an empty line above it, so that no
    /// writer needs to know which field is first. That line is then dropped from the first.
    pub fn bytes_dropped_from_first_field(&self) -> usize {
        if self.framing == Framing::Blank { 1 } else { 0 }
    }

    /// The length of a canonical row with its line end, in bytes.
    #[inline(always)]
    pub fn stride(&self, cols: usize) -> usize {
        self.rows.stride(cols)
    }

    /// How many rows of `cols` cells make a band of about `len` bytes. It is at least 1.
    pub fn rows_per_band(&self, cols: usize, len: usize) -> usize {
        (len / self.stride(cols)).max(1)
    }

    /// The length of a field's header and rows, in bytes. It saturates at `u64::MAX`.
    #[inline]
    pub fn field_bytes(&self, size: Size) -> u64 {
        let cells_len = if self.header.is_on_field_line {
            one_line::line_len(size, self.rows)
        } else {
            size.rows.saturating_mul(self.stride(size.cols) as u64)
        };
        cells_len.saturating_add(self.header.len(Header { size, mines: 0 }) as u64)
    }

    pub fn holds_one_field(&self) -> bool {
        self.framing == Framing::One
    }

    /// The text before the first of `fields` fields: a line with their number, or nothing.
    pub fn opening(&self, fields: u64) -> Vec<u8> {
        match self.framing {
            Framing::Count => format!("{fields}\n").into_bytes(),
            _ => Vec::new(),
        }
    }

    /// The text after the last field: the terminator, or nothing.
    pub fn closing(&self) -> Vec<u8> {
        match self.framing {
            Framing::Zeros => self.header.terminator().unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    /// The length of a whole input of this many `fields`, whose own text has `field_bytes`.
    pub fn input_len(&self, fields: u64, field_bytes: u64) -> u64 {
        let framing_len = self.opening(fields).len() + self.closing().len();
        let with_framing = field_bytes.saturating_add(framing_len as u64);
        with_framing.saturating_sub(self.bytes_dropped_from_first_field() as u64)
    }

    /// Whether a line of digits can be a row.
    pub fn has_digit_cells(&self) -> bool {
        self.positions.is_none() && self.rows.kinds().iter().any(u8::is_ascii_digit)
    }
}
