//! Wrong solutions, each of which is one plain solver with one bug switched on.
//!
//! `catalogue` lists and describes them, `bug` has the switches, and `solution` is the solver.
//! `simulation` runs many solutions on one input, to find out which of them it catches.

mod bug;
mod catalogue;
mod lookup;
mod simulation;
mod solution;
#[cfg(test)]
mod tests;

use self::bug::Bug;
use crate::corpus::Shape;
use crate::jobs::check::{Compare, WhitespaceFault};
use crate::model::field::Size;
use crate::model::format::{Description, Format, Puzzle};

pub(super) use bug::ROW_COUNT_AS_CELL_SIZE;
pub(crate) use simulation::Simulation;
pub(crate) use solution::Solution;

/// An entry in the catalogue: a bug, its description, and what a test needs in order to show it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WrongSolution {
    /// The name in reports and manifests. It is unique among the solutions to one format.
    pub name: &'static str,
    bug: Bug,
    /// Completes the sentence "This solution ...".
    pub mistake: &'static str,
    /// Completes the sentence "To catch it, add ...".
    pub would_be_caught_by: &'static str,
    /// The smallest sizes of field that can show the bug. One must fit the problem's bounds.
    min_sizes: &'static [Size],
    /// The minimum number of fields in a file that can show the bug.
    pub min_fields: u64,
    /// The fault in the output, if only its whitespace is wrong. Some comparisons forgive these.
    whitespace_fault: Option<WhitespaceFault>,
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
    /// Every mistake that a solution to `format` could make.
    pub fn all(format: Format) -> Vec<Self> {
        catalogue::for_format(format.description())
    }

    /// Starts a run of this solution, for one input.
    pub fn solution(&self, shape: Shape) -> Solution {
        Solution::new(Some(self.bug), shape)
    }

    /// Whether its only mistake is to count all eight touching cells, in a format that has an
    /// unusual neighbourhood.
    pub fn counts_all_eight_neighbours(&self) -> bool {
        self.name == catalogue::USUAL_EIGHT_NEIGHBOURS
    }

    /// Why no test can catch this solution, if that can be told without searching for one.
    pub fn why_ruled_out(&self, shape: Shape, compare: Compare) -> Option<NotApplicable> {
        if self.bug.is_right_in(shape.description()) {
            Some(NotApplicable::Format)
        } else if self.min_fields > 1 && shape.is_single_case() {
            Some(NotApplicable::SingleCase)
        } else if !self.has_room_in(shape) {
            Some(NotApplicable::Limits)
        } else if self.is_forgiven(shape, compare) {
            Some(NotApplicable::Forgiven)
        } else {
            None
        }
    }

    /// Whether `shape` allows an input that is large enough to show the bug.
    fn has_room_in(&self, shape: Shape) -> bool {
        self.min_sizes.iter().any(|size| size.fits(shape.max_size))
            && self.bug.can_overflow_within(shape.max_size)
            && shape.allows_fields(self.min_fields as usize)
    }

    fn is_forgiven(&self, shape: Shape, compare: Compare) -> bool {
        let Some(fault) = self.whitespace_fault else {
            return false;
        };
        if has_one_line_of_output(shape) {
            compare.forgives_at_end(fault)
        } else {
            compare.forgives(fault)
        }
    }

    /// Whether the bug shows only at a bound of `problem` that the fields of `subtask` cannot
    /// reach.
    pub fn needs_larger_fields_than(&self, subtask: Shape, problem: Shape) -> bool {
        match self.bug {
            Bug::NoRoomForWidest => subtask.max_size.cols < problem.max_size.cols,
            Bug::NoRoomForTallest => subtask.max_size.rows < problem.max_size.rows,
            Bug::NoRoomForLargest => subtask.max_size != problem.max_size,
            _ => false,
        }
    }

    /// Whether this solution loses the last cell of a field of this size. If so, a mine in that
    /// cell catches it, whatever the other cells are.
    pub(super) fn loses_last_cell(&self, size: Size, max_size: Size) -> bool {
        match self.bug {
            Bug::NoRoomForWidest => size.cols == max_size.cols,
            Bug::NoRoomForTallest => size.rows == max_size.rows,
            Bug::NoRoomForLargest => size == max_size,
            _ => false,
        }
    }

    /// Whether field `number`, which follows one of size `previous`, is of a rare kind that the bug
    /// needs. An audit that runs only a sample of the fields includes such fields.
    pub fn waits_for(
        &self,
        number: u64,
        size: Size,
        previous: Option<Size>,
        max_size: Size,
    ) -> bool {
        match self.bug {
            Bug::CachesBySize => previous == Some(size),
            Bug::LeftoverFarEdge => {
                previous.is_some_and(|previous| steps_back_from_limit(previous, size, max_size))
            }
            Bug::NoRoomForNul(width) => size.cols == width && size.rows > 1,
            Bug::RowCountAsCell => {
                size.rows == ROW_COUNT_AS_CELL_SIZE.rows && size.cols >= ROW_COUNT_AS_CELL_SIZE.cols
            }
            Bug::LoneMine => size.cells() == 1,
            _ => self.loses_last_cell(size, max_size) || number == self.min_fields,
        }
    }
}

/// Whether the answer to every input of `shape` is a single line.
fn has_one_line_of_output(shape: Shape) -> bool {
    let format = shape.description();
    let has_one_line_for_each_field = format.puzzle == Puzzle::Detector || shape.max_size.rows == 1;
    shape.is_single_case() && format.answer.label.is_empty() && has_one_line_for_each_field
}

/// Whether one side is at its limit in `previous`, and one cell shorter in `size`.
fn steps_back_from_limit(previous: Size, size: Size, max_size: Size) -> bool {
    let in_rows = previous.rows == max_size.rows && size.rows + 1 == max_size.rows;
    let in_cols = previous.cols == max_size.cols && size.cols + 1 == max_size.cols;
    in_rows || in_cols
}
