//! Runs wrong solutions beside the right one, to find out which of them an input catches.

use rayon::ThreadPool;
use rayon::iter::{IntoParallelRefMutIterator, ParallelIterator};

use super::WrongSolution;
use super::solution::Solution;
use crate::bugs::grid::Grid;
use crate::corpus::Shape;

/// A run of several wrong solutions on one input, which is fed to them a few fields at a time.
pub(crate) struct Simulation {
    right: Solution,
    /// The state of each wrong solution, or `None` once it has printed a wrong answer.
    uncaught: Vec<Option<Solution>>,
}

impl Simulation {
    pub fn new(solutions: &[WrongSolution], shape: Shape) -> Self {
        Self {
            right: Solution::right(shape),
            uncaught: solutions.iter().map(|wrong| Some(wrong.solution(shape))).collect(),
        }
    }

    /// Whether the input that holds `fields` catches each of `solutions`.
    pub(in crate::bugs) fn catches(
        solutions: &[WrongSolution],
        shape: Shape,
        fields: &[Grid],
    ) -> Vec<bool> {
        let numbered_fields: Vec<(u64, &Grid)> = (1..).zip(fields).collect();
        let mut simulation = Self::new(solutions, shape);
        simulation.feed(&numbered_fields, None);
        simulation.finish()
    }

    /// Runs the solutions on more fields, in parallel if there is a `pool`. Each field comes with
    /// its number in the input, counted from 1. Numbers may be skipped.
    pub fn feed(&mut self, fields: &[(u64, &Grid)], pool: Option<&ThreadPool>) {
        if fields.is_empty() || self.uncaught.iter().all(Option::is_none) {
            return;
        }
        let right_answers: Vec<Vec<u8>> =
            fields.iter().map(|&(number, grid)| self.right.answer_field(number, grid)).collect();

        let run = |slot: &mut Option<Solution>| drop_if_wrong(slot, fields, &right_answers);
        match pool {
            Some(pool) => pool.install(|| self.uncaught.par_iter_mut().for_each(run)),
            None => self.uncaught.iter_mut().for_each(run),
        }
    }

    /// Whether the solution at `index` has printed the right answers so far.
    pub fn is_uncaught(&self, index: usize) -> bool {
        self.uncaught[index].is_some()
    }

    /// Ends the input, and returns whether each wrong solution was caught.
    pub fn finish(self) -> Vec<bool> {
        let is_caught = |slot: &Option<Solution>| match slot {
            // The right solution prints nothing after the last field.
            Some(solution) => !solution.ending().is_empty(),
            None => true,
        };
        self.uncaught.iter().map(is_caught).collect()
    }
}

/// Runs the solution in `slot` on `fields`, and empties the slot at its first wrong answer.
fn drop_if_wrong(slot: &mut Option<Solution>, fields: &[(u64, &Grid)], right_answers: &[Vec<u8>]) {
    let Some(solution) = slot else {
        return;
    };
    for (&(number, grid), right_answer) in fields.iter().zip(right_answers) {
        if solution.answer_field(number, grid) != *right_answer {
            *slot = None;
            return;
        }
    }
}
