//! A Huffman code for ASCII text, in the form that zstd prescribes (RFC 8878, section 4.2).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{prelude::*, u8x16, u8x64};

const SYMBOLS: usize = 128;
/// zstd allows no longer code.
const LONGEST: u8 = 11;
/// Text is looked at a line of the cache at a time, and one line in this many is counted. The
/// number is prime, so that the sample does not keep step with rows of a round width.
const SAMPLE_STEP: usize = 31;

/// How often each byte occurs.
pub(super) struct Counts([u32; 256]);

impl Counts {
    pub fn of(text: &[u8]) -> Self {
        let mut counts = Self([0; 256]);
        counts.add(text);
        counts
    }

    /// Counts a sample of `lines`, and also each line that has a byte not counted before. So every
    /// byte of the text has a count.
    #[inline(always)]
    pub fn estimate<S: Simd>(simd: S, lines: &[[u8; 64]]) -> Self {
        let mut counts = Self::of(&[]);
        lines.iter().step_by(SAMPLE_STEP).for_each(|line| counts.add(line));
        // A byte's low half picks a set of high halves, and its high half picks one bit of that set.
        let bit_of = u8x64::block_splat(u8x16::load_array(
            simd,
            std::array::from_fn(|high| 1u8.checked_shl(high as u32).unwrap_or(0)),
        ));
        let mut counted = u8x64::block_splat(u8x16::load_array(simd, counts.by_low_half()));
        for line in lines {
            let bytes = u8x64::load_array_ref(simd, line);
            let found = counted.swizzle_dyn_within_blocks(bytes & 15)
                & bit_of.swizzle_dyn_within_blocks(bytes >> 4);
            if found.simd_eq(0).any_true() {
                counts.add(line);
                counted = u8x64::block_splat(u8x16::load_array(simd, counts.by_low_half()));
            }
        }
        counts
    }

    fn add(&mut self, text: &[u8]) {
        text.iter().for_each(|&byte| self.0[usize::from(byte)] += 1);
    }

    fn by_low_half(&self) -> [u8; 16] {
        std::array::from_fn(|low| {
            (0..8).map(|high| u8::from(self.0[high << 4 | low] > 0) << high).sum()
        })
    }
}

/// The bits that stand for one byte, or for several. The first to be read is the highest.
#[derive(Clone, Copy)]
pub(super) struct Bits {
    pub value: u64,
    pub len: u32,
}

impl Bits {
    /// These bits, with `earlier` above them.
    #[inline(always)]
    pub fn after(self, earlier: Self) -> Self {
        Self { value: self.value | earlier.value << self.len, len: self.len + earlier.len }
    }
}

pub(super) struct Code {
    /// The bits for each byte, or 0 for a byte that does not occur.
    lengths: [u8; SYMBOLS],
}

impl Code {
    /// There is none for text that is not ASCII, or has fewer than two different bytes.
    pub fn new(Counts(counts): &Counts) -> Option<Self> {
        let (ascii, others) = counts.split_first_chunk::<SYMBOLS>()?;
        if others.iter().any(|&count| count > 0) {
            return None;
        }
        // Raising the rarest bytes' counts shortens their codes. With all counts equal, none has
        // more than seven bits.
        let mut attempts = (0..u32::BITS).map(|step| best_lengths(ascii, 1 << step));
        let code = Self { lengths: attempts.find(|lengths| longest(lengths) <= LONGEST)? };
        (longest(&code.lengths) > 0).then_some(code)
    }

    /// The bytes that text with these counts takes in this code.
    pub fn coded_len(&self, Counts(counts): &Counts) -> usize {
        let bits = self.lengths.iter().zip(counts).map(|(&len, &count)| u32::from(len) * count);
        bits.sum::<u32>().div_ceil(8) as usize
    }

    /// Each byte that occurs, and its bits. The longest codes take the lowest values.
    pub fn symbols(&self) -> Vec<(u8, Bits)> {
        let mut order: Vec<_> = (0u8..).zip(self.lengths).filter(|&(_, len)| len > 0).collect();
        order.sort_by_key(|&(_, len)| Reverse(len));
        let mut taken = 0;
        let assign = |(byte, len): (u8, u8)| {
            let value = taken >> (LONGEST - len);
            taken += 1 << (LONGEST - len);
            (byte, Bits { value, len: len.into() })
        };
        order.into_iter().map(assign).collect()
    }

    /// What a decoder needs: a weight of four bits for each byte below the last that occurs.
    pub fn description(&self) -> Vec<u8> {
        let last = self.lengths.iter().rposition(|&len| len > 0).unwrap_or(0);
        let most = longest(&self.lengths);
        let weight = |len: Option<&u8>| len.filter(|&&len| len > 0).map_or(0, |len| most + 1 - len);
        let pairs = self.lengths[..last].chunks(2);
        let weights = pairs.map(|pair| weight(pair.first()) << 4 | weight(pair.get(1)));
        [127 + last as u8].into_iter().chain(weights).collect()
    }
}

fn longest(lengths: &[u8; SYMBOLS]) -> u8 {
    lengths.iter().copied().max().unwrap_or(0)
}

/// Huffman's algorithm, with each count that is not zero raised to at least `floor`.
fn best_lengths(counts: &[u32; SYMBOLS], floor: u32) -> [u8; SYMBOLS] {
    // A tree is its total count, and the set of its bytes.
    let leaves = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
    let mut trees: BinaryHeap<_> = leaves
        .map(|(byte, &count)| Reverse((u64::from(count.max(floor)), 1u128 << byte)))
        .collect();
    let mut lengths = [0; SYMBOLS];
    while let (Some(Reverse((a, left))), Some(Reverse((b, right)))) = (trees.pop(), trees.pop()) {
        let mut bytes = left | right;
        trees.push(Reverse((a + b, bytes)));
        while bytes != 0 {
            lengths[bytes.trailing_zeros() as usize] += 1;
            bytes &= bytes - 1;
        }
    }
    lengths
}
