//! The right way and the wrong ways to find the neighbours of a cell.

use crate::bugs::grid::{AROUND, Cell, Grid, MAX_REACH, Position, at};
use crate::model::format::{Neighbourhood, Offset};

/// The step that stays on the same cell. A format may count a cell among its own neighbours.
pub(super) const NO_STEP: Offset = [0, 0];

const TWO_CELLS_AWAY: [Offset; 4] = [[-2, 0], [0, -2], [0, 2], [2, 0]];

/// How a solution finds the neighbours of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lookup {
    Correct,

    // These take the wrong steps, but each step leads where it should.
    Misses(Offset),
    NoDiagonals,
    /// Takes the steps to all eight touching cells, whatever the format says.
    AllEight,
    Mirrored,
    Twice(Offset),
    /// Misses the cells that come later in reading order.
    OnlyEarlier,
    AlsoTwoAway,

    // These take the right steps, but a step off the field lands on some other cell.
    FlatIndex,
    NegativeIndex,
    Clamped,

    // These take the right steps, but fail to see some of the cells that they lead to.
    NotFirstRow,
    NotLastRow,
    NotFirstColumn,
    NotLastColumn,
    NotLastCell,
    RowsAgainstWidth,
    ColumnsAgainstHeight,
    /// Packs each row into words of this many bits, and cannot see from one word into the next.
    WithinWords(usize),
}

impl Lookup {
    /// The steps that this lookup takes from a cell, in a format with these `neighbours`.
    pub fn steps(self, neighbours: Neighbourhood) -> Vec<Offset> {
        let mut steps = neighbours.offsets().to_vec();
        match self {
            Self::Misses(missed) => steps.retain(|&step| step != missed),
            Self::NoDiagonals => steps.retain(|&[down, right]| down == 0 || right == 0),
            Self::AllEight => steps = AROUND.to_vec(),
            Self::Mirrored => {
                for step in &mut steps {
                    let [down, right] = *step;
                    *step = [-down, -right];
                }
            }
            Self::Twice(step) => steps.push(step),
            Self::OnlyEarlier => steps.retain(|&step| step <= NO_STEP),
            Self::AlsoTwoAway => steps.extend(TWO_CELLS_AWAY),
            _ => {}
        }
        steps
    }

    /// Whether every step leads where it should, so that only the choice of steps can be wrong.
    pub fn follows_steps_correctly(self) -> bool {
        matches!(
            self,
            Self::Correct
                | Self::Misses(_)
                | Self::NoDiagonals
                | Self::AllEight
                | Self::Mirrored
                | Self::Twice(_)
                | Self::OnlyEarlier
                | Self::AlsoTwoAway
        )
    }

    /// The cells that this lookup finds by taking `steps` from one cell.
    pub fn around(
        self,
        steps: &[Offset],
        grid: &Grid,
        from: Position,
    ) -> impl Iterator<Item = Position> {
        steps.iter().filter_map(move |&step| self.follow(grid, from, step))
    }

    /// For each cell, the number of mines that this lookup finds by taking `steps`.
    pub fn count_mines(self, steps: &[Offset], grid: &Grid) -> Vec<u8> {
        // The vectorised sums are right wherever every step leads where it should. Following steps
        // one at a time is far slower, so only the other cells are counted that way.
        let mut counts = grid.sum_around(steps.iter().map(|&step| (step, 1)));
        if self.follows_steps_correctly() {
            return counts;
        }
        for row in 0..grid.rows {
            for col in 0..grid.cols {
                let cell = at(row, col);
                if self.may_go_wrong_at(grid, cell) {
                    let mines = self
                        .around(steps, grid, cell)
                        .filter(|&position| grid[position] == Cell::Mine);
                    counts[row * grid.cols + col] = mines.count() as u8;
                }
            }
        }
        counts
    }

    /// Whether a step from `cell` might not lead where it should.
    #[inline(always)]
    fn may_go_wrong_at(self, grid: &Grid, cell: Position) -> bool {
        let is_near_end =
            |index: usize, len: usize| index <= MAX_REACH || index + MAX_REACH + 1 >= len;
        match self {
            Self::RowsAgainstWidth => cell.row + MAX_REACH >= grid.cols,
            Self::ColumnsAgainstHeight => cell.col + MAX_REACH >= grid.rows,
            Self::WithinWords(bits) => is_near_end(cell.col % bits, bits),
            _ => is_near_end(cell.row, grid.rows) || is_near_end(cell.col, grid.cols),
        }
    }

    /// The cell that this lookup finds by taking one step, if it finds any.
    fn follow(self, grid: &Grid, from: Position, step: Offset) -> Option<Position> {
        let to = self.landing_place(grid, from, step)?;
        // A step that wraps or is clamped back to its start does not make a cell its own neighbour.
        let has_returned = to == from && step != NO_STEP;
        if has_returned || self.overlooks(grid, from, to) { None } else { Some(to) }
    }

    /// The cell on which a step lands, if it lands within the grid.
    #[inline(always)]
    fn landing_place(self, grid: &Grid, from: Position, [down, right]: Offset) -> Option<Position> {
        let rows = grid.rows as isize;
        let cols = grid.cols as isize;
        let mut row = from.row as isize + down;
        let mut col = from.col as isize + right;
        match self {
            Self::FlatIndex => {
                let index = row * cols + col;
                if index < 0 {
                    return None;
                }
                row = index / cols;
                col = index % cols;
            }
            Self::NegativeIndex => {
                if row < 0 {
                    row = rows - 1;
                }
                if col < 0 {
                    col = cols - 1;
                }
            }
            Self::Clamped => {
                row = row.clamp(0, rows - 1);
                col = col.clamp(0, cols - 1);
            }
            _ => {}
        }
        grid.step(at(0, 0), [row, col])
    }

    /// Whether this lookup fails to see the cell `to`, though a step leads there.
    #[inline(always)]
    fn overlooks(self, grid: &Grid, from: Position, to: Position) -> bool {
        match self {
            Self::NotFirstRow => to.row == 0,
            Self::NotLastRow => to.row + 1 == grid.rows,
            Self::NotFirstColumn => to.col == 0,
            Self::NotLastColumn => to.col + 1 == grid.cols,
            Self::NotLastCell => to == at(grid.rows - 1, grid.cols - 1),
            Self::RowsAgainstWidth => to.row >= grid.cols,
            Self::ColumnsAgainstHeight => to.col >= grid.rows,
            Self::WithinWords(bits) => to.col / bits != from.col / bits,
            _ => false,
        }
    }
}
