//! The fields that are read whole: bare ones, and those that stand on one line.

use super::{Header, MAX_COLS, Parser};
use crate::testing::reference::lines::Line;
use crate::testing::reference::{Grid, Place};

impl Parser<'_> {
    /// Reads the field without a header that starts on `first_line`.
    pub(super) fn parse_bare_field(&mut self, first_line: &Line) -> Result<(), Place> {
        let field = self.field_number();
        if !self.may_have_another_field() {
            return Err(first_line.start().in_field(field));
        }
        let grid = if self.format.has_space_cell() {
            self.parse_rows_of_any_width()
        } else {
            self.parse_rows_up_to_blank_line(first_line.letters().len())
        };
        let grid = grid.map_err(|place| place.in_field(field))?;
        // Empty lines alone make no field.
        if !grid[0].is_empty() {
            self.fields.push(grid);
        }
        Ok(())
    }

    fn parse_rows_up_to_blank_line(&mut self, cols: usize) -> Result<Grid, Place> {
        let mut grid = Grid::new();
        while let Some(line) = self.unread.split_off_first()
            && !line.is_blank()
        {
            grid.push(self.parse_row(line, cols)?);
        }
        Ok(grid)
    }

    /// Where a space is a cell, all the lines are one field, which is as wide as the longest.
    fn parse_rows_of_any_width(&mut self) -> Result<Grid, Place> {
        let mut grid = Grid::new();
        while let Some(line) = self.next_row_line() {
            grid.push(line.cells(&self.format.rows.kinds(), MAX_COLS as usize)?);
        }
        let cols = grid.iter().map(Vec::len).max().unwrap_or(0);
        for row in &mut grid {
            self.fill_with_spaces(row, cols);
        }
        Ok(grid)
    }

    /// Reads the cells that follow `header` on its `line`.
    pub(super) fn parse_cells_on_line(
        &mut self,
        header: Header,
        line: &Line,
    ) -> Result<Grid, Place> {
        // Without any numbers, the line has not been taken as a header.
        if self.format.header.is_empty() {
            self.unread = &self.unread[1..];
        }
        if self.format.has_space_cell() {
            self.refuse_if_too_large(header)?;
        }

        let field = self.field_number();
        let count = header.cells() as usize;
        let (_, cell_part) = self.split_line(line);
        let cells = cell_part.cells(&self.format.rows.kinds(), count);
        let mut cells = cells.map_err(|place| place.in_field(field))?;
        if self.format.has_space_cell() {
            self.fill_with_spaces(&mut cells, count);
        }
        if cells.len() < count {
            return Err(line.end().in_field(field));
        }
        Ok(cells.chunks(header.cols as usize).map(<[u8]>::to_vec).collect())
    }

    /// The part of `line` that may hold a header. That is all of it, unless cells follow there.
    pub(super) fn header_part(&self, line: &Line) -> Line {
        if self.format.header.is_on_field_line { self.split_line(line).0 } else { line.clone() }
    }

    pub(super) fn has_cells_after_header(&self, line: &Line) -> bool {
        self.format.header.is_on_field_line && !self.split_line(line).1.is_blank()
    }

    /// The header and the cells of a field that stands on one line.
    fn split_line(&self, line: &Line) -> (Line, Line) {
        let header = &self.format.header;
        let last_gap = header.gaps.as_ref().and_then(|gaps| gaps.last()).unwrap();
        line.split_after_numbers(header.numbers.len(), last_gap)
    }
}
