//! Counting the mines and each hint in a batch.

use std::ops::AddAssign;

use fearless_simd::prelude::*;

use super::packed::{self, Workspace};
use super::tally::Answer;
use crate::format::{AnswerFormat, Blank, Puzzle};
use crate::io::batch::Batch;
use crate::io::simd::{SimdLevel, vectorized};

/// An answer that holds nothing but hints, mines and line feeds.
static BARE: AnswerFormat =
    AnswerFormat { label: Vec::new(), blank: Blank::None, mine: b'*', zero: b'0', spaced: false };

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub mines: u64,
    pub hints: [u64; 9],
}

impl AddAssign for Census {
    fn add_assign(&mut self, more: Self) {
        self.mines += more.mines;
        self.hints.iter_mut().zip(more.hints).for_each(|(count, more)| *count += more);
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
        let mut answer = Answer::new(space.pool.take(), &BARE);
        packed::answer(batch, level, space, &mut answer);
        let hints = vectorized!(level, simd => count_digits(simd, &answer.text));
        let cells: u64 = batch.pieces().map(|piece| piece.extent.own_cells()).sum();
        Self { mines: cells - hints.iter().sum::<u64>(), hints }
    }
}

/// Each lane counts for itself, and the lanes are added up before any can overflow.
#[inline(always)]
fn count_digits<S: Simd>(simd: S, text: &[u8]) -> [u64; 9] {
    let (mut totals, zero) = ([0; 9], S::u8s::splat(simd, 0));
    for stretch in text.chunks(255 * S::u8s::LEN) {
        let (mut counts, vectors) = ([zero; 9], stretch.chunks_exact(S::u8s::LEN));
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
