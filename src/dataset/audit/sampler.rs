//! Chooses the fields of a large test that the wrong solutions are run on.
//!
//! A field is taken if it is among the first, if it is the first to show some trait, or if it is of
//! a rare kind that a wrong solution waits for. The size of the sample is bounded, however long
//! the test is.

use std::collections::HashSet;

use super::extremes::FieldTraits;
use crate::bugs::wrong::{Simulation, WrongSolution};
use crate::model::field::Size;

/// The sample starts with this many fields, or with fewer once they hold `MAX_FIRST_CELLS`.
const MAX_FIRST_FIELDS: u64 = 32;
const MAX_FIRST_CELLS: u64 = 1 << 20;

/// Every length of a side up to this one is a trait of its own.
const MAX_EXACT_SIDE: u64 = 128;

/// Maximum number of fields that are taken because one wrong solution waits for them.
const MAX_AWAITED_FIELDS: u64 = 64;
/// The approximate maximum number of cells in those fields.
const MAX_AWAITED_CELLS: u64 = 16 << 20;

/// A trait that a field can be the first in its test to show.
#[derive(PartialEq, Eq, Hash)]
enum Novelty {
    /// The [`side_class`] of its number of rows.
    Rows(u64),
    /// The [`side_class`] of its number of columns.
    Cols(u64),
    /// A combination of these properties.
    Kind { is_empty: bool, is_full: bool, has_one_row: bool, has_one_col: bool, has_nonzero: bool },
}

/// The state of the choice within one test.
pub(super) struct Sampler<'a> {
    solutions: &'a [WrongSolution],
    max_size: Size,
    /// The number of cells in all the fields so far, taken or not.
    cells: u64,
    /// Bit `n` is set if the digit `n` has occurred.
    digits: u16,
    seen: HashSet<Novelty>,
    previous_size: Option<Size>,
    /// For each solution, how many of the fields that it waits for have been taken.
    awaited_fields: Vec<u64>,
}

impl<'a> Sampler<'a> {
    pub fn new(solutions: &'a [WrongSolution], max_size: Size) -> Self {
        Self {
            solutions,
            max_size,
            cells: 0,
            digits: 0,
            seen: HashSet::new(),
            previous_size: None,
            awaited_fields: vec![0; solutions.len()],
        }
    }

    /// The indices of the solutions that may still wait for a field. A caller finds them once for
    /// each batch, so that each field is tested against only those few.
    pub fn waiting_solutions(&self, simulation: &Simulation) -> Vec<usize> {
        let is_waiting = |&index: &usize| {
            simulation.is_uncaught(index) && self.awaited_fields[index] < MAX_AWAITED_FIELDS
        };
        (0..self.solutions.len()).filter(is_waiting).collect()
    }

    /// Records the next field, which has this number, and returns whether to take it.
    pub fn consider(&mut self, number: u64, field: FieldTraits, waiting: &[usize]) -> bool {
        let is_early = number == 1 || (number <= MAX_FIRST_FIELDS && self.cells < MAX_FIRST_CELLS);
        let is_novel = self.record_traits(field);
        let is_awaited = self.record_if_awaited(number, field.size, waiting);

        self.cells += field.size.cells();
        self.previous_size = Some(field.size);
        is_early || is_novel || is_awaited
    }

    /// Returns whether `field` shows a digit or a trait that no earlier field did.
    fn record_traits(&mut self, field: FieldTraits) -> bool {
        let has_new_digit = field.digits & !self.digits != 0;
        self.digits |= field.digits;

        let has_new_rows = self.seen.insert(Novelty::Rows(side_class(field.size.rows)));
        let has_new_cols = self.seen.insert(Novelty::Cols(side_class(field.size.cols as u64)));
        let is_new_kind = self.seen.insert(Novelty::Kind {
            is_empty: field.is_empty,
            is_full: field.is_full,
            has_one_row: field.size.rows == 1,
            has_one_col: field.size.cols == 1,
            has_nonzero: field.has_nonzero_digit(),
        });
        has_new_digit || has_new_rows || has_new_cols || is_new_kind
    }

    /// Counts the field for each of the `waiting` solutions that waits for it and has room for it.
    /// Returns whether there is any such solution.
    fn record_if_awaited(&mut self, number: u64, size: Size, waiting: &[usize]) -> bool {
        let mut is_awaited = false;
        for &index in waiting {
            let taken = &mut self.awaited_fields[index];
            if self.solutions[index].waits_for(number, size, self.previous_size, self.max_size)
                && *taken < MAX_AWAITED_FIELDS
                && *taken * size.cells() < MAX_AWAITED_CELLS
            {
                *taken += 1;
                is_awaited = true;
            }
        }
        is_awaited
    }
}

/// A short side is a class of its own. Longer sides share a class for each power of two.
fn side_class(side: u64) -> u64 {
    if side <= MAX_EXACT_SIDE { side } else { side.next_power_of_two() }
}
