//! Planes of bits, one bit per byte of text, that can be read at any bit offset.

use std::ops::{BitAnd, BitOr, BitXor, Not, Range};

use fearless_simd::{prelude::*, u8x64};

use crate::simd::{bits_of, load, low_bits};

/// The bytes in the widest vector.
pub(super) const VECTOR: usize = 64;

/// A word or a vector of words: one bit for each of many cells.
pub(super) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Bits for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

#[derive(Default)]
pub(super) struct Planes {
    pub(super) planes: [Vec<u8>; 4],
    /// The byte of each plane where the text starts. All before it are zero.
    origin: usize,
}

impl Planes {
    /// The bit at which the text starts.
    #[inline(always)]
    pub(super) fn origin(&self) -> usize {
        self.origin * 8
    }

    /// Makes room in `count` planes for `len` bits, and for reading a stride before and after them.
    #[inline(always)]
    pub(super) fn fit(&mut self, count: usize, len: usize, stride: usize) {
        let margin = margin(stride);
        if margin > self.origin || self.origin + len / 8 + 8 + margin > self.planes[count - 1].len()
        {
            self.grow(count, len, margin);
        }
    }

    #[cold]
    fn grow(&mut self, count: usize, len: usize, margin: usize) {
        self.origin = self.origin.max(margin.next_multiple_of(VECTOR));
        let spare = (len / 8).clamp(8, 4096);
        let bytes = self.planes[0].len().max(2 * self.origin + len / 8 + spare);
        self.planes = std::array::from_fn(|plane| vec![0; if plane < count { bytes } else { 0 }]);
    }

    /// Packs the first `len` bytes of `text`: plane `i` marks the bytes equal to `kinds[i]`.
    /// The first plane is zero for a stride past the end. [`Planes::fit`] must come first.
    #[inline(always)]
    pub(super) fn pack<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        len: usize,
        stride: usize,
        kinds: [u8; N],
    ) {
        self.pack_words(simd, text, len, 0, kinds);
        self.clear_after(0, len, stride);
    }

    /// As [`Planes::pack`] for the first plane, from these bits of a bitmap. They keep their place
    /// within a byte, so it returns the bit at which they start.
    #[inline(always)]
    pub(super) fn copy(&mut self, bitmap: &[u8], start: usize, len: usize, stride: usize) -> usize {
        let (first, end) = (start % 8, start % 8 + len);
        let from = &bitmap[start / 8..];
        let plane = &mut self.planes[0][self.origin..][..end / 8 + VECTOR];
        for (to, from) in plane.as_chunks_mut::<VECTOR>().0.iter_mut().zip(from.as_chunks().0) {
            *to = *from;
        }
        plane[end / 8] = from[end / 8] & low_bits(end % 8) as u8;
        plane[0] &= !low_bits(first) as u8;
        self.clear_from(0, end / 8 + 1, stride);
        self.origin() + first
    }

    /// As [`Planes::pack`], for text in several parts.
    #[inline(always)]
    pub(super) fn pack_parts<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        parts: &[&[u8]],
        stride: usize,
        kinds: [u8; N],
    ) {
        let mut len = 0usize;
        for part in parts {
            let fill = (len.next_multiple_of(64) - len).min(part.len());
            if fill > 0 {
                let block = load(simd, part);
                for (plane, kind) in self.planes.iter_mut().zip(kinds) {
                    let word = &mut plane[self.origin..].as_chunks_mut::<8>().0[len / 64];
                    let bits = (bits_of(block, kind) & low_bits(fill)) << (len % 64);
                    *word = (u64::from_le_bytes(*word) | bits).to_le_bytes();
                }
            }
            if fill < part.len() {
                self.pack_words(simd, &part[fill..], part.len() - fill, len.div_ceil(64), kinds);
            }
            len += part.len();
        }
        self.clear_after(0, len, stride);
    }

    #[inline(always)]
    fn pack_words<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        len: usize,
        first_word: usize,
        kinds: [u8; N],
    ) {
        let (blocks, _) = text[..len].as_chunks::<64>();
        let at = self.origin + first_word * 8;
        let mut planes = self.planes.iter_mut();
        let mut planes: [_; N] = std::array::from_fn(|_| {
            planes.next().map_or(&mut [][..], |plane| words(plane, at, blocks.len()))
        });
        assert!(
            planes.iter().all(|words| words.len() == blocks.len()),
            "this spares a check for each block"
        );
        for (index, block) in blocks.iter().enumerate() {
            let block = u8x64::load_array_ref(simd, block);
            for (words, kind) in planes.iter_mut().zip(kinds) {
                words[index] = bits_of(block, kind).to_le_bytes();
            }
        }
        let rest = load(simd, &text[blocks.len() * 64..]);
        for (plane, kind) in self.planes.iter_mut().zip(kinds) {
            words(plane, at + blocks.len() * 8, 1)[0] =
                (bits_of(rest, kind) & low_bits(len % 64)).to_le_bytes();
        }
    }

    /// Clears a plane throughout `bits`, and then sets `bit`.
    #[inline(always)]
    pub(super) fn mark_only(&mut self, plane: usize, bits: Range<usize>, bit: usize) {
        let plane = &mut self.planes[plane][self.origin..];
        plane[bits.start / 8..bits.end.div_ceil(8)].fill(0);
        plane[bit / 8] = 1 << (bit % 8);
    }

    /// Zeroes a plane for a stride past the word that holds the last of its `len` bits.
    #[inline(always)]
    pub(super) fn clear_after(&mut self, plane: usize, len: usize, stride: usize) {
        self.clear_from(plane, len.div_ceil(64) * 8, stride);
    }

    #[inline(always)]
    fn clear_from(&mut self, plane: usize, byte: usize, stride: usize) {
        let after = &mut self.planes[plane][self.origin + byte..];
        let (near, far) = after[..margin(stride)].split_at_mut(VECTOR);
        near.fill(0);
        if stride >= 8 * VECTOR - 2 {
            far.fill(0);
        }
    }
}

