//! The hints kernel: it counts the mines around each cell, in rows without spaces.
//!
//! A text is packed into a plane of mines and a plane of line ends. The hint of every cell is then
//! the sum of the plane of mines read at each neighbour's offset, which [`Kernel::write_hints`]
//! adds up and renders a vector at a time. The [parent module](super) explains why that works, and
//! lists the departures made for speed. The largest of those here is
//! [`Kernel::answer_small_fields`].

use std::ops::Range;

use fearless_simd::prelude::*;

use super::adders::{PartialSum, Sum, full_add, half_add};
use super::bits::{BitStream, MAX_VECTOR_BYTES, WORD_BITS, vector_bits};
use super::planes::Planes;
use super::render::{self, Glyphs};
use super::words::{FrameLens, MAX_LANES, SmallFields};
use crate::engine::frame::AnswerFrame;
use crate::engine::headings::TEMPLATE_SIZE;
use crate::model::batch::{Marks, Slice};
use crate::model::format::{AnswerFormat, Description, Neighbourhood};

/// The kernel writes whole vectors of cells, and so up to this many bytes past the end of a field.
pub(super) const OVERRUN: usize = MAX_VECTOR_BYTES * 8;

/// The indices of the kernel's planes, and their number.
const MINES: usize = 0;
const LINE_ENDS: usize = 1;
const PLANE_COUNT: usize = 2;

/// Counts neighbours and writes hints.
///
/// `STANDARD` means that the neighbours are the eight adjacent cells, and that mines are shown as
/// mines. It is a constant so that the common case is compiled without the general code.
#[derive(Clone, Copy)]
pub(super) struct Kernel<const STANDARD: bool> {
    /// The byte that stands for a mine in the input.
    mine: u8,
    glyphs: Glyphs,
    neighbours: &'static Neighbourhood,
    /// It is false if a mine shows its hint, like any other cell.
    shows_mines: bool,
}

/// Whole fields that lie in one text.
#[derive(Clone, Copy)]
pub(super) struct WholeFields<'a> {
    pub text: &'a [u8],
    pub slices: &'a [Slice],
    /// The bits of the mines and line feeds in `text`, if the reader has made them.
    pub marks: Option<&'a Marks>,
}

/// Cells that have been packed, and are ready to be answered.
#[derive(Clone, Copy)]
struct PackedRows<'a> {
    planes: &'a Planes,
    /// The bit of the planes at which the cells start.
    start: usize,
    /// The number of cells and line ends, which is also the length of their answer.
    len: usize,
    stride: usize,
    /// The line ends from `start` on. They may come from the reader's marks, and not from `planes`.
    line_ends: BitStream<'a>,
}

impl<'a> PackedRows<'a> {
    /// The cells at these offsets of the text, when both planes hold that text.
    #[inline(always)]
    fn new<S: Simd>(planes: &'a Planes, offsets: Range<usize>, stride: usize) -> Self {
        let start = planes.origin() + offsets.start;
        let len = offsets.end - offsets.start;
        let line_ends = BitStream::new::<S>(planes.plane(LINE_ENDS), start, len);
        Self { planes, start, len, stride, line_ends }
    }

    /// Reads a plane so that each cell gets the bit that lies `offset` bits after its own.
    #[inline(always)]
    fn shifted<S: Simd>(self, plane: usize, offset: isize) -> BitStream<'a> {
        let start = self.start.wrapping_add_signed(offset);
        BitStream::new::<S>(self.planes.plane(plane), start, self.len)
    }
}

impl<const STANDARD: bool> Kernel<STANDARD> {
    pub fn new(input: &'static Description, output: &AnswerFormat) -> Self {
        Self {
            mine: input.rows.mine,
            glyphs: Glyphs::new(output),
            neighbours: &input.neighbours,
            shows_mines: output.mine.is_some(),
        }
    }

    /// Answers whole fields without spaces, each in its frame. Returns the length of the answers.
    #[inline(always)]
    pub fn answer_fields<S: Simd>(
        self,
        simd: S,
        fields: WholeFields,
        frame: &mut AnswerFrame,
        planes: &mut Planes,
        out: &mut [u8],
    ) -> usize {
        let mut remaining = fields.slices;
        let mut small_fields = SmallFields::EMPTY;
        let mut written = 0;
        loop {
            written += self.answer_small_fields(
                simd,
                fields.text,
                &mut remaining,
                frame,
                &mut small_fields,
                &mut out[written..],
            );

            // The next field is usually one that is too large for a word, or needs a new template.
            let Some(slice) = remaining.split_off_first() else { return written };
            let rows = self.pack_field(simd, fields, slice, planes);
            written += frame.write_heading(&mut out[written..]);
            written += self.write_hints(simd, rows, &mut out[written..]);
            written += frame.write_footer(out, written);
        }
    }

