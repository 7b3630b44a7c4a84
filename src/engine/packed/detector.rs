//! Bomb detection: `working = detectors & !around(detectors)`, and then
//! `detected = bombs & around(working)`.
//!
//! Cells are two bytes apart, so a line end does not separate one row from the next as it does for
//! hints. A cell has a neighbour on one side only where the byte on that side is a space.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::planes::{BitStream, Bits, Planes, little_endian, vector_cells};
use super::tiles::Tile;
use crate::engine::tally::{Answer, Tally};
use crate::model::batch::{Extent, Slice};
use crate::model::format::{BOMB, DETECTOR};
use crate::simd::{bits_of, load, low_bits};

const KINDS: [u8; 3] = [DETECTOR, BOMB, b' '];
/// The plane of working detectors.
const WORKING: usize = 3;

#[inline(always)]
pub(super) fn fields<S: Simd>(
    simd: S,
    text: &[u8],
    slices: &[Slice],
    first: u64,
    planes: &mut Planes,
    answer: &mut Answer,
) {
    for (slice, number) in slices.iter().zip(first..) {
        let stride = slice.cols as usize * 2;
        let len = slice.rows as usize * stride;
        let text = &text[slice.start as usize..];
        let tally = if len < 64 {
            word(simd, text, len, stride)
        } else {
            planes.fit(WORKING + 1, len, stride);
            planes.pack(simd, text, len, stride, KINDS);
            stream(simd, planes, len, 0..len, stride)
        };
        answer.push_tally(&Extent::whole(number, slice.size()), tally);
    }
}

#[inline(always)]
pub(super) fn tile<S: Simd>(simd: S, tile: &Tile, planes: &mut Planes) -> Tally {
    let stride = tile.cols * 2;
    let len = tile.rows * stride;
    planes.fit(WORKING + 1, len, stride);
    planes.pack_parts(simd, &tile.parts, stride, KINDS);
    stream(simd, planes, len, tile.own_bytes(stride, 2), stride)
}

/// Where any neighbour is set. `columns` are the cells left of, level with and right of each cell,
/// and each is above, beside and below it. `gaps` are the spaces to its left and right.
#[inline(always)]
fn around<B: Bits>([left, [above, _, below], right]: [[B; 3]; 3], gaps: [B; 2]) -> B {
    ((left[0] | left[1] | left[2]) & gaps[0])
        | above
        | below
        | ((right[0] | right[1] | right[2]) & gaps[1])
}

/// Counts in a field that fits one word.
#[inline(always)]
fn word<S: Simd>(simd: S, text: &[u8], len: usize, stride: usize) -> Tally {
    #[inline(always)]
    fn around_word(set: u64, spaces: u64, stride: usize) -> u64 {
        let (above, below) = (set << stride, set >> stride);
        let columns = [
            [above << 2, set << 2, below << 2],
            [above, set, below],
            [above >> 2, set >> 2, below >> 2],
        ];
        around(columns, [spaces << 1, spaces >> 1])
    }
    let block = load(simd, text);
    let (detectors, bombs) =
        (bits_of(block, DETECTOR) & low_bits(len), bits_of(block, BOMB) & low_bits(len));
    let spaces = bits_of(block, b' ');
    let working = detectors & !around_word(detectors, spaces, stride);
    let seen = around_word(working, spaces, stride);
    Tally {
        detected: (bombs & seen).count_ones().into(),
        undetected: (bombs & !seen).count_ones().into(),
    }
}

/// Counts the bombs in `own`, of `len` packed bytes.
#[inline(always)]
fn stream<S: Simd>(
    simd: S,
    planes: &mut Planes,
    len: usize,
    own: Range<usize>,
    stride: usize,
) -> Tally {
    let origin = planes.origin();
    let [detectors, _, spaces, working] = &mut planes.planes;
    let vectors = len.div_ceil(vector_cells::<S>());
    let near = Neighbourhood::new::<S>(detectors, spaces, origin, stride, len);
    let working = &mut working[origin / 8..][..vectors * S::u8s::LEN];
    for (i, working) in working.chunks_exact_mut(S::u8s::LEN).enumerate() {
        let alone = near.level.get(simd, i, 2) & !near.any(simd, i);
        little_endian::<S>(alone).bitcast::<S::u8s>().store_slice(working);
    }
    planes.clear_after(WORKING, len, stride);

    let [_, bombs, spaces, working] = &planes.planes;
    let vectors = own.len().div_ceil(vector_cells::<S>());
    let near = Neighbourhood::new::<S>(working, spaces, origin + own.start, stride, own.len());
    let bombs = BitStream::new::<S>(bombs, origin + own.start, own.len());
    let (mut all, mut detected) = (S::u64s::splat(simd, 0), S::u64s::splat(simd, 0));
    for i in 0..vectors {
        let mut bombs = bombs.get(simd, i, 0);
        if i + 1 == vectors {
            bombs &= first_bits(simd, own.len() - i * vector_cells::<S>());
        }
        all += bombs.count_ones();
        detected += (bombs & near.any(simd, i)).count_ones();
    }
    let detected = detected.reduce_sum();
    Tally { detected, undetected: all.reduce_sum() - detected }
}

/// A vector whose first `count` bits are set.
#[inline(always)]
fn first_bits<S: Simd>(simd: S, count: usize) -> S::u64s {
    S::u64s::from_fn(
        simd,
        #[inline(always)]
        |word| low_bits(count.saturating_sub(word * 64)),
    )
}

/// The streams that hold every neighbour of the cells from one bit on.
struct Neighbourhood<'a> {
    above: BitStream<'a>,
    level: BitStream<'a>,
    below: BitStream<'a>,
    spaces: BitStream<'a>,
}

impl<'a> Neighbourhood<'a> {
    #[inline(always)]
    fn new<S: Simd>(
        plane: &'a [u8],
        spaces: &'a [u8],
        start: usize,
        stride: usize,
        len: usize,
    ) -> Self {
        Self {
            above: BitStream::new::<S>(plane, start - 2 - stride, len),
            level: BitStream::new::<S>(plane, start - 2, len),
            below: BitStream::new::<S>(plane, start - 2 + stride, len),
            spaces: BitStream::new::<S>(spaces, start - 1, len),
        }
    }

    #[inline(always)]
    fn column<S: Simd>(&self, simd: S, i: usize, ahead: u32) -> [S::u64s; 3] {
        [
            self.above.get(simd, i, ahead),
            self.level.get(simd, i, ahead),
            self.below.get(simd, i, ahead),
        ]
    }

    #[inline(always)]
    fn any<S: Simd>(&self, simd: S, i: usize) -> S::u64s {
        let columns = [self.column(simd, i, 0), self.column(simd, i, 2), self.column(simd, i, 4)];
        around(columns, [self.spaces.get(simd, i, 0), self.spaces.get(simd, i, 2)])
    }
}
