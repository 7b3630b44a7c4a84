//! The parallel stage of rewriting: the text of one batch in the target format.
//!
//! Rows that the target writes the same way are copied in bulk. Other rows are converted by loops
//! that are simple enough for the compiler to vectorize.

use super::lists::{ListWriter, find_mines};
use crate::jobs::header_writer::HeaderWriter;
use crate::model::batch::{Batch, Extent, Piece, Run};
use crate::model::format::one_line::{self, RowsToJoin};
use crate::model::format::{Description, RowFormat};
use crate::pipeline::buffer::{Buffer, Pool};
use crate::simd::SimdLevel;

/// The fields of one batch, in the target format.
pub(in crate::jobs) struct RewrittenBatch {
    pub text: Buffer,
    /// The offsets in `text` at which fields end.
    pub field_ends: Vec<u32>,
    /// If `text` ends in the middle of a field, this is the length that all of that field will have.
    pub(super) open_field_len: u64,
    pub(super) deferred_bands: Vec<DeferredBand>,
    pub(super) cells: u64,
    /// The first field of a size that the target format cannot hold. Nothing after it is rewritten.
    pub(super) misfit: Option<Extent>,
}

impl RewrittenBatch {
    /// Whether `text` holds every cell of the batch.
    pub fn is_complete(&self) -> bool {
        self.misfit.is_none() && self.deferred_bands.is_empty()
    }
}

/// A band of a large field that is being converted to positions. It has no text yet, because the
/// field's header needs the number of all its mines.
pub(super) struct DeferredBand {
    pub extent: Extent,
    /// Where the band belongs in the text of its batch.
    pub text_offset: usize,
    /// The offsets of its mines, as [`find_own_mines`] gives them.
    pub mines: Vec<u64>,
}

/// What a worker reuses from one field to the next. It serves one target format.
#[derive(Default)]
pub(in crate::jobs) struct RewriteScratch {
    pub lists: ListWriter,
    offsets: Vec<u64>,
    converted_rows: Vec<u8>,
}

/// Rewrites batches in one target format. All the workers share one.
pub(in crate::jobs) struct BatchRewriter {
    to: &'static Description,
    headers: HeaderWriter,
    simd: SimdLevel,
    pool: Pool,
}

impl BatchRewriter {
    pub fn new(to: &'static Description, simd: SimdLevel) -> Self {
        Self { to, headers: HeaderWriter::new(&to.header), simd, pool: Pool::default() }
    }

    pub fn rewrite(&self, batch: &Batch, scratch: &mut RewriteScratch) -> RewrittenBatch {
        let piece_count: usize = batch.runs.iter().map(Run::len).sum();
        let mut rewritten = RewrittenBatch {
            text: self.pool.take(),
            // The allocator keeps memory for each size that is asked for, so the size is rounded.
            field_ends: Vec::with_capacity(piece_count.next_power_of_two()),
            open_field_len: batch.last_extent().map_or(0, |last| self.to.field_bytes(last.size)),
            deferred_bands: Vec::new(),
            cells: 0,
            misfit: None,
        };

        let to = self.to;
        let from = batch.format.rows;
        let can_hold_any_size = to.can_hold_any_size();
        for piece in batch.pieces() {
            // Even in its own format a field may grow, by the spaces that its text has left out.
            if !can_hold_any_size && !to.can_hold(piece.extent.size) {
                rewritten.misfit = Some(piece.extent);
                break;
            }
            rewritten.cells = rewritten.cells.saturating_add(piece.extent.own_cells());
            if to.positions.is_some() {
                self.push_as_list(&piece, from, scratch, &mut rewritten);
            } else {
                self.push_as_rows(&piece, from, scratch, &mut rewritten);
            }
        }
        rewritten
    }

    /// Appends the rows of `piece`, below the field's header if they are its first.
    #[inline(always)]
    fn push_as_rows(
        &self,
        piece: &Piece,
        from: RowFormat,
        scratch: &mut RewriteScratch,
        rewritten: &mut RewrittenBatch,
    ) {
        let to = self.to;
        let extent = &piece.extent;
        let out = &mut rewritten.text;
        if extent.starts_field() {
            self.headers.push(extent.size, out);
        }

        if from != to.rows {
            scratch.converted_rows.clear();
            convert_rows(piece, from, to.rows, &mut scratch.converted_rows);
            self.push_rows(&scratch.converted_rows, extent, out);
        } else if let Some(text) = piece.text_from_first_row() {
            self.push_rows(text, extent, out);
        } else if to.header.is_on_field_line {
            let own_start = extent.own_in_text().start * to.stride(extent.size.cols);
            self.push_rows(&piece.text()[own_start..], extent, out);
        } else {
            for stretch in piece.own_rows() {
                out.push(stretch);
            }
        }

        if extent.ends_field() {
            rewritten.field_ends.push(out.len() as u32);
        }
    }

