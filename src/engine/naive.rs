//! The problem statements as code.
//!
//! - Hints: a mine is shown as a mine, and any other cell as the number of mines around it.
//! - Detectors: a detector works unless another detector is next to it. A bomb is detected if a
//!   working detector is next to it. The answer counts the detected and the undetected bombs.
//!
//! This engine shares no counting with the packed one, which is tested against it. It is also the
//! baseline of the benchmarks, so a change to its speed changes every published speed-up.

use super::answer::Answer;
use super::tally::Tally;
use crate::model::batch::{Batch, Extent};
use crate::model::format::{BOMB, DETECTOR, Description, Puzzle};

/// Appends the answers to `batch`, one cell at a time.
pub(super) fn answer(batch: &Batch, answer: &mut Answer) {
    for piece in batch.pieces() {
        let text = piece.text();
        let grid = Grid::new(&text, piece.extent.size.cols, batch.format);
        match batch.format.puzzle {
            Puzzle::Hints => answer_hints(&grid, &piece.extent, answer),
            Puzzle::Detector => answer_detector(&grid, &piece.extent, answer),
        }
    }
}

fn answer_hints(grid: &Grid, extent: &Extent, answer: &mut Answer) {
    let pitch = grid.format.answer.pitch();
    answer.push_heading(extent);
    for row in extent.own_in_text() {
        let line = answer.text.room(grid.cols * pitch + 1);
        line.fill(b' ');
        for col in 0..grid.cols {
            line[col * pitch] = grid.hint(row, col);
        }
        // The line ends just after its last hint.
        answer.text.advance((grid.cols - 1) * pitch + 1);
        answer.text.push(b"\n");
    }
    answer.push_footer(extent);
}

fn answer_detector(grid: &Grid, extent: &Extent, answer: &mut Answer) {
    let mut tally = Tally::default();
    for row in extent.own_in_text() {
        for col in 0..grid.cols {
            if grid.cell(row, col) != BOMB {
                continue;
            }
            if grid.role(row, col) == CellRole::Detected {
                tally.detected += 1;
            } else {
                tally.undetected += 1;
            }
        }
    }
    answer.push_tally(extent, tally);
}

/// The part that a cell plays in the answer to a `detector` field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellRole {
    Empty,
    /// A detector with no other next to it.
    Working,
    /// A detector with another next to it.
    Failed,
    /// A bomb with a working detector next to it.
    Detected,
    /// A bomb with no working detector next to it.
    Undetected,
}

/// The role of each cell, row by row. `text` holds the canonical rows of a whole `detector` field.
pub(crate) fn cell_roles(text: &[u8], cols: usize, format: &Description) -> Vec<Vec<CellRole>> {
    let grid = Grid::new(text, cols, format);
    let roles_in_row = |row| (0..cols).map(|col| grid.role(row, col)).collect();
    (0..grid.rows.len()).map(roles_in_row).collect()
}

/// The canonical rows of a field or band.
struct Grid<'a> {
    format: &'a Description,
    rows: Vec<&'a [u8]>,
    cols: usize,
}

impl<'a> Grid<'a> {
    fn new(text: &'a [u8], cols: usize, format: &'a Description) -> Self {
        let rows = text.chunks_exact(format.stride(cols)).collect();
        Self { format, rows, cols }
    }

    fn cell(&self, row: usize, col: usize) -> u8 {
        self.rows[row][col * self.format.rows.pitch()]
    }

    /// Counts the neighbours of a cell that lie within the grid and satisfy `is_counted`.
    fn count_neighbours(
        &self,
        row: usize,
        col: usize,
        is_counted: impl Fn(usize, usize) -> bool,
    ) -> u8 {
        let mut count = 0;
        for &[down, right] in self.format.neighbours.offsets() {
            // Above the first row and left of the first column, these wrap to a huge index.
            let r = row.wrapping_add_signed(down);
            let c = col.wrapping_add_signed(right);
            if r < self.rows.len() && c < self.cols {
                // A branch on random cells would often mispredict, and so slow the baseline.
                count += u8::from(is_counted(r, c));
            }
        }
        count
    }

    /// The byte that the answer shows for a cell.
    fn hint(&self, row: usize, col: usize) -> u8 {
        let is_mine = |r, c| self.cell(r, c) == self.format.rows.mine;
        let answer = &self.format.answer;
        match answer.mine {
            Some(mine) if is_mine(row, col) => mine,
            _ => answer.hint(self.count_neighbours(row, col, is_mine)),
        }
    }

    fn is_working_detector(&self, row: usize, col: usize) -> bool {
        let is_detector = |r, c| self.cell(r, c) == DETECTOR;
        is_detector(row, col) && self.count_neighbours(row, col, is_detector) == 0
    }

    fn is_near_working_detector(&self, row: usize, col: usize) -> bool {
        self.count_neighbours(row, col, |r, c| self.is_working_detector(r, c)) > 0
    }

    fn role(&self, row: usize, col: usize) -> CellRole {
        match self.cell(row, col) {
            DETECTOR if self.is_working_detector(row, col) => CellRole::Working,
            DETECTOR => CellRole::Failed,
            BOMB if self.is_near_working_detector(row, col) => CellRole::Detected,
            BOMB => CellRole::Undetected,
            _ => CellRole::Empty,
        }
    }
}
