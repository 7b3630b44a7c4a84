//! The scan's vector pass, which marks the mines and line feeds of a text and counts its cells.

use fearless_simd::prelude::{Select, Simd, SimdBase, SimdMask};
use fearless_simd::{mask8x64, u8x64};

use crate::model::batch::Marks;
use crate::model::format::RowFormat;
use crate::pipeline::buffer::Pool;
use crate::simd::{bits_of, load};

/// The text is read in blocks of this many bytes. Each makes one word of each bitmap.
const BLOCK_LEN: usize = 64;
const WORD_LEN: usize = BLOCK_LEN / 8;
/// Safe cells are counted in the bytes of a vector, which would overflow after this many blocks.
const MAX_BLOCKS_PER_COUNT: usize = u8::MAX as usize;

type Block = [u8; BLOCK_LEN];
type BitmapWord = [u8; WORD_LEN];

/// How many cells and line feeds a text has.
#[derive(Default)]
pub(super) struct ByteCounts {
    /// In spaced rows, only the cells before a space or a line feed are counted. A row of `n` cells
    /// has room for `n` of those only if cells and gaps alternate.
    pub cells: u64,
    pub line_feeds: u64,
    /// For spaced rows: 1 if the last block ended in a cell, and otherwise 0.
    ends_in_cell: u64,
}

impl ByteCounts {
    /// Whether a text of `len` bytes consists only of cells, and the spaces and line feeds of rows.
    #[inline(always)]
    pub fn are_only_rows(&self, len: usize, rows: RowFormat) -> bool {
        let gaps = if rows.spaced { self.cells } else { self.line_feeds };
        len as u64 == self.cells + gaps
    }

    /// Counts up to [`MAX_BLOCKS_PER_COUNT`] blocks, and writes a word of each bitmap for each.
    #[inline(always)]
    fn add_blocks<S: Simd>(
        &mut self,
        simd: S,
        blocks: &[Block],
        rows: RowFormat,
        mine_words: &mut [BitmapWord],
        line_feed_words: &mut [BitmapWord],
    ) {
        // Turning a vector into bits is the slow step, and safe cells need no bitmap. So they are
        // counted in each byte of a vector instead.
        let mut safe_cells = u8x64::splat(simd, 0);
        let words = mine_words.iter_mut().zip(line_feed_words);
        for (block, (mine_word, line_feed_word)) in blocks.iter().zip(words) {
            let block = u8x64::load_array_ref(simd, block);
            let line_feeds = bits_of(block, b'\n');
            *line_feed_word = line_feeds.to_le_bytes();
            self.line_feeds += u64::from(line_feeds.count_ones());

            if rows.spaced {
                let cells = cells_of(block, rows).to_bitmask();
                let after_cell = cells << 1 | self.ends_in_cell;
                self.ends_in_cell = cells >> 63;
                let gaps = line_feeds | bits_of(block, b' ');
                self.cells += u64::from((after_cell & gaps).count_ones());
            } else {
                safe_cells = block.simd_eq(rows.safe).select(safe_cells + 1, safe_cells);
                let mines = bits_of(block, rows.mine);
                *mine_word = mines.to_le_bytes();
                self.cells += u64::from(mines.count_ones());
            }
        }
        self.cells += safe_cells.as_array().iter().map(|&count| u64::from(count)).sum::<u64>();
    }
}

/// Marks the mines and line feeds of `text`, and counts its cells. The mines of spaced rows are
/// left unmarked.
#[inline(always)]
pub(super) fn mark<S: Simd>(
    simd: S,
    text: &[u8],
    rows: RowFormat,
    pool: &Pool,
) -> (Marks, ByteCounts) {
    // A vector that straddles two cache lines costs two loads, so the blocks are aligned. The text
    // before the first and after the last is copied into two more, which are padded with zeros.
    let head_len = text.as_ptr().align_offset(BLOCK_LEN).min(text.len()).min(BLOCK_LEN);
    let (head, rest) = text.split_at(head_len);
    let (aligned_blocks, tail) = rest.as_chunks::<BLOCK_LEN>();
    let origin = BLOCK_LEN - head.len();
    let mut head_block = [[0; BLOCK_LEN]];
    head_block[0][origin..].copy_from_slice(head);
    let mut tail_block = [[0; BLOCK_LEN]];
    tail_block[0][..tail.len()].copy_from_slice(tail);

    // One buffer holds both bitmaps.
    let bitmap_len = (aligned_blocks.len() + 2) * WORD_LEN + Marks::OVERREAD;
    let mut bitmaps = pool.take();
    let (words, _) = bitmaps.room(2 * bitmap_len).as_chunks_mut();
    let (mines, line_feeds) = words.split_at_mut(bitmap_len / WORD_LEN);

    // The groups are chained, so that the vector loop is inlined only once.
    let groups = std::iter::once(&head_block[..])
        .chain(aligned_blocks.chunks(MAX_BLOCKS_PER_COUNT))
        .chain([&tail_block[..]]);
    let mut counts = ByteCounts::default();
    let mut word = 0;
    for blocks in groups {
        counts.add_blocks(simd, blocks, rows, &mut mines[word..], &mut line_feeds[word..]);
        word += blocks.len();
    }

    bitmaps.advance(2 * bitmap_len);
    let mut mines = bitmaps.freeze();
    let line_feeds = mines.split_off(bitmap_len);
    (Marks { mines, line_feeds, origin }, counts)
}

/// The length of the prefix of `text` that has only cells, and the spaces and line feeds of rows.
#[inline(always)]
pub(super) fn row_bytes_len<S: Simd>(simd: S, text: &[u8], rows: RowFormat) -> usize {
    let gap = if rows.spaced { b' ' } else { b'\n' };
    for start in (0..text.len()).step_by(BLOCK_LEN) {
        let block = load(simd, &text[start..]);
        let is_row_byte = cells_of(block, rows) | block.simd_eq(gap) | block.simd_eq(b'\n');
        let others = !is_row_byte.to_bitmask();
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
