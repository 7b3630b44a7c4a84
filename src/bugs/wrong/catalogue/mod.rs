//! Every wrong solution: its name, its bug, its description, and what a test needs to show it.
//!
//! To add one, add a variant to `Bug` and a branch for it in the solver. Then copy an entry in
//! one of this folder's tables. [`WrongSolution`] explains the fields, and `entry::DEFAULTS` gives
//! the values of those that an entry leaves out. Reports list the entries in the tables' order.

mod detector;
mod entry;
mod every_format;
mod format_specific;
mod hints;
mod unusual_offsets;

use super::WrongSolution;
use crate::model::format::{Description, Puzzle};

pub(super) use format_specific::USUAL_EIGHT_NEIGHBOURS;

/// The mistakes that a solution to `format` could make.
pub(super) fn for_format(format: &Description) -> Vec<WrongSolution> {
    let for_puzzle = match format.puzzle {
        Puzzle::Hints => hints::SOLUTIONS,
        Puzzle::Detector => detector::SOLUTIONS,
    };
    let mut solutions = [every_format::SOLUTIONS, for_puzzle, format_specific::SOLUTIONS].concat();
    solutions.retain(|wrong| (wrong.applies_to)(format));
    solutions.extend(unusual_offsets::solutions(format.neighbours));
    solutions
}
