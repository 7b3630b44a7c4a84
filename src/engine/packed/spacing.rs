//! Taking the spaces out of rows before the neighbour sum, and putting them in after it.
//!
//! A spaced row of `cols` cells has `2 * cols` bytes, with the line feed in place of the last
//! space. A plain row has `cols + 1`.

use fearless_simd::prelude::*;

use super::bits::MAX_VECTOR_BYTES;
use crate::simd::load;

/// Both functions store whole vectors, and so write up to this many bytes past the end of a row.
pub(crate) const OVERRUN: usize = 2 * MAX_VECTOR_BYTES;

/// Copies the first `rows` spaced rows of `text` as plain rows, and returns their length.
#[inline(always)]
pub(super) fn squeeze<S: Simd>(
    simd: S,
    text: &[u8],
    rows: usize,
    cols: usize,
    out: &mut [u8],
) -> usize {
    let lanes = S::u8s::LEN;
    for row in 0..rows {
        let spaced = &text[row * cols * 2..];
        let plain = &mut out[row * (cols + 1)..];
        for col in (0..cols).step_by(lanes) {
            // The cells are the even bytes of two vectors.
            let first = load_padded(simd, &spaced[col * 2..]);
            let second = load_padded(simd, spaced.get(col * 2 + lanes..).unwrap_or_default());
            first.unzip_low(second).store_slice(&mut plain[col..][..lanes]);
        }
        plain[cols] = b'\n';
    }
    rows * (cols + 1)
}

/// Copies the first `rows` plain rows of `text` as spaced rows, and returns their length.
#[inline(always)]
pub(crate) fn spread<S: Simd>(
    simd: S,
    text: &[u8],
    rows: usize,
    cols: usize,
    out: &mut [u8],
) -> usize {
    let lanes = S::u8s::LEN;
    let spaces = S::u8s::splat(simd, b' ');
    for row in 0..rows {
        let plain = &text[row * (cols + 1)..];
        let spaced = &mut out[row * cols * 2..];
        for col in (0..cols).step_by(lanes) {
            let (first, second) = load_padded(simd, &plain[col..]).interleave(spaces);
            let (first_out, second_out) = spaced[col * 2..][..2 * lanes].split_at_mut(lanes);
            first.store_slice(first_out);
            second.store_slice(second_out);
        }
        spaced[cols * 2 - 1] = b'\n';
    }
    rows * cols * 2
}

/// The first vector of `text`, padded with zeros if the text is shorter.
#[inline(always)]
fn load_padded<S: Simd>(simd: S, text: &[u8]) -> S::u8s {
    match text.get(..S::u8s::LEN) {
        Some(bytes) => S::u8s::from_slice(simd, bytes),
        None => S::u8s::from_slice(simd, &load(simd, text).as_slice()[..S::u8s::LEN]),
    }
}
