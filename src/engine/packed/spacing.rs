//! Taking the spaces out of rows before the neighbour sum, and putting them in after it.
//!
//! Both work a vector at a time, and so write up to [`OVERRUN`] bytes past the end of a row.

use fearless_simd::prelude::*;

use crate::simd::load;

pub(super) const OVERRUN: usize = 128;

/// The first vector of `text`, padded with zeros.
#[inline(always)]
fn vector<S: Simd>(simd: S, text: &[u8]) -> S::u8s {
    match text.get(..S::u8s::LEN) {
        Some(bytes) => S::u8s::from_slice(simd, bytes),
        None => S::u8s::from_slice(simd, &load(simd, text).as_slice()[..S::u8s::LEN]),
    }
}

/// Copies the first `rows` spaced rows of `text` as plain rows, and returns their length.
#[inline(always)]
pub(super) fn squeeze<S: Simd>(
    simd: S,
    text: &[u8],
    rows: usize,
    cols: usize,
    out: &mut [u8],
) -> usize {
    let len = S::u8s::LEN;
    for row in 0..rows {
        let (text, out) = (&text[row * cols * 2..], &mut out[row * (cols + 1)..]);
        for col in (0..cols).step_by(len) {
            let (first, second) = (
                vector(simd, &text[col * 2..]),
                vector(simd, text.get(col * 2 + len..).unwrap_or_default()),
            );
            first.unzip_low(second).store_slice(&mut out[col..][..len]);
        }
        out[cols] = b'\n';
    }
    rows * (cols + 1)
}

/// Copies the first `rows` plain rows of `text` as spaced rows, and returns their length.
#[inline(always)]
pub(super) fn spread<S: Simd>(
    simd: S,
    text: &[u8],
    rows: usize,
    cols: usize,
    out: &mut [u8],
) -> usize {
    let len = S::u8s::LEN;
    for row in 0..rows {
        let (text, out) = (&text[row * (cols + 1)..], &mut out[row * cols * 2..]);
        for col in (0..cols).step_by(len) {
            let (first, second) = vector(simd, &text[col..]).interleave(S::u8s::splat(simd, b' '));
            let (early, late) = out[col * 2..][..2 * len].split_at_mut(len);
            first.store_slice(early);
            second.store_slice(late);
        }
        out[cols * 2 - 1] = b'\n';
    }
    rows * cols * 2
}