    /// Answers the bytes `own` of some rows without spaces, whose text is cut into `parts`. Returns
    /// the length of the answer.
    #[inline(always)]
    pub fn answer_parts<S: Simd>(
        self,
        simd: S,
        parts: &[&[u8]],
        stride: usize,
        own: Range<usize>,
        planes: &mut Planes,
        out: &mut [u8],
    ) -> usize {
        let len = parts.iter().map(|part| part.len()).sum();
        let distance = Self::neighbour_distance(stride);
        planes.reserve(PLANE_COUNT, len, distance);
        if STANDARD && own.len() <= stride {
            // One row has one line end, at a known place. Setting that bit, in place of searching
            // for line ends, halves the time to pack very wide rows.
            let row = own.start / stride;
            let line_end = (row + 1) * stride - 1;
            planes.pack_parts(simd, parts, distance, [self.mine]);
            planes.mark_only(LINE_ENDS, own.clone(), line_end);
        } else {
            planes.pack_parts(simd, parts, distance, [self.mine, b'\n']);
            Self::clear_line_ends_after_text(planes, len, stride);
        }
        self.write_hints(simd, PackedRows::new::<S>(planes, own, stride), out)
    }

    /// Packs the field at `slice`, from the reader's marks if they can be used, or else from its
    /// text.
    #[inline(always)]
    fn pack_field<'a, S: Simd>(
        self,
        simd: S,
        fields: WholeFields<'a>,
        slice: &Slice,
        planes: &'a mut Planes,
    ) -> PackedRows<'a> {
        let text_start = slice.start as usize;
        let stride = slice.cols as usize + 1;
        let len = slice.rows as usize * stride;
        let distance = Self::neighbour_distance(stride);
        planes.reserve(PLANE_COUNT, len, distance);

        if STANDARD && let Some(marks) = fields.marks {
            // The line ends are read in place. The mines are copied, to get zeros on both sides.
            let first_mark = marks.origin + text_start;
            let line_ends = BitStream::new::<S>(&marks.line_feeds, first_mark, len);
            let start = planes.copy_bitmap(&marks.mines, first_mark, len, distance);
            return PackedRows { planes, start, len, stride, line_ends };
        }

        planes.pack(simd, &fields.text[text_start..], len, distance, [self.mine, b'\n']);
        Self::clear_line_ends_after_text(planes, len, stride);
        PackedRows::new::<S>(planes, 0..len, stride)
    }

    /// Maximum number of bits between a cell and a neighbour, less the two for a step to the side,
    /// which the margins of the planes always allow for.
    #[inline(always)]
    fn neighbour_distance(stride: usize) -> usize {
        if STANDARD { stride } else { Neighbourhood::MAX_REACH * (stride + 1) }
    }

    /// The general sum looks for line ends up to a row past the text, where it must not find those
    /// of an earlier text. The standard sum never looks there.
    #[inline(always)]
    fn clear_line_ends_after_text(planes: &mut Planes, len: usize, stride: usize) {
        if !STANDARD {
            planes.clear_after_text(LINE_ENDS, len, stride);
        }
    }

    /// Takes fields off the front of `slices` for as long as each fits one word and its heading can
    /// come from the template, and answers them. Returns the length of the answers.
    ///
    /// Each lane of a vector takes one field. The loops are free of calls, so that their state
    /// stays in registers.
    #[inline(always)]
    fn answer_small_fields<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        slices: &mut &[Slice],
        frame: &mut AnswerFrame,
        small_fields: &mut SmallFields,
        out: &mut [u8],
    ) -> usize {
        let template = frame.heading_template();
        let mut lens = FrameLens { heading: 0, footer: frame.footer_len() };
        let mut max_count = slices.len();
        if let Some(template) = &template {
            lens.heading = template.heading_len();
            max_count = max_count.min(template.remaining);
        }
        let count = small_fields.gather(simd, text, &slices[..max_count], self.mine, lens);

        for first in (0..count).step_by(S::u64s::LEN) {
            let fields = small_fields.vector(simd, first);
            let sum = if STANDARD {
                fields.count_standard_neighbours()
            } else {
                fields.count_neighbours(simd, self.neighbours.offsets())
            };
            let shows_mines = STANDARD || self.shows_mines;
            let mines = if shows_mines { fields.mines } else { S::u64s::splat(simd, 0) };
            let mut hints = [[0; WORD_BITS]; MAX_LANES];
            let hint_text = hints.as_flattened_mut();
            render::write_vector(simd, self.glyphs, sum, mines, fields.line_ends, hint_text);

            // These copies have a fixed length, so each answer overwrites the excess of the last.
            for (lane, (&start, hints)) in fields.answer_starts.iter().zip(&hints).enumerate() {
                let start = usize::from(start);
                let room = &mut out[start..start + TEMPLATE_SIZE + WORD_BITS];
                if let Some(template) = &template {
                    template.write(first + lane, room);
                }
                room[lens.heading..][..WORD_BITS].copy_from_slice(hints);
            }
        }

        frame.skip_headings(count);
        *slices = &slices[count..];
        small_fields.answers_len(count)
    }

    /// Writes the hints and line ends of `rows`, and returns their length.
    #[inline(always)]
    fn write_hints<S: Simd>(self, simd: S, rows: PackedRows, out: &mut [u8]) -> usize {
        let out = &mut out[..rows.len.next_multiple_of(vector_bits::<S>())];
        if STANDARD {
            self.write_standard_hints(simd, rows, out);
        } else {
            self.write_general_hints(simd, rows, out);
        }
        rows.len
    }

    /// Sums the eight adjacent cells as three rows, each read from one cell to the left.
    #[inline(always)]
    fn write_standard_hints<S: Simd>(self, simd: S, rows: PackedRows, out: &mut [u8]) {
        let stride = rows.stride as isize;
        let above = rows.shifted::<S>(MINES, -stride - 1);
        let same_row = rows.shifted::<S>(MINES, -1);
        let below = rows.shifted::<S>(MINES, stride - 1);

        for (index, out) in out.chunks_exact_mut(vector_bits::<S>()).enumerate() {
            let left = same_row.get(simd, index, 0);
            let right = same_row.get(simd, index, 2);
            let sum = Sum::of_three(
                sum_three_in_a_row(simd, above, index),
                half_add(left, right),
                sum_three_in_a_row(simd, below, index),
            );
            let mines = same_row.get(simd, index, 1);
            let line_ends = rows.line_ends.get(simd, index, 0);
            render::write_vector(simd, self.glyphs, sum, mines, line_ends, out);
        }
    }

    /// Sums any neighbours, one offset at a time. Both planes must have been packed.
    #[inline(always)]
    fn write_general_hints<S: Simd>(self, simd: S, rows: PackedRows, out: &mut [u8]) {
        let stride = rows.stride as isize;
        let offsets = self.neighbours.offsets();
        let mines = rows.shifted::<S>(MINES, 0);
        // A cell is in the first column if its line ends a whole row's width after it.
        let first_column = rows.shifted::<S>(LINE_ENDS, stride - 1);
        let mut neighbours = [mines; Neighbourhood::MAX_CELLS];
        for (neighbour, [down, right]) in neighbours.iter_mut().zip(offsets) {
            *neighbour = rows.shifted::<S>(MINES, down * stride + right);
        }

        let zero = S::u64s::splat(simd, 0);
        for (index, out) in out.chunks_exact_mut(vector_bits::<S>()).enumerate() {
            // A step of one column from the edge lands on a line end, which is no mine. A step of
            // two would pass over it into another row, and so has to be masked.
            let not_first_column = !first_column.get(simd, index, 0);
            let not_last_column = !rows.line_ends.get(simd, index, 1);

            let mut sum = Sum::splat(zero);
            for (neighbour, &[_, right]) in neighbours.iter().zip(offsets) {
                let stays_in_row = match right {
                    ..=-2 => not_first_column,
                    2.. => not_last_column,
                    _ => !zero,
                };
                sum.increment(neighbour.get(simd, index, 0) & stays_in_row);
            }

            let shown_mines = if self.shows_mines { mines.get(simd, index, 0) } else { zero };
            let line_ends = rows.line_ends.get(simd, index, 0);
            render::write_vector(simd, self.glyphs, sum, shown_mines, line_ends, out);
        }
    }
}

/// For each cell of vector `index`, adds its bit of `row` and the next two.
#[inline(always)]
fn sum_three_in_a_row<S: Simd>(simd: S, row: BitStream, index: usize) -> PartialSum<S::u64s> {
    full_add(row.get(simd, index, 0), row.get(simd, index, 1), row.get(simd, index, 2))
}
