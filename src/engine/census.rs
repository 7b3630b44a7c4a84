//! Counting the mines and each hint in a batch.

use std::ops::AddAssign;

use fearless_simd::prelude::*;

use super::packed::{self, Workspace};
use super::tally::Answer;
use crate::model::batch::Batch;
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, Blank, Neighbourhood, Puzzle};
use crate::simd::{SimdLevel, vectorized};

/// An answer that holds nothing but hints, mines and line feeds.
static BARE: AnswerFormat = AnswerFormat {
    label: Vec::new(),
    blank: Blank::None,
    mine: Some(b'*'),
    zero: b'0',
    spaced: false,
    wide_mine: String::new(),
    wide_zero: String::new(),
    is_one_line: false,
};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub mines: u64,
    pub hints: [u64; 10],
}

impl AddAssign for Census {
    fn add_assign(&mut self, more: Self) {
        self.mines += more.mines;
        self.hints
            .iter_mut()
            .zip(more.hints)
            .for_each(|(count, more)| *count = count.saturating_add(more));
    }
}

impl Census {
    pub fn of(batch: &Batch, level: SimdLevel, space: &mut Workspace) -> Self {
        if batch.format.puzzle == Puzzle::Detector {
            let rows = batch.pieces().flat_map(|piece| piece.own_rows());
            let mines = rows
                .map(|rows| memchr::memchr_iter(batch.format.rows.mine, rows).count() as u64)
                .sum();
            return Self { mines, ..Self::default() };
        }
        let (mut census, mut answer) = (Self::default(), Answer::new(space.pool.take(), &BARE));
        packed::answer(batch, level, space, &mut answer);
        let mut painted_cells = 0;
        for piece in batch.pieces() {
            match piece.positions() {
                Some(offsets) => {
                    census +=
                        Self::of_positions(offsets, piece.extent.size, batch.format.neighbours)
                }
                None => painted_cells += piece.extent.own_cells(),
            }
        }
        let hints = vectorized!(level, simd => count_digits(simd, &answer.text));
        census += Self { mines: painted_cells - hints.iter().sum::<u64>(), hints };
        census
    }

    /// Counts the hints around each mine, in a time that does not depend on the field's size.
    fn of_positions(offsets: &[u64], size: Size, neighbours: Neighbourhood) -> Self {
        let (stride, mut mines) = (size.cols as u64 + 1, offsets.to_vec());
        mines.sort_unstable();
        let step = |from: u64, [down, right]: [isize; 2]| {
            let (row, col) = (
                (from / stride).checked_add_signed(down as i64)?,
                (from % stride).checked_add_signed(right as i64)?,
            );
            (row < size.rows && col < size.cols as u64).then(|| row * stride + col)
        };
        let is_mine = |cell: &u64| mines.binary_search(cell).is_ok();
        let mut hints = [0; 10];
        for &mine in &mines {
            let counting_it =
                neighbours.offsets().iter().filter_map(|[down, right]| step(mine, [-down, -right]));
            for cell in counting_it.filter(|cell| !is_mine(cell)) {
                let mut around = neighbours
                    .offsets()
                    .iter()
                    .filter_map(|&offset| step(cell, offset))
                    .filter(is_mine);
                // A cell is counted once, for the first of the mines around it.
                if around.next() == Some(mine) {
                    hints[1 + around.count()] += 1;
                }
            }
        }
        let mines = mines.len() as u64;
        hints[0] = size.cells() - mines - hints.iter().sum::<u64>();
        Self { mines, hints }
    }
}

/// Each lane counts for itself, and the lanes are added up before any can overflow.
#[inline(always)]
fn count_digits<S: Simd>(simd: S, text: &[u8]) -> [u64; 10] {
    let (mut totals, zero) = ([0; 10], S::u8s::splat(simd, 0));
    for stretch in text.chunks(255 * S::u8s::LEN) {
        let (mut counts, vectors) = ([zero; 10], stretch.chunks_exact(S::u8s::LEN));
        for &byte in vectors.remainder().iter().filter(|byte| byte.is_ascii_digit()) {
            totals[usize::from(byte - b'0')] += 1;
        }
        for vector in vectors {
            let vector = S::u8s::from_slice(simd, vector);
            for (count, digit) in counts.iter_mut().zip(b'0'..) {
                *count -= vector.simd_eq(digit).select(!zero, zero);
            }
        }
        for (total, count) in totals.iter_mut().zip(counts) {
            *total += count.as_slice().iter().map(|&lane| u64::from(lane)).sum::<u64>();
        }
    }
    totals
}
