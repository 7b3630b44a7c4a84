//! Wrong solutions, each a small variation on one plain solver.

mod bug;
mod catalogue;
mod solution;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::bug::Bug;
use super::grid::Grid;
use super::shape::Shape;
use crate::jobs::check::{Compare, Whitespace};
use crate::model::field::Size;
use crate::model::format::{Description, FormatSpec, Puzzle};

pub(crate) use solution::Solution;

#[derive(Clone, Copy, Debug)]
pub(crate) struct WrongSolution {
    pub name: &'static str,
    /// What it does wrong.
    pub mistake: &'static str,
    /// What test would catch it.
    pub catch: &'static str,
    bug: Bug,
    /// The smallest fields that can show the bug. At least one must fit the problem's bounds.
    needs: &'static [Size],
    /// The fewest fields in a file that can show it.
    pub needs_fields: u64,
    /// The fault, where only its whitespace is wrong.
    whitespace: Option<Whitespace>,
    /// Whether a solution to a format could make the mistake at all.
    applies_to: fn(&Description) -> bool,
}

/// Why no test can catch a wrong solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NotApplicable {
    #[error("it needs several fields in a file")]
    SingleCase,
    #[error("it needs a larger input")]
    Limits,
    #[error("the comparison forgives it")]
    Forgiven,
    #[error("the format makes it right")]
    Format,
}

impl WrongSolution {
    pub fn all(format: FormatSpec) -> Vec<Self> {
        catalogue::of(format.description())
    }

    /// Why no test can catch it, where that can be told without looking for one.
    pub(super) fn is_ruled_out(&self, shape: Shape, compare: Compare) -> Option<NotApplicable> {
        let format = shape.description();
        let is_one_line = shape.is_single_case()
            && format.answer.label.is_empty()
            && (format.puzzle == Puzzle::Detector || shape.limit.rows == 1);
        let is_forgiven = |fault| {
            if is_one_line { compare.forgives_at_end(fault) } else { compare.forgives(fault) }
        };
        if self.bug.is_right_in(format) {
            Some(NotApplicable::Format)
        } else if self.needs_fields > 1 && shape.is_single_case() {
            Some(NotApplicable::SingleCase)
        } else if !self.needs.iter().any(|size| size.fits(shape.limit))
            || !self.bug.can_count_in(shape.limit)
            || !shape.allows_fields(self.needs_fields as usize)
        {
            Some(NotApplicable::Limits)
        } else {
            self.whitespace.is_some_and(is_forgiven).then_some(NotApplicable::Forgiven)
        }
    }

    /// Whether the bug shows only at a bound of `problem` that the fields of `subtask` cannot
    /// reach.
    pub(super) fn hides_beyond(&self, subtask: Shape, problem: Shape) -> bool {
        match self.bug {
            Bug::NoRoomForWidest => subtask.limit.cols < problem.limit.cols,
            Bug::NoRoomForTallest => subtask.limit.rows < problem.limit.rows,
            Bug::NoRoomForLargest => subtask.limit != problem.limit,
            _ => false,
        }
    }

    pub(crate) fn solution(&self, shape: Shape) -> Solution {
        Solution::new(Some(self.bug), shape)
    }
}

/// Runs solutions through one input beside the plain solver, a few fields at a time.
pub(crate) struct Simulation {
    right: Solution,
    /// `None` once caught.
    uncaught: Vec<Option<Solution>>,
}

impl Simulation {
    pub fn new(solutions: &[WrongSolution], shape: Shape) -> Self {
        Self {
            right: Solution::new(None, shape),
            uncaught: solutions.iter().map(|wrong| Some(wrong.solution(shape))).collect(),
        }
    }

    /// Which of `solutions` the input that holds `fields` catches.
    pub fn catches(solutions: &[WrongSolution], shape: Shape, fields: &[Grid]) -> Vec<bool> {
        let mut simulation = Self::new(solutions, shape);
        simulation.feed(fields, None);
        simulation.finish()
    }

    /// With a `pool`, the solutions run in parallel.
    pub fn feed(&mut self, fields: &[Grid], pool: Option<&rayon::ThreadPool>) {
        if self.uncaught.iter().all(Option::is_none) {
            return;
        }
        let answers: Vec<Vec<u8>> = fields.iter().map(|grid| self.right.answer(grid)).collect();
        let run = |candidate: &mut Option<Solution>| {
            candidate.take_if(|solution| {
                fields.iter().zip(&answers).any(|(grid, right)| solution.answer(grid) != *right)
            });
        };
        match pool {
            Some(pool) => pool.install(|| self.uncaught.par_iter_mut().for_each(run)),
            None => self.uncaught.iter_mut().for_each(run),
        }
    }

    /// Whether each wrong solution was caught.
    pub fn finish(self) -> Vec<bool> {
        self.uncaught
            .iter()
            .map(|candidate| {
                candidate.as_ref().is_none_or(|solution| !solution.ending().is_empty())
            })
            .collect()
    }
}
