//! The size of a field, and the limits on it.

use std::fmt;
use std::ops::RangeInclusive;

/// The longest line that is read, in bytes after decompression.
pub(crate) const MAX_LINE: usize = 64 << 20;

/// The most mines of one field that are given by position.
pub(crate) const MAX_POSITIONS: u64 = 10_000_000;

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

    /// Does not overflow within [`Size::MAX`].
    pub const fn cells(self) -> u64 {
        self.rows * self.cols as u64
    }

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

#[inline(always)]
pub(crate) fn push_decimal(number: u64, text: &mut Vec<u8>) {
    match u8::try_from(number) {
        Ok(digit @ ..10) => text.push(b'0' + digit),
        Ok(digits @ ..100) => text.extend_from_slice(&[b'0' + digits / 10, b'0' + digits % 10]),
        _ => {
            let mut digits = [0; 20];
            let len = write_decimal(number, &mut digits);
            text.extend_from_slice(&digits[..len]);
        }
    }
}

/// Numbers of fields, from 1, as ranges in rising order that do not overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FieldList(pub Vec<RangeInclusive<u64>>);

impl FieldList {
    pub fn first(&self) -> u64 {
        self.0.first().map_or(1, |range| *range.start())
    }

    pub fn last(&self) -> u64 {
        self.0.last().map_or(0, |range| *range.end())
    }

    /// The same fields, in an input that follows this many others.
    pub fn after(&self, fields: u64) -> Self {
        let left = self.0.iter().filter(|range| *range.end() > fields);
        Self(
            left.map(|range| range.start().saturating_sub(fields)..=range.end() - fields).collect(),
        )
    }
}
