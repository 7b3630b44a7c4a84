//! The parallel stage of rewriting: the text of one batch in the target format.
//!
//! Rows that the target writes the same way are copied in bulk. Other rows are converted by loops
//! that are simple enough for the compiler to vectorize.

use crate::model::batch::{Batch, Extent, Piece};
use crate::model::format::{Description, Header, RowFormat};
use crate::pipeline::buffer::{Buffer, Pool};

/// The fields of one batch, in the target format.
pub(in crate::jobs) struct RewrittenBatch {
    pub(super) text: Buffer,
    /// The offsets in `text` at which fields end.
    pub(super) field_ends: Vec<u32>,
    pub(super) deferred_bands: Vec<DeferredBand>,
    pub(super) cells: u64,
    /// The first field of a size that the target format cannot hold. Nothing after it is rewritten.
    pub(super) misfit: Option<Extent>,
}

/// A band of a large field that is being converted to positions. It has no text yet, because the
/// field's header needs the number of all its mines.
pub(super) struct DeferredBand {
    pub extent: Extent,
    /// Where the band belongs in the text of its batch.
    pub text_offset: usize,
    /// The offsets of its mines, as [`mine_offsets`] gives them.
    pub mines: Vec<u64>,
}

/// Buffers that are reused for every field of a batch.
#[derive(Default)]
struct Scratch {
    text: Vec<u8>,
    converted_rows: Vec<u8>,
}

impl RewrittenBatch {
    pub fn new(batch: &Batch, to: &Description, pool: &Pool) -> Self {
        let mut rewritten = Self {
            text: pool.take(),
            field_ends: Vec::new(),
            deferred_bands: Vec::new(),
            cells: 0,
            misfit: None,
        };
        let from = batch.format.rows;
        let mut scratch = Scratch::default();
        for piece in batch.pieces() {
            let size = piece.extent.size;
            if !to.header.allows_size(size) || !to.can_read_back(size) {
                rewritten.misfit = Some(piece.extent);
                break;
            }
            scratch.text.clear();
            if to.positions.is_some() {
                rewritten.push_as_list(&piece, from, to, &mut scratch);
            } else {
                rewritten.push_as_rows(&piece, from, to, &mut scratch);
            }
            rewritten.cells = rewritten.cells.saturating_add(piece.extent.own_cells());
        }
        rewritten
    }

    /// Appends the rows of `piece`, below the field's header if they are its first.
    fn push_as_rows(
        &mut self,
        piece: &Piece,
        from: RowFormat,
        to: &Description,
        scratch: &mut Scratch,
    ) {
        let extent = &piece.extent;
        if extent.starts_field() {
            to.header.write(Header { size: extent.size, mines: 0 }, &mut scratch.text);
        }

        let can_copy_rows = from == to.rows && !to.header.is_on_field_line;
        if can_copy_rows {
            self.text.push(&scratch.text);
            // `for_each` walks the parts of the text in plain loops, which is faster on tiny
            // fields.
            piece.own_rows().for_each(|rows| self.text.push(rows));
        } else {
            scratch.converted_rows.clear();
            convert_rows(piece, from, to.rows, &mut scratch.converted_rows);
            to.write_rows(&scratch.converted_rows, extent.ends_field(), &mut scratch.text);
            self.text.push(&scratch.text);
        }

        if extent.ends_field() {
            self.field_ends.push(self.text.len() as u32);
        }
    }

    /// Appends a whole field as a list of positions, or defers a band of one.
    fn push_as_list(
        &mut self,
        piece: &Piece,
        from: RowFormat,
        to: &Description,
        scratch: &mut Scratch,
    ) {
        let extent = &piece.extent;
        if let Some(offsets) = piece.positions() {
            write_list(extent, offsets, to, &mut scratch.text);
        } else if extent.is_whole() {
            write_list(extent, &mine_offsets(piece, from), to, &mut scratch.text);
        } else {
            self.deferred_bands.push(DeferredBand {
                extent: extent.clone(),
                text_offset: self.text.len(),
                mines: mine_offsets(piece, from),
            });
        }

        self.text.push(&scratch.text);
        if extent.is_whole() {
            self.field_ends.push(self.text.len() as u32);
        }
    }
}

/// Appends a field's header, and a line for the mine at each of `offsets`.
pub(super) fn write_list(extent: &Extent, offsets: &[u64], to: &Description, text: &mut Vec<u8>) {
    to.header.write(Header { size: extent.size, mines: offsets.len() as u64 }, text);
    if let Some(positions) = &to.positions {
        positions.write_all(offsets, extent.size.cols, text);
    }
}

/// For each mine of `piece`, the offset that it would have in its field's rows without spaces.
fn mine_offsets(piece: &Piece, from: RowFormat) -> Vec<u64> {
    let extent = &piece.extent;
    let stride = from.stride(extent.size.cols);
    let plain_stride = extent.size.cols as u64 + 1;
    let plain_offset = |offset_in_piece: usize| {
        let row = extent.own.start + (offset_in_piece / stride) as u64;
        let col = (offset_in_piece % stride / from.pitch()) as u64;
        row * plain_stride + col
    };

    let mut offsets = Vec::new();
    let mut stretch_start = 0;
    for stretch in piece.own_rows() {
        let mines = memchr::memchr_iter(from.mine, stretch);
        offsets.extend(mines.map(|index| plain_offset(stretch_start + index)));
        stretch_start += stretch.len();
    }
    offsets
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
