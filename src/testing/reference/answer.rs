//! The answer to an input.

use super::{Grid, Position, positions_of};
use crate::model::format::{Blank, Description, Format, Puzzle};

const DETECTOR: u8 = b'5';

pub(in crate::testing) fn answer(format: Format, fields: &[Grid]) -> String {
    let format = format.description();
    let mut text = String::new();
    for (grid, number) in fields.iter().zip(1..) {
        text += &match format.puzzle {
            Puzzle::Hints => hints_answer(format, grid, number),
            Puzzle::Detector => detector_answer(format, grid),
        };
    }
    text
}

/// The cell that is some rows `down` and some columns `right` of a position, if the field has one.
fn cell_at(grid: &Grid, (row, col): Position, down: isize, right: isize) -> Option<u8> {
    let cells = grid.get(row.checked_add_signed(down)?)?;
    cells.get(col.checked_add_signed(right)?).copied()
}

/// The answer to field `number`: any label, and then what each cell shows.
fn hints_answer(format: &Description, grid: &Grid, number: u64) -> String {
    let style = &format.answer;
    let between_cells = if style.spaced { " " } else { "" };
    let between_rows = if style.is_one_line { between_cells } else { "\n" };
    let mut rows = Vec::new();
    for (row, cells) in grid.iter().enumerate() {
        let hints: Vec<String> =
            (0..cells.len()).map(|col| hint(format, grid, (row, col))).collect();
        rows.push(hints.join(between_cells));
    }

    let mut text = String::new();
    if style.blank == Blank::Between && number > 1 {
        text += "\n";
    }
    if !style.label.is_empty() {
        text += &style.label.join(&number.to_string());
        text += "\n";
    }
    text += &rows.join(between_rows);
    text += "\n";
    if style.blank == Blank::After {
        text += "\n";
    }
    text
}

/// A mine shows the format's glyph for one, if there is any. Every other cell shows the number of
/// mines among its neighbours.
fn hint(format: &Description, grid: &Grid, position: Position) -> String {
    let style = &format.answer;
    let is_mine = |down, right| cell_at(grid, position, down, right) == Some(format.rows.mine);
    if is_mine(0, 0)
        && let Some(mine) = style.mine
    {
        return glyph(mine, &style.wide_mine);
    }
    let offsets = format.neighbours.offsets();
    match offsets.iter().filter(|&&[down, right]| is_mine(down, right)).count() {
        0 => glyph(style.zero, &style.wide_zero),
        mines => mines.to_string(),
    }
}

/// A glyph is one byte, unless the format gives a longer text for it.
fn glyph(byte: u8, wide: &str) -> String {
    if wide.is_empty() { char::from(byte).to_string() } else { wide.to_owned() }
}

/// The number of bombs that a working detector touches, and the number of the others. A detector
/// works unless it touches another.
fn detector_answer(format: &Description, grid: &Grid) -> String {
    let works = |detector: Position| detectors_touching(grid, detector).is_empty();
    let is_detected = |bomb: Position| detectors_touching(grid, bomb).into_iter().any(works);
    let bombs = positions_of(format.rows.mine, grid);
    let detected = bombs.iter().filter(|&&bomb| is_detected(bomb)).count();
    format!("{detected} {}\n", bombs.len() - detected)
}

/// The detectors among the eight cells around a position.
fn detectors_touching(grid: &Grid, position: Position) -> Vec<Position> {
    let (row, col) = position;
    let mut detectors = Vec::new();
    for down in -1..=1 {
        for right in -1..=1 {
            if (down, right) != (0, 0) && cell_at(grid, position, down, right) == Some(DETECTOR) {
                detectors.push((row.wrapping_add_signed(down), col.wrapping_add_signed(right)));
            }
        }
    }
    detectors
}
