//! Words and vectors that hold one bit for each of many cells, and reading them from a plane.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;

/// The bits in a word, and so the bytes of text that one word stands for.
pub(super) const WORD_BITS: usize = 64;
pub(super) const WORD_BYTES: usize = WORD_BITS / 8;

/// The size of the widest vector of any instruction set.
pub(super) const MAX_VECTOR_BYTES: usize = 64;

/// A word or a vector of words, with one bit for each of many cells.
pub(super) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Bits for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

/// Reads a plane one vector at a time, starting at any bit.
#[derive(Clone, Copy)]
pub(super) struct BitStream<'a> {
    bytes: &'a [u8],
    /// The bit of the first byte at which the stream starts.
    shift: u32,
}

impl<'a> BitStream<'a> {
    /// The number of bytes between the two loads of [`BitStream::get`].
    const LOAD_GAP: usize = 2;

    /// A stream that starts at bit `start` of `plane`, and has enough vectors to hold `len` bits.
    #[inline(always)]
    pub fn new<S: Simd>(plane: &'a [u8], start: usize, len: usize) -> Self {
        let vectors = len.div_ceil(vector_bits::<S>());
        let bytes = &plane[start / 8..][..vectors * S::u8s::LEN + Self::LOAD_GAP];
        Self { bytes, shift: (start % 8) as u32 }
    }

    /// Vector `index` of the stream that starts `ahead` bits later. `ahead` is at most 8.
    ///
    /// A vector shift works within each word, and so cannot bring in the bits of the next one. Each
    /// word is therefore put together from two loads, two bytes apart. Where they overlap they
    /// agree.
    #[inline(always)]
    pub fn get<S: Simd>(self, simd: S, index: usize, ahead: u32) -> S::u64s {
        let bytes = &self.bytes[index * S::u8s::LEN..][..S::u8s::LEN + Self::LOAD_GAP];
        let low = load_words(simd, &bytes[..S::u8s::LEN]);
        let high = load_words(simd, &bytes[Self::LOAD_GAP..]);
        let shift = self.shift + ahead;
        (low >> shift) | (high << (8 * Self::LOAD_GAP as u32 - shift))
    }
}

/// Reads one vector of a plane's bytes as words.
#[inline(always)]
fn load_words<S: Simd>(simd: S, bytes: &[u8]) -> S::u64s {
    little_endian::<S>(S::u8s::from_slice(simd, bytes).bitcast())
}

/// The bytes of `words` in the order that a plane has them, with the first cells first.
#[inline(always)]
pub(super) fn plane_bytes<S: Simd>(words: S::u64s) -> S::u8s {
    little_endian::<S>(words).bitcast()
}

/// Converts between a plane's byte order and the CPU's.
#[inline(always)]
fn little_endian<S: Simd>(words: S::u64s) -> S::u64s {
    if cfg!(target_endian = "big") { words.swap_bytes() } else { words }
}

/// The bits in one vector, and so the bytes of text that it stands for.
#[inline(always)]
pub(super) fn vector_bits<S: Simd>() -> usize {
    S::u8s::LEN * 8
}
