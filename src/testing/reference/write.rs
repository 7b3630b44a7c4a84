//! The canonical text of an input.

use super::{Grid, Position, positions_of};
use crate::model::format::{Description, Format, Framing, PositionFormat, Quantity};

/// The canonical text of `fields`. Any positions are in reading order.
pub(in crate::testing) fn canonical(format: Format, fields: &[Grid]) -> String {
    let mine = format.description().rows.mine;
    let mine_lists: Vec<_> = fields.iter().map(|grid| positions_of(mine, grid)).collect();
    canonical_with_mine_lists(format, fields, &mine_lists)
}

/// As [`canonical`]. If the format gives positions, `mine_lists` has their order in each field.
pub(super) fn canonical_with_mine_lists(
    format: Format,
    fields: &[Grid],
    mine_lists: &[Vec<Position>],
) -> String {
    let format = format.description();
    let mut text = String::new();
    if format.framing == Framing::Count {
        text += &format!("{}\n", fields.len());
    }
    for (index, grid) in fields.iter().enumerate() {
        if format.framing == Framing::Blank && index > 0 {
            text += "\n";
        }
        let rows = grid.len();
        let cols = grid[0].len();
        if let Some(position_format) = &format.positions {
            let mines = &mine_lists[index];
            text += &header(format, rows, cols, mines.len());
            text.extend(mines.iter().map(|&mine| position_line(position_format, mine)));
        } else if format.header.is_on_field_line {
            text += &header(format, rows, cols, 0);
            text += &line_of_cells(format, &grid.concat());
        } else {
            text += &header(format, rows, cols, 0);
            text.extend(grid.iter().map(|row| line_of_cells(format, row)));
        }
    }
    if format.framing == Framing::Zeros {
        text += &header(format, 0, 0, 0);
    }
    text
}

/// A space or a line feed follows each number, unless a one-line format gives its own gaps.
fn header(format: &Description, rows: usize, cols: usize, mines: usize) -> String {
    let own_gaps = if format.header.is_on_field_line { format.header.gaps.as_ref() } else { None };
    let mut text = String::new();
    if let Some(gaps) = own_gaps {
        text += &gaps[0];
    }
    for (index, number) in format.header.numbers.iter().enumerate() {
        let value = match number.quantity {
            Quantity::Rows | Quantity::Size => rows,
            Quantity::Cols => cols,
            Quantity::Mines => mines,
        };
        text += &value.to_string();
        text += match own_gaps {
            Some(gaps) => &gaps[index + 1],
            None if number.ends_line => "\n",
            None => " ",
        };
    }
    text
}

fn line_of_cells(format: &Description, cells: &[u8]) -> String {
    let mut line = String::new();
    for (index, &cell) in cells.iter().enumerate() {
        if format.rows.spaced && index > 0 {
            line.push(' ');
        }
        line.push(char::from(cell));
    }
    line + "\n"
}

fn position_line(format: &PositionFormat, (row, col): Position) -> String {
    let row = row as u64 + format.origin;
    let col = col as u64 + format.origin;
    let [before, between, after] = &format.around;
    if format.col_first {
        format!("{before}{col}{between}{row}{after}\n")
    } else {
        format!("{before}{row}{between}{col}{after}\n")
    }
}
