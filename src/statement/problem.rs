//! A problem with all its settings filled in: its format, limits and subtasks.

use std::time::Duration;

use super::lang::Lang;
use super::story::Story;
use crate::corpus::Shape;
use crate::model::bounds::Subtask;
use crate::model::named_files::NamedFiles;
use crate::model::words::Words;

/// All that a statement and a judge's configuration say about a problem.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// Plain text without control characters.
    pub title: String,
    pub lang: Lang,
    /// What the statement opens with, in place of the built-in paragraph.
    pub story: Option<Story>,
    pub words: Words,
    pub files: NamedFiles,
    pub shape: Shape,
    /// Maximum number of cells in all the fields of one input.
    pub max_cells: u64,
    pub time_limit: Duration,
    /// The memory limit, in bytes.
    pub memory_limit: u64,
    pub subtasks: Vec<Subtask>,
}

impl Problem {
    pub fn has_subtasks(&self) -> bool {
        !self.subtasks.is_empty()
    }

    pub fn has_dependencies(&self) -> bool {
        self.subtasks.iter().any(|subtask| !subtask.needs.is_empty())
    }

    pub fn total_points(&self) -> u64 {
        self.subtasks.iter().map(|subtask| u64::from(subtask.points)).sum()
    }

    /// The memory limit, rounded down.
    pub fn memory_in_mebibytes(&self) -> u64 {
        self.memory_limit >> 20
    }

    /// Returns the key and the value of each bound of `subtask` that is tighter than the problem's.
    pub fn tighter_bounds(&self, subtask: &Subtask) -> Vec<(&'static str, u64)> {
        let mut bounds = subtask.shape(self.shape).unwrap_or(self.shape).bounds();
        // A square has only one side, which is given as the bound on its rows.
        if self.shape.description().header.is_square {
            bounds.cols = None;
        }

        let problem_bounds: Vec<_> = self.shape.bounds().given().collect();
        bounds.given().filter(|bound| !problem_bounds.contains(bound)).collect()
    }
}
