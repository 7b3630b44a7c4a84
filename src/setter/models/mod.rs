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
use crate::check::Compare;
use crate::field::Size;
use crate::format::Format;

pub(super) use solution::Solution;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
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

/// Why no test can catch a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OutOfReach {
    #[error("it needs several fields in a file")]
    SingleCase,
    #[error("it needs a larger field")]
    Limits,
    #[error("the comparison forgives it")]
    Forgiven,
}

impl Model {
    pub fn all(format: Format) -> Vec<Self> {
        catalogue::of(format)
    }

    /// Those that some test could catch.
    pub fn within_reach(shape: Shape, compare: Compare) -> Vec<Self> {
        Self::all(shape.format)
            .into_iter()
            .filter(|model| model.out_of_reach(shape, compare).is_none())
            .collect()
    }

    pub fn out_of_reach(&self, shape: Shape, compare: Compare) -> Option<OutOfReach> {
        if self.needs_fields && shape.single_case {
            Some(OutOfReach::SingleCase)
        } else if !self.needs.iter().any(|size| size.fits(shape.limit))
            || !self.bug.can_count_in(shape.limit)
        {
            Some(OutOfReach::Limits)
        } else {
            self.forgiven_by.filter(|&by| by <= compare).map(|_| OutOfReach::Forgiven)
        }
    }

    pub(super) fn solution(&self, shape: Shape) -> Solution {
        Solution::new(Some(self.bug), shape)
    }
}

/// Runs models through one input beside the plain solver, a few fields at a time.
pub(super) struct Contest {
    right: Solution,
    /// `None` once caught.
    entrants: Vec<Option<Solution>>,
}

impl Contest {
    pub fn new(models: &[Model], shape: Shape) -> Self {
        Self {
            right: Solution::new(None, shape),
            entrants: models.iter().map(|model| Some(model.solution(shape))).collect(),
        }
    }

    /// Which of `models` the input that holds `fields` catches.
    pub fn catches(models: &[Model], shape: Shape, fields: &[Grid]) -> Vec<bool> {
        let mut contest = Self::new(models, shape);
        contest.feed(fields, None);
        contest.finish()
    }

    /// With a `pool`, the models run in parallel.
    pub fn feed(&mut self, fields: &[Grid], pool: Option<&rayon::ThreadPool>) {
        if self.entrants.iter().all(Option::is_none) {
            return;
        }
        let answers: Vec<Vec<u8>> = fields.iter().map(|grid| self.right.answer(grid)).collect();
        let run = |entrant: &mut Option<Solution>| {
            entrant.take_if(|solution| {
                fields.iter().zip(&answers).any(|(grid, right)| solution.answer(grid) != *right)
            });
        };
        match pool {
            Some(pool) => pool.install(|| self.entrants.par_iter_mut().for_each(run)),
            None => self.entrants.iter_mut().for_each(run),
        }
    }

    /// Whether each model was caught.
    pub fn finish(self) -> Vec<bool> {
        self.entrants
            .iter()
            .map(|entrant| entrant.as_ref().is_none_or(|solution| !solution.ending().is_empty()))
            .collect()
    }
}
