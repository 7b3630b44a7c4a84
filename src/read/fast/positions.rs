//! Finding the lines that hold just two numbers, for formats that give mines by position.
//!
//! A vector pass marks digits, line feeds and bytes that no position has. Each line is then taken
//! apart with a few operations on those bits. Which lines are headers is left to the grammar.

use fearless_simd::prelude::*;

use crate::model::format::{PositionFormat, SEPARATORS};
use crate::simd::{bits_of, load, low_bits, window};

/// A line that ends with a line feed.
#[derive(Clone, Copy)]
pub struct PairLine {
    /// The offset of the next line.
    pub end: u32,
    /// The two numbers as they stand, if the line is plainly a position.
    pub numbers: Option<[u32; 2]>,
}

/// With `canonical`, only positions that are written just so are taken.
#[inline(always)]
pub(super) fn find<S: Simd>(
    simd: S,
    text: &[u8],
    canonical: Option<&PositionFormat>,
) -> Vec<PairLine> {
    let words = text.len().div_ceil(64);
    let (mut digits, mut others, mut line_feeds) =
        (vec![[0; 8]; words + 2], vec![[0; 8]; words + 2], vec![0; words]);
    for word in 0..words {
        let block = load(simd, &text[word * 64..]);
        let is_digit = (block - b'0').simd_lt(10);
        let mut is_allowed = is_digit | block.simd_eq(b'(') | block.simd_eq(b')');
        for separator in SEPARATORS {
            is_allowed |= block.simd_eq(separator);
        }
        (digits[word], others[word]) =
            (is_digit.to_bitmask().to_le_bytes(), (!is_allowed.to_bitmask()).to_le_bytes());
        line_feeds[word] = bits_of(block, b'\n');
    }
    let mut lines =
        Vec::with_capacity(line_feeds.iter().map(|bits| bits.count_ones() as usize).sum());
    let mut start = 0;
    for (word, mut bits) in line_feeds.into_iter().enumerate() {
        while bits != 0 {
            let end = word * 64 + bits.trailing_zeros() as usize;
            // The line must be short, and have no other byte but perhaps a CR before its LF.
            let len = window(others.as_flattened(), start).trailing_zeros() as usize;
            let is_plain = len < 56
                && (start + len == end
                    || (canonical.is_none() && text[start + len..end] == *b"\r"));
            let digits = window(digits.as_flattened(), start) & low_bits(len);
            let numbers =
                if is_plain { pair(&text[start..], digits, len, canonical) } else { None };
            lines.push(PairLine { end: end as u32 + 1, numbers });
            (start, bits) = (end + 1, bits & (bits - 1));
        }
    }
    lines
}

/// The two numbers of the line of `len` bytes that `text` starts with.
#[inline(always)]
fn pair(
    text: &[u8],
    digits: u64,
    len: usize,
    canonical: Option<&PositionFormat>,
) -> Option<[u32; 2]> {
    let (starts, ends) = (digits & !(digits << 1), !digits & (digits << 1));
    (starts.count_ones() == 2).then_some(())?;
    let first = starts.trailing_zeros() as usize..ends.trailing_zeros() as usize;
    let second = 63 - starts.leading_zeros() as usize..63 - ends.leading_zeros() as usize;
    if let Some(format) = canonical {
        let around = [&text[..first.start], &text[first.end..second.start], &text[second.end..len]];
        let is_same =
            |(found, expected): (&[u8], &String)| found.iter().copied().eq(expected.bytes());
        let has_leading_zero =
            [&first, &second].iter().any(|number| number.len() > 1 && text[number.start] == b'0');
        (around.into_iter().zip(&format.around).all(is_same) && !has_leading_zero).then_some(())?;
    }
    Some([number(&text[first.start..], first.len())?, number(&text[second.start..], second.len())?])
}

/// The value of the first `len` bytes, which are digits. Pairs, fours and eights of them are
/// combined within one word.
#[inline(always)]
fn number(text: &[u8], len: usize) -> Option<u32> {
    let digits = (u64::from_le_bytes(*text.first_chunk()?) & 0x0f0f_0f0f_0f0f_0f0f)
        << (8 * 8usize.checked_sub(len)?);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}
