//! The size of a field and the limits on it, lists of fields, and writing their numbers quickly.

use std::fmt;
use std::ops::RangeInclusive;

/// Maximum length of a line of input, in bytes after decompression.
pub(crate) const MAX_LINE: usize = 64 << 20;

/// Maximum number of mines in a field whose mines are given by position.
pub(crate) const MAX_POSITIONS: u64 = 10_000_000;

/// The number of digits in `u64::MAX`.
pub(crate) const MAX_DECIMAL_LEN: usize = 20;

/// The numbers of rows and columns in a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Size {
    pub rows: u64,
    pub cols: usize,
}

impl Size {
    /// The largest field that is read or generated.
    pub const MAX: Self = Self::new(1_000_000_000_000, 10_000_000);

    pub const fn new(rows: u64, cols: usize) -> Self {
        Self { rows, cols }
    }

    /// The number of cells. It cannot overflow for a size that fits [`Size::MAX`].
    pub const fn cells(self) -> u64 {
        self.rows * self.cols as u64
    }

    /// Whether neither side is longer than that of `limit`.
    #[inline(always)]
    pub const fn fits(self, limit: Self) -> bool {
        self.rows <= limit.rows && self.cols <= limit.cols
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// The number of decimal digits in `number`.
#[inline(always)]
pub(crate) fn decimal_len(number: u64) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}

/// Writes `number` at the start of `text`, and returns its length.
#[inline(always)]
pub(crate) fn write_decimal(mut number: u64, text: &mut [u8]) -> usize {
    if number < 10 {
        text[0] = b'0' + number as u8;
        return 1;
    }
    let len = decimal_len(number);
    for digit in text[..len].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
    len
}

/// Appends `number` in decimal.
///
/// Most numbers in headers and positions have one or two digits, so those have paths of their own.
#[inline(always)]
pub(crate) fn push_decimal(number: u64, text: &mut Vec<u8>) {
    match u8::try_from(number) {
        Ok(digit @ ..10) => text.push(b'0' + digit),
        Ok(small @ ..100) => text.extend_from_slice(&[b'0' + small / 10, b'0' + small % 10]),
        _ => {
            let mut digits = [0; MAX_DECIMAL_LEN];
            let len = write_decimal(number, &mut digits);
            text.extend_from_slice(&digits[..len]);
        }
    }
}

/// A selection of fields by their numbers, from 1. The ranges are sorted, and do not overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FieldList(pub Vec<RangeInclusive<u64>>);

impl FieldList {
    /// The lowest number, or 1 if the list is empty.
    pub fn first(&self) -> u64 {
        self.0.first().map_or(1, |range| *range.start())
    }

    /// The highest number, or 0 if the list is empty.
    pub fn last(&self) -> u64 {
        self.0.last().map_or(0, |range| *range.end())
    }

    /// The same selection, renumbered for an input that comes after `earlier_fields` other fields.
    /// A range that began in an earlier input starts at 0.
    pub fn after(&self, earlier_fields: u64) -> Self {
        let mut ranges = Vec::new();
        for range in &self.0 {
            if *range.end() > earlier_fields {
                let start = range.start().saturating_sub(earlier_fields);
                let end = range.end() - earlier_fields;
                ranges.push(start..=end);
            }
        }
        Self(ranges)
    }
}
