//! The solver for the puzzle in which each safe cell is replaced by a hint, and its bugs.

use super::Solution;
use super::table::Table;
use crate::bugs::grid::{Cell, Grid, Position, at, crop};
use crate::bugs::wrong::bug::{Bug, ROW_COUNT_AS_CELL_SIZE};
use crate::bugs::wrong::lookup::Lookup;

impl Solution {
    /// The lines that this solution prints for a field, without the label.
    pub(super) fn hint_lines(&mut self, grid: &Grid) -> Vec<u8> {
        let hints = self.hints_to_print(grid);
        let lines = self.join_rows(&hints);
        if let Some(Bug::CachesBySize | Bug::LeftoverRowText) = self.bug {
            self.previous_hints = hints;
        }
        if !self.answer_format.needs_expanding() {
            return lines;
        }

        let Some((last, others)) = lines.split_last() else { return lines };
        let mut expanded = Vec::new();
        for byte in others {
            expanded.extend_from_slice(self.answer_format.printed_for(byte));
        }
        expanded.extend_from_slice(self.answer_format.glyph(last));
        expanded
    }

    /// The byte for each cell that is printed, in the order in which it is printed.
    fn hints_to_print(&mut self, grid: &Grid) -> Table {
        if self.has(Bug::CachesBySize) && self.previous_size == Some(grid.size()) {
            return self.previous_hints.clone();
        }

        let mut rows = grid.rows - self.margin();
        let mut cols = grid.cols - self.margin();
        match self.bug {
            Some(Bug::DropsLastRow) => rows -= 1,
            Some(Bug::DropsLastColumn) => cols -= 1,
            _ => {}
        }
        let mut bytes = self.hints(grid);
        crop(&mut bytes, grid.cols, rows, cols);

        let hints = Table { rows, cols, bytes };
        if self.has(Bug::Transposes) { hints.transposed() } else { hints }
    }

    /// The byte that stands for each cell of `grid`: a digit, a mine, or the glyph for zero.
    fn hints(&mut self, grid: &Grid) -> Vec<u8> {
        if self.has(Bug::LoneMine) && grid.cells.len() == 1 {
            return vec![b'0'];
        }
        let (lookup, steps) = self.neighbour_lookup();
        let mut counts = lookup.count_mines(steps, grid);
        self.miscount(grid, &mut counts);
        self.replace_counts_with_glyphs(grid, &mut counts);
        counts
    }

    /// Applies the bugs that change the number of mines that is found around a cell.
    fn miscount(&mut self, grid: &Grid, counts: &mut [u8]) {
        match self.bug {
            Some(Bug::RowCountAsCell) if grid.rows as u64 == ROW_COUNT_AS_CELL_SIZE.rows => {
                let last_row = &mut counts[(grid.rows - 1) * grid.cols..];
                for count in last_row.iter_mut().skip(ROW_COUNT_AS_CELL_SIZE.cols - 1) {
                    *count += 1;
                }
            }
            Some(Bug::SkipsBorder) => {
                update(grid, counts, &|position, count| {
                    if is_on_border(grid, position) { 0 } else { count }
                });
            }
            Some(Bug::NeedsTwoRows) if grid.rows == 1 => counts.fill(0),
            Some(Bug::NeedsTwoColumns) if grid.cols == 1 => counts.fill(0),
            Some(Bug::KeepsLowBits(bits)) => {
                let mask = (1 << bits) - 1;
                for count in counts {
                    *count &= mask;
                }
            }
            Some(Bug::StopsAt(max_count)) => {
                for count in counts {
                    *count = max_count.min(*count);
                }
            }
            Some(Bug::DoublesAdjacentMines) => {
                update(grid, counts, &|position, count| {
                    count + self.paired_mines_around(grid, position)
                });
            }
            Some(Bug::LeftoverCounts) => self.add_leftover_counts(grid, counts),
            _ => {}
        }
    }

