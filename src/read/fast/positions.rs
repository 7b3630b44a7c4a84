//! Finding the lines that are written just as the format writes a position.
//!
//! A vector pass finds the line feeds, and each line is then taken apart a word at a time. Which lines
//! are headers is left to the grammar, as is every line in any other form.

use fearless_simd::prelude::*;

use crate::model::format::PositionFormat;
use crate::simd::{bits_of, load, low_bits};

/// A line is looked at through a window of this many bytes.
const WINDOW: usize = 48;
const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// A line that ends with a line feed.
#[derive(Clone, Copy)]
pub struct PairLine {
    /// The offset of the next line.
    pub end: u32,
    numbers: [u32; 2],
}

impl PairLine {
    /// No number of seven digits is this large.
    const NONE: [u32; 2] = [u32::MAX; 2];

    /// The two numbers as they stand, if the line is plainly a position.
    #[inline(always)]
    pub fn numbers(&self) -> Option<[u32; 2]> {
        (self.numbers[0] != u32::MAX).then_some(self.numbers)
    }
}

/// Text of up to seven bytes, as a word.
#[derive(Clone, Copy)]
struct Literal {
    bytes: u64,
    mask: u64,
    len: usize,
}

impl Literal {
    fn new(text: &str) -> Option<Self> {
        let bytes = text.bytes().rev().fold(0, |word, byte| word << 8 | u64::from(byte));
        (text.len() < 8).then(|| Self { bytes, mask: low_bits(8 * text.len()), len: text.len() })
    }
}

/// With `allows_cr`, a line may end with CR LF.
#[inline(always)]
pub(super) fn find<S: Simd>(
    simd: S,
    text: &[u8],
    format: &PositionFormat,
    allows_cr: bool,
) -> Vec<PairLine> {
    let mut lines = Vec::with_capacity(memchr::memchr_iter(b'\n', text).count());
    let [before, between, after] = format.around.each_ref().map(|text| Literal::new(text));
    let around =
        before.zip(between).zip(after).map(|((before, between), after)| [before, between, after]);
    let mut start = 0;
    for block in (0..text.len()).step_by(64) {
        let mut line_feeds = bits_of(load(simd, &text[block..]), b'\n');
        while line_feeds != 0 {
            let end = block + line_feeds.trailing_zeros() as usize;
            let numbers = match (text[start..].first_chunk(), around) {
                (Some(window), Some(around)) => pair(window, end - start, around, allows_cr),
                _ => PairLine::NONE,
            };
            lines.push(PairLine { end: end as u32 + 1, numbers });
            (start, line_feeds) = (end + 1, line_feeds & (line_feeds - 1));
        }
    }
    lines
}

/// The two numbers of the line of `len` bytes that `window` starts with. It has no branch to mispredict.
#[inline(always)]
fn pair(window: &[u8; WINDOW], len: usize, around: [Literal; 3], allows_cr: bool) -> [u32; 2] {
    // The remainders change nothing, but spare checks.
    let word =
        |at: usize| u64::from_le_bytes(window[at..].first_chunk().copied().unwrap_or_default());
    let (mut at, mut is_plain, mut numbers) = (0, true, [0; 2]);
    for (index, literal) in around.into_iter().enumerate() {
        is_plain &= word(at) & literal.mask == literal.bytes;
        at += literal.len % 8;
        if let Some(number) = numbers.get_mut(index) {
            let digits = word(at) ^ (EVERY_BYTE * u64::from(b'0'));
            let others = (digits.wrapping_add(EVERY_BYTE * 0x76) | digits) & (EVERY_BYTE * 0x80);
            let count = others.trailing_zeros() as usize / 8 % 8;
            is_plain &= (count == 1) | ((count > 1) & (digits as u8 != 0));
            (*number, at) = (value(digits.wrapping_shl(64 - 8 * count as u32)), at + count);
        }
    }
    is_plain &= (at == len) | (allows_cr & (at + 1 == len) & (window[at] == b'\r'));
    if is_plain { numbers } else { PairLine::NONE }
}

/// The value of eight digits, one in each byte. Pairs, fours and eights of them are combined within one word.
#[inline(always)]
fn value(digits: u64) -> u32 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}
