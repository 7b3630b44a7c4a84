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
use crate::field::Size;
use crate::format::Format;
use crate::jobs::check::Compare;

pub(crate) use solution::Solution;

#[derive(Clone, Copy, Debug)]
pub(crate) struct WrongSolution {
    pub name: &'static str,
    /// What it does wrong.
    pub mistake: &'static str,
    /// What test would catch it.
    pub catch: &'static str,
    bug: Bug,
    /// It can be caught if any of these fits the limit.
    needs: &'static [Size],
    needs_fields: bool,
    /// Where only its whitespace is wrong.
    forgiven_by: Option<Compare>,
}

/// Why no test can catch a wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NotApplicable {
    #[error("it needs several fields in a file")]
    SingleCase,
    #[error("it needs a larger field")]
    Limits,
    #[error("the comparison forgives it")]
    Forgiven,
}

impl WrongSolution {
    pub fn all(format: Format) -> Vec<Self> {
        catalogue::of(format)
    }

    /// Those that some test could catch.
    pub fn applicable(shape: Shape, compare: Compare) -> Vec<Self> {
        Self::all(shape.format)
            .into_iter()
            .filter(|wrong| wrong.why_not_applicable(shape, compare).is_none())
            .collect()
    }

    pub fn why_not_applicable(&self, shape: Shape, compare: Compare) -> Option<NotApplicable> {
        if self.needs_fields && shape.single_case {
            Some(NotApplicable::SingleCase)
        } else if !self.needs.iter().any(|size| size.fits(shape.limit))
            || !self.bug.can_count_in(shape.limit)
        {
            Some(NotApplicable::Limits)
        } else {
            self.forgiven_by.filter(|&by| by <= compare).map(|_| NotApplicable::Forgiven)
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

    /// Whether each wrong was caught.
    pub fn finish(self) -> Vec<bool> {
        self.uncaught
            .iter()
            .map(|candidate| {
                candidate.as_ref().is_none_or(|solution| !solution.ending().is_empty())
            })
            .collect()
    }
}
