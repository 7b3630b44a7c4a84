//! Counts which extremes, digits and patterns occur in a dataset. This runs on every field of it.

use serde::Serialize;
use strum::VariantArray;

use super::extremes::{Extreme, FieldTraits};
use super::patterns::{PatternCount, SquarePatterns, TriplePatterns};
use crate::bugs::boundaries::BoundaryKinds;
use crate::bugs::grid::{Cell, Grid};
use crate::corpus::Shape;
use crate::model::format::{Description, Puzzle};

/// Each kind of cell in `detector`, with the digit that stands for it.
const DETECTOR_DIGITS: [(Cell, u8); 3] = [(Cell::Safe, 0), (Cell::Mine, 1), (Cell::Detector, 5)];

/// What the tests of a dataset cover, for its report.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Coverage {
    /// The number of fields in all the tests that were rated.
    pub fields: u64,
    #[serde(rename = "most_fields_in_a_test")]
    pub max_fields_in_test: u64,
    pub bounds: Vec<KindCoverage>,
    /// The hints that occur in the answers, or for `detector` the cells that occur in the inputs.
    pub digits: Vec<u8>,
    /// The digits that could occur, and do not.
    pub missing_digits: Vec<u8>,
    pub patterns: Vec<PatternCount>,
    /// The kinds of boundary test that occur, or that `dataset` would make within these bounds.
    pub boundaries: Vec<KindCoverage>,
}

/// A kind of field or of input that a dataset should have, and whether it does.
#[derive(Debug, Serialize)]
pub(crate) struct KindCoverage {
    pub name: &'static str,
    pub occurs: bool,
}

/// The coverage of the fields so far. The counters of batches merge into that of a test, and those
/// into that of the dataset.
pub(super) struct CoverageCounter {
    shape: Shape,
    fields: u64,
    max_fields_in_test: u64,
    /// Whether each [`Extreme`] has occurred.
    extremes: [bool; Extreme::VARIANTS.len()],
    /// Bit `n` is set if the digit `n` has occurred.
    digits: u16,
    squares: SquarePatterns,
    triples: TriplePatterns,
    boundaries: BoundaryKinds,
}

impl CoverageCounter {
    pub fn new(shape: Shape) -> Self {
        let triples = match shape.description().puzzle {
            Puzzle::Hints => TriplePatterns::default(),
            Puzzle::Detector => TriplePatterns::all_missing(),
        };
        Self {
            shape,
            fields: 0,
            max_fields_in_test: 0,
            extremes: Default::default(),
            digits: 0,
            squares: SquarePatterns::new(),
            triples,
            boundaries: BoundaryKinds::new(),
        }
    }

    /// Counts one field, and returns what it shows.
    pub fn add_field(&mut self, grid: &Grid) -> FieldTraits {
        let format = self.shape.description();
        let digits = match format.puzzle {
            Puzzle::Hints => {
                self.squares.add_field(grid);
                hint_digits(grid, format)
            }
            Puzzle::Detector => {
                self.triples.add_field(grid);
                cell_digits(grid)
            }
        };
        let mines = grid.count(Cell::Mine);
        let traits = FieldTraits {
            size: grid.size(),
            digits,
            is_empty: mines == 0,
            is_full: mines == grid.cells.len(),
        };

        self.fields += 1;
        self.digits |= digits;
        for (is_seen, extreme) in self.extremes.iter_mut().zip(Extreme::VARIANTS) {
            *is_seen = *is_seen || extreme.is_shown_by(traits, self.shape.max_size);
        }
        traits
    }

    /// Records that all the fields counted so far make up one test, which has these `boundaries`.
    pub fn end_test(&mut self, boundaries: BoundaryKinds) {
        self.boundaries = boundaries;
        self.max_fields_in_test = self.fields;
    }

    pub fn merge(&mut self, other: &Self) {
        self.fields += other.fields;
        self.max_fields_in_test = self.max_fields_in_test.max(other.max_fields_in_test);
        for (is_seen, other) in self.extremes.iter_mut().zip(other.extremes) {
            *is_seen |= other;
        }
        self.digits |= other.digits;
        self.squares.merge(&other.squares);
        self.triples.merge(&other.triples);
        self.boundaries.extend(&other.boundaries);
    }

    /// `reachable` has the kinds of boundary that a dataset could have.
    pub fn finish(self, reachable: &BoundaryKinds) -> Coverage {
        let mut boundaries = Vec::new();
        for kind in reachable.union(&self.boundaries) {
            boundaries
                .push(KindCoverage { name: kind.into(), occurs: self.boundaries.contains(kind) });
        }

        let mut bounds = Vec::new();
        for (&extreme, occurs) in Extreme::VARIANTS.iter().zip(self.extremes) {
            if extreme.can_occur(self.shape) {
                bounds.push(KindCoverage { name: extreme.into(), occurs });
            }
        }

        let format = self.shape.description();
        let has_occurred = |&digit: &u8| self.digits & digit_bit(digit) != 0;
        let (digits, missing_digits) = possible_digits(format).into_iter().partition(has_occurred);
        let patterns = match format.puzzle {
            Puzzle::Hints => self.squares.counts(),
            Puzzle::Detector => self.triples.counts(),
        };
        Coverage {
            fields: self.fields,
            max_fields_in_test: self.max_fields_in_test,
            bounds,
            digits,
            missing_digits,
            patterns,
            boundaries,
        }
    }
}

fn digit_bit(digit: u8) -> u16 {
    1 << digit
}

/// The set of the hints that the answer to `grid` shows.
fn hint_digits(grid: &Grid, format: &Description) -> u16 {
    let offsets = format.neighbours.offsets();
    let mut hints = grid.sum_around(offsets.iter().map(|&offset| (offset, 1)));

    // Unless a mine shows its hint, all bits of that hint are set, so that it equals no digit.
    // Every cell is written to, which lets the loop be vectorised.
    let mine_mask = if format.answer.mine.is_some() { u8::MAX } else { 0 };
    for (hint, &cell) in hints.iter_mut().zip(&grid.cells) {
        *hint |= if cell == Cell::Mine { mine_mask } else { 0 };
    }

    // Ten vectorised searches, which mostly end early, take the place of a step for each cell.
    let occurring = (0..=9).filter(|&digit| memchr::memchr(digit, &hints).is_some());
    occurring.map(digit_bit).sum()
}

/// The set of the digits that stand for the cells of a `detector` field.
fn cell_digits(grid: &Grid) -> u16 {
    let mut digits = 0;
    for (cell, digit) in DETECTOR_DIGITS {
        if grid.cells.contains(&cell) {
            digits |= digit_bit(digit);
        }
    }
    digits
}

fn possible_digits(format: &Description) -> Vec<u8> {
    if format.puzzle == Puzzle::Detector {
        return DETECTOR_DIGITS.iter().map(|&(_, digit)| digit).collect();
    }
    let mines_show_hints = format.answer.mine.is_none();
    let max_hint =
        if mines_show_hints { format.neighbours.offsets().len() } else { format.max_safe_hint() };
    (0..=max_hint as u8).collect()
}
