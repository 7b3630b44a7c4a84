//! The bit-packed engine.
//!
//! # The algorithm
//!
//! Take a field's text, line ends included, and write down one bit for each byte: 1 for a mine, and
//! 0 for anything else. Such a row of bits is a *plane*. The *stride* is the length of a row with
//! its line end, which is 4 here:
//!
//! ```text
//! text        * . . ⏎ . . * ⏎
//! mines       1 0 0 0 0 0 1 0
//! line ends   0 0 0 1 0 0 0 1
//! ```
//!
//! The cell to the left of any cell is one bit back, the cell above it is one stride back, and so
//! on. So each of the eight neighbours is the same plane, read at another offset, and the hints of
//! all cells are the sum of those eight copies. A line end is never a mine, so nothing leaks from
//! one row into the next, and the width of the field stops mattering.
//!
//! 1. [`planes`] packs the text into one plane for each kind of byte, with zeros on both sides.
//! 2. [`kernel`] reads the plane of mines at the eight offsets, and sums them with [`adders`], a
//!    whole vector of cells at a time. The sum is four planes: the ones, twos, fours and eights.
//! 3. [`render`] turns those four planes into text.
//!
//! [`detector`] has the same first step. It then ORs the neighbours in place of adding them, twice,
//! and counts bits.
//!
//! # Departures made for speed
//!
//! - The code is written once, and compiled for each instruction set. Whatever runs inside
//!   `vectorized!` must be `#[inline(always)]`, or it is compiled for the baseline CPU.
//! - Text is read and written in whole vectors, also past the end of a field. The buffers have room
//!   for that, and each answer overwrites the excess of the one before.
//! - Where the reader has already marked the mines and line ends, step 1 only copies those bits.
//! - A field of up to 64 bytes fits one word, so several go through the steps at once, one in each
//!   lane of a vector, whatever its neighbours are. See [`words`].
//! - Rows with spaces between their cells lose them before step 1, or gain them after step 3, so
//!   that the kernel sees one byte for each cell. See [`spacing`].
//! - The standard eight neighbours are compiled in. Any others are a list of offsets, which are
//!   added one at a time.
//! - Very wide rows are cut into [`tiles`], so that the planes stay in the cache.

mod adders;
mod bits;
mod detector;
mod hints;
mod kernel;
mod planes;
mod render;
pub(crate) mod spacing;
mod tiles;
mod words;
mod workspace;

use super::answer::Answer;
use crate::model::batch::Batch;
use crate::model::format::Puzzle;
use crate::simd::SimdLevel;

pub(crate) use workspace::Workspace;

/// Appends the answers to `batch`.
///
/// It skips any field that is still given by positions. The reader paints those into rows for every
/// job that needs their answers.
pub(super) fn answer(
    batch: &Batch,
    level: SimdLevel,
    workspace: &mut Workspace,
    answer: &mut Answer,
) {
    match batch.format.puzzle {
        Puzzle::Hints => hints::answer(batch, level, workspace, answer),
        Puzzle::Detector => detector::answer(batch, level, &mut workspace.planes, answer),
    }
}
