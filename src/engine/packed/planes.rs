//! Packing text into planes, which have one bit for each byte of the text.
//!
//! A plane has a margin before and after the text's bits, so that a cell at the edge of a field can
//! read its neighbours like any other:
//!
//! ```text
//! | margin of zeros | the text's bits | margin, zeroed only on request |
//!                   ^ origin
//! ```
//!
//! Throughout this file, `len` is the length of the text, and so a number of bits in a plane.
//! `distance` is how many bits before or after the text a reader may look. The margins allow for
//! two more, for a step to the side, so for the standard neighbours it is just the stride.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use super::bits::{MAX_VECTOR_BYTES, WORD_BITS, WORD_BYTES};
use crate::simd::{bits_of, load, low_bits};

/// Maximum number of planes that a puzzle uses.
const MAX_PLANES: usize = 4;

/// The limits on the bytes that are added when the planes grow, so that a slightly longer text does
/// not make them grow again.
const MIN_SPARE_BYTES: usize = WORD_BYTES;
const MAX_SPARE_BYTES: usize = 4096;

/// The planes of one text at a time. Each puzzle has its own constants for their indices.
#[derive(Default)]
pub(super) struct Planes {
    pub planes: [Vec<u8>; MAX_PLANES],
    /// The byte of each plane at which the text starts. All the bytes before it are zero.
    origin_byte: usize,
}

impl Planes {
    /// The bit of each plane at which the text starts.
    #[inline(always)]
    pub fn origin(&self) -> usize {
        self.origin_byte * 8
    }

    #[inline(always)]
    pub fn plane(&self, index: usize) -> &[u8] {
        &self.planes[index]
    }

