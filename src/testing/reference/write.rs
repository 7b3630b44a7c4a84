//! Canonical input and its answer.

use super::Grid;
use crate::model::format::{Blank, Format, Framing, Puzzle, Quantity};

fn row(cells: impl Iterator<Item = u8>, spaced: bool) -> String {
    cells.map(|cell| char::from(cell).to_string()).collect::<Vec<_>>().join(if spaced {
        " "
    } else {
        ""
    }) + "\n"
}

/// Positions are written in reading order.
pub(in crate::testing) fn canonical(format: Format, fields: &[Grid]) -> Vec<u8> {
    let mines = |grid: &Grid| {
        let cells = every_cell(grid).map(<[usize; 2]>::from);
        cells.filter(|&[r, c]| grid[r][c] == format.description().rows.mine).collect()
    };
    in_order(format, fields, &fields.iter().map(mines).collect::<Vec<_>>())
}

pub(super) fn in_order(format: Format, fields: &[Grid], orders: &[Vec<[usize; 2]>]) -> Vec<u8> {
    let format = format.description();
    let header = |rows, cols, mines| -> String {
        let gaps = format.header.gaps.as_ref().filter(|_| format.header.is_on_field_line);
        let numbers = format.header.numbers.iter().enumerate().map(|(index, number)| {
            let value: usize = match number.quantity {
                Quantity::Rows | Quantity::Size => rows,
                Quantity::Cols => cols,
                Quantity::Mines => mines,
            };
            value.to_string()
                + gaps.map_or(if number.ends_line { "\n" } else { " " }, |gaps| &gaps[index + 1])
        });
        gaps.map(|gaps| gaps[0].clone()).into_iter().chain(numbers).collect()
    };
    let mut text = if format.framing == Framing::Count {
        format!("{}\n", fields.len())
    } else {
        String::new()
    };
    for (grid, order) in fields.iter().zip(orders) {
        text += if format.framing == Framing::Blank && !text.is_empty() { "\n" } else { "" };
        text += &header(grid.len(), grid[0].len(), order.len());
        let Some(positions) = &format.positions else {
            let grid = if format.header.is_on_field_line { &vec![grid.concat()] } else { grid };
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

pub(in crate::testing) fn answer(format: Format, fields: &[Grid]) -> String {
    let (format, style) = (format.description(), &format.description().answer);
    let one = |(grid, number): (&Grid, u64)| {
        let block = |r: usize, c: usize| {
            let cols = c.saturating_sub(1)..grid[0].len().min(c + 2);
            (r.saturating_sub(1)..grid.len().min(r + 2))
                .flat_map(move |r| cols.clone().map(move |c| (r, c)))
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
        let hint = |r: usize, c: usize| {
            let is_mine = |&&[down, right]: &&[isize; 2]| {
                grid.get(r.wrapping_add_signed(down))
                    .and_then(|row| row.get(c.wrapping_add_signed(right)))
                    == Some(&mine)
            };
            let glyph = |byte: u8, wide: &String| {
                if wide.is_empty() { char::from(byte).to_string() } else { wide.clone() }
            };
            match (style.mine, format.neighbours.offsets().iter().filter(is_mine).count()) {
                (Some(shown), _) if grid[r][c] == mine => glyph(shown, &style.wide_mine),
                (_, 0) => glyph(style.zero, &style.wide_zero),
                (_, mines) => mines.to_string(),
            }
        };
        let mut text =
            String::from(if style.blank == Blank::Between && number > 1 { "\n" } else { "" });
        text.extend(
            (!style.label.is_empty()).then(|| style.label.join(&number.to_string()) + "\n"),
        );
        let gap = if style.spaced { " " } else { "" };
        let rows: Vec<String> = (0..grid.len())
            .map(|r| (0..grid[r].len()).map(|c| hint(r, c)).collect::<Vec<_>>().join(gap))
            .collect();
        text += &(rows.join(if style.is_one_line { gap } else { "\n" }) + "\n");
        text + if style.blank == Blank::After { "\n" } else { "" }
    };
    fields.iter().zip(1..).map(one).collect()
}

fn every_cell(grid: &Grid) -> impl Iterator<Item = (usize, usize)> {
    (0..grid.len()).flat_map(|r| (0..grid[r].len()).map(move |c| (r, c)))
}
