//! Cutting a band of very wide rows into tiles, so that the planes stay small and in the cache.
//!
//! A tile is itself canonical text: a narrower field, with a margin of rows and columns whose
//! answers are not used. A band of ordinary width is a single tile.

use std::ops::Range;

use bytes::Bytes;

use crate::model::batch::Extent;
use crate::model::format::Description;
use crate::model::stretches::stretches;

/// Maximum stride of a band that is packed whole. A band with a longer stride has about one row to
/// answer, so taking its rows one at a time costs little.
const MAX_UNCUT_STRIDE: usize = 256 << 10;

/// The number of columns of one row that a tile answers.
const TILE_COLS: usize = 32 << 10;

/// The text that is packed at once.
pub(super) struct Tile<'a> {
    /// The text, which may be cut anywhere.
    pub parts: Vec<&'a [u8]>,
    /// The size of the text, margins included.
    pub rows: usize,
    pub cols: usize,
    /// The cells to answer, counted within the tile. They are whole rows, or some columns of one
    /// row.
    pub own_rows: Range<usize>,
    pub own_cols: Range<usize>,
    /// Whether those columns reach the end of the field's row.
    pub ends_row: bool,
}

impl Tile<'_> {
    /// The offsets of the cells to answer, if rows are `stride` bytes apart and cells `pitch`
    /// bytes. They include the line end if the tile ends the row.
    pub fn own_bytes(&self, stride: usize, pitch: usize) -> Range<usize> {
        let start = self.own_rows.start * stride + self.own_cols.start * pitch;
        let last_row_start = (self.own_rows.end - 1) * stride;
        let last_row_len = if self.ends_row { stride } else { self.own_cols.end * pitch };
        start..last_row_start + last_row_len
    }
}

/// Visits the tiles of a band in the order of their answers.
pub(super) fn for_each(
    parts: &[Bytes],
    extent: &Extent,
    format: &Description,
    mut visit: impl FnMut(&Tile),
) {
    let band = Band { parts, extent, format };
    let width = extent.size.cols;
    if format.stride(width) <= MAX_UNCUT_STRIDE && extent.cols.len() == width {
        visit(&band.whole_tile());
        return;
    }
    for row in extent.own_in_text() {
        for start in extent.cols.clone().step_by(TILE_COLS) {
            let end = extent.cols.end.min(start + TILE_COLS);
            visit(&band.tile(row, start..end));
        }
    }
}

/// The band that is being cut.
struct Band<'a> {
    parts: &'a [Bytes],
    extent: &'a Extent,
    format: &'a Description,
}

impl<'a> Band<'a> {
    fn part_slices(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.parts.iter().map(|part| &part[..])
    }

    fn whole_tile(&self) -> Tile<'a> {
        let width = self.extent.size.cols;
        Tile {
            parts: self.part_slices().collect(),
            rows: self.extent.rows_in_text(),
            cols: width,
            own_rows: self.extent.own_in_text(),
            own_cols: 0..width,
            ends_row: true,
        }
    }

    /// The tile that answers the columns `cols` of one row of the band's text.
    fn tile(&self, row: usize, cols: Range<usize>) -> Tile<'a> {
        let width = self.extent.size.cols;
        let reach = self.format.reach();
        let held_rows = row.saturating_sub(reach)..self.extent.rows_in_text().min(row + reach + 1);
        let held_cols = cols.start.saturating_sub(reach)..width.min(cols.end + reach);

        let stride = self.format.stride(width);
        let pitch = self.format.rows.pitch();
        let mut parts = Vec::new();
        for held_row in held_rows.clone() {
            let first_cell = held_row * stride + held_cols.start * pitch;
            let last_cell = held_row * stride + (held_cols.end - 1) * pitch;
            parts.extend(stretches(self.part_slices(), first_cell..last_cell + 1));
            parts.push(b"\n");
        }

        let own_row = row - held_rows.start;
        Tile {
            parts,
            rows: held_rows.len(),
            cols: held_cols.len(),
            own_rows: own_row..own_row + 1,
            own_cols: cols.start - held_cols.start..cols.end - held_cols.start,
            ends_row: cols.end == width,
        }
    }
}