/// The bytes that a vector read can reach beyond the text.
#[inline(always)]
fn margin(stride: usize) -> usize {
    stride / 8 + 2 * VECTOR
}

#[inline(always)]
fn words(plane: &mut [u8], at: usize, count: usize) -> &mut [[u8; 8]] {
    &mut plane[at..].as_chunks_mut().0[..count]
}

/// Reads a plane a vector at a time from any bit, also shifted on by up to eight more bits.
#[derive(Clone, Copy)]
pub(super) struct BitStream<'a> {
    bytes: &'a [u8],
    shift: u32,
}

impl<'a> BitStream<'a> {
    /// Starts at `bit`, for as many vectors as hold `len` bits.
    #[inline(always)]
    pub fn new<S: Simd>(plane: &'a [u8], bit: usize, len: usize) -> Self {
        let vectors = len.div_ceil(vector_cells::<S>());
        Self { bytes: &plane[bit / 8..][..vectors * S::u8s::LEN + 2], shift: (bit % 8) as u32 }
    }

    /// Vector `index` of the stream that starts `ahead` bits later.
    ///
    /// Each word is put together from two loads, two bytes apart. Where they overlap they agree.
    #[inline(always)]
    pub fn get<S: Simd>(self, simd: S, index: usize, ahead: u32) -> S::u64s {
        let bytes = &self.bytes[index * S::u8s::LEN..][..S::u8s::LEN + 2];
        let low = little_endian::<S>(S::u8s::from_slice(simd, &bytes[..S::u8s::LEN]).bitcast());
        let high = little_endian::<S>(S::u8s::from_slice(simd, &bytes[2..]).bitcast());
        let shift = self.shift + ahead;
        (low >> shift) | (high << (16 - shift))
    }
}

/// Converts between a plane's byte order and the CPU's.
#[inline(always)]
pub(super) fn little_endian<S: Simd>(words: S::u64s) -> S::u64s {
    if cfg!(target_endian = "big") { words.swap_bytes() } else { words }
}

/// The cells in one vector of bits.
#[inline(always)]
pub(super) fn vector_cells<S: Simd>() -> usize {
    S::u8s::LEN * 8
}
