//! The bit-packed engine.
//!
//! A field's text is one stream with one bit per byte, line ends included. The cell above is then
//! one stride back, the cell to the left one bit back, and so on: each of the eight neighbours is
//! the same stream at another offset. A line end is never a mine, so nothing leaks from one row to
//! the next, and the width of the field stops mattering.
//!
//! 1. [`planes`] packs the text into a plane of bits per kind of byte, with zeros on both sides.
//! 2. [`hints`] adds the eight shifted streams with full adders, a whole vector of cells at a time,
//!    and [`render`] turns the four planes of the sum into text.
//! 3. [`detector`] ORs them instead, twice, and counts bits.
//!
//! The code is written once, and compiled for each instruction set. Departures made for speed:
//! - Where the reader has marked the text already, the first step only copies those bits.
//! - Fields of up to 64 bytes are [`words`], and go through the same steps several at a time.
//! - Rows with spaces between their cells lose them first, or gain them afterwards, in [`spacing`].
//! - The usual eight neighbours are a constant. Any others are a list of offsets, added one by one.
//! - Very wide rows are cut into [`tiles`].

mod detector;
mod hints;
mod planes;
mod render;
mod spacing;
mod tiles;
mod words;

use fearless_simd::Simd;

use self::hints::{AnswerFrame, Kernel, PlainFields};
use self::planes::Planes;
use self::render::Glyphs;
use self::tiles::Tile;
use super::label::{self, Headings};
use super::tally::{Answer, Tally};
use crate::model::batch::{Batch, Run, Slice};
use crate::model::format::{Blank, Description, Neighbourhood, Puzzle, RowFormat};
use crate::pipeline::buffer::Pool;
use crate::simd::{SimdLevel, vectorized};

/// A worker's scratch space.
#[derive(Default)]
pub(crate) struct Workspace {
    pub(super) pool: Pool,
    planes: Planes,
    /// Input rows without their spaces, and where each field starts in them.
    squeezed: Vec<u8>,
    slices: Vec<Slice>,
    /// Answer rows that are still to get their spaces.
    unspread: Vec<u8>,
}

pub(super) fn answer(batch: &Batch, level: SimdLevel, space: &mut Workspace, answer: &mut Answer) {
    let Description { rows: RowFormat { mine, .. }, neighbours, puzzle, .. } = batch.format;
    let (mine, glyphs, shows_mines) =
        (*mine, Glyphs::new(answer.format), answer.format.mine.is_some());
    match puzzle {
        Puzzle::Hints if *neighbours == Neighbourhood::EIGHT && shows_mines => {
            answer_hints(
                Kernel::<true> { mine, glyphs, neighbours, shows_mines },
                batch,
                level,
                space,
                answer,
            );
        }
        Puzzle::Hints => answer_hints(
            Kernel::<false> { mine, glyphs, neighbours, shows_mines },
            batch,
            level,
            space,
            answer,
        ),
        Puzzle::Detector => answer_detector(batch, level, &mut space.planes, answer),
    }
}

fn answer_detector(batch: &Batch, level: SimdLevel, planes: &mut Planes, answer: &mut Answer) {
    for run in &batch.runs {
        match run {
            Run::Fields { first, text, slices, .. } => vectorized!(level, simd => {
                detector::fields(simd, text, slices, *first, planes, answer)
            }),
            Run::Band { extent, parts } => {
                let mut tally = Tally::default();
                tiles::for_each(parts, extent, batch.format, |tile| {
                    tally += vectorized!(level, simd => detector::tile(simd, tile, planes));
                });
                answer.push_tally(extent, tally);
            }
            Run::Positions { .. } => {}
        }
    }
}

