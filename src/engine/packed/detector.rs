//! The kernel of the `detector` puzzle.
//!
//! Let `near(cells)` be all the cells that have a neighbour among `cells`. It is the OR of the same
//! plane at eight offsets. The puzzle is then two steps, and a count of bits:
//!
//! ```text
//! working  = detectors & !near(detectors)
//! detected = bombs & near(working)
//! ```
//!
//! The rows are packed with their spaces, so cells are two bits apart, and a line end does not keep
//! one row from the next as it does for hints. A cell therefore has neighbours on one side only if
//! the byte on that side is a space.
//!
//! As a departure made for speed, a field that fits one word is answered without any planes.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::bits::{BitStream, Bits, WORD_BITS, plane_bytes, vector_bits};
use super::planes::Planes;
use super::tiles::{self, Tile};
use crate::engine::answer::Answer;
use crate::engine::tally::Tally;
use crate::model::batch::{Batch, Extent, Run, Slice};
use crate::model::format::{BOMB, DETECTOR};
use crate::simd::{SimdLevel, bits_of, load, low_bits, vectorized};

/// The bytes from one cell to the next.
const PITCH: usize = 2;

/// The bytes that the first three planes mark.
const PACKED_KINDS: [u8; 3] = [DETECTOR, BOMB, b' '];
/// The index of the last plane, which marks the working detectors.
const WORKING: usize = 3;
const PLANE_COUNT: usize = 4;

/// Appends the counts of the fields and bands of `batch`.
pub(super) fn answer(batch: &Batch, level: SimdLevel, planes: &mut Planes, answer: &mut Answer) {
    for run in &batch.runs {
        match run {
            Run::Fields { first, text, slices, .. } => {
                vectorized!(level, simd => {
                    answer_fields(simd, text, slices, *first, planes, answer)
                });
            }
            Run::Band { extent, parts } => {
                let mut tally = Tally::default();
                tiles::for_each(parts, extent, batch.format, |tile| {
                    tally += vectorized!(level, simd => tally_tile(simd, tile, planes));
                });
                answer.push_tally(extent, tally);
            }
            Run::Positions { .. } => {}
        }
    }
}

/// Appends the answers to whole fields that are numbered from `first`.
#[inline(always)]
fn answer_fields<S: Simd>(
    simd: S,
    text: &[u8],
    slices: &[Slice],
    first: u64,
    planes: &mut Planes,
    answer: &mut Answer,
) {
    for (slice, number) in slices.iter().zip(first..) {
        let stride = slice.cols as usize * PITCH;
        let len = slice.rows as usize * stride;
        let field = &text[slice.start as usize..];
        let tally = if len < WORD_BITS {
            tally_word(simd, field, len, stride)
        } else {
            planes.reserve(PLANE_COUNT, len, stride);
            planes.pack(simd, field, len, stride, PACKED_KINDS);
            mark_working_detectors(simd, planes, len, stride);
            tally_bombs(simd, planes, 0..len, stride)
        };
        answer.push_tally(&Extent::whole(number, slice.size()), tally);
    }
}

/// Counts the bombs among the cells that `tile` has to answer.
#[inline(always)]
fn tally_tile<S: Simd>(simd: S, tile: &Tile, planes: &mut Planes) -> Tally {
    let stride = tile.cols * PITCH;
    let len = tile.rows * stride;
    planes.reserve(PLANE_COUNT, len, stride);
    planes.pack_parts(simd, &tile.parts, stride, PACKED_KINDS);
    mark_working_detectors(simd, planes, len, stride);
    tally_bombs(simd, planes, tile.own_bytes(stride, PITCH), stride)
}

/// Counts the bombs of a field that is the first `len` bytes of `text`, and fits one word.
#[inline(always)]
fn tally_word<S: Simd>(simd: S, text: &[u8], len: usize, stride: usize) -> Tally {
    let block = load(simd, text);
    let detectors = bits_of(block, DETECTOR) & low_bits(len);
    let bombs = bits_of(block, BOMB) & low_bits(len);
    let spaces = bits_of(block, b' ');

    let working = detectors & !near_in_word(detectors, spaces, stride);
    let covered = near_in_word(working, spaces, stride);
    Tally {
        detected: (bombs & covered).count_ones().into(),
        undetected: (bombs & !covered).count_ones().into(),
    }
}

/// The cells of a word that have a neighbour among `cells`.
#[inline(always)]
fn near_in_word(cells: u64, spaces: u64, stride: usize) -> u64 {
    let above = cells << stride;
    let below = cells >> stride;
    let surroundings = Surroundings {
        left: Column { above: above << PITCH, same_row: cells << PITCH, below: below << PITCH },
        middle: Column { above, same_row: cells, below },
        right: Column { above: above >> PITCH, same_row: cells >> PITCH, below: below >> PITCH },
        has_left: spaces << 1,
        has_right: spaces >> 1,
    };
    surroundings.any_neighbour()
}

