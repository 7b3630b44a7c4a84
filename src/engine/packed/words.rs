//! Small fields, of up to 64 bytes. Each is one word of bits, so that a vector holds several.

use fearless_simd::{prelude::*, u8x64};

use super::adders::{PartialSum, Sum, full_add};
use super::bits::{MAX_VECTOR_BYTES, WORD_BITS, WORD_BYTES};
use crate::model::batch::Slice;
use crate::model::format::{Neighbourhood, Offset};
use crate::simd::{ROW_ENDS, bits_of};

/// The number of words in the widest vector.
pub(super) const MAX_LANES: usize = MAX_VECTOR_BYTES / WORD_BYTES;

/// The length of each array of [`SmallFields`].
const CAPACITY: usize = 128;

/// Maximum number of fields that are gathered at once. The other entries pad the last vector.
const MAX_FIELDS: usize = CAPACITY - MAX_LANES;

/// Consecutive small fields. Each property has its own array, from which whole vectors are loaded.
#[repr(align(64))]
pub(super) struct SmallFields {
    mines: [u64; CAPACITY],
    cols: [u64; CAPACITY],
    /// Every bit past a field's end is set too. Those are rendered as line feeds, and the first of
    /// them is the footer, if there is one.
    line_ends: [u64; CAPACITY],
    /// Where each answer starts in the output. The padding entries start past the last answer.
    answer_starts: [u16; CAPACITY],
}

/// The number of bytes above and below each answer's rows.
#[derive(Clone, Copy)]
pub(super) struct FrameLens {
    pub heading: usize,
    /// A footer consists of line feeds.
    pub footer: usize,
}

/// One vector of [`SmallFields`], with a field in each lane.
pub(super) struct FieldVector<'a, S: Simd> {
    pub mines: S::u64s,
    cols: S::u64s,
    pub line_ends: S::u64s,
    pub answer_starts: &'a [u16],
}

impl SmallFields {
    pub const EMPTY: Self =
        Self { mines: [0; _], cols: [0; _], line_ends: [0; _], answer_starts: [0; _] };

    /// Packs the fields at the front of `slices`, in place of any earlier ones, and returns their
    /// number. It stops at a field that does not fit one word together with its footer, or that is
    /// too near the end of `text` to load a whole block.
    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        slices: &[Slice],
        mine: u8,
        lens: FrameLens,
    ) -> usize {
        let mut count = 0;
        let mut answers_len = 0;
        for slice in &slices[..slices.len().min(MAX_FIELDS)] {
            let start = slice.start as usize;
            let cols = slice.cols as usize;
            let len = slice.rows as usize * (cols + 1);
            if len + lens.footer > WORD_BITS {
                break;
            }
            let Some(block) = text.get(start..start + WORD_BITS) else { break };

            // This is `low_bits(len)`, without its branch for a length of 64.
            let own_bits = u64::MAX >> (len.wrapping_neg() % WORD_BITS);
            // The next two remainders change nothing, but let the compiler drop bounds checks.
            let index = count % CAPACITY;
            let row_ends = ROW_ENDS[cols % WORD_BITS];

            self.mines[index] = bits_of(u8x64::from_slice(simd, block), mine) & own_bits;
            self.cols[index] = cols as u64;
            self.line_ends[index] = row_ends | !own_bits;
            self.answer_starts[index] = answers_len as u16;
            count += 1;
            answers_len += lens.heading + len + lens.footer;
        }
        self.answer_starts[count..count + MAX_LANES].fill(answers_len as u16);
        count
    }

    /// The total length of the answers to the first `count` fields.
    #[inline(always)]
    pub fn answers_len(&self, count: usize) -> usize {
        self.answer_starts[count].into()
    }

    /// Loads one vector of fields, from index `first` on.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, first: usize) -> FieldVector<'_, S> {
        // The `min` changes nothing, but lets the compiler drop bounds checks.
        let first = first.min(CAPACITY - S::u64s::LEN);
        let end = first + S::u64s::LEN;
        FieldVector {
            mines: S::u64s::from_slice(simd, &self.mines[first..end]),
            cols: S::u64s::from_slice(simd, &self.cols[first..end]),
            line_ends: S::u64s::from_slice(simd, &self.line_ends[first..end]),
            answer_starts: &self.answer_starts[first..end],
        }
    }
}

impl<S: Simd> FieldVector<'_, S> {
    /// Counts the mines in the 3x3 block around each cell, as the sum of three columns.
    ///
    /// The block includes the cell itself. That only matters on a mine, whose count is not shown.
    #[inline(always)]
    pub fn count_standard_neighbours(&self) -> Sum<S::u64s> {
        let middle = full_add(self.above(self.mines), self.mines, self.below(self.mines));
        let left = PartialSum { ones: middle.ones << 1, twos: middle.twos << 1 };
        let right = PartialSum { ones: middle.ones >> 1, twos: middle.twos >> 1 };
        Sum::of_three(left, middle, right)
    }

    /// Counts the mines at these `offsets` from each cell.
    #[inline(always)]
    pub fn count_neighbours(&self, simd: S, offsets: &[Offset]) -> Sum<S::u64s> {
        // A step of one column from the edge lands on a line end, which is no mine. Line ends are
        // cleared after that step, so that a second one cannot pass over them into another row.
        let mine_on_left = (self.mines << 1) & !self.line_ends;
        let mine_on_right = (self.mines >> 1) & !self.line_ends;
        let by_column =
            [mine_on_left << 1, mine_on_left, self.mines, mine_on_right, mine_on_right >> 1];

        let mut sum = Sum::splat(S::u64s::splat(simd, 0));
        for &[down, right] in offsets {
            let same_row = by_column[Neighbourhood::MAX_REACH.wrapping_add_signed(right)];
            sum.increment(match down {
                ..=-2 => self.above(self.above(same_row)),
                -1 => self.above(same_row),
                0 => same_row,
                1 => self.below(same_row),
                2.. => self.below(self.below(same_row)),
            });
        }
        sum
    }

    /// For each cell, the bit of the cell above it.
    #[inline(always)]
    fn above(&self, bits: S::u64s) -> S::u64s {
        // A shift by the stride takes two steps, since the stride may be a word's whole width.
        bits << 1 << self.cols
    }

    /// For each cell, the bit of the cell below it.
    #[inline(always)]
    fn below(&self, bits: S::u64s) -> S::u64s {
        bits >> 1 >> self.cols
    }
}