fn answer_hints<const USUAL: bool>(
    kernel: Kernel<USUAL>,
    batch: &Batch,
    level: SimdLevel,
    space: &mut Workspace,
    answer: &mut Answer,
) {
    let (format, output) = (batch.format, answer.format);
    for run in &batch.runs {
        match run {
            Run::Fields { first, text, slices, marks } => {
                let mut frame = AnswerFrame {
                    headings: output.has_heading().then(|| Headings::starting_at(*first, output)),
                    blank_after: output.blank == Blank::After,
                };
                let room =
                    text.len() * output.pitch() + slices.len() * (label::room_for(output) + 1);
                let out = answer.text.room(room + hints::OVERRUN);
                let fields = match format.rows.spaced {
                    true => vectorized!(level, simd => {
                        squeeze_fields(simd, text, slices, &mut space.squeezed, &mut space.slices)
                    }),
                    false => PlainFields { text, slices, marks: marks.as_ref() },
                };
                let len = if output.spaced {
                    let (plain, mut bare) = (
                        at_least(&mut space.unspread, fields.text.len()),
                        AnswerFrame { headings: None, blank_after: false },
                    );
                    kernel.run_fields(level, fields, &mut bare, &mut space.planes, plain);
                    vectorized!(level, simd => {
                        spread_fields(simd, plain, fields.slices, &mut frame, out)
                    })
                } else {
                    kernel.run_fields(level, fields, &mut frame, &mut space.planes, out)
                };
                answer.text.advance(len);
            }
            Run::Band { extent, parts } => {
                answer.begin(extent);
                answer.text.reserve(
                    extent.own_in_text().len() * (extent.cols.len() + 1) * output.pitch()
                        + hints::OVERRUN,
                );
                tiles::for_each(parts, extent, format, |tile| {
                    vectorized!(level, simd => answer_tile(simd, kernel, tile, format, space, answer));
                });
                answer.end(extent);
            }
            // Positions are painted as rows before an engine sees them.
            Run::Positions { .. } => {}
        }
    }
}

impl<const USUAL: bool> Kernel<USUAL> {
    fn run_fields(
        self,
        level: SimdLevel,
        fields: PlainFields,
        frame: &mut AnswerFrame,
        planes: &mut Planes,
        out: &mut [u8],
    ) -> usize {
        vectorized!(level, simd => self.fields(simd, fields, frame, planes, out))
    }
}

/// Scratch space for `len` bytes, and for whatever a vector writes past them.
#[inline(always)]
fn at_least(scratch: &mut Vec<u8>, len: usize) -> &mut [u8] {
    let len = len + hints::OVERRUN.max(spacing::OVERRUN);
    scratch.resize(scratch.len().max(len), 0);
    &mut scratch[..len]
}

#[inline(always)]
fn squeeze_fields<'a, S: Simd>(
    simd: S,
    text: &[u8],
    slices: &[Slice],
    plain: &'a mut Vec<u8>,
    moved: &'a mut Vec<Slice>,
) -> PlainFields<'a> {
    let (plain, mut len) = (at_least(plain, text.len()), 0);
    moved.clear();
    for slice in slices {
        moved.push(Slice::new(len, slice.size()));
        len += spacing::squeeze(
            simd,
            &text[slice.start as usize..],
            slice.rows as usize,
            slice.cols as usize,
            &mut plain[len..],
        );
    }
    PlainFields { text: &plain[..len + spacing::OVERRUN], slices: moved, marks: None }
}

/// `plain` holds the bare rows of one answer after another.
#[inline(always)]
fn spread_fields<S: Simd>(
    simd: S,
    mut plain: &[u8],
    slices: &[Slice],
    frame: &mut AnswerFrame,
    out: &mut [u8],
) -> usize {
    let mut written = 0;
    for slice in slices {
        let (rows, cols) = (slice.rows as usize, slice.cols as usize);
        written += frame.around(
            &mut out[written..],
            #[inline(always)]
            |out| spacing::spread(simd, plain, rows, cols, out),
        );
        plain = &plain[rows * (cols + 1)..];
    }
    written
}

#[inline(always)]
fn answer_tile<S: Simd, const USUAL: bool>(
    simd: S,
    kernel: Kernel<USUAL>,
    tile: &Tile,
    format: &Description,
    space: &mut Workspace,
    answer: &mut Answer,
) {
    let (Workspace { planes, squeezed, unspread, .. }, out, output) =
        (space, &mut answer.text, answer.format);
    let stride = tile.cols + 1;
    let plain;
    let parts = if format.rows.spaced {
        // A part may end anywhere in a row, so the parts are joined first.
        unspread.clear();
        tile.parts.iter().for_each(|part| unspread.extend_from_slice(part));
        let len = spacing::squeeze(
            simd,
            unspread,
            tile.rows,
            tile.cols,
            at_least(squeezed, tile.rows * stride),
        );
        plain = [&squeezed[..len]];
        &plain[..]
    } else {
        &tile.parts[..]
    };
    let own = tile.own_bytes(stride, 1);
    let room = out.room(own.len() * output.pitch() + hints::OVERRUN);
    let hints = if output.spaced { at_least(unspread, own.len()) } else { &mut *room };
    let mut len = kernel.part(simd, parts, stride, own, planes, hints);
    if output.spaced {
        len = spacing::spread(simd, unspread, tile.own_rows.len(), tile.own_cols.len(), room);
        room[len - 1] = if tile.ends_row { b'\n' } else { b' ' };
    }
    out.advance(len);
}