    /// Makes room in the first `count` planes for a text and its margins. It must be called before
    /// each text is packed.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize, len: usize, distance: usize) {
        let margin = margin_bytes(distance);
        let needed = self.origin_byte + len / 8 + WORD_BYTES + margin;
        if margin > self.origin_byte || needed > self.planes[count - 1].len() {
            self.grow(count, len, margin);
        }
    }

    #[cold]
    fn grow(&mut self, count: usize, len: usize, margin: usize) {
        self.origin_byte = self.origin_byte.max(margin.next_multiple_of(MAX_VECTOR_BYTES));
        let spare = (len / 8).clamp(MIN_SPARE_BYTES, MAX_SPARE_BYTES);
        let needed = 2 * self.origin_byte + len / 8 + spare;
        let size = self.planes[0].len().max(needed);
        self.planes =
            std::array::from_fn(|index| if index < count { vec![0; size] } else { Vec::new() });
    }

    /// Packs the first `len` bytes of `text`, so that plane `i` marks the bytes equal to
    /// `kinds[i]`. Only the first plane gets zeros after the text.
    #[inline(always)]
    pub fn pack<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        len: usize,
        distance: usize,
        kinds: [u8; N],
    ) {
        self.pack_words(simd, text, len, 0, kinds);
        self.clear_after_text(0, len, distance);
    }

    /// As [`Planes::pack`], for a text that is cut into parts.
    #[inline(always)]
    pub fn pack_parts<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        parts: &[&[u8]],
        distance: usize,
        kinds: [u8; N],
    ) {
        let mut len = 0usize;
        for part in parts {
            // The head of this part fills the word that the parts before it have begun.
            let free_bits = len.next_multiple_of(WORD_BITS) - len;
            let head_len = free_bits.min(part.len());
            if head_len > 0 {
                self.add_to_word(load(simd, part), head_len, len, kinds);
            }
            if head_len < part.len() {
                let rest = &part[head_len..];
                self.pack_words(simd, rest, rest.len(), len.div_ceil(WORD_BITS), kinds);
            }
            len += part.len();
        }
        self.clear_after_text(0, len, distance);
    }

    /// Packs the first `count` bytes of `block` from bit `start` of the text on. They must fit the
    /// word that holds that bit, and the rest of that word must be zero.
    #[inline(always)]
    fn add_to_word<S: Simd, const N: usize>(
        &mut self,
        block: u8x64<S>,
        count: usize,
        start: usize,
        kinds: [u8; N],
    ) {
        for (plane, kind) in self.planes.iter_mut().zip(kinds) {
            let (words, _) = plane[self.origin_byte..].as_chunks_mut::<WORD_BYTES>();
            let word = &mut words[start / WORD_BITS];
            let bits = (bits_of(block, kind) & low_bits(count)) << (start % WORD_BITS);
            *word = (u64::from_le_bytes(*word) | bits).to_le_bytes();
        }
    }

    /// Packs the first `len` bytes of `text` into the words from `first_word` on, and pads the last
    /// of them with zeros.
    #[inline(always)]
    fn pack_words<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        len: usize,
        first_word: usize,
        kinds: [u8; N],
    ) {
        let (blocks, _) = text[..len].as_chunks::<WORD_BITS>();
        let start = self.origin_byte + first_word * WORD_BYTES;

        // The planes are sliced before the loop, and the assertion tells the compiler their length,
        // so that the loop has no bounds checks.
        let mut planes = self.planes.iter_mut();
        let mut targets: [_; N] = std::array::from_fn(|_| match planes.next() {
            Some(plane) => words_at(plane, start, blocks.len()),
            None => &mut [],
        });
        assert!(
            targets.iter().all(|words| words.len() == blocks.len()),
            "there is a plane for each kind of byte"
        );
        for (index, block) in blocks.iter().enumerate() {
            let block = u8x64::load_array_ref(simd, block);
            for (words, kind) in targets.iter_mut().zip(kinds) {
                words[index] = bits_of(block, kind).to_le_bytes();
            }
        }

        // The last block may go on into the text of another field, whose bits are masked off.
        let last_block = load(simd, &text[blocks.len() * WORD_BITS..]);
        let last_start = start + blocks.len() * WORD_BYTES;
        for (plane, kind) in self.planes.iter_mut().zip(kinds) {
            let bits = bits_of(last_block, kind) & low_bits(len % WORD_BITS);
            words_at(plane, last_start, 1)[0] = bits.to_le_bytes();
        }
    }

    /// Fills the first plane as [`Planes::pack`] would, from the `len` bits of `bitmap` that begin
    /// at bit `start`. Returns the bit of the plane at which they begin.
    ///
    /// Whole bytes are copied without shifting, so that bit is up to seven past the origin.
    #[inline(always)]
    pub fn copy_bitmap(
        &mut self,
        bitmap: &[u8],
        start: usize,
        len: usize,
        distance: usize,
    ) -> usize {
        let first_bit = start % 8;
        let end_bit = first_bit + len;
        let last_byte = end_bit / 8;

        // Whole vectors are copied, since a short copy of any length would be a call to `memcpy`.
        let source = &bitmap[start / 8..];
        let plane = &mut self.planes[0][self.origin_byte..][..last_byte + MAX_VECTOR_BYTES];
        let (source_vectors, _) = source.as_chunks::<MAX_VECTOR_BYTES>();
        let (plane_vectors, _) = plane.as_chunks_mut::<MAX_VECTOR_BYTES>();
        for (to, from) in plane_vectors.iter_mut().zip(source_vectors) {
            *to = *from;
        }

        // The bits on both sides belong to other fields.
        plane[last_byte] = source[last_byte] & low_bits(end_bit % 8) as u8;
        plane[0] &= !low_bits(first_bit) as u8;
        self.clear_from(0, last_byte + 1, distance);
        self.origin() + first_bit
    }

    /// Clears a plane throughout `bits`, and then sets `bit`. Both count from the origin.
    #[inline(always)]
    pub fn mark_only(&mut self, plane: usize, bits: Range<usize>, bit: usize) {
        let plane = &mut self.planes[plane][self.origin_byte..];
        plane[bits.start / 8..bits.end.div_ceil(8)].fill(0);
        plane[bit / 8] = 1 << (bit % 8);
    }

    /// Zeroes the margin of a plane, from the end of the word that holds the text's last bit.
    #[inline(always)]
    pub fn clear_after_text(&mut self, plane: usize, len: usize, distance: usize) {
        self.clear_from(plane, len.div_ceil(WORD_BITS) * WORD_BYTES, distance);
    }

    /// Zeroes the margin of a plane, from this many bytes past the origin.
    #[inline(always)]
    fn clear_from(&mut self, plane: usize, byte: usize, distance: usize) {
        let after_text = &mut self.planes[plane][self.origin_byte + byte..];
        let margin = &mut after_text[..margin_bytes(distance)];

        // A fill of one vector is a plain store, and is enough for most fields. A fill of any other
        // length is a call to `memset`.
        let (first_vector, rest) = margin.split_at_mut(MAX_VECTOR_BYTES);
        first_vector.fill(0);
        if distance >= 8 * MAX_VECTOR_BYTES - 2 {
            rest.fill(0);
        }
    }
}

/// The number of bytes that reading whole vectors can reach before or after the text.
#[inline(always)]
fn margin_bytes(distance: usize) -> usize {
    distance / 8 + 2 * MAX_VECTOR_BYTES
}

/// The `count` words of a plane that begin at byte `start`.
#[inline(always)]
fn words_at(plane: &mut [u8], start: usize, count: usize) -> &mut [[u8; WORD_BYTES]] {
    let (words, _) = plane[start..].as_chunks_mut();
    &mut words[..count]
}
