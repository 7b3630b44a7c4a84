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
//! 3. [`detection`] ORs them instead, twice, and counts bits.
//!
//! The code is written once, and compiled for each instruction set. Departures made for speed:
//! - A field of up to 64 bytes is a single word, and goes through the same logic in registers.
//! - Very wide rows are cut into [`tiles`].

mod detection;
mod hints;
mod planes;
mod render;
mod tiles;

use super::label::{self, Labels};
use super::tally::{Answer, Tally};
use crate::format::Puzzle;
use crate::io::batch::{Batch, Run};
use crate::io::simd::{SimdLevel, vectorized};

pub(crate) use planes::Planes;

pub(super) fn answer(batch: &Batch, level: SimdLevel, planes: &mut Planes, answer: &mut Answer) {
    let (puzzle, labelled) = (batch.format.puzzle(), batch.format.traits().labelled);
    for run in &batch.runs {
        match (puzzle, run) {
            (Puzzle::Hints { .. }, Run::Fields { first, text, slices }) => {
                let first_label = labelled.then_some(*first);
                vectorized!(level, simd => hints::fields(simd, text, slices, first_label, planes, &mut answer.text));
            }
            (Puzzle::Hints { .. }, Run::Band { extent, parts }) => {
                let out = &mut answer.text;
                // With room for all at once, the buffer does not double on its way.
                let len = extent.own_in_text().len() * puzzle.stride(extent.size.cols);
                let room = out.room(label::ROOM + len + hints::OVERRUN);
                if labelled && extent.starts_field() {
                    let len = Labels::starting_at(extent.number).write_next(room);
                    out.advance(len);
                }
                tiles::for_each(parts, extent, puzzle, |tile| {
                    vectorized!(level, simd => hints::tile(simd, tile, planes, out));
                });
            }
            (Puzzle::Detection, Run::Fields { first, text, slices }) => {
                vectorized!(level, simd => detection::fields(simd, text, slices, *first, planes, answer));
            }
            (Puzzle::Detection, Run::Band { extent, parts }) => {
                let mut tally = Tally::default();
                tiles::for_each(parts, extent, puzzle, |tile| {
                    tally += vectorized!(level, simd => detection::tile(simd, tile, planes));
                });
                answer.push_tally(extent, tally);
            }
        }
    }
}