    /// Appends the rows of `extent` that are to be answered. `text` starts with those rows, already
    /// in the target's characters.
    #[inline(always)]
    fn push_rows(&self, text: &[u8], extent: &Extent, out: &mut Buffer) {
        let to = self.to;
        let size = extent.own_size();
        let len = size.rows as usize * to.stride(size.cols);
        if to.header.is_on_field_line {
            let rows = RowsToJoin { size, spaced: to.rows.spaced, ends_field: extent.ends_field() };
            let joined_len = rows.join(text, out.room(len + one_line::OVERRUN));
            out.advance(joined_len);
        } else {
            out.push_start_of(text, len);
        }
    }

    /// Appends a whole field as a list of positions, or defers a band of one.
    #[inline(always)]
    fn push_as_list(
        &self,
        piece: &Piece,
        from: RowFormat,
        scratch: &mut RewriteScratch,
        rewritten: &mut RewrittenBatch,
    ) {
        let extent = &piece.extent;
        let offsets = match piece.positions() {
            Some(offsets) => offsets,
            None => {
                find_own_mines(piece, from, self.simd, &mut scratch.offsets);
                &scratch.offsets
            }
        };

        if extent.is_whole() {
            scratch.lists.push(self.to, extent.size, offsets, &mut rewritten.text);
            rewritten.field_ends.push(rewritten.text.len() as u32);
        } else {
            rewritten.deferred_bands.push(DeferredBand {
                extent: extent.clone(),
                text_offset: rewritten.text.len(),
                mines: offsets.to_vec(),
            });
        }
    }
}

/// Replaces `offsets` by those that the mines of `piece` would have in its field's rows without
/// spaces.
#[inline(always)]
fn find_own_mines(piece: &Piece, from: RowFormat, level: SimdLevel, offsets: &mut Vec<u64>) {
    let cols = piece.extent.size.cols;
    let stride = from.stride(cols) as u64;
    offsets.clear();
    if let Some(text) = piece.text_from_first_row() {
        find_mines(level, text, piece.own_len(), from.mine, 0, offsets);
    } else {
        let mut start = piece.extent.own.start * stride;
        for stretch in piece.own_rows() {
            find_mines(level, stretch, stretch.len(), from.mine, start, offsets);
            start += stretch.len() as u64;
        }
    }

    if from.spaced {
        for offset in offsets {
            // Halving drops the spaces, and also each row's line feed. One is added back for each
            // row above.
            *offset = *offset / 2 + *offset / stride;
        }
    }
}

/// Appends the own rows of `piece`, with the cells and spacing of `to`.
fn convert_rows(piece: &Piece, from: RowFormat, to: RowFormat, text: &mut Vec<u8>) {
    let cols = piece.extent.size.cols;
    let stride = from.stride(cols);
    let own_rows = piece.extent.own_in_text();
    let held_text = piece.text();

    let mut cells = vec![0; cols];
    for row in held_text.chunks_exact(stride).skip(own_rows.start).take(own_rows.len()) {
        // Each spacing has a loop of its own, since only a constant step can be vectorized.
        if from.spaced {
            let (pairs, _) = row.as_chunks::<2>();
            for (cell, pair) in cells.iter_mut().zip(pairs) {
                *cell = convert_cell(pair[0], from, to);
            }
        } else {
            for (cell, &old) in cells.iter_mut().zip(row) {
                *cell = convert_cell(old, from, to);
            }
        }
        to.write(&cells, text);
    }
}

/// It uses comparisons, and no table, so that the loops that call it can be vectorized.
#[inline(always)]
fn convert_cell(cell: u8, from: RowFormat, to: RowFormat) -> u8 {
    if cell == from.mine {
        to.mine
    } else if cell == from.safe {
        to.safe
    } else {
        to.detector
    }
}
