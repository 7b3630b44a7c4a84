//! Counting the mines in a batch, and the safe cells with each hint.

use std::ops::AddAssign;

use fearless_simd::prelude::*;

use super::answer::Answer;
use super::packed::{self, Workspace};
use crate::model::batch::Batch;
use crate::model::field::Size;
use crate::model::format::{AnswerFormat, BOMB, Blank, Neighbourhood, Puzzle};
use crate::simd::{SimdLevel, bits_of_prefix, vectorized};

/// An answer format with nothing but hints, mines and line feeds, so that every digit is a hint.
static BARE_ANSWER: AnswerFormat = AnswerFormat {
    label: Vec::new(),
    blank: Blank::None,
    mine: Some(b'*'),
    zero: b'0',
    spaced: false,
    wide_mine: String::new(),
    wide_zero: String::new(),
    is_one_line: false,
};

/// What the cells of some fields hold.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    /// The number of mines, or of bombs.
    pub mines: u64,
    /// How many safe cells have each hint from 0 to 9.
    pub hints: [u64; 10],
}

impl AddAssign for Census {
    fn add_assign(&mut self, more: Self) {
        self.mines += more.mines;
        for (count, more) in self.hints.iter_mut().zip(more.hints) {
            *count = count.saturating_add(more);
        }
    }
}

impl Census {
    pub fn of(batch: &Batch, level: SimdLevel, workspace: &mut Workspace) -> Self {
        match batch.format.puzzle {
            Puzzle::Hints => Self::of_hints(batch, level, workspace),
            Puzzle::Detector => Self::of_bombs(batch, level),
        }
    }

    fn of_bombs(batch: &Batch, level: SimdLevel) -> Self {
        let mut bombs = 0;
        vectorized!(level, simd => {
            for piece in batch.pieces() {
                bombs += match piece.text_from_first_row() {
                    Some(text) => count_bombs(simd, text, piece.own_len()),
                    None => piece.count_mines(),
                };
            }
        });
        Self { mines: bombs, ..Self::default() }
    }

    fn of_hints(batch: &Batch, level: SimdLevel, workspace: &mut Workspace) -> Self {
        // The engine answers the fields that come as rows, and skips those that come as positions.
        let mut answer = Answer::new(workspace.pool.take(), &BARE_ANSWER);
        packed::answer(batch, level, workspace, &mut answer);

        let mut census = Self::default();
        let mut answered_cells = 0;
        for piece in batch.pieces() {
            if let Some(offsets) = piece.positions() {
                let field = SparseField::new(offsets, piece.extent.size, batch.format.neighbours);
                census += field.census();
            } else {
                answered_cells += piece.extent.own_cells();
            }
        }

        let hints = vectorized!(level, simd => count_digits(simd, &answer.text));
        let safe_cells: u64 = hints.iter().sum();
        census += Self { mines: answered_cells - safe_cells, hints };
        census
    }
}

/// A field that is given by the positions of its mines.
///
/// A cell is identified by the offset that it would have in the field's rows, line ends included.
struct SparseField {
    /// These are sorted.
    mines: Vec<u64>,
    size: Size,
    neighbours: Neighbourhood,
}

impl SparseField {
    fn new(offsets: &[u64], size: Size, neighbours: Neighbourhood) -> Self {
        let mut mines = offsets.to_vec();
        mines.sort_unstable();
        Self { mines, size, neighbours }
    }

    /// Visits only the cells around mines, so that the time does not depend on the field's size.
    fn census(&self) -> Census {
        let mut hints = [0; 10];
        for &mine in &self.mines {
            for &[down, right] in self.neighbours.offsets() {
                // The opposite step leads to a cell whose hint counts this mine.
                let Some(cell) = self.step(mine, -down, -right) else { continue };
                if self.is_mine(cell) {
                    continue;
                }
                // Each mine around a cell leads to it, so only the first of them counts it.
                let mut mines_around = self.mines_around(cell);
                if mines_around.next() == Some(mine) {
                    hints[1 + mines_around.count()] += 1;
                }
            }
        }

        let mines = self.mines.len() as u64;
        let cells_near_mines: u64 = hints.iter().sum();
        hints[0] = self.size.cells() - mines - cells_near_mines;
        Census { mines, hints }
    }

    fn is_mine(&self, cell: u64) -> bool {
        self.mines.binary_search(&cell).is_ok()
    }

    fn mines_around(&self, cell: u64) -> impl Iterator<Item = u64> {
        let offsets = self.neighbours.offsets().iter();
        let around = offsets.filter_map(move |&[down, right]| self.step(cell, down, right));
        around.filter(|&neighbour| self.is_mine(neighbour))
    }

    /// The cell this many rows down and columns right of `from`, if it is within the field.
    fn step(&self, from: u64, down: isize, right: isize) -> Option<u64> {
        let cols = self.size.cols as u64;
        let stride = cols + 1;
        let row = (from / stride).checked_add_signed(down as i64)?;
        let col = (from % stride).checked_add_signed(right as i64)?;
        if row < self.size.rows && col < cols { Some(row * stride + col) } else { None }
    }
}

/// Counts the bombs in the first `len` bytes of `text`.
#[inline(always)]
fn count_bombs<S: Simd>(simd: S, text: &[u8], len: usize) -> u64 {
    let mut count = 0;
    for start in (0..len).step_by(64) {
        let bombs = bits_of_prefix(simd, &text[start..], len - start, BOMB);
        count += u64::from(bombs.count_ones());
    }
    count
}

/// Counts how often each digit occurs in `text`.
///
/// Each lane of a vector keeps its own one-byte count of each digit. The lanes are added to the
/// totals after at most 255 vectors, before any of them can overflow.
#[inline(always)]
fn count_digits<S: Simd>(simd: S, text: &[u8]) -> [u64; 10] {
    let zero = S::u8s::splat(simd, 0);
    let mut totals = [0; 10];
    for stretch in text.chunks(usize::from(u8::MAX) * S::u8s::LEN) {
        let vectors = stretch.chunks_exact(S::u8s::LEN);
        for &byte in vectors.remainder() {
            if byte.is_ascii_digit() {
                totals[usize::from(byte - b'0')] += 1;
            }
        }

        let mut lane_counts = [zero; 10];
        for vector in vectors {
            let vector = S::u8s::from_slice(simd, vector);
            for (counts, digit) in lane_counts.iter_mut().zip(b'0'..) {
                // A lane that matches is all ones, or -1, so subtracting it adds one.
                *counts -= vector.simd_eq(digit).select(!zero, zero);
            }
        }

        for (total, counts) in totals.iter_mut().zip(lane_counts) {
            *total += counts.as_slice().iter().map(|&lane| u64::from(lane)).sum::<u64>();
        }
    }
    totals
}
