//! Wrong solutions, each a small variation on one plain solver.

mod bug;
mod catalogue;
mod solution;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::bug::Bug;
use super::grid::Grid;
use crate::corpus::Shape;
use crate::jobs::check::{Compare, Whitespace};
use crate::model::field::Size;
use crate::model::format::{Description, Format, Puzzle};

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
    /// Whether its only mistake is to count the usual eight neighbours.
    pub fn follows_usual_rule(&self) -> bool {
        self.name == catalogue::USUAL_RULE
    }

    pub fn all(format: Format) -> Vec<Self> {
        catalogue::of(format.description())
    }

    /// Why no test can catch it, where that can be told without looking for one.
    pub(crate) fn is_ruled_out(&self, shape: Shape, compare: Compare) -> Option<NotApplicable> {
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
    pub(crate) fn hides_beyond(&self, subtask: Shape, problem: Shape) -> bool {
        match self.bug {
            Bug::NoRoomForWidest => subtask.limit.cols < problem.limit.cols,
            Bug::NoRoomForTallest => subtask.limit.rows < problem.limit.rows,
            Bug::NoRoomForLargest => subtask.limit != problem.limit,
            _ => false,
        }
    }

    /// Whether a field of this size shows the bug, if all that is known is a mine in its last cell.
    pub(crate) fn loses_last_cell(&self, size: Size, limit: Size) -> bool {
        match self.bug {
            Bug::NoRoomForWidest => size.cols == limit.cols,
            Bug::NoRoomForTallest => size.rows == limit.rows,
            Bug::NoRoomForLargest => size == limit,
            _ => false,
        }
    }

    /// Whether a field is of the rare kind that the bug waits for. A sample includes such fields.
    pub(crate) fn waits_for(
        &self,
        number: u64,
        size: Size,
        previous: Option<Size>,
        limit: Size,
    ) -> bool {
        let is_just_inside = |side: u64, most: u64| side + 1 == most;
        match self.bug {
            Bug::CachesBySize => previous == Some(size),
            Bug::LeftoverFarEdge => previous.is_some_and(|previous| {
                (previous.rows == limit.rows && is_just_inside(size.rows, limit.rows))
                    || (previous.cols == limit.cols
                        && is_just_inside(size.cols as u64, limit.cols as u64))
            }),
            Bug::NoRoomForNul(width) => size.cols == width && size.rows > 1,
            Bug::RowCountAsCell => size.rows == 42 && size.cols >= 78,
            Bug::LoneMine => size.cells() == 1,
            _ => self.loses_last_cell(size, limit) || number == self.needs_fields,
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
        simulation.feed(&(1..).zip(fields).collect::<Vec<_>>(), None);
        simulation.finish()
    }

    /// Each field comes with its number, and numbers may be skipped. With a `pool`, the solutions run in parallel.
    pub fn feed(&mut self, fields: &[(u64, &Grid)], pool: Option<&rayon::ThreadPool>) {
        if fields.is_empty() || self.uncaught.iter().all(Option::is_none) {
            return;
        }
        let answer = |solution: &mut Solution, &(number, grid): &(u64, &Grid)| {
            solution.skip_to(number);
            solution.answer(grid)
        };
        let answers: Vec<Vec<u8>> =
            fields.iter().map(|field| answer(&mut self.right, field)).collect();
        let run = |candidate: &mut Option<Solution>| {
            candidate.take_if(|solution| {
                fields.iter().zip(&answers).any(|(field, right)| answer(solution, field) != *right)
            });
        };
        match pool {
            Some(pool) => pool.install(|| self.uncaught.par_iter_mut().for_each(run)),
            None => self.uncaught.iter_mut().for_each(run),
        }
    }

    /// Whether the solution at `index` has printed the right answers so far.
    pub fn is_uncaught(&self, index: usize) -> bool {
        self.uncaught[index].is_some()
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