    /// The number of mines around `cell` that have another mine around them.
    fn paired_mines_around(&self, grid: &Grid, cell: Position) -> u8 {
        let mines_around = |centre| {
            let neighbours = Lookup::Correct.around(&self.correct_steps, grid, centre);
            neighbours.filter(|&position| grid[position] == Cell::Mine)
        };
        let is_paired = |mine: Position| mines_around(mine).any(|other| other != mine);
        mines_around(cell).filter(|&mine| is_paired(mine)).count() as u8
    }

    /// Adds `counts` to those that earlier fields left in the same places, and keeps the sums.
    fn add_leftover_counts(&mut self, grid: &Grid, counts: &mut [u8]) {
        update(grid, counts, &|position, count| {
            let added = if grid[position] == Cell::Mine { 0 } else { count };
            // Only the last digit is kept, so that a hint stays one byte.
            (self.leftovers.get(position) + added) % 10
        });
        let sums = Table { rows: grid.rows, cols: grid.cols, bytes: counts.to_vec() };
        self.leftovers.overwrite(sums);
    }

    fn replace_counts_with_glyphs(&self, grid: &Grid, counts: &mut [u8]) {
        let zero_glyph = self.answer_format.zero;
        // A format without a glyph for mines prints their counts too.
        let has_mine_glyph = self.answer_format.mine.is_some();
        let mine_glyph = self.answer_format.mine.unwrap_or_default();
        let mask_added_to_mines = if self.has(Bug::CountsOnMines) { u8::MAX } else { 0 };
        let glyph_for_every_hint = match self.bug {
            Some(Bug::KeepsSafeCells) => Some(self.shape.description().rows.safe),
            _ => None,
        };

        // Every solution runs this loop on every cell. The mask and the `&` in place of `&&` keep
        // it free of branches, so that the compiler vectorises it.
        for (count, &cell) in counts.iter_mut().zip(&grid.cells) {
            let digit = if *count == 0 { zero_glyph } else { b'0' + *count };
            let hint = glyph_for_every_hint.unwrap_or(digit);
            let mine = mine_glyph.wrapping_add(*count & mask_added_to_mines);
            *count = if (cell == Cell::Mine) & has_mine_glyph { mine } else { hint };
        }
    }

    /// Makes a line of each row of `hints`.
    fn join_rows(&self, hints: &Table) -> Vec<u8> {
        let line_end: &[u8] = if self.has(Bug::PrintsNul) { b"\0\n" } else { b"\n" };
        let line_len = hints.cols * self.answer_format.pitch() + line_end.len();

        let mut lines = Vec::with_capacity(hints.rows * line_len);
        for row in 0..hints.rows {
            let own = hints.row(row);
            let overrun = self.overrun(hints, row);
            if self.answer_format.spaced {
                // There is a space before each hint but the first.
                lines.extend(own.iter().chain(overrun).flat_map(|&hint| [b' ', hint]).skip(1));
            } else {
                lines.extend_from_slice(own);
                lines.extend_from_slice(overrun);
            }
            lines.extend_from_slice(line_end);
        }
        lines
    }

    /// The bytes that are printed past the end of a row, because its string has no NUL there.
    fn overrun<'a>(&'a self, hints: &'a Table, row: usize) -> &'a [u8] {
        match self.bug {
            Some(Bug::LeftoverRowText) => self.previous_hints.rest_of_row(at(row, hints.cols)),
            Some(Bug::NoRoomForNul(width)) if width == hints.cols => hints.row(row + 1),
            _ => &[],
        }
    }
}

/// Replaces the count of each cell of `grid` with what `new_count` makes of it.
fn update(grid: &Grid, counts: &mut [u8], new_count: &dyn Fn(Position, u8) -> u8) {
    for (position, count) in grid.positions().zip(counts) {
        *count = new_count(position, *count);
    }
}

fn is_on_border(grid: &Grid, position: Position) -> bool {
    position.row == 0
        || position.col == 0
        || position.row + 1 == grid.rows
        || position.col + 1 == grid.cols
}