/// Fills the plane of working detectors, for a packed text of `len` bytes.
#[inline(always)]
fn mark_working_detectors<S: Simd>(simd: S, planes: &mut Planes, len: usize, stride: usize) {
    let origin = planes.origin();
    let [detectors, _, spaces, working] = &mut planes.planes;
    let detectors = NeighbourStreams::new::<S>(detectors, spaces, origin, stride, len);

    let vectors = len.div_ceil(vector_bits::<S>());
    let working = &mut working[origin / 8..][..vectors * S::u8s::LEN];
    for (index, working) in working.chunks_exact_mut(S::u8s::LEN).enumerate() {
        let around = detectors.get(simd, index);
        let alone = around.middle.same_row & !around.any_neighbour();
        plane_bytes::<S>(alone).store_slice(working);
    }
    planes.clear_after_text(WORKING, len, stride);
}

/// Counts the bombs at the offsets `own` of the text, once the working detectors are marked.
#[inline(always)]
fn tally_bombs<S: Simd>(simd: S, planes: &Planes, own: Range<usize>, stride: usize) -> Tally {
    let start = planes.origin() + own.start;
    let len = own.len();
    let [_, bombs, spaces, working] = &planes.planes;
    let working = NeighbourStreams::new::<S>(working, spaces, start, stride, len);
    let bombs = BitStream::new::<S>(bombs, start, len);

    // Each lane keeps its own counts, and the lanes are added up once at the end.
    let mut all = S::u64s::splat(simd, 0);
    let mut detected = S::u64s::splat(simd, 0);
    let vectors = len.div_ceil(vector_bits::<S>());
    for index in 0..vectors {
        let mut bombs = bombs.get(simd, index, 0);
        if index + 1 == vectors {
            // The last vector goes on past `own`.
            bombs &= first_bits(simd, len - index * vector_bits::<S>());
        }
        let covered = working.get(simd, index).any_neighbour();
        all += bombs.count_ones();
        detected += (bombs & covered).count_ones();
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
        |word| low_bits(count.saturating_sub(word * WORD_BITS)),
    )
}

/// For each of many cells, three bits of a plane that lie one above another.
#[derive(Clone, Copy)]
struct Column<B> {
    above: B,
    same_row: B,
    below: B,
}

impl<B: Bits> Column<B> {
    #[inline(always)]
    fn any(self) -> B {
        self.above | self.same_row | self.below
    }
}

/// For each of many cells, the 3x3 block of a plane around it. The cell itself is `middle.same_row`.
#[derive(Clone, Copy)]
struct Surroundings<B> {
    left: Column<B>,
    middle: Column<B>,
    right: Column<B>,
    /// The cells that are not in the first column. For the others, `left` is the end of another
    /// row.
    has_left: B,
    /// The cells that are not in the last column.
    has_right: B,
}

impl<B: Bits> Surroundings<B> {
    /// The cells for which the bit of at least one neighbour is set.
    #[inline(always)]
    fn any_neighbour(self) -> B {
        let left = self.left.any() & self.has_left;
        let right = self.right.any() & self.has_right;
        left | self.middle.above | self.middle.below | right
    }
}

/// Reads the [`Surroundings`] of consecutive cells from a plane, a vector at a time.
struct NeighbourStreams<'a> {
    /// Each of the three rows is read from one cell to the left.
    above: BitStream<'a>,
    same_row: BitStream<'a>,
    below: BitStream<'a>,
    /// The spaces are read from one byte to the left.
    spaces: BitStream<'a>,
}

impl<'a> NeighbourStreams<'a> {
    /// The streams for the `len` bits of `plane` that begin at bit `start`.
    #[inline(always)]
    fn new<S: Simd>(
        plane: &'a [u8],
        spaces: &'a [u8],
        start: usize,
        stride: usize,
        len: usize,
    ) -> Self {
        let left_cell = start - PITCH;
        Self {
            above: BitStream::new::<S>(plane, left_cell - stride, len),
            same_row: BitStream::new::<S>(plane, left_cell, len),
            below: BitStream::new::<S>(plane, left_cell + stride, len),
            spaces: BitStream::new::<S>(spaces, start - 1, len),
        }
    }

    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, index: usize) -> Surroundings<S::u64s> {
        let pitch = PITCH as u32;
        Surroundings {
            left: self.column(simd, index, 0),
            middle: self.column(simd, index, pitch),
            right: self.column(simd, index, 2 * pitch),
            has_left: self.spaces.get(simd, index, 0),
            has_right: self.spaces.get(simd, index, pitch),
        }
    }

    /// The column that lies `ahead` bits after the left one.
    #[inline(always)]
    fn column<S: Simd>(&self, simd: S, index: usize, ahead: u32) -> Column<S::u64s> {
        Column {
            above: self.above.get(simd, index, ahead),
            same_row: self.same_row.get(simd, index, ahead),
            below: self.below.get(simd, index, ahead),
        }
    }
}
