//! The scan's vector pass, which marks the mines and line feeds of a text and counts its cells.

use fearless_simd::{mask8x64, prelude::*, u8x64};

use crate::model::batch::Marks;
use crate::model::format::RowFormat;
use crate::pipeline::buffer::Pool;
use crate::simd::{bits_of, load};

#[derive(Default)]
pub(super) struct Counts {
    /// In spaced rows, only the cells before a space or a line feed are counted. A row of `n` cells
    /// has room for `n` of those only if cells and gaps alternate.
    pub cells: u64,
    pub line_feeds: u64,
    ends_in_cell: u64,
}

impl Counts {
    /// Whether a text of `len` bytes has nothing that rows do not have.
    #[inline(always)]
    pub fn are_only_rows(&self, len: usize, rows: RowFormat) -> bool {
        len as u64 == self.cells + if rows.spaced { self.cells } else { self.line_feeds }
    }

    /// Takes up to 255 blocks, with a word of each bitmap for each.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        blocks: &[[u8; 64]],
        rows: RowFormat,
        mines: &mut [[u8; 8]],
        line_feeds: &mut [[u8; 8]],
    ) {
        // Turning a vector into bits is the slow step, so safe cells are counted in each byte instead.
        let mut safe_cells = u8x64::splat(simd, 0);
        for (block, (mine_word, line_word)) in blocks.iter().zip(mines.iter_mut().zip(line_feeds)) {
            let block = u8x64::load_array_ref(simd, block);
            let (is_safe, line_feeds) = (block.simd_eq(rows.safe), bits_of(block, b'\n'));
            let counted = if rows.spaced {
                let cells = cells_of(block, rows).to_bitmask();
                let after_cell =
                    cells << 1 | std::mem::replace(&mut self.ends_in_cell, cells >> 63);
                after_cell & (line_feeds | bits_of(block, b' '))
            } else {
                safe_cells = is_safe.select(safe_cells + 1, safe_cells);
                *mine_word = bits_of(block, rows.mine).to_le_bytes();
                u64::from_le_bytes(*mine_word)
            };
            *line_word = line_feeds.to_le_bytes();
            self.cells += u64::from(counted.count_ones());
            self.line_feeds += u64::from(line_feeds.count_ones());
        }
        self.cells += safe_cells.as_array().iter().map(|&count| u64::from(count)).sum::<u64>();
    }
}

/// The mines of spaced rows are left unmarked.
#[inline(always)]
pub(super) fn mark<S: Simd>(simd: S, text: &[u8], rows: RowFormat, pool: &Pool) -> (Marks, Counts) {
    // Vectors that straddle cache lines cost two loads, so the first block is a short one.
    let (head, rest) = text.split_at(text.as_ptr().align_offset(64).min(text.len()).min(64));
    let ((blocks, tail), origin) = (rest.as_chunks::<64>(), 64 - head.len());
    let (mut first, mut last) = ([[0; 64]], [[0; 64]]);
    first[0][origin..].copy_from_slice(head);
    last[0][..tail.len()].copy_from_slice(tail);
    let (mut bitmaps, len) = (pool.take(), (blocks.len() + 2) * 8 + Marks::OVERREAD);
    let (mines, line_feeds) = bitmaps.room(2 * len).as_chunks_mut().0.split_at_mut(len / 8);
    let (mut counts, mut word) = (Counts::default(), 0);
    for blocks in [&first[..]].into_iter().chain(blocks.chunks(255)).chain([&last[..]]) {
        counts.add(simd, blocks, rows, &mut mines[word..], &mut line_feeds[word..]);
        word += blocks.len();
    }
    bitmaps.advance(2 * len);
    let mut mines = bitmaps.freeze();
    (Marks { line_feeds: mines.split_off(len), mines, origin }, counts)
}

/// The offset of the first byte that no row has, or else the length of `text`.
#[inline(always)]
pub(super) fn first_other<S: Simd>(simd: S, text: &[u8], rows: RowFormat) -> usize {
    let gap = if rows.spaced { b' ' } else { b'\n' };
    for start in (0..text.len()).step_by(64) {
        let block = load(simd, &text[start..]);
        let others =
            !(cells_of(block, rows) | block.simd_eq(gap) | block.simd_eq(b'\n')).to_bitmask();
        if others != 0 {
            return start + others.trailing_zeros() as usize;
        }
    }
    text.len()
}

#[inline(always)]
fn cells_of<S: Simd>(block: u8x64<S>, rows: RowFormat) -> mask8x64<S> {
    block.simd_eq(rows.safe) | block.simd_eq(rows.mine) | block.simd_eq(rows.detector)
}
