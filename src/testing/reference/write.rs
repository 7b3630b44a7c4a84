//! Canonical input and its answer.

use super::Grid;
use crate::model::format::{Blank, FormatSpec, Framing, Neighbours, Puzzle, Quantity};

fn row(cells: impl Iterator<Item = u8>, spaced: bool) -> String {
    cells.map(|cell| char::from(cell).to_string()).collect::<Vec<_>>().join(if spaced {
        " "
    } else {
        ""
    }) + "\n"
}

/// Positions are written in reading order.
pub(in crate::testing) fn canonical(format: FormatSpec, fields: &[Grid]) -> Vec<u8> {
    let mines = |grid: &Grid| {
        let cells = every_cell(grid).map(<[usize; 2]>::from);
        cells.filter(|&[r, c]| grid[r][c] == format.description().rows.mine).collect()
    };
    in_order(format, fields, &fields.iter().map(mines).collect::<Vec<_>>())
}

pub(super) fn in_order(format: FormatSpec, fields: &[Grid], orders: &[Vec<[usize; 2]>]) -> Vec<u8> {
    let format = format.description();
    let header = |rows, cols, mines| -> String {
        let numbers = format.header.numbers.iter().map(|number| {
            let value: usize = match number.quantity {
                Quantity::Rows | Quantity::Size => rows,
                Quantity::Cols => cols,
                Quantity::Mines => mines,
            };
            value.to_string() + if number.ends_line { "\n" } else { " " }
        });
        numbers.collect()
    };
    let mut text = if format.framing == Framing::Count {
        format!("{}\n", fields.len())
    } else {
        String::new()
    };
    for (grid, order) in fields.iter().zip(orders) {
        text += &header(grid.len(), grid[0].len(), order.len());
        let Some(positions) = &format.positions else {
            text.extend(grid.iter().map(|cells| row(cells.iter().copied(), format.rows.spaced)));
            continue;
        };
        for &[r, c] in order {
            let [first, second] = (if positions.col_first { [c, r] } else { [r, c] })
                .map(|index| index as u64 + positions.origin);
            let [before, between, after] = &positions.around;
            text += &format!("{before}{first}{between}{second}{after}\n");
        }
    }
    text.extend((format.framing == Framing::Zeros).then(|| header(0, 0, 0)));
    text.into_bytes()
}

pub(in crate::testing) fn answer(format: FormatSpec, fields: &[Grid]) -> String {
    let (format, style) = (format.description(), &format.description().answer);
    let one = |(grid, number): (&Grid, u64)| {
        let block = |r: usize, c: usize| {
            let cols = c.saturating_sub(1)..grid[0].len().min(c + 2);
            let block = (r.saturating_sub(1)..grid.len().min(r + 2))
                .flat_map(move |r| cols.clone().map(move |c| (r, c)));
            block.filter(move |cell| {
                format.neighbours == Neighbours::Eight || cell.0 == r || cell.1 == c
            })
        };
        let near = |r, c, kind: u8| block(r, c).filter(|&(r, c)| grid[r][c] == kind).count() as u8;
        let mine = format.rows.mine;
        if format.puzzle == Puzzle::Detector {
            let bombs = every_cell(grid).filter(|&(r, c)| grid[r][c] == mine);
            let is_found = |&(r, c): &(usize, usize)| {
                block(r, c).any(|(r, c)| grid[r][c] == b'5' && near(r, c, b'5') == 1)
            };
            let (found, missed): (Vec<_>, Vec<_>) = bombs.partition(is_found);
            return format!("{} {}\n", found.len(), missed.len());
        }
        let hint = |r: usize, c: usize| match near(r, c, mine) {
            _ if grid[r][c] == mine => style.mine,
            0 => style.zero,
            mines => b'0' + mines,
        };
        let mut text =
            String::from(if style.blank == Blank::Between && number > 1 { "\n" } else { "" });
        text.extend(
            (!style.label.is_empty()).then(|| style.label.join(&number.to_string()) + "\n"),
        );
        text.extend(
            (0..grid.len()).map(|r| row((0..grid[r].len()).map(|c| hint(r, c)), style.spaced)),
        );
        text + if style.blank == Blank::After { "\n" } else { "" }
    };
    fields.iter().zip(1..).map(one).collect()
}

fn every_cell(grid: &Grid) -> impl Iterator<Item = (usize, usize)> {
    (0..grid.len()).flat_map(|r| (0..grid[r].len()).map(move |c| (r, c)))
}
