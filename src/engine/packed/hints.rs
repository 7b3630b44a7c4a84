//! The neighbour sum, on rows without spaces.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::planes::{BitStream, Bits, Planes, VECTOR, vector_cells};
use super::render::{self, Glyphs};
use super::words::{LANES, Margins, WordVector, Words};
use crate::engine::label::{self, Headings};
use crate::model::batch::{Marks, Slice};
use crate::model::format::Neighbourhood;

/// Rendering writes whole vectors of cells, so up to this much past the end of a field.
pub(super) const OVERRUN: usize = VECTOR * 8;

/// The sum over a cell's neighbours. With `USUAL`, they are the usual eight, and mines are shown.
#[derive(Clone, Copy)]
pub(super) struct Kernel<const USUAL: bool> {
    /// The mine of the input.
    pub mine: u8,
    pub glyphs: Glyphs,
    pub neighbours: &'static Neighbourhood,
    /// False where a mine shows its hint.
    pub shows_mines: bool,
}

/// Whole fields, without spaces.
#[derive(Clone, Copy)]
pub(super) struct PlainFields<'a> {
    pub text: &'a [u8],
    pub slices: &'a [Slice],
    pub marks: Option<&'a Marks>,
}

/// What is written around each field's rows.
pub(super) struct AnswerFrame<'a> {
    pub headings: Option<Headings<'a>>,
    pub blank_after: bool,
}

impl AnswerFrame<'_> {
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

impl<const USUAL: bool> Kernel<USUAL> {
    /// The most bits between a cell and a neighbour, but for the few that planes always allow for.
    #[inline(always)]
    fn furthest(stride: usize) -> usize {
        if USUAL { stride } else { Neighbourhood::REACH * (stride + 1) }
    }

    /// Other neighbourhoods look for line ends up to a row past the text, where there must be none.
    #[inline(always)]
    fn end_line_ends(planes: &mut Planes, len: usize, stride: usize) {
        if !USUAL {
            planes.clear_after(1, len, stride);
        }
    }

