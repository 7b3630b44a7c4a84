//! The sample of a statement, and the facts that its explanation quotes.

use std::cmp::Reverse;

use serde::Serialize;

use crate::bugs::grid::{Cell, Grid, at, input_text};
use crate::bugs::wrong::Solution;
use crate::corpus::Shape;
use crate::engine::{CellRole, cell_roles};
use crate::model::format::{Format, Puzzle};

/// One sample. The first of a statement is the template variable `sample`.
#[derive(Serialize)]
pub(crate) struct SampleFacts {
    pub input: String,
    pub output: String,
    /// The number of fields. Only the first is explained.
    fields: usize,
    /// This is set only for the puzzle of hints.
    cell: Option<ExplainedCell>,
    /// This is set only for the bomb detector puzzle.
    counts: Option<DetectorCounts>,
}

/// The cell whose hint is explained.
#[derive(Serialize)]
struct ExplainedCell {
    /// Rows and columns count from 1.
    row: usize,
    col: usize,
    /// The number of mines among its neighbours.
    mines: usize,
    /// A mine is explained only if the field has no safe cell.
    is_mine: bool,
}

/// The numbers of detectors that work and fail, and of bombs that are and are not detected.
#[derive(Serialize)]
struct DetectorCounts {
    working: usize,
    failed: usize,
    detected: usize,
    undetected: usize,
}

impl SampleFacts {
    pub(super) fn of(shape: Shape, fields: &[Grid]) -> Self {
        let input = input_text(shape.format, fields);
        let output = Solution::right(shape).output(fields);
        let mut sample = Self {
            input: String::from_utf8_lossy(&input).into_owned(),
            output: String::from_utf8_lossy(&output).into_owned(),
            fields: fields.len(),
            cell: None,
            counts: None,
        };

        if let Some(first) = fields.first() {
            match shape.description().puzzle {
                Puzzle::Hints => sample.cell = Some(ExplainedCell::of(shape, first)),
                Puzzle::Detector => sample.counts = Some(DetectorCounts::of(shape, first)),
            }
        }
        sample
    }
}

impl ExplainedCell {
    /// Chooses the first of the safe cells with the greatest hint, or else the top left corner.
    fn of(shape: Shape, grid: &Grid) -> Self {
        let neighbours = &shape.description().neighbours;
        let safe_cells = grid.positions().filter(|&cell| grid[cell] != Cell::Mine);
        let best = safe_cells.min_by_key(|&cell| Reverse(grid.mines_around(cell, neighbours)));
        let cell = best.unwrap_or(at(0, 0));
        Self {
            row: cell.row + 1,
            col: cell.col + 1,
            mines: grid.mines_around(cell, neighbours),
            is_mine: grid[cell] == Cell::Mine,
        }
    }
}

impl DetectorCounts {
    fn of(shape: Shape, grid: &Grid) -> Self {
        // The rows are the end of the text. Each cell is a digit and then a space or a line feed.
        let text = input_text(Format::Detector, std::slice::from_ref(grid));
        let rows = &text[text.len() - 2 * grid.cells.len()..];

        let roles = cell_roles(rows, grid.cols, shape.description()).concat();
        let count = |wanted: CellRole| roles.iter().filter(|&&role| role == wanted).count();
        Self {
            working: count(CellRole::Working),
            failed: count(CellRole::Failed),
            detected: count(CellRole::Detected),
            undetected: count(CellRole::Undetected),
        }
    }
}
