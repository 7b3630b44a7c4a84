//! The messages for faults in the position of a mine.

use super::lines::not_numbers;
use crate::model::error::Error;
use crate::model::field::Size;
use crate::model::format::PositionFormat;
use crate::read::text::lines::Line;
use crate::read::text::syntax::{NotNumbers, Numbers};

/// The error for a line that should be a position, and is not two numbers.
pub fn bad_position(line: Line, why: NotNumbers, format: &PositionFormat) -> Error {
    let placeholders = format.reorder(["ROW", "COL"]).join(" ");
    not_numbers(line, why, 2, &format!("a position, {placeholders}"))
}

/// The error for a position that is outside its field, or else has been given before.
pub fn refused_position(
    line: Line,
    numbers: &Numbers,
    format: &PositionFormat,
    size: Size,
) -> Error {
    let origin = format.origin;
    let axes = format.reorder([("row", size.rows), ("column", size.cols as u64)]);
    for (index, (noun, len)) in axes.into_iter().enumerate() {
        let value = numbers.values[index];
        let last = origin + len - 1;
        if (origin..=last).contains(&value) {
            continue;
        }

        let message = format!("found {noun} {value}, expected {origin} to {last}");
        let error = line.fault(numbers.offsets[index], message);
        let fits_other_origin = if origin == 0 { value == len } else { value == 0 };
        if fits_other_origin {
            return error
                .with_help(format!("in this format, rows and columns count from {origin}"));
        }
        return error;
    }

    let [row, col] = format.reorder([numbers.values[0], numbers.values[1]]);
    let message = format!("found row {row}, column {col} again, expected each mine once");
    line.fault(numbers.offsets[0], message)
}
