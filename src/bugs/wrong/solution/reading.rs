//! The bugs that change a field while the solution reads it into memory.

use std::borrow::Cow;

use super::Solution;
use super::table::Table;
use crate::bugs::grid::{Cell, Grid, MAX_REACH, Position, at};
use crate::bugs::wrong::bug::Bug;
use crate::bugs::wrong::lookup::Lookup;
use crate::model::field::Size;

impl Solution {
    /// The field as this solution holds it. It is a copy only if the bug may have changed it.
    pub(super) fn read<'g>(&mut self, grid: &'g Grid) -> Cow<'g, Grid> {
        match self.misread(grid) {
            Some(misread) => Cow::Owned(misread),
            None => Cow::Borrowed(grid),
        }
    }

    /// The rows and columns that [`Solution::read`] adds below and to the right of a field. They
    /// affect the hints, but are not printed.
    pub(super) fn margin(&self) -> usize {
        match self.bug {
            Some(Bug::LeftoverMines | Bug::LeftoverFarEdge) => MAX_REACH,
            _ => 0,
        }
    }

    /// What the bug makes of `grid`, or `None` if the solution reads it correctly.
    fn misread(&mut self, grid: &Grid) -> Option<Grid> {
        let max_size = self.shape.max_size;
        let misread = match self.bug? {
            Bug::SwapsSizes => Grid { rows: grid.cols, cols: grid.rows, cells: grid.cells.clone() },
            Bug::RowForColumn => Grid::mined(grid.size(), |to| has_mine(grid, at(to.col, to.row))),
            Bug::OtherOrigin => self.read_from_other_origin(grid),
            Bug::HoldsOnly { rows, cols } if grid.rows > rows || grid.cols > cols => {
                without_cells(grid, &|position| position.row >= rows || position.col >= cols)
            }
            Bug::NoRoomForWidest if grid.cols >= max_size.cols => {
                without_cells(grid, &|position| is_in_last_col(position, max_size))
            }
            Bug::NoRoomForTallest if grid.rows as u64 >= max_size.rows => {
                without_cells(grid, &|position| is_in_last_row(position, max_size))
            }
            Bug::NoRoomForLargest if max_size.fits(grid.size()) => {
                without_cells(grid, &|position| {
                    is_in_last_row(position, max_size) && is_in_last_col(position, max_size)
                })
            }
            Bug::LeftoverBorder => {
                let previous = self.previous_size?;
                without_cells(grid, &|position| {
                    position.row as u64 == previous.rows || position.col == previous.cols
                })
            }
            Bug::HoldsFewMines(max_mines) => with_first_mines(grid, max_mines),
            Bug::ErasesMines => {
                without_cells(grid, &|position| self.touches_earlier_mine(grid, position))
            }
            Bug::LeftoverMines | Bug::LeftoverFarEdge => self.read_with_leftover_margin(grid),
            _ => return None,
        };
        Some(misread)
    }

    /// Moves every mine one cell along the diagonal, as counting from the wrong origin does.
    fn read_from_other_origin(&self, grid: &Grid) -> Grid {
        let positions = &self.shape.description().positions;
        let starts_at_zero = positions.as_ref().is_some_and(|positions| positions.origin == 0);
        let shift = if starts_at_zero { 1 } else { -1 };
        Grid::mined(grid.size(), |to| {
            grid.step(to, [shift, shift]).is_some_and(|from| grid[from] == Cell::Mine)
        })
    }

    fn touches_earlier_mine(&self, grid: &Grid, cell: Position) -> bool {
        Lookup::Correct
            .around(&self.correct_steps, grid, cell)
            .any(|other| other < cell && grid[other] == Cell::Mine)
    }

    /// Writes `grid` into the global array, and returns it together with the margin that the
    /// solution reads past its edges. The margin holds whatever earlier fields left there.
    fn read_with_leftover_margin(&mut self, grid: &Grid) -> Grid {
        let is_mine = grid.cells.iter().map(|&cell| u8::from(cell == Cell::Mine)).collect();
        self.leftovers.overwrite(Table { rows: grid.rows, cols: grid.cols, bytes: is_mine });

        let rows = grid.rows + self.margin();
        let cols = grid.cols + self.margin();
        let mut cells = Vec::with_capacity(rows * cols);
        for (row, own_cells) in grid.cells.chunks(grid.cols).enumerate() {
            cells.extend_from_slice(own_cells);
            cells.extend((grid.cols..cols).map(|col| self.leftover_cell(at(row, col))));
        }
        for row in grid.rows..rows {
            cells.extend((0..cols).map(|col| self.leftover_cell(at(row, col))));
        }
        Grid { rows, cols, cells }
    }

    /// What the solution finds in its global array, at a position outside the present field.
    fn leftover_cell(&self, position: Position) -> Cell {
        let max_size = self.shape.max_size;
        let is_on_far_edge =
            is_in_last_row(position, max_size) || is_in_last_col(position, max_size);
        let was_cleared = self.has(Bug::LeftoverFarEdge) && !is_on_far_edge;
        if !was_cleared && self.leftovers.get(position) == 1 { Cell::Mine } else { Cell::Safe }
    }
}

fn is_in_last_row(position: Position, size: Size) -> bool {
    position.row as u64 + 1 == size.rows
}

fn is_in_last_col(position: Position, size: Size) -> bool {
    position.col + 1 == size.cols
}

/// Whether `position` is within the grid and holds a mine.
fn has_mine(grid: &Grid, position: Position) -> bool {
    position.row < grid.rows && position.col < grid.cols && grid[position] == Cell::Mine
}

/// A copy of `grid` in which the cells that are lost have become safe.
fn without_cells(grid: &Grid, is_lost: &dyn Fn(Position) -> bool) -> Grid {
    Grid::from_fn(
        grid.size(),
        |position| if is_lost(position) { Cell::Safe } else { grid[position] },
    )
}

/// A copy of `grid` that has only the first `max_mines` of its mines.
fn with_first_mines(grid: &Grid, max_mines: usize) -> Grid {
    let mut copy = grid.clone();
    let mines = copy.cells.iter_mut().filter(|cell| **cell == Cell::Mine);
    for mine in mines.skip(max_mines) {
        *mine = Cell::Safe;
    }
    copy
}
