//! The numbers above each field.

use std::ops::RangeInclusive;

use strum::{EnumString, IntoStaticStr};

use crate::model::decimal::{MAX_DECIMAL_LEN, decimal_len, write_decimal};
use crate::model::field::{MAX_POSITIONS, Size};

/// What a number in a header gives. Its name stands between braces in a format file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Quantity {
    Rows,
    Cols,
    /// The side of a square field.
    Size,
    /// The number of positions that follow the header.
    Mines,
}

impl Quantity {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The values allowed, where fields may be as large as `limit`.
    #[inline(always)]
    pub fn range(self, limit: Size) -> RangeInclusive<u64> {
        match self {
            Self::Rows => 1..=limit.rows,
            Self::Cols => 1..=limit.cols as u64,
            Self::Size => 1..=limit.rows.min(limit.cols as u64),
            Self::Mines => 0..=MAX_POSITIONS,
        }
    }
}

/// One of the numbers that a format's header has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HeaderNumber {
    pub quantity: Quantity,
    /// Whether this is the last number on its line. Otherwise a space follows it.
    pub ends_line: bool,
}

/// How the header of each field is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HeaderFormat {
    /// The numbers in the order written. There are at most three, and there may be none.
    pub numbers: Vec<HeaderNumber>,
    /// Whether one of those numbers gives both sides of a field.
    pub is_square: bool,
    /// The size of every field, where the numbers do not give it.
    pub fixed_size: Option<Size>,
    /// The text before the first number, and then the text after each number. It is `None` for an
    /// ordinary header, in which one space or line feed follows each number.
    pub gaps: Option<Vec<String>>,
    /// Whether all the cells follow on the header's own line.
    pub is_on_field_line: bool,
}

/// The values in one field's header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Header {
    pub size: Size,
    /// The number of mines, where they are given by position. Otherwise it is 0.
    pub mines: u64,
}

impl Header {
    #[inline(always)]
    fn get(self, quantity: Quantity) -> u64 {
        match quantity {
            Quantity::Rows | Quantity::Size => self.size.rows,
            Quantity::Cols => self.size.cols as u64,
            Quantity::Mines => self.mines,
        }
    }
}

/// A header that is being read. It may take several lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PartialHeader {
    pub header: Header,
    /// How many of its numbers have been read.
    pub read: usize,
}

impl PartialHeader {
    /// Records the next number, which must be within [`Quantity::range`].
    #[inline(always)]
    pub fn push(&mut self, quantity: Quantity, value: u64) {
        let header = &mut self.header;
        match quantity {
            Quantity::Rows => header.size.rows = value,
            Quantity::Cols => header.size.cols = value as usize,
            Quantity::Size => header.size = Size::new(value, value as usize),
            Quantity::Mines => header.mines = value,
        }
        self.read += 1;
    }
}

impl HeaderFormat {
    /// Maximum length of each of [`Self::gaps`], in bytes.
    pub const MAX_GAP_LEN: usize = 8;
    /// Maximum length of a header, in bytes: three numbers, with gaps around them.
    pub const MAX_LEN: usize = 3 * MAX_DECIMAL_LEN + 4 * Self::MAX_GAP_LEN;

    /// An ordinary header with these `numbers`, above the rows of its field.
    pub fn new(numbers: Vec<HeaderNumber>) -> Self {
        let is_square = numbers.iter().any(|number| number.quantity == Quantity::Size);
        Self { numbers, is_square, fixed_size: None, gaps: None, is_on_field_line: false }
    }

    /// Whether the header has no numbers.
    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    /// Whether fields are *bare*: they have no header and no fixed size, so their rows alone give
    /// their size.
    pub fn is_bare(&self) -> bool {
        self.is_empty() && self.fixed_size.is_none()
    }

    /// The size of every field, if the input is only their rows, one on each line.
    pub fn fixed_size_of_rows(&self) -> Option<Size> {
        if self.is_on_field_line { None } else { self.fixed_size }
    }

    /// Whether a field with this header can have `size`.
    #[inline]
    pub fn allows_size(&self, size: Size) -> bool {
        if self.fixed_size.is_some_and(|fixed_size| fixed_size != size) {
            return false;
        }
        !self.is_square || size.rows == size.cols as u64
    }

    /// A header of which nothing has been read.
    #[inline(always)]
    pub fn start(&self) -> PartialHeader {
        let size = self.fixed_size.unwrap_or_default();
        PartialHeader { header: Header { size, mines: 0 }, read: 0 }
    }

    /// The numbers on the line that comes after `partial`. There are none if it is complete.
    #[inline(always)]
    pub fn next_line(&self, partial: PartialHeader) -> &[HeaderNumber] {
        let unread = &self.numbers[partial.read..];
        match unread.iter().position(|number| number.ends_line) {
            Some(last) => &unread[..last + 1],
            None => &[],
        }
    }

    /// Appends `header` as canonical text.
    pub fn write(&self, header: Header, text: &mut Vec<u8>) {
        let mut room = [0; Self::MAX_LEN];
        let len = self.write_into(header, &mut room);
        text.extend_from_slice(&room[..len]);
    }

    /// Writes `header` at the start of `room`, and returns its length. `room` needs
    /// [`Self::MAX_LEN`] bytes, and any of those may be overwritten.
    #[inline]
    pub fn write_into(&self, header: Header, room: &mut [u8]) -> usize {
        let mut len = 0;
        if let Some(gaps) = &self.gaps {
            // There is one gap more than there are numbers.
            for (index, gap) in gaps.iter().enumerate() {
                // A gap is usually a byte or none, so a loop is faster than a call to `memcpy`.
                for byte in gap.bytes() {
                    room[len] = byte;
                    len += 1;
                }
                if let Some(number) = self.numbers.get(index) {
                    len += write_decimal(header.get(number.quantity), &mut room[len..]);
                }
            }
        } else {
            for number in &self.numbers {
                len += write_decimal(header.get(number.quantity), &mut room[len..]);
                room[len] = if number.ends_line { b'\n' } else { b' ' };
                len += 1;
            }
        }
        len
    }

    /// The number of bytes that [`Self::write`] appends for `header`.
    #[inline]
    pub fn len(&self, header: Header) -> usize {
        let mut len = match &self.gaps {
            Some(gaps) => gaps.iter().map(String::len).sum(),
            // One space or line feed follows each number.
            None => self.numbers.len(),
        };
        for number in &self.numbers {
            len += decimal_len(header.get(number.quantity));
        }
        len
    }

    /// The header of zeros that can end an input. Only a header that gives a size has one, since no
    /// field has a size of zero.
    pub fn terminator(&self) -> Option<Vec<u8>> {
        if self.fixed_size.is_some() || self.is_empty() {
            return None;
        }
        let mut text = Vec::new();
        self.write(Header::default(), &mut text);
        Some(text)
    }
}
