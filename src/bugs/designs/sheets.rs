//! Packs many small patterns, called motifs, onto a few large fields, called sheets.

use crate::bugs::grid::{Cell, Grid, Position, at};
use crate::model::field::Size;

/// Lays out `motifs` in reading order, `gap` safe cells apart, on sheets of at most `max_size`. A
/// motif that is larger than a sheet is left out.
pub(super) fn pack(
    motifs: impl IntoIterator<Item = Grid>,
    max_size: Size,
    gap: usize,
) -> Vec<Grid> {
    let mut finished = Vec::new();
    let mut sheet = Sheet::empty(max_size);
    for motif in motifs {
        if !motif.size().fits(max_size) {
            continue;
        }
        let is_row_full = sheet.next_corner.col + motif.cols > sheet.grid.cols;
        if is_row_full {
            sheet.next_corner = at(sheet.used_rows + gap, 0);
        }
        let is_sheet_full = sheet.next_corner.row + motif.rows > sheet.grid.rows;
        if is_sheet_full {
            finished.push(sheet.used_part());
            sheet = Sheet::empty(max_size);
        }
        sheet.place(&motif, gap);
    }
    if sheet.used_rows > 0 {
        finished.push(sheet.used_part());
    }
    finished
}

/// A sheet that is being filled.
struct Sheet {
    grid: Grid,
    /// Where the top left cell of the next motif goes.
    next_corner: Position,
    used_rows: usize,
    used_cols: usize,
}

impl Sheet {
    fn empty(size: Size) -> Self {
        let grid = Grid::filled(size, Cell::Safe);
        Self { grid, next_corner: at(0, 0), used_rows: 0, used_cols: 0 }
    }

    fn place(&mut self, motif: &Grid, gap: usize) {
        let corner = self.next_corner;
        self.grid.stamp(motif, corner);
        self.used_rows = self.used_rows.max(corner.row + motif.rows);
        self.used_cols = self.used_cols.max(corner.col + motif.cols);
        self.next_corner.col += motif.cols + gap;
    }

    /// The smallest field that holds every motif that has been placed.
    fn used_part(&self) -> Grid {
        let size = Size::new(self.used_rows as u64, self.used_cols);
        Grid::from_fn(size, |position| self.grid[position])
    }
}
