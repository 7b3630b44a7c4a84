//! Joining the rows of a field into one line, and cutting such a line into rows.
//!
//! Both copy each row to a new place, and write one byte after it. Rows are copied in whole blocks,
//! and each row overwrites the excess of the one before.

use super::rows::RowFormat;
use crate::model::field::Size;

/// Rows that are shorter than this are copied with one store each, [`GROUP_ROWS`] at a time.
const SHORT_ROW_LEN: usize = 16;
/// A tiny field is one group, so that no branch depends on its height.
const GROUP_ROWS: usize = 8;
/// Longer rows are copied in blocks of this many bytes.
const BLOCK_LEN: usize = 64;

/// How many bytes past its result a function here may overwrite. It is fastest if its text goes on
/// for as many.
pub(crate) const OVERRUN: usize = GROUP_ROWS * SHORT_ROW_LEN;

/// The length of the rows of a field of `size` on one line, with the line feed. It saturates.
#[inline(always)]
pub(crate) fn line_len(size: Size, format: RowFormat) -> u64 {
    let rows_len = size.rows.saturating_mul((size.cols * format.pitch()) as u64);
    // In a spaced line, the line feed takes the place of the last space.
    if format.spaced { rows_len } else { rows_len.saturating_add(1) }
}

/// Rows of one length, which are to be joined.
#[derive(Clone, Copy)]
pub(crate) struct RowsToJoin {
    pub size: Size,
    pub spaced: bool,
    /// Whether the line ends after these rows.
    pub ends_field: bool,
}

impl RowsToJoin {
    /// Copies the rows at the start of `text` into `room` without their line feeds, and returns
    /// the length of the copy.
    #[inline(always)]
    pub fn join(self, text: &[u8], room: &mut [u8]) -> usize {
        let row_len = row_len(self.size.cols, self.spaced);
        let to_stride = if self.spaced { row_len + 1 } else { row_len };
        let rows = self.size.rows as usize;
        RowCopy { rows, row_len, from_stride: row_len + 1, to_stride, end: b' ' }.run(text, room);

        if !self.ends_field {
            return rows * to_stride;
        }
        let line_feed = (rows - 1) * to_stride + row_len;
        room[line_feed] = b'\n';
        line_feed + 1
    }
}

/// Copies the cells at the start of `text` into `room` as the rows of a field of `size`, and
/// returns the length of those rows. In a spaced line, the byte after each row is not read.
#[inline(always)]
pub(crate) fn cut_into_rows(text: &[u8], size: Size, spaced: bool, room: &mut [u8]) -> usize {
    let row_len = row_len(size.cols, spaced);
    let from_stride = if spaced { row_len + 1 } else { row_len };
    let rows = size.rows as usize;
    RowCopy { rows, row_len, from_stride, to_stride: row_len + 1, end: b'\n' }.run(text, room);
    rows * (row_len + 1)
}

/// The length of a row without its line feed.
#[inline(always)]
fn row_len(cols: usize, spaced: bool) -> usize {
    if spaced { 2 * cols - 1 } else { cols }
}

/// A copy of rows that changes the distance between them. Each stride is `row_len` or one more.
#[derive(Clone, Copy)]
struct RowCopy {
    rows: usize,
    row_len: usize,
    from_stride: usize,
    to_stride: usize,
    /// The byte that is written after each row.
    end: u8,
}

impl RowCopy {
    #[inline(always)]
    fn run(self, from: &[u8], to: &mut [u8]) {
        if from.len() < self.rows * self.from_stride + OVERRUN {
            self.copy_exactly(from, to);
        } else if self.row_len < SHORT_ROW_LEN {
            self.copy_short_rows(from, to);
        } else {
            self.copy_long_rows(from, to);
        }
    }

    /// Reads nothing past the rows. Only the last fields of a text need this, so it is not inlined.
    fn copy_exactly(self, from: &[u8], to: &mut [u8]) {
        for row in 0..self.rows {
            let cells = &from[row * self.from_stride..][..self.row_len];
            let to = &mut to[row * self.to_stride..];
            to[..self.row_len].copy_from_slice(cells);
            to[self.row_len] = self.end;
        }
    }

    #[inline(always)]
    fn copy_short_rows(self, from: &[u8], to: &mut [u8]) {
        // The `min`s change nothing, but let the compiler drop the bounds checks within a group.
        let from_stride = self.from_stride.min(SHORT_ROW_LEN);
        let to_stride = self.to_stride.min(SHORT_ROW_LEN);
        for first_row in (0..self.rows).step_by(GROUP_ROWS) {
            let from = &from[first_row * from_stride..][..OVERRUN];
            let to = &mut to[first_row * to_stride..][..OVERRUN];
            for row in 0..GROUP_ROWS {
                let to = &mut to[row * to_stride..][..SHORT_ROW_LEN];
                to.copy_from_slice(&from[row * from_stride..][..SHORT_ROW_LEN]);
                to[self.row_len] = self.end;
            }
        }
    }

    #[inline(always)]
    fn copy_long_rows(self, from: &[u8], to: &mut [u8]) {
        for row in 0..self.rows {
            let from = &from[row * self.from_stride..];
            let to = &mut to[row * self.to_stride..];
            for start in (0..self.row_len).step_by(BLOCK_LEN) {
                to[start..][..BLOCK_LEN].copy_from_slice(&from[start..][..BLOCK_LEN]);
            }
            to[self.row_len] = self.end;
        }
    }
}
