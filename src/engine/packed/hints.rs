//! The neighbour sum, on rows without spaces.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use super::planes::{Bits, Planes, Stream, VECTOR, vector_cells};
use super::render::{self, Glyphs};
use crate::engine::label::{self, Headings, Ready};
use crate::io::batch::{Marks, Slice};
use crate::io::simd::bits_of;

/// Rendering writes whole vectors of cells, so up to this much past the end of a field.
pub(super) const OVERRUN: usize = VECTOR * 8;

/// The sum over eight neighbours, or without `CORNERS` over four.
#[derive(Clone, Copy)]
pub(super) struct Kernel<const CORNERS: bool> {
    /// The mine of the input.
    pub mine: u8,
    pub glyphs: Glyphs,
}

/// Whole fields, without spaces.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub text: &'a [u8],
    pub slices: &'a [Slice],
    pub marks: Option<&'a Marks>,
}

/// What is written around each field's rows.
pub(super) struct Frame<'a> {
    pub headings: Option<Headings<'a>>,
    pub blank_after: bool,
}

impl Frame<'_> {
    /// Writes one answer, whose rows `rows` writes, and returns its length.
    #[inline(always)]
    pub fn around(&mut self, out: &mut [u8], rows: impl FnOnce(&mut [u8]) -> usize) -> usize {
        let start =
            if let Some(headings) = &mut self.headings { headings.write_next(out) } else { 0 };
        let end = start + rows(&mut out[start..]);
        out[end] = b'\n';
        end + usize::from(self.blank_after)
    }
}

impl<const CORNERS: bool> Kernel<CORNERS> {
    /// Answers whole fields, and returns the bytes written.
    #[inline(always)]
    pub fn fields<S: Simd>(
        self,
        simd: S,
        Fields { text, mut slices, marks }: Fields,
        frame: &mut Frame,
        planes: &mut Planes,
        out: &mut [u8],
    ) -> usize {
        let mut written = 0;
        loop {
            written += self.words(simd, text, &mut slices, frame, &mut out[written..]);
            let Some(slice) = slices.split_off_first() else { return written };
            let (start, stride) = (slice.start as usize, slice.cols as usize + 1);
            let len = slice.rows as usize * stride;
            planes.fit(2, len, stride);
            let (bit, line_ends) = if let Some(Marks { mines, line_feeds, origin }) = marks {
                let line_ends = Stream::new::<S>(line_feeds, origin + start, len);
                (planes.copy(mines, origin + start, len, stride), line_ends)
            } else {
                planes.pack(simd, &text[start..], len, stride, [self.mine, b'\n']);
                (planes.origin(), Stream::new::<S>(&planes.planes[1], planes.origin(), len))
            };
            written += frame.around(
                &mut out[written..],
                #[inline(always)]
                |out| self.stream(simd, planes, bit..bit + len, line_ends, stride, out),
            );
        }
    }

    /// Answers the bytes `own` of rows that are given in parts, and returns their number.
    #[inline(always)]
    pub fn part<S: Simd>(
        self,
        simd: S,
        parts: &[&[u8]],
        stride: usize,
        own: Range<usize>,
        planes: &mut Planes,
        out: &mut [u8],
    ) -> usize {
        planes.fit(2, parts.iter().map(|part| part.len()).sum(), stride);
        if own.len() <= stride {
            // One row has only its own line end to mark, which halves the packing of very wide rows.
            planes.pack_parts(simd, parts, stride, [self.mine]);
            planes.mark_only(1, own.clone(), (own.start / stride + 1) * stride - 1);
        } else {
            planes.pack_parts(simd, parts, stride, [self.mine, b'\n']);
        }
        let bits = planes.origin() + own.start..planes.origin() + own.end;
        let line_ends = Stream::new::<S>(&planes.planes[1], bits.start, bits.len());
        self.stream(simd, planes, bits, line_ends, stride, out)
    }

    /// Answers the first of `slices` for as long as each fits one word, and returns the bytes written.
    ///
    /// It is a loop of its own, free of calls, so that its state stays in registers.
    #[inline(always)]
    fn words<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        slices: &mut &[Slice],
        frame: &mut Frame,
        out: &mut [u8],
    ) -> usize {
        let (mut written, mut done) = (0, 0);
        let (headings, footing) =
            (frame.headings.as_ref().map(Headings::ready), usize::from(frame.blank_after));
        let ready = headings.as_ref().map_or(usize::MAX, Ready::count);
        for slice in &slices[..ready.min(slices.len())] {
            let len = slice.rows as usize * (slice.cols as usize + 1);
            let (start, room) = (slice.start as usize, written..written + label::ROOM + 65);
            let (..=64, Some(block), Some(room)) =
                (len, text.get(start..start + 64), out.get_mut(room))
            else {
                break;
            };
            let heading =
                if let Some(headings) = &headings { headings.write(done, room) } else { 0 };
            let block = u8x64::from_slice(simd, block);
            let mines = bits_of(block, self.mine) & (u64::MAX >> (len.wrapping_neg() % 64));
            let (above, below) = (mines << 1 << slice.cols, mines >> 1 >> slice.cols);
            // The cell itself is counted too. That only matters on a mine, whose count is not shown.
            let column @ [ones, twos] = full_add(above, mines, below);
            let [side_ones, side_twos] = if CORNERS { [ones, twos] } else { [mines, 0] };
            let counts = add_three([
                [side_ones << 1, side_twos << 1],
                column,
                [side_ones >> 1, side_twos >> 1],
            ]);
            render::word(simd, block, self.glyphs, counts, mines, &mut room[heading..]);
            room[heading + len] = b'\n';
            written += heading + len + footing;
            done += 1;
        }
        if let Some(headings) = &mut frame.headings {
            headings.pass(done);
        }
        *slices = &slices[done..];
        written
    }

    /// Answers these `bits` of the plane of mines, and returns their number.
    #[inline(always)]
    fn stream<S: Simd>(
        self,
        simd: S,
        planes: &Planes,
        bits: Range<usize>,
        line_ends: Stream,
        stride: usize,
        out: &mut [u8],
    ) -> usize {
        let (mines, start, len) = (&planes.planes[0], bits.start, bits.len());
        let above = Stream::new::<S>(mines, start - 1 - stride, len);
        let level = Stream::new::<S>(mines, start - 1, len);
        let below = Stream::new::<S>(mines, start - 1 + stride, len);
        let out = &mut out[..len.next_multiple_of(vector_cells::<S>())];
        for (i, out) in out.chunks_exact_mut(vector_cells::<S>()).enumerate() {
            let (left, right) = (level.get(simd, i, 0), level.get(simd, i, 2));
            let counts = add_three([
                Self::row_sum(simd, above, i),
                [left ^ right, left & right],
                Self::row_sum(simd, below, i),
            ]);
            render::vector(
                simd,
                self.glyphs,
                counts,
                level.get(simd, i, 1),
                line_ends.get(simd, i, 0),
                out,
            );
        }
        len
    }

    /// The neighbours in the row above or below, as ones and twos.
    #[inline(always)]
    fn row_sum<S: Simd>(simd: S, row: Stream, i: usize) -> [S::u64s; 2] {
        let middle = row.get(simd, i, 1);
        if CORNERS {
            full_add(row.get(simd, i, 0), middle, row.get(simd, i, 2))
        } else {
            [middle, S::u64s::splat(simd, 0)]
        }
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
