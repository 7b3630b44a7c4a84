//! The neighbour sum.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use super::planes::{Bits, Planes, Stream, VECTOR, vector_cells};
use super::render;
use super::tiles::Tile;
use crate::engine::label::{self, Labels};
use crate::format::MINE;
use crate::io::batch::Slice;
use crate::io::buffer::Buffer;
use crate::io::simd::{bits_of, low_bits};

const KINDS: [u8; 2] = [MINE, b'\n'];
/// Rendering writes whole vectors of cells, so up to this much past the end of a field.
pub(super) const OVERRUN: usize = VECTOR * 8;

#[inline(always)]
pub(super) fn fields<S: Simd>(
    simd: S,
    text: &[u8],
    slices: &[Slice],
    first_label: Option<u64>,
    planes: &mut Planes,
    out: &mut Buffer,
) {
    let label_room = first_label.map_or(0, |_| slices.len() * label::ROOM);
    let room = out.room(text.len() + label_room + OVERRUN);
    let mut labels = Labels::starting_at(first_label.unwrap_or_default());
    let (mut written, mut slices) = (0, slices);
    loop {
        written += match first_label {
            Some(_) => words::<S, true>(simd, text, &mut slices, &mut labels, &mut room[written..]),
            None => words::<S, false>(simd, text, &mut slices, &mut labels, &mut room[written..]),
        };
        let Some(slice) = slices.split_off_first() else { break };
        if first_label.is_some() {
            written += labels.write_next(&mut room[written..]);
        }
        let stride = slice.cols as usize + 1;
        let len = slice.rows as usize * stride;
        planes.fit(KINDS.len(), len, stride);
        planes.pack(simd, &text[slice.start as usize..], len, stride, KINDS);
        stream(simd, planes, 0..len, stride, &mut room[written..]);
        written += len;
    }
    out.advance(written);
}

#[inline(always)]
pub(super) fn tile<S: Simd>(simd: S, tile: &Tile, planes: &mut Planes, out: &mut Buffer) {
    planes.fit(KINDS.len(), tile.len(), tile.stride);
    planes.pack_parts(simd, &tile.parts, tile.stride, KINDS);
    stream(simd, planes, tile.own.clone(), tile.stride, out.room(tile.own.len() + OVERRUN));
    out.advance(tile.own.len());
}

/// Answers the first of `slices` for as long as each fits one word, and returns the bytes written.
///
/// It is a loop of its own, free of calls, so that its state stays in registers.
#[inline(always)]
fn words<S: Simd, const LABELLED: bool>(
    simd: S,
    text: &[u8],
    slices: &mut &[Slice],
    labels: &mut Labels,
    out: &mut [u8],
) -> usize {
    let (mut written, mut done) = (0, 0);
    for slice in &slices[..if LABELLED { labels.ready().min(slices.len()) } else { slices.len() }] {
        let stride = slice.cols as usize + 1;
        let len = slice.rows as usize * stride;
        let (start, room) = (slice.start as usize, written..written + label::ROOM + 64);
        let (..=64, Some(block), Some(room)) =
            (len, text.get(start..start + 64), out.get_mut(room))
        else {
            break;
        };
        let label_len = if LABELLED { labels.write_ready(done, room) } else { 0 };
        let block = u8x64::from_slice(simd, block);
        let mines = bits_of(block, MINE) & low_bits(len);
        // The cell itself is counted too. That only matters on a mine, whose count is not shown.
        let [ones, twos] = full_add(mines << 1 << slice.cols, mines, mines >> 1 >> slice.cols);
        let counts = add_three([[ones << 1, twos << 1], [ones, twos], [ones >> 1, twos >> 1]]);
        render::word(simd, block, counts, &mut room[label_len..]);
        written += label_len + len;
        done += 1;
    }
    if LABELLED {
        labels.pass(done);
    }
    *slices = &slices[done..];
    written
}

/// Answers the packed bytes in `own`.
#[inline(always)]
fn stream<S: Simd>(simd: S, planes: &Planes, own: Range<usize>, stride: usize, out: &mut [u8]) {
    let [mines, line_ends, ..] = &planes.planes;
    let start = planes.origin() + own.start;
    let vectors = own.len().div_ceil(vector_cells::<S>());
    let above = Stream::new::<S>(mines, start - 1 - stride, vectors);
    let level = Stream::new::<S>(mines, start - 1, vectors);
    let below = Stream::new::<S>(mines, start - 1 + stride, vectors);
    let line_ends = Stream::new::<S>(line_ends, start, vectors);
    let out = &mut out[..vectors * vector_cells::<S>()];
    for (i, out) in out.chunks_exact_mut(vector_cells::<S>()).enumerate() {
        let (left, right) = (level.get(simd, i, 0), level.get(simd, i, 2));
        let counts = add_three([
            full_add(above.get(simd, i, 0), above.get(simd, i, 1), above.get(simd, i, 2)),
            [left ^ right, left & right],
            full_add(below.get(simd, i, 0), below.get(simd, i, 1), below.get(simd, i, 2)),
        ]);
        render::vector(simd, counts, level.get(simd, i, 1), line_ends.get(simd, i, 0), out);
    }
}

/// Adds three two-bit numbers per cell, into the planes of the ones, twos, fours and eights.
#[inline(always)]
fn add_three<B: Bits>([a, b, c]: [[B; 2]; 3]) -> [B; 4] {
    let [ones, carried] = full_add(a[0], b[0], c[0]);
    let [twos, fours] = full_add(a[1], b[1], c[1]);
    [ones, twos ^ carried, fours ^ (twos & carried), fours & twos & carried]
}

/// Adds three bits per cell, into ones and twos.
#[inline(always)]
fn full_add<B: Bits>(a: B, b: B, c: B) -> [B; 2] {
    [a ^ b ^ c, (a & b) | (c & (a ^ b))]
}
