//! The size of a field and the limits on it, and lists of fields.

use std::fmt;
use std::ops::RangeInclusive;

/// Maximum length of a line of input, in bytes after decompression.
pub(crate) const MAX_LINE: usize = 64 << 20;

/// Maximum number of mines in a field whose mines are given by position.
pub(crate) const MAX_POSITIONS: u64 = 10_000_000;

/// Maximum number from which fields can be numbered. It leaves room to count on without overflow.
pub(crate) const MAX_FIRST_FIELD: u64 = 1 << 62;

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
