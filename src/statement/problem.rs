//! A problem as its setter means it: its shape, limits and subtasks.

use std::time::Duration;

use super::lang::Lang;
use crate::corpus::Shape;
use crate::model::bounds::Subtask;
use crate::model::error::{Advice, Error, Setting};

impl Subtask {
    /// The shape of its inputs, in a problem of this shape.
    pub(crate) fn shape(self, problem: Shape) -> Result<Shape, Error> {
        let refusal =
            |why: &str| Error::bad_setting(Setting::Subtask, format_args!("{self}: {why}"));
        if !problem.bounds().contain(self.bounds) {
            return Err(refusal("a bound is past that of the whole problem")
                .with_advice(Advice::RaiseLimits));
        }
        problem.with(self.bounds).map_err(|error| refusal(error.message()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// It holds no control characters.
    pub title: String,
    pub lang: Lang,
    /// The setter's own opening paragraph, in Markdown.
    pub story: Option<String>,
    pub shape: Shape,
    /// In all the fields of one input.
    pub max_cells: u64,
    pub time_limit: Duration,
    pub memory: u64,
    pub subtasks: Vec<Subtask>,
}

impl Problem {
    pub fn total_points(&self) -> u64 {
        self.subtasks.iter().map(|subtask| u64::from(subtask.points)).sum()
    }

    /// The bounds of a subtask that are tighter than those of the problem.
    pub fn tighter_bounds(&self, subtask: &Subtask) -> Vec<(&'static str, u64)> {
        let own = subtask.shape(self.shape).unwrap_or(self.shape).bounds().given();
        let is_implied = |key| key == "cols" && self.shape.description().header.is_square();
        own.filter(|bound| {
            !self.shape.bounds().given().any(|other| other == *bound) && !is_implied(bound.0)
        })
        .collect()
    }
}
