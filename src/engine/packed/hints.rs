//! Answering a batch of a hints puzzle. This file feeds the [kernel](super::kernel): it makes room
//! for the answers, cuts bands into tiles, and removes and restores the spaces between cells.

use bytes::Bytes;
use fearless_simd::Simd;

use super::kernel::{self, Kernel, WholeFields};
use super::planes::Planes;
use super::spacing;
use super::tiles::{self, Tile};
use super::workspace::Workspace;
use crate::engine::answer::Answer;
use crate::engine::frame::AnswerFrame;
use crate::engine::headings::max_heading_room;
use crate::model::batch::{Batch, Extent, Run, Slice};
use crate::model::format::{Description, Neighbourhood};
use crate::simd::{SimdLevel, vectorized};

/// Appends the hints of the fields and bands of `batch`.
pub(super) fn answer(
    batch: &Batch,
    level: SimdLevel,
    workspace: &mut Workspace,
    answer: &mut Answer,
) {
    let shows_mines = answer.format.mine.is_some();
    if batch.format.neighbours == Neighbourhood::EIGHT && shows_mines {
        HintWriter::<true>::answer_batch(batch, level, workspace, answer);
    } else {
        HintWriter::<false>::answer_batch(batch, level, workspace, answer);
    }
}

/// What stays the same throughout a batch. `STANDARD` is that of the [`Kernel`].
#[derive(Clone, Copy)]
struct HintWriter<const STANDARD: bool> {
    kernel: Kernel<STANDARD>,
    level: SimdLevel,
    input: &'static Description,
}

impl<const STANDARD: bool> HintWriter<STANDARD> {
    fn answer_batch(
        batch: &Batch,
        level: SimdLevel,
        workspace: &mut Workspace,
        answer: &mut Answer,
    ) {
        let kernel = Kernel::new(batch.format, answer.format);
        let writer = Self { kernel, level, input: batch.format };
        for run in &batch.runs {
            match run {
                Run::Fields { first, text, slices, marks } => {
                    let fields = WholeFields { text, slices, marks: marks.as_ref() };
                    writer.answer_fields(fields, *first, workspace, answer);
                }
                Run::Band { extent, parts } => writer.answer_band(extent, parts, workspace, answer),
                Run::Positions { .. } => {}
            }
        }
    }

    /// Appends the answers to whole fields that are numbered from `first`.
    fn answer_fields(
        self,
        fields: WholeFields,
        first: u64,
        workspace: &mut Workspace,
        answer: &mut Answer,
    ) {
        let output = answer.format;
        let mut frame = AnswerFrame::new(output, first);

        // Each field has a heading, and a footer of at most one byte.
        let frames_room = fields.slices.len() * (max_heading_room(output) + 1);
        let rows_room = fields.text.len() * output.pitch();
        let out = answer.text.room(rows_room + frames_room + kernel::OVERRUN);

        let fields = if self.input.rows.spaced {
            let text = &mut workspace.squeezed_text;
            let slices = &mut workspace.squeezed_slices;
            vectorized!(self.level, simd => squeeze_fields(simd, fields, text, slices))
        } else {
            fields
        };

        let len = if output.spaced {
            let rows = scratch_room(&mut workspace.staging, fields.text.len());
            self.run_kernel(fields, &mut AnswerFrame::empty(), &mut workspace.planes, rows);
            vectorized!(self.level, simd => {
                spread_fields(simd, rows, fields.slices, &mut frame, out)
            })
        } else {
            self.run_kernel(fields, &mut frame, &mut workspace.planes, out)
        };
        answer.text.advance(len);
    }

    /// Answers whole fields without spaces. Each call of the kernel inlines it for every
    /// instruction set, so both uses go through this one call.
    fn run_kernel(
        self,
        fields: WholeFields,
        frame: &mut AnswerFrame,
        planes: &mut Planes,
        out: &mut [u8],
    ) -> usize {
        vectorized!(self.level, simd => self.kernel.answer_fields(simd, fields, frame, planes, out))
    }

