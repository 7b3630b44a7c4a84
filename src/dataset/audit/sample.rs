//! Choosing the fields of a large test that wrong solutions are run on.

use std::collections::HashSet;

use super::coverage::Traits;
use crate::bugs::wrong::{Simulation, WrongSolution};
use crate::model::field::Size;

/// The sample starts with this many fields, or with fewer if they hold this many cells.
const FIRST_FIELDS: u64 = 32;
const FIRST_CELLS: u64 = 1 << 20;
/// Each side up to this one is new by itself. A longer one is new only if it has more binary digits.
const EXACT_SIDES: u64 = 128;
/// The most fields, and about the most cells, that are taken because one wrong solution waits for them.
const AWAITED_FIELDS: u64 = 64;
const AWAITED_CELLS: u64 = 16 << 20;

/// What a field can be the first in its test to show.
#[derive(PartialEq, Eq, Hash)]
enum Novelty {
    Rows(u64),
    Cols(u64),
    /// The field is empty or full, or has one row or one column and a hint above 0, in some combination.
    Kind([bool; 5]),
}

/// The state of the choice in one test. What it chooses is bounded, however long the test is.
pub(super) struct Sampler<'a> {
    solutions: &'a [WrongSolution],
    limit: Size,
    cells: u64,
    digits: u16,
    seen: HashSet<Novelty>,
    previous: Option<Size>,
    /// For each solution, how many of the fields that it waits for have been taken.
    awaited: Vec<u64>,
}

impl<'a> Sampler<'a> {
    pub fn new(solutions: &'a [WrongSolution], limit: Size) -> Self {
        let awaited = vec![0; solutions.len()];
        Self {
            solutions,
            limit,
            cells: 0,
            digits: 0,
            seen: HashSet::new(),
            previous: None,
            awaited,
        }
    }

    /// The indices of the solutions that may still wait for a field.
    pub fn waiting(&self, simulation: &Simulation) -> Vec<usize> {
        (0..self.solutions.len())
            .filter(|&index| simulation.is_uncaught(index) && self.awaited[index] < AWAITED_FIELDS)
            .collect()
    }

    /// Whether to take the next field, which has this number.
    pub fn takes(&mut self, number: u64, traits: Traits, waiting: &[usize]) -> bool {
        let Traits { size, digits, is_empty, is_full } = traits;
        let previous = self.previous.replace(size);
        let mut is_taken = number == 1 || (number <= FIRST_FIELDS && self.cells < FIRST_CELLS);
        self.cells += size.cells();
        is_taken |= digits & !self.digits != 0;
        self.digits |= digits;
        let class = |side: u64| if side <= EXACT_SIDES { side } else { side.next_power_of_two() };
        let kind = Novelty::Kind([is_empty, is_full, size.rows == 1, size.cols == 1, digits > 1]);
        for novelty in
            [Novelty::Rows(class(size.rows)), Novelty::Cols(class(size.cols as u64)), kind]
        {
            is_taken |= self.seen.insert(novelty);
        }
        for &index in waiting {
            let taken = &mut self.awaited[index];
            if self.solutions[index].waits_for(number, size, previous, self.limit)
                && *taken < AWAITED_FIELDS
                && *taken * size.cells() < AWAITED_CELLS
            {
                (*taken, is_taken) = (*taken + 1, true);
            }
        }
        is_taken
    }
}
