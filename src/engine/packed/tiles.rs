//! Cutting a band of very wide rows into tiles, so that the planes stay small and in the cache.
//!
//! A tile is itself canonical text: a narrower field, with a margin of columns on each side whose
//! answers are not used.

use std::ops::Range;

use bytes::Bytes;

use crate::model::batch::{Extent, stretches};
use crate::model::format::Description;

/// A band with a longer stride than this has about one row to answer, so taking its rows one at a
/// time costs little.
const WIDEST_UNCUT: usize = 256 << 10;
/// The columns of one row that a tile answers.
const WIDTH: usize = 32 << 10;

/// The text that is packed at once.
pub(super) struct Tile<'a> {
    pub parts: Vec<&'a [u8]>,
    pub rows: usize,
    pub cols: usize,
    /// The cells to answer: whole rows, or some columns of one row.
    pub own_rows: Range<usize>,
    pub own_cols: Range<usize>,
    /// Whether those columns reach the end of the field's row.
    pub ends_row: bool,
}

impl Tile<'_> {
    /// The bytes to answer, where rows have this stride and cells this pitch.
    pub fn own_bytes(&self, stride: usize, pitch: usize) -> Range<usize> {
        let end = if self.ends_row { stride } else { self.own_cols.end * pitch };
        self.own_rows.start * stride + self.own_cols.start * pitch
            ..(self.own_rows.end - 1) * stride + end
    }
}

/// Visits the tiles of a band in the order of their answers.
pub(super) fn for_each(
    parts: &[Bytes],
    extent: &Extent,
    format: &Description,
    mut visit: impl FnMut(&Tile),
) {
    let (width, own_rows, rows) = (extent.size.cols, extent.own_in_text(), extent.rows_in_text());
    let (stride, pitch, reach) = (format.stride(width), format.rows.pitch(), format.reach());
    let parts = || parts.iter().map(|part| &part[..]);
    if stride <= WIDEST_UNCUT && extent.cols.len() == width {
        return visit(&Tile {
            parts: parts().collect(),
            rows,
            cols: width,
            own_rows,
            own_cols: 0..width,
            ends_row: true,
        });
    }
    for row in own_rows {
        let near = row.saturating_sub(reach)..rows.min(row + reach + 1);
        for start in extent.cols.clone().step_by(WIDTH) {
            let end = extent.cols.end.min(start + WIDTH);
            let held = start.saturating_sub(reach)..width.min(end + reach);
            let cells = |row| {
                stretches(
                    parts(),
                    row * stride + held.start * pitch..row * stride + (held.end - 1) * pitch + 1,
                )
            };
            visit(&Tile {
                parts: near.clone().flat_map(|row| cells(row).chain([&b"\n"[..]])).collect(),
                rows: near.len(),
                cols: held.len(),
                own_rows: row - near.start..row - near.start + 1,
                own_cols: start - held.start..end - held.start,
                ends_row: end == width,
            });
        }
    }
}