    /// Appends the answer to a band whose text is cut into `parts`.
    fn answer_band(
        self,
        extent: &Extent,
        parts: &[Bytes],
        workspace: &mut Workspace,
        answer: &mut Answer,
    ) {
        answer.push_heading(extent);
        let row_room = (extent.cols.len() + 1) * answer.format.pitch();
        answer.text.reserve(extent.own_in_text().len() * row_room + kernel::OVERRUN);
        tiles::for_each(parts, extent, self.input, |tile| {
            vectorized!(self.level, simd => self.answer_tile(simd, tile, workspace, answer));
        });
        answer.push_footer(extent);
    }

    #[inline(always)]
    fn answer_tile<S: Simd>(
        self,
        simd: S,
        tile: &Tile,
        workspace: &mut Workspace,
        answer: &mut Answer,
    ) {
        let Workspace { planes, squeezed_text, staging, .. } = workspace;
        let output = answer.format;

        let parts = if self.input.rows.spaced {
            &[squeeze_tile(simd, tile, staging, squeezed_text)]
        } else {
            &tile.parts[..]
        };

        // The kernel is called in one place only, since each call is another inlined copy of it.
        let stride = tile.cols + 1;
        let own = tile.own_bytes(stride, 1);
        let out = answer.text.room(own.len() * output.pitch() + kernel::OVERRUN);
        let hints = if output.spaced { scratch_room(staging, own.len()) } else { &mut *out };
        let mut len = self.kernel.answer_parts(simd, parts, stride, own, planes, hints);

        if output.spaced {
            len = spacing::spread(simd, staging, tile.own_rows.len(), tile.own_cols.len(), out);
            out[len - 1] = if tile.ends_row { b'\n' } else { b' ' };
        }
        answer.text.advance(len);
    }
}

/// Grows `scratch` if need be, and returns room for `len` bytes and for any overrun past them.
#[inline(always)]
fn scratch_room(scratch: &mut Vec<u8>, len: usize) -> &mut [u8] {
    let len = len + kernel::OVERRUN.max(spacing::OVERRUN);
    if scratch.len() < len {
        scratch.resize(len, 0);
    }
    &mut scratch[..len]
}

/// Copies `spaced` without its spaces into `text` and `slices`, and returns the copy.
#[inline(always)]
fn squeeze_fields<'a, S: Simd>(
    simd: S,
    spaced: WholeFields,
    text: &'a mut Vec<u8>,
    slices: &'a mut Vec<Slice>,
) -> WholeFields<'a> {
    let text = scratch_room(text, spaced.text.len());
    slices.clear();
    let mut len = 0;
    for slice in spaced.slices {
        slices.push(Slice::new(len, slice.size()));
        let field = &spaced.text[slice.start as usize..];
        let rows = slice.rows as usize;
        let cols = slice.cols as usize;
        len += spacing::squeeze(simd, field, rows, cols, &mut text[len..]);
    }
    // The bytes past the last field let the kernel load whole vectors from it too.
    WholeFields { text: &text[..len + spacing::OVERRUN], slices, marks: None }
}

/// Copies the rows of `tile` without their spaces into `squeezed`, and returns the copy.
#[inline(always)]
fn squeeze_tile<'a, S: Simd>(
    simd: S,
    tile: &Tile,
    joined: &mut Vec<u8>,
    squeezed: &'a mut Vec<u8>,
) -> &'a [u8] {
    // A part may end anywhere in a row, so the parts are joined first.
    joined.clear();
    for part in &tile.parts {
        joined.extend_from_slice(part);
    }
    let room = scratch_room(squeezed, tile.rows * (tile.cols + 1));
    let len = spacing::squeeze(simd, joined, tile.rows, tile.cols, room);
    &squeezed[..len]
}

/// Writes each answer with spaces between its hints, and in its frame. Returns the length written.
///
/// `hints` holds the rows of one answer after another, and `slices` gives their sizes.
#[inline(always)]
fn spread_fields<S: Simd>(
    simd: S,
    mut hints: &[u8],
    slices: &[Slice],
    frame: &mut AnswerFrame,
    out: &mut [u8],
) -> usize {
    let mut written = 0;
    for slice in slices {
        let rows = slice.rows as usize;
        let cols = slice.cols as usize;
        written += frame.write_heading(&mut out[written..]);
        written += spacing::spread(simd, hints, rows, cols, &mut out[written..]);
        written += frame.write_footer(out, written);
        hints = &hints[rows * (cols + 1)..];
    }
    written
}
