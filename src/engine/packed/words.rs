//! Fields of up to 64 bytes, each as one word of bits, so that a vector holds several fields.

use fearless_simd::{prelude::*, u8x64};

use super::planes::VECTOR;
use crate::model::batch::Slice;
use crate::simd::{ROW_ENDS, bits_of};

/// The words in the widest vector.
pub(super) const LANES: usize = VECTOR / 8;
/// The words that are held at a time. The last [`LANES`] only fill up a vector.
const HELD: usize = 128;

#[repr(align(64))]
pub(super) struct Words {
    mines: [u64; HELD],
    cols: [u64; HELD],
    line_ends: [u64; HELD],
    /// Where each answer starts. The words that only fill up a vector start past the last answer.
    starts: [u16; HELD],
}

/// What stands above and below each answer's rows, in bytes. What stands below is line feeds.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub heading: usize,
    pub footing: usize,
}

/// As many fields as fill a vector.
pub(super) struct WordVector<'a, S: Simd> {
    pub mines: S::u64s,
    pub cols: S::u64s,
    pub line_ends: S::u64s,
    pub starts: &'a [u16],
}

impl Words {
    pub const EMPTY: Self = Self { mines: [0; _], cols: [0; _], line_ends: [0; _], starts: [0; _] };

    /// Takes the first of `slices` for as long as each fits a word with its footing, and returns
    /// their number.
    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        slices: &[Slice],
        mine: u8,
        Margins { heading, footing }: Margins,
    ) -> usize {
        let (mut count, mut end) = (0, 0);
        for slice in &slices[..slices.len().min(HELD - LANES)] {
            let (start, cols) = (slice.start as usize, slice.cols as usize);
            let len = slice.rows as usize * (cols + 1);
            let (..=64, Some(block)) = (len + footing, text.get(start..start + 64)) else { break };
            // The remainders change nothing, but spare checks.
            let (own, word) = (u64::MAX >> (len.wrapping_neg() % 64), count % HELD);
            self.mines[word] = bits_of(u8x64::from_slice(simd, block), mine) & own;
            self.cols[word] = cols as u64;
            self.line_ends[word] = ROW_ENDS[cols % 64] | !own;
            self.starts[word] = end as u16;
            (count, end) = (count + 1, end + heading + len + footing);
        }
        self.starts[count..count + LANES].fill(end as u16);
        count
    }

    /// The length of the answers to the first `count` fields.
    #[inline(always)]
    pub fn answer_len(&self, count: usize) -> usize {
        self.starts[count].into()
    }

    /// The fields from `first` on.
    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, first: usize) -> WordVector<'_, S> {
        let first = first.min(HELD - S::u64s::LEN);
        let lanes = first..first + S::u64s::LEN;
        WordVector {
            mines: S::u64s::from_slice(simd, &self.mines[lanes.clone()]),
            cols: S::u64s::from_slice(simd, &self.cols[lanes.clone()]),
            line_ends: S::u64s::from_slice(simd, &self.line_ends[lanes.clone()]),
            starts: &self.starts[lanes],
        }
    }
}