    /// Answers whole fields, and returns the bytes written.
    #[inline(always)]
    pub fn fields<S: Simd>(
        self,
        simd: S,
        PlainFields { text, mut slices, marks }: PlainFields,
        frame: &mut AnswerFrame,
        planes: &mut Planes,
        out: &mut [u8],
    ) -> usize {
        let (mut written, mut words) = (0, Words::EMPTY);
        loop {
            if USUAL {
                written +=
                    self.words(simd, text, &mut slices, frame, &mut words, &mut out[written..]);
            }
            let Some(slice) = slices.split_off_first() else { return written };
            let (start, stride) = (slice.start as usize, slice.cols as usize + 1);
            let len = slice.rows as usize * stride;
            planes.fit(2, len, Self::furthest(stride));
            let (bit, line_ends) = if let Some(Marks { mines, line_feeds, origin }) =
                marks.filter(|_| USUAL)
            {
                let line_ends = BitStream::new::<S>(line_feeds, origin + start, len);
                (planes.copy(mines, origin + start, len, stride), line_ends)
            } else {
                planes.pack(simd, &text[start..], len, Self::furthest(stride), [self.mine, b'\n']);
                Self::end_line_ends(planes, len, stride);
                (planes.origin(), BitStream::new::<S>(&planes.planes[1], planes.origin(), len))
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
        let len = parts.iter().map(|part| part.len()).sum();
        planes.fit(2, len, Self::furthest(stride));
        if USUAL && own.len() <= stride {
            // One row has only its own line end to mark, which halves the packing of very wide rows.
            planes.pack_parts(simd, parts, stride, [self.mine]);
            planes.mark_only(1, own.clone(), (own.start / stride + 1) * stride - 1);
        } else {
            planes.pack_parts(simd, parts, Self::furthest(stride), [self.mine, b'\n']);
            Self::end_line_ends(planes, len, stride);
        }
        let bits = planes.origin() + own.start..planes.origin() + own.end;
        let line_ends = BitStream::new::<S>(&planes.planes[1], bits.start, bits.len());
        self.stream(simd, planes, bits, line_ends, stride, out)
    }

    /// Answers the first of `slices` for as long as each fits one word, and returns the bytes written.
    ///
    /// Each lane of a vector takes one field. Its loops are free of calls, so that their state stays
    /// in registers.
    #[inline(always)]
    fn words<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        slices: &mut &[Slice],
        frame: &mut AnswerFrame,
        words: &mut Words,
        out: &mut [u8],
    ) -> usize {
        let headings = frame.headings.as_ref().map(Headings::ready);
        let (ready, heading) =
            headings.as_ref().map_or((usize::MAX, 0), |ready| (ready.count, ready.len()));
        let margins = Margins { heading, footing: frame.blank_after.into() };
        let count =
            words.gather(simd, text, &slices[..ready.min(slices.len())], self.mine, margins);
        for first in (0..count).step_by(S::u64s::LEN) {
            let WordVector { mines, cols, line_ends, starts } = words.group(simd, first);
            // The cell itself is counted too. That only matters on a mine, whose count is not shown.
            let column = full_add(mines << 1 << cols, mines, mines >> 1 >> cols);
            let [ones, twos] = column;
            let counts = add_three([[ones << 1, twos << 1], column, [ones >> 1, twos >> 1]]);
            let mut hints = [[0; 64]; LANES];
            render::vector(simd, self.glyphs, counts, mines, line_ends, hints.as_flattened_mut());
            // Each answer overwrites what the one before has written past its end.
            for (lane, (&start, hints)) in starts.iter().zip(&hints).enumerate() {
                let room = &mut out[start.into()..usize::from(start) + label::ROOM + 64];
                if let Some(headings) = &headings {
                    headings.write(first + lane, room);
                }
                room[heading..][..64].copy_from_slice(hints);
            }
        }
        if let Some(headings) = &mut frame.headings {
            headings.pass(count);
        }
        *slices = &slices[count..];
        words.answer_len(count)
    }

    /// Answers these `bits` of the plane of mines, and returns their number.
    #[inline(always)]
    fn stream<S: Simd>(
        self,
        simd: S,
        planes: &Planes,
        bits: Range<usize>,
        line_ends: BitStream,
        stride: usize,
        out: &mut [u8],
    ) -> usize {
        if !USUAL {
            return self.stream_by_offsets(simd, planes, bits, stride, out);
        }
        let (mines, start, len) = (&planes.planes[0], bits.start, bits.len());
        let above = BitStream::new::<S>(mines, start - 1 - stride, len);
        let level = BitStream::new::<S>(mines, start - 1, len);
        let below = BitStream::new::<S>(mines, start - 1 + stride, len);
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
    fn row_sum<S: Simd>(simd: S, row: BitStream, i: usize) -> [S::u64s; 2] {
        full_add(row.get(simd, i, 0), row.get(simd, i, 1), row.get(simd, i, 2))
    }

    /// As [`Kernel::stream`], for any neighbours. Both planes must have been packed.
    #[inline(always)]
    fn stream_by_offsets<S: Simd>(
        self,
        simd: S,
        planes: &Planes,
        bits: Range<usize>,
        stride: usize,
        out: &mut [u8],
    ) -> usize {
        let stream = |plane: usize, ahead: isize| {
            BitStream::new::<S>(
                &planes.planes[plane],
                bits.start.wrapping_add_signed(ahead),
                bits.len(),
            )
        };
        let (mines, line_ends, offsets) = (stream(0, 0), stream(1, 0), self.neighbours.offsets());
        // A cell is in the first column if its line ends a whole row's width after it.
        let first_column = stream(1, stride as isize - 1);
        let mut neighbours = [mines; Neighbourhood::MOST];
        for (neighbour, [down, right]) in neighbours.iter_mut().zip(offsets) {
            *neighbour = stream(0, down * stride as isize + right);
        }
        let (zero, out) =
            (S::u64s::splat(simd, 0), &mut out[..bits.len().next_multiple_of(vector_cells::<S>())]);
        for (i, out) in out.chunks_exact_mut(vector_cells::<S>()).enumerate() {
            // A step of two columns from the edge would pass over the line end, into another row.
            let (may_go_left, may_go_right) =
                (!first_column.get(simd, i, 0), !line_ends.get(simd, i, 1));
            let mut counts = [zero; 4];
            for (neighbour, &[_, right]) in neighbours.iter().zip(offsets) {
                let mut carry = neighbour.get(simd, i, 0)
                    & match right {
                        ..=-2 => may_go_left,
                        2.. => may_go_right,
                        _ => !zero,
                    };
                for plane in &mut counts {
                    (*plane, carry) = (*plane ^ carry, *plane & carry);
                }
            }
            let shown = if self.shows_mines { mines.get(simd, i, 0) } else { zero };
            render::vector(simd, self.glyphs, counts, shown, line_ends.get(simd, i, 0), out);
        }
        bits.len()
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
